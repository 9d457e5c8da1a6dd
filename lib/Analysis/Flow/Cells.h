// Abstract memory. A cell is a variable, a temporary, an allocation or a field
// of another cell; all elements of an array share one. It holds the join of
// everything that is ever stored in it.

#ifndef KERF_LIB_ANALYSIS_FLOW_CELLS_H
#define KERF_LIB_ANALYSIS_FLOW_CELLS_H

#include "lib/Analysis/Flow/Number.h"
#include "lib/Model/Program.h"

namespace kerf {

struct Cell;

/// What an expression may yield: nothing yet, one number, some addresses, or
/// anything.
struct Value {
  std::optional<Number> Constant;
  /// More than one number, or an address that leads to no known cell.
  bool Varies = false;
  SmallVector<Cell *, 2> Targets;

  static Value unknown() { return {.Varies = true}; }
  static Value of(std::optional<Number> N) { return {N, !N}; }
  static Value addressOf(Cell &C) { return {.Targets = {&C}}; }

  bool isEmpty() const { return !Constant && !Varies && Targets.empty(); }
  /// Whether that changed anything.
  bool join(const Value &Other);
};

struct Write {
  /// The node that stores: an Assign, Declare, Member, Copy, call and so on.
  const Node *At = nullptr;
  /// The expression that is stored, unless a cell is copied.
  const Node *Stored = nullptr;
  const Cell *From = nullptr;
  /// It gives the cell its first value.
  bool IsInitial = false;
  /// It overwrites this cell and can mean no other.
  bool IsCertain = false;
};

struct Cell {
  enum class Origin : uint8_t { Variable, Field, Temporary, Heap, Function };

  Origin Kind = Origin::Temporary;
  /// Names it alike in every run of the analysis.
  Id Key = 0;
  Cell *Parent = nullptr;
  /// The variable or field, if the user declares it.
  const Variable *Declared = nullptr;
  /// The function whose frame holds it; for Origin::Function, the function.
  Id Owner = 0;
  /// 0 for raw memory, until it is first used.
  TypeId Type = 0;
  Scalar Repr = Scalar::None;
  uint8_t Depth = 0;
  /// It stands for several objects.
  bool IsMany = false;
  /// Code that kerf does not see may read and write it.
  bool Escaped = false;
  /// Library code reads it.
  bool IsExposed = false;
  /// It has no type yet, but has been filled.
  bool HoldsBytes = false;
  /// Its initial value is no part of Held.
  bool LacksInitial = false;

  Value Held;
  SmallVector<Cell *, 0> Fields;
  /// The statements to evaluate again when it changes.
  llvm::SmallSetVector<uint32_t, 2> Watchers;
  std::vector<Write> Writes;
  std::vector<const Node *> Reads;

  const Cell &root() const { return Parent ? Parent->root() : *this; }
  Cell &root() { return Parent ? Parent->root() : *this; }
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_CELLS_H
