// How many of a multiprocessor's warps a kernel can keep resident.

#ifndef KERF_LIB_PTX_OCCUPANCY_H
#define KERF_LIB_PTX_OCCUPANCY_H

#include "lib/Ptx/Kernel.h"

namespace kerf::ptx {

/// In per cent, at the kernel's launch bound or else at the best block size,
/// and with no dynamic shared memory. Nothing for an unknown architecture.
std::optional<uint64_t> theoreticalOccupancy(const Kernel &K);

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_OCCUPANCY_H
