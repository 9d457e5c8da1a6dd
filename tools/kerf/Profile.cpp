#include "lib/Driver/Profile.h"
#include "tools/kerf/Commands.h"

using namespace llvm;

namespace kerf {

static Expected<ExitCode> profile(const opt::ArgList &Args) {
  if (Args.hasArg(OPT_INPUT))
    return createStringError("give the program and its arguments after '--'");
  if (Error Failure = runProfile(
          {readProfiler(Args),
           Args.getLastArgValue(OPT_Output, DefaultProfileName).str(),
           Args.getAllArgValues(OPT_Command)},
          errs()))
    return Failure;
  return ExitCode::Clean;
}

constexpr Subcommand ProfileCommand = {
    "profile",
    ForProfile,
    "Record the time, sizes and arguments of a program's kernels",
    "kerf profile [-o FILE] -- PROGRAM [ARGUMENT...]",
    "Runs an unchanged CUDA or Kokkos program, and records where its "
    "time\ngoes. kerf-profile does the same on a machine without LLVM.",
    "0 if the profile was written, 2 if the program failed or kerf could\nnot "
    "do the whole job.",
    profile};

} // namespace kerf
