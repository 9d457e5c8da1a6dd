// What some timings say, and whether two sets of them differ by more than
// noise. No distribution is assumed: timings have long tails.

#ifndef KERF_LIB_MEASURE_STATISTICS_H
#define KERF_LIB_MEASURE_STATISTICS_H

#include "lib/Basic/LLVM.h"

namespace kerf {

struct Estimate {
  double Median = 0;
  /// Two of the samples, between which the true median lies with a confidence
  /// of 95%. With fewer than six samples, their whole range.
  double Low = 0;
  double High = 0;
};

Estimate estimate(ArrayRef<double> Samples);

/// Two builds of one source differ a little in ways that no repeat averages
/// out, such as where their pages lie. So a small gap counts as none.
bool differ(const Estimate &A, const Estimate &B, bool IsWallTime);

void describe(Estimate &Of, auto Field) {
  Field("median", Of.Median);
  Field("low", Of.Low);
  Field("high", Of.High);
}

/// Whether the times \p After are shorter than luck would make them once in
/// some hundred tries, also for one who looks again after each pair. The two
/// lists are of runs that took turns.
bool isSurelyShorter(ArrayRef<double> Before, ArrayRef<double> After);

/// "12.34 ms"
std::string formatSeconds(double Seconds);

} // namespace kerf

#endif // KERF_LIB_MEASURE_STATISTICS_H
