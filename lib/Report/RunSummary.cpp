#include "lib/Report/RunSummary.h"
#include "lib/Report/SourceView.h"

using namespace llvm;

namespace kerf {

static std::string describe(const ParseProblem &Problem, const Project &Tree) {
  if (Problem.Line == 0)
    return Problem.Message;
  return formatv("{0}:{1}:{2}: {3}", Tree.fromCurrentFolder(Problem.File),
                 Problem.Line, Problem.Column, Problem.Message);
}

void printContained(raw_ostream &OS, ArrayRef<ParseProblem> Problems,
                    const Project &Tree) {
  for (const ParseProblem &Problem : Problems) {
    const std::string What = Problem.Function.empty()
                                 ? "a declaration"
                                 : "'" + Problem.Function + "'";
    say(OS, "note: " + What + " was not read in full, so nothing is proved " +
                "from it: " + describe(Problem, Tree));
  }
}

void printUnread(raw_ostream &OS, const Report &Result, const Project &Tree,
                 bool AllowUnparsed, bool WouldChange) {
  const StringRef Level = AllowUnparsed ? "note" : "error";
  for (const DeviceSite &Site : Result.Unread)
    say(OS, formatv("{0}: {1}:{2}:{3}: {4}", Level,
                    Tree.fromCurrentFolder(Site.File), Site.Line, Site.Column,
                    describeUnread(Site)));
  for (const auto &[File, Cause] : Result.Unparsed)
    say(OS, Level + ": could not analyse " + Tree.fromCurrentFolder(File) +
                ": " + describe(Cause, Tree));
  if (any_of(Result.Unparsed, [](const UnparsedFile &Each) {
        return StringRef(Each.Cause.Message).contains("file not found");
      }))
    say(OS, "note: if a missing header is generated, build the project first; "
            "otherwise add its folder with --extra-arg=-IFOLDER");
  if (Result.isComplete() || AllowUnparsed)
    return;
  say(OS, "note: --exclude=GLOB leaves a file out, and --allow-unparsed goes "
          "on without those that fail");
  if (WouldChange)
    say(OS, "note: no file was changed, since the analysis is incomplete");
}

/// Each once, at its first place.
static void printLimits(raw_ostream &OS, const Report &Result,
                        const Project &Tree) {
  SourceView Sources(Result.Files, Tree);
  for (ArrayRef Rest = Result.Limits; !Rest.empty();) {
    const auto &[Limit, Where] = Rest.front();
    const size_t Count = std::ranges::count(Rest, Limit, &ReachedLimit::Limit);
    say(OS,
        formatv("note: {0}:{1}: limit of effort: {2}{3}",
                Tree.fromCurrentFolder(Where.File),
                Sources.placeOf(Where.File, Where.Begin).Line, describe(Limit),
                Count == 1
                    ? ""
                    : " (and at " + counted(Count - 1, "other place") + ")"));
    Rest = Rest.drop_front(Count);
  }
}

void printCoverage(raw_ostream &OS, const Report &Result) {
  const Tally Kernels = Result.Kernels, Launches = Result.Launches;
  say(OS,
      formatv("read {0} of {1} kernel{2} and {3} of {4} launch{5}",
              Kernels.Read, Kernels.Total, Kernels.Total == 1 ? "" : "s",
              Launches.Read, Launches.Total, Launches.Total == 1 ? "" : "es"));
}

static std::string totals(const Report &Result, const Selection &Selected,
                          RunOptions Options) {
  const size_t Warnings =
      std::ranges::count(Result.Findings, Level::Warning, &Finding::Severity);
  std::string Line = counted(Warnings, "warning");
  if (Options.Advice || Warnings != Result.Findings.size())
    Line += " and " + counted(Result.Findings.size() - Warnings, "remark");
  if (!Result.Fixed.empty())
    Line = formatv("{0} {1} in {2}; {3} left",
                   Options.IsPatch ? "the patch fixes" : "fixed",
                   counted(Result.Fixed.size(), "finding"),
                   counted(Result.Files.changedFiles().size(), "file"), Line);
  if (Selected.InBaseline != 0)
    Line += "; " + utostr(Selected.InBaseline) + " in the baseline";
  if (Selected.Unchanged != 0)
    Line += "; " + utostr(Selected.Unchanged) + " older than the changes";
  Line += "; " + counted(Result.Analysed, "file") + " analysed";
  if (!Result.Unparsed.empty())
    Line += ", " + utostr(Result.Unparsed.size()) + " not";
  return Line;
}

static void printNextSteps(raw_ostream &OS, const Selection &Selected) {
  auto CountFixes = [&](bool Safe) {
    return count_if(Selected.Findings, [&](const Finding &Found) {
      return Found.Remedy && Found.Remedy->isSafe() == Safe;
    });
  };
  SmallVector<std::string> Steps;
  const size_t Safe = CountFixes(true);
  if (Safe != 0)
    Steps.push_back("--fix mends " + utostr(Safe));
  if (const size_t Unsafe = CountFixes(false))
    Steps.push_back("--fix --unsafe-fixes mends " + utostr(Safe + Unsafe));
  if (Selected.HiddenAdvice != 0)
    Steps.push_back("--advice shows " +
                    counted(Selected.HiddenAdvice, "remark"));
  if (!Steps.empty())
    say(OS, join(Steps, "; "));
}

void printRunSummary(raw_ostream &OS, const Report &Result,
                     const Selection &Selected, const Project &Tree,
                     RunOptions Options) {
  for (const std::string &Complaint : Selected.Complaints)
    say(OS, "note: " + Complaint);
  printContained(OS, Result.Contained, Tree);
  if (Selected.OutsideProject != 0)
    say(OS, "note: left out " + counted(Selected.OutsideProject, "finding") +
                " outside " + Tree.Root + "; --root sets the project's folder");
  if (Selected.ThirdParty != 0)
    say(OS, "note: left out " + counted(Selected.ThirdParty, "finding") +
                " in third-party folders; 'third-party: []' in .kerf.yaml "
                "shows them");
  printUnread(OS, Result, Tree, Options.AllowUnparsed, Options.WouldChange);
  printLimits(OS, Result, Tree);
  printCoverage(OS, Result);
  say(OS, totals(Result, Selected, Options));
  if (Result.isComplete() || Options.AllowUnparsed)
    printNextSteps(OS, Selected);
}

} // namespace kerf
