// All that a piece of code may do, with the functions and kernels that it runs,
// in no order.
//
//   for (...) { scale<<<g, b>>>(x); t += dt; }   // reads and writes x's
//   elements, and launches

#ifndef KERF_LIB_ANALYSIS_FLOW_EFFECTS_H
#define KERF_LIB_ANALYSIS_FLOW_EFFECTS_H

#include "lib/Analysis/Analyses.h"

namespace kerf {

/// Of memory other than a variable that only its own name leads to.
struct Access {
  const Node *At = nullptr;
  /// The place, or a pointer to it.
  const Node *Through = nullptr;
  bool Writes = false;
  bool IsInKernel = false;
};

struct Operation {
  const Node *At = nullptr;
  bool IsInKernel = false;
};

struct Effects {
  std::vector<Access> Accesses;
  /// Launches, barriers, atomics, transfers, allocations and opaque code.
  std::vector<Operation> Operations;
  /// The functions that it runs.
  SetVector<const Function *> Reached;
  /// A call or a function that kerf could not follow; null if there is none.
  const Node *Unfollowed = nullptr;

  /// The first operation for which \p Test holds; null if there is none.
  const Node *find(function_ref<bool(const Node &)> Test) const;
  const Node *findOnHost(function_ref<bool(const Node &)> Test) const;
};

/// \p IsInKernel says on which side \p Region runs.
Effects effectsOf(const Analyses &A, const Node &Region, bool IsInKernel);

enum class Overlap : uint8_t {
  None,
  /// One is of a buffer that the program has allocated and a library knows, and
  /// the other of memory that a library has given.
  Unlikely,
  Possible,
};

Value objectsOf(const Analyses &A, const Node &PlaceOrPointer);

/// Whether the declarations alone rule an overlap out, whoever calls the
/// function.
bool areDeclaredApart(const Analyses &A, const Node &One, const Node &Other);

/// Each is a place or a pointer.
Overlap overlapOf(const Analyses &A, const Node &One, const Node &Other);

/// The variable that the place or pointer \p N lies in, or whose pointer leads
/// there; null if there is none.
const Variable *baseOf(const Analyses &A, const Node &N);

/// Whether anything takes the value that \p N yields.
bool isUsed(const Node &N);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_EFFECTS_H
