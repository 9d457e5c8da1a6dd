#include "lib/Report/Printable.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <algorithm>
#include <sys/resource.h>

using namespace llvm;
using namespace kerf;

constexpr StringLiteral Usage = R"(Usage: kerf COMMAND [ARGUMENT...]

Finds where CUDA, Kokkos and alpaka kernels lose speed, and mends what it can
prove. It reads the build that you have, and needs no GPU.

Commands:
  check       Report the findings in a build, or fix them
  explain     List the checks, or describe one
  layout      Rewrite an array of structs to AoSoA or SoA
  ptx         Show what kernels were compiled to
  ptx diff    Compare the kernels of two builds
  specialize  Give a kernel versions for some values of a variable
  tune        Build and time a program for several values of its macros

  --print-include-dir  Print the folder of the runtime's headers
  --print-plugin=llvm  Print the path of the plugin for opt and clang
  --version            Print the version
  --help               Print this help; each command has its own

Examples:
  kerf check -p build
  kerf check -p build --fix
  kerf check kernel.cu -- nvcc -Iinclude -arch=sm_80
  kerf layout -p build --type Particle --to aosoa:32
  kerf ptx diff old/app new/app --fail-on=registers,spills
)";

/// The build folder is laid out like an installed tree.
std::string kerf::installedPath(StringRef Part) {
  const std::string Program = sys::fs::getMainExecutable("kerf", nullptr);
  return sys::path::parent_path(sys::path::parent_path(Program)).str() + "/" +
         Part.str();
}

static Expected<ExitCode> dispatch(ArrayRef<const char *> Arguments) {
  if (Arguments.empty()) {
    errs() << Usage;
    return ExitCode::Incomplete;
  }
  const StringRef Command = Arguments.consume_front();
  if (Command == "check")
    return checkCommand(Arguments);
  if (Command == "layout")
    return layoutCommand(Arguments);
  if (Command == "ptx")
    return ptxCommand(Arguments);
  if (Command == "specialize")
    return specializeCommand(Arguments);
  if (Command == "tune")
    return tuneCommand(Arguments);
  if (Command == "explain")
    return explainCommand(Arguments);
  if (Command == "--version")
    outs() << "kerf " KERF_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  else if (Command == "--print-include-dir")
    outs() << installedPath("include") << '\n';
  else if (Command == "--print-plugin=llvm")
    outs() << installedPath("lib/kerf/kerf-llvm.so") << '\n';
  else if (Command == "--help" || Command == "-h")
    outs() << Usage;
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
  ExitCode Code = ExitCode::Incomplete;
  Error Failure = dispatch(ArrayRef(Values, Count).drop_front()).moveInto(Code);
  Failure = joinErrors(std::move(Failure), flushOutput());
  if (!Failure)
    return static_cast<int>(Code);

  printError(errs(), std::move(Failure));

  return static_cast<int>(ExitCode::Incomplete);
}
