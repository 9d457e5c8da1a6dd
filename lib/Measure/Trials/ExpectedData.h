// What some bytes must be, learnt from runs of the original. Their type is not
// known, so where rounding is allowed they are read as floats and as doubles.

#ifndef KERF_LIB_MEASURE_TRIALS_EXPECTEDDATA_H
#define KERF_LIB_MEASURE_TRIALS_EXPECTEDDATA_H

#include "lib/Measure/Profile/Recording.h"

namespace kerf::trials {

class ExpectedData {
public:
  enum class Match : uint8_t {
    Exact,
    /// The runs have the same bytes in other orders, as after an atomic append.
    AnyOrder,
    Rounded,
    /// They vary too much to be compared.
    Free,
  };

  explicit ExpectedData(ArrayRef<Data> Runs);

  /// With \p IsRearranged, a new layout may have moved and padded the bytes.
  bool accepts(const Data &Actual, double Tolerance, bool IsRearranged) const;

  Data First;
  Match How = Match::Exact;

private:
  double Spread = 0;
};

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_EXPECTEDDATA_H
