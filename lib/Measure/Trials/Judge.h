// Turns the runs so far into verdicts, or asks for more of them.

#ifndef KERF_LIB_MEASURE_TRIALS_JUDGE_H
#define KERF_LIB_MEASURE_TRIALS_JUDGE_H

#include "lib/Measure/Trials/Measurements.h"

namespace kerf::trials {

/// A trial that launches less, or that needs too many registers; else empty.
std::string objectionTo(const Run &Tried, const Plan &What, ArrayRef<Run> All);

/// Nothing while more runs could tell.
std::optional<Outcome> judge(const Candidate &Some, unsigned Trial,
                             const Plan &What, ArrayRef<Run> All);

constexpr unsigned FewestPairs = 3;
constexpr unsigned UsualPairs = 5;

/// The same for whole runs in pairs. With \p IsLast there can be no more.
std::optional<Confirmation> judgePairs(const TrialResult &Screened,
                                       ArrayRef<Run> All, bool IsLast);

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_JUDGE_H
