// `kerf profile` for a machine that has no LLVM.

#include "lib/Driver/ExitCode.h"
#include "lib/Driver/Profile.h"
#include "lib/Report/Printable.h"
#include <getopt.h>

using namespace llvm;
using namespace kerf;

constexpr StringLiteral Usage =
    R"(Usage: kerf-profile [OPTION...] -- PROGRAM [ARGUMENT...]

Runs the program, and records the time, sizes and arguments of its kernels.

  -o FILE          Write the profile here (kerf-profile.json)
  --cuda-path DIR  Take CUPTI from this CUDA toolkit
  --help           Print this help
)";

int main(int Count, char **Values) {
  constexpr option Known[] = {{"cuda-path", required_argument, nullptr, 'c'},
                              {"help", no_argument, nullptr, 'h'},
                              {}};
  constexpr int Failed = static_cast<int>(ExitCode::Incomplete);
  const std::string Self = sys::fs::getMainExecutable(Values[0], nullptr);
  const StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Self));
  ProfileOptions Options{{(Prefix + "/lib/kerf" + ProfilerName).str()}};
  for (int Next;
       (Next = getopt_long(Count, Values, "+ho:", Known, nullptr)) != -1;) {
    if (Next == 'o') {
      Options.Output = optarg;
    } else if (Next == 'c') {
      Options.Profiler.Toolkit = optarg;
    } else {
      (Next == 'h' ? outs() : errs()) << Usage;
      return Next == 'h' ? 0 : Failed;
    }
  }
  Options.Command.assign(Values + optind, Values + Count);
  Error Failure = runProfile(Options, errs());
  if (!Failure)
    return 0;
  printError(errs(), std::move(Failure));
  return Failed;
}
