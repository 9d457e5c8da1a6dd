// How the threads of a kernel depend on each other.
//
//   if (i >= n) return; __syncthreads();   // they do not meet together: some
//   have left

#ifndef KERF_LIB_ANALYSIS_FLOW_COOPERATION_H
#define KERF_LIB_ANALYSIS_FLOW_COOPERATION_H

#include "lib/Analysis/Flow/Effects.h"

namespace kerf {

/// A barrier, or what the lanes of a warp do together.
bool isMeeting(const Node &N);

/// Whether all threads of a block reach each meeting in \p Kernel and its
/// callees, or none does.
bool meetsTogether(const Analyses &A, const Function &Kernel);

/// Whether a loop in \p Region or its callees may spin until another thread has
/// done something.
bool mayWaitForOthers(const Analyses &A, const Node &Region);

/// Those of a block; nothing if the launch gives some.
std::optional<uint64_t> sharedBytesOf(const Analyses &A,
                                      const Function &Kernel);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_COOPERATION_H
