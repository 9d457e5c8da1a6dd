#include "lib/Build/FindCommands.h"
#include "lib/Build/Files.h"
#include "lib/Build/FindCuda.h"
#include "lib/Build/Invocation.h"
#include "lib/Build/Launchers.h"
#include "lib/Build/Selection.h"

using namespace llvm;

namespace kerf {

static Expected<CommandList> fromDatabase(const std::string &Path) {
  CommandList List{.Origin = Path,
                   .Folder = sys::path::parent_path(realPath(Path)).str()};
  const std::vector<Command> Generated = readFindCudaCommands(List.Folder);
  // CMake writes no database, or an empty one, if FindCUDA compiles every file.
  const bool IsAllGenerated =
      !Generated.empty() &&
      StringRef(expectedToOptional(readText(Path)).value_or(""))
          .trim("[] \r\n")
          .empty();
  if (!IsAllGenerated)
    if (Error Failure = readDatabase(Path).moveInto(List.Commands))
      return Failure;
  append_range(List.Commands, Generated);
  append_range(List.Commands, readLinkCommands(List.Folder));
  return List;
}

static Expected<CommandList> fromBuildDirectory(StringRef Given) {
  std::string Path = absolutePath(Given);
  if (sys::fs::is_directory(Path))
    Path = absolutePath("compile_commands.json", Path);
  if (!sys::fs::exists(Path) &&
      readFindCudaCommands(sys::path::parent_path(Path)).empty())
    return createStringError(
        "-p: there is no compile_commands.json at " + Given +
        "; configure with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or give a "
        "verbose make's output with --build-log");
  return fromDatabase(Path);
}

/// Most lines of a log are chatter or other programs. A compiler of an unknown
/// name is told by its options.
static bool isBuildStep(const Invocation &Call) {
  if (any_of(Call.Arguments, printsCommand) &&
      toolNamed(Call.Compiler) == Tool::Unknown)
    return false;
  const auto IsCompilers = [](StringRef Word) {
    return Word.starts_with("-O") || Word.starts_with("-std=");
  };
  return Call.Kind != Tool::Unknown ||
         (!Call.Output.empty() && (Call.Last == Invocation::Stage::Compile ||
                                   any_of(Call.Arguments, IsCompilers)));
}

static Expected<CommandList> fromLog(StringRef Given) {
  std::string Path = absolutePath(Given);
  Expected<std::string> Log = readText(Path);
  if (!Log)
    return createStringError("--build-log: " + toString(Log.takeError()));

  // Unless the log says so, the build started where the log is, or here.
  CommandList Best{.Origin = Path};
  std::optional<size_t> MostFound;
  for (const std::string &Start :
       {sys::path::parent_path(Path).str(), absolutePath(".")}) {
    std::vector<Command> Steps;
    std::vector<Source> Sources;
    for (Command &Cmd : parseBuildLog(*Log, Start)) {
      Invocation Call = parseInvocation(Cmd);
      if (!isBuildStep(Call) || Call.Last == Invocation::Stage::Preprocess)
        continue;
      append_range(Sources, Call.Sources);
      Steps.push_back(std::move(Cmd));
    }
    if (Sources.empty())
      return createStringError(
          Path + " holds no compile command; record a full and verbose build, "
                 "such as make -Bnw, make VERBOSE=1 or ninja -t commands");
    size_t Found = count_if(
        Sources, [](const Source &File) { return sys::fs::exists(File.Path); });
    if (Found > MostFound) {
      MostFound = Found;
      Best.Commands = std::move(Steps);
    }
    if (Found == Sources.size())
      break;
  }
  return Best;
}

/// The files that PATH names. A folder stands for its sources, or for its
/// headers if it has no source.
static std::vector<std::string> namedFiles(const BuildOptions &Options) {
  std::vector<std::string> Files;
  for (const std::string &Given : Options.Paths) {
    std::string Path = absolutePath(Given);
    if (!sys::fs::is_directory(Path)) {
      if (sys::fs::exists(Path))
        Files.push_back(std::move(Path));
      continue;
    }
    std::vector<std::string> Below = filesBelow(Path);
    auto IsSource = [](StringRef File) { return languageOf(File).has_value(); };
    bool HasSources = any_of(Below, IsSource);
    copy_if(Below, std::back_inserter(Files), [&](StringRef File) {
      return !File.contains("/CMakeFiles/") &&
             (HasSources ? IsSource(File) : isHeader(File));
    });
  }
  return Files;
}

static bool isCudaFile(StringRef File) {
  if (!isHeader(File))
    return languageOf(File) == Language::Cuda;
  std::string Text = expectedToOptional(readText(File)).value_or("");
  return File.ends_with(".cuh") || StringRef(Text).contains("__global__") ||
         StringRef(Text).contains("__device__");
}

/// One command for each file of PATH, made from the options in \p Words, with
/// or without a compiler before them and sources among them.
static Expected<CommandList> fromFlags(const BuildOptions &Options,
                                       std::vector<std::string> Words,
                                       StringRef Directory) {
  std::vector<std::string> Files = namedFiles(Options);
  if (Words.empty() || Words.front().starts_with("-") ||
      Words.front().starts_with("@") || languageOf(Words.front())) {
    bool IsCuda =
        any_of(Files, isCudaFile) || any_of(Words, [](StringRef Word) {
          return Word == "cu" || Word.ends_with(".cu");
        });
    const bool IsHip = any_of(
        Words, [](StringRef Word) { return Word == "hip" || Word == "-xhip"; });
    Words.insert(Words.begin(), IsHip ? "hipcc" : IsCuda ? "nvcc" : "g++");
  }

  CommandList List{.Origin = "the command line"};
  Command Given{.Directory = Directory.str(), .Arguments = std::move(Words)};
  std::vector<Source> Named = parseInvocation(Given).Sources;
  if (!Named.empty())
    List.Commands.push_back(Given);
  else if (Options.Paths.empty())
    return createStringError("no file to analyse; name one before the options");

  for (std::string &File : Files) {
    if (any_of(Named, [&](const Source &Other) {
          return realPath(Other.Path) == realPath(File) || isHeader(File);
        }))
      continue;
    Command &Cmd = List.Commands.emplace_back(Given);
    if (isHeader(File))
      Cmd.Arguments.insert(Cmd.Arguments.end(),
                           {"-x", isCudaFile(File) ? "cu" : "c++"});
    Cmd.Arguments.insert(Cmd.Arguments.end(), {"-c", File});
    Cmd.File = std::move(File);
  }
  return List;
}

static Expected<CommandList> fromFlagsFile(const BuildOptions &Options,
                                           StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  std::vector<std::string> Flags;
  for (StringRef Line : split(*Text, '\n'))
    if (!Line.trim().empty())
      Flags.emplace_back(Line.trim());
  return fromFlags(Options, std::move(Flags), sys::path::parent_path(Path));
}

/// Whether PATH is only source files, and \p List compiles none of them.
static bool standsAlone(const BuildOptions &Options, const CommandList &List) {
  std::vector<Candidate> Known;
  for (const Command &Cmd : List.Commands)
    if (!Cmd.File.empty())
      Known.push_back({.File = Cmd.File});
  return !Options.Paths.empty() && all_of(Options.Paths, [&](StringRef Path) {
    return languageOf(Path) && sys::fs::exists(Path) &&
           matchPath(absolutePath(Path), Known).none();
  });
}

static Expected<CommandList> discover(const BuildOptions &Options,
                                      raw_ostream &Notes) {
  std::string Here = absolutePath(".");
  std::optional<std::string> Path;
  if (!Options.Paths.empty())
    Path = findDatabase(absolutePath(Options.Paths.front()));
  if (!Path)
    Path = findDatabase(Here);

  if (!Path && Options.Paths.empty())
    return createStringError("found no compile_commands.json in or above " +
                             Here +
                             "; name the build with -p or --build-log, or name "
                             "the files to analyse");
  if (!Path)
    return fromFlags(Options, {}, Here);
  if (Path->ends_with(".txt"))
    return fromFlagsFile(Options, *Path);

  Expected<CommandList> List = fromDatabase(*Path);
  if (!List || !standsAlone(Options, *List))
    return List;
  Notes << "kerf: note: " << *Path << " has no command for "
        << join(Options.Paths, ", ") << "; using the compiler's defaults\n";
  return fromFlags(Options, {}, Here);
}

Expected<CommandList> findCommands(const BuildOptions &Options,
                                   raw_ostream &Notes) {
  std::array Given = {!Options.BuildDirectory.empty(),
                      !Options.BuildLog.empty(), Options.Command.has_value()};
  if (count(Given, true) > 1)
    return createStringError(
        "-p, --build-log and -- each name a build; give only one of them");
  if (!Options.BuildDirectory.empty())
    return fromBuildDirectory(Options.BuildDirectory);
  if (!Options.BuildLog.empty())
    return fromLog(Options.BuildLog);
  if (Options.Command)
    return fromFlags(Options, *Options.Command, absolutePath("."));
  return discover(Options, Notes);
}

} // namespace kerf
