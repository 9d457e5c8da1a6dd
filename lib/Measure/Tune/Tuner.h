// The two phases of a sweep. Each does what its record still lacks, and saves
// the record after every step.

#ifndef KERF_LIB_MEASURE_TUNE_TUNER_H
#define KERF_LIB_MEASURE_TUNE_TUNER_H

#include "lib/Build/Scratch.h"
#include "lib/Measure/Shell.h"
#include "lib/Measure/Tune/Output.h"
#include "lib/Measure/Tune/Record.h"

namespace kerf {

class Tuner {
public:
  /// \p Builds holds a folder for each combination. With an empty
  /// \p RecordPath, nothing is saved.
  Tuner(tune::Record &State, std::string RecordPath, std::string Builds,
        const tune::OutputReader &Reader, const Scratch &Temporary,
        raw_ostream &Log)
      : State(State), RecordPath(std::move(RecordPath)),
        Builds(std::move(Builds)), Reader(Reader), Temporary(Temporary),
        Log(Log) {}

  // Both fail if the reference does, and leave that failure out of the record.
  Error build(unsigned Parallel, unsigned TimeLimit);
  Error time();

  Error save() const;
  std::string folderOf(size_t Index) const;
  /// Whether build() was called.
  bool hasBuilt() const { return HasBuilt; }
  bool wasInterrupted() const { return Commands.wasInterrupted(); }

private:
  std::string labelOf(size_t Index) const;
  Error fail(size_t Index, tune::Status How, std::string Detail,
             StringRef Printed);
  Error runOnce(size_t Index, bool Counts);
  Error judge(size_t Index, const Task &Run, const Ending &End, bool Counts);

  tune::Record &State;
  std::string RecordPath;
  std::string Builds;
  const tune::OutputReader &Reader;
  const Scratch &Temporary;
  raw_ostream &Log;
  Shell Commands;
  bool HasBuilt = false;
  /// What the reference printed first.
  std::optional<std::string> Expected;
};

} // namespace kerf

#endif // KERF_LIB_MEASURE_TUNE_TUNER_H
