#include "lib/Analysis/Flow/PartialEvaluator.h"
#include "lib/Model/Hash.h"

namespace kerf {

// Past these, a value counts as unknown.
constexpr unsigned DeepestCall = 24;
constexpr unsigned DeepestNesting = 64;
constexpr size_t MostArrivals = 8;
constexpr size_t LargestFoldedCallee = 200;

constexpr uint64_t ThreadsInWarp = 32;

static void merge(std::vector<Arrival> &Into, ArrayRef<Arrival> More) {
  for (const Arrival &Next : More)
    if (Into.size() < MostArrivals &&
        none_of(Into, [&](const auto &Had) { return Had.Read == Next.Read; }))
      Into.push_back(Next);
}

static Folded handedOver(Folded F, const Node &At, const Variable *Into) {
  if (F.Value && !At.has(Node::Implicit))
    for (Arrival &Each : F.Arrivals)
      Each.Way.push_back({&At, Into});
  return F;
}

PartialEvaluator::PartialEvaluator(PartialEvaluator &Caller,
                                   const Node &Invocation,
                                   const Function &Callee)
    : A(Caller.A), Body(Callee), RunsOn(Caller.RunsOn), Caller(&Caller),
      CallDepth(Caller.CallDepth + 1), Nesting(Caller.Nesting) {
  // A lambda sees the variables of the context that made it.
  if (Callee.has(Function::Lambda))
    Context = Caller.Context;
  const ArrayRef<Id> Parameters =
      ArrayRef(Callee.Parameters).drop_front(Invocation.is(Op::Construct));
  for (const auto [Symbol, Argument] :
       zip(Parameters, argumentsOf(Invocation))) {
    const Variable &Parameter = *A.P.variable(Symbol);
    const bool IsConstReference =
        Parameter.has(Variable::Reference) && Argument.has(Node::ReadOnly);
    if (!IsConstReference &&
        !(isNumber(Parameter.Repr) && A.Uses.isSetOnce(Symbol)))
      continue;
    Folded Passed =
        handedOver(Caller.foldArgument(Argument), Argument, &Parameter);
    Context = hashOf(Context, Symbol, Passed.Value.has_value());
    for (const Arrival &Each : Passed.Arrivals)
      Context = hashOf(Context, reinterpret_cast<uintptr_t>(Each.Read));
    Known[Symbol] = std::move(Passed);
  }
}

uint64_t PartialEvaluator::hashOfContext() const {
  return hashOf(reinterpret_cast<uintptr_t>(&Body), RunsOn, Context);
}

Folded PartialEvaluator::foldArgument(const Node &Argument) {
  const Node &Bare =
      Argument.Repr == Scalar::Pointer ? Argument.unconverted() : Argument;
  if (Bare.is(Op::AddressOf))
    return isNumber(Bare.child(0).Repr) ? foldPlace(Bare.child(0), Bare)
                                        : Folded();
  if (Bare.Repr != Scalar::Pointer)
    return fold(Bare);
  // A reference that is passed on.
  const Variable *V = Bare.is(Op::Load) && Bare.child(0).is(Op::Variable)
                          ? A.P.variable(Bare.child(0).Ref)
                          : nullptr;
  return V && V->has(Variable::Reference) ? foldVariable(*V, Bare) : Folded();
}

Folded PartialEvaluator::fold(const Node &N) {
  if (!isNumber(N.Repr) || Nesting > DeepestNesting)
    return {};
  const SaveAndRestore Deeper(Nesting, Nesting + 1);
  switch (N.Kind) {
  case Op::Constant:
    return {Number::of(N)};
  case Op::WarpSize: {
    if (N.Ref)
      return {Number{N.Repr, N.Ref}};
    const Number Size{N.Repr, ThreadsInWarp};
    return {Size, {{.Value = Size, .Read = &N}}};
  }
  case Op::Load:
    return N.has(Node::Volatile) ? Folded() : foldPlace(N.child(0), N);
  case Op::Convert:
  case Op::Expect:
  case Op::Unary:
  case Op::Binary:
  case Op::Select:
    return foldOperation(N);
  case Op::Call:
    return foldCall(N);
  default:
    return {};
  }
}

Folded PartialEvaluator::foldOperation(const Node &N) {
  Folded First = fold(N.child(0));
  if (N.is(Op::Select)) {
    Folded Chosen =
        First.Value ? fold(N.child(First.Value->isZero() ? 2 : 1)) : Folded();
    if (Chosen.Value)
      merge(Chosen.Arrivals, First.Arrivals);
    return Chosen;
  }
  if (!N.is(Op::Binary)) {
    if (!First.Value)
      return isInteger(N.Repr) && N.Repr != Scalar::Bool ? First : Folded();
    First.Value = N.is(Op::Unary) ? apply(N.op(), *First.Value, N.Repr)
                                  : convert(*First.Value, N.Repr);
    return First.Value ? First : Folded();
  }
  Folded Second = fold(N.child(1));
  if (First.Value && Second.Value) {
    First.Value = apply(N.op(), *First.Value, *Second.Value, N.Repr);
    merge(First.Arrivals, Second.Arrivals);
    return First.Value ? First : Folded();
  }
  const bool Scales = N.is(Operator::Multiply);
  if (!isInteger(N.Repr) ||
      !(Scales || N.is(Operator::Add) || N.is(Operator::Subtract)))
    return {};
  Folded Sum;
  for (Folded *Term : {&First, &Second}) {
    if (Term->Value && !Scales)
      continue; // An offset costs the same addition either way.
    if (Term->Value)
      for (Arrival &Factor : Term->Arrivals)
        Factor.Product = &N;
    merge(Sum.Arrivals, Term->Arrivals);
  }
  return Sum;
}

Folded PartialEvaluator::foldCall(const Node &Call) {
  const auto Callees = A.Device.calleesOf(Call, RunsOn);
  if (Callees.size() != 1 || CallDepth > DeepestCall)
    return {};
  const Function &Callee = *Callees.front();
  const auto IsReturn = [](const Node &N) { return N.is(Op::Return); };
  if (Callee.Nodes.size() > LargestFoldedCallee ||
      Callee.has(Function::Damaged) || count_if(Callee.Nodes, IsReturn) != 1)
    return {};
  for (const PartialEvaluator *Outer = this; Outer; Outer = Outer->Caller)
    if (&Outer->Body == &Callee)
      return {};
  const Node &Return = *find_if(Callee.Nodes, IsReturn);
  if (Return.Size == 1)
    return {};
  return handedOver(PartialEvaluator(*this, Call, Callee).fold(Return.child(0)),
                    Return, nullptr);
}

PartialEvaluator *PartialEvaluator::frameOf(const Variable &V) {
  PartialEvaluator *Frame = this;
  while (Frame && Frame->Body.Symbol != V.Owner)
    Frame = Frame->Caller;
  return V.Kind == Storage::Static ? nullptr : Frame;
}

/// For a reference, this folds what it refers to.
Folded PartialEvaluator::foldVariable(const Variable &V, const Node &Read) {
  PartialEvaluator *Frame = frameOf(V);
  if (Frame) {
    if (const auto Found = Frame->Known.find(V.Symbol);
        Found != Frame->Known.end())
      return Found->second;
    if (const Node *Definition = A.Uses.definitionOf(V.Symbol, Read);
        Definition && !V.has(Variable::Reference)) {
      Frame->Known[V.Symbol]; // It may name itself.
      const SaveAndRestore Deeper(Frame->Nesting, Nesting);
      Folded Result =
          handedOver(Frame->fold(*Definition), *Definition->parent(), &V);
      return Frame->Known[V.Symbol] = std::move(Result);
    }
  }
  const Cell *Own = A.Flow.cellOf(V);
  if (!Own || (V.has(Variable::Reference) && Own->Held.Varies))
    return {};
  if (!V.has(Variable::Reference))
    return foldCells(Own, Read);
  Folded Result = foldCells(Own->Held.Targets, Read);
  // A launch copies what a kernel takes by reference.
  if (Frame && !Frame->Caller && V.Kind == Storage::Parameter)
    for (Arrival &Each : Result.Arrivals)
      Each.Carrier = &V;
  const bool IsNamed = all_of(Result.Arrivals, [](const Arrival &Each) {
    return Each.Carrier || Each.Cells.empty();
  });
  return IsNamed ? Result : Folded();
}

/// An element that is picked at run time is data, whatever it happens to hold.
static bool isIndexed(const Node &Place) {
  return any_of(Place.subtree(), [](const Node &N) {
    return N.is(Op::Element) && N.numChildren() > 1 &&
           (!N.child(1).is(Op::Constant) || !N.child(0).is(Op::Decay));
  });
}

Folded PartialEvaluator::foldPlace(const Node &Place, const Node &Read) {
  if (Place.is(Op::Temporary))
    return fold(Place.child(0));
  const bool IsReferent =
      Place.is(Op::Element) && Place.Size == 3 && Place.child(0).is(Op::Load);
  const Node &Named = IsReferent ? Place.child(0).child(0) : Place;
  const Variable *V =
      Named.is(Op::Variable) ? A.P.variable(Named.Ref) : nullptr;
  if (V && V->has(Variable::Reference) == IsReferent)
    return foldVariable(*V, Read);
  if (isIndexed(Place))
    return {};
  Folded Result = foldCells(A.Flow.cellsOf(Place), Read);
  const bool IsNamed = all_of(Result.Arrivals, [&](const Arrival &Each) {
    // What a plain pointer leads to is data too.
    return Each.Read != &Read || (Each.Carrier && !IsReferent);
  });
  return IsNamed ? Result : Folded();
}

bool PartialEvaluator::isOutsideKernel(const Cell &C) const {
  const Cell &Root = C.root();
  if (Root.Kind == Cell::Origin::Heap)
    return true;
  if (Root.Declared && Root.Declared->Kind == Storage::Static)
    return Root.Declared->Space < Memory::Shared;
  return !A.Device.runsInKernel(Root.Owner) ||
         (Root.Declared && Root.Declared->Kind == Storage::Parameter &&
          A.Device.isKernel(Root.Owner));
}

/// A cell of the kernel's own, such as a field of a struct that it has copied.
Folded PartialEvaluator::foldLocalCell(const Cell &C, const Node &Read) {
  if (Nesting > DeepestNesting)
    return {};
  const SaveAndRestore Deeper(Nesting, Nesting + DeepestNesting / 8);
  Folded Result{C.Held.Constant};
  for (const Write &W : C.Writes) {
    const Folded Written = W.From     ? foldCells(W.From, Read)
                           : W.Stored ? fold(*W.Stored)
                                      : Folded{Result.Value};
    if (!Written.Value)
      return {};
    merge(Result.Arrivals, Written.Arrivals);
    if (!Result.Arrivals.empty())
      break;
  }
  return Result;
}

Folded PartialEvaluator::foldCells(ArrayRef<const Cell *> Cells,
                                   const Node &Read) {
  if (Cells.empty() || any_of(Cells, [&](const Cell *C) {
        return !C->Held.Constant ||
               C->Held.Constant != Cells.front()->Held.Constant;
      }))
    return {};
  const Cell &First = *Cells.front();
  const Variable *Whole = First.root().Declared;
  if (Whole && Whole->Kind == Storage::Static && Whole->has(Variable::Const))
    return {First.Held.Constant};
  if (!isOutsideKernel(First))
    return foldLocalCell(First, Read);
  return {First.Held.Constant,
          {{.Carrier = First.Declared,
            .Cells = SmallVector<const Cell *, 1>(Cells),
            .Value = *First.Held.Constant,
            .Read = &Read}}};
}

} // namespace kerf
