// Finds the values that are the same in all threads of a launch, but not in all
// launches, at the places where a compiler would gain from knowing them.

#ifndef KERF_LIB_ANALYSIS_VARYINGVALUES_H
#define KERF_LIB_ANALYSIS_VARYINGVALUES_H

#include "lib/Analysis/CostlyConstants.h"
#include "lib/Analysis/KernelTrace.h"

namespace kerf {

struct VaryingValue {
  Kernel In;
  /// A parameter, a capture or a variable in constant memory, and then the
  /// fields that lead to the value. A functor's member stands alone.
  llvm::SmallVector<const Variable *, 2> Path;
  /// The dearest first.
  llvm::SmallVector<std::pair<Cost, const Node *>> Uses;
  /// The constants that reach it, each with its text.
  std::map<int64_t, const Node *> Given;
  /// Those that the kernel tests it for, or that its local array allows.
  std::set<int64_t> Expected;
};

/// The constants that reach some cells. Kernels that share a helper share its
/// cells, and the way back from them passes every caller.
using GivenByCells = std::map<llvm::SmallVector<const Cell *, 2>,
                              std::map<int64_t, const Node *>>;

std::vector<VaryingValue> findVaryingValues(const Analyses &A,
                                            const KernelTrace &Traced,
                                            GivenByCells &Known);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_VARYINGVALUES_H
