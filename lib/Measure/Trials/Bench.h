// Runs the builds of a plan: compares their results with the original's, and
// times them in turns with it. Each step does only what the measurements still
// lack.

#ifndef KERF_LIB_MEASURE_TRIALS_BENCH_H
#define KERF_LIB_MEASURE_TRIALS_BENCH_H

#include "lib/Measure/Shell.h"
#include "lib/Measure/Trials/Budget.h"
#include "lib/Measure/Trials/ExpectedResults.h"
#include "lib/Measure/Trials/Measurements.h"
#include "lib/Measure/Trials/PrivateCopy.h"

namespace kerf::trials {

/// Runs one command. An interruption is an error, and sets \p IsInterrupted.
Expected<Ending> execute(const Task &Command, double TimeLimit,
                         bool &IsInterrupted);

/// A step that the budget cuts short succeeds, and leaves its work undone.
class Bench {
public:
  /// \p Task tells those of one job array apart; it may be empty.
  Bench(const Plan &What, StringRef Folder, StringRef Task, PrivateCopy &Copy,
        ProfilerSetup Profiler, Budget &Time, raw_ostream &Log);

  /// Learns what to expect, and leaves the profile in the folder. It fails if
  /// the original does, or its results cannot be compared. Yields whether the
  /// other steps can follow.
  Expected<bool> runOriginal();
  /// Gives each candidate of the trial an outcome, if it was built.
  Error screen(unsigned Trial);
  /// Confirms the best trial, or if its gain does not hold, the next.
  Error confirmBest(bool TakesPassengers);

  const Measurements &measurements() const { return Made; }
  /// What screening a winner and confirming it take.
  double secondsToFinish() const;
  double secondsToScreen() const { return 2 * slowestOriginal(); }

  /// The original fails unless it runs a kernel.
  bool NeedsKernels = false;
  bool IsInterrupted = false;

private:
  struct Attempt {
    /// Why the program failed; else empty.
    std::string Failure;
    Run Timed;
    Observation Seen;
    Profile Times;
  };

  /// When each file outside the project that the command names was written.
  using Stamps = std::map<std::string, sys::TimePoint<>>;

  Stamps stampNamedFiles() const;
  Error collectFiles(StringRef Into, const Stamps &Before) const;
  std::string folderOf(size_t RunNumber) const;
  double slowestOriginal() const;
  Expected<Task> prepare(unsigned Trial, Run::Purpose For,
                         StringRef Into) const;
  /// Nothing if the budget cut it short.
  Expected<std::optional<Attempt>>
  attempt(unsigned Trial, Run::Purpose For,
          function_ref<void()> Before = nullptr);
  Expected<Observation> observe(StringRef Of, Run::Purpose For,
                                Profile &Times) const;
  Error resume();
  Error checkProductsRun();
  void learn();
  std::optional<Run::Purpose> secondOpinion() const;
  /// Each yields whether the run was made, and a trial's results were right.
  Expected<bool> sampleOriginal(Run::Purpose For);
  Expected<bool> sampleTrial(unsigned Trial, Run::Purpose For);
  Error settle(TrialResult Result);
  Error confirm(unsigned Trial);
  Error save() const;

  const Plan &What;
  std::string Folder;
  /// Holds the runs, and with ".json" added is the file of the measurements.
  std::string Own;
  PrivateCopy &Copy;
  ProfilerSetup Profiler;
  Budget &Time;
  raw_ostream &Log;
  LineFilter Ignored;
  Measurements Made;
  std::vector<Observation> References;
  std::optional<ExpectedResults> Wanted;
};

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_BENCH_H
