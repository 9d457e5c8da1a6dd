// Which functions are kernels, and which code they reach.

#ifndef KERF_LIB_ANALYSIS_KERNELS_H
#define KERF_LIB_ANALYSIS_KERNELS_H

#include "lib/Analysis/ValueFlow.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace kerf {

struct Kernel {
  const Function *Body = nullptr;
  /// CudaDevice or Cpu.
  Target RunsOn = CudaDevice;

  /// For a message: "kernel 'name'", or "the kernel in 'function'".
  std::string describe() const;
};

class Kernels {
public:
  Kernels(const Program &P, const ValueFlow &Flow);

  llvm::ArrayRef<Kernel> all() const { return All; }
  bool isKernel(Id Function) const { return Roots.contains(Function); }
  /// Whether the function is a kernel, or one calls it.
  bool runsInKernel(Id Function) const { return Reached.contains(Function); }
  /// The bodies that an invocation may run, as \p On compiles them.
  llvm::SmallVector<const Function *, 1> calleesOf(const Node &Invocation,
                                                   Target On) const;

private:
  const ValueFlow &Flow;
  std::vector<Kernel> All;
  llvm::DenseSet<Id> Roots;
  llvm::DenseSet<Id> Reached;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_KERNELS_H
