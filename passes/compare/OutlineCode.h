// Fills in what an outline says of the code, with the callees written out in
// place.

#ifndef KERF_PASSES_COMPARE_OUTLINECODE_H
#define KERF_PASSES_COMPARE_OUTLINECODE_H

#include "lib/Jobs/Outline.h"
#include "lib/Refactor/Workspace.h"

namespace kerf::compare {

/// \p Region is the body of \p In, or a loop in it.
void outlineCode(const Workspace &W, Kernel In, const Node &Region,
                 Outline &Into);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_OUTLINECODE_H
