#include "passes/layout/Layout.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

/// 0 stands for SoA.
static Expected<unsigned> readLanes(const ArgList &Args) {
  constexpr unsigned MostLanes = 1024;
  const StringRef Name = Args.getLastArgValue(OPT_To);
  if (Name == "soa" || Name == "aos")
    return Name == "aos";
  unsigned Lanes = 0;
  if (StringRef Number = Name; Number.consume_front("aosoa:") &&
                               to_integer(Number, Lanes, 10) &&
                               isPowerOf2_32(Lanes) && Lanes <= MostLanes)
    return Lanes;
  return createStringError(
      (Name.empty() ? "--to is missing" : "'" + Name.str() + "' is no layout") +
      "; it takes aos, soa, or aosoa:W with W one of 1, 2, 4, 8, 16, 32, 64, "
      "128, 256, 512 and 1024");
}

Expected<std::unique_ptr<Rewrite>> readLayout(const ArgList &Args) {
  if (Args.getAllArgValues(OPT_Type).size() +
          Args.getAllArgValues(OPT_Array).size() !=
      1)
    return createStringError("give either one --type NAME or one --array NAME");
  layout::Request Wanted{
      .Name = Args.getLastArg(OPT_Type, OPT_Array)->getValue(),
      .IsArray = Args.hasArg(OPT_Array),
      .ConvertsAtBoundaries = Args.hasArg(OPT_ConvertAtBoundaries)};
  if (Error Failure = readLanes(Args).moveInto(Wanted.Lanes))
    return Failure;
  if (Args.hasArg(OPT_Row) && !Wanted.IsArray)
    return createStringError("--row goes with --array");
  if (Error Failure = readNumber(Args, OPT_Row, 2, 0).moveInto(Wanted.Row))
    return Failure;
  return layout::createRewrite(std::move(Wanted));
}

constexpr Subcommand LayoutCommand = {
    "layout",
    ForLayout,
    "Rewrite an array of structs to AoSoA or SoA",
    "kerf layout (--type NAME | --array NAME) --to LAYOUT [PATH...] "
    "[OPTION...]\n"
    "                   [-- COMPILE COMMAND]",
    "Rewrites a whole program from an array of structs to AoSoA or SoA.\nThe "
    "struct stays, and so does p[i].x.",
    "0 if it is done, 1 if it was refused, 2 if kerf could not do the\nwhole "
    "job. Only 0 changes a file.",
    [](const ArgList &Args) { return runRewrite(Args, readLayout(Args)); }};

} // namespace kerf
