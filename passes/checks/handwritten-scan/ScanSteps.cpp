#include "passes/checks/handwritten-scan/ScanSteps.h"
#include "lib/Analysis/Trace/Polynomial.h"

using namespace llvm;

namespace kerf {

using Unknowns = SmallVector<const Unknown *>;

namespace {

/// The parts of a sum, over all the ways in which it may have come about.
struct Sum {
  Unknowns Addends;
  /// Some part is subtracted or scaled.
  bool IsWeighted = false;

  bool has(const Unknown &U) const { return is_contained(Addends, &U); }
};

} // namespace

static bool isConversion(const Unknown &U) {
  return U.is(Operator::None) && U.Made.At && U.Made.At->is(Op::Convert);
}

static void addParts(const Linear &Value, Sum &Out, unsigned Depth) {
  constexpr unsigned DeepestSum = 8;
  for (const auto &[U, Times] : Value.Terms) {
    Out.IsWeighted |= Times != 1 || U->is(Operator::Subtract);
    if (Depth < DeepestSum &&
        (U->is(Operator::Add) || U->is(Origin::Merged) || isConversion(*U))) {
      for (const Linear &Operand : U->Made.Operands)
        addParts(Operand, Out, Depth + 1);
    } else if (!Out.has(*U) && !(U->Made.At && U->Made.At->is(Op::Constant))) {
      Out.Addends.push_back(U);
    }
  }
}

static Sum sumOf(const Linear &Value) {
  Sum Parts;
  addParts(Value, Parts, 0);
  return Parts;
}

/// Whether \p Total is a part of \p Value whichever way the branches go.
static bool alwaysKeeps(const Linear &Value, const Unknown &Total) {
  return any_of(Value.Terms, [&](const Linear::Term &T) {
    auto Keeps = [&](const Linear &Operand) {
      return alwaysKeeps(Operand, Total);
    };
    if (T.Of == &Total || T.Of->Is.Since < Total.Is.Since)
      return T.Of == &Total;
    if (T.Of->is(Origin::Merged))
      return all_of(T.Of->Made.Operands, Keeps);
    return (T.Of->is(Operator::Add) || isConversion(*T.Of)) &&
           any_of(T.Of->Made.Operands, Keeps);
  });
}

/// How far before the element that is written the load reads.
static Polynomial distanceOf(const Event &Write, const Unknown &Load) {
  return Polynomial::of(Write.Offset - Load.Made.Operands.front());
}

static bool isLoadFrom(const Unknown &U, const Object *O) {
  return U.is(Origin::Loaded) && U.Made.From == O;
}

/// 1 if each trip doubles it, -1 if each halves it, and otherwise 0.
static int growthOf(const Unknown &U) {
  if (U.is(Operator::ShiftLeft) && U.Made.Operands[0].isConstant())
    for (const Linear::Term &T : U.Made.Operands[1].Terms)
      if (const std::optional<Linear> Step = stepOf(*T.Of);
          Step && Step->isConstant() && std::abs(Step->Constant) == 1)
        return static_cast<int>(Step->Constant);
  if (!U.is(Origin::Carried) || U.Made.Operands.size() != 2)
    return 0;
  const Linear &Next = U.Made.Operands[1];
  if (Next == Linear::of(U) * 2)
    return 1;
  const Unknown *Half = Next.bare();
  return Half &&
                 (Half->is(Operator::ShiftRight) ||
                  Half->is(Operator::Divide)) &&
                 Half->Made.Operands[0].bare() == &U &&
                 Half->Made.Operands[1] ==
                     Linear::of(Half->is(Operator::Divide) ? 2 : 1)
             ? -1
             : 0;
}

/// The value that doubles or halves, and that \p Value is computed from.
static const Unknown *strideIn(const Linear &Value) {
  const Unknown *Stride = nullptr;
  forEachSource(Value, [&](const Unknown &U) {
    if (!Stride && growthOf(U) != 0)
      Stride = &U;
    return !Stride && !U.is(Origin::Loaded);
  });
  return Stride;
}

static const Iteration *loopOf(const Unknown &Stride) {
  return Stride.is(Origin::Carried)
             ? Stride.Made.Loop
             : Stride.Made.Operands[1].Terms.front().Of->Made.Loop;
}

/// Whether it is new data in each trip, and owes nothing to earlier results.
static bool isFreshData(const Unknown &U, const Event &Write,
                        const Iteration &Loop) {
  bool IsData = false, FeedsBack = false;
  forEachSource(Linear::of(U), [&](const Unknown &Source) {
    IsData |=
        Source.is(Origin::Loaded) && !Polynomial::of(Source.Made.Operands[0])
                                          .factorOf(*Loop.Number)
                                          .isZero();
    FeedsBack |=
        (isLoadFrom(Source, Write.On) && !distanceOf(Write, Source).isZero()) ||
        (Source.is(Origin::Carried) && Source.Made.Loop == &Loop &&
         !stepOf(Source));
    return true;
  });
  return IsData && !FeedsBack;
}

static bool isRunningTotal(const Event &Write, const Sum &Stored) {
  const Iteration *Loop = Write.Where.Loop;
  if (!Loop || Loop->In != Write.Where.In ||
      Loop->Loop->detail<LoopKind>() == LoopKind::Range)
    return false;
  const Polynomial Step = Polynomial::of(Write.Offset).factorOf(*Loop->Number);
  auto AddsFreshData = [&](const Sum &Next, const Unknown &Total) {
    return !Next.IsWeighted && Next.Addends.size() == 2 &&
           all_of(Next.Addends, [&](const Unknown *U) {
             return U == &Total || isFreshData(*U, Write, *Loop);
           });
  };
  return !Step.isZero() && any_of(Stored.Addends, [&](const Unknown *Total) {
    if (!alwaysKeeps(*Write.Stored, *Total))
      return false;
    if (isLoadFrom(*Total, Write.On))
      return distanceOf(Write, *Total) == Step && AddsFreshData(Stored, *Total);
    if (!Total->is(Origin::Carried) || Total->Made.Loop != Loop)
      return false;
    const Linear &Next = Total->Made.Operands.back();
    return alwaysKeeps(Next, *Total) && AddsFreshData(sumOf(Next), *Total);
  });
}

namespace {

class ScanMatcher {
public:
  explicit ScanMatcher(const Trace &T) : T(T) {}

  std::vector<ScanStep> run() &&;

private:
  void add(ScanStep Step) {
    if (none_of(Found, [&](const ScanStep &Had) {
          return Had.At == Step.At && Had.In == Step.In;
        }))
      Found.push_back(Step);
  }
  void matchTree(const Event &Write, const Sum &Stored, const Unknown &Stride);
  void matchDoubling(const Event &Write, const Sum &Stored);
  void matchShuffle(const Operand &Shuffle);

  const Trace &T;
  std::vector<ScanStep> Found;
  /// By array, the last loop that has summed up a tree.
  DenseMap<const Object *, const Iteration *> Risen;
  /// By array, the first of the unrolled rounds and the distance of the next.
  DenseMap<const Object *, std::pair<const Node *, int64_t>> Rounds;
};

} // namespace

/// Three rounds, at 1, 2 and 4, tell an unrolled scan from a stencil.
constexpr int64_t ThirdRound = 4;

void ScanMatcher::matchTree(const Event &Write, const Sum &Stored,
                            const Unknown &Stride) {
  if (Stored.Addends.size() != 2 ||
      !all_of(Stored.Addends,
              [&](const Unknown *U) { return isLoadFrom(*U, Write.On); }))
    return;
  const Iteration *Loop = loopOf(Stride);
  // A butterfly also stores the difference.
  for (const Event &E : ArrayRef(T.Events)
                            .take_front(Loop->EndEvent)
                            .drop_front(Loop->FirstEvent))
    if (E.On == Write.On && E.Stored && sumOf(*E.Stored).IsWeighted)
      return;
  if (growthOf(Stride) > 0)
    Risen[Write.On] = Loop;
  else if (const Iteration *Up = Risen.lookup(Write.On))
    add({ScanForm::Sweeps, Up->Loop, Write.At, Loop->Loop, Write.Where.In});
}

void ScanMatcher::matchDoubling(const Event &Write, const Sum &Stored) {
  if (Stored.Addends.size() < 2)
    return;
  const Polynomial Element = Polynomial::of(*Write.Size);
  std::set<std::optional<int64_t>> Distances;
  for (const Unknown *Load : Stored.Addends) {
    if (!Load->is(Origin::Loaded) ||
        !dependsOn(Load->Made.Operands[0],
                   [](const Unknown &U) { return U.is(Op::ThreadIndex); }))
      continue;
    const Polynomial Distance = distanceOf(Write, *Load);
    if (const Unknown *Stride = strideIn(Load->Made.Operands[0]);
        Stride && growthOf(*Stride) > 0 &&
        Distance.factorOf(*Stride) == Element)
      return add({ScanForm::Doubling, loopOf(*Stride)->Loop, Write.At, nullptr,
                  Write.Where.In});

    if (Load->Made.From == Write.On)
      Distances.insert(Distance.constant());
  }

  auto &[First, Next] = Rounds[Write.On];
  if (First && Distances.contains(Next * Write.Size->Constant)) {
    if (std::exchange(Next, Next * 2) == ThirdRound)
      add({ScanForm::Doubling, First, Write.At, nullptr, Write.Where.In});
  } else if (Distances.contains(Write.Size->Constant) &&
             !Distances.contains(2 * Write.Size->Constant)) {
    std::tie(First, Next) = std::pair(Write.At, 2);
  }
}

void ScanMatcher::matchShuffle(const Operand &Shuffle) {
  const Unknown *Last = Shuffle.Value.bare();
  if (const Unknown *Stride = strideIn(Last->Made.Operands[1]);
      Stride && growthOf(*Stride) > 0) {
    for (const Unknown *Total : sumOf(Last->Made.Operands[0]).Addends)
      if (Total->is(Origin::Carried) &&
          sumOf(Total->Made.Operands.back()).has(*Last) &&
          alwaysKeeps(Total->Made.Operands.back(), *Total))
        add({ScanForm::Shuffles, loopOf(*Stride)->Loop, Shuffle.Of, nullptr,
             Shuffle.Where.In});
    return;
  }
  if (Last->Made.Operands[1] != Linear::of(ThirdRound))
    return;
  for (int64_t Distance = ThirdRound / 2; Distance != 0; Distance /= 2) {
    const Unknowns Parts = sumOf(Last->Made.Operands[0]).Addends;
    const auto *Before = find_if(Parts, [&](const Unknown *U) {
      return U->is(Origin::Shuffled) &&
             U->Made.Operands[1] == Linear::of(Distance);
    });
    if (Before == Parts.end() || Parts.size() < 2)
      return;
    Last = *Before;
  }
  add({ScanForm::Shuffles, Last->Made.At, Shuffle.Of, nullptr,
       Shuffle.Where.In});
}

/// The stride that picks the elements of a tree's level, if \p Write has one.
static const Unknown *levelOf(const Event &Write) {
  if (const Unknown *Stride = strideIn(Write.Offset))
    return Stride;
  const Unknown *Picker = nullptr;
  for (const Fact *F = Write.Path; F && !Picker; F = F->Previous)
    forEachSource(F->Test.value_or(Linear()), [&](const Unknown &U) {
      if (!Picker && (U.is(Operator::Remainder) || U.is(Operator::BitAnd)))
        Picker = strideIn(U.Made.Operands[1]);
      return !U.is(Origin::Loaded) && !U.is(Origin::Carried);
    });
  return Picker;
}

std::vector<ScanStep> ScanMatcher::run() && {
  for (const Event &E : T.Events) {
    if (!E.Stored || !E.Size || !E.Index || !E.Where.In ||
        E.On->Belongs == Object::Owner::Thread)
      continue;
    const Sum Stored = sumOf(*E.Stored);
    if (Stored.IsWeighted || Stored.Addends.empty())
      continue;
    if (isRunningTotal(E, Stored))
      add({ScanForm::Serial, E.Where.Loop->Loop, E.At, nullptr, E.Where.In});
    else if (const Unknown *Level =
                 Stored.Addends.size() > 1 ? levelOf(E) : nullptr)
      matchTree(E, Stored, *Level);
    else
      matchDoubling(E, Stored);
  }
  for (const Operand &Each : T.Operands)
    if (Each.Of->is(Op::ShuffleUp))
      matchShuffle(Each);
  return std::move(Found);
}

std::vector<ScanStep> scansIn(const Trace &T) { return ScanMatcher(T).run(); }

bool addsSharedTotal(const Event &Write) {
  if (!Write.Stored || !Write.Size)
    return false;
  const Sum Stored = sumOf(*Write.Stored);
  auto IsOwn = [&](const Unknown *U) {
    return isLoadFrom(*U, Write.On) && distanceOf(Write, *U).isZero();
  };
  auto IsSharedLoad = [&](const Unknown *U) {
    if (!U->is(Origin::Loaded) || U->Made.From == Write.On)
      return false;
    const Polynomial Offset = Polynomial::of(U->Made.Operands[0]);
    // Or one thread has all those elements, one for each trip.
    const Iteration *Loop = Write.Where.Loop;
    return none_of(Offset.unknowns(),
                   [](const Unknown *Index) {
                     return Index->is(Op::ThreadIndex);
                   }) ||
           (Loop && !Loop->Loop->is(LoopKind::Range) &&
            Offset.factorOf(*Loop->Number).isZero() &&
            Polynomial::of(Write.Offset).factorOf(*Loop->Number) ==
                Polynomial::of(*Write.Size));
  };
  // The thread may sum up the earlier totals itself.
  auto IsShared = [&](const Unknown *U) {
    const Iteration *Loop = Write.Where.Loop;
    return IsSharedLoad(U) ||
           (U->is(Origin::Opaque) && Loop && Loop->In == Write.Where.In &&
            U->Is.Since < Loop->Number->Is.Since);
  };
  return !Stored.IsWeighted && Stored.Addends.size() == 2 &&
         any_of(Stored.Addends, IsOwn) && any_of(Stored.Addends, IsShared);
}

} // namespace kerf
