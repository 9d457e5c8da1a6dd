#include "lib/Driver/Check.h"
#include "lib/Build/Files.h"
#include "lib/Build/Selection.h"
#include "lib/Config/Names.h"
#include "lib/Edit/Diff.h"
#include "lib/Edit/Write.h"
#include "lib/Evidence/ApplyEvidence.h"
#include "lib/Evidence/ApplyProfile.h"
#include "lib/Evidence/GatherEvidence.h"
#include "lib/Jobs/Coverage.h"
#include "lib/Refactor/Runtime.h"
#include "lib/Report/RunSummary.h"
#include "lib/Suppress/ChangedSince.h"
#include "lib/Suppress/Unused.h"

using namespace llvm;

namespace kerf {

namespace {

class CheckRun {
public:
  CheckRun(const CheckOptions &Options, LoadedProject &Of,
           const CheckSuite &Checks, Configuration &Config,
           std::vector<GlobPattern> Excludes, raw_ostream &Log)
      : Options(Options), Of(Of), Config(Config), Log(Log),
        Engine(Of.TheBuild, Of.Tree,
               {Options.Limits, std::move(Excludes), Options.CacheFolder,
                Options.Switch,
                Options.Fixes != FixLevel::None || !Options.FixesFile.empty(),
                Of.Named, Options.UnitSize, Options.Dump,
                !Options.ProfileFile.empty(), /*Tunes=*/false,
                Options.Evidence},
               Checks, Config, Of.Store, Log),
        State{Of.Files} {}

  Expected<ExitCode> emitFacts();
  Expected<ExitCode> report(raw_ostream &Out);

private:
  Error readHistory();
  Error analyse();
  Error dropKnown();
  Error addEvidence();
  Error addProfile();
  void rank(Analysis &Now);
  Error fix();
  Error exportFixes();
  Error saveBaseline();
  Expected<Analysis> update(const Analysis &Before, const Draft &Files,
                            ArrayRef<unsigned> Jobs);
  void dropAdviceKeptForFixes(std::vector<Finding> &Findings);
  void cover(Report &Result, const Build &Part) const;
  bool isIncomplete() const;

  const CheckOptions &Options;
  LoadedProject &Of;
  Configuration &Config;
  raw_ostream &Log;
  Analyser Engine;
  FixState State;
  /// The baseline's entries; after the first analysis, the unmatched ones.
  Baseline Entries;
  std::optional<GitChanges> Changes;
  /// The findings that are neither reported nor fixed.
  Baseline Known;
  std::optional<EvidenceTable> Gathered;
  std::optional<Profile> Times;
  bool RaisedStandard = false;
};

} // namespace

/// \p Part has the jobs of State.
void CheckRun::cover(Report &Result, const Build &Part) const {
  const Scope Wanted = Engine.scopeOf(State.Known);
  addCoverage(Result, Part, State.Known.Jobs, [&](StringRef File) {
    return Wanted.excludes(File) || Wanted.isThirdParty(File);
  });
  copy_if(State.Known.Limits, std::back_inserter(Result.Limits),
          [&](const ReachedLimit &Each) {
            return !Wanted.excludes(Each.Where.File) &&
                   !Wanted.isThirdParty(Each.Where.File);
          });
}

bool CheckRun::isIncomplete() const {
  if (Options.AllowUnparsed)
    return false;
  Report Result;
  cover(Result, Of.TheBuild);
  return !Result.isComplete();
}

/// Comes first, so that a mistake in these options costs no analysis.
Error CheckRun::readHistory() {
  if (!Options.ProfileFile.empty())
    if (Error Failure = readProfile(Options.ProfileFile).moveInto(Times))
      return Failure;
  if (!Options.ChangedSince.empty()) {
    Expected<GitChanges> Listed =
        GitChanges::since(Options.ChangedSince, Of.Tree);
    if (!Listed)
      return Listed.takeError();
    Changes.emplace(std::move(*Listed));
  }
  if (!Options.BaselineFile.empty())
    return readBaseline(Options.BaselineFile).moveInto(Entries);
  if (uint64_t Size = 0;
      !sys::fs::file_size(Options.NewBaselineFile, Size) && Size != 0)
    return readBaseline(Options.NewBaselineFile).moveInto(Entries);
  return Error::success();
}

Error CheckRun::analyse() {
  return (Of.Jobs.empty()
              ? Engine.analyse(State.Files)
              : Engine.update({.Jobs = std::move(Of.Jobs)}, State.Files, {}))
      .moveInto(State.Known);
}

Error CheckRun::dropKnown() {
  Selection &Selected = State.Known.Selected;
  if (!Options.BaselineFile.empty()) {
    Pairing Paired = dropAccepted(Selected.Findings, Entries, Of.Tree);
    Known = std::move(Paired.Accepted);
    Entries = std::move(Paired.Unused);
    Selected.InBaseline = Known.size();
  }
  if (!Changes)
    return Error::success();
  Expected<Baseline> Old = dropUnchanged(
      State.Known, State.Files, *Changes, Engine.scopeOf(State.Known),
      std::bind_front(&Analyser::update, &Engine), Of.TheBuild, Log);
  if (!Old)
    return Old.takeError();
  Selected.Unchanged = Old->size();
  append_range(Known, *Old);
  return Error::success();
}

Error CheckRun::addEvidence() {
  if (!Options.Evidence)
    return Error::success();
  Expected<CudaTools> Tools = findCudaTools(Options.Build.CudaPath);
  if (!Tools)
    return Tools.takeError();
  Gathered.emplace(
      State.Known.Selected.Findings,
      gatherEvidence({Of.TheBuild, Of.Tree, State.Files, State.Known, *Tools,
                      Options.Limits.Parallel},
                     Log),
      Options.Advice);
  Gathered->applyTo(State.Known.Selected, State.Files);
  return Error::success();
}

void CheckRun::rank(Analysis &Now) {
  if (Times)
    applyProfile(Now.Selected, {Now.Kernels, *Times},
                 [&](const Finding &Found) {
                   return Config.showsAdvice(Found.Check, Found.Where.File);
                 });
}

Error CheckRun::addProfile() {
  if (Times)
    if (Error Failure = ProfiledKernels(State.Known.Kernels, *Times)
                            .checkFit(Of.TheBuild.LeftOut.empty()))
      return createFileError(Options.ProfileFile, std::move(Failure));
  rank(State.Known);
  return Error::success();
}

Expected<Analysis> CheckRun::update(const Analysis &Before, const Draft &Files,
                                    ArrayRef<unsigned> Jobs) {
  if (!namedBy(Options.Checks).empty())
    for (const unsigned Job : Jobs)
      RaisedStandard |= raiseStandard(Of.TheBuild.Jobs[Job]);
  Expected<Analysis> After = Engine.update(Before, Files, Jobs);
  if (!After)
    return After;
  dropAccepted(After->Selected.Findings, Known, Of.Tree);
  After->Selected.InBaseline = Before.Selected.InBaseline;
  After->Selected.Unchanged = Before.Selected.Unchanged;
  if (Gathered)
    Gathered->applyTo(After->Selected, Files);
  rank(*After);
  return After;
}

Error CheckRun::fix() {
  if (isIncomplete())
    return Error::success();
  if (Error Failure = applyFixes(std::move(State), Options.Fixes,
                                 std::bind_front(&CheckRun::update, this))
                          .moveInto(State))
    return Failure;
  if (Options.Format != OutputFormat::Patch)
    if (Error Failure = writeDraft(State.Files, Of.Tree))
      return createStringError("no file was changed: " +
                               toString(std::move(Failure)));
  return Error::success();
}

void CheckRun::dropAdviceKeptForFixes(std::vector<Finding> &Findings) {
  State.Known.Selected.HiddenAdvice +=
      std::erase_if(Findings, [&](const Finding &Found) {
        return Found.Severity == Level::Advice && Found.Measured.empty() &&
               !Found.Share &&
               !Config.showsAdvice(Found.Check, Found.Where.File);
      });
}

Error CheckRun::exportFixes() {
  if (Options.FixesFile.empty())
    return Error::success();
  Report Offered{State.Files};
  if (!isIncomplete())
    if (Error Failure = offerFixes(State, Options.Exported,
                                   std::bind_front(&CheckRun::update, this))
                            .moveInto(Offered.Findings))
      return Failure;
  completeCommands(Offered.Findings, Of.TheBuild, Options);
  return writeFile(Options.FixesFile, [&](raw_ostream &OS) {
    printTidyFixes(OS, Offered, Of.Tree);
    return Error::success();
  });
}

/// Entries for files and checks that this run left out stay.
Error CheckRun::saveBaseline() {
  if (Options.NewBaselineFile.empty())
    return Error::success();
  if (isIncomplete()) {
    say(Log,
        "note: the baseline was not written, since the analysis is incomplete");
    return Error::success();
  }
  Selection &Selected = State.Known.Selected;
  dropAdviceKeptForFixes(Selected.Findings);
  std::vector<Finding> Current = Selected.Findings;
  Baseline All = dropAccepted(Current, Entries, Of.Tree).Unused;
  const Scope Wanted = Engine.scopeOf(State.Known);
  std::erase_if(
      All, [&](const Identity &Entry) { return wasLookedFor(Entry, Wanted); });
  for (const Finding &Found : Selected.Findings)
    All.push_back(Found.Id);
  if (Error Failure = writeBaseline(Options.NewBaselineFile, All))
    return Failure;
  say(Log, Options.NewBaselineFile + " now accepts " +
               counted(All.size(), "finding"));
  Selected.InBaseline = std::exchange(Selected.Findings, {}).size();
  return Error::success();
}

void printReport(const Report &Result, const Project &Tree, OutputFormat Format,
                 raw_ostream &Out, raw_ostream &Log) {
  switch (Format) {
  case OutputFormat::Text:
    return printText(Out, Result, Tree);
  case OutputFormat::Json:
    return printJson(Out, Result, Tree);
  case OutputFormat::Sarif:
    return printSarif(Out, Result, Tree);
  case OutputFormat::CodeQuality:
    return printCodeQuality(Out, Result, Tree);
  case OutputFormat::Html:
    return printHtml(Out, Result, Tree);
  case OutputFormat::Patch:
    printText(Log, Result, Tree);
    return printPatch(Out, Result.Files, Tree);
  }
}

Expected<ExitCode> CheckRun::report(raw_ostream &Out) {
  for (const auto Step :
       {&CheckRun::readHistory, &CheckRun::analyse, &CheckRun::dropKnown,
        &CheckRun::addEvidence, &CheckRun::addProfile, &CheckRun::fix,
        &CheckRun::exportFixes, &CheckRun::saveBaseline})
    if (Error Failure = (this->*Step)())
      return Failure;

  Selection &Selected = State.Known.Selected;
  dropAdviceKeptForFixes(Selected.Findings);
  completeCommands(Selected.Findings, Of.TheBuild, Options);
  std::vector<Rule> Rules = Config.rules();
  if (Options.ReportUnused && !isIncomplete()) {
    append_range(Rules, rulesForUnused());
    append_range(Selected.Findings,
                 findUnused(Selected, Entries,
                            realPath(absolutePath(Options.BaselineFile)),
                            Engine.scopeOf(State.Known), State.Files));
  }
  Report Result{.Files = State.Files,
                .Findings = Selected.Findings,
                .Fixed = State.Fixed,
                .Rules = Rules};
  Result.OffersUnsafeFixes = Options.Exported == FixLevel::Unsafe;
  cover(Result, Of.TheBuild);
  printReport(Result, Of.Tree, Options.Format, Out, Log);
  Out.flush();
  printRunSummary(Log, Result, Selected, Of.Tree,
                  {Options.Advice, Options.AllowUnparsed,
                   Options.Fixes != FixLevel::None,
                   Options.Format == OutputFormat::Patch});
  if (std::ranges::any_of(Result.Fixed, &AppliedFix::NeedsRuntime))
    printNeeds(Log, Options.IncludeFolder, RaisedStandard);

  if (isIncomplete())
    return ExitCode::Incomplete;
  return !Options.ExitZero &&
                 std::ranges::count(Result.Findings, Level::Warning,
                                    &Finding::Severity)
             ? ExitCode::WarningsRemain
             : ExitCode::Clean;
}

Expected<ExitCode> CheckRun::emitFacts() {
  const std::vector<unsigned> Jobs = jobsOf(Options.Part, Of.TheBuild);
  Of.Jobs.resize(Of.TheBuild.Jobs.size());
  if (Error Failure = Engine.parse(Jobs, Of.Files, Of.Jobs))
    return Failure;
  const ShardOptions Asked{
      Options.Checks,
      Options.ConfigFile.empty() ? "" : absolutePath(Options.ConfigFile),
      Options.Build.Excludes, Options.Advice, Options.AllowUnparsed};
  if (Error Failure = writeShard(Of, Options.Part, Asked, Options.FactsFolder))
    return Failure;

  Build Own;
  for (const unsigned Job : Jobs) {
    Own.Jobs.push_back(Of.TheBuild.Jobs[Job]);
    State.Known.Jobs.push_back(Of.Jobs[Job]);
  }
  Report Result;
  cover(Result, Own);
  printUnread(Log, Result, Of.Tree, Options.AllowUnparsed,
              /*WouldChange=*/false);
  say(Log, formatv("shard {0}/{1}: the facts of {2} are in {3}",
                   Options.Part.Index, Options.Part.Count,
                   counted(Result.Analysed, "file"), Options.FactsFolder));
  return Result.isComplete() || Options.AllowUnparsed ? ExitCode::Clean
                                                      : ExitCode::Incomplete;
}

static Expected<ExitCode> run(LoadedProject &Of, const CheckOptions &Options,
                              const CheckSuite &Checks, raw_ostream &Out,
                              raw_ostream &Log) {
  auto Excludes = parseGlobs(Options.Build.Excludes, "--exclude");
  if (!Excludes)
    return Excludes.takeError();
  if (Error Failure = undoKilledRun(Of.Tree, Log))
    return Failure;
  Configuration Config(Checks.Rules,
                       {Options.ConfigFile, Options.Checks,
                        pickedBy(Options.Advice ? "*" : "", Checks.Rules)},
                       Of.Tree.Root);
  if (Of.Jobs.empty()) {
    if (Error Failure = Of.load(Options.Build, Config, Log))
      return Failure;
    offerRuntime(Of.TheBuild, Options.IncludeFolder);
  }
  CheckRun Run(Options, Of, Checks, Config, std::move(*Excludes), Log);
  return Options.FactsFolder.empty() ? Run.report(Out) : Run.emitFacts();
}

Expected<ExitCode> runCheck(const CheckOptions &Options,
                            const CheckSuite &Checks, raw_ostream &Out,
                            raw_ostream &Log) {
  Expected<LoadedProject> Of = LoadedProject::at(Options.Build.Root);
  if (!Of)
    return Of.takeError();
  return run(*Of, Options, Checks, Out, Log);
}

Expected<ExitCode> runMerge(ArrayRef<std::string> Folders, CheckOptions Options,
                            const CheckSuite &Checks, raw_ostream &Out,
                            raw_ostream &Log) {
  ShardOptions Asked;
  Expected<LoadedProject> Of = readShards(Folders, Options.Build.Root, Asked);
  if (!Of)
    return Of.takeError();
  if (!Of->Lacking.empty() &&
      (Options.Fixes != FixLevel::None || Options.Evidence ||
       !Options.FixesFile.empty() || !Options.ChangedSince.empty()))
    return createStringError(
        "fixes, --evidence and --changed-since parse again, and need " +
        Of->Tree.fromCurrentFolder(Of->Lacking) +
        "; configure the build here as for the shards");
  if (Options.ConfigFile.empty())
    Options.ConfigFile = Asked.ConfigFile;
  if (!Asked.Checks.empty())
    Options.Checks = continueGlobs(Asked.Checks, Options.Checks);
  Options.Build.Excludes = Asked.Excludes;
  Options.Advice |= Asked.Advice;
  Options.AllowUnparsed |= Asked.AllowUnparsed;
  return run(*Of, Options, Checks, Out, Log);
}

} // namespace kerf
