// kerf-contended-atomic: an atomic that many threads, or many trips of a loop,
// aim at one address.

#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Warp.h"
#include "passes/checks/Check.h"
#include "passes/checks/contended-atomic/Gather.h"

namespace kerf {

namespace {

struct Contention {
  const Node *At;
  /// The lanes of a warp agree on the address, and for the second, whatever the
  /// sizes are.
  bool ByLanes;
  bool IsSure;
  bool IsInSharedMemory;
  /// The outermost loop whose trips agree on it, with all loops within; may be
  /// null.
  const Node *Loop;
};

} // namespace

/// Whether a test lets few threads by, as one for a lane's number does, or the
/// lanes have agreed on it.
static bool isForFew(const Event &E) {
  for (const Node *Outer = E.At->parent(); Outer; Outer = Outer->parent())
    if (Outer->is(Op::If) &&
        any_of(Outer->child(0).subtree(),
               [](const Node &N) { return N.is(Purpose::Collective); }))
      return true;
  for (const Fact *F = E.Path; F; F = F->Previous)
    if (const Unknown *Test = F->Test && F->VariesByThread && F->Choice
                                  ? F->Test->bare()
                                  : nullptr;
        Test && Test->is(F->Outcome ? Operator::Equal : Operator::NotEqual) &&
        !Test->Made.IsReal && !dependsOn(*F->Test, [](const Unknown &U) {
          return U.is(Origin::Loaded);
        }))
      return true;
  return false;
}

static std::vector<Contention> findContention(const Workspace &W,
                                              const KernelTrace &Traced) {
  constexpr int LeastLanes = 16;
  std::vector<Contention> All;
  std::optional<Warp> Lanes;
  for (const Event &E : Traced.Steps.Events) {
    if (E.Does != Event::Action::Accumulate || !E.At->is(Op::Atomic) ||
        E.At->op() == Operator::None || isUsed(*E.At) ||
        E.On->Belongs == Object::Owner::Thread)
      continue;
    const Linear Address = E.Offset + E.On->whole().Address.value_or(Linear());
    const Node *Loop = nullptr;
    for (const Iteration *Trip = E.Where.Loop;
         Trip && traitsOf(Address).Since < Trip->Number->Is.Since;
         Trip = Trip->Outer)
      if (!Loop || (Trip->Loop->contains(*E.At) &&
                    isHoistable(W, E.At->child(0), *Trip->Loop)))
        Loop = Trip->Loop;
    if (!Lanes)
      Lanes.emplace(W, Traced.Steps);
    const std::optional<Warp::Lanes> Where = Lanes->of(Address);
    const bool ByLanes = Where && Warp::isUniform(*Where) &&
                         llvm::popcount(Lanes->activeAt(E)) >= LeastLanes &&
                         !isForFew(E);
    if (ByLanes || Loop)
      All.push_back(
          {E.At, ByLanes,
           !dependsOn(Address,
                      [](const Unknown &U) { return U.is(Op::ThreadIndex); }),
           E.On->Belongs == Object::Owner::Block, Loop});
  }
  return All;
}

/// One thread's atomics meet no others, so they only cost where most trips make
/// them, and little else.
static bool weighsOnLoop(const Workspace &W, const WarmPlace &Place) {
  if (!Place.Loop)
    return false;
  const Node &Region = regionOf(*Place.At);
  const auto Atomics = count_if(Region.subtree(),
                                [](const Node &N) { return N.is(Op::Atomic); });
  return (!Region.parent() || Region.parent()->is(Op::Loop)) &&
         WorkEstimate(W).standOut(Atomics, *Place.Loop, Place.In.RunsOn);
}

static void report(const Workspace &W, ArrayRef<Contention> All,
                   Reporter &Out) {
  DenseMap<const Node *, const Contention *> ByNode;
  for (const Contention &Each : All)
    ByNode.try_emplace(Each.At, &Each);
  for (const WarmPlace &Place :
       findWarm(W, [&](const Node &N) { return ByNode.contains(&N); })) {
    const auto &[At, ByLanes, IsSure, IsInSharedMemory, Loop] =
        *ByNode[Place.At];
    const bool IsOnGpu = runsOnGpu(W, Place.In);
    // A loop that only shares the work out may have one trip.
    const bool Repeats =
        Loop && !Loop->is(LoopKind::Range) &&
        (ByLanes || (Place.isRepeated() && !sharesWorkOut(W, *Loop)));
    const bool IsGathered = IsOnGpu && isGatheredByAssembler(W, *At);
    if ((!Repeats && (!ByLanes || (IsGathered && IsInSharedMemory))) ||
        !Out.isFirstAt(At->Text))
      continue;
    std::optional<Fix> Cure =
        Repeats ? gatherOverLoop(W, *At, *Loop, ByLanes) : std::nullopt;
    const bool IsByLoop = (Cure && !Cure->Grounds.isUnknown()) || !ByLanes;
    if (!IsByLoop && IsGathered && IsInSharedMemory)
      continue;
    if (!IsByLoop && IsOnGpu)
      Cure = IsGathered ? gatherOverBlock(W, *At) : gatherOverWarp(W, *At);
    const bool HasCure = Cure && !Cure->Grounds.isUnknown();
    constexpr double GatheredCost = 20;
    const bool IsHot =
        IsByLoop
            ? Place.How == Heat::InLoop && HasCure &&
                  (ByLanes || weighsOnLoop(W, Place))
            : IsSure && Place.How >= Heat::EveryThread && IsOnGpu &&
                  (!IsGathered ||
                   (HasCure &&
                    WorkEstimate(W).standOut({{At, GatheredCost}}, Place.In)));
    Out.report(
        IsHot ? Level::Warning : Level::Advice, At->Text,
        IsByLoop ? "each trip of the loop aims this atomic at the same address"
        : IsOnGpu
            ? "the threads of a warp all aim this atomic at one address"
            : "neighbouring iterations all aim this atomic at one address");
    Out.runsAt(Place);
    Out.groupBy(W.P.functionOf(*At).Name);
    Out.fixOr(
        std::move(Cure),
        IsByLoop
            ? "combine the values in a variable, and make one atomic after the "
              "loop"
            : "reduce the values first, and let one thread make the atomic");
  }
}

const Check ContendedAtomicCheck{
    .Name = "kerf-contended-atomic",
    .Summary = "an atomic that many threads, or many trips of a loop, aim at "
               "one address",
    .ReadTraces = fromTraces<findContention, report>};

} // namespace kerf
