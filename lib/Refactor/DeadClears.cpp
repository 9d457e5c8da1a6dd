#include "lib/Refactor/DeadClears.h"
#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Overwrites.h"
#include "lib/Analysis/Trace/Tracer.h"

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
    return all_of(Parts, [&](const Node &Part) { return onlyClears(A, Part); });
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
    return !Callees.empty() && all_of(Callees, [&](const Function *F) {
      return F->has(Function::Lambda) && onlyClears(A, F->body());
    });
  return storesConstant(N) || isPure(N) ||
         (N.is(Op::Return) && N.Size == 1 &&
          A.Device.isKernel(A.P.functionOf(N).Symbol));
}

static bool isClearingKernel(const Analyses &A, const Function &F) {
  return A.Device.isKernel(F.Symbol) && any_of(F.Nodes, storesConstant) &&
         onlyClears(A, F.body());
}

/// The outermost loop around \p Store that only clears; null if none does.
static const Node *clearingLoopOf(const Analyses &A, const Node &Store) {
  const Node *Loop = nullptr;
  for (const Node *N = &Store; N && onlyClears(A, *N);) {
    if (N->is(Op::Loop))
      Loop = N;
    const auto Callers = N->parent() ? ArrayRef<const Node *>()
                                     : A.Flow.callersOf(A.P.functionOf(*N));
    N = Callers.size() == 1 && Callers[0]->is(Op::Call) ? Callers[0]
                                                        : N->parent();
  }
  return Loop;
}

namespace {

class ClearFinder {
public:
  ClearFinder(const Workspace &A, bool OfCopies) : A(A), OfCopies(OfCopies) {}

  std::vector<DeadClear> run();

private:
  std::optional<DeadClear> asClear(const Node &N) const;
  const Trace &traceOf(const Function &Root);
  Proof prove(DeadClear &Found);
  std::optional<Verdict> judge(DeadClear &Found, const DeadClear &Twin,
                               const Function &Root,
                               ArrayRef<const Node *> Below);
  Verdict verdictOn(DeadClear &Found, const Event &Clear,
                    const Overwriting &Fate, const Function &Root) const;
  void addWayTo(DeadClear &Found, const Event &Access) const;

  const Workspace &A;
  bool OfCopies;
  DenseMap<const Function *, std::unique_ptr<Tracer>> Traces;
};

} // namespace

std::optional<DeadClear> ClearFinder::asClear(const Node &N) const {
  if (OfCopies)
    return N.is(Op::Copy) && N.detail<Ordering>() != Ordering::None
               ? std::optional(DeadClear{&N})
               : std::nullopt;
  if (N.is(Op::Fill) || (N.is(Op::Allocate) && N.has(Node::Initializes)))
    return DeadClear{&N};
  if (const auto Kernels = A.Flow.calleesOf(N);
      N.is(Op::Launch) && !Kernels.empty() &&
      all_of(Kernels,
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
static SmallVector<const Cell *, 2> objectsOf(const Analyses &A,
                                              const Event &E) {
  SmallVector<const Cell *, 2> Cells;
  if (E.At->is(Op::Copy) || E.At->is(Op::Fill) || E.At->is(Op::Atomic))
    Cells = A.Flow.targetsOf(
        E.At->child(E.At->is(Op::Copy) && E.Does == Event::Action::Read));
  else if (E.At->Size > 1 && E.At->child(0).isPlace())
    Cells = A.Flow.cellsOf(E.At->child(0));
  for (const Cell *&C : Cells)
    C = &C->root();
  return Cells;
}

/// What a clear that is dead in one trace assumes there.
Verdict ClearFinder::verdictOn(DeadClear &Found, const Event &Clear,
                               const Overwriting &Fate,
                               const Function &Root) const {
  Verdict All = Verdict::proved();
  for (const Node *Read : Fate.AssumedReads)
    All &= Verdict::assumes(
        formatv("the index of '{0}', which comes from data, always hits "
                "an element that has been overwritten",
                A.Source.flattened(Read->Text)));
  for (const Node *Launch : Fate.AssumedLaunches)
    All &= Verdict::assumes(
        (Launch ? Kernel{A.Flow.calleesOf(*Launch).front()}.describe()
                : "the kernel") +
        " is launched with a thread for each element");

  if (const std::string &Open = A.P.unit(Root.Jobs.front()).OpenBecause;
      Fate.Unwinds && !Open.empty())
    All &= Verdict::assumes("no code beyond the analysed files catches an "
                            "exception from " +
                            A.Source.placeOf(Fate.Unwinds->Text) + " (" + Open +
                            ")");

  const auto Cleared = objectsOf(A, Clear);
  bool ReliesOnFlow = false;
  const auto *Alias = find_if(Fate.MayAlias, [&](const Event *Read) {
    const Variable *Named = Read->On->whole().Declared;
    if (Named && !A.Uses.isAddressTaken(*Named))
      return false;
    ReliesOnFlow = true;
    const auto Others = objectsOf(A, *Read);
    return Cleared.empty() || Others.empty() ||
           any_of(Others,
                  [&](const Cell *C) { return is_contained(Cleared, C); });
  });
  if (Alias != Fate.MayAlias.end() && (*Alias)->On->whole().Declared &&
      !Cleared.empty())
    return Verdict::unknown("the buffer may be a variable that is read");
  if (Alias != Fate.MayAlias.end())
    All &= Verdict::assumes(
        formatv("what is read meanwhile, as by '{0}', does not overlap {1}",
                A.Source.flattened((*Alias)->At->Text),
                Found.Buffer ? inQuotes(Found.Buffer->Name) : "the buffer"));
  else if (ReliesOnFlow)
    Found.NeedsAllCallsOf.insert(&Root);
  return All;
}

void ClearFinder::addWayTo(DeadClear &Found, const Event &Access) const {
  Found.Accesses.insert(Access.At);
  for (const Inlined *Through = Access.Where.Call; Through;
       Through = Through->Outer)
    if (Found.Accesses.insert(Through->At))
      Found.Traced.insert_range(A.Flow.calleesOf(*Through->At));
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

/// Whether \p E is the write that \p Clear makes when \p Below lead to it.
static bool isWriteOf(const Event &E, const Node &Clear,
                      ArrayRef<const Node *> Below) {
  const Inlined *Call = E.Where.Call;
  const Node *Site = Clear.is(Op::Launch) && Call ? Call->At : E.At;
  if (E.Does != Event::Action::Write || Site != &Clear ||
      (Site != E.At && !storesConstant(*E.At)))
    return false;
  // The variable that gets the handle, or the status, is written there too.
  if (Site->is(Op::Allocate) ? !E.IsWhole : Site->is(Op::Fill) && E.Stored)
    return false;
  SmallVector<const Node *, 4> Way;
  for (Call = Site == E.At ? Call : Call->Outer; Call; Call = Call->Outer)
    Way.push_back(Call->At);
  return llvm::equal(Way, Below);
}

/// The loop, or the launch, clears as a whole.
static Overwriting fateOf(const Trace &T, const Event &E,
                          const DeadClear &Clear) {
  const bool IsLaunch = Clear.At->is(Op::Launch);
  const Node *Whole = IsLaunch ? rangeOf(*Clear.At) : Clear.Loop;
  const Iteration *Around = IsLaunch ? E.Where.In->Within : E.Where.Loop;
  const Fact *Path = IsLaunch ? E.Where.In->Path : E.Path;
  for (const Iteration *Loop = Around; Loop; Loop = Loop->Outer)
    if (Loop->Loop == Whole)
      std::tie(Around, Path) = std::pair(Loop->Outer, Loop->Before);
  return isWorthClearing(E) ? fateOf(T, E, Around, Path) : Overwriting();
}

/// Nothing for a clear that outlasts \p Root, and is judged in its callers.
std::optional<Verdict> ClearFinder::judge(DeadClear &Found,
                                          const DeadClear &Twin,
                                          const Function &Root,
                                          ArrayRef<const Node *> Below) {
  // Each caller costs a trace, and clears seldom outlast so many.
  constexpr size_t DeepestCall = 4;
  Verdict MayBeRead = Verdict::unknown("the clear may be read");
  auto AskCallers = [&]() -> std::optional<Verdict> {
    if (A.Flow.callersOf(Root).empty())
      return MayBeRead;
    if (Below.size() < DeepestCall)
      return std::nullopt;
    A.Effort.reached(EffortLimit::CallPaths, Twin.At->Text);
    return MayBeRead;
  };
  if (!A.Device.isKernel(Root.Symbol) && A.Device.runsInKernel(Root.Symbol))
    return AskCallers();

  const Trace &T = traceOf(Root);
  Found.Traced.insert(&Root);
  Verdict All = Verdict::proved();
  bool IsMet = false, Outlasts = false;
  for (const Event &E : T.Events) {
    if (!isWriteOf(E, *Twin.At, Below))
      continue;
    IsMet = true;
    const Overwriting Fate = fateOf(T, E, Twin);
    if (Fate.Is == Overwriting::TooBusy)
      A.Effort.reached(EffortLimit::BufferAccesses, Twin.At->Text);
    if (Fate.Is < Overwriting::Outlasts)
      return MayBeRead;
    if (Fate.Is == Overwriting::Outlasts ||
        (Fate.Unwinds && mayBeCaught(A, Root))) {
      Outlasts = true;
      continue;
    }
    const Node *Made = E.On->whole().MadeAt;
    Found.MayBeOnHost |= Made && Made->detail<Memory>() == Memory::Device
                             ? Made->has(Node::OnHost)
                             : A.P.has(PinsMemory);
    Found.Buffer = Found.Buffer ? Found.Buffer : variableOf(*E.On);
    Found.Writes.insert_range(Fate.Writes);
    Found.AssumedReads.insert_range(Fate.AssumedReads);
    All &= verdictOn(Found, E, Fate, Root);
    for (const Event &Other : T.Events)
      if (Other.On == E.On)
        addWayTo(Found, Other);
    if (E.Where.In && !E.Where.In->Threads.empty() &&
        A.Device.isKernel(Root.Symbol))
      Found.NeedsAllCallsOf.insert(&Root);
  }
  if (!IsMet)
    return Verdict::unknown("the trace does not reach the clear");
  return Outlasts ? AskCallers() : All;
}

Proof ClearFinder::prove(DeadClear &Found) {
  return joinTwins(A, *Found.At, [&](const Node &N) {
    const std::optional<DeadClear> Twin = asClear(N);
    // All that a macro expands to has one text, which no fix edits.
    if (!Twin)
      return Verdict::provedIf(!Found.At->isSpelled(), "it is not a clear");
    return alongCallPaths(
        A, N,
        [&](const Function &Root, ArrayRef<const Node *> Below) {
          return judge(Found, *Twin, Root, Below);
        },
        Found.NeedsAllCallsOf);
  });
}

std::vector<DeadClear> ClearFinder::run() {
  std::set<std::pair<Span, Op>> Tried;
  std::vector<DeadClear> All;
  for (const Function &F : A.P.functions()) {
    if (A.Device.sidesOf(F) == 0)
      continue;
    for (const Node &N : F.Nodes) {
      std::optional<DeadClear> Found = asClear(N);
      if (!Found || !Tried.emplace(N.Text, N.Kind).second)
        continue;
      Found->Grounds = prove(*Found);
      if (!Found->Grounds.isUnknown() && !Found->Writes.empty())
        All.push_back(std::move(*Found));
    }
  }
  return All;
}

std::vector<DeadClear> findDeadClears(const Workspace &W) {
  return ClearFinder(W, /*OfCopies=*/false).run();
}

std::vector<DeadClear> findDeadCopies(const Workspace &W) {
  return ClearFinder(W, /*OfCopies=*/true).run();
}

} // namespace kerf
