// All that is known of a sweep so far. It is saved after each step, in the
// format of docs/tune.md, and a run goes on from it.

#ifndef KERF_LIB_MEASURE_TUNE_RECORD_H
#define KERF_LIB_MEASURE_TUNE_RECORD_H

#include "lib/Measure/Inputs.h"
#include "lib/Measure/Tune/Sweep.h"

namespace kerf::tune {

enum class Status {
  Pending,
  Built,
  BuildFailed,
  RunFailed,
  Crashed,
  TimedOut,
  NoMetric,
  OutputDiffers,
};

/// "build-failed"
StringRef nameOf(Status Value);

struct Result {
  Status State = Status::Pending;
  /// The cause of a failure.
  std::string Detail;
  std::vector<double> Samples;

  bool failed() const { return State > Status::Built; }
};

/// May change from one run of a sweep to the next.
struct Effort {
  unsigned Warmup = 1;
  unsigned Repeats = 9;
  unsigned Timeout = 300;
};

/// Fewer cannot tell a gain from noise.
constexpr unsigned FewestRepeats = 3;

struct Record {
  Sweep What;
  Effort How;
  /// The machine that took the last sample.
  std::string Host;
  /// One for each combination. The first is the reference.
  std::vector<Result> Results;
  /// What the builds were made from. Early records do not say.
  std::optional<InputHashes> Inputs;

  bool needsSamples(const Result &Of) const {
    return !Of.failed() && Of.Samples.size() < How.Repeats;
  }
  bool isComplete() const;
  bool hasSamples() const;
};

Expected<Record> readRecord(StringRef Path);

/// Replaces the file as a whole, or not at all.
Error writeRecord(const Record &R, StringRef Path);

} // namespace kerf::tune

#endif // KERF_LIB_MEASURE_TUNE_RECORD_H
