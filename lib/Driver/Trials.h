// Times the folder that `kerf optimize --build-only` left. It needs no shared
// library of LLVM.

#ifndef KERF_LIB_DRIVER_TRIALS_H
#define KERF_LIB_DRIVER_TRIALS_H

#include "lib/Measure/Profile/Profile.h"
#include "lib/Measure/Trials/Measurements.h"

namespace kerf {

/// All that a folder of trials holds.
struct TrialFolder {
  trials::Plan What;
  trials::Measurements Made;
  /// Empty until the original has run.
  Profile Original;
};

Expected<TrialFolder> readTrialFolder(StringRef Folder);

/// What could still be built or timed, and how; empty if nothing.
std::string whatIsLeft(const TrialFolder &Now);

struct TrialsOptions {
  /// This task's place in a job array, from 0.
  unsigned Task = 0;
  unsigned Tasks = 1;
  std::optional<unsigned> Budget;
  std::string Toolkit;
  bool Restart = false;
};

Error timeTrials(StringRef Folder, const TrialsOptions &Options,
                 raw_ostream &Out, raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_TRIALS_H
