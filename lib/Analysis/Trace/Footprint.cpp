#include "lib/Analysis/Trace/Footprint.h"

namespace kerf {

using Guards = SmallVector<Polynomial, 1>;

static bool addGuards(const Linear &Test, bool Outcome, bool EndsLoop,
                      Guards &Out) {
  if (Test.isConstant())
    return (Test.Constant != 0) == Outcome;
  const Unknown *U = Test.bare();
  if (U && U->is(Origin::LastPass))
    return Outcome;
  if (!U || !U->is(Origin::Operation) || U->Made.IsReal ||
      U->Made.Operands.size() != 2)
    return false;
  const Linear &Left = U->Made.Operands[0], &Right = U->Made.Operands[1];
  if (U->is(Outcome ? Operator::And : Operator::Or))
    return addGuards(Left, Outcome, EndsLoop, Out) &&
           addGuards(Right, Outcome, EndsLoop, Out);

  const Polynomial Excess = Polynomial::of(Left - Right),
                   One = Polynomial::of(1);
  if (isOrdering(U->Made.Does)) {
    const bool IsLess = U->is(Operator::Less) || U->is(Operator::LessEqual);
    const bool IsStrict = U->is(Operator::Less) || U->is(Operator::Greater);
    const Polynomial Lower = IsLess == Outcome ? Excess : Polynomial() - Excess;
    Out.push_back(IsStrict == Outcome ? Lower : Lower - One);
    return true;
  }
  if (!U->is(Operator::Equal) && !U->is(Operator::NotEqual))
    return false;
  const bool AreEqual = U->is(Operator::Equal) == Outcome;
  const Unknown *Flag = Right == Linear() ? Left.bare() : nullptr;
  if (Flag && Flag->is(Origin::Operation) &&
      Flag->Made.Does >= Operator::Less && Flag->Made.Does <= Operator::Or)
    return addGuards(Left, !AreEqual, EndsLoop, Out);
  // An index is never negative, and a counter meets its bound from below.
  if (AreEqual
          ? Excess.hasSign(1) &&
                all_of(Excess.unknowns(),
                       [](const Unknown *Each) {
                         return Each->is(Origin::Geometry);
                       }) &&
                Right == Linear() && Left.Constant == 0
          : EndsLoop && Left.bare() && stepOf(*Left.bare()) == Linear::of(1)) {
    Out.push_back(AreEqual ? Excess - One : Excess);
    return true;
  }
  return false;
}

std::optional<Guards> guardsOf(const Fact &F) {
  Guards All;
  if (F.IsCertain ||
      (F.Test && addGuards(*F.Test, F.Outcome, F.Choice == 0, All)))
    return All;
  return std::nullopt;
}

Viewpoint viewFrom(const Iteration *Loop, const Fact *Path, const Event &Access,
                   ThreadScope Over) {
  while (!isWithin(Access.Where.Loop, Loop))
    Loop = Loop->Outer;
  return {Loop, commonPath(Path, Access.Path), Over};
}

static bool isRange(const Unknown &U) {
  return U.scope() == Among::BlockRange || U.scope() == Among::GridRange;
}

static bool isOfGrid(const Unknown &U) {
  return U.scope() == Among::Grid || U.scope() == Among::Blocks ||
         U.scope() == Among::GridRange;
}

/// Whether some threads of a block may get past \p F and others not.
static bool partsThreads(const Fact &F) {
  return F.VariesByThread &&
         (!F.Test || dependsOn(*F.Test, [](const Unknown &U) {
           return U.is(Op::ThreadIndex) ||
                  (U.is(Origin::Opaque) && U.Is.VariesByThread);
         }));
}

namespace {

class Measurer {
public:
  Measurer(const Event &Access, Viewpoint From, bool IsExact)
      : Access(Access), From(From), IsExact(IsExact) {}

  std::optional<Footprint> run();

private:
  bool isDimension(const Unknown &U) const;
  bool isSettled(const Polynomial &Value) const;
  SmallVector<const Unknown *> dimensionsOf(const Polynomial &Value) const;
  bool collectGuards();
  bool startsThreads();
  bool areIndependent() const;
  bool apply(const Polynomial &Guard);
  std::optional<Polynomial> lesserOf(const Polynomial &Length,
                                     const Polynomial &Bound, bool IsOfGrid);
  std::optional<Footprint> join(Polynomial Size);

  const Event &Access;
  Viewpoint From;
  bool IsExact;
  Polynomial Offset;
  Guards Pending;
  /// A loop has no length until a guard gives it one.
  MapVector<const Unknown *, std::optional<Polynomial>> Lengths;
  SmallVector<const Unknown *> Guarded;
  const Run *Assumed = nullptr;
};

} // namespace

bool Measurer::isDimension(const Unknown &U) const {
  if (U.is(Origin::TripNumber))
    return isWithin(Access.Where.Loop, U.Made.Loop) &&
           !isWithin(From.Loop, U.Made.Loop);
  if (!U.is(Op::ThreadIndex) && !U.is(Op::BlockIndex))
    return false;
  if (U.scope() == Among::Dimension)
    return From.Over == ThreadScope::Grid && Access.Where.In &&
           is_contained(Access.Where.In->Dimensions, &U);
  if (U.scope() == Among::Other ||
      From.Over < (isOfGrid(U) ? ThreadScope::Grid : ThreadScope::Block))
    return false;
  if (!isRange(U))
    return U.Made.In == Access.Where.In;
  for (const Iteration *Loop = Access.Where.Loop; Loop != From.Loop;
       Loop = Loop->Outer)
    if (LoopParts(*Loop->Loop).Init.contains(*U.Made.At))
      return true;
  return false;
}

/// Whether it is the same for all the trips and threads.
bool Measurer::isSettled(const Polynomial &Value) const {
  unsigned Began = UINT_MAX;
  for (const Iteration *Loop = Access.Where.Loop; Loop != From.Loop;
       Loop = Loop->Outer)
    Began = Loop->Number->Is.Since;
  return none_of(Value.unknowns(), [&](const Unknown *U) {
    const bool IsSize = U->is(Op::LaunchSize);
    return (!IsSize && U->Is.Since >= Began) ||
           (From.Over != ThreadScope::OneThread && U->Is.VariesByThread) ||
           dependsOn(Linear::of(*U), [&](const Unknown &Source) {
             return isDimension(Source);
           });
  });
}

SmallVector<const Unknown *>
Measurer::dimensionsOf(const Polynomial &Value) const {
  return filter_to_vector(Value.unknowns(),
                          [&](const Unknown *U) { return isDimension(*U); });
}

bool Measurer::collectGuards() {
  bool IsKnown = false;
  for (const Fact *F = Access.Path; F; F = F->Previous) {
    IsKnown |= F == From.Path;
    if (IsKnown && (From.Over == ThreadScope::OneThread || !partsThreads(*F)))
      continue;
    if (const std::optional<Guards> Added = guardsOf(*F))
      Pending.append(*Added);
    else if (IsExact)
      return false;
  }
  for (const Iteration *Loop = Access.Where.Loop; Loop != From.Loop;
       Loop = Loop->Outer) {
    if (IsExact && Loop->EndsEarly)
      return false;
    Lengths[Loop->Number];
  }
  // An empty dimension stops an access whose address does not depend on it,
  // too.
  if (const Run *In = Access.Where.In; In && From.Over == ThreadScope::Grid)
    for (const Unknown *U : In->Dimensions)
      Lengths[U] = Polynomial::of(Linear::of(*U->Made.Count));
  for (const Polynomial &Value :
       llvm::concat<const Polynomial>(Pending, ArrayRef(Offset)))
    for (const Unknown *U : dimensionsOf(Value))
      if (U->Made.Count)
        Lengths[U] = Polynomial::of(Linear::of(*U->Made.Count));
  return !IsExact || From.Over != ThreadScope::Grid || startsThreads();
}

/// A launch may be empty, which no dimension shows if the access ignores the
/// grid.
bool Measurer::startsThreads() {
  const Run *In = Access.Where.In;
  if (!In || !In->Launch ||
      any_of(make_first_range(Lengths), [](const Unknown *U) {
        return U->is(Origin::Geometry) &&
               (isOfGrid(*U) || U->scope() == Among::Dimension);
      }))
    return true;
  if (!all_of(In->Blocks, [](const Linear &Along) {
        return isAtLeast(Polynomial::of(Along), Polynomial::of(1));
      }))
    Assumed = In;
  return !In->Blocks.empty();
}

/// Two ways of numbering the same threads do not make two dimensions.
bool Measurer::areIndependent() const {
  std::set<Among> Scopes;
  for (const Unknown *U : make_first_range(Lengths))
    if (U->is(Origin::Geometry))
      Scopes.insert(U->scope());
  if (!Scopes.contains(Among::Grid) && !Scopes.contains(Among::GridRange))
    Scopes.erase(Among::Blocks);
  return Scopes.size() <= 1;
}

std::optional<Polynomial> Measurer::lesserOf(const Polynomial &Length,
                                             const Polynomial &Bound,
                                             bool IsOfGrid) {
  if (isAtLeast(Bound, Length))
    return Length;
  const std::optional<int64_t> Spare = leastValueOf(Length - Bound);
  if (!IsExact || Spare >= 0)
    return Bound;
  // A grid that is rounded down is known to fall short; others only may.
  if (Spare || !IsOfGrid)
    return std::nullopt;
  Assumed = Access.Where.In;
  return Bound;
}

/// Makes one dimension of those in \p Guard, with the length that it allows.
bool Measurer::apply(const Polynomial &Guard) {
  SmallVector<const Unknown *> Left = dimensionsOf(Guard), Digits;
  if (Left.empty())
    return Guard.constant().value_or(0) < 0;
  Polynomial Bound = Polynomial() - Guard;
  std::optional<Polynomial> Length = Polynomial::of(1);
  bool IsOfGrid = false;
  while (!Left.empty()) {
    auto *Next = find_if(
        Left, [&](const Unknown *U) { return Guard.factorOf(*U) == Length; });
    if (Next == Left.end())
      return false;
    const Unknown &Digit = **Next;
    Left.erase(Next);
    Digits.push_back(&Digit);
    Bound = Bound.without(Digit);
    Length = Lengths[&Digit] ? std::optional(*Length * *Lengths[&Digit])
                             : std::nullopt;
    IsOfGrid |=
        Digit.is(Origin::Geometry) && !is_contained(Guarded, &Digit) &&
        (Digit.scope() == Among::Blocks || Digit.scope() == Among::Grid);
  }

  // Everywhere else too, the digits must only occur as that one number.
  auto Substitute = [&](Polynomial Value) -> std::optional<Polynomial> {
    for (const Unknown *Digit : drop_begin(Digits)) {
      if (Value.factorOf(*Digit) !=
          Value.factorOf(*Digits[0]) * Guard.factorOf(*Digit))
        return std::nullopt;
      Value = Value.without(*Digit);
    }
    return Value;
  };
  const std::optional<Polynomial> NewOffset = Substitute(Offset);
  const std::optional<Polynomial> Allowed =
      Length ? lesserOf(*Length, Bound, IsOfGrid) : Bound;
  if (!NewOffset || !Allowed || !isSettled(Bound) ||
      !all_of(Pending, Substitute))
    return false;
  Offset = *NewOffset;
  for (Polynomial &Other : Pending)
    Other = *Substitute(Other);
  for (const Unknown *Digit : drop_begin(Digits))
    Lengths.erase(Digit);
  Lengths[Digits[0]] = Allowed;
  Guarded.push_back(Digits[0]);
  return true;
}

std::optional<Footprint> Measurer::join(Polynomial Size) {
  const Polynomial One = Polynomial::of(1);
  Polynomial Begin = Offset;
  SmallVector<std::pair<Polynomial, Polynomial>> Dimensions;
  for (const auto &[U, Length] : Lengths) {
    Polynomial Stride = Offset.factorOf(*U);
    Begin = Begin.without(*U);
    // What does not move the address only has to let the access happen.
    const bool Happens = (U->Made.Count && U->scope() != Among::Dimension &&
                          !is_contained(Guarded, U)) ||
                         (Length && isAtLeast(*Length, One));
    if (Stride.isZero() && (!IsExact || Happens))
      continue;
    if (!Length || !isSettled(Stride) ||
        !(Stride.hasSign(1) || Stride.hasSign(-1)))
      return std::nullopt;
    if (Stride.hasSign(-1)) {
      Begin = Begin + Stride * (*Length - One);
      Stride = Polynomial() - Stride;
    }
    Dimensions.emplace_back(Stride, *Length);
  }
  while (!Dimensions.empty()) {
    auto *Next = find_if(Dimensions, [&](const auto &Each) {
      return !IsExact || Each.first == Size;
    });
    if (Next == Dimensions.end())
      return std::nullopt;
    Size = Size + Next->first * (Next->second - One);
    Dimensions.erase(Next);
  }
  return isSettled(Begin)
             ? std::optional<Footprint>({Begin, Begin + Size, Assumed})
             : std::nullopt;
}

std::optional<Footprint> Measurer::run() {
  const std::optional<Linear> &Size =
      Access.IsWhole ? Access.On->Bytes : Access.Size;
  Offset = Polynomial::of(Access.Offset);
  if (!Size || !isSettled(Polynomial::of(*Size)) || !collectGuards() ||
      (IsExact && !areIndependent()))
    return std::nullopt;
  while (!Pending.empty()) {
    auto *Simplest =
        std::ranges::min_element(Pending, {}, [&](const Polynomial &Guard) {
          return dimensionsOf(Guard).size();
        });
    const Polynomial Guard = *Simplest;
    Pending.erase(Simplest);
    if (!apply(Guard) && IsExact)
      return std::nullopt;
  }
  return join(Polynomial::of(*Size));
}

std::optional<Footprint> coverOf(const Event &Access, Viewpoint From) {
  return Measurer(Access, From, /*IsExact=*/true).run();
}

std::optional<Footprint> hullOf(const Event &Access, Viewpoint From) {
  return Measurer(Access, From, /*IsExact=*/false).run();
}

bool isRepeatedBy(const Event &Other, const Event &Access) {
  if (!Other.Size || !Access.Size || Other.Where.In != Access.Where.In ||
      !isAtLeast(Polynomial::of(*Access.Size), Polynomial::of(*Other.Size)))
    return false;
  const Viewpoint From =
      viewFrom(Other.Where.Loop, Other.Path, Access, ThreadScope::OneThread);
  const Iteration *Own = Access.Where.Loop, *Others = Other.Where.Loop;
  if (Own != From.Loop &&
      (Others == From.Loop || Own->Outer != From.Loop || Own->EndsEarly))
    return false;
  auto Renamed = [&](const Polynomial &Value) {
    return Own == From.Loop
               ? Value
               : Value.with(*Own->Number, Polynomial::of(*Others->Number));
  };

  Guards Known;
  for (const Fact *F = Other.Path; F != From.Path; F = F->Previous)
    Known.append(guardsOf(*F).value_or(Guards()));
  for (const Fact *F = Access.Path; F != From.Path; F = F->Previous) {
    const std::optional<Guards> Needed = guardsOf(*F);
    // The last pass of a scan comes after the others.
    const bool IsLastPass =
        F->Test && F->Test->bare() && F->Test->bare()->is(Origin::LastPass);
    if (!Needed || IsLastPass || !all_of(*Needed, [&](const Polynomial &Guard) {
          return any_of(Known, [&](const Polynomial &Holds) {
            return isAtLeast(Holds, Renamed(Guard));
          });
        }))
      return false;
  }
  return Renamed(Polynomial::of(Access.Offset)) == Polynomial::of(Other.Offset);
}

} // namespace kerf
