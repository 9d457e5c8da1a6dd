// Numbers of a C++ type, and arithmetic on them as the compiler would fold it.

#ifndef KERF_LIB_ANALYSIS_FLOW_NUMBER_H
#define KERF_LIB_ANALYSIS_FLOW_NUMBER_H

#include "lib/Model/Node.h"

namespace kerf {

struct Number {
  Scalar Repr = Scalar::None;
  /// An integer extended by its sign, or the bits of a double.
  uint64_t Bits = 0;

  static Number of(const Node &Constant) {
    return {Constant.Repr, Constant.Ref};
  }
  static Number ofInteger(int64_t Value) {
    return {Scalar::Int64, static_cast<uint64_t>(Value)};
  }
  int64_t asInteger() const { return static_cast<int64_t>(Bits); }
  double asDouble() const;
  bool isZero() const { return asDouble() == 0; }
  /// As a C++ literal.
  std::string str() const;
  bool operator==(const Number &) const = default;
};

/// Whether a power with it is a few products, or a square root, or the inverse
/// of those.
inline bool isSmallExponent(Number Exponent) {
  return is_contained({-4.0, -3.0, -2.0, -1.0, -0.5, 0.5, 1.0, 2.0, 3.0, 4.0},
                      Exponent.asDouble());
}

/// How C++ spells a type that holds just those numbers.
StringRef typeNameOf(Scalar Type);

/// Each gives nothing where the result is undefined or not a number.
std::optional<Number> convert(Number Value, Scalar To);
std::optional<Number> apply(Operator O, Number Operand, Scalar Result);
std::optional<Number> apply(Operator O, Number Left, Number Right,
                            Scalar Result);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_NUMBER_H
