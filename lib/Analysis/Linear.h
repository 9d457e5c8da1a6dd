// Integers as linear sums of unknowns, and proofs that one is below another.
//
// Arithmetic is taken not to wrap: an index that did would be out of bounds.

#ifndef KERF_LIB_ANALYSIS_LINEAR_H
#define KERF_LIB_ANALYSIS_LINEAR_H

#include "lib/Model/Node.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace kerf {

struct Unknown;

struct Linear {
  struct Term {
    const Unknown *Of;
    int64_t Times;
    bool operator==(const Term &) const = default;
  };

  /// In the order in which their unknowns were made.
  llvm::SmallVector<Term, 2> Terms;
  int64_t Constant = 0;

  static Linear of(int64_t Constant) { return {{}, Constant}; }
  static Linear of(const Unknown &U) { return {{{&U, 1}}}; }

  bool isConstant() const { return Terms.empty(); }
  bool has(const Unknown &U) const;
  Linear operator+(const Linear &Other) const;
  Linear operator*(int64_t Factor) const;
  Linear operator-(const Linear &Other) const { return *this + Other * -1; }
  Linear operator+(int64_t Offset) const { return *this + of(Offset); }
  /// Nothing unless \p Divisor divides each part.
  std::optional<Linear> dividedBy(int64_t Divisor) const;
  bool operator==(const Linear &) const = default;
  uint64_t hash() const;
};

/// What is known of an integer besides its value.
struct Traits {
  /// The threads of a block may see it differently.
  bool VariesByThread = false;
  /// It was read from a buffer, or computed from something that was.
  bool IsData = false;
  /// It tells a thread's place in the launch, or the launch's size.
  bool IsGeometry = false;
  /// The moment of the trace from which on it has this value.
  unsigned Since = 0;

  void add(const Traits &Other);
};

struct Unknown {
  unsigned Serial = 0;
  Traits Is;
  /// It exceeds none of these.
  llvm::SmallVector<Linear, 0> Limits;
};

Traits traitsOf(const Linear &Value);

/// One step of the path that leads to a place: a branch that was taken or a
/// loop that was entered, and what follows from that.
struct Fact {
  const Fact *Previous = nullptr;
  /// Known to be 0 or less.
  std::optional<Linear> NotPositive;
  /// The side of the comparison that is the greater one.
  const Node *Limit = nullptr;
  bool VariesByThread = false;
};

/// Whether the path to \p Later runs through \p Earlier.
bool extends(const Fact *Later, const Fact *Earlier);

/// A value that is known not to be exceeded, and the text that says so.
struct UpperBound {
  Linear Value;
  const Node *Limit = nullptr;
};

/// \p Value itself, and all that a short chain of facts puts at or above it.
llvm::SmallVector<UpperBound> upperBoundsOf(const Linear &Value,
                                            const Fact *Path);
bool isAtMost(const Linear &Value, const Linear &Limit, const Fact *Path);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_LINEAR_H
