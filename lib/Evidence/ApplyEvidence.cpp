#include "lib/Evidence/ApplyEvidence.h"

namespace kerf {

using Savings = std::pair<int64_t, int64_t>;

/// The calls and divisions that the fix removes, and then the instructions.
static Savings effectOf(const KernelEvidence &In) {
  auto Saved = [&](const std::string &Name) -> int64_t {
    return In.After && In.Before.contains(Name) && In.After->contains(Name)
               ? In.Before.at(Name) - In.After->at(Name)
               : 0;
  };
  return {Saved("calls") + Saved("divisions"),
          Saved(In.Before.contains("instructions") ? "instructions"
                                                   : "ptx_instructions")};
}

EvidenceTable::EvidenceTable(ArrayRef<Finding> Findings,
                             std::vector<Evidence> Gathered, bool Advice)
    : Advice(Advice) {
  for (auto [Found, Shown] : zip_equal(Findings, Gathered)) {
    std::ranges::stable_sort(Shown.Kernels, std::greater(),
                             [](const KernelEvidence &In) {
                               return std::pair(!In.IsSameCode, effectOf(In));
                             });
    // Several files may compile one kernel.
    std::set<std::pair<std::string, std::string>> Seen;
    std::erase_if(Shown.Kernels, [&](const KernelEvidence &In) {
      return !Seen.emplace(In.Name, In.Summary).second;
    });
    Known[{Found.Where, Found.Check, Found.Message}] = std::move(Shown);
  }
}

static void noteKernels(Finding &Found) {
  constexpr size_t MostShown = 4;
  const auto &All = Found.Measured;
  const size_t Changed =
      std::ranges::count(All, false, &KernelEvidence::IsSameCode);
  for (const KernelEvidence &In :
       ArrayRef(All).take_front(std::min(Changed, MostShown)))
    Found.EvidenceNotes.push_back(
        formatv("in {0}{1}: {2}", In.Name, In.After ? "" : " now", In.Summary));
  if (Changed > MostShown)
    Found.EvidenceNotes.push_back(formatv(
        "and in {0} more, which --format=json lists", Changed - MostShown));
}

void EvidenceTable::applyTo(Finding &Found, const Evidence &Shown) const {
  if (Found.Remedy && !Shown.BrokenFix.empty())
    return refuseFix(Found, Found.Where,
                     "the result does not compile: " + Shown.BrokenFix);
  if (Shown.Kernels.empty())
    return Found.EvidenceNotes.push_back("no evidence: " + Shown.Obstacle);
  Found.Measured = Shown.Kernels;
  noteKernels(Found);
  if (!Found.GainInTrips.empty()) {
    Found.EvidenceNotes.push_back("the gain is in trips, not in code: " +
                                  Found.GainInTrips);
  } else if (Shown.Kernels.front().IsSameCode || Shown.Confirms == false) {
    Found.Severity = Level::Advice;
    Found.EvidenceNotes.push_back(
        Shown.Kernels.front().IsSameCode
            ? "only a remark, since the fix leaves the machine code of " +
                  Shown.Kernels.front().Name + " as it was"
            : "only a remark, since the compiled code of " +
                  Shown.Kernels.front().Name + " does not show it");
    if (!Advice)
      Found.Remedy.reset();
  }
}

void EvidenceTable::applyTo(Selection &Selected, const Draft &Files) const {
  std::erase_if(Selected.Findings, [&](Finding &Found) {
    const auto Shown =
        Known.find({Files.originOf(Found.Where), Found.Check, Found.Message});
    if (Shown != Known.end())
      applyTo(Found, Shown->second);
    return Found.Shows == Symptom::Spills &&
           (Shown == Known.end() || Shown->second.Confirms != true);
  });
  std::ranges::stable_sort(
      Selected.Findings, std::greater(), [](const Finding &Found) {
        return std::tuple(
            Found.Severity == Level::Warning, !Found.Measured.empty(),
            Found.Measured.empty() ? Savings()
                                   : effectOf(Found.Measured.front()));
      });
}

} // namespace kerf
