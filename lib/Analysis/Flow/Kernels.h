// Which functions are kernels, and which code they reach.

#ifndef KERF_LIB_ANALYSIS_FLOW_KERNELS_H
#define KERF_LIB_ANALYSIS_FLOW_KERNELS_H

#include "lib/Analysis/Flow/ValueFlow.h"

namespace kerf {

struct Kernel {
  const Function *Body = nullptr;
  /// CudaDevice or Cpu.
  Target RunsOn = CudaDevice;
  /// The function that a wrapper's kernel is there to run; else null.
  const Function *Work = nullptr;

  /// What the user wrote as the kernel.
  const Function &written() const { return Work ? *Work : *Body; }
  /// For a message: "kernel 'name'", or "the kernel in 'function'".
  std::string describe() const;
};

class Kernels {
public:
  Kernels(const Program &P, const ValueFlow &Flow);

  ArrayRef<Kernel> all() const { return All; }
  bool isKernel(Id Function) const { return Roots.contains(Function); }
  /// Whether the function is a kernel, or one calls it.
  bool runsInKernel(Id Function) const { return Reached.contains(Function); }
  /// The bodies that an invocation may run, as \p On compiles them.
  SmallVector<const Function *, 1> calleesOf(const Node &Invocation,
                                             Target On) const;

  enum Side : uint8_t { OnHost = 1, OnGpu = 2, BothSides = 3 };
  /// The sides that may run this body. Each side of a CUDA file reads the other
  /// side's functions too, but never runs them.
  unsigned sidesOf(const Function &F) const;
  /// The sides from which \p Invocation runs a body that runs on \p Sides.
  unsigned sidesCalling(const Node &Invocation, unsigned Sides) const;

private:
  void findHostCode();

  const Program &P;
  const ValueFlow &Flow;
  std::vector<Kernel> All;
  DenseSet<Id> Roots;
  DenseSet<Id> Reached;
  DenseSet<const Function *> HostCode;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_KERNELS_H
