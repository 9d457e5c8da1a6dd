#include "passes/launch/Indices.h"
#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Footprint.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Slice.h"

namespace kerf::launch {

static Index combine(Operator Does, Index Left, Index Right) {
  const auto Are = [&](Index One, Index Other) {
    return (Left == One && Right == Other) || (Left == Other && Right == One);
  };
  if (Does == Operator::Multiply)
    return Are(Index::Block, Index::BlockSize)      ? Index::BlockStart
           : Are(Index::GridSize, Index::BlockSize) ? Index::Total
                                                    : Index::None;
  return Does == Operator::Add && Are(Index::BlockStart, Index::Thread)
             ? Index::Global
             : Index::None;
}

AxisIndex indexOf(const Workspace &W, const Node &Value) {
  if (!isInteger(Value.Repr) || bitWidth(Value.Repr) < 32)
    return {};
  if (Value.is(Op::Convert))
    return indexOf(W, Value.child(0));
  if (Value.is(Op::Binary)) {
    const AxisIndex Left = indexOf(W, Value.child(0)),
                    Right = Left.Is == Index::None ? Left
                                                   : indexOf(W, Value.child(1));
    return Left.Axis == Right.Axis
               ? AxisIndex{combine(Value.op(), Left.Is, Right.Is), Left.Axis}
               : AxisIndex();
  }
  if (const Node *Definition =
          Value.is(Op::Load) && loadedVariable(Value)
              ? W.Uses.definitionOf(loadedVariable(Value), Value)
              : nullptr)
    return Definition->contains(Value) ? AxisIndex() : indexOf(W, *Definition);
  const auto Scope = Value.detail<Among>();
  const Index Is = Value.is(Op::ThreadIndex) && Scope == Among::Block
                       ? Index::Thread
                   : Value.is(Op::BlockIndex)  ? Index::Block
                   : !Value.is(Op::LaunchSize) ? Index::None
                   : Scope == Among::Block     ? Index::BlockSize
                   : Scope == Among::Blocks    ? Index::GridSize
                                               : Index::None;
  return {Is, axisOf(Value.Ref)};
}

std::vector<const Node *> geometryOf(const Instance &Of) {
  std::vector<const Node *> All;
  for (const Function *F :
       llvm::concat<const Function *const>(ArrayRef(Of.Body), Of.Does.Reached))
    for (const Node &N : F->Nodes)
      if (N.is(Op::ThreadIndex) || N.is(Op::BlockIndex) || N.is(Op::LaunchSize))
        All.push_back(&N);
  return All;
}

/// Whether \p Value only goes into global indices and totals.
static bool isAbsorbed(const Workspace &W, const Node &Value, GlobalUse &Into) {
  const auto [Is, Axis] = indexOf(W, Value);
  if (Is == Index::Global || Is == Index::Total)
    (Is == Index::Global ? Into.Indices : Into.Totals) |= 1U << Axis;
  if (Is == Index::None || Is >= Index::Global)
    return Is != Index::None;
  const Node &User = *Value.parent();
  if (!User.is(Op::Declare))
    return (User.is(Op::Convert) || User.is(Op::Binary)) &&
           isAbsorbed(W, User, Into);
  return all_of(W.Uses.seenFrom(User, User.Ref), [&](const Node *Use) {
    return Use->is(Op::Declare) ||
           (Use->parent()->is(Op::Load) && isAbsorbed(W, *Use->parent(), Into));
  });
}

std::optional<GlobalUse> globalUseOf(const TunedKernel &Of) {
  if (!Of.hasPlainLaunches() || Of.does(isMeeting) || Of.usesSharedMemory() ||
      !Of.runsInAnyOrder())
    return std::nullopt;
  GlobalUse All;
  for (const Instance &Each : Of.Instances)
    // Through volatile memory, the lanes of a warp may rely on running in step.
    if (any_of(
            Each.Does.Accesses,
            [](const Access &Made) { return Made.At->has(Node::Volatile); }) ||
        !all_of(geometryOf(Each),
                [&](const Node *N) { return isAbsorbed(Of.W, *N, All); }))
      return std::nullopt;
  return All;
}

/// Whether \p Guard, which is below zero, keeps the global index along \p Axis
/// within the threads of \p In.
static bool isWithinLaunch(const Polynomial &Guard, const Run &In,
                           unsigned Axis) {
  const auto Unknowns = Guard.unknowns();
  const auto Find = [&](Op What) {
    const auto *Found = find_if(Unknowns, [&](const Unknown *U) {
      return U->is(What) && U->Made.In == &In && U->Made.Axis == Axis;
    });
    return Found == Unknowns.end() ? nullptr : *Found;
  };
  const Unknown *Thread = Find(Op::ThreadIndex), *Block = Find(Op::BlockIndex);
  const Polynomial Threads = Polynomial::of(In.Threads[Axis]);
  if (!Thread || !Block || Guard.factorOf(*Thread) != Polynomial::of(1) ||
      Guard.factorOf(*Block) != Threads)
    return false;
  const Polynomial Bound =
      Polynomial() - Guard.without(*Thread).without(*Block);
  return none_of(Bound.unknowns(),
                 [](const Unknown *U) { return U->Is.VariesByThread; }) &&
         isAtLeast(Polynomial::of(In.Blocks[Axis]) * Threads, Bound);
}

static bool guardsAll(const Trace &T, const Run &In, unsigned Axes) {
  if (In.EndEvent > T.Events.size() || In.Threads.size() != UnknownAxis ||
      In.Blocks.size() != UnknownAxis)
    return false;
  DenseMap<const Fact *, unsigned> Known;
  const auto IsGuarded = [&](const Fact *Path) {
    unsigned Guarded = 0;
    for (const Fact *F = Path; F && F != In.Path; F = F->Previous) {
      const auto [Entry, IsNew] = Known.try_emplace(F);
      for (const Polynomial &Guard :
           IsNew ? guardsOf(*F).value_or(SmallVector<Polynomial, 1>())
                 : SmallVector<Polynomial, 1>())
        for (const unsigned Axis : seq(UnknownAxis))
          Entry->second |=
              static_cast<unsigned>(isWithinLaunch(Guard, In, Axis)) << Axis;
      Guarded |= Entry->second;
    }
    return (Guarded & Axes) == Axes;
  };
  const auto IsOwn = [](const Event &E) {
    return E.On ? E.On->Belongs == Object::Owner::Thread
                : E.At->is(Op::Return) || E.At->is(Purpose::Local);
  };
  // A loop need not end for an index that it was not meant for.
  return all_of(
             ArrayRef(T.Events).slice(In.FirstEvent,
                                      In.EndEvent - In.FirstEvent),
             [&](const Event &E) { return IsOwn(E) || IsGuarded(E.Path); }) &&
         all_of(T.Trips, [&](const Iteration *Loop) {
           return Loop->In != &In || IsGuarded(Loop->Before) ||
                  (asCountedLoop(*Loop->Loop) &&
                   asCountedLoop(*Loop->Loop)->Bound->is(Op::Constant));
         });
}

/// Whether \p In is the launch that \p Calls lead to.
static bool isRunOf(const Trace &T, const Run &In, const Node &Launch,
                    ArrayRef<const Node *> Calls) {
  if (In.Launch != &Launch)
    return false;
  // A run with no event does not show its calls.
  if (In.FirstEvent >= std::min(In.EndEvent, T.Events.size()))
    return true;
  SmallVector<const Node *> Way;
  for (const Inlined *Call = T.Events[In.FirstEvent].Where.Call; Call;
       Call = Call->Outer)
    Way.push_back(Call->At);
  return ArrayRef(Way).take_back(Calls.size()) == Calls;
}

Verdict ignoresExtraThreads(const TunedKernel &Of, unsigned Axes,
                            FixBuilder &Out) {
  constexpr size_t DeepestCall = 2;
  const Workspace &W = Of.W;
  Verdict All = Verdict::proved();
  for (const Node *Launch : Of.Launches) {
    SetVector<const Function *> Followed, Traced;
    All &= alongCallPaths(
        W, *Launch,
        [&](const Function &Root,
            ArrayRef<const Node *> Calls) -> std::optional<Verdict> {
          const Trace &T = Of.Traces.of(Root);
          Traced.insert(&Root);
          const auto Runs = filter_to_vector(T.Runs, [&](const Run *In) {
            return isRunOf(T, *In, *Launch, Calls);
          });
          if (!Runs.empty() && all_of(Runs, [&](const Run *In) {
                return guardsAll(T, *In, Axes);
              }))
            return Verdict::proved();
          return Calls.size() < DeepestCall
                     ? std::nullopt
                     : std::optional(Verdict::unknown(
                           "a further thread may do something"));
        },
        Followed);
    if (All.isUnknown())
      break;
    for (const Function *Caller : Followed)
      requireAllCallsSeen(*Caller, Out);
    SmallVector<const Node *> Values = {&configurationOf(*Launch)->child(0)};
    for (const Node &Argument : argumentsOf(*Launch))
      if (isInteger(Argument.Repr))
        Values.push_back(&Argument);
    requireValuesSeen(Values, Traced.getArrayRef(), Out);
  }
  return All;
}

} // namespace kerf::launch
