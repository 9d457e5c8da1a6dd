#include "tools/kerf/Options.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/Option.h"

using namespace llvm;
using namespace llvm::opt;

namespace kerf {

#define OPTTABLE_STR_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_STR_TABLE_CODE

#define OPTTABLE_PREFIXES_TABLE_CODE
#include "Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE

static constexpr OptTable::Info OptionRows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

OptionTable::OptionTable()
    : GenericOptTable(OptionStrTable, OptionPrefixesTable, OptionRows) {}

static Error unknownOption(const OptTable &Table, StringRef Spelling) {
  constexpr unsigned MostTypos = 2;
  std::string Nearest;
  const std::string WayOut =
      Table.findNearest(Spelling, Nearest, Visibility(), /*MinimumLength=*/3) <=
              MostTypos
          ? "did you mean '" + Nearest + "'?"
          : "'kerf check --help' lists them, and compiler flags go after '--'";
  return createStringError("unknown option '" + Spelling + "'; " + WayOut);
}

Expected<InputArgList>
OptionTable::parse(ArrayRef<const char *> Arguments) const {
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  InputArgList List = ParseArgs(Arguments, MissingIndex, MissingCount);
  if (MissingCount != 0)
    return createStringError(Twine(Arguments[MissingIndex]) + " needs a value");
  for (const Arg *Each : List) {
    if (Each->getOption().matches(OPT_UNKNOWN))
      return unknownOption(*this, Each->getSpelling());
    // An unset variable in a script must not pass for a default.
    if (Each->getOption().getGroup().isValid() && Each->containsValue(""))
      return createStringError(Each->getSpelling().rtrim('=') +
                               " needs a value");
  }
  return List;
}

} // namespace kerf
