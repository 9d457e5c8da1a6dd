#include "passes/checks/Checks.h"
#include "tools/kerf/CheckNames.h"
#include "tools/kerf/Commands.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral Usage = R"(Usage: kerf explain [CHECK]

Prints what a check finds, why that matters and what its fix does.
With no CHECK, lists the checks.
)";

static void listChecks() {
  size_t Width = 0;
  for (const CheckInfo &Check : allChecks())
    Width = std::max(Width, Check.Name.size());
  for (const CheckInfo &Check : allChecks())
    outs() << left_justify(Check.Name, Width + 2) << Check.Summary << '\n';
}

Expected<ExitCode> explainCommand(ArrayRef<const char *> Arguments) {
  if (Arguments.size() > 1)
    return createStringError("'kerf explain' takes one check's name");
  if (Arguments.empty()) {
    listChecks();
    return ExitCode::Clean;
  }

  const StringMap<StringRef> Pages = {
      {"--help", Usage},
      {"-h", Usage},
#include "Pages.inc"
  };
  const auto Page = Pages.find(Arguments.front());
  if (Page == Pages.end())
    return unknownCheck(Arguments.front());
  outs() << Page->second;
  return ExitCode::Clean;
}

} // namespace kerf
