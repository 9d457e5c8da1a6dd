// The arrays of an element-wise kernel whose elements can travel as vectors.

#ifndef KERF_PASSES_LAUNCH_STREAMS_H
#define KERF_PASSES_LAUNCH_STREAMS_H

#include "passes/launch/TunedKernel.h"
#include <set>

namespace kerf::launch {

/// A pointer among the parameters, of which each thread uses just its own
/// element, and on every path: so that element exists.
struct Stream {
  std::string Name;
  /// Each `name[i]`.
  std::set<Span> Elements;
  bool IsWritten = false;
};

/// \p GuardOf gives an instance's test of the bound: the `if` whose condition
/// compares the global index.
std::vector<Stream>
streamsOf(const TunedKernel &Of,
          function_ref<const Node &(const Instance &)> GuardOf);

} // namespace kerf::launch

#endif // KERF_PASSES_LAUNCH_STREAMS_H
