#include "passes/specialize/Specialize.h"
#include "tools/kerf/Commands.h"
#include "tools/kerf/Options.h"

using namespace llvm;
using llvm::opt::ArgList;

namespace kerf {

Expected<std::unique_ptr<Rewrite>> readSpecialization(const ArgList &Args) {
  if (Args.getAllArgValues(OPT_Kernel).size() != 1 ||
      !Args.hasArg(OPT_On, OPT_Divisor))
    return createStringError("give one --kernel NAME, and --on VALUE=V1,V2,... "
                             "or --divisor VALUE");
  specialize::Request Asked{.Kernel = Args.getLastArgValue(OPT_Kernel).str()};
  if (Error Failure = readSwitch(Args).moveInto(Asked.Switch))
    return Failure;
  for (const std::string &Text : Args.getAllArgValues(OPT_On))
    if (Error Failure =
            specialize::Knob::parse(Text).moveInto(Asked.Knobs.emplace_back()))
      return Failure;
  for (const std::string &Name : Args.getAllArgValues(OPT_Divisor))
    Asked.Knobs.push_back({specialize::Knob::Divisor, Name});
  return specialize::createRewrite(std::move(Asked));
}

constexpr Subcommand SpecializeCommand = {
    "specialize",
    ForSpecialize,
    "Give a kernel versions for some values of a variable",
    "kerf specialize --kernel NAME (--on VALUE=V1,V2,... | --divisor "
    "VALUE)...\n"
    "                       [PATH...] [OPTION...] [-- COMPILE COMMAND]",
    "Gives a kernel compile-time speed for values that must stay "
    "variable.\nEvery "
    "other value behaves as before.",
    "0 if it is done, 1 if it was refused, 2 if kerf could not do the\nwhole "
    "job. Only 0 changes a file.",
    [](const ArgList &Args) {
      return runRewrite(Args, readSpecialization(Args));
    }};

} // namespace kerf
