#include "lib/Driver/Rewrite.h"
#include "lib/Build/Selection.h"
#include "lib/Edit/Diff.h"
#include "lib/Edit/Write.h"
#include "lib/Jobs/Coverage.h"
#include "lib/Jobs/ParsedJobs.h"
#include "lib/Model/Bytes.h"
#include "lib/Refactor/Runtime.h"
#include "lib/Report/Progress.h"
#include "lib/Report/RunSummary.h"

namespace kerf {
namespace {

class Rewriter {
public:
  Rewriter(const RewriteOptions &Options, Rewrite &Pass, LoadedProject &Of,
           const Draft &Start, raw_ostream &Log)
      : Options(Options), Pass(Pass), TheBuild(Of.TheBuild), Tree(Of.Tree),
        Store(Of.Store), Log(Log), Jobs(TheBuild.Jobs.size()) {
    // A pass traces its own edits back to the text that it surveyed.
    for (const auto &[Path, File] : Start.changedFiles()) {
      Files.supply(Path, File.After);
      Earlier[Path] = File.After;
    }
  }

  Expected<RewriteOutcome> run();

private:
  Error survey(ArrayRef<unsigned> Which);
  Error surveyAll();
  bool reportCoverage() const;
  Error verify(ArrayRef<unsigned> Which, const Draft &Changed,
               RewritePlan &Plan);
  Remark refusalFor(const ParseProblem &Problem, const Draft &Changed) const;
  std::set<Remark> refusalsOf(const Verdict &Joined) const;

  const RewriteOptions &Options;
  Rewrite &Pass;
  Build TheBuild;
  const Project &Tree;
  SummaryStore &Store;
  raw_ostream &Log;
  std::vector<ParsedJob> Jobs;
  Draft Files;
  Overlay Earlier;
  bool NeedsNewerStandard = false;
};

} // namespace

Error Rewriter::survey(ArrayRef<unsigned> Which) {
  Progress Line(Log, "parsing", Which.size());
  return runInChildren(
      Which.size(), Options.Limits,
      [&](unsigned Index) {
        const EncodedSummary Summary =
            summarizeJob(TheBuild.Jobs[Which[Index]], Tree.Root, Earlier,
                         [&](const ParsedSide &Side, Collector &Names) {
                           Pass.survey(Side, Names);
                         });
        ByteWriter Survey;
        Survey(Pass.encodeSurvey());
        return Survey.Bytes + pack(Summary, Tree.Root);
      },
      [&](unsigned Index, ChildResult Result) -> Error {
        const unsigned Job = Which[Index];
        Line.finished(Tree.fromCurrentFolder(TheBuild.Jobs[Job].File));
        std::string Survey;
        if (Result.How == ChildResult::Ending::Finished) {
          ByteReader In(Result.Output);
          In(Survey);
          Result.Output = In.Rest.str();
        }
        if (Error Failure = receive(Result, Tree.Root, Options.Limits, Store)
                                .moveInto(Jobs[Job]))
          return Failure;
        return Jobs[Job].Summary ? Pass.receiveSurvey(Job, std::move(Survey))
                                 : Error::success();
      });
}

Error Rewriter::surveyAll() {
  SmallVector<unsigned> Order = to_vector(seq<unsigned>(Jobs.size()));
  std::ranges::stable_partition(Order, [&](unsigned Job) {
    const std::unique_ptr<MemoryBuffer> Text =
        snapshot(TheBuild.Jobs[Job].File);
    return Text && Text->getBuffer().contains(Pass.keyword());
  });
  if (Error Failure = survey(Order))
    return Failure;
  constexpr unsigned MostRounds = 4;
  for (unsigned Round = 0; Round < MostRounds; ++Round)
    if (const std::vector<unsigned> Early = Pass.jobsToRepeat(); !Early.empty())
      if (Error Failure = survey(Early))
        return Failure;
  return Error::success();
}

/// Whether the rewrite can go on.
bool Rewriter::reportCoverage() const {
  Report Coverage;
  // Loading the build has checked the globs.
  const auto Excludes = cantFail(parseGlobs(Options.Build.Excludes, ""));
  addCoverage(Coverage, TheBuild, Jobs, [&](StringRef File) {
    return isExcluded(File, Excludes, Tree.Root);
  });
  printContained(Log, Coverage.Contained, Tree);
  printUnread(Log, Coverage, Tree, Options.AllowUnparsed,
              /*WouldChange=*/true);
  printCoverage(Log, Coverage);
  return Coverage.isComplete() || Options.AllowUnparsed;
}

Remark Rewriter::refusalFor(const ParseProblem &Problem,
                            const Draft &Changed) const {
  SmallString<128> Path;
  if (sys::fs::real_path(Problem.File, Path))
    Path = Problem.File;
  const StringRef Text = Changed.textOf(Path);
  StringRef Rest = Text;
  for (unsigned Line = 1; Line < Problem.Line; ++Line)
    Rest = Rest.split('\n').second;
  const unsigned Offset =
      std::min<size_t>(Text.size(), Text.size() - Rest.size() +
                                        std::max(Problem.Column, 1U) - 1);
  FileRange Where = Changed.originOf({std::string(Path), Offset, Offset});
  Where.End = Where.Begin;
  return {Where, "kerf cannot rewrite this: " + Problem.Message,
          "spell this use in a plainer way, for example through a local copy "
          "or an index"};
}

Error Rewriter::verify(ArrayRef<unsigned> Which, const Draft &Changed,
                       RewritePlan &Plan) {
  Overlay Edited = Earlier;
  for (const auto &[Path, File] : Changed.changedFiles())
    Edited[Path] = File.After;
  for (const unsigned Job : Which)
    NeedsNewerStandard |= raiseStandard(TheBuild.Jobs[Job]);

  Progress Line(Log, "verifying", Which.size());
  return runInChildren(
      Which.size(), Options.Limits,
      [&](unsigned Index) {
        std::vector<ParseProblem> Doubts;
        std::vector<ParseProblem> Errors = parseJob(
            TheBuild.Jobs[Which[Index]], Edited, [&](const ParsedSide &Side) {
              append_range(Doubts, Pass.audit(Which[Index], Side, Changed));
            });
        append_range(Errors, Doubts);
        addErrorsUnder(Plan.Switch, TheBuild.Jobs[Which[Index]], Edited,
                       Errors);
        return pack({.Problems = std::move(Errors)}, Tree.Root);
      },
      [&](unsigned Index, const ChildResult &Result) -> Error {
        const std::string &File = TheBuild.Jobs[Which[Index]].File;
        Line.finished(Tree.fromCurrentFolder(File));
        Expected<ParsedJob> After =
            receive(Result, Tree.Root, Options.Limits, Store);
        if (!After)
          return After.takeError();
        if (Result.How != ChildResult::Ending::Finished)
          return createFileError(
              File, createStringError(After->Problems.front().Message));
        for (const ParseProblem &New :
             newErrors(Jobs[Which[Index]].Problems, After->Problems))
          Plan.Change.Grounds.require(
              Verdict::unknown(refusalFor(New, Changed)));
        return Error::success();
      });
}

/// Empty if the rewrite may go ahead.
std::set<Remark> Rewriter::refusalsOf(const Verdict &Joined) const {
  std::set<Remark> Refusals(Joined.reasons().begin(), Joined.reasons().end());
  if (Joined.isUnknown() && Refusals.empty())
    Refusals.insert({.Message = Joined.reason()});
  if (!Options.Unsafe)
    for (const Remark &Each : Joined.assumptions())
      Refusals.insert({Each.Where,
                       "the rewrite would have to assume that " + Each.Message,
                       "if that holds, add --unsafe-fixes"});
  return Refusals;
}

/// A check reads an OpenMP build with its macro alone. A rewrite must also see
/// what the clauses do with the variables that it changes.
static void readOpenMP(CompileJob &Job) {
  std::vector<std::string> &Words = Job.ClangArguments;
  const auto Macro = find_if(
      Words, [](StringRef Word) { return Word.starts_with("-D_OPENMP="); });
  if (Macro != Words.end())
    Words.insert(Macro, "-fopenmp");
}

Expected<RewriteOutcome> Rewriter::run() {
  for_each(TheBuild.Jobs, readOpenMP);
  offerRuntime(TheBuild, Options.IncludeFolder);
  if (Error Failure = surveyAll())
    return Failure;
  if (!reportCoverage())
    return RewriteOutcome{.IsIncomplete = true};
  Expected<LinkPlan> Whole = planLink(TheBuild, Tree, Store, Jobs);
  if (!Whole)
    return Whole.takeError();
  Expected<Program> P = link(TheBuild, Whole->Units.front(), Store, Jobs);
  if (!P)
    return P.takeError();
  StringMap<SourceFile> Read;
  for (const SourceFile &File : P->files()) {
    if (File.IsInProject && File.Hash != xxh3_64bits(Files.textOf(File.Path)))
      return changedMeanwhile(File.Path);
    Read[File.Path] = File;
  }
  Expected<RewritePlan> Plan =
      Pass.plan(*P, Tree, [&](StringRef Path) { return Files.textOf(Path); });
  if (!Plan)
    return Plan.takeError();
  const std::vector<Edit> &Edits = Plan->Change.Edits;
  const std::vector<unsigned> Readers = readersOf(Edits, Read);
  for (const std::string &Assumed :
       assumptionsAboutUnread(TheBuild, Jobs, Readers))
    Plan->Change.Grounds.require(
        Verdict::assumes(Remark{Edits.front().Range, Assumed}));
  const Verdict &Joined = Plan->Change.Grounds.verdict();

  Draft Changed = Files;
  if (refusalsOf(Joined).empty()) {
    if (Error Failure = Files.with(Edits).moveInto(Changed))
      return Failure;
    if (Error Failure = verify(Readers, Changed, *Plan))
      return Failure;
  }
  return RewriteOutcome{false, refusalsOf(Joined), std::move(*Plan),
                        Files, std::move(Changed), NeedsNewerStandard};
}

Expected<RewriteOutcome> tryRewrite(const RewriteOptions &Options,
                                    Rewrite &Pass, LoadedProject &Of,
                                    const Draft &Start, raw_ostream &Log) {
  return Rewriter(Options, Pass, Of, Start, Log).run();
}

static Expected<ExitCode> finish(const RewriteOptions &Options,
                                 RewriteOutcome Made, const Project &Tree,
                                 raw_ostream &Out, raw_ostream &Log) {
  if (Made.IsIncomplete)
    return ExitCode::Incomplete;
  const auto Print = [&](const std::set<Remark> &Notes) {
    printRemarks(Options.Diff ? Log : Out, to_vector<0>(Made.Refusals),
                 to_vector<0>(Notes), Made.Before, Tree);
    Out.flush();
  };
  if (!Made.Refusals.empty()) {
    Print({});
    say(Log, "refused at " + counted(Made.Refusals.size(), "place") +
                 "; no file was changed");
    return ExitCode::WarningsRemain;
  }

  if (Options.Diff)
    printPatch(Out, Made.After, Tree);
  else if (Error Failure = writeDraft(Made.After, Tree))
    return createStringError("no file was changed: " +
                             toString(std::move(Failure)));
  RewritePlan &Plan = Made.Plan;
  for (const Remark &Each : Plan.Change.Grounds.verdict().assumptions())
    Plan.Notes.insert({Each.Where, "this assumes that " + Each.Message});
  Print(Plan.Notes);
  say(Log, Plan.Change.Description +
               (Options.Diff ? "; the patch changes " : "; changed ") +
               counted(Made.After.changedFiles().size(), "file"));
  if (Plan.BringsRuntime)
    printNeeds(Log, Options.IncludeFolder, Made.NeedsNewerStandard);
  return ExitCode::Clean;
}

Expected<ExitCode> runRewrite(const RewriteOptions &Options, Rewrite &Pass,
                              raw_ostream &Out, raw_ostream &Log) {
  Expected<LoadedProject> Of = LoadedProject::at(Options.Build.Root);
  if (!Of)
    return Of.takeError();
  if (Error Failure = undoKilledRun(Of->Tree, Log))
    return Failure;
  BuildOptions Rooted = Options.Build;
  Rooted.Root = Of->Tree.Root;
  if (Error Failure = loadBuild(Rooted, Log).moveInto(Of->TheBuild))
    return Failure;
  Expected<RewriteOutcome> Made = tryRewrite(Options, Pass, *Of, {}, Log);
  if (!Made)
    return Made.takeError();
  return finish(Options, std::move(*Made), Of->Tree, Out, Log);
}

} // namespace kerf
