#include "lib/Analysis/Flow/Kernels.h"

namespace kerf {

std::string Kernel::describe() const {
  if (!Body->Title.empty())
    return Body->Title;
  return (Body->has(Function::Lambda) ? "the kernel in '" : "kernel '") +
         Body->Name + "'";
}

Kernels::Kernels(const Program &P, const ValueFlow &Flow) : P(P), Flow(Flow) {
  for (const Function &F : P.functions()) {
    const bool IsLaunched = P.isLaunchedByLibrary(F) ||
                            any_of(Flow.callersOf(F), [](const Node *Call) {
                              return Call->is(Op::Launch);
                            });
    // A device lambda that a kernel calls is part of that kernel.
    const bool StandsAlone =
        F.has(Function::Kernel) &&
        (!F.has(Function::Lambda) || Flow.callersOf(F).empty());
    if (!IsLaunched && !StandsAlone)
      continue;
    Roots.insert(F.Symbol);
    if (!(F.Targets & (CudaDevice | Cpu)))
      continue;
    Kernel &K =
        All.emplace_back(Kernel{&F, F.Targets & CudaDevice ? CudaDevice : Cpu});
    for (const Function *Work :
         F.Work ? P.bodies(F.Work) : ArrayRef<const Function *>())
      if (!K.Work && Work->Targets & K.RunsOn)
        K.Work = Work;
  }

  DenseSet<const Function *> Seen;
  std::vector<Kernel> Pending = All;
  while (!Pending.empty()) {
    const Function *F = Pending.back().Body;
    const Target On = Pending.back().RunsOn;
    Pending.pop_back();
    if (!Seen.insert(F).second)
      continue;
    Reached.insert(F->Symbol);
    for (const Node &N : F->Nodes)
      if (N.is(Op::Call) || N.is(Op::Construct))
        for (const Function *Callee : calleesOf(N, On))
          Pending.push_back({Callee, On});
  }
  findHostCode();
}

/// A CUDA file is only read for the host too where its text differs there.
static bool isReadForHost(const Program &P, const Function &F) {
  return F.Targets & (CudaHost | Cpu) || any_of(F.Jobs, [&](unsigned Job) {
           return none_of(P.bodies(F.Symbol), [&](const Function *Other) {
             return Other->Targets & CudaHost &&
                    binary_search(Other->Jobs, Job);
           });
         });
}

void Kernels::findHostCode() {
  std::vector<const Function *> Pending;
  for (const Function &F : P.functions())
    if (F.Targets & Cpu || !F.has(Function::ForDevice) ||
        Flow.hasUnseenCallers(F) ||
        (Flow.callersOf(F).empty() && !isKernel(F.Symbol)))
      Pending.push_back(&F);
  while (!Pending.empty()) {
    const Function *F = Pending.back();
    Pending.pop_back();
    const bool IsForHost =
        F->Targets & Cpu ||
        (!F->has(Function::OnlyForDevice) && isReadForHost(P, *F));
    if (!IsForHost || !HostCode.insert(F).second)
      continue;
    for (const Node &N : F->Nodes)
      if (N.isInvocation() && sidesCalling(N, OnHost) & OnHost)
        append_range(Pending, Flow.calleesOf(N));
  }
}

unsigned Kernels::sidesOf(const Function &F) const {
  const bool IsForGpu = F.Targets & CudaDevice &&
                        (F.has(Function::ForDevice) || runsInKernel(F.Symbol));
  return (IsForGpu ? OnGpu : 0) | (HostCode.contains(&F) ? OnHost : 0);
}

unsigned Kernels::sidesCalling(const Node &Invocation, unsigned Sides) const {
  if (!Invocation.is(Op::Launch))
    return Sides;
  const uint8_t Targets = P.functionOf(Invocation).Targets;
  const bool MayStay = Invocation.has(Node::OnHost) || Targets & Cpu;
  // A name for the host's back end need not mean it in every configuration.
  const bool MayLeave = Targets & (CudaHost | CudaDevice);
  return (MayStay ? Sides & OnHost : 0) |
         (MayLeave && Sides & OnGpu ? BothSides : 0);
}

SmallVector<const Function *, 1> Kernels::calleesOf(const Node &Invocation,
                                                    Target On) const {
  return filter_to_vector<1>(
      Flow.calleesOf(Invocation),
      [&](const Function *Callee) { return (Callee->Targets & On) != 0; });
}

} // namespace kerf
