#include "passes/checks/runtime-constant/CostlyConstants.h"
#include "lib/Analysis/Flow/Heat.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Model/Hash.h"
#include <cmath>

namespace kerf {
namespace {

class UseFinder {
public:
  explicit UseFinder(const Analyses &A) : A(A) {}

  void searchKernel(Kernel K) {
    In = K;
    PartialEvaluator Context(A, K);
    search(*K.Body, Context, Heat());
  }

  std::vector<CostlyUse> Uses;

private:
  void search(const Function &F, PartialEvaluator &Context, Heat AtEntry);
  void inspect(const Node &N, Heat Here, PartialEvaluator &Context);
  void inspectDivision(const Node &N, PartialEvaluator &Context);
  void inspectLoop(const Node &N, PartialEvaluator &Context);
  void inspectCondition(const Node &Condition, PartialEvaluator &Context);
  void inspectIndex(const Node &Pointer, const Node &Index,
                    PartialEvaluator &Context);
  void add(const Folded &Operand, Cost Kind, const Node &Use);

  const Analyses &A;
  Kernel In;
  DenseSet<uint64_t> Searched;
  DenseMap<const Function *, unsigned> Contexts;
  DenseSet<const Function *> Active;
};

} // namespace

void UseFinder::add(const Folded &Operand, Cost Kind, const Node &Use) {
  for (const Arrival &Source : Operand.Arrivals)
    Uses.push_back({Source, Kind, Source.Product ? Source.Product : &Use, In});
}

void UseFinder::inspectDivision(const Node &N, PartialEvaluator &Context) {
  const Folded Divisor = Context.fold(N.child(1));
  if (!Divisor.arrivesAtRunTime() || Divisor.Value->isZero())
    return;
  // Only for a power of two may a compiler multiply by the reciprocal.
  if (int Exponent = 0;
      isFloating(Divisor.Value->Repr) &&
      std::frexp(std::abs(Divisor.Value->asDouble()), &Exponent) != 0.5)
    return;
  add(Divisor, N.is(Operator::Divide) ? Cost::Divisor : Cost::Modulus, N);
}

/// `Limit` in `for (i = Base; i < Base + Limit; ...)`, or null.
static const Node *distanceOf(const Node &Start, const Node &Bound) {
  const Node &Sum = Bound.unconverted();
  if (Sum.is(Operator::Add))
    for (const unsigned Side : {0, 1})
      if (isSameExpression(Sum.child(Side).unconverted(), Start.unconverted()))
        return &Sum.child(1 - Side);
  return nullptr;
}

void UseFinder::inspectLoop(const Node &N, PartialEvaluator &Context) {
  const std::optional<CountedLoop> Loop = asCountedLoop(N);
  // Printing dwarfs all that unrolling could save.
  if (!Loop || !Loop->Start || any_of(N.subtree(), [&](const Node &Part) {
        return Part.is(Effect::Print) && &regionOf(Part) == &LoopParts(N).Body;
      }))
    return;
  const Node *Stride = &Loop->Step->child(1);
  if (Loop->Step->is(Op::Assign) && Stride->is(Op::Binary) &&
      loadedVariable(Stride->child(0)) == Loop->Counter)
    Stride = &Stride->child(1);
  // A loop that starts at the thread's own index only guards the bounds.
  SmallVector<const Node *> Parts{Stride, Loop->Start, Loop->Bound};
  if (const Node *Distance = distanceOf(*Loop->Start, *Loop->Bound))
    Parts = {Stride, Distance};
  const auto Values = map_to_vector(
      Parts, [&](const Node *Part) { return Context.fold(*Part); });
  if (all_of(Values, [](const Folded &Part) { return Part.Value; }))
    for (const Folded &Part : Values)
      add(Part, Cost::TripCount, *Loop->Test);
}

void UseFinder::inspectCondition(const Node &Condition,
                                 PartialEvaluator &Context) {
  if (const Folded Outcome = Context.fold(Condition); Outcome.Value)
    return add(Outcome, Cost::BranchInLoop, Condition);
  if (Condition.is(Operator::And) || Condition.is(Operator::Or) ||
      Condition.is(Operator::Not))
    for (const Node &Part : Condition.children())
      inspectCondition(Part, Context);
}

static bool isLocalArray(const Program &P, const Node &Pointer) {
  const Node *Place = Pointer.is(Op::Decay) ? &Pointer.child(0) : nullptr;
  while (Place && Place->is(Op::Field))
    Place = &Place->child(0);
  if (Place && Place->is(Op::Element))
    return isLocalArray(P, Place->child(0));
  const Variable *V =
      Place && Place->is(Op::Variable) ? P.variable(Place->Ref) : nullptr;
  return V && V->Kind == Storage::Local &&
         V->Owner == P.functionOf(Pointer).Symbol;
}

void UseFinder::inspectIndex(const Node &Pointer, const Node &Index,
                             PartialEvaluator &Context) {
  const Folded Offset = Context.fold(Index);
  if (!Offset.Value)
    add(Offset, Cost::Stride, Index);
  else if (isLocalArray(A.P, Pointer))
    add(Offset, Cost::LocalSubscript, Index);
}

void UseFinder::inspect(const Node &N, Heat Here, PartialEvaluator &Context) {
  if (N.is(Operator::Divide) || N.is(Operator::Remainder)) {
    inspectDivision(N, Context);
  } else if (N.is(Op::Loop)) {
    inspectLoop(N, Context);
  } else if (N.is(Op::If) || N.is(Op::Select) || N.is(Op::Switch)) {
    const bool IsAssertion = !N.is(Op::Switch) && (reportsFailure(N.child(1)) ||
                                                   reportsFailure(N.child(2)));
    if (Here.How == Heat::InLoop && !IsAssertion)
      inspectCondition(N.child(0), Context);
  } else if (N.is(Op::Element) ||
             (N.is(Op::Binary) && N.Repr == Scalar::Pointer)) {
    for (const Node &Index : drop_begin(N.children()))
      inspectIndex(N.child(0), Index, Context);
  } else if (N.is(Op::Call) || N.is(Op::Construct)) {
    for (const Function *Callee : A.Device.calleesOf(N, In.RunsOn)) {
      PartialEvaluator Inner(Context, N, *Callee);
      search(*Callee, Inner, Here);
    }
  }
}

void UseFinder::search(const Function &F, PartialEvaluator &Context,
                       Heat AtEntry) {
  // This bounds the work where helpers are called in ever new ways.
  constexpr unsigned MostContexts = 1024;
  const uint64_t Key =
      hashOf(Context.hashOfContext(), AtEntry.How == Heat::InLoop);
  if (F.has(Function::Damaged) || Active.contains(&F) ||
      (!Active.empty() && isReporter(F)) || !Searched.insert(Key).second ||
      ++Contexts[&F] > MostContexts)
    return;
  Active.insert(&F);
  forEachWarmNode(A, F, AtEntry,
                  [&](const Node &N, Heat Here) { inspect(N, Here, Context); });
  Active.erase(&F);
}

std::vector<CostlyUse> findCostlyConstants(const Analyses &A) {
  UseFinder Finder(A);
  for (const Kernel &K : A.Device.all())
    Finder.searchKernel(K);
  return std::move(Finder.Uses);
}

/// The one write that fills all of \p Table from a constant array, or null.
static const Write *onlyCopyInto(const Analyses &A, const Cell &Table) {
  const Write *Found = nullptr;
  for (const Write &Each : Table.Writes) {
    if (Each.IsInitial)
      continue;
    const Variable *From = Each.From ? Each.From->Declared : nullptr;
    const Node *Size = Each.At->is(Op::Copy) ? Each.At->count() : nullptr;
    const std::optional<Number> Bytes =
        Size ? A.Flow.constantOf(*Size) : std::nullopt;
    if (!From || !Bytes || Bytes->Bits != Table.Declared->Bytes ||
        !(From->has(Variable::Constexpr) ||
          From->has(Variable::CouldBeConstexpr)) ||
        (Found && Found->At->Text != Each.At->Text))
      return nullptr;
    Found = &Each;
  }
  return Found;
}

std::vector<CopiedTable> findCopiedTables(const Analyses &A) {
  std::vector<CopiedTable> All;
  A.P.forEachVariable([&](const Variable &V) {
    const bool IsDeviceTable =
        V.Kind == Storage::Static && V.Length > 1 && V.Space == Memory::Device;
    const Cell *Table = IsDeviceTable ? A.Flow.cellOf(V) : nullptr;
    // A table of equal values is a run-time constant like any other.
    if (!Table || Table->Escaped || Table->Held.Constant)
      return;
    const Write *Filled = onlyCopyInto(A, *Table);
    const auto Read = find_if(Table->Reads, [&](const Node *N) {
      return A.Device.runsInKernel(A.P.functionOf(*N).Symbol);
    });
    if (Filled && Read != Table->Reads.end())
      All.push_back({&V, Filled->From->Declared, Filled->At, *Read});
  });
  return All;
}

} // namespace kerf
