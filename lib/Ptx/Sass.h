// Counts the machine instructions that nvdisasm lists.

#ifndef KERF_LIB_PTX_SASS_H
#define KERF_LIB_PTX_SASS_H

#include "lib/Ptx/Kernel.h"

namespace kerf::ptx {

/// Fills in what \p Listing says of each of \p Kernels. Calls are only counted
/// where there is no PTX to count them in.
void readDisassembly(llvm::StringRef Listing,
                     llvm::MutableArrayRef<Kernel> Kernels);

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_SASS_H
