// Turns a CPU's loop or launch over the elements into the runtime's, which runs
// the same trips in the same order, a block at a time.

#ifndef KERF_PASSES_LAYOUT_LOOPS_H
#define KERF_PASSES_LAYOUT_LOOPS_H

#include "lib/Dialect/Dialect.h"
#include "passes/layout/Addresses.h"

namespace kerf::layout {

/// \p Here ends with \p Loop. A loop that cannot become a lambda is left as it
/// is.
void walkByBlocks(Recorder &R, const clang::FunctionDecl &In,
                  ArrayRef<Ancestor> Here, const clang::ForStmt &Loop);

/// The same for \p Whole, which is \p Launch.
void launchByBlocks(Recorder &R, const clang::FunctionDecl &In,
                    const clang::Expr &Whole, const Dispatch &Launch);

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_LOOPS_H
