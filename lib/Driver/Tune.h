// Runs `kerf tune`: builds each combination, times them in turns, and keeps a
// record from which an interrupted sweep goes on.

#ifndef KERF_LIB_DRIVER_TUNE_H
#define KERF_LIB_DRIVER_TUNE_H

#include "lib/Measure/Tune/Record.h"

namespace kerf {

/// What is done with the samples. An empty path asks for no file.
struct TuneOutputs {
  std::string RecordPath;
  std::string PlotPath;
  /// Discard what the record holds.
  bool Restart = false;
};

struct TuneOptions {
  tune::Sweep What;
  tune::Effort How;
  TuneOutputs Outputs;
  unsigned Parallel = 1;
  /// In seconds; 0 is none.
  unsigned BuildTimeout = 0;
  /// Time nothing, and leave the builds here with a copy of Runner.
  std::string BuildOnly;
  std::string Runner;
  /// The files of the git work tree around the current folder.
  std::vector<std::string> WorkTree;
};

Error runTune(const TuneOptions &Options, raw_ostream &Out, raw_ostream &Log);

/// Times the builds that BuildOnly left in \p Folder.
Error timeBuilds(StringRef Folder, TuneOutputs Outputs, raw_ostream &Out,
                 raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_TUNE_H
