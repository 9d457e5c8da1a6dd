// Finds the data that comes back from a GPU: by a copy, or in memory that the
// host reads in place.

#ifndef KERF_TOOLS_PROFILER_RETURNED_H
#define KERF_TOOLS_PROFILER_RETURNED_H

#include "lib/Basic/LLVM.h"

namespace kerf::profiler {

/// Each is called as a function of the driver returns with success, which
/// \p Name names in full.
void afterLinearCopy(StringRef Name, const void *Parameters);
void afterPlaneCopy(StringRef Name, const void *Parameters);
void afterVolumeCopy(StringRef Name, const void *Parameters);
void afterManagedAllocation(StringRef Name, const void *Parameters);
void afterHostAllocation(StringRef Name, const void *Parameters);

/// What is read in place counts as it is freed, or as its context ends.
void beforeRelease(const void *Parameters);
void beforeContextEnds(const void *Parameters);

} // namespace kerf::profiler

#endif // KERF_TOOLS_PROFILER_RETURNED_H
