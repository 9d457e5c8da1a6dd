// What a proof by tracing relies on, besides the code that it has read.
//
//   if (i < count) out[i * STEP] = 0;
//
// A branch that no parse took must not change `count`, `i` or `STEP`, use
// `out`, or jump.

#ifndef KERF_LIB_REFACTOR_SLICE_H
#define KERF_LIB_REFACTOR_SLICE_H

#include "lib/Refactor/FixBuilder.h"

namespace kerf {

/// The code that a proof by tracing has read.
struct TracedCode {
  /// The accesses that matter to it, and the calls that lead to them.
  ArrayRef<const Node *> Nodes;
  ArrayRef<const Function *> Traced;
};
/// The fix relies on all that decides whether, and where, those accesses
/// happen.
void requireSliceSeen(const TracedCode &Code, FixBuilder &Out);

/// The fix relies on the integers in \p Values, which \p Traced compute.
void requireValuesSeen(ArrayRef<const Node *> Values,
                       ArrayRef<const Function *> Traced, FixBuilder &Out);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_SLICE_H
