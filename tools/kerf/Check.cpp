#include "lib/Driver/Check.h"
#include "lib/Driver/Cache.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/CheckNames.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

constexpr CommandHelp Help = {
    "check", ForCheck, "kerf check [PATH...] [OPTION...] [-- COMPILE COMMAND]",
    "Finds where CUDA, Kokkos and alpaka kernels lose speed, in the\nfiles and "
    "folders that PATH names or else in the whole build.",
    "0 if no warning remains, 1 if some do, 2 if kerf could not do\nthe whole "
    "job."};

static Expected<OutputFormat> readFormat(const ArgList &Args) {
  Expected<bool> AsJson = wantsJson(Args);
  if (!AsJson)
    return AsJson.takeError();
  if (!*AsJson)
    return Args.hasArg(OPT_Diff) ? OutputFormat::Patch : OutputFormat::Text;
  if (Args.hasArg(OPT_Diff))
    return createStringError("--diff prints a patch, so it cannot go with "
                             "--format=json, whose report has the edits too");
  return OutputFormat::Json;
}

static FixLevel readFixLevel(const ArgList &Args) {
  const bool Unsafe = Args.hasArg(OPT_UnsafeFixes);
  if (Args.hasArg(OPT_Fix, OPT_Diff))
    return Unsafe ? FixLevel::Unsafe : FixLevel::Safe;
  if (Unsafe)
    errs() << "kerf: note: --unsafe-fixes changes nothing without --fix or "
              "--diff\n";
  return FixLevel::None;
}

static Expected<CheckOptions> readOptions(const ArgList &Args) {
  CheckOptions Options;
  if (Error Failure = readLimits(Args).moveInto(Options.Limits))
    return Failure;
  if (Error Failure = readFormat(Args).moveInto(Options.Format))
    return Failure;
  if (Error Failure = readSwitch(Args).moveInto(Options.Switch))
    return Failure;
  Options.Build = readBuild(Args);
  Options.IncludeFolder = installedPath("include");
  Options.Advice = Args.hasArg(OPT_Advice);
  Options.Evidence = Args.hasArg(OPT_Evidence);
  Options.Fixes = readFixLevel(Args);
  Options.AllowUnparsed = Args.hasArg(OPT_AllowUnparsed);
  if (!Args.hasArg(OPT_NoCache))
    Options.CacheFolder =
        Args.getLastArgValue(OPT_CacheFolder, Cache::defaultFolder());
  return Options;
}

static Expected<ExitCode> check(const ArgList &Args) {
  Expected<CheckRequest> Picked =
      pickChecks(join(Args.getAllArgValues(OPT_Checks), ","));
  if (!Picked)
    return Picked.takeError();
  Expected<CheckOptions> Options = readOptions(Args);
  if (!Options)
    return Options.takeError();
  Picked->Switch = Options->Switch;
  Options->MayBringRuntime = !Picked->Named.empty();

  auto RunPicked = [&](const Program &Linked, TextSource TextOf) {
    return runChecks(Linked, *Picked, TextOf);
  };
  return runCheck(*Options, RunPicked, outs(), errs());
}

Expected<ExitCode> checkCommand(ArrayRef<const char *> Arguments) {
  return runCommand(Help, Arguments, check);
}

} // namespace kerf
