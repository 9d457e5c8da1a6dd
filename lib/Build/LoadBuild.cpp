#include "lib/Build/LoadBuild.h"
#include "lib/Build/Files.h"
#include "lib/Build/FindCommands.h"
#include "lib/Build/FindCuda.h"
#include "lib/Build/Invocation.h"
#include "lib/Build/LinkGraph.h"
#include "lib/Build/Selection.h"
#include "lib/Build/Translate.h"
#include <deque>

using namespace llvm;

namespace kerf {
namespace {

/// One source of one command.
struct Entry {
  const Command *Cmd = nullptr;
  const Invocation *Call = nullptr;
  Language Lang = Language::Cxx;
  /// As modelOfForeignKernels gives it.
  StringRef ForeignModel;
  CompileJob Job;
  bool IsExcluded = false;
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

static std::string productOf(const Command &Cmd, const Invocation &Call,
                             const Source &File) {
  return Call.Output.empty()
             ? absolutePath(sys::path::stem(File.Path) + ".o", Cmd.Directory)
             : Call.Output;
}

static Entry entryOf(const Command &Cmd, const Invocation &Call,
                     const Source &File, std::vector<std::string> LinkTargets) {
  const std::string Product = productOf(Cmd, Call, File);
  return {
      .Cmd = &Cmd,
      .Call = &Call,
      .Lang = File.Lang,
      .ForeignModel = modelOfForeignKernels(File, Call),
      .Job = {.File = File.Path,
              .Directory = Cmd.Directory,
              .Command = Call.Arguments,
              .LinkTargets = std::move(LinkTargets),
              .CMakeTarget = cmakeTargetOf(Product),
              .Speed = optimizationOf(Call),
              .Enabled = Call.Enabled,
              .Lang = File.Lang,
              .IsFromFindCuda = sys::path::filename(Product).starts_with(
                  cmakeTargetOf(Product) + "_generated_"),
              .RelocatableDeviceCode = Call.RelocatableDeviceCode,
              .DeviceLinkTimeOptimization = Call.DeviceLinkTimeOptimization}};
}

static std::vector<Entry> listEntries(ArrayRef<Command> Commands,
                                      ArrayRef<Invocation> Calls) {
  LinkGraph Links(Calls);
  std::vector<Entry> Entries;
  for (auto [Cmd, Call] : zip_equal(Commands, Calls))
    for (const Source &File : sourcesOf(Cmd, Call))
      Entries.push_back(entryOf(Cmd, Call, File,
                                Links.targetsOf(productOf(Cmd, Call, File))));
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
  // Of several, some may have no sources of their own.
  if (!Options.Targets.empty() && none_of(Entries, [&](const Entry &Each) {
        return is_contained(Options.Targets, Each.Job.CMakeTarget);
      }))
    return createStringError("--target: " + Origin +
                             " has no CMake target named '" +
                             Options.Targets.front() + "'");
  for (auto [I, Each] : enumerate(Entries))
    if ((Each.Lang == Language::Foreign && Each.ForeignModel.empty()) ||
        !(Options.Targets.empty() ||
          is_contained(Options.Targets, Each.Job.CMakeTarget)))
      Selected.reset(I);
  if (Selected.none())
    return createStringError(
        "nothing to analyse: no C, C++, CUDA or HIP file of " + Origin +
        " was chosen");
  for (auto [I, Each] : enumerate(Entries))
    if (Each.IsExcluded ||
        isExcluded(Each.Job.File, *Excludes, absolutePath(Options.Root)))
      Selected.reset(I);
  if (Selected.none())
    return createStringError("nothing to analyse: --exclude matches every "
                             "file, or .kerf.yaml does; narrow the globs");
  return Selected;
}

static std::string findObstacle(const Entry &Each, StringRef Origin) {
  if (!Each.ForeignModel.empty())
    return ("kerf does not read " + Each.ForeignModel + " kernels").str();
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
  const auto KeyOf = [](const CompileJob &Job) {
    return std::tuple(Job.File, Job.ClangArguments, Job.Passes, Job.Assumptions,
                      Job.Enabled, Job.IsNvhpc, Job.DeviceLinkTimeOptimization);
  };
  std::map<decltype(KeyOf({})), size_t> Seen;
  std::vector<CompileJob> Merged;
  for (CompileJob &Job : Jobs) {
    auto [First, IsNew] = Seen.try_emplace(KeyOf(Job), Merged.size());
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

/// A source whose settings change its arguments gets a call of its own, in \p
/// OwnCalls.
static Error applySettings(const BuildOptions &Options,
                           const Adjustments &Shared, Entry &Each,
                           std::deque<Invocation> &OwnCalls) {
  Expected<FileSettings> Own = Options.SettingsOf(Each.Job.File);
  if (!Own)
    return Own.takeError();
  if (!Own->ExtraArguments.empty() || !Own->RemovedArguments.empty()) {
    Adjustments Adjust{.Extra = Own->ExtraArguments,
                       .Removed =
                           cantFail(parseGlobs(Own->RemovedArguments, ""))};
    append_range(Adjust.Extra, Shared.Extra);
    append_range(Adjust.Removed, Shared.Removed);
    const Invocation &Call =
        OwnCalls.emplace_back(parseInvocation(*Each.Cmd, Adjust));
    const auto Same =
        std::ranges::find(Call.Sources, Each.Job.File, &Source::Path);
    Each = entryOf(*Each.Cmd, Call,
                   Same == Call.Sources.end()
                       ? Source{.Path = Each.Job.File, .Lang = Each.Lang}
                       : *Same,
                   std::move(Each.Job.LinkTargets));
  }
  Each.IsExcluded = Own->IsExcluded;
  Each.Job.LaunchWrappers = Own->LaunchWrappers;
  return Error::success();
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
  std::deque<Invocation> OwnCalls;
  if (Options.SettingsOf)
    for (Entry &Each : Entries)
      if (Error Failure = applySettings(Options, Adjust, Each, OwnCalls))
        return Failure;
  Expected<BitVector> Selected = selectEntries(Options, Entries, List->Origin);
  if (!Selected)
    return Selected.takeError();

  Build Result{.CMakeDefaults = cmakeDefaultsOf(List->Folder),
               .Arguments = argumentsFor(Options, *List),
               .Root = Options.Root};
  for (auto [I, Each] : enumerate(Entries)) {
    if (!Selected->test(I)) {
      Result.LeftOut.push_back(std::move(Each.Job));
      continue;
    }
    Each.Job.Obstacle = findObstacle(Each, List->Origin);
    if (Each.Lang != Language::Foreign)
      if (Error Failure = ToClang->translate(*Each.Call, Each.Lang, Each.Job))
        return Failure;
    Result.Jobs.push_back(std::move(Each.Job));
  }
  Result.Jobs = mergeDuplicates(std::move(Result.Jobs));
  return Result;
}

} // namespace kerf
