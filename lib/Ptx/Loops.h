// Compilers place blocks freely, so a backward branch need not be a loop.

#ifndef KERF_LIB_PTX_LOOPS_H
#define KERF_LIB_PTX_LOOPS_H

#include "lib/Ptx/Module.h"
#include "llvm/ADT/BitVector.h"

namespace kerf::ptx {

/// The instructions of \p F that lie on a cycle of its control flow.
llvm::BitVector findLoops(const Module &M, const Function &F);

} // namespace kerf::ptx

#endif // KERF_LIB_PTX_LOOPS_H
