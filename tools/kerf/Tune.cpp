#include "lib/Driver/Tune.h"
#include "lib/Build/Toolchain.h"
#include "lib/Edit/Git.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

static Expected<tune::Sweep> readSweep(const ArgList &Args) {
  if (Args.hasArg(OPT_INPUT))
    return createStringError("unexpected argument '" +
                             Args.getLastArgValue(OPT_INPUT) +
                             "'; put each command in quotes");
  if (!Args.hasArg(OPT_Define) || !Args.hasArg(OPT_BuildCommand) ||
      !Args.hasArg(OPT_RunCommand))
    return createStringError("give --define MACRO=V1,V2,..., --build COMMAND "
                             "and --run COMMAND");
  if (Args.hasArg(OPT_Maximize) && !Args.hasArg(OPT_Metric))
    return createStringError("--maximize needs --metric");
  for (const opt::Arg *Each :
       Args.filtered(OPT_Define, OPT_BuildCommand, OPT_RunCommand, OPT_Metric,
                     OPT_Ignore))
    if (Args.hasArg(OPT_Record, OPT_BuildOnly) &&
        !json::isUTF8(Each->getValue()))
      return createStringError("a record holds only UTF-8, which '" +
                               Twine(Each->getValue()) + "' is not");

  tune::Sweep S{.Build = Args.getLastArgValue(OPT_BuildCommand).str(),
                .Run = Args.getLastArgValue(OPT_RunCommand).str(),
                .Metric = Args.getLastArgValue(OPT_Metric).str(),
                .Maximize = Args.hasArg(OPT_Maximize),
                .Ignore = Args.getAllArgValues(OPT_Ignore)};
  for (const std::string &Text : Args.getAllArgValues(OPT_Define))
    if (Error Failure =
            tune::parseDefine(Text).moveInto(S.Defines.emplace_back()))
      return Failure;
  if (Error Failure = joinErrors(
          readTolerance(Args, OPT_Tolerance, S.Tolerance),
          readTolerance(Args, OPT_AbsoluteTolerance, S.AbsoluteTolerance)))
    return Failure;
  return S;
}

static Expected<ExitCode> sweep(const ArgList &Args) {
  constexpr unsigned MostRuns = 10'000;
  TuneOptions Options{.Outputs = {Args.getLastArgValue(OPT_Record).str(),
                                  Args.getLastArgValue(OPT_Plot).str(),
                                  Args.hasArg(OPT_Restart)},
                      .BuildOnly = Args.getLastArgValue(OPT_BuildOnly).str(),
                      .Runner = installedPath("libexec/kerf/kerf-runner")};
  if (Args.hasArg(OPT_BuildOnly) && Args.hasArg(OPT_Record, OPT_Plot))
    return createStringError("with --build-only, give --record and --plot to "
                             "the runner that it leaves");
  if (Error Failure = readSweep(Args).moveInto(Options.What))
    return Failure;
  if (Error Failure = readParallel(Args).moveInto(Options.Parallel))
    return Failure;
  for (const auto &[Id, Least, Number] :
       {std::tuple(OPT_Warmup, 0U, &Options.How.Warmup),
        {OPT_Repeats, tune::FewestRepeats, &Options.How.Repeats},
        {OPT_Timeout, 0U, &Options.How.Timeout},
        {OPT_BuildTimeout, 0U, &Options.BuildTimeout}})
    if (Error Failure = readNumber(Args, Id, Least, *Number).moveInto(*Number))
      return Failure;
  if (std::max(Options.How.Warmup, Options.How.Repeats) > MostRuns)
    return createStringError("--warmup and --repeats take at most " +
                             Twine(MostRuns));
  if (const auto Tree = expectedToOptional(findProject(""));
      Tree && Args.hasArg(OPT_Record, OPT_BuildOnly))
    if (auto Files = expectedToOptional(GitChanges::allFiles(*Tree)))
      Options.WorkTree = std::move(*Files);
  if (Error Failure = runTune(Options, outs(), errs()))
    return Failure;
  return ExitCode::Clean;
}

constexpr Subcommand TuneCommand = {
    "tune",
    ForTune,
    "Build and time a program for several values of its macros",
    "kerf tune --define MACRO=V1,V2,... --build COMMAND --run COMMAND "
    "[OPTION...]",
    "Builds and times each combination of values, and names the best.\nIn the "
    "commands, {defines} stands for its -D options, {dir} for its\nfolder, and "
    "{MACRO} for one value. The first combination is the reference.",
    "0 if the sweep is done, 2 if the reference failed or kerf could not\ndo "
    "the whole job.",
    sweep};

} // namespace kerf
