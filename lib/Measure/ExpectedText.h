// What a program must print, learnt from some runs of the original. A number or
// a word that varies among them is left out, and the rest of its line stays:
//
//   sum 42, time 1.3 ms   and   sum 42, time 1.9 ms   give   sum 42, time * ms

#ifndef KERF_LIB_MEASURE_EXPECTEDTEXT_H
#define KERF_LIB_MEASURE_EXPECTEDTEXT_H

#include "lib/Measure/Lines.h"

namespace kerf {

struct Tolerance {
  double Share = 0;
  double Absolute = 0;

  explicit operator bool() const { return Share != 0 || Absolute != 0; }
};

/// Numbers that vary by a smaller share of themselves do so by rounding, as
/// when atomics add in another order. They are still compared, and may lie this
/// many times as far apart as they were seen to.
constexpr double RoundingShare = 1e-4;
constexpr double RoundingMargin = 16;

/// The lines must outlive it.
class ExpectedText {
public:
  ExpectedText(ArrayRef<Lines> Runs, Tolerance Allowed);

  /// Describes the first line that is not as expected.
  std::optional<std::string> difference(const Lines &Actual) const;

  /// Each with a star in place of what is not compared, and a tilde before what
  /// varies by rounding.
  std::vector<std::string> varyingLines() const;
  /// The lines that are compared whole, or have a number that is.
  size_t countCompared() const;
  bool hasRounding() const;

private:
  struct Part {
    StringRef Text;
    std::optional<double> Number;
    bool IsFree = false;
    /// How far apart the runs lie by rounding.
    double Spread = 0;
  };
  struct Pattern {
    StringRef Text;
    bool Varies = false;
    /// Of a line that varies. With none, all of it is left out.
    std::vector<Part> Parts;
  };

  static std::vector<Part> partsOf(StringRef Line);
  static Pattern learn(ArrayRef<StringRef> Versions);
  bool fits(const Pattern &Wanted, StringRef Line) const;
  void learnUnordered(ArrayRef<Lines> Runs);

  Tolerance Allowed;
  std::vector<Pattern> Patterns;
  /// The lines vary in their order or number. Those that every run has must
  /// then be there, anywhere.
  bool IsUnordered = false;
};

} // namespace kerf

#endif // KERF_LIB_MEASURE_EXPECTEDTEXT_H
