#include "lib/Driver/PreCommit.h"
#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Findings.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

static Expected<Shard> readShard(const opt::ArgList &Args) {
  if (Args.hasArg(OPT_Shard) && !Args.hasArg(OPT_EmitFacts))
    return createStringError("--shard needs --emit-facts DIR; 'kerf merge' "
                             "then reports on all shards");
  if (Error Failure = forbid(Args, OPT_EmitFacts,
                             {OPT_Fix, OPT_Diff, OPT_ExportFixes, OPT_Evidence,
                              OPT_Baseline, OPT_WriteBaseline, OPT_ChangedSince,
                              OPT_ReportUnused, OPT_Profile},
                             "give that to 'kerf merge'"))
    return Failure;
  const StringRef Text = Args.getLastArgValue(OPT_Shard, "1/1");
  const auto [Index, Count] = Text.split('/');
  Shard Part;
  if (!to_integer(Index, Part.Index, 10) ||
      !to_integer(Count, Part.Count, 10) || Part.Index == 0 ||
      Part.Index > Part.Count)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Part;
}

static Expected<ExitCode> check(const opt::ArgList &Args) {
  Expected<CheckOptions> Options = readCheckOptions(Args);
  if (!Options)
    return Options.takeError();
  if (Error Failure = readShard(Args).moveInto(Options->Part))
    return Failure;
  Options->FactsFolder = Args.getLastArgValue(OPT_EmitFacts);
  if (Args.hasArg(OPT_PreCommit))
    if (Error Failure = applyPreCommitSelection(*Options))
      return Failure;
  return runCheck(*Options, checkSuite(), outs(), errs());
}

constexpr Subcommand CheckCommand = {
    "check",
    ForCheck,
    "Report the findings in a build, or fix them",
    "kerf check [PATH...] [OPTION...] [-- COMPILE COMMAND]",
    "Finds where CUDA, Kokkos and alpaka kernels lose speed, in the\nfiles and "
    "folders that PATH names or else in the whole build.",
    "0 if no warning remains, 1 if some do, 2 if kerf could not do\nthe whole "
    "job.",
    check};

} // namespace kerf
