#include "lib/Measure/Statistics.h"
#include <cmath>

namespace kerf {

/// How many samples may be left out at each end: as many as keep the chance
/// that more of them fall below the true median within 2.5%.
static size_t spareSamples(size_t Count) {
  constexpr double Tail = 0.025;
  double Chance = 0;
  for (size_t Below = 0;; ++Below) {
    Chance += std::exp(std::lgamma(Count + 1) - std::lgamma(Below + 1) -
                       std::lgamma(Count - Below + 1) - Count * std::log(2));
    if (Chance > Tail)
      return std::max<size_t>(Below, 1) - 1;
  }
}

Estimate estimate(ArrayRef<double> Samples) {
  std::vector<double> Sorted = Samples;
  sort(Sorted);
  const size_t Count = Sorted.size();
  const size_t Spare = spareSamples(Count);
  return {(Sorted[(Count - 1) / 2] + Sorted[Count / 2]) / 2, Sorted[Spare],
          Sorted[Count - 1 - Spare]};
}

bool differ(const Estimate &A, const Estimate &B, bool IsWallTime) {
  constexpr double LeastShare = 0.01;
  constexpr double LeastSeconds = 0.001;
  const double Gap = std::abs(A.Median - B.Median);
  return (A.High < B.Low || B.High < A.Low) &&
         Gap > LeastShare * std::abs(B.Median) &&
         (!IsWallTime || Gap > LeastSeconds);
}

std::string formatSeconds(double Seconds) {
  const auto [Scale, Unit] = Seconds >= 1      ? std::pair(1.0, "s")
                             : Seconds >= 1e-3 ? std::pair(1e3, "ms")
                                               : std::pair(1e6, "us");
  const double Figure = Seconds * Scale;
  return formatv(Figure < 10    ? "{0:F3} {1}"
                 : Figure < 100 ? "{0:F2} {1}"
                                : "{0:F1} {1}",
                 Figure, Unit);
}

} // namespace kerf
