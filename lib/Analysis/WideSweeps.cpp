#include "lib/Analysis/WideSweeps.h"
#include "lib/Analysis/Launches.h"
#include "lib/Analysis/LiveRange.h"
#include "lib/Analysis/Scope.h"
#include "lib/Analysis/Structure.h"
#include "lib/Analysis/Tracer.h"
#include "llvm/ADT/MapVector.h"

namespace kerf {

/// Up to this bound, a loop is unrolled and its array kept in registers, or a
/// warp does all of it in one trip.
constexpr int64_t LargestFreeBound = 32;

static bool isJump(const Node &N) {
  return N.is(Op::Return) || N.is(Op::Continue) || N.is(Op::Break);
}

/// Then no trip is idle. The main loop of most tiled kernels is of this kind.
static bool alwaysMeetsBarrier(const Node &Body) {
  return llvm::any_of(Body.children(),
                      [](const Node &N) { return N.is(Op::Barrier); }) &&
         Body.is(Op::Block) && llvm::none_of(Body.subtree(), isJump);
}

/// Whether \p N has the shape of a sweep that could be too wide.
static bool isCandidate(const Node &N) {
  if (N.is(Op::Fill))
    return true;
  if (!N.is(Op::Loop) || N.detail<LoopKind>() == LoopKind::Unrolled)
    return false;
  const Node &Test = LoopParts(N).Condition;
  if (!Test.is(Op::Binary) || !isComparison(Test.op()) ||
      alwaysMeetsBarrier(LoopParts(N).Body))
    return false;
  return llvm::none_of(Test.children(), [](const Node &Side) {
    return Side.is(Op::Constant) &&
           Number::of(Side).asInteger() <= LargestFreeBound;
  });
}

namespace {

/// One context's opinion of the bound at some place.
struct Verdict {
  std::optional<WideSweep> Wide;
  /// The calls that lead from the root to that place.
  std::vector<const Node *> Calls;
};

class SweepFinder {
public:
  explicit SweepFinder(const Analyses &A) : A(A) {}

  std::vector<WideSweep> run();

private:
  void judgeRoot(const Function &Root, Target On, bool IsKernel);
  void judge(Tracer &Run, const Sweep &S, const Function &Root);
  std::optional<int64_t> capacityOf(const Sweep &S, const Node *Bound) const;
  std::optional<CountText> spell(Tracer &Run, const Sweep &S,
                                 const LiveRange &Live, const Node &Site) const;
  std::optional<WideSweep> agree(llvm::ArrayRef<Verdict> Opinions) const;

  const Analyses &A;
  llvm::MapVector<Span, std::vector<Verdict>, std::map<Span, unsigned>>
      Verdicts;
  size_t WideCount = 0;
};

} // namespace

static const Node *boundOf(const Node &Sweep) {
  return Sweep.is(Op::Fill) ? Sweep.findChild(2) : asCountedLoop(Sweep)->Bound;
}

/// Where an edit of \p Bound would go.
static Span placeOf(const Node &Site, const Node *Bound) {
  return Bound && Bound->isSpelled() ? Bound->Text : Site.Text;
}

std::optional<int64_t> SweepFinder::capacityOf(const Sweep &S,
                                               const Node *Bound) const {
  if (S.End.isConstant())
    return S.End.Constant;
  const std::optional<Number> Always = Bound && !S.At->has(Node::InBytes)
                                           ? A.Flow.constantOf(*Bound)
                                           : std::nullopt;
  return Always ? std::optional(Always->asInteger()) : std::nullopt;
}

/// Whether code that reaches \p Site goes on to evaluate \p Later.
static bool isCertainToFollow(const Node &Site, const Node &Later) {
  if (Site.contains(Later))
    return true;
  const Node &Region = regionOf(Later);
  const Node *Loop = Region.parent();
  const bool IsLoopTest = Loop && Loop->is(Op::Loop) && Region.position() == 1;
  return (IsLoopTest ? regionOf(*Loop) : Region).contains(Site) &&
         (&Later < &Site || std::none_of(&Site, &Later, isJump));
}

std::optional<CountText> SweepFinder::spell(Tracer &Run, const Sweep &S,
                                            const LiveRange &Live,
                                            const Node &Site) const {
  const std::vector<const Variable *> Visible = variablesInScope(A, Site);
  std::optional<CountText> Best;
  auto Consider = [&](const Linear &Value, CountText Text) {
    const Linear Missing = Live.Count - Value;
    if (!Missing.isConstant() || (Value.isConstant() && Text.Name))
      return;
    Text.Offset = std::max<int64_t>(Missing.Constant, 0);
    const bool IsExact = Missing.Constant == 0;
    if ((IsExact || Missing.Constant >= -1) &&
        (!Best || (IsExact && Best->Offset != 0)))
      Best = Text;
  };
  for (const Variable *V : Visible)
    if (!V->TypeName.empty() && V->Length == 0 && !isFloating(V->Repr) &&
        V->Repr != Scalar::Bool)
      Consider(Run.valueAt(S, *V), {.Name = V, .Repr = V->Repr});

  llvm::SmallVector<const Node *> Pending(Live.Spellings);
  for (size_t Next = 0; Next != Pending.size() && !Best; ++Next) {
    const Node &Written = Pending[Next]->unconverted();
    const bool IsInReach = llvm::all_of(Written.subtree(), [&](const Node &N) {
      const Variable *V = N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
      return !V || (V->Kind == Storage::Static && !V->Owner) ||
             llvm::is_contained(Visible, V);
    });
    const bool IsNearby = Written.Text.File == Site.Text.File;
    if (IsInReach && IsNearby && Written.isSpelled() && isPure(Written))
      Consider(Run.valueAt(S, Written),
               {.Expression = &Written,
                .Repr = Written.Repr,
                .IsSpeculative = llvm::any_of(Written.subtree(),
                                              [](const Node &N) {
                                                return N.is(Op::Element) &&
                                                       N.Size > 3;
                                              }) &&
                                 !isCertainToFollow(Site, Written)});
    // Look through a later variable, or a minimum, to what it is made from.
    const Node *Definition =
        A.Uses.definitionOf(loadedVariable(Written), Written);
    if (Definition && !llvm::is_contained(Pending, Definition))
      Pending.push_back(Definition);
    if (Written.is(Op::Select) || Written.is(Op::Binary))
      for (const Node &Operand : Written.children())
        Pending.push_back(&Operand);
  }
  return Best;
}

static std::vector<BufferAccess> accessesOf(llvm::ArrayRef<const Event *> All,
                                            bool AreReads) {
  std::vector<BufferAccess> Accesses;
  for (const Event *E : All)
    Accesses.push_back({E->At, AreReads ? E->On->named() : nullptr});
  return Accesses;
}

void SweepFinder::judge(Tracer &Run, const Sweep &S, const Function &Root) {
  // A helper's parameter that only bounds this loop is narrowed by its caller.
  WideSweep Found{.Sweep = S.At, .Bound = boundOf(*S.At), .Site = S.At};
  std::vector<const Node *> Calls = S.Calls;
  while (Found.Bound && !Calls.empty() && !S.At->has(Node::InBytes)) {
    const Id Symbol = loadedVariable(*Found.Bound);
    const Function &F = A.P.functionOf(*Found.Bound);
    const auto Position =
        llvm::find(F.Parameters, Symbol) - F.Parameters.begin();
    const bool IsOnlyUse = llvm::all_of(A.Uses.of(Symbol), [&](const Node *N) {
      return Found.Bound->Text.contains(N->Text);
    });
    if (std::cmp_equal(Position, F.Parameters.size()) || !IsOnlyUse ||
        Calls.back()->is(Op::Construct))
      break;
    const Node &Argument =
        *std::next(argumentsOf(*Calls.back()).begin(), Position);
    if (Argument.has(Node::Implicit) || Run.valueAt(S, *Found.Bound) != S.End)
      break;
    Found.Bound = &Argument;
    Found.Site = Calls.back();
    Calls.pop_back();
  }
  Verdict &Opinion = Verdicts[placeOf(*Found.Site, Found.Bound)].emplace_back(
      Verdict{.Calls = Calls});

  Found.Capacity = capacityOf(S, Found.Bound);
  if (Found.Capacity && *Found.Capacity <= LargestFreeBound)
    return;
  for (const LiveRange &Live : liveRangesOf(*Run.trace(), S)) {
    Found.IsWithinBound = isAtMost(Live.Count, S.End, S.AtEntry.Path);
    const bool FillsAll = llvm::any_of(Live.Buffers, [&](const Object *O) {
      return O->Extent == (O->IsExtentInBytes && S.At->is(Op::Fill)
                               ? S.End * S.At->Ref
                               : S.End);
    });
    if (!Found.Capacity && !FillsAll && !Found.IsWithinBound)
      continue;
    std::optional<CountText> Count = spell(Run, S, Live, *Found.Site);
    Found.IsCountOutOfReach = !Count;
    for (const Node *Call : llvm::reverse(Calls))
      if (!Count)
        Count = spell(Run, S, Live, *Call);
    if (!Count)
      continue;
    // A count that is always about the capacity saves nothing.
    const Cell *Held = Count->Name ? A.Flow.cellOf(*Count->Name) : nullptr;
    const std::optional<Number> Always =
        Count->Expression ? A.Flow.constantOf(*Count->Expression)
        : Held            ? Held->Held.Constant
                          : std::nullopt;
    if (Always && Found.Capacity && Always->asInteger() > *Found.Capacity / 2)
      continue;
    Found.Count = *Count;
    for (const Object *Buffer : Live.Buffers)
      Found.Buffers.push_back(Buffer->named());
    llvm::erase(Found.Buffers, nullptr);
    Found.Proved = accessesOf(Live.Proved, !Live.Buffers.empty());
    Found.Assumed = accessesOf(Live.Assumed, true);
    Found.Roots = {&Root};
    Opinion.Wide = std::move(Found);
    ++WideCount;
    return;
  }
}

void SweepFinder::judgeRoot(const Function &Root, Target On, bool IsKernel) {
  Tracer Run(A, Root, On, IsKernel);
  if (!Run.trace())
    return;
  for (const Sweep &S : Run.trace()->Sweeps) {
    if (!S.Counter || !isCandidate(*S.At))
      continue;
    // A buffer is judged from where its whole life can be seen.
    const auto Buffers = buffersFilledBy(*Run.trace(), S);
    const bool IsHostsConcern = llvm::any_of(Buffers, [&](const Object *O) {
      return O->Belongs ==
             (IsKernel ? Object::Owner::World : Object::Owner::Host);
    });
    // A kernel may still skip all its work on such a buffer by a guard.
    const bool IsGuarded =
        IsKernel && IsHostsConcern && !liveRangesOf(*Run.trace(), S).empty();
    if (IsKernel != IsHostsConcern || IsGuarded)
      judge(Run, S, Root);
  }
}

static bool isSameCount(const CountText &A, const CountText &B) {
  auto TextOf = [](const CountText &C) {
    return C.Name ? C.Name->NameText : C.Expression->Text;
  };
  return TextOf(A) == TextOf(B) && A.Offset == B.Offset;
}

std::optional<WideSweep>
SweepFinder::agree(llvm::ArrayRef<Verdict> Opinions) const {
  if (llvm::any_of(Opinions, [](const Verdict &V) { return !V.Wide; }))
    return std::nullopt;
  WideSweep All = *Opinions.front().Wide;
  llvm::DenseSet<const Node *> Followed;
  llvm::SetVector<const Function *> Entered, Judged, Roots;
  for (const auto &[Wide, Calls] : Opinions) {
    if (!isSameCount(Wide->Count, All.Count) && !Wide->IsCountOutOfReach)
      return std::nullopt;
    All.IsCountOutOfReach |= Wide->IsCountOutOfReach;
    All.IsWithinBound &= Wide->IsWithinBound;
    All.Count.IsSpeculative |= Wide->Count.IsSpeculative;
    if (Wide->Capacity != All.Capacity)
      All.Capacity.reset();
    if (&Wide != &Opinions.front().Wide)
      llvm::append_range(All.Assumed, Wide->Assumed);
    Roots.insert_range(Wide->Roots);
    Followed.insert_range(Calls);
    Judged.insert(&A.P.functionOf(*Wide->Site));
    for (const Node *Call : Calls)
      Entered.insert_range(A.Flow.calleesOf(*Call));
  }
  // The same text must not run in a context that no trace has covered.
  for (const Function *Twin : A.Uses.twinsOf(*Judged.front()))
    if (Twin->Targets != CudaHost && !Judged.contains(Twin) &&
        (!A.Flow.callersOf(*Twin).empty() || A.Device.isKernel(Twin->Symbol)))
      return std::nullopt;
  for (const Function *F : Entered) {
    if (A.Flow.hasUnseenCallers(*F))
      return std::nullopt;
    for (const Node *Call : A.Flow.callersOf(*F)) {
      const Function &Caller = A.P.functionOf(*Call);
      const bool IsOtherSide =
          Caller.Targets == CudaHost && A.P.bodies(Caller.Symbol).size() > 1;
      if (!Followed.contains(Call) && !IsOtherSide)
        return std::nullopt;
    }
  }
  All.LeansOnCallersOf.assign(Entered.begin(), Entered.end());
  All.Roots.assign(Roots.begin(), Roots.end());
  return All;
}

std::vector<WideSweep> SweepFinder::run() {
  // Only what can reach a candidate is worth tracing.
  const llvm::SetVector<const Function *> Reaching = functionsReaching(
      A, [](const Function &F) { return llvm::any_of(F.Nodes, isCandidate); });

  // All instances of a kernel must agree, so a few without a finding settle it.
  constexpr unsigned MostBarren = 3;
  std::map<Span, unsigned> Barren;
  for (const Kernel &K : A.Device.all())
    if (unsigned &Count = Barren[K.Body->NameText];
        Reaching.contains(K.Body) && Count < MostBarren) {
      const size_t Before = WideCount;
      judgeRoot(*K.Body, K.RunsOn, /*IsKernel=*/true);
      Count += K.Body->NameText && WideCount == Before;
    }
  for (const Function *F : Reaching)
    if (!A.Device.runsInKernel(F->Symbol) &&
        llvm::any_of(F->Nodes, [](const Node &N) {
          return N.is(Op::Allocate) && N.detail<Memory>() == Memory::Device;
        }))
      judgeRoot(*F, hostSideOf(*F),
                /*IsKernel=*/false);

  std::vector<WideSweep> All;
  for (const auto &[Place, Opinions] : Verdicts)
    if (std::optional<WideSweep> Agreed = agree(Opinions))
      All.push_back(std::move(*Agreed));
  return All;
}

std::vector<WideSweep> findWideSweeps(const Analyses &A) {
  return SweepFinder(A).run();
}

} // namespace kerf
