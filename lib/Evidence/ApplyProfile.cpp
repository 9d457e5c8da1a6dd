#include "lib/Evidence/ApplyProfile.h"

namespace kerf {

bool addSeenValues(Finding &Found, const ProfiledKernels &Hot) {
  constexpr double LeastCovered = 0.5;
  const auto Sites = Hot.sitesOf(Found);
  if (!Found.Varying || Sites.size() != 1)
    return false;
  MapVector<std::string, double, StringMap<unsigned>> Shares;
  for (const SeenLaunches &Each : Hot.launchesOf(*Sites.front()))
    if (const auto Own = Each.Values.find(Found.Varying->Name);
        Own != Each.Values.end())
      Shares[Own->second.Literal] += Each.Share;
  auto Ranked = Shares.takeVector();
  std::ranges::stable_sort(Ranked, std::greater(),
                           [](const auto &Each) { return Each.second; });
  std::vector<std::string> Values;
  double Covered = 0;
  for (const auto &[Value, Share] :
       ArrayRef(Ranked).take_front(Found.Varying->MostVersions))
    if (Share >= HotShare) {
      Values.push_back(Value);
      Covered += Share;
    }
  if (Covered < LeastCovered)
    return false;
  // The last two notes have the values of the source, and what to do.
  Note &Listed = Found.Notes.end()[-std::min<int>(2, Found.Notes.size())];
  Listed.Message =
      formatv("in the profile it is {0}, for {1:P0} of the kernel's time",
              join(Values, ", "), Covered);
  if (Found.Varying->Command.empty())
    return true;
  Found.Command = Found.Varying->Command;
  llvm::find(Found.Command, "--on")[1] += join(Values, ",");
  Found.Notes.back().Message = "to give each a version of the kernel, run";
  return true;
}

/// Yields whether to keep it.
static bool rank(Finding &Found, const ProfiledKernels &Hot, bool ShowsAdvice) {
  const bool IsWanted = ShowsAdvice || Found.Severity == Level::Warning;
  const auto Sites = Hot.sitesOf(Found);
  if (Sites.empty())
    return IsWanted || Found.Remedy;
  Families Own;
  for (const KernelSite *Site : Sites)
    Own.merge(Hot.familiesOf(*Site));
  const double Share = Hot.shareOf(Own);
  const bool IsHot = Share >= HotShare;
  if (!(IsHot && addSeenValues(Found, Hot)) && !IsWanted)
    return IsHot && Found.Remedy;
  Found.Share = Share;
  const bool IsOne = Sites.size() == 1;
  std::string Said =
      Own.empty() ? (IsOne ? "its kernel does not run in the profile"
                           : "its kernels do not run in the profile")
                  : formatv("its {0} {1:P1} of the kernel time in the profile",
                            IsOne ? "kernel takes" : "kernels take", Share)
                        .str();
  if (!IsHot && Found.Severity == Level::Warning) {
    Found.Severity = Level::Advice;
    Said.insert(0, "only a remark, since ");
    if (!ShowsAdvice)
      Found.Remedy.reset();
  }
  Found.EvidenceNotes.push_back(std::move(Said));
  return true;
}

void applyProfile(Selection &Selected, const ProfiledKernels &Hot,
                  function_ref<bool(const Finding &)> ShowsAdvice) {
  std::vector<Finding> Kept;
  for (Finding &Found : Selected.Findings)
    if (rank(Found, Hot, ShowsAdvice(Found)))
      Kept.push_back(std::move(Found));
    else
      ++Selected.HiddenAdvice;
  // One outside any kernel stands between the hot and the cold.
  std::ranges::stable_sort(Kept, std::greater(), [](const Finding &Found) {
    return std::pair(Found.Share.value_or(HotShare),
                     Found.Severity == Level::Warning);
  });
  Selected.Findings = std::move(Kept);
}

} // namespace kerf
