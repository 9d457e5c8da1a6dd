#include "lib/Refactor/HostLoop.h"
#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"

namespace kerf {

namespace tok = clang::tok;

HostLoop::HostLoop(const Workspace &W, const Node &Loop)
    : W(W), Loop(Loop), Does(effectsOf(W, Loop, /*IsInKernel=*/false)) {}

bool HostLoop::launches() const {
  return Does.findOnHost([](const Node &N) { return N.is(Op::Launch); });
}

bool HostLoop::launchesOnGpu() const {
  return Does.findOnHost([&](const Node &N) {
    return N.is(Op::Launch) && !N.has(Node::OnHost) &&
           !(W.P.functionOf(N).Targets & Cpu);
  });
}

bool HostLoop::isTimedRepetition() const {
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  const Function &In = W.P.functionOf(Loop);
  return Counted &&
         none_of(W.Uses.of(Counted->Counter),
                 [&](const Node *Use) {
                   return LoopParts(Loop).Body.contains(*Use);
                 }) &&
         any_of(In.Nodes, [](const Node &N) {
           return N.is(Purpose::Clock) || N.is(Purpose::EventWait);
         });
}

void HostLoop::requireSeen(FixBuilder &Out) const {
  // Without a call, a subscript, a store or a jump, a branch only declares
  // something.
  requireCodeSeen(
      Loop.Text, Does.Reached.getArrayRef(),
      [](const RawToken &Each) {
        return is_contained(
            {tok::l_paren, tok::l_square, tok::equal, tok::semi}, Each.Kind);
      },
      Out);
  requireClosedProgram(W.P.functionOf(Loop), Out);
  Out.addSubject(Loop.Text);
}

/// Whether the host can reach some memory that queued work uses.
static bool sharesMemory(const Workspace &W) {
  return W.P.has(PinsMemory) || any_of(W.P.functions(), [](const Function &F) {
           return any_of(F.Nodes, [](const Node &N) {
             return (N.is(Op::Allocate) && N.has(Node::OnHost)) ||
                    (N.is(Op::Launch) && !showsShape(N));
           });
         });
}

Verdict HostLoop::onMemory() const {
  const bool IsShared = sharesMemory(W);
  const bool KernelsStray = any_of(Does.Accesses, [&](const Access &Each) {
    return Each.IsInKernel && objectsOf(W, *Each.Through).Varies;
  });
  const auto IsInKernel = [&](const Node *N) {
    return W.Device.sidesOf(W.P.functionOf(*N)) == Kernels::OnGpu;
  };
  Verdict All = Verdict::proved();
  for (const auto &[At, Through, Writes, OnDevice] : Does.Accesses) {
    const bool IsQueued = ((At->is(Op::Copy) || At->is(Op::Fill)) &&
                           At->detail<Ordering>() != Ordering::None) ||
                          (At->is(Op::Release) &&
                           At->detail<Releasing>() == Releasing::WithStatus);
    if (OnDevice || IsQueued)
      continue;
    const Value Objects = objectsOf(W, *Through);
    const bool IsStray = Objects.Varies || Objects.isEmpty();
    if ((IsStray && IsShared) ||
        any_of(Objects.Targets, [&](const Cell *Target) {
          const Cell &Whole = Target->root();
          if (Whole.Declared && Whole.Declared->Space == Memory::Device)
            return true;
          if (Whole.Kind == Cell::Origin::Heap)
            return IsShared || any_of(Whole.Reads, IsInKernel) ||
                   any_of(Whole.Writes, [&](const Write &Each) {
                     return IsInKernel(Each.At);
                   });
          // A reduction leaves its result in a variable, but blocks until then.
          return Whole.Escaped && W.P.has(PinsMemory);
        }))
      return Verdict::unknown("the host may use the device's results at " +
                              W.Source.placeOf(At->Text));
    if (IsStray && KernelsStray && All.isProved())
      All =
          Verdict::assumes("no kernel uses the memory that the host does at " +
                           W.Source.placeOf(At->Text));
  }
  return All;
}

static const Node *queueOf(const Node &Work) {
  const Node *Configure = Work.is(Op::Launch) ? configurationOf(Work) : nullptr;
  return (Configure ? *Configure : Work).stream();
}

Verdict HostLoop::onQueues(const Node &Wait) const {
  const Node *Own = Wait.stream();
  SmallVector<const Node *> Queues;
  for (const auto &[At, IsInKernel] : Does.Operations)
    if (!IsInKernel &&
        (At->is(Op::Launch) || ((At->is(Op::Copy) || At->is(Op::Fill)) &&
                                At->detail<Ordering>() != Ordering::None)))
      Queues.push_back(queueOf(*At));
  const auto IsSame = [&](const Node *One, const Node *Other) {
    return !One || !Other ? One == Other
                          : isSameExpression(*One, *Other) &&
                                seemsInvariant(W, *One, Loop);
  };
  if (!all_of(Queues,
              [&](const Node *Each) { return IsSame(Each, Queues.front()); }))
    return Verdict::unknown("the loop uses several queues");
  if (Own && !Queues.empty() && Queues.front() && !IsSame(Own, Queues.front()))
    return Verdict::unknown("the wait is for another queue");
  if (Own && !Queues.empty() && Queues.front())
    return Verdict::proved();
  return W.P.has(MakesStream) || W.P.has(NamesStream)
             ? Verdict::assumes(
                   "the wait does not order the work of another stream")
             : Verdict::proved();
}

Verdict HostLoop::canDoWithout(const Node &Wait) const {
  const Node *Needs =
      Does.Unfollowed ? Does.Unfollowed : Does.findOnHost([](const Node &N) {
        return N.runsUnseenCode() || N.is(Purpose::Clock) ||
               N.is(Purpose::DeviceState);
      });
  if (Needs)
    return Verdict::unknown("the call at " + W.Source.placeOf(Needs->Text) +
                            " may need the wait");
  // What a kernel prints is kept in a small buffer until the host waits.
  if (any_of(Does.Operations, [](const Operation &Each) {
        return Each.IsInKernel && Each.At->is(Effect::Print);
      }))
    return Verdict::unknown("a kernel prints");
  if (!OnMemory)
    OnMemory = onMemory();
  Verdict All = *OnMemory;
  All &= onQueues(Wait);
  if (isUsed(Wait) ||
      Does.findOnHost([](const Node &N) { return N.is(Purpose::ErrorQuery); }))
    All &= Verdict::assumes(
        "a kernel's error may be noticed later than it is now");
  if (W.P.has(CatchesExceptions) &&
      Does.findOnHost([](const Node &N) { return N.has(Throws); }))
    All &= Verdict::assumes(
        "no handler of an exception from the loop needs the device to be idle");
  return All;
}

Verdict HostLoop::leavesAlone(const Node &PlaceOrPointer,
                              const Node &Except) const {
  const Value Objects = objectsOf(W, PlaceOrPointer);
  if ((Objects.Varies ||
       any_of(Objects.Targets,
              [](const Cell *C) { return C->root().Escaped; })) &&
      (Does.Unfollowed || Does.find(std::mem_fn(&Node::runsUnseenCode))))
    return Verdict::unknown("code that kerf does not see may change it");
  Verdict All = Verdict::provedIf(!Does.Unfollowed,
                                  "kerf cannot follow all calls of the loop");
  for (const Access &Each : Does.Accesses) {
    const Overlap Found = Each.Writes && !Except.contains(*Each.At)
                              ? overlapOf(W, *Each.Through, PlaceOrPointer)
                              : Overlap::None;
    if (Found == Overlap::Possible)
      return Verdict::unknown("the loop may change it");
    if (Found == Overlap::Unlikely && All.isProved())
      All = Verdict::assumes(formatv("the store at {0} does not change '{1}'",
                                     W.Source.placeOf(Each.At->Text),
                                     W.Source.flattened(PlaceOrPointer.Text)));
  }
  return All;
}

Verdict HostLoop::keeps(const Node &Value, const Node &Except) const {
  Verdict All = Verdict::proved();
  if (Value.is(Op::Constant))
    return All;
  if (Value.is(Op::Variable)) {
    const Variable *V = W.P.variable(Value.Ref);
    return Verdict::provedIf(
        V && !Loop.Text.contains(V->NameText) && !V->has(Variable::Unstable) &&
            (W.Uses.isAddressTaken(*V) || V->Kind == Storage::Static ||
             none_of(W.Uses.seenFrom(Loop, V->Symbol),
                     [&](const Node *Use) {
                       return Use->isPlace() && !isOnlyRead(*Use) &&
                              (Loop.contains(*Use) ||
                               W.P.functionOf(*Use).has(Function::Lambda));
                     })),
        "it varies");
  }
  if (Value.is(Op::Load) ||
      (Value.is(Purpose::Bookkeeping) && Value.numChildren() == 1 &&
       Value.child(0).Repr == Scalar::Pointer))
    All &= leavesAlone(Value.child(0), Except);
  else if (!Value.isPlace() && !Value.is(Effect::None) &&
           !is_contained({Op::AddressOf, Op::Decay, Op::Unary, Op::Binary,
                          Op::Convert, Op::Select, Op::Extent, Op::Stream,
                          Op::Label, Op::Zero},
                         Value.Kind))
    return Verdict::unknown("it varies");
  for (const Node &Part : Value.children())
    All &= keeps(Part, Except);
  return All;
}

Proof RepeatedPlace::join(
    function_ref<Verdict(const HostLoop &, const Node &)> Judge) const {
  return joinTwins(In->W, *At, [&](const Node &Twin) {
    // A macro may spell other nodes of its kind.
    if (Twin.Detail != At->Detail ||
        (Twin.is(Op::Opaque) && Twin.Ref != At->Ref))
      return Verdict::provedIf(!At->isSpelled(), "the instances differ");
    const Node *Loop = twinAround(Twin, *By.Loop);
    if (!Loop || !runsOnEachTrip(Twin, *Loop))
      return Verdict::unknown("the instances differ");
    return Loop == By.Loop ? Judge(*In, Twin)
                           : Judge(HostLoop(In->W, *Loop), Twin);
  });
}

/// Whether each call of the function of \p N runs it, unless the call has
/// nothing to do.
static bool isOnMainPath(const Node &N) {
  const Node &Region = regionOf(N);
  return !Region.parent() && std::none_of(&Region, &N, [](const Node &Earlier) {
    return Earlier.is(Op::Return) && Earlier.Size > 1;
  });
}

std::vector<RepeatedPlace>
findRepeated(const Workspace &W, function_ref<bool(const Node &)> IsWanted) {
  DenseMap<const Node *, std::shared_ptr<const HostLoop>> Loops;
  std::vector<RepeatedPlace> All;
  for (const Function &F : W.P.functions()) {
    if (!(W.Device.sidesOf(F) & Kernels::OnHost) ||
        W.Device.runsInKernel(F.Symbol) || F.has(Function::Unstructured))
      continue;
    for (const Node &N : F.Nodes) {
      const std::optional<Repetition> By =
          IsWanted(N) ? repetitionOf(W, N) : std::nullopt;
      if (!By)
        continue;
      SmallVector<const Node *> Steps = {&N};
      append_range(Steps, By->Calls);
      if (!runsOnEachTrip(*Steps.pop_back_val(), *By->Loop) ||
          !all_of(llvm::make_pointee_range(Steps), isOnMainPath))
        continue;
      std::shared_ptr<const HostLoop> &In = Loops[By->Loop];
      if (!In)
        In = std::make_shared<HostLoop>(W, *By->Loop);
      if (In->launches())
        All.push_back({&N, *By, In});
    }
  }
  return All;
}

} // namespace kerf
