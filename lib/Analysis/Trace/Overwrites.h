// Decides, in one trace, whether anything can see what a clear has written.

#ifndef KERF_LIB_ANALYSIS_TRACE_OVERWRITES_H
#define KERF_LIB_ANALYSIS_TRACE_OVERWRITES_H

#include "lib/Analysis/Trace/Trace.h"

namespace kerf {

struct Overwriting {
  enum Fate : uint8_t {
    /// Something reads the cleared bytes, or may.
    Seen,
    /// Too much happens to the buffer to tell.
    TooBusy,
    /// They outlast the trace.
    Outlasts,
    Dead,
  };

  Fate Is = Seen;
  /// The writes that take its place.
  SmallVector<const Node *> Writes;
  /// Reads at an index that comes from data, taken to hit what was written.
  SmallVector<const Node *> AssumedReads;
  /// Launches that are taken to have a thread for each index.
  SmallVector<const Node *> AssumedLaunches;
  /// What is read meanwhile through other pointers, which might lead here too.
  SmallVector<const Event *> MayAlias;
  /// Where an exception would leave the trace with the clear in place.
  const Node *Unwinds = nullptr;
};

/// \p Clear is a write in \p T. It stands for all its trips within \p Around,
/// which \p Path leads to.
Overwriting fateOf(const Trace &T, const Event &Clear, const Iteration *Around,
                   const Fact *Path);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_TRACE_OVERWRITES_H
