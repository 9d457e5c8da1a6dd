#include "lib/Driver/Analyser.h"
#include "lib/Config/Names.h"
#include "lib/Driver/Cache.h"
#include "lib/Driver/ParsedJobs.h"
#include "lib/Driver/Progress.h"
#include "lib/Driver/Runtime.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"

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
                   Configuration &Config, Spill &Store, raw_ostream &Log)
    : TheBuild(TheBuild), Tree(Tree), Options(std::move(Options)),
      Checks(Checks), Config(Config), Store(Store), Log(Log) {}

Error Analyser::parse(ArrayRef<unsigned> Jobs, const Draft &Files,
                      std::vector<ParsedJob> &Results) {
  Overlay Edited;
  for (const auto &[Path, File] : Files.changedFiles())
    Edited[Path] = File.After;

  // What is parsed with edits in memory says nothing about the disk.
  Cache Kept(Edited.empty() ? Options.CacheFolder : "");
  std::vector<unsigned> Left;
  for (const unsigned Job : Jobs) {
    std::optional<std::string> Found = Kept.find(TheBuild.Jobs[Job]);
    if (!Found)
      Left.push_back(Job);
    else if (Error Failure =
                 receive({.Output = std::move(*Found)}, Options.Limits, Store)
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
        EncodedSummary Summary = summarizeJob(Job, Edited);
        if (!Edited.empty())
          addErrorsUnder(Options.Switch, Job, Edited, Summary.Problems);
        std::string Packed = pack(Summary);
        Kept.keep(Job, Summary.Read, Packed);
        return Packed;
      },
      [&](unsigned Index, const ChildResult &Result) {
        Line.finished(Tree.fromCurrentFolder(TheBuild.Jobs[Left[Index]].File));
        return receive(Result, Options.Limits, Store)
            .moveInto(Results[Left[Index]]);
      });
}

Expected<Analysis> Analyser::analyse(const Draft &Files) {
  const unsigned Count = TheBuild.Jobs.size();
  return update({.Jobs = std::vector<ParsedJob>(Count)}, Files,
                to_vector(seq(Count)));
}

Scope Analyser::scopeOf(const Analysis &Known) const {
  return {Tree,         Known.Files,      realSources(TheBuild),
          Config,       Options.Excludes, Options.WillRewrite,
          Options.Named};
}

/// A check runs on the whole program if any of its files wants it.
Expected<CheckRequest> Analyser::requestFor(const Program &Linked) {
  CheckRequest Asked{.Named = namedBy(Config.overrides().Checks),
                     .Switch = Options.Switch};
  for (const SourceFile &File : Linked.files()) {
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

Expected<Analysis> Analyser::update(const Analysis &Before, const Draft &Files,
                                    ArrayRef<unsigned> Jobs) {
  Analysis Result{.Jobs = Before.Jobs};
  if (Error Failure = parse(Jobs, Files, Result.Jobs))
    return Failure;
  Expected<Program> Linked = link(TheBuild, Tree, Store, Result.Jobs);
  if (!Linked)
    return Linked.takeError();
  for (const SourceFile &File : Linked->files()) {
    ParsedFile &Known = Result.Files[File.Path] = {File.Hash, File.Jobs};
    for (const Span Branch : File.Unseen)
      Known.Unseen.emplace_back(Branch.Begin, Branch.End);
  }

  Expected<CheckRequest> Asked = requestFor(*Linked);
  if (!Asked)
    return Asked.takeError();
  Result.Selected =
      select(Checks.Run(*Linked, *Asked,
                        [&](StringRef Path) { return Files.textOf(Path); }),
             scopeOf(Result), Files);
  return Result;
}

} // namespace kerf
