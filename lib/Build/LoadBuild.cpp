#include "lib/Build/LoadBuild.h"
#include "lib/Build/Files.h"
#include "lib/Build/FindCommands.h"
#include "lib/Build/FindCuda.h"
#include "lib/Build/LinkGraph.h"
#include "lib/Build/Selection.h"
#include "lib/Build/Translate.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace kerf {
namespace {

/// One source of one command.
struct Entry {
  const Invocation *Call = nullptr;
  Language Lang = Language::Cxx;
  CompileJob Job;
};

} // namespace

/// The sources that \p Cmd counts for. A database may spell its file in
/// another way than the command does, or leave it out of the command.
static std::vector<Source> sourcesOf(const Command &Cmd,
                                     const Invocation &Call) {
  if (Call.Last == Invocation::Stage::Preprocess)
    return {};
  if (Cmd.File.empty())
    return Call.Sources;
  for (const Source &File : Call.Sources)
    if (File.Path == Cmd.File)
      return {File};
  for (const Source &File : Call.Sources)
    if (sys::fs::equivalent(File.Path, Cmd.File))
      return {File};
  return {{.Path = Cmd.File,
           .Lang = languageOf(Cmd.File).value_or(Language::Foreign)}};
}

static Optimization optimizationOf(const Invocation &Call) {
  Optimization Result;
  for (const StringRef Flag : Call.Flags)
    if (Flag.starts_with("-O"))
      Result.HostLevel = Flag == "-O0" || Flag == "-Og" ? "" : Flag;
    else if (Flag.split('=').first == "-DNDEBUG" || Flag == "-UNDEBUG")
      Result.DropsAssertions = Flag.starts_with("-D");
  Result.DebugsDevice = is_contained(Call.DeviceOptions, "--device-debug") &&
                        !is_contained(Call.DeviceOptions, "--dopt=on");
  return Result;
}

static std::optional<Optimization> cmakeDefaultsOf(StringRef Folder) {
  const StringMap<std::string> Cache = readCMakeCache(Folder);
  if (Folder.empty() || !Cache.contains("CMAKE_CXX_FLAGS"))
    return std::nullopt;
  const std::string Flags =
      "c++ " + Cache.lookup("CMAKE_CXX_FLAGS") + " " +
      Cache.lookup("CMAKE_CXX_FLAGS_" +
                   StringRef(Cache.lookup("CMAKE_BUILD_TYPE")).upper());
  return optimizationOf(parseInvocation({Folder.str(), splitArguments(Flags)}));
}

/// CMake puts the objects of a target below CMakeFiles/TARGET.dir.
static std::string cmakeTargetOf(StringRef Object) {
  const auto [Name, Rest] = Object.rsplit("/CMakeFiles/").second.split(".dir/");
  return Rest.empty() ? "" : Name.str();
}

/// PATH only stays where the build has no other list of its files.
static std::vector<std::string> argumentsFor(const BuildOptions &Options,
                                             const CommandList &List) {
  std::vector<std::string> Words;
  auto Add = [&](StringRef Option, ArrayRef<std::string> Values) {
    for (const std::string &Value : Values)
      if (!Value.empty())
        Words.push_back((Option + Value).str());
  };
  if (!Options.BuildLog.empty())
    Words = {"--build-log", Options.BuildLog};
  else if (!Options.BuildDirectory.empty())
    Words = {"-p", Options.BuildDirectory};
  else if (List.Folder.empty())
    Words = Options.Paths;
  else if (!Options.Paths.empty())
    Words = {"-p", List.Origin};
  Add("--extra-arg=", Options.ExtraArguments);
  Add("--remove-arg=", Options.RemovedArguments);
  Add("--exclude=", Options.Excludes);
  Add("--cuda-path=", Options.CudaPath);
  Add("--arch=", Options.Architecture);
  if (Options.Command) {
    Words.emplace_back("--");
    append_range(Words, *Options.Command);
  }
  return Words;
}

static std::vector<Entry> listEntries(ArrayRef<Command> Commands,
                                      ArrayRef<Invocation> Calls) {
  LinkGraph Links(Calls);
  std::vector<Entry> Entries;
  for (auto [Cmd, Call] : zip_equal(Commands, Calls)) {
    for (const Source &File : sourcesOf(Cmd, Call)) {
      std::string Product =
          Call.Output.empty()
              ? absolutePath(sys::path::stem(File.Path) + ".o", Cmd.Directory)
              : Call.Output;
      Entries.push_back(
          {.Call = &Call,
           .Lang = File.Lang,
           .Job = {.File = File.Path,
                   .Directory = Cmd.Directory,
                   .Command = Call.Arguments,
                   .LinkTargets = Links.targetsOf(Product),
                   .CMakeTarget = cmakeTargetOf(Product),
                   .Speed = optimizationOf(Call),
                   .IsCuda = File.Lang == Language::Cuda,
                   .IsFromFindCuda = sys::path::filename(Product).starts_with(
                       cmakeTargetOf(Product) + "_generated_"),
                   .RelocatableDeviceCode = Call.RelocatableDeviceCode,
                   .DeviceLinkTimeOptimization =
                       Call.DeviceLinkTimeOptimization}});
    }
  }
  return Entries;
}

static Expected<BitVector> selectEntries(const BuildOptions &Options,
                                         ArrayRef<Entry> Entries,
                                         StringRef Origin) {
  std::vector<Candidate> Candidates;
  for (const Entry &Each : Entries)
    Candidates.push_back({.File = Each.Job.File, .Flags = Each.Call->Flags});

  BitVector Selected(Entries.size(), Options.Paths.empty());
  for (const std::string &Path : Options.Paths) {
    BitVector Matched = matchPath(absolutePath(Path), Candidates);
    if (Matched.none() && !sys::fs::exists(Path))
      return createStringError(Path + " matches nothing: there is no such file "
                                      "or folder; check its spelling");
    if (Matched.none())
      return createStringError(
          Path + " matches nothing that " + Origin +
          " compiles or includes; name a source of that build, or give the "
          "file's own options after --");
    Selected |= Matched;
  }

  auto Excludes = parseGlobs(Options.Excludes, "--exclude");
  if (!Excludes)
    return Excludes.takeError();
  for (auto [I, Each] : enumerate(Entries))
    if (Each.Lang == Language::Foreign)
      Selected.reset(I);
  if (Selected.none())
    return createStringError("nothing to analyse: no C, C++ or CUDA file of " +
                             Origin + " was chosen");
  for (auto [I, Each] : enumerate(Entries))
    if (isExcluded(Each.Job.File, *Excludes, absolutePath(Options.Root)))
      Selected.reset(I);
  if (Selected.none())
    return createStringError(
        "nothing to analyse: --exclude matches every file; narrow its globs");
  return Selected;
}

static std::string findObstacle(const Entry &Each, StringRef Origin) {
  StringRef Missing;
  if (!sys::fs::exists(Each.Job.File))
    Missing = Each.Job.File;
  else if (!Each.Call->MissingOptionsFiles.empty())
    Missing = Each.Call->MissingOptionsFiles.front();
  else
    return {};
  return ("stale entry in " + Origin + ": " + Missing +
          " does not exist; regenerate the build's commands, build first if "
          "the file is generated, or skip it with --exclude")
      .str();
}

/// Jobs that Clang cannot tell apart become one, which is in all their targets.
static std::vector<CompileJob> mergeDuplicates(std::vector<CompileJob> Jobs) {
  std::map<std::pair<std::vector<std::string>, bool>, size_t> Seen;
  std::vector<CompileJob> Merged;
  for (CompileJob &Job : Jobs) {
    auto [First, IsNew] = Seen.try_emplace(
        {Job.ClangArguments, Job.DeviceLinkTimeOptimization}, Merged.size());
    if (IsNew) {
      Merged.push_back(std::move(Job));
      continue;
    }
    std::vector<std::string> &Targets = Merged[First->second].LinkTargets;
    append_range(Targets, Job.LinkTargets);
    sort(Targets);
    Targets.erase(llvm::unique(Targets), Targets.end());
  }
  return Merged;
}

Expected<Build> loadBuild(const BuildOptions &Options, raw_ostream &Notes) {
  auto Removed = parseGlobs(Options.RemovedArguments, "--remove-arg");
  if (!Removed)
    return Removed.takeError();
  Expected<Translator> ToClang = Translator::create(Options, Notes);
  if (!ToClang)
    return ToClang.takeError();
  Expected<CommandList> List = findCommands(Options, Notes);
  if (!List)
    return List.takeError();

  Adjustments Adjust{.Extra = Options.ExtraArguments,
                     .Removed = std::move(*Removed)};
  std::vector<Invocation> Calls;
  for (const Command &Cmd : List->Commands)
    Calls.push_back(parseInvocation(Cmd, Adjust));
  std::vector<Entry> Entries = listEntries(List->Commands, Calls);
  Expected<BitVector> Selected = selectEntries(Options, Entries, List->Origin);
  if (!Selected)
    return Selected.takeError();

  Build Result{.CMakeDefaults = cmakeDefaultsOf(List->Folder),
               .Arguments = argumentsFor(Options, *List)};
  for (auto [I, Each] : enumerate(Entries)) {
    if (!Selected->test(I)) {
      Result.LeftOut.push_back(std::move(Each.Job));
      continue;
    }
    Each.Job.Obstacle = findObstacle(Each, List->Origin);
    if (Error Failure = ToClang->translate(*Each.Call, Each.Lang, Each.Job))
      return Failure;
    Result.Jobs.push_back(std::move(Each.Job));
  }
  Result.Jobs = mergeDuplicates(std::move(Result.Jobs));
  return Result;
}

} // namespace kerf
