// Turns a host's loop over the elements into kerf::for_each_index, which runs
// the same trips in the same order, a block at a time.

#ifndef KERF_PASSES_LAYOUT_LOOPS_H
#define KERF_PASSES_LAYOUT_LOOPS_H

#include "passes/layout/Addresses.h"

namespace kerf::layout {

/// \p Here ends with \p Loop. A loop that cannot become a lambda is left as it
/// is.
void walkByBlocks(Recorder &R, const clang::FunctionDecl &In,
                  ArrayRef<Ancestor> Here, const clang::ForStmt &Loop);

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_LOOPS_H
