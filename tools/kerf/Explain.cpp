#include "lib/Config/Names.h"
#include "lib/Suppress/Unused.h"
#include "passes/checks/Checks.h"
#include "passes/compare/Compare.h"
#include "tools/kerf/Commands.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace kerf {

static void listChecks() {
  size_t Width = 0;
  for (const Rule &Check : allChecks())
    Width = std::max(Width, Check.Name.size());
  for (const Rule &Check : allChecks())
    outs() << left_justify(Check.Name, Width + 2) << Check.Summary << '\n';
}

static Expected<ExitCode> explain(const opt::ArgList &Args) {
  const std::vector<std::string> Names = Args.getAllArgValues(OPT_INPUT);
  if (Names.size() > 1)
    return createStringError("'kerf explain' takes one check's name");
  if (Names.empty()) {
    listChecks();
    return ExitCode::Clean;
  }
  const std::array OfCompare = {compare::portDifferenceRule()};
  for (const Rule &Check :
       concat<const Rule>(allChecks(), rulesForUnused(), OfCompare))
    if (Check.Name == Names.front()) {
      outs() << Check.Page;
      return ExitCode::Clean;
    }
  return unknownCheck(Names.front(), allChecks());
}

constexpr Subcommand ExplainCommand = {
    "explain",
    ForExplain,
    "List the checks, or describe one",
    "kerf explain [CHECK]",
    "Prints what a check finds, why that matters and what its fix does.\nWith "
    "no CHECK, lists the checks.",
    "0, or 2 if there is no such check.",
    explain};

} // namespace kerf
