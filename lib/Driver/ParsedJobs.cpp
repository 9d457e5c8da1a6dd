#include "lib/Driver/ParsedJobs.h"
#include "lib/Model/Link.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace kerf {

std::string pack(const EncodedSummary &Summary) {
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

Expected<ParsedJob> receive(const ChildResult &Result,
                            const ChildLimits &Limits, Spill &Store) {
  if (Result.How == ChildResult::Ending::Crashed)
    return lostJob("the parser crashed (" + Result.Output + ")");
  if (Result.How == ChildResult::Ending::TimedOut)
    return lostJob(formatv("the parser was stopped after {0}; --timeout sets "
                           "that limit",
                           Limits.Time));

  StringRef Bytes = Result.Output;
  ParsedJob Job;
  if (Error Failure = unpackProblems(Bytes).moveInto(Job.Problems))
    return Failure;
  Job.Hash = xxh3_64bits(Bytes);
  if (std::ranges::none_of(Job.Problems, &ParseProblem::Fatal))
    if (Error Failure = Store.store(Bytes).moveInto(Job.Summary))
      return Failure;
  return Job;
}

Expected<Program> link(const Build &TheBuild, const Project &Tree,
                       const Spill &Store, ArrayRef<ParsedJob> Jobs) {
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

std::vector<ParseProblem> newErrors(ArrayRef<ParseProblem> Before,
                                    ArrayRef<ParseProblem> After) {
  std::multiset<std::pair<StringRef, bool>> Known;
  for (const ParseProblem &Old : Before)
    Known.emplace(Old.Message, Old.Fatal);
  std::vector<ParseProblem> Added;
  for (const ParseProblem &New : After)
    if (!Known.extract({New.Message, New.Fatal}))
      Added.push_back(New);
  return Added;
}

/// The real folder, so that the name compares with the project's root, but the
/// file's own name, by which the user knows it even if it is a link.
static std::string nameOf(const CompileJob &Job) {
  SmallString<128> Name;
  if (sys::fs::real_path(sys::path::parent_path(Job.File), Name))
    return Job.File;
  sys::path::append(Name, sys::path::filename(Job.File));
  return std::string(Name);
}

void addCoverage(Report &Result, const Build &TheBuild,
                 ArrayRef<ParsedJob> Jobs) {
  StringSet<> All;
  StringSet<> Unparsed;
  std::set<std::tuple<StringRef, unsigned, StringRef>> Contained;
  for (const auto &[Job, Parsed] : zip_equal(TheBuild.Jobs, Jobs)) {
    const std::string Name = nameOf(Job);
    All.insert(Name);
    if (!Parsed.Summary) {
      if (Unparsed.insert(Name).second)
        Result.Unparsed.push_back(
            {Name,
             *std::ranges::find_if(Parsed.Problems, &ParseProblem::Fatal)});
      continue;
    }
    // A function's first error stands for the rest.
    for (const ParseProblem &Problem : Parsed.Problems) {
      const unsigned Line = Problem.Function.empty() ? Problem.Line : 0;
      if (Contained.emplace(Problem.File, Line, Problem.Function).second)
        Result.Contained.push_back(Problem);
    }
  }
  Result.Analysed = All.size() - Unparsed.size();
}

} // namespace kerf
