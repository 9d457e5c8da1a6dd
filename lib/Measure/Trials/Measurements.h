// What the runs of a plan came to. Each task of a job array keeps a file of its
// own, which is saved after every run.

#ifndef KERF_LIB_MEASURE_TRIALS_MEASUREMENTS_H
#define KERF_LIB_MEASURE_TRIALS_MEASUREMENTS_H

#include "lib/Measure/Statistics.h"
#include "lib/Measure/Trials/Plan.h"

namespace kerf::trials {

struct KernelTime {
  double Seconds = 0;
  uint64_t Launches = 0;
  unsigned Registers = 0;
};

struct Run {
  enum class Purpose : uint8_t {
    /// It also records what comes back from the device.
    Compare,
    Time,
    /// The original is held back, to show what in its output tells the time.
    Slowed,
    Confirm,
    /// Its results wait for a slowed run, and its times do not count.
    Unjudged,
  };

  unsigned Trial = 0;
  Purpose For = Purpose::Time;
  /// The wall time.
  double Seconds = 0;
  /// Taking digests of its data has added to that.
  bool IsProlonged = false;
  /// Its results are kept, as those of the original.
  bool IsReference = false;
  /// By family.
  std::map<std::string, KernelTime> Kernels;

  /// Of all kernels, if \p Some has none.
  double kernelSeconds(const Families &Some = {}) const;
};

struct Comparison {
  Estimate Before, After;
  /// Above 1 is faster.
  Estimate Ratio;
};

struct Outcome {
  enum class Verdict : uint8_t { Faster, NoGain, Slower, Noisy };

  Verdict Is = Verdict::NoGain;
  Comparison Times;
  bool IsWallTime = false;

  double saving() const { return Times.Before.Median - Times.After.Median; }
};

/// Of whole runs, in pairs with the original.
struct Confirmation {
  /// Why the gain did not hold; empty if it did.
  std::string Doubt;
  unsigned Pairs = 0;
  Comparison Wall;
  std::optional<Comparison> AllKernels;
  std::map<std::string, Comparison> Kernels;
};

struct TrialResult {
  unsigned Trial = 0;
  /// Why all its candidates lost; else there is an outcome for each.
  std::string Failure;
  std::vector<Outcome> Outcomes;
  std::optional<Confirmation> Confirmed;
};

struct Measurements {
  /// The machine and the card of the runs.
  std::string Host, Device;
  std::vector<Run> Runs;
  std::vector<TrialResult> Results;
  /// What was compared, and what was left out since it varies.
  std::vector<std::string> Compared, LeftOut;

  /// Null if the trial is not yet judged.
  const TrialResult *resultOf(unsigned Trial) const;
};

constexpr llvm::StringLiteral ResultsName = "/results";

/// Those of one task; none if it has no file yet.
Expected<Measurements> readMeasurements(StringRef Path, const Plan &What);
/// The results of all tasks, without their runs.
Expected<Measurements> gatherMeasurements(StringRef Folder, const Plan &What);
Error writeMeasurements(const Measurements &Made, StringRef Path);

ArrayRef<llvm::StringLiteral> namesOf(Outcome::Verdict);

void describe(Comparison &Of, auto Field) {
  Field("before", Of.Before);
  Field("after", Of.After);
  Field("ratio", Of.Ratio);
}

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_MEASUREMENTS_H
