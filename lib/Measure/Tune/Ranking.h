// Decides which combination is best, and whether that is more than noise.

#ifndef KERF_LIB_MEASURE_TUNE_RANKING_H
#define KERF_LIB_MEASURE_TUNE_RANKING_H

#include "lib/Measure/Statistics.h"
#include "lib/Measure/Tune/Record.h"

namespace kerf::tune {

struct Figure : Estimate {
  /// Against the reference; above 1 is better. It needs positive figures.
  std::optional<double> Ratio;
};

struct Ranking {
  /// None for a combination that failed, or has no sample yet.
  std::vector<std::optional<Figure>> Estimates;
  /// Has the best median.
  size_t Leader = 0;
  /// Those that the leader does not clearly beat.
  std::vector<size_t> Tied;
  /// The leader clearly beats the reference, or is it and beats all others.
  bool HasWinner = false;
};

Ranking rankResults(const Record &R);

} // namespace kerf::tune

#endif // KERF_LIB_MEASURE_TUNE_RANKING_H
