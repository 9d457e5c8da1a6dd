#include "lib/Driver/Check.h"
#include "lib/Build/Selection.h"
#include "lib/Build/Shell.h"
#include "lib/Driver/Evidence.h"
#include "lib/Driver/ParsedJobs.h"
#include "lib/Driver/Runtime.h"
#include "lib/Driver/Verdict.h"
#include "lib/Driver/Weigh.h"
#include "lib/Edit/Diff.h"
#include "lib/Edit/Write.h"
#include <algorithm>

using namespace llvm;

namespace kerf {

static bool isIncomplete(const Analysis &Known, const CheckOptions &Options) {
  return !Options.AllowUnparsed &&
         any_of(Known.Jobs, [](const ParsedJob &Job) { return !Job.Summary; });
}

static Expected<FixState>
analyseAndFix(Build &TheBuild, const Project &Tree, const CheckOptions &Options,
              CheckRunner RunChecks, bool &RaisedStandard, raw_ostream &Log) {
  auto Excludes = parseGlobs(Options.Build.Excludes, "--exclude");
  if (!Excludes)
    return Excludes.takeError();
  Expected<Spill> Store = Spill::create();
  if (!Store)
    return Store.takeError();
  Analyser Engine(TheBuild, Tree,
                  {Options.Limits, Options.Advice, *Excludes,
                   Options.CacheFolder, Options.Switch,
                   Options.Fixes != FixLevel::None},
                  RunChecks, std::move(*Store), Log);
  FixState State;
  if (Error Failure = Engine.analyse(State.Files).moveInto(State.Known))
    return Failure;
  std::optional<Weigher> Scales;
  if (Options.Evidence) {
    Expected<CudaTools> Tools = findCudaTools(Options.Build.CudaPath);
    if (!Tools)
      return Tools.takeError();
    Scales.emplace(State.Known.Selected.Findings,
                   gatherEvidence({TheBuild, Tree, State.Files, State.Known,
                                   *Tools, Options.Limits.Parallel},
                                  Log),
                   Options.Advice);
    Scales->weigh(State.Known.Selected, State.Files);
  }
  if (isIncomplete(State.Known, Options))
    return State;
  return applyFixes(
      std::move(State), Options.Fixes,
      [&](const Analysis &Before, const Draft &Files, ArrayRef<unsigned> Jobs) {
        for (const unsigned Job : Jobs)
          RaisedStandard |=
              Options.MayBringRuntime && raiseStandard(TheBuild.Jobs[Job]);
        Expected<Analysis> Known = Engine.update(Before, Files, Jobs);
        if (Known && Scales)
          Scales->weigh(Known->Selected, Files);
        return Known;
      });
}

/// Makes each command that a finding suggests one that can be pasted.
static void completeCommands(std::vector<Finding> &Findings,
                             const Build &TheBuild,
                             const CheckOptions &Options) {
  for (Finding &Found : Findings) {
    if (Found.Command.empty())
      continue;
    if (!Options.Build.Root.empty())
      Found.Command.push_back("--root=" + Options.Build.Root);
    if (Options.AllowUnparsed)
      Found.Command.emplace_back("--allow-unparsed");
    Found.Notes.back().Message += ": kerf";
    for (const std::string &Word :
         concat<const std::string>(Found.Command, TheBuild.Arguments))
      Found.Notes.back().Message += " " + quoteForShell(Word);
  }
}

static void printReport(const Report &Result, const Project &Tree,
                        OutputFormat Format, raw_ostream &Out,
                        raw_ostream &Log) {
  switch (Format) {
  case OutputFormat::Text:
    return printText(Out, Result, Tree);
  case OutputFormat::Json:
    return printJson(Out, Result, Tree);
  case OutputFormat::Patch:
    printText(Log, Result, Tree);
    return printPatch(Out, Result.Files, Tree);
  }
}

Expected<ExitCode> runCheck(const CheckOptions &Options, CheckRunner RunChecks,
                            raw_ostream &Out, raw_ostream &Log) {
  Expected<Project> Tree = findProject(Options.Build.Root);
  if (!Tree)
    return Tree.takeError();
  BuildOptions Rooted = Options.Build;
  Rooted.Root = Tree->Root;
  Expected<Build> TheBuild = loadBuild(Rooted, Log);
  if (!TheBuild)
    return TheBuild.takeError();

  offerRuntime(*TheBuild, Options.IncludeFolder);
  bool RaisedStandard = false;
  Expected<FixState> State =
      analyseAndFix(*TheBuild, *Tree, Options, RunChecks, RaisedStandard, Log);
  if (!State)
    return State.takeError();
  if (Options.Format != OutputFormat::Patch)
    if (Error Failure = writeDraft(State->Files))
      return createStringError("no file was changed: " +
                               toString(std::move(Failure)));

  Selection &Selected = State->Known.Selected;
  // Some advice was only kept for its fix.
  if (!Options.Advice)
    Selected.HiddenAdvice +=
        std::erase_if(Selected.Findings, [](const Finding &Found) {
          return Found.Severity == Level::Advice && Found.Measured.empty();
        });
  completeCommands(Selected.Findings, *TheBuild, Options);
  Report Result{State->Files, Selected.Findings, State->Fixed};
  addCoverage(Result, *TheBuild, State->Known.Jobs);
  printReport(Result, *Tree, Options.Format, Out, Log);
  Out.flush();
  printVerdict(Log, Result, Selected, *Tree, Options);
  if (std::ranges::any_of(Result.Fixed, &AppliedFix::NeedsRuntime))
    printNeeds(Log, Options.IncludeFolder, RaisedStandard);

  if (isIncomplete(State->Known, Options))
    return ExitCode::Incomplete;
  return std::ranges::count(Result.Findings, Level::Warning, &Finding::Severity)
             ? ExitCode::WarningsRemain
             : ExitCode::Clean;
}

} // namespace kerf
