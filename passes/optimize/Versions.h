// Versions of a kernel for the values that a profile saw together. The choice
// is made in the kernel, by the same call in each branch:
//
//   if (taps == 7 && blockDim.x == 256)
//     kernel_body();
//   else
//     kernel_body();
//
// So no value can be wrong, no launch changes, and no header is needed.

#ifndef KERF_PASSES_OPTIMIZE_VERSIONS_H
#define KERF_PASSES_OPTIMIZE_VERSIONS_H

#include "lib/Evidence/ProfiledKernels.h"

namespace kerf::optimize {

/// What must hold for one version to run.
using Case = std::vector<SeenValue>;

/// The few cases that cover most of \p Seen, over the inputs that \p IsWanted
/// accepts. One that varies too much for that is left out.
std::vector<Case> chooseCases(ArrayRef<SeenLaunches> Seen,
                              function_ref<bool(const KernelInput &)> IsWanted);

/// "taps = 7, blockDim.x = 256; taps = 3, ..."
std::string describe(ArrayRef<Case> Cases);

/// Nothing if the kernel no longer has any of the inputs.
std::vector<Edit> writeVersions(const KernelSite &Site, ArrayRef<Case> Cases);

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_VERSIONS_H
