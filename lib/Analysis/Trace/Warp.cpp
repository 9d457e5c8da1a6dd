#include "lib/Analysis/Trace/Warp.h"
#include "lib/Model/Hash.h"

namespace kerf {

using Lanes = Warp::Lanes;

static Lanes same(int64_t Value) {
  Lanes All;
  All.fill(Value);
  return All;
}

static Lanes pattern(Lanes Values) {
  const auto First = static_cast<uint64_t>(Values[0]);
  for (int64_t &Value : Values)
    Value = static_cast<int64_t>(Value - First);
  return Values;
}

/// The threads along each axis, if those are plain numbers.
static ArrayRef<Linear> blockOf(const Run *In) {
  constexpr int64_t LargestBlock = 1 << 16;
  const bool IsKnown = In && all_of(In->Threads, [](const Linear &Along) {
                         return Along.isConstant() && Along.Constant > 0 &&
                                Along.Constant <= LargestBlock;
                       });
  return IsKnown ? In->Threads : ArrayRef<Linear>();
}

Warp::Warp(const Analyses &A, const Trace &T, const Unknown *Doubled)
    : A(A), Doubled(Doubled) {
  // In a team with vector lanes, those are the neighbours.
  HasVectorLanes = any_of(T.Trips, [](const Iteration *Loop) {
    if (Loop->Loop->detail<LoopKind>() != LoopKind::Range)
      return false;
    const Node &Step = LoopParts(*Loop->Loop).Step.child(1);
    return Step.detail<Among>() == Among::BlockRange && axisOf(Step.Ref) == 0;
  });
}

/// A multiple of every usual block size, and otherwise arbitrary.
Lanes Warp::sample(const Unknown &U) {
  constexpr int64_t Grain = 1024, Kinds = 61;
  const Node *At = U.Made.At;
  if (const std::optional<Number> Always =
          At && At->is(Op::Load) && isInteger(At->Repr) ? A.Flow.constantOf(*At)
                                                        : std::nullopt)
    return same(Always->asInteger());
  Sampled.insert(&U);
  return same((Kinds + static_cast<int64_t>(hashOf(U.Serial) % Kinds)) * Grain *
              Grain / Width * (&U == Doubled ? 2 : 1));
}

std::optional<Lanes> Warp::geometry(const Unknown &U) {
  constexpr int64_t UsualBlock = 256, UsualGrid = 16, SomeBlock = 2;
  const Among Scope = U.scope();
  const unsigned Axis = U.Made.Axis;
  if (U.is(Op::WarpSize))
    return same(U.Made.At && U.Made.At->Ref
                    ? static_cast<int64_t>(U.Made.At->Ref)
                    : Width);
  if (U.is(Op::BlockIndex))
    return same(SomeBlock);
  if (U.is(Op::LaunchSize)) {
    if (!U.Made.Operands.empty())
      return of(U.Made.Operands[0]);
    const bool IsOfGrid = Scope == Among::Grid || Scope == Among::GridRange;
    return same(Scope == Among::Other ? 1
                : Scope == Among::Blocks
                    ? UsualGrid
                    : UsualBlock * (IsOfGrid ? UsualGrid : 1));
  }
  if (Axis == UnknownAxis)
    return std::nullopt;

  int64_t Period = 1, Length = Width;
  const ArrayRef<Linear> Block = blockOf(U.Made.In);
  if (Scope == Among::FlatBlock || (Scope == Among::BlockRange && Axis == 1)) {
    Period = HasVectorLanes ? Width : 1;
  } else if (Scope == Among::Block && Axis < Block.size()) {
    for (const Linear &Faster : Block.take_front(Axis))
      Period *= Faster.Constant;
    Length = Block[Axis].Constant;
  } else if (Axis != 0) {
    Period = Width;
  }
  const bool IsFirstBlock = Scope == Among::Block ||
                            Scope == Among::FlatBlock ||
                            Scope == Among::BlockRange;
  Lanes Index;
  for (auto [Lane, Value] : enumerate(Index))
    Value = static_cast<int64_t>(Lane) / Period % Length +
            (IsFirstBlock ? 0 : SomeBlock * UsualBlock);
  return Index;
}

std::optional<Lanes> Warp::evaluate(const Unknown &U) {
  const Origin &Made = U.Made;
  if (U.is(Origin::Geometry))
    return geometry(U);
  if (U.is(Origin::Opaque) || U.is(Origin::Shuffled))
    return U.Is.VariesByThread ? std::nullopt : std::optional(sample(U));

  // The first trip stands for all, if the second keeps the lanes' distances.
  if (U.is(Origin::Carried)) {
    const std::optional<Lanes> First = Known[&U] = of(Made.Operands.front());
    const std::optional<Lanes> Second = of(Made.Operands.back());
    return First && Second && pattern(*First) == pattern(*Second)
               ? First
               : std::nullopt;
  }

  SmallVector<Lanes, 2> Values;
  for (const Linear &Source :
       llvm::concat<const Linear>(Made.Operands, Made.Tests)) {
    const std::optional<Lanes> Value = of(Source);
    if (!Value)
      return std::nullopt;
    Values.push_back(*Value);
  }
  if (U.is(Origin::Operation) && Made.Does != Operator::None && !Made.IsReal) {
    Lanes Result;
    for (auto [Value, Left, Right] : zip(Result, Values[0], Values[1])) {
      if (U.is(Operator::Multiply)) {
        Value = static_cast<int64_t>(static_cast<uint64_t>(Left) * Right);
        continue;
      }
      const std::optional<Number> Folded =
          apply(Made.Does, Number::ofInteger(Left), Number::ofInteger(Right),
                Scalar::Int64);
      if (!Folded)
        return std::nullopt;
      Value = Folded->asInteger();
    }
    return Result;
  }
  if (all_of(Values, isUniform))
    return sample(U);
  const ArrayRef<Lanes> Arms =
      ArrayRef(Values).take_front(Made.Operands.size());
  const bool ArmsAgree =
      U.is(Origin::Merged) && all_of(Arms, [&](const Lanes &Arm) {
        return pattern(Arm) == pattern(Arms[0]);
      });
  return ArmsAgree && all_of(drop_begin(Values, Arms.size()), isUniform)
             ? std::optional(Arms[0])
             : std::nullopt;
}

std::optional<Lanes> Warp::of(const Linear &Value) {
  constexpr unsigned DeepestDefinition = 64;
  Lanes Sum = same(Value.Constant);
  for (const auto &[U, Times] : Value.Terms) {
    if (!Known.contains(U) && Depth < DeepestDefinition) {
      const SaveAndRestore Deeper(Depth, Depth + 1);
      const std::optional<Lanes> Computed = evaluate(*U);
      Known[U] = Computed;
    }
    const std::optional<Lanes> Term = Known.lookup(U);
    if (!Term)
      return std::nullopt;
    for (auto [Total, Part] : zip(Sum, *Term))
      Total = static_cast<int64_t>(static_cast<uint64_t>(Part) * Times + Total);
  }
  return Sum;
}

SmallVector<const Unknown *> Warp::samplesIn(const Linear &Value) const {
  SmallVector<const Unknown *> Found;
  forEachSource(Value, [&](const Unknown &U) {
    if (Sampled.contains(&U))
      Found.push_back(&U);
    return !Sampled.contains(&U) && !U.is(Origin::Loaded);
  });
  return Found;
}

uint32_t Warp::passing(const Linear &Test, bool Outcome) {
  constexpr uint32_t Everyone = UINT32_MAX;
  const Unknown *U = Test.bare();
  if (U && (U->is(Operator::And) || U->is(Operator::Or))) {
    const uint32_t Left = passing(U->Made.Operands[0], Outcome),
                   Right = passing(U->Made.Operands[1], Outcome);
    return U->is(Operator::And) == Outcome ? Left & Right : Left | Right;
  }
  // An index equals any one value in one lane at most.
  if (U && U->is(Outcome ? Operator::Equal : Operator::NotEqual) &&
      !U->Made.IsReal)
    if (const std::optional<Lanes> Gap =
            of(U->Made.Operands[0] - U->Made.Operands[1]);
        Gap && (*Gap)[0] != (*Gap)[2] && (*Gap)[0] != (*Gap)[1])
      return 1;

  const std::optional<Lanes> Values = of(Test);
  const bool IsOfOtherWarps =
      Values && isUniform(*Values) &&
      dependsOn(Test, [](const Unknown &Source) {
        return Source.is(Origin::Geometry) || Source.is(Origin::Carried);
      });
  if (!Values || IsOfOtherWarps || !samplesIn(Test).empty())
    return Everyone;
  uint32_t Mask = 0;
  for (const auto [Lane, Value] : enumerate(*Values))
    Mask |= static_cast<uint32_t>((Value != 0) == Outcome) << Lane;
  return Mask;
}

uint32_t Warp::activeAt(const Event &Access) {
  const ArrayRef<Linear> Block = blockOf(Access.Where.In);
  int64_t Threads = Block.empty() ? Width : 1;
  for (const Linear &Along : Block)
    Threads = std::min<int64_t>(Threads * Along.Constant, Width);
  auto Mask = llvm::maskTrailingOnes<uint32_t>(Threads);
  for (const Fact *F = Access.Path; F; F = F->Previous) {
    const auto [Entry, IsNew] = Passing.try_emplace(F);
    if (IsNew)
      Entry->second = F->Test ? passing(*F->Test, F->Outcome) : UINT32_MAX;
    Mask &= Entry->second;
  }
  return Mask;
}

} // namespace kerf
