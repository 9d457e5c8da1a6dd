#include "lib/Measure/Trials/Summary.h"
#include "lib/Report/Printable.h"

namespace kerf::trials {

using Verdict = Outcome::Verdict;

static std::string wordsFor(const Outcome &Own) {
  const std::string Ratio = formatv("{0:F2}x{1}", Own.Times.Ratio.Median,
                                    Own.IsWallTime ? " in wall time" : "");
  switch (Own.Is) {
  case Verdict::Faster:
    return "faster, at " + Ratio;
  case Verdict::NoGain:
    return "no gain, at " + Ratio;
  case Verdict::Slower:
    return "slower, at " + Ratio;
  case Verdict::Noisy:
    return formatv("too noisy to judge, from {0:F2}x to {1:F2}x",
                   Own.Times.Ratio.Low, Own.Times.Ratio.High);
  }
  llvm_unreachable("all verdicts are listed");
}

std::string summarize(const TrialResult &Result) {
  if (!Result.Failure.empty())
    return Result.Failure;
  if (Result.Confirmed)
    return Result.Confirmed->Doubt.empty() ? "confirmed"
                                           : Result.Confirmed->Doubt;
  return join(map_range(Result.Outcomes, wordsFor), "; ");
}

static KernelRow rowOf(std::string Name, const Comparison &Times) {
  const bool RunsInBoth = Times.Before.Median > 0 && Times.After.Median > 0;
  return {std::move(Name), Times.Before, Times.After,
          RunsInBoth ? std::optional(Times.Ratio) : std::nullopt};
}

static void addTimes(Summary &Into, const Plan &What, const Confirmation *Held,
                     const Profile &Original) {
  if (Held) {
    Into.Pairs = Held->Pairs;
    for (const auto &[Family, Times] : Held->Kernels)
      Into.Kernels.push_back(rowOf(Family, Times));
    if (Held->AllKernels)
      Into.AllKernels = rowOf("all kernels", *Held->AllKernels);
    Into.Wall = rowOf("wall time", Held->Wall);
  } else {
    std::map<std::string, double> Seconds;
    for (const KernelProfile &Each : Original.Kernels)
      Seconds[familyOf(Each.Name, What.Kernels)] += Each.Launches.Seconds;
    for (const auto &[Family, Own] : Seconds)
      Into.Kernels.push_back({Family, estimate(Own)});
  }
  std::ranges::stable_sort(
      Into.Kernels, std::greater(),
      [](const KernelRow &Row) { return Row.Before.Median; });
}

static CandidateRow rowOf(const Candidate &Some, const Plan &What,
                          StringRef Outcome, StringRef Detail) {
  CandidateRow Row{.Outcome = Outcome.str(), .Detail = Detail.str()};
  for (const unsigned Index : Some)
    Row.Changes.push_back({What.Changes[Index].Is, What.Changes[Index].Place,
                           What.Changes[Index].Description});
  return Row;
}

static CandidateRow rowOf(const Trial &Built, size_t Index,
                          const TrialResult *Result, const Plan &What) {
  const Candidate &Some = Built.Candidates[Index];
  if (!Built.Failure.empty() || (Result && !Result->Failure.empty()))
    return rowOf(Some, What, "failed",
                 (Built.Candidates.size() > 1 ? "together with others, " : "") +
                     (Built.Failure.empty() ? Result->Failure : Built.Failure));
  if (!Result)
    return rowOf(Some, What, "not-tried", "it was built, but not timed");
  const Outcome &Own = Result->Outcomes[Index];
  CandidateRow Row = rowOf(
      Some, What, namesOf(Own.Is)[static_cast<size_t>(Own.Is)], wordsFor(Own));
  Row.Ratio = Own.Times.Ratio;
  if (Result->Confirmed && !Result->Confirmed->Doubt.empty()) {
    Row.Outcome = "not-confirmed";
    Row.Detail += ", but " + Result->Confirmed->Doubt;
  }
  return Row;
}

static void addCandidates(Summary &Into, const Plan &What,
                          const Measurements &Made,
                          std::optional<unsigned> Kept) {
  // The last word on a candidate stands for all.
  MapVector<Candidate, CandidateRow, std::map<Candidate, unsigned>> Rows;
  Candidate Tried;
  for (const auto [Number, Built] : enumerate(What.Trials))
    for (const auto [Index, Some] : enumerate(Built.Candidates)) {
      Tried.insert(Some.begin(), Some.end());
      const CandidateRow Row = rowOf(Built, Index, Made.resultOf(Number), What);
      (Number == Kept ? Into.Kept.emplace_back() : Rows[Some]) = Row;
    }
  const Candidate InPatch = Kept ? What.Trials[*Kept].changes() : Candidate();
  for (auto &[Some, Row] : Rows) {
    if (Row.Outcome == "faster")
      Row.Detail += Kept ? ", but the patch gains more, or as much with less"
                         : ", but no whole runs have confirmed that";
    if (!std::ranges::includes(InPatch, Some))
      Into.Lost.push_back(std::move(Row));
  }
  for (const auto [Index, Each] : enumerate(What.Changes))
    if (const auto Number = static_cast<unsigned>(Index);
        !Tried.contains(Number) && Each.Variant == 0)
      Into.Lost.push_back(
          rowOf({Number}, What, "not-tried",
                "not tried, since " + (Each.Obstacle.empty()
                                           ? "the search ended first"
                                           : Each.Obstacle)));
}

Summary Summary::of(const Plan &What, const Measurements &Made,
                    const Profile &Original, std::optional<unsigned> Kept) {
  Summary Whole{.Host = Made.Host,
                .Device = Made.Device,
                .Builds = static_cast<unsigned>(What.Trials.size()),
                .Compared = Made.Compared,
                .LeftOut = Made.LeftOut};
  addTimes(Whole, What, Kept ? &*Made.resultOf(*Kept)->Confirmed : nullptr,
           Original);
  addCandidates(Whole, What, Made, Kept);
  if (Kept) {
    append_range(Whole.Assumptions, What.Trials[*Kept].Assumptions);
    Whole.NeedsRuntime = What.Trials[*Kept].NeedsRuntime;
  }
  return Whole;
}

std::string formatRatio(const Estimate &Ratio) {
  return formatv("{0:F2}x ({1:F2} to {2:F2})", Ratio.Median, Ratio.Low,
                 Ratio.High);
}

static void printTimes(raw_ostream &OS, const Summary &Of) {
  constexpr size_t MostShown = 15, LongestName = 60;
  std::vector<KernelRow> Rows = ArrayRef(Of.Kernels).take_front(MostShown);
  if (Of.AllKernels && Of.Kernels.size() > 1)
    Rows.push_back(*Of.AllKernels);
  if (Of.Wall)
    Rows.push_back(*Of.Wall);
  const StringRef Heading = Of.Kernels.empty() ? "" : "kernel";
  size_t Width = Heading.size();
  for (KernelRow &Row : Rows)
    Width = std::max(
        Width, (Row.Name = printable(Row.Name.substr(0, LongestName))).size());
  const auto Print = [&](StringRef Name, StringRef Before, StringRef After,
                         StringRef Ratio) {
    const std::string Line =
        formatv("{0}{1}  {2,10}  {3,10}  {4}", Name,
                std::string(Width - Name.size(), ' '), Before, After, Ratio);
    OS << StringRef(Line).rtrim() << '\n';
  };
  if (!Rows.empty())
    Print(Heading, Of.Wall ? "before" : "time", Of.Wall ? "after" : "",
          Of.Wall ? "speed" : "");
  for (const KernelRow &Row : Rows)
    Print(Row.Name, formatSeconds(Row.Before.Median),
          Row.After ? formatSeconds(Row.After->Median) : "",
          Row.Ratio ? formatRatio(*Row.Ratio) : "");
}

static void printCandidates(raw_ostream &OS, StringRef Heading,
                            ArrayRef<CandidateRow> Rows) {
  if (!Rows.empty())
    OS << Heading << ":\n";
  for (const CandidateRow &Row : Rows) {
    for (const ChangeRow &Each : Row.Changes)
      OS << "  " << printable(Each.Place + ": " + Each.Description) << '\n';
    OS << "    " << printable(Row.Detail) << '\n';
  }
}

static void printList(raw_ostream &OS, StringRef Heading,
                      ArrayRef<std::string> Items) {
  if (!Items.empty())
    OS << Heading << ":\n";
  for (const std::string &Item : Items)
    OS << "  " << printable(Item) << '\n';
}

void printText(raw_ostream &OS, const Summary &Of) {
  printTimes(OS, Of);
  printCandidates(OS, "kept", Of.Kept);
  printList(OS, "the patch assumes that", Of.Assumptions);
  printCandidates(OS, "not kept", Of.Lost);
  if (!Of.Compared.empty())
    OS << "compared: " << join(Of.Compared, ", ") << '\n';
  printList(OS, "left out, since it varies in the original too", Of.LeftOut);
}

static void describe(KernelRow &Of, auto Field) {
  Field("name", Of.Name);
  Field("before", Of.Before);
  Field("after", Of.After);
  Field("ratio", Of.Ratio);
}

static void describe(ChangeRow &Of, auto Field) {
  Field("kind", Of.Is);
  Field("place", Of.Place);
  Field("description", Of.Description);
}

static void describe(CandidateRow &Of, auto Field) {
  Field("changes", Of.Changes);
  Field("outcome", Of.Outcome);
  Field("detail", Of.Detail);
  Field("ratio", Of.Ratio);
}

static void describe(Summary &Of, auto Field) {
  Field("host", Of.Host);
  Field("device", Of.Device);
  Field("builds", Of.Builds);
  Field("pairs", Of.Pairs);
  Field("kernels", Of.Kernels);
  Field("all_kernels", Of.AllKernels);
  Field("wall", Of.Wall);
  Field("kept", Of.Kept);
  Field("not_kept", Of.Lost);
  Field("compared", Of.Compared);
  Field("left_out", Of.LeftOut);
  Field("assumptions", Of.Assumptions);
  Field("needs_runtime", Of.NeedsRuntime);
  Field("patch", Of.Patch);
}

void printJson(raw_ostream &OS, const Summary &Of) {
  printVersioned(OS, {"kerf-optimize", 1, "a report"}, toJson(Of));
}

} // namespace kerf::trials
