// The last words of a run: what kerf could not read and what to do about it,
// then the totals.

#ifndef KERF_LIB_DRIVER_VERDICT_H
#define KERF_LIB_DRIVER_VERDICT_H

#include "lib/Driver/Check.h"
#include "lib/Report/Report.h"

namespace kerf {

void printVerdict(llvm::raw_ostream &OS, const Report &Result,
                  const Selection &Selected, const Project &Tree,
                  const CheckOptions &Options);

} // namespace kerf

#endif // KERF_LIB_DRIVER_VERDICT_H
