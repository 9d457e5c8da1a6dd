#include "lib/Driver/Database.h"
#include "lib/Build/Files.h"
#include "lib/Build/Toolchain.h"
#include "lib/Parse/FileSystem.h"
#include "lib/Report/OutputFile.h"
#include "lib/Report/RunSummary.h"

using namespace llvm;

namespace kerf {

static Error writeHeaders(const std::string &Folder) {
  Expected<std::string> Resources = findResourceFolder();
  if (!Resources)
    return Resources.takeError();
  Expected<std::string> Variables =
      readText(*Resources + "/include/" + BuiltinVariables.str());
  if (!Variables)
    return Variables.takeError();
  const std::string Copyable =
      "#pragma clang system_header\n" + withCopyableVariables(*Variables);
  std::map<std::string, StringRef> Headers = builtinHeaders();
  Headers[BuiltinVariables.str()] = Copyable;
  for (const auto &[Name, Text] : Headers)
    if (Error Failure = writeFile(Folder + "/" + Name, Text))
      return Failure;
  return Error::success();
}

/// Spells out as options what kerf's own parse does through Clang's interface.
static std::vector<std::string> argumentsOf(const CompileJob &Job,
                                            const std::string &Headers) {
  std::vector<std::string> Words;
  for (const std::string &Word : Job.ClangArguments) {
    if (Word == "-fsyntax-only") {
      Words.insert(Words.end(), {"-c", DatabaseMark.str()});
    } else if (Word == "-include__clang_cuda_runtime_wrapper.h") {
      // The copy's include guard keeps Clang's own header out.
      Words.insert(Words.end(),
                   {"-include" + Headers + "/" + BuiltinVariables.str(), Word,
                    "-include" + Headers + "/" +
                        sys::path::filename(PreludePath).str()});
    } else if (Word == "-xcuda" || Word == "-xhip") {
      append_range(Words, Job.Passes.front().Arguments);
      if (Job.IsNvcc)
        Words.push_back("-D" + NvccMacro.str());
      Words.insert(Words.end(),
                   {"-idirafter" + Headers, "--cuda-device-only", Word});
    } else if (!StringRef(Word).starts_with("-resource-dir=")) {
      Words.push_back(Word);
    }
  }
  return Words;
}

Expected<ExitCode> writeDatabase(BuildOptions Options, StringRef Folder,
                                 raw_ostream &Log) {
  const std::string Path =
      absolutePath("compile_commands.json", absolutePath(Folder));
  const std::string Headers = absolutePath(HeaderFolder, absolutePath(Folder));
  if (Error Failure = checkReplaceable(Path, OutputKind::Database))
    return Failure;
  Expected<Project> Tree = findProject(Options.Root);
  if (!Tree)
    return Tree.takeError();
  Options.Root = Tree->Root;
  Expected<Build> TheBuild = loadBuild(Options, Log);
  if (!TheBuild)
    return TheBuild.takeError();

  json::Array Entries;
  for (const CompileJob &Job : TheBuild->Jobs) {
    if (is_contained(Job.Command, DatabaseMark))
      return createStringError("this database was written by 'kerf db'; name "
                               "the build's own with -p");
    // A source in a language that kerf does not read has no translation.
    if (Job.ClangArguments.empty())
      continue;
    const std::vector<std::string> Words = argumentsOf(Job, Headers);
    if (!json::isUTF8(join(Words, " ") + Job.Directory))
      return createStringError(
          "a database must be UTF-8, and the command for " + Job.File +
          " is not");
    Entries.push_back(json::Object{{"directory", Job.Directory},
                                   {"file", Job.File},
                                   {"arguments", Words}});
  }
  const size_t Count = Entries.size();
  if (Error Failure = writeHeaders(Headers))
    return Failure;
  if (Error Failure = writeFile(
          Path, formatv("{0:2}\n", json::Value(std::move(Entries))).str()))
    return Failure;
  say(Log, "wrote " + counted(Count, "command") + " to " +
               Tree->fromCurrentFolder(Path));
  return ExitCode::Clean;
}

} // namespace kerf
