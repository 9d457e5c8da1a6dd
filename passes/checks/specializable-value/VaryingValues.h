// Finds the values that are the same in all threads of a launch, but not in all
// launches, at the places where a compiler would gain from knowing them.

#ifndef KERF_PASSES_CHECKS_SPECIALIZABLE_VALUE_VARYINGVALUES_H
#define KERF_PASSES_CHECKS_SPECIALIZABLE_VALUE_VARYINGVALUES_H

#include "lib/Analysis/Cost.h"
#include "lib/Analysis/Trace/Tracer.h"

namespace kerf {

struct VaryingValue {
  Kernel In;
  /// A parameter, a capture or a variable in constant memory, and then the
  /// fields that lead to the value. A functor's member stands alone.
  SmallVector<const Variable *, 2> Path;
  /// The dearest first.
  SmallVector<std::pair<Cost, const Node *>> Uses;
  /// The load that brings it into the kernel.
  const Node *Read = nullptr;
  /// The values that the kernel tests it for, or that its local array allows.
  std::set<int64_t> Expected;
};

std::vector<VaryingValue> findVaryingValues(const Analyses &A,
                                            const KernelTrace &Traced);

/// Each with the text that gives it.
using GivenValues = std::map<int64_t, const Node *>;

/// The constants that reach \p Cells.
GivenValues valuesGivenTo(const Analyses &A, ArrayRef<const Cell *> Cells);

/// Whether those are all that they ever hold.
bool getsOnlyConstants(const Analyses &A, ArrayRef<const Cell *> Cells);

} // namespace kerf

#endif // KERF_PASSES_CHECKS_SPECIALIZABLE_VALUE_VARYINGVALUES_H
