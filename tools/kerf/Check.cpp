#include "lib/Driver/Check.h"
#include "lib/Driver/Cache.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/CheckNames.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

constexpr unsigned DefaultTimeoutSeconds = 300;

static void printHelp(const OptionTable &Table) {
  Table.printHelp(outs(),
                  "kerf check [PATH...] [OPTION...] [-- COMPILE COMMAND]",
                  "Finds where CUDA, Kokkos and alpaka kernels lose speed, in "
                  "the\nfiles and folders that PATH names or else in the whole "
                  "build.");
  outs() << "\nExit code: 0 if no warning remains, 1 if some do, 2 if kerf "
            "could not do\nthe whole job.\n";
}

static Expected<unsigned> readNumber(const ArgList &Args, OptionId Id,
                                     unsigned Least, unsigned Default) {
  const opt::Arg *Given = Args.getLastArg(Id);
  if (!Given)
    return Default;
  unsigned Number = 0;
  if (!to_integer(Given->getValue(), Number, 10) || Number < Least)
    return createStringError(Given->getSpelling().rtrim('=') +
                             " needs a whole number from " + Twine(Least) +
                             " up, not '" + Given->getValue() + "'");
  return Number;
}

static Expected<ChildLimits> readLimits(const ArgList &Args) {
  Expected<unsigned> Parallel = readNumber(
      Args, OPT_Parallel, 1, hardware_concurrency().compute_thread_count());
  if (!Parallel)
    return Parallel.takeError();
  Expected<unsigned> Seconds =
      readNumber(Args, OPT_Timeout, 0, DefaultTimeoutSeconds);
  if (!Seconds)
    return Seconds.takeError();
  return ChildLimits{*Parallel, std::chrono::seconds(*Seconds)};
}

static Expected<OutputFormat> readFormat(const ArgList &Args) {
  const StringRef Name = Args.getLastArgValue(OPT_Format, "text");
  if (Name == "text")
    return Args.hasArg(OPT_Diff) ? OutputFormat::Patch : OutputFormat::Text;
  if (Name != "json")
    return createStringError("unknown format '" + Name +
                             "'; --format takes text or json");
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

static BuildOptions readBuild(const ArgList &Args) {
  auto Last = [&](OptionId Id) { return Args.getLastArgValue(Id).str(); };
  BuildOptions Build;
  Build.Paths = Args.getAllArgValues(OPT_INPUT);
  Build.BuildDirectory = Last(OPT_BuildDirectory);
  Build.BuildLog = Last(OPT_BuildLog);
  if (Args.hasArg(OPT_Command))
    Build.Command = Args.getAllArgValues(OPT_Command);
  Build.ExtraArguments = Args.getAllArgValues(OPT_ExtraArgument);
  Build.RemovedArguments = Args.getAllArgValues(OPT_RemoveArgument);
  Build.CudaPath = Last(OPT_CudaPath);
  Build.Excludes = Args.getAllArgValues(OPT_Exclude);
  Build.Architecture = Last(OPT_Architecture);
  Build.Root = Last(OPT_Root);
  return Build;
}

static Expected<CheckOptions> readOptions(const ArgList &Args) {
  CheckOptions Options;
  if (Error Failure = readLimits(Args).moveInto(Options.Limits))
    return Failure;
  if (Error Failure = readFormat(Args).moveInto(Options.Format))
    return Failure;
  Options.Build = readBuild(Args);
  Options.Advice = Args.hasArg(OPT_Advice);
  Options.Fixes = readFixLevel(Args);
  Options.AllowUnparsed = Args.hasArg(OPT_AllowUnparsed);
  if (!Args.hasArg(OPT_NoCache))
    Options.CacheFolder =
        Args.getLastArgValue(OPT_CacheFolder, Cache::defaultFolder());
  return Options;
}

Expected<ExitCode> checkCommand(ArrayRef<const char *> Arguments) {
  const OptionTable Table;
  Expected<opt::InputArgList> Args = Table.parse(Arguments);
  if (!Args)
    return Args.takeError();
  if (Args->hasArg(OPT_Help)) {
    printHelp(Table);
    return ExitCode::Clean;
  }

  Expected<StringSet<>> Picked =
      pickChecks(join(Args->getAllArgValues(OPT_Checks), ","));
  if (!Picked)
    return Picked.takeError();
  Expected<CheckOptions> Options = readOptions(*Args);
  if (!Options)
    return Options.takeError();

  auto RunPicked = [&](const Program &Linked, TextSource TextOf) {
    return runChecks(
        Linked, [&](StringRef Name) { return Picked->contains(Name); }, TextOf);
  };
  return runCheck(*Options, RunPicked, outs(), errs());
}

} // namespace kerf
