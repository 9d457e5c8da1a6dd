#include "lib/Driver/Ptx.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {

static Expected<PtxOptions> readOptions(const opt::ArgList &Args) {
  constexpr unsigned WidthOfLog = 100;
  PtxOptions Options;
  Options.From.Build = readConfiguredBuild(Args);
  Options.From.AllowUnparsed = Args.hasArg(OPT_AllowUnparsed);
  Options.Kernels = Args.getAllArgValues(OPT_Kernel);
  Options.Annotate = Args.hasArg(OPT_Annotate);
  Options.Width = sys::Process::StandardOutColumns();
  if (Options.Width == 0)
    Options.Width = WidthOfLog;
  if (Error Failure = readParallel(Args).moveInto(Options.From.Parallel))
    return Failure;
  if (Error Failure = wantsJson(Args).moveInto(Options.AsJson))
    return Failure;
  if (Error Failure =
          ptx::parseLimits(join(Args.getAllArgValues(OPT_FailOn), ","))
              .moveInto(Options.FailOn))
    return Failure;
  return Options;
}

static Expected<ExitCode> inspect(const opt::ArgList &Args) {
  Expected<PtxOptions> Options = readOptions(Args);
  if (!Options)
    return Options.takeError();
  if (!Args.hasArg(OPT_INPUT, OPT_BuildDirectory, OPT_BuildLog, OPT_Command))
    return createStringError("name a file to inspect, or a build with -p");
  return runPtx(*Options, outs(), errs());
}

static Expected<ExitCode> compare(const opt::ArgList &Args) {
  Expected<PtxOptions> Options = readOptions(Args);
  if (!Options)
    return Options.takeError();
  if (Options->From.Build.Paths.size() != 2)
    return createStringError("'kerf ptx diff' needs two inputs, OLD and NEW");
  return runPtxDiff(*Options, outs(), errs());
}

constexpr Subcommand PtxCommand = {
    "ptx",
    ForPtx,
    "Show what kernels were compiled to",
    "kerf ptx FILE... [OPTION...] [-- COMPILE COMMAND]",
    "Shows what each kernel was compiled to. A FILE is PTX, a cubin, "
    "fatbin,\nobject, library or executable, "
    "a source file, a saved report, or a folder.\n'kerf ptx diff' compares "
    "two.",
    "0, or 2 if a FILE cannot be read or has no device code.",
    inspect};

constexpr Subcommand PtxDiffCommand = {
    "ptx diff",
    ForPtxDiff,
    "Compare the kernels of two builds",
    "kerf ptx diff OLD NEW [OPTION...] [-- COMPILE COMMAND]",
    "Compares the kernels of two builds. Each is a file or folder that\n'kerf "
    "ptx' takes.",
    "1 if a metric of --fail-on grew, 2 if OLD or NEW cannot be read\nor has "
    "no device code, and otherwise 0.",
    compare};

} // namespace kerf
