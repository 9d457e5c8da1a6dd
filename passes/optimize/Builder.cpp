#include "passes/optimize/Builder.h"
#include "lib/Build/FileKinds.h"
#include "lib/Build/Files.h"
#include "lib/Build/Shell.h"
#include "lib/Measure/Trials/Bench.h"
#include "lib/Refactor/Runtime.h"
#include "llvm/Support/Process.h"

namespace kerf::optimize {

using namespace trials;

static bool isProduct(StringRef Path) {
  return sys::fs::can_execute(Path) && !Path.contains("/CMakeFiles/");
}

Error Builder::buildOriginal(StringRef CMakeFolder) {
  // What CMake has fetched is in the copy.
  const std::string Configure = CMakeFolder.empty()
                                    ? ""
                                    : "cmake -Wno-dev --no-warn-unused-cli "
                                      "-DFETCHCONTENT_FULLY_DISCONNECTED=ON " +
                                          quoteForShell(CMakeFolder);
  const std::string &Root = What.Asked.Folders.front();
  if (Error Failure = Copy.copyProject())
    return Failure;
  // Objects that the project holds may be stale, and a full build names all
  // its commands.
  for (const std::string &File : make_first_range(What.Asked.Sources))
    if (isCode(File))
      Copy.touch(Root + "/" + File);
  const std::string Log = Folder + "/builds/0.log";
  std::ignore = sys::fs::create_directories(Folder + "/builds");
  for (const std::string &Script : {Configure, What.Asked.Build}) {
    Expected<Ending> End =
        execute({Copy.command(Script), Log, Log}, Time.limit(), IsInterrupted);
    if (!End)
      return End.takeError();
    if (End->How == Ending::TimedOut && !Time.allows(0))
      return Error::success();
    if (End->How != Ending::Succeeded)
      return createStringError(
          "the untouched program does not build in a copy of " + Root + ": " +
          End->Cause +
          lastLines(join(split(printedTo(Log), Copy.pathOf("")), "")));
    What.BuildSeconds = End->Seconds;
  }
  Expected<std::vector<std::string>> Made = Copy.changedFiles();
  if (!Made)
    return Made.takeError();
  for (const std::string &File : *Made)
    if (isCode(File) && !sys::fs::exists(File))
      if (Error Failure =
              writeFile(generatedPath(File), printedTo(Copy.pathOf(File))))
        return Failure;
  std::erase_if(*Made, isCode);
  if (Made->empty())
    return createStringError(
        "--build made no file in the copy of " + Root +
        "; it must build below that folder, which --root sets");
  copy_if(*Made, std::back_inserter(What.Products),
          [&](StringRef File) { return isProduct(Copy.pathOf(File)); });
  if (Error Failure = joinErrors(
          Copy.keep(0),
          writeFile(logPath(),
                    "make: Entering directory '" + Root + "'\n" +
                        What.Asked.Build + "\n" +
                        join(split(printedTo(Log), Copy.pathOf("")), ""))))
    return Failure;
  What.Trials.emplace_back();
  return writePlan(What, Folder);
}

void Builder::offerGenerated(Build &TheBuild) const {
  for (CompileJob &Job : TheBuild.Jobs) {
    std::vector<std::string> Searched = {
        sys::path::parent_path(Job.File).str()};
    for (StringRef Word : Job.ClangArguments)
      if (Word.consume_front("-I") || Word.consume_front("-isystem") ||
          !Word.starts_with('-'))
        Searched.push_back(absolutePath(Word, Job.Directory));
    for (const std::string &Each : Searched)
      if (const std::string Own = generatedPath(realPath(Each));
          sys::fs::is_directory(Own))
        addArgument(Job, "-idirafter" + Own);
  }
}

Error Builder::buildTrial(Trial Next, const Draft &Files,
                          ArrayRef<std::string> Readers,
                          StringRef IncludeFolder) {
  const std::string &Root = What.Asked.Folders.front();
  const unsigned Number = What.Trials.size();
  if (Error Failure = Copy.restore(0))
    return Failure;
  for (const auto &[Path, File] : Files.changedFiles()) {
    FilePatch &Own = Next.Patch[Path.substr(Root.size() + 1)];
    Own.Hash = File.Before ? hashOfText(*File.Before) : "";
    for (const auto &Each : File.Changes)
      Own.Replacements.push_back({Each.getOffset(), Each.getLength(),
                                  llvm::toHex(Each.getReplacementText())});
    if (Error Failure = writeFile(Copy.pathOf(Path), File.After))
      return Failure;
  }
  // Many makefiles do not know which headers a source reads.
  for (const std::string &Source : Readers)
    Copy.touch(Source);

  const std::string Log = formatv("{0}/builds/{1}.log", Folder, Number);
  Task Command = {Copy.command(What.Asked.Build), Log, Log};
  if (const std::string Inherited = sys::Process::GetEnv("CPATH").value_or("");
      Next.NeedsRuntime)
    Command.Command.Variables.push_back(
        ("CPATH=" + IncludeFolder + (Inherited.empty() ? "" : ":") + Inherited)
            .str());
  const double Patience = 10 * What.BuildSeconds + 60;
  Expected<Ending> End = execute(Command, Time.limit(Patience), IsInterrupted);
  if (!End)
    return End.takeError();
  if (End->How == Ending::TimedOut && !Time.allows(0))
    return Error::success();
  Expected<std::vector<std::string>> Made = Copy.changedFiles();
  if (!Made)
    return Made.takeError();
  if (End->How != Ending::Succeeded)
    Next.Failure =
        (End->How == Ending::TimedOut ? "its build was stopped "
                                      : "it does not build: ") +
        causeOf(*End, join(split(printedTo(Log), Copy.pathOf(Root + "/")), ""));
  else if (all_of(*Made, isCode))
    Next.Failure = "--build did not compile its edits";
  else if (Error Failure = Copy.keep(Number))
    return Failure;
  What.Trials.push_back(std::move(Next));
  return writePlan(What, Folder);
}

} // namespace kerf::optimize
