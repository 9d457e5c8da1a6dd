#include "passes/compare/Compare.h"
#include "lib/Report/Identify.h"
#include "lib/Report/RunSummary.h"
#include "lib/Suppress/NoLint.h"
#include "passes/checks/Checks.h"
#include "passes/compare/Comparison.h"

namespace kerf::compare {

Rule portDifferenceRule() {
  return {PortDifference,
          "work that one port of a kernel does, and another does not",
          pageOf(PortDifference)};
}

static void addCoverage(Report &Into, const Report &Part) {
  Into.Analysed += Part.Analysed;
  append_range(Into.Unparsed, Part.Unparsed);
  append_range(Into.Contained, Part.Contained);
  append_range(Into.Unread, Part.Unread);
  for (const auto Count : {&Report::Kernels, &Report::Launches})
    Into.*Count = {(Into.*Count).Read + (Part.*Count).Read,
                   (Into.*Count).Total + (Part.*Count).Total};
}

static double gapOf(const ComparedPair &Each) {
  const auto [Left, Right] = Each.Both;
  return Left->Seconds && Right->Seconds
             ? std::abs(*Left->Seconds - *Right->Seconds)
             : 0;
}

/// Keeps each finding once, and one of those with the same cause in a port.
/// Yields the remarks that are hidden.
static unsigned selectFindings(Comparison &Of, const Project &Tree,
                               bool ShowsAdvice) {
  NoLint Comments(Of.Result.Files, Tree);
  std::set<std::pair<FileRange, std::string>> Seen;
  std::set<std::string> Causes;
  unsigned Hidden = 0;
  for (ComparedPair &Each : Of.Pairs) {
    std::erase_if(Each.Findings, [&](Finding &Found) {
      const std::string Cause = std::exchange(Found.Group.Cause, {});
      // Several kernels may call one function.
      if (!Seen.emplace(Found.Where, Cause).second ||
          (!Cause.empty() && !Causes.insert(Cause).second) ||
          Comments.silences(Found))
        return true;
      const bool IsHidden = Found.Severity == Level::Advice && !ShowsAdvice;
      Hidden += IsHidden;
      return IsHidden;
    });
    std::ranges::stable_sort(Each.Findings, {}, &Finding::Where);
    append_range(Of.Result.Findings, Each.Findings);
  }
  identify(Of.Result.Findings, Of.Result.Files, Tree);
  ArrayRef<Finding> Identified = Of.Result.Findings;
  for (ComparedPair &Each : Of.Pairs)
    for (Finding &Found : Each.Findings)
      Found = Identified.consume_front();
  return Hidden;
}

static Expected<Comparison> comparePorts(const Port &Left, const Port &Right,
                                         ArrayRef<std::string> Given) {
  Expected<std::vector<Pair>> Pairs = pairRoutines(Left, Right, Given);
  if (!Pairs)
    return Pairs.takeError();
  Comparison Made{{&Left, &Right}};
  for (const Pair &Both : *Pairs)
    Made.Pairs.push_back(comparePair(Left, Right, Both));
  std::ranges::stable_sort(Made.Pairs, std::greater(), gapOf);
  for (const unsigned Side : {0, 1}) {
    addCoverage(Made.Result, Made.Ports[Side]->Coverage);
    for (const Routine &Each : Made.Ports[Side]->Routines)
      if (Each.first().IsKernel && none_of(*Pairs, [&](const Pair &Both) {
            return Both[Side] == &Each;
          }))
        Made.Unpaired[Side].push_back(&Each);
  }
  return Made;
}

Expected<ExitCode> runCompare(const std::array<CheckOptions, 2> &Sides,
                              ArrayRef<std::string> Pairs, raw_ostream &Out,
                              raw_ostream &Log) {
  const CheckOptions &Options = Sides.front();
  Expected<Project> Tree = findProject(Options.Build.Root);
  if (!Tree)
    return Tree.takeError();
  std::array<std::unique_ptr<Port>, 2> Ports;
  for (const unsigned Side : {0, 1})
    if (Error Failure =
            Port::read(Sides[Side], Sides[1 - Side].Build.Paths.front(), Log)
                .moveInto(Ports[Side]))
      return Failure;
  Expected<Comparison> Made = comparePorts(*Ports[0], *Ports[1], Pairs);
  if (!Made)
    return Made.takeError();
  const Rule Own = portDifferenceRule();
  Made->Result.Rules = Own;
  const Selection Selected{.HiddenAdvice =
                               selectFindings(*Made, *Tree, Options.Advice)};
  if (Options.Evidence)
    if (Error Failure = addEvidence(*Made, Options, Log))
      return Failure;

  if (Options.Format == OutputFormat::Json)
    printJson(Out, *Made, *Tree);
  else if (Options.Format == OutputFormat::Html)
    printHtml(Out, *Made, *Tree);
  else
    printReport(Made->Result, *Tree, Options.Format, Out, Log);
  if (Options.Format == OutputFormat::Text)
    printPairs(Out, *Made, *Tree);
  Out.flush();
  const size_t Alone = Made->Unpaired[0].size() + Made->Unpaired[1].size();
  say(Log, "compared " + counted(Made->Pairs.size(), "pair") +
               (Alone == 0 ? ""
                           : "; found no twin for " + counted(Alone, "kernel") +
                                 ", which --pair can name"));
  printRunSummary(Log, Made->Result, Selected, *Tree,
                  {Options.Advice, Options.AllowUnparsed});

  if (!Made->Result.isComplete() && !Options.AllowUnparsed)
    return ExitCode::Incomplete;
  return !Options.ExitZero &&
                 std::ranges::count(Made->Result.Findings, Level::Warning,
                                    &Finding::Severity)
             ? ExitCode::WarningsRemain
             : ExitCode::Clean;
}

} // namespace kerf::compare
