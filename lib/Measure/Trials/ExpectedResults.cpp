#include "lib/Measure/Trials/ExpectedResults.h"
#include "lib/Report/Printable.h"

namespace kerf::trials {

using Match = ExpectedData::Match;

Expected<Observation>
Observation::read(StringRef Folder, std::optional<std::vector<Data>> Returned) {
  constexpr size_t LongestText = 64 << 20;
  std::map<std::string, std::string> Paths = {
      {"standard output", (Folder + OutputName).str()},
      {"standard error", (Folder + ErrorsName).str()}};
  const std::string Written = (Folder + FilesName).str();
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator Entry(Written, Code), End;
       Entry != End && !Code; Entry.increment(Code))
    if (sys::fs::is_regular_file(Entry->path()))
      Paths["file " + Entry->path().substr(Written.size() + 1)] = Entry->path();
  Observation Seen{.Returned = std::move(Returned)};
  for (const auto &[Name, Path] : Paths) {
    const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!File)
      return createFileError(Path, File.getError());
    const StringRef Bytes = (*File)->getBuffer();
    // Short binary data may lack a null, and must not be read as lines.
    const bool IsText =
        !Name.starts_with("file ") ||
        (!Bytes.contains('\0') &&
         count_if(Bytes,
                  [](char C) { return llvm::isPrint(C) || llvm::isSpace(C); }) *
                 10 >=
             std::ssize(Bytes) * 8);
    if (IsText && Bytes.size() <= LongestText)
      Seen.Texts[Name] = Bytes;
    else
      (Seen.Files[Name] = {digestOf(Bytes), Path}).Summary.Kept = Bytes.size();
  }
  return Seen;
}

/// Calls \p Learn with the versions of each result that all runs have.
template <typename Result>
static void forEachCommon(ArrayRef<Observation> Runs,
                          std::map<std::string, Result> Observation::*Kind,
                          std::set<std::string> &Erratic, auto Learn) {
  std::map<std::string, std::vector<const Result *>> Versions;
  for (const Observation &Run : Runs)
    for (const auto &[Name, Own] : Run.*Kind)
      Versions[Name].push_back(&Own);
  for (const auto &[Name, All] : Versions)
    if (All.size() == Runs.size())
      Learn(Name, llvm::make_pointee_range(All));
    else
      Erratic.insert(Name);
}

ExpectedResults::ExpectedResults(ArrayRef<Observation> Runs,
                                 const LineFilter &Ignored, double Tolerance)
    : Ignored(Ignored), Tolerance(Tolerance) {
  forEachCommon(Runs, &Observation::Texts, Erratic,
                [&](const std::string &Name, auto Versions) {
                  Texts.try_emplace(Name,
                                    map_to_vector(Versions,
                                                  [&](StringRef Text) {
                                                    return Ignored.linesKept(
                                                        Text);
                                                  }),
                                    kerf::Tolerance{Tolerance});
                });
  forEachCommon(Runs, &Observation::Files, Erratic,
                [&](const std::string &Name, auto Versions) {
                  Files.try_emplace(Name, llvm::to_vector_of<Data>(Versions));
                });
  learnReturned(Runs);
}

static void sortByContents(std::vector<Data> &Copies) {
  std::ranges::sort(Copies, {}, [](const Data &Each) {
    return std::pair(Each.Summary.Bytes, Each.Summary.Hash);
  });
}

void ExpectedResults::learnReturned(ArrayRef<Observation> Runs) {
  std::vector<std::vector<Data>> All;
  for (const Observation &Run : Runs)
    if (Run.Returned)
      All.push_back(*Run.Returned);
  const auto AgreeIn = [&](ArrayRef<std::vector<Data>> Lists, auto Key) {
    return all_of(Lists, [&](const auto &Each) {
      return std::ranges::equal(Each, Lists.front(), {}, Key, Key);
    });
  };
  const auto Hash = [](const Data &Each) { return Each.Summary.Hash; };
  VariesInNumber = !AgreeIn(All, [](const Data &) { return true; });
  if (VariesInNumber)
    return;
  std::vector<std::vector<Data>> Sorted = All;
  for_each(Sorted, sortByContents);
  IsShuffled = !AgreeIn(All, Hash) && AgreeIn(Sorted, Hash);
  for (const size_t Index : seq(All.front().size()))
    Returned.emplace_back(
        map_to_vector(IsShuffled ? Sorted : All,
                      [&](const auto &Each) { return Each[Index]; }));
}

static bool isCompared(const ExpectedData &Each) {
  return Each.How != Match::Free;
}

Error ExpectedResults::checkComparable() const {
  const auto HasLines = [&](bool OfFile) {
    return any_of(Texts, [&](const auto &Each) {
      return Each.first.starts_with("file ") == OfFile &&
             Each.second.countCompared() != 0;
    });
  };
  if (any_of(Returned, isCompared) ||
      any_of(make_second_range(Files), isCompared) || HasLines(true))
    return Error::success();
  // A line that says PASS does not vouch for the data behind it.
  if (!Returned.empty() || VariesInNumber)
    return createStringError(
        "the results cannot be compared: all the data that comes back from the "
        "device differs "
        "between two runs of the original; fix the seed of its random numbers");
  if (HasLines(false))
    return Error::success();
  return createStringError(
      leftOut().empty()
          ? "the results cannot be compared: the program prints and writes "
            "nothing; have it print a checksum"
          : "the results cannot be compared: all that the program prints and "
            "writes differs between two runs of the "
            "original; have it print a checksum, and fix the seed of its "
            "random numbers");
}

std::optional<std::string>
ExpectedResults::differenceInReturned(std::vector<Data> Actual,
                                      bool IsRearranged) const {
  if (VariesInNumber)
    return std::nullopt;
  // A new layout can copy an array in other pieces.
  if (IsRearranged && (IsShuffled || Actual.size() != Returned.size())) {
    uint64_t Sums = 0;
    for (const Data &Each : Actual)
      Sums += Each.Summary.Sums;
    for (const ExpectedData &Each : Returned)
      Sums -= Each.First.Summary.Sums;
    return Sums == 0 ? std::nullopt
                     : std::optional("other data comes back from the device");
  }
  if (Actual.size() != Returned.size())
    return formatv("data comes back from the device {0} times, not {1}",
                   Actual.size(), Returned.size());
  if (IsShuffled)
    sortByContents(Actual);
  for (const auto [Index, Wanted, Own] : enumerate(Returned, Actual))
    if (!Wanted.accepts(Own, Tolerance, IsRearranged))
      return formatv("copy {0} from the device, of {1} bytes, has other data",
                     Index + 1, Wanted.First.Summary.Bytes);
  return std::nullopt;
}

std::optional<std::string>
ExpectedResults::difference(const Observation &Actual,
                            bool IsRearranged) const {
  if (Actual.Returned)
    if (auto Found = differenceInReturned(*Actual.Returned, IsRearranged))
      return Found;
  for (const auto &[Name, Wanted] : Files)
    if (const auto Own = Actual.Files.find(Name);
        Own == Actual.Files.end() ||
        !Wanted.accepts(Own->second, Tolerance, /*IsRearranged=*/false))
      return Name +
             (Own == Actual.Files.end() ? " is missing" : " has other data");
  for (const auto &[Name, Wanted] : Texts) {
    const auto Own = Actual.Texts.find(Name);
    if (Own == Actual.Texts.end())
      return Name + " is missing";
    if (const auto Line = Wanted.difference(Ignored.linesKept(Own->second)))
      return Name + " has " + *Line;
  }
  for (const std::string &Name : llvm::concat<const std::string>(
           make_first_range(Actual.Texts), make_first_range(Actual.Files)))
    if (Erratic.empty() && !Texts.contains(Name) && !Files.contains(Name))
      return Name + " is new";
  return std::nullopt;
}

bool ExpectedResults::isInexact() const {
  const auto Varies = [](const ExpectedData &Each) {
    return Each.How != Match::Exact;
  };
  return any_of(Returned, Varies) || any_of(make_second_range(Files), Varies) ||
         any_of(make_second_range(Texts),
                std::mem_fn(&ExpectedText::hasRounding));
}

bool ExpectedResults::needsBytes() const {
  return Tolerance != 0 ||
         is_contained(map_range(Returned, std::mem_fn(&ExpectedData::How)),
                      Match::Rounded);
}

std::vector<std::string> ExpectedResults::compared() const {
  std::vector<std::string> All = {"the exit code"};
  size_t Written = count_if(make_second_range(Files), isCompared);
  for (const auto &[Name, Text] : Texts)
    if (Name.starts_with("file "))
      ++Written;
    else if (const size_t Count = Text.countCompared())
      All.push_back(counted(Count, "line") + " of " + Name);
  if (Written != 0)
    All.push_back(counted(Written, "file"));
  uint64_t Bytes = 0;
  for (const ExpectedData &Each : llvm::make_filter_range(Returned, isCompared))
    Bytes += Each.First.Summary.Bytes;
  if (Bytes != 0)
    All.push_back(formatv("{0:N} bytes that came back from the device", Bytes));
  return All;
}

std::vector<std::string> ExpectedResults::leftOut() const {
  constexpr size_t MostShown = 4;
  constexpr size_t LongestShown = 100;
  std::vector<std::string> All;
  for (const auto &[Name, Text] : Texts) {
    SetVector<StringRef> Kinds;
    const std::vector<std::string> Varying = Text.varyingLines();
    for (const StringRef Line : Varying)
      Kinds.insert(Line.trim().take_front(LongestShown));
    for (const StringRef Line : Kinds.getArrayRef().take_front(MostShown))
      All.push_back(formatv("in {0}: {1}", Name, Line));
    if (Kinds.size() > MostShown)
      All.push_back(formatv("in {0}: parts of {1}", Name,
                            counted(Kinds.size() - MostShown, "more line")));
  }
  const auto Part = [](Match How) {
    return How == Match::AnyOrder  ? "the order in "
           : How == Match::Rounded ? "the last digits in "
                                   : "";
  };
  for (const auto &[Name, File] : Files)
    if (File.How != Match::Exact)
      All.push_back(Part(File.How) + Name);
  append_range(
      All, llvm::make_range(Erratic.begin(),
                            std::next(Erratic.begin(),
                                      std::min(Erratic.size(), MostShown))));
  for (const Match How : {Match::AnyOrder, Match::Rounded, Match::Free})
    if (const size_t Count =
            std::ranges::count(Returned, How, &ExpectedData::How))
      All.push_back(formatv("{0}{1} of the {2} copies from the device",
                            Part(How), Count, Returned.size()));
  if (VariesInNumber)
    All.emplace_back("the copies from the device, whose number varies");
  return All;
}

} // namespace kerf::trials
