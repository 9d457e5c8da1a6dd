// The bytes that an access touches over all the trips and threads that make it.
//
// Each trip number and each index of a thread or block is a dimension, and the
// conditions on the way to the access give the dimensions their lengths. They
// leave no gap if they fit together like the digits of a number.

#ifndef KERF_LIB_ANALYSIS_TRACE_FOOTPRINT_H
#define KERF_LIB_ANALYSIS_TRACE_FOOTPRINT_H

#include "lib/Analysis/Trace/Polynomial.h"

namespace kerf {

/// Over whom an access is taken together.
enum class ThreadScope : uint8_t { OneThread, Block, Grid };

/// What stays fixed while an access repeats.
struct Viewpoint {
  /// This loop and those around it are in one of their trips.
  const Iteration *Loop = nullptr;
  /// These facts are known to hold.
  const Fact *Path = nullptr;
  ThreadScope Over = ThreadScope::OneThread;
};

/// The view on \p Access from a place in \p Loop at the end of \p Path.
Viewpoint viewFrom(const Iteration *Loop, const Fact *Path, const Event &Access,
                   ThreadScope Over);

struct Footprint {
  Polynomial Begin;
  Polynomial End;
  /// If set, this holds only if that launch has a thread for each index.
  const Run *AssumesEnoughThreads = nullptr;
};

/// Bytes that \p Access is certain to touch, all of them.
std::optional<Footprint> coverOf(const Event &Access, Viewpoint From);
/// Bytes outside of which it touches none.
std::optional<Footprint> hullOf(const Event &Access, Viewpoint From);

/// Whether each thread that makes \p Other makes \p Access too, at the same
/// address, in a loop of its own that counts alike.
bool isRepeatedBy(const Event &Other, const Event &Access);

/// The conditions that \p F stands for, each as a value that is below 0.
/// Nothing if they cannot all be written so.
std::optional<SmallVector<Polynomial, 1>> guardsOf(const Fact &F);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_TRACE_FOOTPRINT_H
