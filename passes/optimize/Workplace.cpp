#include "passes/optimize/Workplace.h"
#include "lib/Build/Command.h"
#include "lib/Build/FileKinds.h"
#include "lib/Build/Files.h"
#include "lib/Build/FindCuda.h"
#include "lib/Build/Shell.h"
#include "lib/Measure/Portable.h"
#include "lib/Measure/Trials/Measurements.h"
#include "lib/Measure/Trials/PrivateCopy.h"
#include "lib/Report/Printable.h"
#include "llvm/Support/Process.h"
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace kerf::optimize {

using namespace trials;

bool needsBuildLog(const Options &Asked, const Project &Tree) {
  const BuildOptions &Given = Asked.Rewrites.Build;
  return !Asked.Build.empty() && Given.BuildDirectory.empty() &&
         Given.BuildLog.empty() && !Given.Command &&
         !Tree.contains(findDatabase(Tree.CurrentFolder).value_or(""));
}

std::string cmakeFolderOf(const Build &TheBuild, StringRef Command,
                          const Project &Tree) {
  const auto HasCache = [](StringRef Folder) {
    return sys::fs::exists(Folder + "/CMakeCache.txt");
  };
  for (const CompileJob &Job : TheBuild.Jobs)
    for (StringRef Folder = Job.Directory;
         !Job.CMakeTarget.empty() && !Folder.empty();
         Folder = sys::path::parent_path(Folder))
      if (HasCache(Folder))
        return realPath(Folder);
  for (const std::string &Named : pathsNamedIn(Command, Tree.Root))
    if (HasCache(Named))
      return realPath(Named);
  return {};
}

/// The command after "--" can serve, if it makes a program.
static Expected<std::string>
defaultBuild(const Options &Asked, const Project &Tree, const Build &TheBuild) {
  const BuildOptions &Given = Asked.Rewrites.Build;
  if (const std::string Folder = cmakeFolderOf(TheBuild, "", Tree);
      !Folder.empty())
    return formatv(
        "cmake --build {0} --parallel {1}{2}", quoteForShell(Folder),
        Asked.Rewrites.Limits.Parallel,
        Given.Targets.empty()
            ? ""
            : " --target " +
                  join(map_range(Given.Targets, quoteForShell), " "));
  std::vector<std::string> Words =
      Given.Command.value_or(std::vector<std::string>());
  if (Words.empty() || Words.front().starts_with('-') ||
      isCode(Words.front()) || is_contained(Words, "-c") ||
      !all_of(Given.Paths,
              [](StringRef Path) { return languageOf(Path).has_value(); }))
    return createStringError(
        "give --build COMMAND, which builds the program at the project's root; "
        "only a CMake "
        "folder, or a whole command after '--', can do without");
  // Sources go before the libraries that they need.
  for (const std::string &Path : reverse(Given.Paths))
    if (none_of(Words, [&](StringRef Word) {
          return sys::fs::equivalent(Word, Path);
        }))
      Words.insert(std::next(Words.begin()), Path);
  return "cd " + quoteForShell(Tree.CurrentFolder) + " && " +
         join(map_range(Words, quoteForShell), " ");
}

/// A shell spells the current folder with its links, and kerf without.
static std::string withRealFolder(StringRef Command, const Project &Tree) {
  const std::string Spelled = sys::Process::GetEnv("PWD").value_or("");
  if (Spelled == Tree.CurrentFolder || Spelled.empty() ||
      realPath(Spelled) != Tree.CurrentFolder)
    return Command.str();
  std::string Real = withoutRoot(Command, Spelled);
  insertRoot(Real, Tree.CurrentFolder);
  return Real;
}

Expected<Request> makeRequest(const Options &Asked, const Project &Tree,
                              const Build &TheBuild, StringRef Version) {
  Request Made{{Tree.Root},
               withRealFolder(Asked.Build, Tree),
               withRealFolder(Asked.Run, Tree),
               Asked.Tolerance,
               Asked.Ignore};
  if (Asked.Build.empty())
    if (Error Failure =
            defaultBuild(Asked, Tree, TheBuild).moveInto(Made.Build))
      return Failure;
  if (const std::string Folder = cmakeFolderOf(TheBuild, Made.Build, Tree);
      !Folder.empty()) {
    const std::string Sources =
        realPath(readCMakeCache(Folder).lookup("CMAKE_HOME_DIRECTORY"));
    if (!isWithin(Sources, Tree.Root))
      return createStringError(
          Folder + " builds " + Sources +
          ", which is outside the project; name that with --root");
    if (!isWithin(Folder, Tree.Root))
      Made.Folders.push_back(Folder);
  }
  if (!json::isUTF8(Made.Build + Made.Run + join(Made.Folders, "") +
                    join(Made.Ignore, "")))
    return createStringError(
        "the commands and the project's path must be UTF-8");
  const BuildOptions &Given = Asked.Rewrites.Build;
  Made.Options =
      hashOfText(formatv("{0} {1} {2} {3} {4}", Version, Asked.Rewrites.Unsafe,
                         join(Given.Paths, " "), join(TheBuild.Arguments, " "),
                         hashOfFile(Asked.ProfileFile))
                     .str());
  if (Error Failure = hashSources(Made).moveInto(Made.Sources))
    return Failure;
  return Made;
}

constexpr llvm::StringLiteral OwnPrefix = "/optimize-";

static int lockFolder(const std::string &Folder) {
  const int File = ::open(Folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Some file systems of clusters have no locks.
  if (File < 0 || flock(File, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
    return File;
  close(File);
  return -1;
}

/// Nobody comes back for these.
static void removeAbandoned(const std::string &Cache) {
  constexpr std::chrono::days Patience(7);
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Cache, Code), End;
       Entry != End && !Code; Entry.increment(Code))
    if (sys::fs::file_status Status;
        Entry->path().starts_with(Cache + OwnPrefix.str()) &&
        !sys::fs::status(Entry->path() + PlanName, Status) &&
        Status.getLastModificationTime() + Patience <
            std::chrono::system_clock::now())
      std::ignore = sys::fs::remove_directories(Entry->path());
}

static Expected<std::string> chooseFolder(const Options &Asked,
                                          const Request &Wanted) {
  SmallString<128> Folder;
  std::error_code Code;
  if (!Asked.BuildOnly.empty()) {
    Folder = Asked.BuildOnly;
    if (Error Failure = prepareFolder(Folder, PlanName))
      return Failure;
  } else if (Asked.CacheFolder.empty()) {
    Code = sys::fs::createUniqueDirectory("kerf-optimize", Folder);
  } else {
    removeAbandoned(Asked.CacheFolder);
    Folder = Asked.CacheFolder + OwnPrefix.str() +
             hashOfText(Wanted.Folders.front() + '\n' + Wanted.Run);
    Code = sys::fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                       sys::fs::owner_all);
  }
  if (Code)
    return createFileError(Folder, Code);
  return realPath(absolutePath(Folder));
}

static std::string differenceOf(const Plan &Old, const Request &Wanted,
                                StringRef Folder) {
  if (Old.Home != Folder)
    return "it was built as " + Old.Home + ", and can only go on there";
  if (Old.Asked.Sources != Wanted.Sources)
    return "the source has changed since it was built";
  return Old.Asked == Wanted
             ? ""
             : "it was built with other options, or by another kerf";
}

Expected<std::unique_ptr<Workplace>>
Workplace::open(const Options &Asked, Request Wanted, raw_ostream &Log) {
  auto Made = std::make_unique<Workplace>();
  Made->IsKept = true;
  if (Error Failure = chooseFolder(Asked, Wanted).moveInto(Made->Folder))
    return Failure;
  const std::string &Folder = Made->Folder;
  Made->Lock = lockFolder(Folder);
  if (Made->Lock < 0)
    return createStringError("another 'kerf optimize' is at work in " + Folder);
  const bool IsUsers = !Asked.BuildOnly.empty();
  if (sys::fs::exists(Folder + PlanName)) {
    Expected<Plan> Old = readPlan(Folder);
    if (!Old && IsUsers)
      return Old.takeError();
    const std::string Difference =
        Old ? differenceOf(*Old, Wanted, Folder) : toString(Old.takeError());
    if (Difference.empty() && !Asked.Restart && !Old->Trials.empty()) {
      say(Log, "going on from the last run; --restart begins anew");
      Made->What = std::move(*Old);
    } else if (IsUsers && !Asked.Restart &&
               sys::fs::exists(Folder + ResultsName)) {
      return createStringError(Asked.BuildOnly + " holds measurements, but " +
                               Difference + "; --restart discards them");
    }
  }
  Made->IsKept = IsUsers;
  if (Made->What.Trials.empty()) {
    for (const StringRef Part : {StringRef("/builds"), StringRef(ResultsName)})
      std::ignore = sys::fs::remove_directories(Folder + Part);
    std::ignore = sys::fs::remove(Folder + ProfileName);
    Made->What = {std::move(Wanted), Folder};
  }
  Made->What.Budget = Asked.Budget;
  if (Error Failure = writePlan(Made->What, Folder))
    return Failure;
  return Made;
}

Workplace::~Workplace() {
  if (!IsKept)
    std::ignore = sys::fs::remove_directories(Folder);
  if (Lock >= 0)
    close(Lock);
}

} // namespace kerf::optimize
