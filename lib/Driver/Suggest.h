// The commands that findings suggest.

#ifndef KERF_LIB_DRIVER_SUGGEST_H
#define KERF_LIB_DRIVER_SUGGEST_H

#include "lib/Driver/Check.h"

namespace kerf {

/// Ends the last note of each such finding with a command that can be pasted.
void completeCommands(std::vector<Finding> &Findings, const Build &TheBuild,
                      const CheckOptions &Options);

} // namespace kerf

#endif // KERF_LIB_DRIVER_SUGGEST_H
