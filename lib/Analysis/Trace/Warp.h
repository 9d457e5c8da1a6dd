// Runs the arithmetic of a kernel's trace for the lanes of one warp, or for the
// first 32 of a wider one.
//
// What the lanes agree on but the trace does not know gets a large sample
// value. So `i / n` and `i % n` act as for a long row, which never makes an
// access look worse than it is.

#ifndef KERF_LIB_ANALYSIS_TRACE_WARP_H
#define KERF_LIB_ANALYSIS_TRACE_WARP_H

#include "lib/Analysis/Analyses.h"
#include "lib/Analysis/Trace/Trace.h"

namespace kerf {

class Warp {
public:
  static constexpr int64_t Width = 32;
  using Lanes = std::array<int64_t, Width>;

  /// \p Doubled gets twice the sample that it otherwise has.
  Warp(const Analyses &A, const Trace &T, const Unknown *Doubled = nullptr);

  /// Nothing if the lanes may differ in ways that the trace does not show.
  std::optional<Lanes> of(const Linear &Value);
  /// The unknowns that have had a sample to compute \p Value.
  SmallVector<const Unknown *> samplesIn(const Linear &Value) const;
  /// The lanes that may make the access, a bit for each.
  uint32_t activeAt(const Event &Access);

  static bool isUniform(const Lanes &Values) { return llvm::all_equal(Values); }

private:
  std::optional<Lanes> evaluate(const Unknown &U);
  std::optional<Lanes> geometry(const Unknown &U);
  Lanes sample(const Unknown &U);
  uint32_t passing(const Linear &Test, bool Outcome);

  const Analyses &A;
  const Unknown *Doubled;
  bool HasVectorLanes = false;
  unsigned Depth = 0;
  DenseMap<const Unknown *, std::optional<Lanes>> Known;
  DenseSet<const Unknown *> Sampled;
  DenseMap<const Fact *, uint32_t> Passing;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_TRACE_WARP_H
