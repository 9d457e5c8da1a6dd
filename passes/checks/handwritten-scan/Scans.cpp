#include "passes/checks/handwritten-scan/Scans.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Tracer.h"

namespace kerf {

static const Node *loopAround(const Node &Launch) {
  const Node *Loop = Launch.is(Op::Launch) ? &statementOf(Launch) : &Launch;
  while (Loop &&
         (!Loop->is(Op::Loop) || (LoopParts(*Loop).Condition.is(Op::Constant) &&
                                  !LoopParts(*Loop).Condition.Ref)))
    Loop = Loop->parent();
  return Loop;
}

static bool isLibraryScan(const Node &N) {
  return N.is(Effect::Scan) ||
         (N.is(Op::Launch) && any_of(N.subtree(), [](const Node &Part) {
            return Part.is(Op::LastPass);
          }));
}

/// Whether \p Counter chooses the memory that \p N works on.
static bool choosesMemory(const Analyses &A, const Node &N, Id Counter,
                          bool IsAddress, unsigned Depth = 0) {
  constexpr unsigned DeepestDefinition = 4;
  auto Chooses = [&](const Node &Part, bool InAddress) {
    return choosesMemory(A, Part, Counter, InAddress,
                         Depth + !N.contains(Part));
  };
  if (Depth > DeepestDefinition)
    return false;
  if (N.is(Op::Variable)) {
    const Node *Definition = A.Uses.definitionOf(N.Ref, N);
    return N.Ref == Counter ? IsAddress
                            : Definition && Chooses(*Definition, IsAddress);
  }
  if (N.is(Op::Closure))
    return any_of(A.Uses.bodiesOf(N),
                  [&](const Function *F) { return Chooses(F->body(), false); });
  const bool MakesAddress =
      N.is(Op::Element) ||
      (N.Repr == Scalar::Pointer && (N.is(Op::Binary) || N.is(Op::Opaque)));
  return any_of(N.children(), [&](const Node &Part) {
    return Chooses(Part, IsAddress || MakesAddress);
  });
}

/// The loop that does nothing on the device but \p Call, each time on another
/// array; null if there is none.
static const Node *batchAround(const Analyses &A, const Node &Call) {
  const Node *Loop = loopAround(Call);
  const std::optional<CountedLoop> Counted =
      Loop ? asCountedLoop(*Loop) : std::nullopt;
  if (!Counted || !choosesMemory(A, Call, Counted->Counter, false))
    return nullptr;
  return none_of(Loop->subtree(),
                 [&](const Node &N) {
                   return N.is(Op::Launch) && N.Text != Call.Text;
                 })
             ? Loop
             : nullptr;
}

namespace {

class ScanFinder {
public:
  ScanFinder(const Analyses &A, ArrayRef<Scan> InKernels)
      : A(A), InKernels(InKernels) {}

  std::vector<Scan> run() &&;

private:
  bool isWorthTracing(const Function &F) const;
  void addParts(const Function &Kernel);
  void searchHost(const Function &F);
  void searchBatches(const Function &F);

  const Analyses &A;
  ArrayRef<Scan> InKernels;
  std::vector<Scan> OnHost;
  /// What scans in each such kernel.
  DenseMap<Id, const Node *> Scanning;
  /// The kernels that are one part of a scan in OnHost.
  DenseSet<Id> Parts;
};

} // namespace

/// The stride of a scan may be a loop's on the host.
static bool isInDoublingLoop(const Node &Launch) {
  const Node *Loop = loopAround(Launch);
  const std::optional<CountedLoop> Counted =
      Loop ? asCountedLoop(*Loop) : std::nullopt;
  return Counted && !Counted->Step->is(Operator::Add) &&
         !Counted->Step->is(Operator::Subtract);
}

bool ScanFinder::isWorthTracing(const Function &F) const {
  unsigned Launches = 0;
  bool Scans = false;
  for (const Node &N : F.Nodes) {
    if (!N.is(Op::Launch))
      continue;
    if (isInDoublingLoop(N))
      return true;
    ++Launches;
    Scans |= any_of(A.Flow.calleesOf(N), [&](const Function *K) {
      return Scanning.contains(K->Symbol);
    });
  }
  return Scans && Launches > 1;
}

/// To the last scan of the host.
void ScanFinder::addParts(const Function &Kernel) {
  Parts.insert(Kernel.Symbol);
  std::vector<Scan> &Own = OnHost.back().Parts;
  for (const Scan &Inner : InKernels)
    if (Inner.In.Body->Symbol == Kernel.Symbol &&
        none_of(Own, [&](const Scan &Had) {
          return Had.At->Text == Inner.At->Text;
        }))
      Own.push_back(Inner);
}

/// The field that held the pointer to \p Array; 0 if none. Each read of a field
/// that others may reach yields another object, so this tells more.
static Id holderOf(const Object &Array) {
  const Unknown *Pointer = Array.Address ? Array.Address->bare() : nullptr;
  return Pointer && Pointer->Made.From ? Pointer->Made.From->Part : 0;
}

void ScanFinder::searchHost(const Function &F) {
  const Tracer Traced(A, F, hostSideOf(F), /*IsKernel=*/false);
  const Trace &T = Traced.partialTrace();
  const Target On = hostSideOf(F) == Cpu ? Cpu : CudaDevice;
  auto EventsOf = [&](const Run &R) {
    return ArrayRef(T.Events).take_front(R.EndEvent).drop_front(R.FirstEvent);
  };

  size_t Done = 0;
  for (const ScanStep &Step : scansIn(T))
    if (F.body().contains(*Step.At))
      OnHost.push_back(
          {Step.Form, Step.At, Step.Addition, Step.Down, {Step.In->Body, On}});
  for (const Run *First : T.Runs) {
    if (!Scanning.contains(First->Body->Symbol) || First->FirstEvent < Done)
      continue;
    DenseSet<const Object *> Scanned;
    DenseSet<Id> Holders;
    for (const Event &E : EventsOf(*First))
      if (E.Stored && E.On->Belongs != Object::Owner::Block) {
        Scanned.insert(E.On);
        Holders.insert(holderOf(*E.On));
      }
    Holders.erase(0);
    const auto Last = find_if(T.Runs, [&](const Run *Later) {
      return Later->FirstEvent >= First->EndEvent &&
             any_of(EventsOf(*Later), [&](const Event &E) {
               return E.Stored &&
                      (Scanned.contains(E.On) ||
                       Holders.contains(holderOf(*E.On))) &&
                      addsSharedTotal(E);
             });
    });
    if (Last == T.Runs.end())
      continue;
    OnHost.push_back({ScanForm::Launches,
                      First->Launch,
                      Scanning[First->Body->Symbol],
                      (*Last)->Launch,
                      {First->Body, On}});
    Done = (*Last)->EndEvent;
    for (const Run *Between : T.Runs)
      if (First->FirstEvent <= Between->FirstEvent && Between->EndEvent <= Done)
        addParts(*Between->Body);
  }
}

void ScanFinder::searchBatches(const Function &F) {
  for (const Node &N : F.Nodes) {
    const auto Kernels =
        N.is(Op::Launch) ? A.Flow.calleesOf(N) : ArrayRef<const Function *>();
    const Node *ByHand =
        Kernels.empty() ? nullptr : Scanning.lookup(Kernels[0]->Symbol);
    if (const Node *Loop =
            ByHand || isLibraryScan(N) ? batchAround(A, N) : nullptr) {
      OnHost.push_back(
          {ScanForm::Batch, &N, ByHand, Loop, {ByHand ? Kernels[0] : nullptr}});
      if (ByHand)
        addParts(*Kernels[0]);
    }
  }
}

std::vector<Scan> ScanFinder::run() && {
  for (const Scan &Each : InKernels)
    Scanning.try_emplace(Each.In.Body->Symbol, Each.At);
  for (const Function &F : A.P.functions()) {
    if (A.Device.runsInKernel(F.Symbol))
      continue;
    searchBatches(F);
    if (isWorthTracing(F))
      searchHost(F);
  }
  copy_if(InKernels, std::back_inserter(OnHost), [&](const Scan &Each) {
    return !Parts.contains(Each.In.Body->Symbol);
  });
  return std::move(OnHost);
}

std::vector<Scan> findScansInKernel(const Analyses &A,
                                    const KernelTrace &Traced) {
  std::vector<Scan> All;
  for (const ScanStep &Step : scansIn(Traced.Steps))
    All.push_back({Step.Form, Step.At, Step.Addition, Step.Down, Traced.Of});
  return All;
}

std::vector<Scan> findScans(const Analyses &A, ArrayRef<Scan> InKernels) {
  return ScanFinder(A, InKernels).run();
}

} // namespace kerf
