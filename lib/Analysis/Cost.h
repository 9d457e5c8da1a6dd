// The uses of a value at which a compiler gains from knowing it.

#ifndef KERF_LIB_ANALYSIS_COST_H
#define KERF_LIB_ANALYSIS_COST_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// What folding would save, the dearest first.
enum class Cost : uint8_t {
  Divisor,
  Modulus,
  LocalSubscript,
  TripCount,
  BranchInLoop,
  Stride,
  Switch,
};

/// For a message: "a divisor".
inline StringRef roleOf(Cost Kind) {
  constexpr llvm::StringLiteral Roles[] = {"a divisor",
                                           "a modulus",
                                           "the subscript of a local array",
                                           "a trip count",
                                           "a condition in a loop",
                                           "an index stride",
                                           "the value of a switch"};
  return Roles[static_cast<size_t>(Kind)];
}

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_COST_H
