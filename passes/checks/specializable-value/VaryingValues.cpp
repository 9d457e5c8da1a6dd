#include "passes/checks/specializable-value/VaryingValues.h"
#include "lib/Analysis/Flow/Provenance.h"
#include "lib/Analysis/Trace/Polynomial.h"

namespace kerf {

/// Whether it is a number that the launch brings along.
static bool isLaunchWide(const Unknown &U) {
  if (!U.Made.At || !U.Made.From || !isInteger(U.Made.At->Repr))
    return false;
  const Variable *Whole = U.Made.From->whole().Declared;
  return U.is(Origin::Input) ||
         (U.is(Origin::Loaded) && Whole &&
          Whole->has(Variable::InConstantMemory) && !U.Made.From->Extent);
}

/// The values that decide \p Value; none if anything else has a say.
static SmallVector<const Unknown *, 2> decidersOf(const Linear &Value) {
  SmallVector<const Unknown *, 2> Deciders;
  bool IsDecided = true;
  forEachSource(Value, [&](const Unknown &U) {
    if (isLaunchWide(U)) {
      Deciders.push_back(&U);
      return false;
    }
    IsDecided &= U.is(Origin::Merged) ||
                 (U.is(Origin::Operation) && !U.Made.From) ||
                 U.is(Op::WarpSize) ||
                 (U.is(Op::LaunchSize) && !U.Made.Operands.empty());
    return IsDecided;
  });
  if (!IsDecided)
    Deciders.clear();
  return Deciders;
}

/// How far \p Loop counts, unless the whole grid shares its trips.
static std::optional<Linear> lengthOf(const Iteration &Loop) {
  const Fact *Test = Loop.Entered;
  while (Test != Loop.Before && (!Test->NotPositive || Test->IsCertain))
    Test = Test->Previous;
  if (Test == Loop.Before)
    return std::nullopt;
  Linear Length = *Test->NotPositive;
  for (const Unknown *Counter : Loop.Carried) {
    const auto *Term =
        find_if(Test->NotPositive->Terms,
                [&](const Linear::Term &T) { return T.Of == Counter; });
    if (Term != Test->NotPositive->Terms.end())
      Length =
          Length +
          (Counter->Made.Operands.front() - Linear::of(*Counter)) * Term->Times;
  }
  llvm::erase_if(Length.Terms, [](const Linear::Term &T) {
    return T.Of->is(Op::ThreadIndex) && T.Of->scope() != Among::Grid &&
           T.Of->scope() != Among::GridRange;
  });
  return Length;
}

namespace {

class ValueFinder {
public:
  ValueFinder(const Analyses &A, Kernel K) : A(A), K(K) {}

  std::vector<VaryingValue> run(const Trace &T) &&;

private:
  void add(const Linear &Value, Cost Kind, const Node &Use);
  void addExpected(const Linear &Test);

  const Analyses &A;
  Kernel K;
  MapVector<const Object *, VaryingValue> Values;
};

} // namespace

GivenValues valuesGivenTo(const Analyses &A, ArrayRef<const Cell *> Cells) {
  GivenValues Given;
  auto Pending = provenanceOf(A, Cells, [](const Variable &) {
                   return true;
                 }).Origins.takeVector();
  while (!Pending.empty()) {
    const Node &Origin = Pending.pop_back_val()->unconverted();
    if (Origin.is(Op::Select))
      llvm::append_values(Pending, &Origin.child(1), &Origin.child(2));
    else if (const std::optional<Number> Always = A.Flow.constantOf(Origin);
             Always && isInteger(Always->Repr) && !Origin.is(Op::Zero))
      Given.try_emplace(Always->asInteger(), &Origin);
  }
  return Given;
}

bool getsOnlyConstants(const Analyses &A, ArrayRef<const Cell *> Cells) {
  const Provenance From =
      provenanceOf(A, Cells, [](const Variable &) { return true; });
  const auto IsConstant = [&](const auto &Self, const Node &Origin) -> bool {
    const Node &Bare = Origin.unconverted();
    return Bare.is(Op::Select)
               ? Self(Self, Bare.child(1)) && Self(Self, Bare.child(2))
               : Bare.is(Op::Constant);
  };
  return !Cells.empty() && !From.Origins.empty() &&
         all_of(
             From.Origins,
             [&](const Node *Each) { return IsConstant(IsConstant, *Each); }) &&
         all_of(From.Cells, [](const Cell *C) {
           return !C->Escaped && !C->Writes.empty() &&
                  all_of(C->Writes, [](const Write &Each) {
                    return Each.Stored || Each.From;
                  });
         });
}

void ValueFinder::add(const Linear &Value, Cost Kind, const Node &Use) {
  for (const Unknown *U : decidersOf(Value)) {
    const Node &Read = *U->Made.At;
    if (A.Flow.constantOf(Read))
      continue;
    const auto [Entry, IsNew] =
        Values.try_emplace(U->Made.From, VaryingValue{K});
    VaryingValue &Found = Entry->second;
    if (!is_contained(Found.Uses, std::pair(Kind, &Use)))
      Found.Uses.emplace_back(Kind, &Use);
    if (!IsNew)
      continue;
    for (const Object *Part = U->Made.From; Part; Part = Part->Parent)
      if (const Variable *V = Part->named();
          V && !V->has(Variable::Base) && V->NameText)
        Found.Path.insert(Found.Path.begin(), V);
    Found.Read = &Read;
  }
}

void ValueFinder::addExpected(const Linear &Test) {
  forEachSource(Test, [&](const Unknown &U) {
    if (!U.is(Operator::Equal) && !U.is(Operator::NotEqual))
      return U.is(Operator::And) || U.is(Operator::Or);
    const Unknown *Tested = U.Made.Operands[0].bare();
    if (auto *Found = Values.find(Tested ? Tested->Made.From : nullptr);
        Found != Values.end() && U.Made.Operands[1].isConstant())
      Found->second.Expected.insert(U.Made.Operands[1].Constant);
    return true;
  });
}

std::vector<VaryingValue> ValueFinder::run(const Trace &T) && {
  constexpr int64_t LongestListed = 8;
  for (const Iteration *Loop : T.Trips)
    if (const std::optional<Linear> Length = lengthOf(*Loop))
      add(*Length, Cost::TripCount,
          Loop->Loop->detail<LoopKind>() == LoopKind::Range
              ? *Loop->Loop
              : LoopParts(*Loop->Loop).Condition);
  for (const Operand &Each : T.Operands)
    if (Each.Of->is(Operator::Divide) || Each.Of->is(Operator::Remainder))
      add(Each.Value,
          Each.Of->is(Operator::Divide) ? Cost::Divisor : Cost::Modulus,
          *Each.Of);
    else if (Each.Where.Loop && Each.Of->Size > 1 && !Each.Of->is(Op::Allocate))
      add(Each.Value, Cost::BranchInLoop, Each.Of->child(0));
    else if (Each.Of->is(Op::Switch))
      add(Each.Value, Cost::Switch, Each.Of->child(0));

  for (const Event &E : T.Events) {
    const Variable *Array = E.On && E.Index ? E.On->whole().Declared : nullptr;
    if (!Array || Array->Kind != Storage::Local ||
        Array->Space != Memory::Ordinary ||
        !A.Device.runsInKernel(Array->Owner))
      continue;
    add(*E.Index, Cost::LocalSubscript, *E.At);
    const Unknown *Index = E.Index->bare();
    if (auto *Found = Values.find(Index ? Index->Made.From : nullptr);
        Found != Values.end() && E.On->Extent &&
        E.On->Extent->Constant <= LongestListed)
      for (const int64_t Subscript : seq(E.On->Extent->Constant))
        Found->second.Expected.insert(Subscript);
  }
  for (const Operand &Each : T.Operands)
    addExpected(Each.Value);

  std::vector<VaryingValue> All;
  for (VaryingValue &Found : make_second_range(Values)) {
    std::ranges::stable_sort(Found.Uses, {},
                             &std::pair<Cost, const Node *>::first);
    if (!Found.Path.empty())
      All.push_back(std::move(Found));
  }
  return All;
}

std::vector<VaryingValue> findVaryingValues(const Analyses &A,
                                            const KernelTrace &Traced) {
  return ValueFinder(A, Traced.Of).run(Traced.Steps);
}

} // namespace kerf
