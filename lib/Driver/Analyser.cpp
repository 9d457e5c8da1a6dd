#include "lib/Driver/Analyser.h"
#include "lib/Driver/Cache.h"
#include "lib/Driver/ParsedJobs.h"
#include "lib/Driver/Progress.h"
#include "lib/Driver/Runtime.h"
#include "lib/Driver/Select.h"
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
                   AnalysisOptions Options, CheckRunner RunChecks, Spill Store,
                   raw_ostream &Log)
    : TheBuild(TheBuild), Tree(Tree), Options(std::move(Options)),
      RunChecks(RunChecks), Store(std::move(Store)), Log(Log) {}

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

Expected<Analysis> Analyser::update(const Analysis &Before, const Draft &Files,
                                    ArrayRef<unsigned> Jobs) {
  Analysis Result{.Jobs = Before.Jobs};
  if (Error Failure = parse(Jobs, Files, Result.Jobs))
    return Failure;
  Expected<Program> Linked = link(TheBuild, Tree, Store, Result.Jobs);
  if (!Linked)
    return Linked.takeError();
  for (const SourceFile &File : Linked->files())
    Result.Files[File.Path] = {File.Hash, File.Jobs};

  Result.Selected = select(
      RunChecks(*Linked, [&](StringRef Path) { return Files.textOf(Path); }),
      {Tree, Result.Files, realSources(TheBuild), Options.Advice,
       Options.Excludes, Options.WillRewrite},
      Files);
  return Result;
}

} // namespace kerf
