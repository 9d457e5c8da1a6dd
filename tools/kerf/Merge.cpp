#include "passes/checks/Checks.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Findings.h"

using namespace llvm;

namespace kerf {

static Expected<ExitCode> merge(const opt::ArgList &Args) {
  Expected<CheckOptions> Options = readCheckOptions(Args);
  if (!Options)
    return Options.takeError();
  if (!Args.hasArg(OPT_INPUT))
    return createStringError("name the folders that --emit-facts wrote to");
  return runMerge(Args.getAllArgValues(OPT_INPUT), std::move(*Options),
                  checkSuite(), outs(), errs());
}

constexpr Subcommand MergeCommand = {
    "merge",
    ForMerge,
    "Report the findings in the shards of a build",
    "kerf merge DIR... [OPTION...]",
    "Joins what 'kerf check --shard I/N --emit-facts DIR' left, and "
    "reports\nas one run would.",
    "as for 'kerf check'; 2 if a shard is missing, is there twice, or\nbelongs "
    "to another run.",
    merge};

} // namespace kerf
