#include "passes/checks/wide-loop-bound/WideSweeps.h"
#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "passes/checks/wide-loop-bound/LiveRange.h"

namespace kerf {

/// Up to this bound, a loop is unrolled and its array kept in registers, or a
/// warp does all of it in one trip.
constexpr int64_t LargestFreeBound = 32;

std::string operandText(const SourceText &Source, Span Text) {
  int Depth = 0;
  for (const RawToken &T : Source.tokensIn(Text)) {
    Depth += (T.is(clang::tok::l_paren) || T.is(clang::tok::l_square)) -
             (T.is(clang::tok::r_paren) || T.is(clang::tok::r_square));
    if (Depth == 0 &&
        is_contained({clang::tok::question, clang::tok::amp, clang::tok::pipe,
                      clang::tok::caret, clang::tok::lessless,
                      clang::tok::greatergreater},
                     T.Kind))
      return "(" + Source.flattened(Text) + ")";
  }
  return Source.flattened(Text);
}

std::string textOf(const Workspace &W, const CountText &Count) {
  const std::string Text = Count.Name
                               ? Count.Name->Name
                               : operandText(W.Source, Count.Expression->Text);
  return Count.Offset ? formatv("{0} + {1}", Text, Count.Offset).str() : Text;
}

static bool isJump(const Node &N) {
  return N.is(Op::Return) || N.is(Op::Continue) || N.is(Op::Break);
}

/// Then no trip is idle. The main loop of most tiled kernels is of this kind.
static bool alwaysMeetsBarrier(const Node &Body) {
  return any_of(Body.children(),
                [](const Node &N) { return N.is(Op::Barrier); }) &&
         Body.is(Op::Block) && none_of(Body.subtree(), isJump);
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
  return none_of(Test.children(), [](const Node &Side) {
    return Side.is(Op::Constant) &&
           Number::of(Side).asInteger() <= LargestFreeBound;
  });
}

namespace {

/// What one trace makes of the bound at some place.
struct Opinion {
  std::optional<WideSweep> Wide;
  /// The Loop, Fill or call that holds the bound.
  const Node *Site = nullptr;
  const Function *Root = nullptr;
  /// The calls that lead from Root to Site, the outermost first.
  std::vector<const Node *> Calls;
};

class SweepFinder {
public:
  explicit SweepFinder(const Workspace &A) : A(A) {}

  std::vector<WideSweep> run();

private:
  void judgeRoot(const Function &Root, Target On, bool IsKernel);
  void judge(Tracer &Run, const Sweep &S, const Function &Root);
  std::optional<int64_t> capacityOf(const Sweep &S, const Node *Bound) const;
  std::optional<CountText> spell(Tracer &Run, const Sweep &S,
                                 const LiveRange &Live, const Node &Site) const;
  Verdict addTo(WideSweep &All, const WideSweep &One) const;
  std::optional<WideSweep> agree(ArrayRef<Opinion> Each) const;

  const Workspace &A;
  MapVector<Span, std::vector<Opinion>, std::map<Span, unsigned>> Opinions;
};

} // namespace

static const Node *boundOf(const Node &Sweep) {
  return Sweep.is(Op::Fill) ? Sweep.count() : asCountedLoop(Sweep)->Bound;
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

/// What can be named in the bound of \p Site. A loop's own variables hide
/// others.
static std::vector<const Variable *> variablesAtBound(const Analyses &A,
                                                      const Node &Site) {
  return variablesInScope(A,
                          Site.is(Op::Loop) ? LoopParts(Site).Condition : Site);
}

/// Whether a name in \p Written would mean one of \p Visible instead.
static bool isHidden(const Workspace &W, const Node &Written,
                     ArrayRef<const Variable *> Visible) {
  return any_of(Written.subtree(), [&](const Node &N) {
    const Variable *Meant =
        N.is(Op::Variable) || N.is(Op::Field) ? W.P.variable(N.Ref) : nullptr;
    const bool IsBare = Meant && W.Source.of(N.Text) == Meant->Name;
    return IsBare && any_of(Visible, [&](const Variable *Other) {
             return Other != Meant && Other->Name == Meant->Name;
           });
  });
}

/// Whether a macro or a named constant adds to \p N, other than through \p
/// Count.
static bool hasNamedTerm(const Analyses &A, const Node &N,
                         const CountText &Count, unsigned Depth = 0) {
  constexpr unsigned DeepestCall = 4;
  if (N.is(Op::Constant))
    return N.detail<Spelling>() != Spelling::Literal &&
           (Count.Offset != 0 || (N.Ref == 0 && isInteger(N.Repr)));
  const Id Loaded = loadedVariable(N);
  if (Count.Name ? Loaded == Count.Name->Symbol
                 : isSameExpression(N, *Count.Expression))
    return false;
  if (const Node *Definition =
          Loaded ? A.Uses.definitionOf(Loaded, N) : nullptr)
    return !Definition->contains(N) &&
           hasNamedTerm(A, *Definition, Count, Depth);
  const Function &In = A.P.functionOf(N);
  if (Loaded && Depth < DeepestCall)
    for (const Node *Call : A.Flow.callersOf(In))
      for (const auto [Symbol, Argument] :
           zip(In.Parameters, argumentsOf(*Call)))
        if (Symbol == Loaded && isInteger(Argument.Repr) &&
            hasNamedTerm(A, Argument, Count, Depth + 1))
          return true;
  return any_of(N.children(), [&](const Node &Part) {
    return hasNamedTerm(A, Part, Count, Depth);
  });
}

/// Whether the number added to \p Count, be it 0, would freeze today's value of
/// a name.
static bool wouldFreeze(const Analyses &A, const LiveRange &Live,
                        const CountText &Count) {
  return any_of(Live.Spellings,
                [&](const Node *Limit) {
                  return !Limit->is(Op::Constant) &&
                         hasNamedTerm(A, *Limit, Count);
                }) ||
         any_of(Live.Proved, [&](const Event *Read) {
           return Read->Does == Event::Action::Read &&
                  hasNamedTerm(A, *Read->At, Count);
         });
}

std::optional<CountText> SweepFinder::spell(Tracer &Run, const Sweep &S,
                                            const LiveRange &Live,
                                            const Node &Site) const {
  const std::vector<const Variable *> AtBound = variablesAtBound(A, Site);
  std::vector<const Variable *> Visible = variablesInScope(A, Site);
  llvm::erase_if(Visible,
                 [&](const Variable *V) { return !is_contained(AtBound, V); });
  std::optional<CountText> Best;
  auto Consider = [&](const Linear &Value, CountText Text) {
    const Linear Missing = Live.Count - Value;
    if (!Missing.isConstant() || (Value.isConstant() && Text.Name))
      return;
    Text.Offset = std::max<int64_t>(Missing.Constant, 0);
    const bool IsExact = Missing.Constant == 0;
    if ((Text.Offset != 0 && Value.isConstant()) || wouldFreeze(A, Live, Text))
      return;
    Text.IsComparedUnsigned =
        isSigned(Text.Repr) && any_of(Live.Spellings, [](const Node *Limit) {
          return !isSigned(Limit->Repr) && !Limit->is(Op::Constant) &&
                 isSigned(Limit->unconverted().Repr);
        });
    if ((IsExact || Missing.Constant >= -1) &&
        (!Best || (IsExact && Best->Offset != 0)))
      Best = Text;
  };
  for (const Variable *V : Visible)
    if (!V->TypeName.empty() && V->Length == 0 && !isFloating(V->Repr) &&
        V->Repr != Scalar::Bool)
      Consider(Run.valueAt(S, *V), {.Name = V, .Repr = V->Repr});

  SmallVector<const Node *> Pending(Live.Spellings);
  for (size_t Next = 0; Next != Pending.size() && !Best; ++Next) {
    const Node &Written = Pending[Next]->unconverted();
    const bool IsInReach = all_of(Written.subtree(), [&](const Node &N) {
      const Variable *V = N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
      return !V || (V->Kind == Storage::Static && !V->Owner) ||
             is_contained(Visible, V);
    });
    const bool IsNearby = Written.Text.File == Site.Text.File;
    if (IsInReach && IsNearby && !isHidden(A, Written, AtBound) &&
        Written.isSpelled() && isPure(Written))
      Consider(Run.valueAt(S, Written),
               {.Expression = &Written,
                .Repr = Written.Repr,
                .IsSpeculative = any_of(Written.subtree(),
                                        [](const Node &N) {
                                          return N.is(Op::Element) &&
                                                 N.Size > 3;
                                        }) &&
                                 !isCertainToFollow(Site, Written)});
    // Look through a later variable, or a minimum, to what it is made from.
    const Node *Definition =
        A.Uses.definitionOf(loadedVariable(Written), Written);
    if (Definition && !is_contained(Pending, Definition))
      Pending.push_back(Definition);
    if (Written.is(Op::Select) || Written.is(Op::Binary))
      for (const Node &Operand : Written.children())
        if (!Operand.is(Op::Constant))
          Pending.push_back(&Operand);
  }
  return Best;
}

static std::vector<BufferAccess> accessesOf(ArrayRef<const Event *> All,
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
    const bool IsOnlyUse = all_of(A.Uses.of(Symbol), [&](const Node *N) {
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
  Opinion &Own = Opinions[placeOf(*Found.Site, Found.Bound)].emplace_back(
      Opinion{.Site = Found.Site, .Root = &Root, .Calls = Calls});

  Found.Capacity = capacityOf(S, Found.Bound);
  if (Found.Capacity && *Found.Capacity <= LargestFreeBound)
    return;
  for (const LiveRange &Live : liveRangesOf(*Run.trace(), S)) {
    Found.IsWithinBound = isAtMost(Live.Count, S.End, S.AtEntry.Path);
    const bool FillsAll = any_of(Live.Buffers, [&](const Object *O) {
      return O->Extent == (O->IsExtentInBytes && S.At->is(Op::Fill)
                               ? S.End * S.At->Ref
                               : S.End);
    });
    if (!Found.Capacity && !FillsAll && !Found.IsWithinBound)
      continue;
    std::optional<CountText> Count = spell(Run, S, Live, *Found.Site);
    Found.IsCountOutOfReach = !Count;
    for (const Node *Call : reverse(Calls))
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
    Found.Roots.insert(&Root);
    Found.Accesses.insert(S.At);
    for (const Event *E :
         llvm::concat<const Event *const>(Live.Proved, Live.Assumed)) {
      Found.Accesses.insert(E->At);
      for (const Inlined *Call = E->Where.Call; Call; Call = Call->Outer)
        Found.Accesses.insert(Call->At);
    }
    Found.Accesses.insert_range(S.Calls);
    Own.Wide = std::move(Found);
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
    const bool IsHostsConcern = any_of(Buffers, [&](const Object *O) {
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

/// Adds to \p All what one more context needs of the new bound.
Verdict SweepFinder::addTo(WideSweep &All, const WideSweep &One) const {
  if (!isSameCount(One.Count, All.Count) && !One.IsCountOutOfReach)
    return Verdict::unknown("its uses need different counts");
  All.IsCountOutOfReach |= One.IsCountOutOfReach;
  All.IsWithinBound &= One.IsWithinBound;
  All.Count.IsComparedUnsigned |= One.Count.IsComparedUnsigned;
  if (One.Capacity != All.Capacity)
    All.Capacity.reset();
  append_range(All.Assumed, One.Assumed);
  All.Roots.insert_range(One.Roots);
  All.Accesses.insert_range(One.Accesses);

  const std::string Count = inQuotes(textOf(A, One.Count));
  Verdict Holds = Verdict::proved();
  for (const BufferAccess &Read : One.Assumed)
    Holds &= Verdict::assumes(formatv(
        "the index of '{0}', which comes from data, is always below {1}",
        A.Source.flattened(Read.At->Text), Count));
  if (One.Count.IsSpeculative)
    Holds &= Verdict::assumes(Count + " can be read this early");
  return Holds;
}

std::optional<WideSweep> SweepFinder::agree(ArrayRef<Opinion> Each) const {
  if (any_of(Each, [](const Opinion &One) { return !One.Wide; }))
    return std::nullopt;
  WideSweep All = *Each.front().Wide;
  All.Assumed.clear();
  All.Grounds = joinTwins(A, *All.Site, [&](const Node &Site) {
    auto Judge = [&](const Function &Root, ArrayRef<const Node *> Calls) {
      std::optional<Verdict> Found;
      for (const Opinion &One : Each)
        if (One.Site == &Site && One.Root == &Root &&
            llvm::equal(reverse(One.Calls), Calls))
          (Found ? *Found : Found.emplace(Verdict::proved())) &=
              addTo(All, *One.Wide);
      return Found;
    };
    // What else a macro expands to has the same text, but not this bound.
    const Node *Bound = All.Bound;
    if (!Site.isSpelled() && Bound && Bound->isSpelled() &&
        none_of(Site.subtree(),
                [&](const Node &N) { return N.Text == Bound->Text; }))
      return Verdict::proved();
    return alongCallPaths(A, Site, Judge, All.NeedsAllCallsOf);
  });
  return All.Grounds.isUnknown() ? std::nullopt : std::optional(All);
}

std::vector<WideSweep> SweepFinder::run() {
  // Only what can reach a candidate is worth tracing.
  const SetVector<const Function *> Reaching = functionsReaching(
      A, [](const Function &F) { return any_of(F.Nodes, isCandidate); });

  for (const Kernel &K : A.Device.all())
    if (Reaching.contains(K.Body))
      judgeRoot(*K.Body, K.RunsOn, /*IsKernel=*/true);
  for (const Function *F : Reaching)
    if (!A.Device.runsInKernel(F->Symbol) &&
        any_of(F->Nodes, [](const Node &N) {
          return N.is(Op::Allocate) && N.detail<Memory>() == Memory::Device;
        }))
      judgeRoot(*F, hostSideOf(*F),
                /*IsKernel=*/false);

  std::vector<WideSweep> All;
  for (const auto &[Place, Each] : Opinions)
    if (std::optional<WideSweep> Agreed = agree(Each))
      All.push_back(std::move(*Agreed));
  return All;
}

std::vector<WideSweep> findWideSweeps(const Workspace &W) {
  return SweepFinder(W).run();
}

} // namespace kerf
