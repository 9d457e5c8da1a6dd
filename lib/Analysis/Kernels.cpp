#include "lib/Analysis/Kernels.h"

namespace kerf {

std::string Kernel::describe() const {
  return (Body->has(Function::Lambda) ? "the kernel in '" : "kernel '") +
         Body->Name + "'";
}

Kernels::Kernels(const Program &P, const ValueFlow &Flow) : Flow(Flow) {
  for (const Function &F : P.functions()) {
    const bool IsLaunched =
        P.isLaunchedByLibrary(F) ||
        llvm::any_of(Flow.callersOf(F),
                     [](const Node *Call) { return Call->is(Op::Launch); });
    // A device lambda that a kernel calls is part of that kernel.
    const bool StandsAlone =
        F.has(Function::Kernel) &&
        (!F.has(Function::Lambda) || Flow.callersOf(F).empty());
    if (!IsLaunched && !StandsAlone)
      continue;
    Roots.insert(F.Symbol);
    if (F.Targets & (CudaDevice | Cpu))
      All.push_back({&F, F.Targets & CudaDevice ? CudaDevice : Cpu});
  }

  llvm::DenseSet<const Function *> Seen;
  std::vector<Kernel> Pending = All;
  while (!Pending.empty()) {
    const auto [F, On] = Pending.back();
    Pending.pop_back();
    if (!Seen.insert(F).second)
      continue;
    Reached.insert(F->Symbol);
    for (const Node &N : F->Nodes)
      if (N.is(Op::Call) || N.is(Op::Construct))
        for (const Function *Callee : calleesOf(N, On))
          Pending.push_back({Callee, On});
  }
}

llvm::SmallVector<const Function *, 1>
Kernels::calleesOf(const Node &Invocation, Target On) const {
  return llvm::filter_to_vector<1>(
      Flow.calleesOf(Invocation),
      [&](const Function *Callee) { return (Callee->Targets & On) != 0; });
}

} // namespace kerf
