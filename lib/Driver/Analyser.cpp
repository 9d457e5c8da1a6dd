#include "lib/Driver/Analyser.h"
#include "lib/Driver/Cache.h"
#include "lib/Driver/Progress.h"
#include "lib/Driver/Select.h"
#include "lib/Model/Link.h"
#include "lib/Model/Summarize.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace kerf {

/// A child sends its problems, and then the summary as it is.
static std::string pack(const EncodedSummary &Summary) {
  std::string Head;
  raw_string_ostream OS(Head);
  encodeULEB128(Summary.Problems.size(), OS);
  for (const ParseProblem &Problem : Summary.Problems) {
    for (StringRef Text : {Problem.File, Problem.Message, Problem.Function}) {
      encodeULEB128(Text.size(), OS);
      OS << Text;
    }
    encodeULEB128(Problem.Line, OS);
    encodeULEB128(Problem.Column, OS);
    encodeULEB128(Problem.Fatal, OS);
  }
  return Head + Summary.Bytes;
}

/// Takes the problems off the front of \p Packed, which leaves the summary.
static Expected<std::vector<ParseProblem>> unpackProblems(StringRef &Packed) {
  DataExtractor Data(Packed, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  std::vector<ParseProblem> Problems;
  for (uint64_t Left = Data.getULEB128(At); Left != 0 && At; --Left) {
    ParseProblem &Problem = Problems.emplace_back();
    for (auto *Text : {&Problem.File, &Problem.Message, &Problem.Function})
      *Text = Data.getBytes(At, Data.getULEB128(At));
    Problem.Line = Data.getULEB128(At);
    Problem.Column = Data.getULEB128(At);
    Problem.Fatal = Data.getULEB128(At) != 0;
  }
  if (!At)
    return At.takeError();
  Packed = Packed.drop_front(At.tell());
  return Problems;
}

static ParsedJob lostJob(std::string Cause) {
  return {.Problems = {{.Message = std::move(Cause), .Fatal = true}}};
}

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

Expected<ParsedJob> Analyser::receive(const ChildResult &Result) {
  if (Result.How == ChildResult::Ending::Crashed)
    return lostJob("the parser crashed (" + Result.Output + ")");
  if (Result.How == ChildResult::Ending::TimedOut)
    return lostJob(formatv("the parser was stopped after {0}; --timeout sets "
                           "that limit",
                           Options.Limits.Time));

  StringRef Bytes = Result.Output;
  ParsedJob Job;
  if (Error Failure = unpackProblems(Bytes).moveInto(Job.Problems))
    return Failure;
  if (std::ranges::none_of(Job.Problems, &ParseProblem::Fatal))
    if (Error Failure = Store.store(Bytes).moveInto(Job.Summary))
      return Failure;
  return Job;
}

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
                 receive({.Output = std::move(*Found)}).moveInto(Results[Job]))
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
        const EncodedSummary Summary = summarizeJob(Job, Edited);
        std::string Packed = pack(Summary);
        Kept.keep(Job, Summary.Read, Packed);
        return Packed;
      },
      [&](unsigned Index, const ChildResult &Result) {
        Line.finished(Tree.fromCurrentFolder(TheBuild.Jobs[Left[Index]].File));
        return receive(Result).moveInto(Results[Left[Index]]);
      });
}

Expected<Program> Analyser::link(ArrayRef<ParsedJob> Jobs) const {
  Linker Joined(TheBuild, [&](StringRef Path) { return Tree.contains(Path); });
  for (const auto &[Index, Job] : enumerate(Jobs)) {
    if (!Job.Summary)
      continue;
    Expected<std::unique_ptr<MemoryBuffer>> Bytes = Store.load(*Job.Summary);
    if (!Bytes)
      return Bytes.takeError();
    if (Error Failure = Joined.add(Index, (*Bytes)->getBuffer()))
      return createFileError(TheBuild.Jobs[Index].File, std::move(Failure));
  }
  return std::move(Joined).finish();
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
  Expected<Program> Linked = link(Result.Jobs);
  if (!Linked)
    return Linked.takeError();
  for (const SourceFile &File : Linked->files())
    Result.Files[File.Path] = {File.Hash, File.Jobs};

  Result.Selected = select(
      RunChecks(*Linked, [&](StringRef Path) { return Files.textOf(Path); }),
      {Tree, Result.Files, realSources(TheBuild), Options.Advice,
       Options.Excludes},
      Files);
  return Result;
}

} // namespace kerf
