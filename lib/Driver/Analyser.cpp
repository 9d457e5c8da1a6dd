#include "lib/Driver/Analyser.h"
#include "lib/Build/Files.h"
#include "lib/Config/Names.h"
#include "lib/Jobs/Cache.h"
#include "lib/Jobs/CheckUnits.h"
#include "lib/Jobs/Coverage.h"
#include "lib/Jobs/ParsedJobs.h"
#include "lib/Jobs/Reconcile.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Runtime.h"
#include "lib/Report/Progress.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace kerf {

static StringSet<> realSources(const Build &TheBuild) {
  StringSet<> Sources;
  SmallString<128> Real;
  for (const CompileJob &Job : TheBuild.Jobs)
    if (!sys::fs::real_path(Job.File, Real))
      Sources.insert(Real);
  return Sources;
}

Analyser::Analyser(const Build &TheBuild, const Project &Tree,
                   AnalysisOptions Options, const CheckSuite &Checks,
                   Configuration &Config, SummaryStore &Store, raw_ostream &Log)
    : TheBuild(TheBuild), Tree(Tree), Options(std::move(Options)),
      Checks(Checks), Config(Config), Store(Store), Log(Log) {}

Error Analyser::parse(ArrayRef<unsigned> Jobs, const Draft &Files,
                      std::vector<ParsedJob> &Results) {
  const TimeTraceScope Phase("parse");
  Overlay Edited;
  for (const auto &[Path, File] : Files.changedFiles())
    Edited[Path] = File.After;

  // What is parsed with edits in memory says nothing about the disk.
  Cache Kept(Edited.empty() ? Options.CacheFolder : "", Tree.Root);
  std::vector<unsigned> Left;
  for (const unsigned Job : Jobs) {
    std::optional<std::string> Found =
        Kept.find(Kept.keyOf(TheBuild.Jobs[Job]));
    if (!Found)
      Left.push_back(Job);
    else if (Error Failure = receive({.Output = std::move(*Found)}, Tree.Root,
                                     Options.Limits, Store)
                                 .moveInto(Results[Job]))
      return Failure;
  }
  if (Left.empty())
    return Error::success();
  Kept.prune();

  Progress Line(Log, Edited.empty() ? "parsing" : "verifying", Left.size());
  return runInChildren(
      Left.size(), Options.Limits,
      [&](unsigned Index) {
        const CompileJob &Job = TheBuild.Jobs[Left[Index]];
        EncodedSummary Summary = summarizeJob(Job, Tree.Root, Edited);
        if (!Edited.empty())
          addErrorsUnder(Options.Switch, Job, Edited, Summary.Problems);
        std::string Packed = pack(Summary, Tree.Root);
        Kept.keep(Kept.keyOf(Job), Summary.Read, Packed);
        return Packed;
      },
      [&](unsigned Index, const ChildResult &Result) {
        Line.finished(Tree.fromCurrentFolder(TheBuild.Jobs[Left[Index]].File));
        return receive(Result, Tree.Root, Options.Limits, Store)
            .moveInto(Results[Left[Index]]);
      });
}

Expected<Analysis> Analyser::analyse(const Draft &Files) {
  const unsigned Count = TheBuild.Jobs.size();
  return update({.Jobs = std::vector<ParsedJob>(Count)}, Files,
                to_vector(seq(Count)));
}

Scope Analyser::scopeOf(const Analysis &Known) const {
  return {Tree,          Known.Files,       realSources(TheBuild),
          Config,        Options.Excludes,  Options.WillRewrite,
          Options.Named, Options.HasProfile};
}

/// A check runs on the whole program if any of its files wants it.
Expected<CheckRequest> Analyser::requestFor(ArrayRef<SourceFile> Files) {
  CheckRequest Asked{.Named = namedBy(Config.overrides().Checks),
                     .Switch = Options.Switch,
                     .Dump = Options.Dump,
                     .ListsKernels = Options.HasProfile,
                     .Tunes = Options.Tunes,
                     .HasEvidence = Options.HasEvidence};
  for (const SourceFile &File : Files) {
    Expected<const Settings &> Own = Config.load(File.Path);
    if (!Own)
      return Own.takeError();
    Asked.Enabled.insert_range(Own->Enabled.keys());
  }
  Asked.OptionAt = [this](StringRef Key,
                          StringRef File) -> std::optional<unsigned> {
    const OptionValues &Values = Config.at(File).Options;
    if (const auto Set = Values.find(Key); Set != Values.end())
      return Set->second;
    return std::nullopt;
  };
  return Asked;
}

uint64_t Analyser::unitSize() const {
  const StringSet<> Named = namedBy(Config.overrides().Checks);
  const bool NeedsAll = any_of(Checks.Rules, [&](const Rule &Check) {
    return Check.Needs == Rule::WholeBuildToFix && Named.contains(Check.Name);
  });
  return NeedsAll ? WholeBuild : Options.UnitSize;
}

/// Sets the files and limits of \p Known.
Expected<std::vector<Finding>> Analyser::check(Analysis &Known,
                                               const Draft &Files) {
  Expected<LinkPlan> Plan =
      planLink(TheBuild, Tree, Store, Known.Jobs, unitSize());
  if (!Plan)
    return Plan.takeError();
  Expected<CheckRequest> Asked = requestFor(Plan->Outline.Files);
  if (!Asked)
    return Asked.takeError();
  Cache Kept(Options.CacheFolder, Tree.Root);
  Expected<std::vector<CheckResults>> Units = checkUnits(
      Plan->Units, {TheBuild, Known.Jobs, Store, Files, Checks, *Asked}, Kept,
      Options.Limits.Parallel, Log);
  if (!Units)
    return Units.takeError();

  const TimeTraceScope Phase("reconcile");
  for (const SourceFile &File : Plan->Outline.Files)
    Known.Files[File.Path] = File;
  for (const unsigned Job : Plan->Parted)
    Known.Limits.insert(
        {EffortLimit::UnitSize, {realPath(TheBuild.Jobs[Job].File)}});
  for (const CheckResults &Unit : *Units) {
    Known.Limits.insert(Unit.Limits.begin(), Unit.Limits.end());
    append_range(Known.Kernels, Unit.Kernels);
    append_range(Known.Outlines, Unit.Outlines);
    Log << Unit.Dump;
  }
  Known.Kernels = joinTwins(std::move(Known.Kernels));
  std::vector<Finding> Findings = reconcile(*Units, Checks.Rules);
  if (Units->size() > 1)
    allowForOtherUnits(
        cantFail(link(TheBuild, Plan->Outline, Store, {})),
        [&](StringRef Path) { return Files.textOf(Path); }, Findings);
  return Findings;
}

Expected<Analysis> Analyser::update(const Analysis &Before, const Draft &Files,
                                    ArrayRef<unsigned> Jobs) {
  Analysis Result{.Jobs = Before.Jobs};
  if (Error Failure = parse(Jobs, Files, Result.Jobs))
    return Failure;
  Expected<std::vector<Finding>> Findings = check(Result, Files);
  if (!Findings)
    return Findings.takeError();
  const TimeTraceScope Phase("select");
  const Scope Wanted = scopeOf(Result);
  for (KernelSite &Site : Result.Kernels)
    if (Site.Body && (Wanted.excludes(Site.Where.File) ||
                      Wanted.isThirdParty(Site.Where.File)))
      Site.Body.reset();
  for (Finding &Found : *Findings)
    if (std::optional<Fix> &Remedy = Found.Remedy)
      for (const std::string &Assumed : assumptionsAboutUnread(
               TheBuild, Result.Jobs, readersOf(Remedy->Edits, Result.Files)))
        Remedy->Grounds.require(Verdict::assumes(Assumed));
  Result.Selected = select(std::move(*Findings), Wanted, Files);
  return Result;
}

} // namespace kerf
