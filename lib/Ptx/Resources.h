// Reads what NVIDIA's tools print of a kernel's registers and memory.

#ifndef KERF_LIB_PTX_RESOURCES_H
#define KERF_LIB_PTX_RESOURCES_H

#include "lib/Ptx/Kernel.h"

namespace kerf::ptx {

/// From `ptxas -v`.
void readAssemblerLog(llvm::StringRef Log,
                      llvm::MutableArrayRef<Kernel> Kernels);

/// From `cuobjdump -res-usage`, which does not know of spills.
void readResourceUsage(llvm::StringRef Report,
                       llvm::MutableArrayRef<Kernel> Kernels);

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_RESOURCES_H
