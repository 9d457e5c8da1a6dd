// The arguments with which `kerf layout` or `kerf specialize` would mend a
// finding. There are none where the program shows that it would refuse.

#ifndef KERF_PASSES_REWRITES_COMMANDS_H
#define KERF_PASSES_REWRITES_COMMANDS_H

#include "lib/Analysis/Strides.h"
#include "lib/Analysis/VaryingValues.h"
#include "passes/rewrites/Workspace.h"

namespace kerf {

std::vector<std::string> layoutCommandFor(const Workspace &W,
                                          const StridedArray &Array);

/// With no \p Values, the command makes a quick divisor of it.
std::vector<std::string>
specializeCommandFor(const Workspace &W, const VaryingValue &Value,
                     llvm::ArrayRef<std::string> Values);

/// "n" or "params.n"
std::string nameOf(const VaryingValue &Value);

} // namespace kerf

#endif // KERF_PASSES_REWRITES_COMMANDS_H
