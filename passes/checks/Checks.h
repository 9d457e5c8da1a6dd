// Runs the checks that Checks.def lists.

#ifndef KERF_PASSES_CHECKS_CHECKS_H
#define KERF_PASSES_CHECKS_CHECKS_H

#include "lib/Jobs/CheckSuite.h"

namespace kerf {

struct Workspace;

ArrayRef<Rule> allChecks();
/// Its page of the manual.
StringRef pageOf(StringRef Check);
CheckResults runChecks(const Workspace &W);
CheckSuite checkSuite();

} // namespace kerf

#endif // KERF_PASSES_CHECKS_CHECKS_H
