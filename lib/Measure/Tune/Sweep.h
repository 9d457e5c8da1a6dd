// What `kerf tune` is asked to measure, and the commands of each combination.

#ifndef KERF_LIB_MEASURE_TUNE_SWEEP_H
#define KERF_LIB_MEASURE_TUNE_SWEEP_H

#include "lib/Measure/Script.h"

namespace kerf::tune {

struct Define {
  std::string Name;
  std::vector<std::string> Values;

  bool operator==(const Define &) const = default;
};

/// Samples of two sweeps can be pooled only if all of this is equal.
struct Sweep {
  std::vector<Define> Defines;
  std::string Build;
  std::string Run;
  /// Empty for the wall time.
  std::string Metric;
  bool Maximize = false;
  std::vector<std::string> Ignore;
  double Tolerance = 0;
  double AbsoluteTolerance = 0;

  bool operator==(const Sweep &) const = default;
};

/// Reads "V1,V2". A comma in brackets or quotes is part of its value.
Expected<std::vector<std::string>> splitValues(StringRef List);

/// Reads "NAME=V1,V2".
Expected<Define> parseDefine(StringRef Text);

/// Fails if the combinations are too many, or would not be told apart.
Error validate(const Sweep &S);

size_t countCombinations(const Sweep &S);

/// One value for each define. The last define varies fastest.
class Combination {
public:
  Combination(const Sweep &S, size_t Index);

  /// "LANES=8 BLOCK=128"
  std::string label() const;
  /// A name that needs no quoting, and that no other combination has.
  std::string folderName() const;
  ShellCommand expand(StringRef Template, StringRef Folder) const;

  /// By name, in the order of the defines.
  std::vector<std::pair<StringRef, StringRef>> Values;

private:
  size_t Index;
};

} // namespace kerf::tune

#endif // KERF_LIB_MEASURE_TUNE_SWEEP_H
