#include "passes/compare/Compare.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Findings.h"

using namespace llvm;

namespace kerf {

static Expected<ExitCode> comparePorts(const opt::ArgList &Args) {
  Expected<CheckOptions> Shared = readCheckOptions(Args);
  if (!Shared)
    return Shared.takeError();
  const std::vector<std::string> Paths = Shared->Build.Paths,
                                 Profiles = Args.getAllArgValues(OPT_Profile);
  if (Paths.size() != 2)
    return createStringError(
        "'kerf compare' takes two files or folders, one for each port");
  if (Profiles.size() == 1 || Profiles.size() > 2)
    return createStringError("give --profile twice, first for the left port");
  const auto Builds =
      to_vector(Args.filtered(OPT_BuildDirectory, OPT_BuildLog));
  if (Builds.size() > 2)
    return createStringError(
        "give -p or --build-log once for both ports, or once for each");
  std::array Sides = {*Shared, *Shared};
  for (auto [Index, Side] : enumerate(Sides)) {
    Side.Build.Paths = {Paths[Index]};
    Side.ProfileFile = Profiles.empty() ? "" : Profiles[Index];
    if (Builds.size() != 2)
      continue;
    const bool IsLog = Builds[Index]->getOption().matches(OPT_BuildLog);
    Side.Build.BuildLog = IsLog ? Builds[Index]->getValue() : "";
    Side.Build.BuildDirectory = IsLog ? "" : Builds[Index]->getValue();
  }
  return compare::runCompare(Sides, Args.getAllArgValues(OPT_Pair), outs(),
                             errs());
}

constexpr Subcommand CompareCommand = {
    "compare",
    ForCompare,
    "Say what one port of a program does more than another",
    "kerf compare LEFT RIGHT [OPTION...] [-- COMPILE COMMAND]",
    "Pairs the kernels of two ports, each a file or a folder, and "
    "reports\nwhat makes one do more. One -p serves both; of two, the first is "
    "LEFT's.",
    "0 if there is no warning, 1 if there are some, 2 if kerf could not\ndo "
    "the whole job.",
    comparePorts};

} // namespace kerf
