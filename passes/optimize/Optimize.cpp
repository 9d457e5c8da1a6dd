#include "passes/optimize/Optimize.h"
#include "lib/Build/Files.h"
#include "lib/Build/Selection.h"
#include "lib/Config/Names.h"
#include "lib/Edit/Write.h"
#include "lib/Jobs/Coverage.h"
#include "lib/Measure/Portable.h"
#include "lib/Measure/Trials/Bench.h"
#include "lib/Measure/Trials/Search.h"
#include "lib/Refactor/Runtime.h"
#include "lib/Report/RunSummary.h"
#include "passes/optimize/Builder.h"
#include "passes/optimize/Workplace.h"
#include "llvm/ADT/ScopeExit.h"

namespace kerf::optimize {

using namespace trials;
using trials::Candidate;

namespace {

class Optimizer {
public:
  Optimizer(const Options &Asked, const CheckSuite &Checks, RewriteMaker Make,
            LoadedProject &Of, Budget &Time, raw_ostream &Log)
      : Asked(Asked), Checks(Checks), Make(Make), Of(Of), Time(Time), Log(Log) {
  }

  Error run(raw_ostream &Out);

  std::unique_ptr<Workplace> Place;
  bool IsInterrupted = false;
  /// A later run can use what was measured.
  bool IsUnfinished = false;

private:
  Error loadBuild(BuildOptions From);
  Error buildOriginal();
  Error analyse(const std::string &Named);
  Error analyseAll();
  Error addProposals();
  Error build(std::vector<Candidate> Candidates);
  Error buildRound();
  Error leaveRunner();
  Error search(Bench &Runs,
               function_ref<std::vector<Candidate>(const Search &)> Choose);
  Error measure();
  Error work();
  Licence licence() const {
    return {Asked.Rewrites.Unsafe, Asked.Tolerance > 0};
  }

  const Options &Asked;
  const CheckSuite &Checks;
  RewriteMaker Make;
  LoadedProject &Of;
  Budget &Time;
  raw_ostream &Log;
  std::optional<Profile> Given;
  std::optional<PrivateCopy> Copy;
  std::optional<Builder> Builds;
  std::optional<Configuration> Config;
  std::optional<Analyser> Engine;
  Analysis Original;
  std::optional<Patcher> Patches;
  /// By their places in the plan.
  std::map<unsigned, Proposal> Recipes;
};

} // namespace

Error Optimizer::loadBuild(BuildOptions From) {
  Configuration Own(Checks.Rules, {Asked.ConfigFile}, Of.Tree.Root);
  if (Error Failure = Of.load(std::move(From), Own, Log))
    return Failure;
  offerRuntime(Of.TheBuild, Asked.Rewrites.IncludeFolder);
  return Error::success();
}

Error Optimizer::buildOriginal() {
  const bool NeedsLog = needsBuildLog(Asked, Of.Tree);
  if (!NeedsLog)
    if (Error Failure = loadBuild(Asked.Rewrites.Build))
      return Failure;
  Expected<Request> Wanted =
      makeRequest(Asked, Of.Tree, Of.TheBuild, Checks.Version);
  if (!Wanted)
    return Wanted.takeError();
  if (Error Failure =
          Workplace::open(Asked, std::move(*Wanted), Log).moveInto(Place))
    return Failure;
  Plan &What = Place->What;
  Builds.emplace(What, Place->Folder, Copy.emplace(What, Place->Folder), Time,
                 IsInterrupted);
  if (What.Trials.empty()) {
    say(Log, "building the original in a copy of the project");
    if (Error Failure = Builds->buildOriginal(
            cmakeFolderOf(Of.TheBuild, What.Asked.Build, Of.Tree)))
      return Failure;
  }
  if (!NeedsLog || What.Trials.empty())
    return Error::success();
  BuildOptions From = Asked.Rewrites.Build;
  From.BuildLog = Builds->logPath();
  Error Failure = loadBuild(From);
  if (!Failure)
    return Failure;
  return createStringError("kerf cannot tell the compile commands from what "
                           "--build prints; make it verbose, or give "
                           "them with -p, --build-log or '--'\n  " +
                           toString(std::move(Failure)));
}

Error Optimizer::analyse(const std::string &Named) {
  Config.emplace(
      Checks.Rules,
      Overrides{Asked.ConfigFile, Named, pickedBy("*", Checks.Rules)},
      Of.Tree.Root);
  // Loading the build has checked the globs.
  Engine.emplace(Of.TheBuild, Of.Tree,
                 AnalysisOptions{.Limits = Asked.Rewrites.Limits,
                                 .Excludes = cantFail(parseGlobs(
                                     Asked.Rewrites.Build.Excludes, "")),
                                 .CacheFolder = Asked.CacheFolder,
                                 .Named = Of.Named,
                                 .HasProfile = true,
                                 .Tunes = true},
                 Checks, *Config, Of.Store, Log);
  return (Named.empty() ? Engine->analyse(Of.Files)
                        : Engine->update(Original, Of.Files, {}))
      .moveInto(Original);
}

Error Optimizer::analyseAll() {
  say(Log, "reading the source");
  Builds->offerGenerated(Of.TheBuild);
  if (Error Failure = analyse(""))
    return Failure;
  Report Coverage;
  const Scope Wanted = Engine->scopeOf(Original);
  addCoverage(Coverage, Of.TheBuild, Original.Jobs, [&](StringRef File) {
    return Wanted.excludes(File) || Wanted.isThirdParty(File);
  });
  printUnread(Log, Coverage, Of.Tree, Asked.Rewrites.AllowUnparsed,
              /*WouldChange=*/true);
  if (!Coverage.isComplete() && !Asked.Rewrites.AllowUnparsed)
    return createStringError(
        "kerf could not read all of the program, so no file was changed");

  // A check only rewrites onto the runtime if it is named. That would overrule
  // the configuration, so only what was found without it counts.
  std::set<std::string> Names;
  std::set<std::pair<std::string, FileRange>> Found;
  for (const Finding &Each : Original.Selected.Findings) {
    Names.insert(Each.Check);
    Found.emplace(Each.Check, Each.Where);
  }
  if (!Names.empty())
    if (Error Failure = analyse(join(Names, ",")))
      return Failure;
  for (Finding &Each : Original.Selected.Findings)
    if (!Found.contains({Each.Check, Each.Where}))
      Each = {Each.Check, Each.Severity, Each.Where};

  Plan &What = Place->What;
  What.Kernels = namesOf(Original.Kernels);
  What.HasGpuKernels =
      any_of(Original.Kernels, std::mem_fn(&KernelSite::IsOnGpu));
  for (const KernelSite &Site : Original.Kernels)
    if (Site.HasOpenBlockSize)
      What.OpenBlocks.insert(Site.Called.Name);
  What.Toolkit = Asked.Profiler.Toolkit;
  for (const CompileJob &Job : Of.TheBuild.Jobs)
    if (What.Toolkit.empty() && Job.IsNvcc && !Job.Device.Program.empty())
      What.Toolkit = absolutePath("../..", realPath(Job.Device.Program));
  Patches.emplace(Of, *Engine, Original, Asked.Rewrites, licence(), Make);
  if (Given)
    if (Error Failure = ProfiledKernels(Original.Kernels, *Given)
                            .checkFit(Of.TheBuild.LeftOut.empty()))
      return createFileError(Asked.ProfileFile, std::move(Failure));
  return Error::success();
}

Error Optimizer::addProposals() {
  Plan &What = Place->What;
  std::optional<Profile> Own;
  if (const std::string Path = Place->Folder + ProfileName.str();
      sys::fs::exists(Path))
    if (Error Failure = readProfile(Path).moveInto(Own))
      return Failure;
  if (Own && Own->Kernels.empty() && What.HasGpuKernels)
    say(Log, "note: no kernel ran on a GPU, so only the host's code is tried; "
             "--build-only is for a GPU in another machine");
  else if (Own && Own->Kernels.empty())
    say(Log, "note: the profiler saw no kernel, so the wall time decides");
  auto [Offered, WaitsForProfile] =
      propose(Original, {Own ? &*Own : nullptr, Given ? &*Given : nullptr},
              Of.Files, Of.Tree, licence());
  What.WaitsForProfile = WaitsForProfile;
  // What an earlier round proposed keeps its place, and what became of it.
  const size_t Earlier = What.Changes.size();
  for (Proposal &Each : Offered) {
    unsigned Index = 0;
    while (Index != What.Changes.size() &&
           (Recipes.contains(Index) ||
            What.Changes[Index].Place != Each.What.Place ||
            What.Changes[Index].Description != Each.What.Description))
      ++Index;
    if (Index == What.Changes.size())
      What.Changes.push_back(Each.What);
    What.Changes[Index].Share = Each.What.Share;
    Recipes[Index] = std::move(Each);
  }
  for (const unsigned Index : seq<unsigned>(Earlier))
    if (!Recipes.contains(Index))
      What.Changes[Index].Obstacle = "the profile speaks against it";
  return writePlan(What, Place->Folder);
}

/// Ends with a new trial, with an obstacle to a change, or with the budget
/// spent.
Error Optimizer::build(std::vector<Candidate> Candidates) {
  Plan &What = Place->What;
  Trial Next{std::move(Candidates)};
  const Candidate All = Next.changes();
  std::vector<const Proposal *> Wanted;
  for (const unsigned Index : All)
    if (const auto Own = Recipes.find(Index); Own != Recipes.end())
      Wanted.push_back(&Own->second);
  Expected<Patch> Made =
      Wanted.size() == All.size()
          ? Patches->make(Wanted)
          : Patch{.Refused = {{nullptr, "the profile speaks against it"}}};
  if (!Made)
    return Made.takeError();
  bool HasObstacle = false;
  for (const auto &[Index, Own] : Recipes) {
    if (const auto Size = Made->Sizes.find(&Own); Size != Made->Sizes.end())
      What.Changes[Index].Size = Size->second;
    // One that was built before only fails in this company.
    if (const auto Why = Made->Refused.find(&Own);
        Why != Made->Refused.end() &&
        none_of(What.Trials, [&](const Trial &Old) {
          return Old.changes().contains(Index);
        })) {
      What.Changes[Index].Obstacle = Why->second;
      HasObstacle = true;
    }
  }
  if (!Made->Refused.empty()) {
    Next.Failure = Made->Refused.begin()->second;
    if (!HasObstacle)
      What.Trials.push_back(std::move(Next));
    return writePlan(What, Place->Folder);
  }

  constexpr size_t LongestShown = 120;
  const StringRef First = What.Changes[*All.begin()].Description;
  say(Log, formatv("trial {0}: {1}{2}{3}", What.Trials.size(),
                   First.take_front(LongestShown),
                   First.size() > LongestShown ? "..." : "",
                   All.size() == 1
                       ? ""
                       : ", and " + counted(All.size() - 1, "more change")));
  Next.Assumptions = Made->Assumptions;
  Next.NeedsRuntime = Made->NeedsRuntime;
  std::vector<std::string> Readers;
  for (const unsigned Job : Patches->readersOf(Made->Files))
    Readers.push_back(realPath(Of.TheBuild.Jobs[Job].File));
  return Builds->buildTrial(std::move(Next), Made->Files, Readers,
                            Asked.Rewrites.IncludeFolder);
}

/// Builds all that the results so far call for, to be timed elsewhere.
Error Optimizer::buildRound() {
  constexpr size_t MostBuilds = 10;
  const Plan &What = Place->What;
  Expected<Measurements> Made = gatherMeasurements(Place->Folder, What);
  if (!Made)
    return Made.takeError();
  if (Error Failure = addProposals())
    return Failure;
  for (const size_t Before = What.Trials.size();
       What.Trials.size() < Before + MostBuilds;) {
    std::vector<Candidate> Next = Search(What, *Made).next();
    if (Next.empty() || !Time.allows(0))
      break;
    if (Error Failure = build(std::move(Next)))
      return Failure;
  }
  return Error::success();
}

Error Optimizer::leaveRunner() {
  const Plan &What = Place->What;
  if (What.Trials.empty())
    return Error::success();
  Expected<Measurements> Made = gatherMeasurements(Place->Folder, What);
  if (!Made)
    return Made.takeError();
  const std::string Runner = Asked.BuildOnly + RunnerName.str();
  if (Error Failure =
          joinErrors(copyProgram(Asked.Runner, Runner),
                     copyProgram(Asked.Profiler.Library,
                                 Place->Folder + ProfilerName.str())))
    return Failure;
  const size_t Waiting =
      count_if(seq<unsigned>(1, What.Trials.size()), [&](unsigned Trial) {
        return What.Trials[Trial].Failure.empty() && !Made->resultOf(Trial);
      });
  if (Waiting == 0 && !Made->Compared.empty())
    say(Log, "nothing is left to try; 'kerf optimize --results " +
                 Asked.BuildOnly + "' takes the winners");
  else
    say(Log, formatv("to time the original and {0}, on this machine or "
                     "another, start {1}",
                     counted(Waiting, "trial"), Runner));
  return Error::success();
}

/// Builds and screens until \p Choose has no more, or the budget is spent.
Error Optimizer::search(
    Bench &Runs, function_ref<std::vector<Candidate>(const Search &)> Choose) {
  const Plan &What = Place->What;
  for (;;) {
    std::vector<Candidate> Next = Choose({What, Runs.measurements()});
    if (Next.empty() || !Time.allows(Runs.secondsToScreen()))
      return Error::success();
    if (Error Failure = build(std::move(Next)))
      return Failure;
    if (Error Failure = Runs.screen(What.Trials.size() - 1))
      return Failure;
  }
}

Error Optimizer::measure() {
  Bench Runs(Place->What, Place->Folder, "", *Copy,
             {Asked.Profiler.Library, Place->What.Toolkit}, Time, Log);
  const llvm::scope_exit PassOn([&] { IsInterrupted |= Runs.IsInterrupted; });
  Expected<bool> HasRun = Runs.runOriginal();
  if (!HasRun || !*HasRun)
    return HasRun.takeError();
  if (Error Failure = addProposals())
    return Failure;
  // A run that was killed may have left one.
  for (const unsigned Trial : seq<unsigned>(Place->What.Trials.size()))
    if (Error Failure = Runs.screen(Trial))
      return Failure;
  if (Error Failure = search(Runs, [&](const Search &Now) {
        if (Now.hasWinner())
          Time.holdBack(Runs.secondsToFinish() + Place->What.BuildSeconds);
        return Now.next();
      }))
    return Failure;
  Time.holdBack(0);
  if (Error Failure = search(Runs, std::mem_fn(&Search::last)))
    return Failure;
  return Runs.confirmBest(/*TakesPassengers=*/false);
}

Error Optimizer::work() {
  if (Error Failure = analyseAll())
    return Failure;
  return Asked.BuildOnly.empty() ? measure() : buildRound();
}

Error Optimizer::run(raw_ostream &Out) {
  if (!Asked.ProfileFile.empty())
    if (Error Failure = readProfile(Asked.ProfileFile).moveInto(Given))
      return Failure;
  if (Error Failure = buildOriginal())
    return Failure;
  if (!Place->What.Trials.empty())
    if (Error Failure = work()) {
      if (IsInterrupted || Time.allows(0))
        return Failure;
      consumeError(std::move(Failure));
    }
  if (Time.isSpent())
    say(Log, "the budget ended before the search did");
  if (!Asked.BuildOnly.empty())
    return leaveRunner();
  Error Failure = conclude(Place->Folder, Of.Tree, Asked.Ending, Out, Log);
  IsUnfinished = Time.isSpent() || Failure;
  return Failure;
}

Error run(Options Asked, const CheckSuite &Checks, RewriteMaker Make,
          raw_ostream &Out, raw_ostream &Log) {
  Budget Time(Asked.Budget);
  if (Asked.Budget != 0)
    Asked.Rewrites.Limits.Deadline =
        std::chrono::steady_clock::now() + std::chrono::seconds(Asked.Budget);
  if (Error Failure = LineFilter::create(Asked.Ignore).takeError())
    return Failure;
  Expected<LoadedProject> Of = LoadedProject::at(Asked.Rewrites.Build.Root);
  if (!Of)
    return Of.takeError();
  if (Error Failure = undoKilledRun(Of->Tree, Log))
    return Failure;
  Optimizer Steps(Asked, Checks, Make, *Of, Time, Log);
  Error Failure = Steps.run(Out);
  const bool CanGoOn =
      Steps.Place && !(Asked.CacheFolder.empty() && Asked.BuildOnly.empty());
  if (!CanGoOn || !(Steps.IsInterrupted || Steps.IsUnfinished))
    return Failure;
  Steps.Place->IsKept = true;
  if (!Steps.IsInterrupted)
    return Failure;
  return createStringError(toString(std::move(Failure)) +
                           "; the same command goes on from here");
}

} // namespace kerf::optimize
