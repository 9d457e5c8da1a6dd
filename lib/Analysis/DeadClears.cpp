#include "lib/Analysis/DeadClears.h"
#include "lib/Analysis/Launches.h"
#include "lib/Analysis/Overwrites.h"
#include "lib/Analysis/Structure.h"
#include "lib/Analysis/Tracer.h"

namespace kerf {

static bool storesConstant(const Node &N) {
  if (!N.is(Op::Assign) || !isPure(N.child(0)))
    return false;
  const Node *Place = &N.child(0);
  while (Place->is(Op::Field))
    Place = &Place->child(0);
  return Place->is(Op::Element) && Place->numChildren() > 1 &&
         (N.child(1).is(Op::Constant) || N.child(1).is(Op::Zero));
}

/// Whether all that the statement leaves behind is constants in arrays.
static bool onlyClears(const Analyses &A, const Node &N) {
  auto All = [&](auto Parts) {
    return llvm::all_of(Parts,
                        [&](const Node &Part) { return onlyClears(A, Part); });
  };
  if (N.is(Op::Loop)) {
    const LoopParts Parts(N);
    const std::optional<CountedLoop> Counted = asCountedLoop(N);
    return Counted && Counted->Step == &Parts.Step &&
           isPure(Parts.Step.child(1)) && isPure(Parts.Condition) &&
           onlyClears(A, Parts.Body) &&
           (onlyClears(A, Parts.Init) ||
            (Counted->Start && Counted->Start->parent() == &Parts.Init &&
             isPure(*Counted->Start))) &&
           isDeadAfter(N, A.Uses.seenFrom(N, Counted->Counter));
  }
  if (N.is(Op::Block) || N.is(Op::If) || N.is(Op::Declare))
    return All(N.children());
  // The body of a range that the threads of a team share out.
  if (const auto Callees = A.Flow.calleesOf(N); N.is(Op::Call) && rangeOf(N))
    return !Callees.empty() && llvm::all_of(Callees, [&](const Function *F) {
      return F->has(Function::Lambda) && onlyClears(A, F->body());
    });
  return storesConstant(N) || isPure(N) ||
         (N.is(Op::Return) && N.Size == 1 &&
          A.Device.isKernel(A.P.functionOf(N).Symbol));
}

static bool isClearingKernel(const Analyses &A, const Function &F) {
  return A.Device.isKernel(F.Symbol) && llvm::any_of(F.Nodes, storesConstant) &&
         onlyClears(A, F.body());
}

/// The outermost loop around \p Store that only clears; null if none does.
static const Node *clearingLoopOf(const Analyses &A, const Node &Store) {
  const Node *Loop = nullptr;
  for (const Node *N = &Store; N && onlyClears(A, *N);) {
    if (N->is(Op::Loop))
      Loop = N;
    const auto Callers = N->parent() ? llvm::ArrayRef<const Node *>()
                                     : A.Flow.callersOf(A.P.functionOf(*N));
    N = Callers.size() == 1 && Callers[0]->is(Op::Call) ? Callers[0]
                                                        : N->parent();
  }
  return Loop;
}

namespace {

class ClearFinder {
public:
  explicit ClearFinder(const Analyses &A) : A(A) {}

  std::vector<DeadClear> run();

private:
  using Calls = llvm::SmallVector<const Node *, 4>;

  std::optional<DeadClear> asClear(const Node &N) const;
  const Trace &traceOf(const Function &Root);
  bool prove(DeadClear &Found, const Function &In, const Calls &Below);
  Overwriting::Fate judge(DeadClear &Found, const Function &Root,
                          const Calls &Below);
  void addAliases(DeadClear &Found, const Event &Clear, const Overwriting &Fate,
                  const Function &Root) const;

  void addWayTo(DeadClear &Found, const Event &Access) const;

  const Analyses &A;
  llvm::DenseMap<const Function *, std::unique_ptr<Tracer>> Traces;
};

} // namespace

std::optional<DeadClear> ClearFinder::asClear(const Node &N) const {
  if (N.is(Op::Fill) || (N.is(Op::Allocate) && N.has(Node::Initializes)))
    return DeadClear{&N};
  if (const auto Kernels = A.Flow.calleesOf(N);
      N.is(Op::Launch) && !Kernels.empty() &&
      llvm::all_of(Kernels,
                   [&](const Function *F) { return isClearingKernel(A, *F); }))
    return DeadClear{&N};
  if (!storesConstant(N))
    return std::nullopt;
  const Function &In = A.P.functionOf(N);
  const Node *Loop =
      A.Device.runsInKernel(In.Symbol) && !isClearingKernel(A, In)
          ? clearingLoopOf(A, N)
          : nullptr;
  return Loop ? std::optional(DeadClear{&N, Loop}) : std::nullopt;
}

/// A launch that stands for all, as they agree on the size of a block.
static const Node *typicalLaunchOf(const Analyses &A, const Function &Body) {
  const auto Launches = launchesOf(A, {&Body});
  for (const Node *Launch : Launches)
    for (unsigned Axis = 0; Axis != UnknownAxis; ++Axis)
      if (fixedSizeOf(A, *Launch, SecondPart, Axis) !=
          fixedSizeOf(A, *Launches[0], SecondPart, Axis))
        return nullptr;
  return Launches.empty() || A.Flow.hasUnseenCallers(Body) ? nullptr
                                                           : Launches[0];
}

const Trace &ClearFinder::traceOf(const Function &Root) {
  constexpr size_t MostKept = 8;
  if (!Traces.contains(&Root) && Traces.size() == MostKept)
    Traces.clear();
  std::unique_ptr<Tracer> &Known = Traces[&Root];
  if (!Known && A.Device.isKernel(Root.Symbol))
    Known = std::make_unique<Tracer>(
        A, Root, Root.Targets & CudaDevice ? CudaDevice : Cpu, true,
        typicalLaunchOf(A, Root));
  else if (!Known)
    Known = std::make_unique<Tracer>(A, Root, hostSideOf(Root), false);
  return Known->partialTrace();
}

/// The whole objects that an access may touch; none if that is not known.
static llvm::SmallVector<const Cell *, 2> objectsOf(const Analyses &A,
                                                    const Event &E) {
  llvm::SmallVector<const Cell *, 2> Cells;
  if (E.At->is(Op::Copy) || E.At->is(Op::Fill) || E.At->is(Op::Atomic))
    Cells = A.Flow.targetsOf(
        E.At->child(E.At->is(Op::Copy) && E.Does == Event::Action::Read));
  else if (E.At->Size > 1 && E.At->child(0).isPlace())
    Cells = A.Flow.cellsOf(E.At->child(0));
  for (const Cell *&C : Cells)
    C = &C->root();
  return Cells;
}

void ClearFinder::addAliases(DeadClear &Found, const Event &Clear,
                             const Overwriting &Fate,
                             const Function &Root) const {
  const auto Cleared = objectsOf(A, Clear);
  for (const Event *Read : Fate.MayAlias) {
    const auto Others = objectsOf(A, *Read);
    if (Cleared.empty() || Others.empty() ||
        llvm::any_of(Others, [&](const Cell *C) {
          return llvm::is_contained(Cleared, C);
        }))
      Found.AssumedApart.insert(Read->At);
    else
      Found.LeansOnCallersOf.insert(&Root);
  }
}

void ClearFinder::addWayTo(DeadClear &Found, const Event &Access) const {
  for (const Inlined *Through = Access.Where.Call; Through;
       Through = Through->Outer)
    Found.Traced.insert_range(A.Flow.calleesOf(*Through->At));
  for (const Node &N : Access.At->subtree())
    if (const Variable *V = N.is(Op::Variable) || N.is(Op::Field)
                                ? A.P.variable(N.Ref)
                                : nullptr;
        V && V->NameText && (V->Repr == Scalar::Pointer || V->Length != 0)) {
      Found.Names.insert(V);
      return;
    }
}

/// A compiler keeps a small array in registers, and drops its dead stores.
static bool isWorthClearing(const Event &Clear) {
  constexpr int64_t MostRegisters = 32;
  const Object &Buffer = *Clear.On;
  if (Buffer.Belongs == Object::Owner::Thread)
    return Clear.Where.In && Buffer.Extent &&
           Buffer.Extent->Constant > MostRegisters;
  return Clear.Where.In || !Clear.At->is(Op::Fill) ||
         Clear.At->detail<Ordering>() != Ordering::None;
}

Overwriting::Fate ClearFinder::judge(DeadClear &Found, const Function &Root,
                                     const Calls &Below) {
  const Trace &T = traceOf(Root);
  Overwriting::Fate Worst =
      T.IsComplete ? Overwriting::Dead : Overwriting::Seen;
  bool IsMet = false;
  for (const Event &E : T.Events) {
    const Inlined *Call = E.Where.Call;
    const Node *Site = Found.At->is(Op::Launch) && Call ? Call->At : E.At;
    if (E.Does != Event::Action::Write || Site != Found.At ||
        (Site != E.At && !storesConstant(*E.At)))
      continue;
    // The variable that gets the handle, or the status, is written there too.
    if (Site->is(Op::Allocate) ? !E.IsWhole : Site->is(Op::Fill) && E.Stored)
      continue;
    Calls Way;
    for (Call = Site == E.At ? Call : Call->Outer; Call; Call = Call->Outer)
      Way.push_back(Call->At);
    if (Way != Below)
      continue;

    // The loop, or the launch, clears as a whole.
    const Node *Whole =
        Found.At->is(Op::Launch) ? rangeOf(*Found.At) : Found.Loop;
    const Trip *Around = E.Where.Loop;
    const Fact *Path = E.Path;
    if (Found.At->is(Op::Launch))
      std::tie(Around, Path) = std::pair(E.Where.In->Within, E.Where.In->Path);
    for (const Trip *Loop = Around; Loop; Loop = Loop->Outer)
      if (Loop->Loop == Whole)
        std::tie(Around, Path) = std::pair(Loop->Outer, Loop->Before);

    const Overwriting Fate =
        isWorthClearing(E) ? fateOf(T, E, Around, Path) : Overwriting();
    Worst = std::exchange(IsMet, true) ? std::min(Worst, Fate.Is) : Fate.Is;
    if (Fate.Is != Overwriting::Dead)
      continue;
    Found.Buffer = Found.Buffer ? Found.Buffer : variableOf(*E.On);
    Found.Writes.insert_range(Fate.Writes);
    Found.AssumedReads.insert_range(Fate.AssumedReads);
    Found.AssumedLaunches.insert_range(Fate.AssumedLaunches);
    addAliases(Found, E, Fate, Root);
    for (const Event &Other : T.Events)
      if (Other.On == E.On)
        addWayTo(Found, Other);
    if (E.Where.In && !E.Where.In->Threads.empty() &&
        A.Device.isKernel(Root.Symbol))
      Found.LeansOnCallersOf.insert(&Root);
  }
  Found.Traced.insert(&Root);
  return Worst;
}

/// Host code reads device code too, but never runs it.
static bool isOtherSide(const Analyses &A, const Function &F) {
  return F.Targets == CudaHost && A.Device.runsInKernel(F.Symbol) &&
         A.P.bodies(F.Symbol).size() > 1;
}

/// A clear that outlasts its function is judged in each of the callers.
bool ClearFinder::prove(DeadClear &Found, const Function &In,
                        const Calls &Below) {
  constexpr size_t DeepestCall = 4, MostCallers = 8;
  if (A.Device.isKernel(In.Symbol) || !A.Device.runsInKernel(In.Symbol))
    if (const Overwriting::Fate Fate = judge(Found, In, Below);
        Fate != Overwriting::Outlasts)
      return Fate == Overwriting::Dead;

  const llvm::ArrayRef<const Node *> Callers = A.Flow.callersOf(In);
  if (Callers.empty() || Callers.size() > MostCallers ||
      Below.size() == DeepestCall || A.Flow.hasUnseenCallers(In))
    return false;
  Found.LeansOnCallersOf.insert(&In);
  return llvm::all_of(Callers, [&](const Node *Call) {
    Calls Longer = Below;
    Longer.push_back(Call);
    const Function &Caller = A.P.functionOf(*Call);
    return isOtherSide(A, Caller) || prove(Found, Caller, Longer);
  });
}

std::vector<DeadClear> ClearFinder::run() {
  // The same text must be dead in every instance and configuration.
  std::map<std::pair<Span, Op>, std::optional<DeadClear>> ByText;
  for (const Function &F : A.P.functions()) {
    if (isOtherSide(A, F))
      continue;
    for (const Node &N : F.Nodes) {
      const std::optional<DeadClear> Clear = asClear(N);
      if (!Clear)
        continue;
      std::optional<DeadClear> &Found =
          ByText.try_emplace({N.Text, N.Kind}, Clear).first->second;
      if (!Found)
        continue;
      std::tie(Found->At, Found->Loop) = std::pair(Clear->At, Clear->Loop);
      if (!prove(*Found, F, {}))
        Found.reset();
    }
  }

  std::vector<DeadClear> All;
  for (std::optional<DeadClear> &Found : llvm::make_second_range(ByText)) {
    auto IsOtherwiseUsed = [&](const Function *Twin) {
      return !isOtherSide(A, *Twin) &&
             llvm::any_of(Twin->Nodes,
                          [&](const Node &N) {
                            return N.Text == Found->At->Text && N.Size > 1 &&
                                   !N.has(Node::Implicit);
                          }) &&
             llvm::none_of(Twin->Nodes, [&](const Node &N) {
               return N.Text == Found->At->Text && asClear(N);
             });
    };
    if (Found && !Found->Writes.empty() &&
        llvm::none_of(A.Uses.twinsOf(A.P.functionOf(*Found->At)),
                      IsOtherwiseUsed))
      All.push_back(std::move(*Found));
  }
  return All;
}

std::vector<DeadClear> findDeadClears(const Analyses &A) {
  return ClearFinder(A).run();
}

} // namespace kerf
