// The contexts in which one piece of source text runs, for Proof::join.
//
//   template <class T> void clear(T *p) { for (...) p[i] = 0; }
//   void a() { clear(ints); }   void b() { clear(ints); clear(floats); }
//
// The store has two twins, one in each instance, and three call paths.

#ifndef KERF_LIB_ANALYSIS_FLOW_CONTEXTS_H
#define KERF_LIB_ANALYSIS_FLOW_CONTEXTS_H

#include "lib/Analysis/Analyses.h"
#include "lib/Proof/Proof.h"

namespace kerf {

/// Judges each node that the text of \p N stands for, in every instance, side,
/// architecture and configuration that can run.
Proof joinTwins(const Analyses &A, const Node &N,
                function_ref<Verdict(const Node &Twin)> Judge);

/// The node around \p Twin that has the text of \p Outer; null if there is
/// none.
inline const Node *twinAround(const Node &Twin, const Node &Outer) {
  const Node *Around = &Twin;
  while (Around && (Around->Text != Outer.Text || Around->Kind != Outer.Kind))
    Around = Around->parent();
  return Around;
}

/// The verdict on a node as \p Root runs it, through \p Calls, the innermost
/// first. Nothing if that depends on the callers of \p Root.
using PathJudge = function_ref<std::optional<Verdict>(
    const Function &Root, ArrayRef<const Node *> Calls)>;

/// Judges \p At in its own function, and then along each call path as far up as
/// \p Judge asks. \p Followed gets the functions of which that needs every
/// call.
Verdict alongCallPaths(const Analyses &A, const Node &At, PathJudge Judge,
                       SetVector<const Function *> &Followed);

/// Whether a handler in the analysed code may take an exception that leaves \p
/// F.
bool mayBeCaught(const Analyses &A, const Function &F);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_CONTEXTS_H
