// Loads the profiler into a command, and gathers what its processes recorded.

#ifndef KERF_LIB_MEASURE_PROFILE_RECORDING_H
#define KERF_LIB_MEASURE_PROFILE_RECORDING_H

#include "lib/Measure/Profile/Protocol.h"

namespace kerf {

constexpr llvm::StringLiteral ProfilerName = "/kerf-profiler.so";

struct ProfilerSetup {
  std::string Library;
  /// A CUDA toolkit to look for CUPTI in before any other; may be empty.
  std::string Toolkit;
};

/// The variables, each as NAME=VALUE, under which processes record into \p
/// Folder.
Expected<std::vector<std::string>> profilerVariables(const ProfilerSetup &Setup,
                                                     StringRef Folder);

/// Some bytes that a program made.
struct Data {
  Digest Summary;
  /// Where those that were kept are.
  std::string File;
  uint64_t Offset = 0;
};

struct Recording {
  Profile Times;
  /// By rank, then by process, and then in the order of the copies.
  std::vector<Data> Returned;
};

/// Fails if a process could not time its kernels.
Expected<Recording> readRecording(StringRef Folder);

} // namespace kerf

#endif // KERF_LIB_MEASURE_PROFILE_RECORDING_H
