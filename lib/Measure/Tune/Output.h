// Reads what a program printed: its own figure, and whether the rest is what
// the reference printed.

#ifndef KERF_LIB_MEASURE_TUNE_OUTPUT_H
#define KERF_LIB_MEASURE_TUNE_OUTPUT_H

#include "lib/Measure/ExpectedText.h"
#include "lib/Measure/Tune/Sweep.h"

namespace kerf::tune {

class OutputReader {
public:
  /// Fails on a pattern that is none.
  static Expected<OutputReader> create(const Sweep &S);

  /// The number in the last match of the metric.
  std::optional<double> metric(StringRef Output) const;

  /// \p Output without what may differ: ignored lines, the metric, and the name
  /// of the combination's \p Folder.
  std::string comparable(StringRef Output, StringRef Folder) const;

  /// Describes the first line in which two comparable outputs differ.
  std::optional<std::string> difference(StringRef Expected,
                                        StringRef Actual) const;

private:
  std::optional<std::regex> Metric;
  LineFilter Ignored;
  Tolerance Allowed;
};

} // namespace kerf::tune

#endif // KERF_LIB_MEASURE_TUNE_OUTPUT_H
