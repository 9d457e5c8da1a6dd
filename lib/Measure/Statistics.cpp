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

bool isSurelyShorter(ArrayRef<double> Before, ArrayRef<double> After) {
  constexpr size_t EnoughApart = 5, EnoughWins = 10;
  constexpr double EnoughDeviations = 3;
  const auto [LeastBefore, MostBefore] = std::ranges::minmax(Before);
  const auto [LeastAfter, MostAfter] = std::ranges::minmax(After);
  // Few runs must lie further apart than either's own do.
  const double Gap = LeastBefore - MostAfter;
  if (Gap > (Before.size() >= EnoughApart
                 ? 0
                 : std::max(MostBefore - LeastBefore, MostAfter - LeastAfter)))
    return true;
  // A machine that drifts still shows it in each pair.
  if (Before.size() >= EnoughWins &&
      std::ranges::equal(Before, After, std::greater()))
    return true;
  // Mann and Whitney's test.
  double Wins = 0;
  for (const double Old : Before)
    Wins += count_if(After, [&](double New) { return New < Old; });
  const double Count = Before.size();
  return Wins - Count * Count / 2 >=
         EnoughDeviations * Count * std::sqrt((2 * Count + 1) / 12);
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
