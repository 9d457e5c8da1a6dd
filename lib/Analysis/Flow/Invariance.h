// What stays the same on each trip of a loop, and which loop of the host's
// repeats a place.
//
//   for (int t = 0; t < steps; ++t) advance(grid, n);   // repeats all of
//   advance, with one n

#ifndef KERF_LIB_ANALYSIS_FLOW_INVARIANCE_H
#define KERF_LIB_ANALYSIS_FLOW_INVARIANCE_H

#include "lib/Analysis/Analyses.h"

namespace kerf {

struct Repetition {
  const Node *Loop = nullptr;
  /// Those that lead from the loop to the place, the innermost first.
  SmallVector<const Node *, 2> Calls;
};

/// The nearest loop of more than a few trips that runs \p N, which is the
/// host's.
std::optional<Repetition> repetitionOf(const Analyses &A, const Node &N);

/// A guess, for findings: it takes memory to stay as it is, unless the loop
/// itself stores to the same array or field.
bool seemsInvariant(const Analyses &A, const Node &Value, const Node &Loop);

/// Whether a compiler folds \p Value: it is made of constants, and of locals
/// that are given one such value.
bool isLocalConstant(const Analyses &A, const Node &Value, unsigned Depth = 0);

/// Proved: the text of \p Value can stand just before or after \p Loop, cannot
/// fail there, and yields what it does inside.
bool isHoistable(const Analyses &A, const Node &Value, const Node &Loop);

/// The loop, or the switch, that \p Jump leaves or goes on with; null for a
/// return.
const Node *targetOf(const Node &Jump);

/// Whether a return, or a jump in a function that is Unstructured, may leave \p
/// Loop.
bool isLeftByReturn(const Analyses &A, const Node &Loop);

/// Whether each trip of \p Loop runs \p N exactly once, unless it ends the loop
/// before.
bool runsOnEachTrip(const Node &N, const Node &Loop);

/// Whether \p Loop is sure to have a first trip.
bool isEntered(const Node &Loop);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_INVARIANCE_H
