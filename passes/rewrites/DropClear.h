// Takes a dead clear away, and leaves whatever ordering it gave.

#ifndef KERF_PASSES_REWRITES_DROPCLEAR_H
#define KERF_PASSES_REWRITES_DROPCLEAR_H

#include "lib/Analysis/DeadClears.h"
#include "lib/Edit/Fix.h"
#include "passes/rewrites/Workspace.h"

namespace kerf {

/// Nothing where a macro spells the clear, or its result is used.
std::optional<Fix> dropClear(const Workspace &W, const DeadClear &Clear);

} // namespace kerf

#endif // KERF_PASSES_REWRITES_DROPCLEAR_H
