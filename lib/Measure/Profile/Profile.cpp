#include "lib/Measure/Profile/Profile.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Profile/KernelNames.h"
#include "lib/Measure/Profile/Nsight.h"
#include "lib/Measure/Statistics.h"
#include "lib/Report/Printable.h"

namespace kerf {

double Profile::kernelSeconds() const {
  double Sum = 0;
  for (const KernelProfile &Each : Kernels)
    Sum += Each.Launches.Seconds;
  return Sum;
}

static void addShape(std::vector<LaunchShape> &Shapes, const LaunchShape &New) {
  const auto Same = find_if(Shapes, [&](const LaunchShape &Old) {
    return Old.Grid == New.Grid && Old.Block == New.Block &&
           Old.Arguments == New.Arguments;
  });
  if (Same == Shapes.end())
    return Shapes.push_back(New);
  Same->Launches += New.Launches;
  Same->Seconds += New.Seconds;
}

void Profile::add(const Profile &Part) {
  if (Device.empty())
    Device = Part.Device;
  Processes += Part.Processes;
  Seconds = std::max(Seconds, Part.Seconds);
  Waits += Part.Waits;
  Copies += Part.Copies;
  Allocations += Part.Allocations;
  StringMap<size_t> Places;
  for (const auto [Index, Each] : enumerate(Kernels))
    Places[Each.Name] = Index;
  for (const KernelProfile &Each : Part.Kernels) {
    const auto [Place, IsNew] = Places.try_emplace(Each.Name, Kernels.size());
    KernelProfile &Own = IsNew ? Kernels.emplace_back(KernelProfile{Each.Name})
                               : Kernels[Place->second];
    Own.Launches += Each.Launches;
    Own.Registers = std::max(Own.Registers, Each.Registers);
    for (const LaunchShape &Shape : Each.Shapes)
      addShape(Own.Shapes, Shape);
  }
  std::ranges::stable_sort(
      Kernels, std::greater(),
      [](const KernelProfile &Each) { return Each.Launches.Seconds; });
}

std::map<unsigned, std::string> rankFilesOf(StringRef Path) {
  const std::string Whole = absolutePath(Path);
  std::map<unsigned, std::string> Files;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(sys::path::parent_path(Whole), Code),
       End;
       Entry != End && !Code; Entry.increment(Code)) {
    StringRef Rest = Entry->path();
    if (unsigned Rank = 0;
        Rest.consume_front(Whole + ".") && to_integer(Rest, Rank, 10))
      Files[Rank] = Entry->path();
  }
  return Files;
}

static Expected<Profile> readOne(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  if (StringRef(*Text).ltrim().starts_with('{'))
    return readJson<Profile>(Path, ProfileFormat);
  Expected<Profile> Summary = parseNsightSummary(*Text);
  if (!Summary)
    return createFileError(Path, Summary.takeError());
  return Summary;
}

Expected<Profile> readProfile(StringRef Path) {
  std::map<unsigned, std::string> Files;
  if (!sys::fs::exists(Path))
    Files = rankFilesOf(Path);
  Files.try_emplace(Files.empty() ? 0 : Files.begin()->first, Path);
  Profile Whole;
  for (const std::string &File : make_second_range(Files)) {
    Expected<Profile> Part = readOne(File);
    if (!Part)
      return Part.takeError();
    if (any_of(Part->Kernels, [](const KernelProfile &Each) {
          return Each.Launches.Seconds < 0;
        }))
      return createStringError(File + " is damaged: a time is negative");
    Whole.add(*Part);
  }
  return Whole;
}

void printProfile(raw_ostream &OS, const Profile &Of) {
  constexpr size_t MostShown = 15;
  constexpr size_t LongestName = 80;
  constexpr const char *Row = "{0,7}  {1,10}  {2,9}  {3}\n";
  const double All = Of.kernelSeconds();
  OS << formatv(Row, "share", "time", "count", "kernel");
  for (const auto &[Name, Launches, Registers, Shapes] :
       ArrayRef(Of.Kernels).take_front(MostShown))
    OS << formatv(Row,
                  formatv("{0:P1}", All > 0 ? Launches.Seconds / All : 0).str(),
                  formatSeconds(Launches.Seconds), Launches.Count,
                  printable(withoutSignature(Name).substr(0, LongestName)));
  if (Of.Kernels.size() > MostShown)
    OS << formatv(Row, "", "", "",
                  formatv("and {0} more", Of.Kernels.size() - MostShown).str());
  for (const auto &[Name, Spent] : {std::pair("[waits]", Of.Waits),
                                    {"[copies]", Of.Copies},
                                    {"[allocations]", Of.Allocations}})
    if (Spent.Count != 0)
      OS << formatv(Row, "", formatSeconds(Spent.Seconds), Spent.Count, Name);
}

} // namespace kerf
