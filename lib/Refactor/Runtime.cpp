#include "lib/Refactor/Runtime.h"
#include "lib/Report/RunSummary.h"
#include "clang/Basic/LangStandard.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace kerf {

void addArgument(CompileJob &Job, const std::string &Argument) {
  if (!Job.ClangArguments.empty())
    Job.ClangArguments.insert(std::prev(Job.ClangArguments.end()), Argument);
}

void offerRuntime(Build &TheBuild, const std::string &IncludeFolder) {
  for (CompileJob &Job : TheBuild.Jobs) {
    addArgument(Job, "-idirafter" + IncludeFolder);
    Job.Device.Flags.push_back("-I" + IncludeFolder);
  }
}

bool raiseStandard(CompileJob &Job) {
  bool Raised = false;
  for (std::string &Argument : Job.ClangArguments) {
    StringRef Name = Argument;
    const clang::LangStandard *Standard =
        Name.consume_front("-std=")
            ? clang::LangStandard::getLangStandardForName(Name)
            : nullptr;
    if (Standard && Standard->isCPlusPlus() && !Standard->isCPlusPlus17()) {
      Argument = Standard->isGNUMode() ? "-std=gnu++17" : "-std=c++17";
      Raised = true;
    }
  }
  return Raised;
}

void addErrorsUnder(const std::string &Switch, CompileJob Job,
                    const Overlay &Edited, std::vector<ParseProblem> &Errors) {
  if (Switch.empty())
    return;
  addArgument(Job, "-D" + Switch);
  for (const ParseProblem &More :
       parseJob(Job, Edited, [](const ParsedSide &) {}))
    if (!is_contained(Errors, More))
      Errors.push_back(More);
}

void printNeeds(raw_ostream &Log, const std::string &IncludeFolder,
                bool NeedsNewerStandard) {
  std::string Flag;
  raw_string_ostream Quoted(Flag);
  sys::printArg(Quoted, "-I" + IncludeFolder, /*Quote=*/false);
  say(Log, "the build now needs " + Flag +
               (NeedsNewerStandard ? " and -std=c++17" : ""));
  say(Log, "in CMake: target_include_directories(TARGET PRIVATE \"" +
               IncludeFolder + "\")");
}

} // namespace kerf
