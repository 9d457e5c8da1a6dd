// What PTX alone says of its kernels.

#ifndef KERF_LIB_PTX_MEASURE_H
#define KERF_LIB_PTX_MEASURE_H

#include "lib/Ptx/Kernel.h"
#include "lib/Ptx/Module.h"

namespace kerf::ptx {

/// A table needs only the figures, which cost far less.
enum class Depth : uint8_t { Figures, Everything };

std::vector<Kernel> measure(const Module &M, Depth Wanted);

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_MEASURE_H
