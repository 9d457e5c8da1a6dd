// Which values reach which memory, over the whole program.
//
// Constants and addresses are propagated together, field by field, without
// regard to the order of statements or to the caller. So every writer counts,
// through any alias. The one exception is a variable's initial value, which is
// left out where a write is proved to come before every read.

#ifndef KERF_LIB_ANALYSIS_FLOW_VALUEFLOW_H
#define KERF_LIB_ANALYSIS_FLOW_VALUEFLOW_H

#include "lib/Analysis/Flow/Cells.h"
#include <memory>

namespace kerf {

class Evaluator;

class ValueFlow {
public:
  explicit ValueFlow(const Program &P);
  ~ValueFlow();

  /// The one number that \p Expression ever yields, if there is such.
  std::optional<Number> constantOf(const Node &Expression) const;
  /// The cells that \p Place may be; none if it may also be unknown memory.
  SmallVector<const Cell *, 2> cellsOf(const Node &Place) const;
  /// The same for what \p Pointer points to.
  SmallVector<const Cell *, 2> targetsOf(const Node &Pointer) const;
  /// All that a place may be, or a pointer may lead to.
  Value addressesOf(const Node &PlaceOrPointer) const;
  const Cell *cellOf(const Variable &V) const;
  /// The cell that holds what \p F returns.
  const Cell *resultOf(const Function &F) const;
  /// What a pointer to \p F leads to; null if there is no such pointer.
  const Cell *codeOf(const Function &F) const;
  /// The cells that may hold an address within \p Object, which is no field.
  ArrayRef<const Cell *> holdersOf(const Cell &Object) const {
    return entriesOf(Holders, &Object);
  }
  /// All the cells that \p Field is, in any object.
  ArrayRef<const Cell *> cellsOfField(const Variable &Field) const;

  ArrayRef<const Function *> calleesOf(const Node &Invocation) const;
  /// Whether it may run another function than those.
  bool hasUnseenCallees(const Node &Invocation) const;
  ArrayRef<const Node *> callersOf(const Function &F) const;
  /// Whether a library, or damaged code, may call \p F.
  bool hasUnseenCallers(const Function &F) const;

private:
  std::unique_ptr<Evaluator> Solved;
  DenseMap<Id, std::vector<const Cell *>> FieldCells;
  DenseMap<const Cell *, std::vector<const Cell *>> Holders;
};

/// \p C is a number in a variable, and has an initial value.
bool isOverwrittenBeforeUse(const Cell &C, const Program &P,
                            const ValueFlow &Flow);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_VALUEFLOW_H
