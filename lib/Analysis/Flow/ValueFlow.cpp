#include "lib/Analysis/Flow/ValueFlow.h"
#include "lib/Analysis/Flow/Evaluator.h"

namespace kerf {

ValueFlow::ValueFlow(const Program &P)
    : Solved(std::make_unique<Evaluator>(P)) {
  Solved->finish(
      [&](const Cell &C) { return isOverwrittenBeforeUse(C, P, *this); });
  for (const Cell &C : Solved->Memory.cells()) {
    if (C.Kind == Cell::Origin::Field)
      FieldCells[C.Declared->Symbol].push_back(&C);
    for (const Cell *Target : C.Held.Targets)
      Holders[&Target->root()].push_back(&C);
  }
}

ValueFlow::~ValueFlow() = default;

static SmallVector<const Cell *, 2> knownTargets(const Value &Address) {
  if (Address.Varies)
    return {};
  return {Address.Targets.begin(), Address.Targets.end()};
}

std::optional<Number> ValueFlow::constantOf(const Node &Expression) const {
  return Solved->query(Expression).Constant;
}

SmallVector<const Cell *, 2> ValueFlow::cellsOf(const Node &Place) const {
  return knownTargets(Solved->query(Place));
}

SmallVector<const Cell *, 2> ValueFlow::targetsOf(const Node &Pointer) const {
  return knownTargets(Solved->query(Pointer));
}

Value ValueFlow::addressesOf(const Node &PlaceOrPointer) const {
  return Solved->query(PlaceOrPointer);
}

const Cell *ValueFlow::cellOf(const Variable &V) const {
  return Solved->Memory.find(V.Symbol);
}

const Cell *ValueFlow::resultOf(const Function &F) const {
  return Solved->Memory.find(Evaluator::resultKey(F));
}

const Cell *ValueFlow::codeOf(const Function &F) const {
  return Solved->Memory.find(Evaluator::codeKey(F.Symbol));
}

ArrayRef<const Cell *> ValueFlow::cellsOfField(const Variable &Field) const {
  return entriesOf(FieldCells, Field.Symbol);
}

ArrayRef<const Function *> ValueFlow::calleesOf(const Node &Invocation) const {
  return entriesOf(Solved->Callees, &Invocation);
}

ArrayRef<const Node *> ValueFlow::callersOf(const Function &F) const {
  return entriesOf(Solved->Callers, F.Symbol);
}

bool ValueFlow::hasUnseenCallees(const Node &Invocation) const {
  return Solved->OpenCalls.contains(&Invocation);
}

bool ValueFlow::hasUnseenCallers(const Function &F) const {
  return Solved->CalledUnseen.contains(F.Symbol);
}

} // namespace kerf
