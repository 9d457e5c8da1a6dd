#include "lib/Build/Toolchain.h"
#include "lib/Parse/Preprocess.h"
#include "lib/Report/Printable.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <algorithm>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace kerf;

constexpr StringLiteral Introduction = R"(Usage: kerf COMMAND [ARGUMENT...]

Makes CUDA, Kokkos and alpaka programs faster. It reads the build that you
have, proves each change, and keeps those that it has measured to gain.

Commands:
)";

constexpr StringLiteral Examples = R"(
Examples:
  kerf optimize -p build --run 'build/app input.dat'
  kerf check -p build
  kerf check -p build --fix
  kerf check kernel.cu -- nvcc -Iinclude -arch=sm_80
  kerf compare src/cuda src/kokkos -p build
  kerf layout -p build --type Particle --to aosoa:32
  kerf ptx diff old/app new/app --fail-on=registers,spills
)";

ArrayRef<const Subcommand *> kerf::allCommands() {
  static constexpr const Subcommand *All[] = {
      &CheckCommand,  &CompareCommand, &DbCommand,         &ExplainCommand,
      &LayoutCommand, &MergeCommand,   &OptimizeCommand,   &ProfileCommand,
      &PtxCommand,    &PtxDiffCommand, &SpecializeCommand, &TuneCommand};
  return All;
}

ArrayRef<OptionHelp> kerf::ownOptions() {
  static const OptionHelp All[] = {
      {"--exec", " COMMAND...", "Run a command with the toolkit of kerf[cuda]"},
      {"--print-include-dir", "", "Print the folder of the runtime's headers"},
      {"--print-plugin=", "tidy|clang|llvm", "Print the path of a plugin"},
      {"--print-manual", "", "Print the manual page"},
      {"--version", "", "Print the version"},
      {"--help", "", "Print this help; each command has its own"}};
  return All;
}

static void printUsage(raw_ostream &OS) {
  OS << Introduction;
  for (const Subcommand *Command : allCommands())
    OS << formatv("  {0,-12}{1}\n", Command->Name, Command->Summary);
  OS << '\n';
  for (const OptionHelp &Option : ownOptions())
    OS << formatv("  {0,-32}{1}\n", Option.Name + Option.Value.str(),
                  Option.Text);
  OS << Examples;
}

/// Returns only if it fails. \p Command is the end of main's arguments, which a
/// null follows.
static Error execute(ArrayRef<const char *> Command) {
  if (Command.empty())
    return createStringError("--exec takes a command");
  execvp(Command.front(), const_cast<char *const *>(Command.data()));
  const std::error_code Cause = errnoAsErrorCode();
  return createStringError("cannot run '" + Twine(Command.front()) +
                           "': " + Cause.message());
}

static Expected<ExitCode> dispatch(ArrayRef<const char *> Arguments) {
  if (Arguments.empty()) {
    printUsage(errs());
    return ExitCode::Incomplete;
  }
  // Backwards, a longer name comes before the one that it begins with.
  for (const Subcommand *Command : reverse(allCommands())) {
    const size_t Words = StringRef(Command->Name).count(' ') + 1;
    if (join(to_vector_of<StringRef>(Arguments.take_front(Words)), " ") ==
        Command->Name)
      return runCommand(
          *Command, Arguments.drop_front(std::min(Words, Arguments.size())));
  }
  const StringRef Command = Arguments.consume_front();
  if (StringRef Host = Command; Host.consume_front("--print-plugin")) {
    if (!Host.consume_front("=") && !Arguments.empty())
      Host = Arguments.front();
    if (!is_contained({"tidy", "clang", "llvm"}, Host))
      return createStringError("--print-plugin takes tidy, clang or llvm");
    const std::string Path =
        installedPath("lib/kerf/kerf-" + Host.str() + ".so");
    if (!sys::fs::exists(Path))
      return createStringError(
          "this kerf has no plugins, since it holds its own LLVM; the conda "
          "package, the .deb and a build from source have them");
    outs() << Path << '\n';
  } else if (Command == "--version")
    outs() << "kerf " KERF_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  else if (Command == "--print-include-dir")
    outs() << installedPath("include") << '\n';
  else if (Command == "--print-manual")
    printManual(outs());
  else if (Command == "--complete" && Arguments.size() == 1)
    printCompletions(outs(), Arguments.front());
  else if (Command == "--exec")
    return execute(Arguments);
  else if (Command == "--preprocess") {
    if (Error Failure = preprocess(Arguments))
      return Failure;
  } else if (Command == "--help" || Command == "-h")
    printUsage(outs());
  else
    return createStringError("unknown command '" + Command +
                             "'; 'kerf --help' lists the commands");
  return ExitCode::Clean;
}

/// Left to itself, the stream would exit with 1, which means warnings.
static Error flushOutput() {
  outs().flush();
  const std::error_code Code = outs().error();
  outs().clear_error();
  if (Code)
    return createStringError("cannot write the output: " + Code.message());
  return Error::success();
}

/// Generated code nests deeply, and so do the walks over it. Child processes
/// inherit the limit.
static void raiseStackLimit() {
  constexpr rlim_t Wanted = 100 << 20;
  rlimit Stack;
  if (getrlimit(RLIMIT_STACK, &Stack) != 0 || Stack.rlim_cur >= Wanted)
    return;
  Stack.rlim_cur = std::min(Wanted, Stack.rlim_max);
  setrlimit(RLIMIT_STACK, &Stack);
}

int main(int Count, const char **Values) {
  raiseStackLimit();
  offerWheelToolkit();
  ExitCode Code = ExitCode::Incomplete;
  Error Failure = dispatch(ArrayRef(Values, Count).drop_front()).moveInto(Code);
  Failure = joinErrors(std::move(Failure), flushOutput());
  if (!Failure)
    return static_cast<int>(Code);

  printError(errs(), std::move(Failure));

  return static_cast<int>(ExitCode::Incomplete);
}
