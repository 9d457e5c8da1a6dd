#include "passes/optimize/Optimize.h"
#include "lib/Build/Toolchain.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Findings.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

static Expected<std::unique_ptr<Rewrite>>
makeRewrite(ArrayRef<std::string> Command) {
  const bool IsLayout = Command.front() == LayoutCommand.Name;
  const auto Words =
      map_to_vector(Command.drop_front(), std::mem_fn(&std::string::c_str));
  Expected<opt::InputArgList> Args =
      parseArguments(IsLayout ? LayoutCommand : SpecializeCommand, Words);
  if (!Args)
    return Args.takeError();
  return IsLayout ? readLayout(*Args) : readSpecialization(*Args);
}

static Expected<ConclusionOptions> readEnding(const ArgList &Args) {
  using enum ConclusionOptions::Format;
  const StringRef Name = Args.getLastArgValue(OPT_ReportFormat, "text");
  if (!is_contained({"text", "json", "html"}, Name))
    return createStringError("unknown format '" + Name +
                             "'; --format takes text, json or html");
  return ConclusionOptions{Name == "text"   ? Text
                           : Name == "json" ? Json
                                            : Html,
                           Args.hasArg(OPT_Diff), installedPath("include")};
}

static Error optimizeProgram(const ArgList &Args) {
  const auto Last = [&](OptionId Id) { return Args.getLastArgValue(Id).str(); };
  optimize::Options Asked{.ConfigFile = Last(OPT_ConfigFile),
                          .CacheFolder = readCacheFolder(Args),
                          .Build = Last(OPT_BuildCommand),
                          .Run = Last(OPT_RunCommand),
                          .ProfileFile = Last(OPT_Profile),
                          .Ignore = Args.getAllArgValues(OPT_Ignore),
                          .Restart = Args.hasArg(OPT_Restart),
                          .BuildOnly = Last(OPT_BuildOnly),
                          .Runner = installedPath("libexec/kerf/kerf-runner"),
                          .Profiler = readProfiler(Args)};
  if (Error Failure = forbid(Args, OPT_Results, {OPT_BuildOnly},
                             "the runner comes between the two"))
    return Failure;
  if (Error Failure = readEnding(Args).moveInto(Asked.Ending))
    return Failure;
  if (Args.hasArg(OPT_Results))
    return takeResults(Last(OPT_Results), Last(OPT_Root), Asked.Ending, outs(),
                       errs());
  if (Asked.Run.empty())
    return createStringError("give --run COMMAND, which runs the program on an "
                             "input that matters to you");
  if (Error Failure = readRewriteOptions(Args).moveInto(Asked.Rewrites))
    return Failure;
  if (Error Failure =
          joinErrors(readTolerance(Args, OPT_Tolerance, Asked.Tolerance),
                     readNumber(Args, OPT_Budget, 0, 0).moveInto(Asked.Budget)))
    return Failure;
  return optimize::run(std::move(Asked), checkSuite(), makeRewrite, outs(),
                       errs());
}

constexpr Subcommand OptimizeCommand = {
    "optimize",
    ForOptimize,
    "Make a program faster, and keep only what is measured to gain",
    "kerf optimize [PATH...] --run COMMAND [OPTION...] [-- COMPILE COMMAND]",
    "Profiles a program, tries what kerf can do for its hot kernels in "
    "a\nprivate copy, compares the results, and writes the changes that won.",
    "0 whether or not anything won, 2 if the untouched program does not\nbuild "
    "or run, or its results cannot be compared.",
    [](const ArgList &Args) -> Expected<ExitCode> {
      if (Error Failure = optimizeProgram(Args))
        return Failure;
      return ExitCode::Clean;
    }};

} // namespace kerf
