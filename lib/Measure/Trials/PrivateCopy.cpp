#include "lib/Measure/Trials/PrivateCopy.h"
#include "lib/Build/Files.h"
#include "lib/Build/FindCuda.h"

namespace kerf::trials {

namespace fs = std::filesystem;

using Entry = PrivateCopy::Entry;
using Listing = PrivateCopy::Listing;

static Entry entryOf(const fs::directory_entry &Of, std::error_code &Code) {
  Entry Made{Of.symlink_status(Code).type()};
  if (Made.Type == fs::file_type::symlink)
    Made.Target = fs::read_symlink(Of, Code);
  else if (Made.Type == fs::file_type::regular)
    Made = {Made.Type, Of.file_size(Code), Of.last_write_time(Code)};
  return Made;
}

/// Lists the \p Folders as they are below \p Prefix, without sockets and the
/// like.
static Expected<Listing>
walk(StringRef Prefix, ArrayRef<std::string> Folders,
     function_ref<bool(const fs::path &)> IsLeftOut = nullptr) {
  constexpr size_t MostFiles = 500'000;
  Listing All;
  for (const std::string &Top : Folders) {
    const std::string Start = Prefix.str() + Top;
    if (!sys::fs::is_directory(Start))
      continue;
    All[Top] = {fs::file_type::directory};
    std::error_code Code;
    for (fs::recursive_directory_iterator
             Next(Start, fs::directory_options::skip_permission_denied, Code),
         End;
         Next != End && !Code; Next.increment(Code)) {
      if (IsLeftOut && IsLeftOut(Next->path())) {
        Next.disable_recursion_pending();
        continue;
      }
      using enum fs::file_type;
      std::error_code Gone;
      if (Entry Own = entryOf(*Next, Gone);
          !Gone && is_contained({regular, directory, symlink}, Own.Type))
        All[Next->path().string().substr(Prefix.size())] = std::move(Own);
      if (All.size() > MostFiles)
        return createStringError(
            formatv("{0} holds over {1} files, too many to copy; name the "
                    "project's own folder with --root",
                    Top, MostFiles));
    }
    if (Code)
      return createFileError(Start, Code);
  }
  return All;
}

/// What CMake generates has the project's paths in it, and is made again.
static bool isNotCopied(const fs::path &Path) {
  const std::string Name = Path.filename();
  const auto IsBeside = [&](StringRef Other) {
    return sys::fs::exists(Path.parent_path().string() + Other);
  };
  return Name == ".git" || Name == "CMakeFiles" ||
         (sys::fs::exists(Path.string() + PlanName) &&
          sys::fs::exists(Path.string() + "/builds")) ||
         (Name.ends_with("-subbuild") &&
          sys::fs::exists(Path.string() + "/CMakeCache.txt")) ||
         ((Name == "Makefile" || Name.starts_with(".ninja_") ||
           Name.ends_with(".ninja")) &&
          IsBeside("/cmake_install.cmake"));
}

Expected<InputHashes> hashSources(const Request &Asked) {
  const std::string &Root = Asked.Folders.front();
  Expected<Listing> All = walk("", Root, [](const fs::path &Path) {
    return isNotCopied(Path) ||
           sys::fs::exists(Path.string() + "/CMakeCache.txt");
  });
  if (!All)
    return All.takeError();
  const std::vector<std::string> Named = pathsNamedIn(Asked.Run, Root);
  InputHashes Hashes;
  for (const auto &[Path, Own] : *All)
    if (Own.Type == fs::file_type::regular && json::isUTF8(Path) &&
        (isBuildInput(Path) ||
         (is_contained(Named, Path) && !sys::fs::can_execute(Path))))
      Hashes[Path.substr(Root.size() + 1)] = hashOfFile(Path);
  return Hashes;
}

static Error put(const Entry &Own, const std::string &From,
                 const std::string &To) {
  std::error_code Code;
  if (Own.Type != fs::file_type::directory ||
      !fs::is_directory(fs::symlink_status(To, Code)))
    fs::remove_all(To, Code);
  fs::create_directories(Own.Type == fs::file_type::directory
                             ? fs::path(To)
                             : fs::path(To).parent_path(),
                         Code);
  if (Own.Type == fs::file_type::symlink)
    fs::create_symlink(Own.Target, To, Code);
  else if (Own.Type == fs::file_type::regular && fs::copy_file(From, To, Code))
    fs::last_write_time(To, Own.Time, Code);
  return Code ? createStringError("cannot copy " + From + " to " + To + ": " +
                                  Code.message())
              : Error::success();
}

PrivateCopy::PrivateCopy(const Plan &What, StringRef Folder, StringRef Task)
    : What(What), Folder(Folder), Tree((Folder + "/tree" + Task).str()) {}

PrivateCopy::~PrivateCopy() {
  std::error_code Ignored;
  fs::remove_all(Tree, Ignored);
}

std::string PrivateCopy::buildOf(unsigned Trial) const {
  return Folder + "/builds/" + std::to_string(Trial);
}

Expected<Listing> PrivateCopy::list(StringRef Below) const {
  return walk(Below, What.Asked.Folders);
}

/// A build may say ../common, and a run ../../data.
void PrivateCopy::linkNeighbours() const {
  constexpr unsigned Levels = 2;
  fs::path Above = What.Asked.Folders.front();
  for (unsigned Level = 0;
       Level != Levels && (Above = Above.parent_path()).has_relative_path();
       ++Level) {
    std::error_code Ignored;
    for (const fs::directory_entry &Each :
         fs::directory_iterator(Above, Ignored))
      if (!isWithin(Folder, Each.path().string()))
        fs::create_symlink(Each, pathOf(Each.path().string()), Ignored);
  }
}

Error PrivateCopy::relocateCMakeCache(const std::string &File) const {
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  // CMake keeps a folder as it was spelled, links and all.
  std::vector<std::string> Moved = What.Asked.Folders;
  const StringMap<std::string> Cache =
      readCMakeCache(sys::path::parent_path(File));
  for (const StringRef Key : {"CMAKE_CACHEFILE_DIR", "CMAKE_HOME_DIRECTORY"})
    if (const std::string Spelled = Cache.lookup(Key); any_of(
            What.Asked.Folders, std::bind_front(isWithin, realPath(Spelled))))
      Moved.push_back(Spelled);
  std::string Relocated;
  for (const StringRef Line : split(*Text, '\n')) {
    std::string New = Line.str();
    for (const std::string &Old : Moved)
      if (New == Line) {
        New = withoutRoot(Line, Old);
        insertRoot(New, pathOf(realPath(Old)));
      }
    Relocated += New + '\n';
  }
  return writeFile(pathOf(File), Relocated);
}

Error PrivateCopy::copyProject() {
  constexpr uintmax_t MostBytes = uintmax_t{32} << 30;
  const std::vector<std::string> &Folders = What.Asked.Folders;
  Expected<Listing> All = walk("", Folders, [&](const fs::path &Path) {
    return Path == Folder || isNotCopied(Path);
  });
  if (!All)
    return All.takeError();
  if (llvm::sum_of(map_range(make_second_range(*All),
                             std::mem_fn(&Entry::Bytes))) > MostBytes)
    return createStringError(Folders.front() +
                             " holds over 32 GiB, too much to copy; name the "
                             "project's own folder with --root, "
                             "and keep its data outside that");
  std::error_code Ignored;
  fs::remove_all(Tree, Ignored);
  for (auto &[Path, Own] : *All) {
    if (Own.Type == fs::file_type::symlink) {
      // No link may lead back into the project, nor be left dangling.
      const fs::path Real =
          realPath(absolutePath(Own.Target, sys::path::parent_path(Path)));
      const bool StaysInside =
          any_of(Folders, std::bind_front(isWithin, Real.string()));
      Own.Target = StaysInside
                       ? Real.lexically_relative(fs::path(Path).parent_path())
                       : Real;
    }
    const bool IsCache =
        Own.Type == fs::file_type::regular && Path.ends_with("/CMakeCache.txt");
    if (Error Failure =
            IsCache ? relocateCMakeCache(Path) : put(Own, Path, pathOf(Path)))
      return Failure;
  }
  linkNeighbours();
  return list(Tree).moveInto(Laid);
}

Error PrivateCopy::keep(unsigned Trial) {
  std::error_code Ignored;
  fs::remove_all(buildOf(Trial), Ignored);
  Expected<Listing> Now = list(Tree);
  if (!Now)
    return Now.takeError();
  for (const auto &[Path, Own] : *Now)
    if (const auto Old = Laid.find(Path);
        Trial == 0 || Old == Laid.end() || Old->second != Own)
      if (Error Failure = put(Own, pathOf(Path), buildOf(Trial) + Path))
        return Failure;
  return Error::success();
}

Error PrivateCopy::restore(unsigned Trial) {
  Listing Now, Wanted, Own;
  for (const auto &[Into, Below] :
       {std::pair(&Now, Tree), {&Wanted, buildOf(0)}, {&Own, buildOf(Trial)}})
    if (Error Failure = list(Below).moveInto(*Into))
      return Failure;
  if (Wanted.empty() || Own.empty())
    return createStringError(buildOf(Wanted.empty() ? 0 : Trial) +
                             " is missing; copy the folder as a whole");
  for (const auto &[Path, Each] : Own)
    Wanted[Path] = Each;
  std::error_code Ignored;
  for (const std::string &Path : make_first_range(Now))
    if (!Wanted.contains(Path))
      fs::remove_all(pathOf(Path), Ignored);
  for (const auto &[Path, Each] : Wanted)
    if (const auto Old = Now.find(Path);
        Old == Now.end() || Old->second != Each)
      if (Error Failure =
              put(Each, buildOf(Own.contains(Path) ? Trial : 0) + Path,
                  pathOf(Path)))
        return Failure;
  if (Laid.empty())
    linkNeighbours();
  Laid = std::move(Wanted);
  return Error::success();
}

Expected<std::vector<std::string>> PrivateCopy::changedFiles() const {
  Expected<Listing> Now = list(Tree);
  if (!Now)
    return Now.takeError();
  std::vector<std::string> Changed;
  for (const auto &[Path, Own] : *Now)
    if (const auto Old = Laid.find(Path);
        Own.Type == fs::file_type::regular &&
        (Old == Laid.end() || Old->second != Own))
      Changed.push_back(Path);
  return Changed;
}

void PrivateCopy::touch(StringRef File) const {
  std::error_code Ignored;
  if (any_of(What.Asked.Folders, std::bind_front(isWithin, File)))
    fs::last_write_time(pathOf(File), fs::file_time_type::clock::now(),
                        Ignored);
}

ShellCommand PrivateCopy::command(StringRef Script) const {
  const auto IsInPath = [](char C) {
    return llvm::isAlnum(C) || StringRef("_.+-/").contains(C);
  };
  ShellCommand Made = expandScript(
      Script, [&](StringRef &Rest, bool) -> std::vector<std::string> {
        const StringRef Before = Script.drop_back(Rest.size());
        const StringRef Word =
            Before.take_back(Before.size() - Before.rtrim("-ILCSB").size());
        const bool BeginsPath = Before.empty() || !IsInPath(Before.back()) ||
                                (Word.starts_with('-') && Word.size() == 2);
        for (const std::string &Each : What.Asked.Folders)
          if (StringRef After = Rest; BeginsPath && After.consume_front(Each) &&
                                      (After.empty() || After.front() == '/' ||
                                       !IsInPath(After.front()))) {
            Rest = After;
            return {pathOf(Each)};
          }
        return {};
      });
  Made.Script = "cd \"$KERF_COPY\" || exit\n" + Made.Script;
  Made.Variables.push_back("KERF_COPY=" + pathOf(What.Asked.Folders.front()));
  // Programs look for their libraries where those were built.
  SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Libraries;
  for (const StringRef Product : What.Products)
    if (Tree != What.Home + "/tree" &&
        sys::path::filename(Product).contains(".so"))
      Libraries.insert(pathOf(sys::path::parent_path(Product)));
  if (!Libraries.empty()) {
    if (const char *Inherited = getenv("LD_LIBRARY_PATH"))
      Libraries.insert(Inherited);
    Made.Variables.push_back("LD_LIBRARY_PATH=" + join(Libraries, ":"));
  }
  return Made;
}

} // namespace kerf::trials
