#include "lib/Jobs/CheckUnits.h"
#include "lib/Jobs/ParsedJobs.h"
#include "lib/Model/Bytes.h"
#include "lib/Report/Progress.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace kerf {

static void fields(auto &Do, Is<Edit> auto &Change) {
  Do(Change.Range, Verbatim{Change.Text});
}

namespace {

struct Checked {
  /// Why there are no results.
  std::string Failure;
  /// The hashes of the texts that were read and that no summary vouches for,
  /// such as that of a header which a fix would create.
  std::map<std::string, uint64_t> AlsoRead;
  CheckResults Results;
};

} // namespace

static uint64_t hashOfRequest(const UnitInputs &From) {
  ByteWriter Out;
  Out(From.Checks.Version.str(), hashOfCommands(From.TheBuild),
      From.Asked.Switch, From.Asked.Dump, From.Asked.ListsKernels,
      From.Asked.Tunes, From.Asked.HasEvidence);
  for (const Rule &Check : From.Checks.Rules)
    Out(From.Asked.Enabled.contains(Check.Name),
        From.Asked.Named.contains(Check.Name));
  return xxh3_64bits(Out.Bytes);
}

static std::string keyOf(const WorkUnit &Unit, uint64_t Request,
                         const UnitInputs &From) {
  ByteWriter Out(From.TheBuild.Root);
  Out(Request, Unit);
  for (const unsigned Job : Unit.Jobs)
    Out(From.Jobs[Job].Hash);
  for (const Rule &Check : From.Checks.Rules)
    for (const RuleOption &Option : Check.Options) {
      const std::string Name = (Check.Name + "." + Option.Name).str();
      for (const SourceFile &File : Unit.Files)
        Out(From.Asked.OptionAt(Name, File.Path));
    }
  return std::move(Out.Bytes);
}

static Checked check(const WorkUnit &Unit, const UnitInputs &From) {
  Expected<Program> Linked = link(From.TheBuild, Unit, From.Store, From.Jobs);
  if (!Linked)
    return {toString(Linked.takeError())};
  StringSet<> Read;
  Checked Made{.Results =
                   From.Checks.Run(*Linked, From.Asked, [&](StringRef Path) {
                     Read.insert(Path);
                     return From.Files.textOf(Path);
                   })};
  for (const StringRef Path : Read.keys())
    Made.AlsoRead[Path.str()] = xxh3_64bits(From.Files.textOf(Path));
  for (const SourceFile &File : Unit.Files)
    if (const auto Own = Made.AlsoRead.find(File.Path);
        Own != Made.AlsoRead.end() && Own->second == File.Hash)
      Made.AlsoRead.erase(Own);
  return Made;
}

static Checked decode(StringRef Bytes, StringRef Root) {
  Checked Made;
  ByteReader In(Bytes, Root);
  In(Made);
  return In.Failed ? Checked{"the answer of the checks was cut short"} : Made;
}

Expected<std::vector<CheckResults>> checkUnits(ArrayRef<WorkUnit> Units,
                                               const UnitInputs &From,
                                               Cache &Kept, unsigned Parallel,
                                               raw_ostream &Log) {
  const TimeTraceScope Phase("check");
  const std::string &Root = From.TheBuild.Root;
  const uint64_t Request = hashOfRequest(From);
  std::vector<CheckResults> All(Units.size());
  std::vector<std::pair<uint64_t, unsigned>> Left;
  for (const auto [Position, Unit] : enumerate(Units)) {
    Checked Old =
        decode(Kept.find(keyOf(Unit, Request, From)).value_or(""), Root);
    if (Old.Failure.empty() && all_of(Old.AlsoRead, [&](const auto &Text) {
          return xxh3_64bits(From.Files.textOf(Text.first)) == Text.second;
        })) {
      All[Position] = std::move(Old.Results);
      continue;
    }
    uint64_t Bytes = 0;
    for (const unsigned Job : Unit.Jobs)
      Bytes += From.Jobs[Job].Summary.value_or(SummaryStore::Slice()).Size;
    Left.emplace_back(Bytes, Position);
  }
  // The largest come first, so that no core waits long for the last.
  sort(Left, std::greater());

  Progress Line(Left.size() > 1 ? Log : nulls(), "checking", Left.size());
  auto Run = [&](unsigned Task) {
    const WorkUnit &Unit = Units[Left[Task].second];
    const TimeTraceScope Phase("unit", [&] {
      return Unit.Files.empty() ? "" : Unit.Files.front().Path;
    });
    const Checked Made = check(Unit, From);
    ByteWriter Out(Root);
    Out(Made);
    if (Made.Failure.empty())
      Kept.keep(keyOf(Unit, Request, From), {}, Out.Bytes);
    return std::move(Out.Bytes);
  };
  auto Receive = [&](unsigned Task, const ChildResult &Result) -> Error {
    const unsigned Position = Left[Task].second;
    Line.finished("");
    if (Result.How != ChildResult::Ending::Finished)
      return createFileError(
          From.TheBuild.Jobs[Units[Position].Jobs.front()].File,
          createStringError("the checks crashed (" + Result.Output + ")"));
    Checked Made = decode(Result.Output, Root);
    All[Position] = std::move(Made.Results);
    return Made.Failure.empty() ? Error::success()
                                : createStringError(Made.Failure);
  };
  if (Left.size() > 1 && Parallel > 1) {
    if (Error Failure = runInChildren(Left.size(), {Parallel}, Run, Receive))
      return Failure;
    return All;
  }
  for (unsigned Task = 0; Task != Left.size(); ++Task)
    if (Error Failure = Receive(Task, {.Output = Run(Task)}))
      return Failure;
  return All;
}

} // namespace kerf
