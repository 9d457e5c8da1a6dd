// Runs tasks in parallel, each in a process of its own, so that a crash or a
// hang costs one task and memory goes back as soon as a task ends.

#ifndef KERF_LIB_JOBS_CHILDREN_H
#define KERF_LIB_JOBS_CHILDREN_H

#include "lib/Basic/LLVM.h"
#include <chrono>

namespace kerf {

struct ChildLimits {
  unsigned Parallel = 1;
  /// For each task; zero is no limit.
  std::chrono::seconds Time{0};
  /// For all tasks. Reaching it is an error.
  std::chrono::steady_clock::time_point Deadline =
      std::chrono::steady_clock::time_point::max();
};

struct ChildResult {
  enum class Ending { Finished, Crashed, TimedOut };
  Ending How = Ending::Finished;
  /// What the task returned; after a crash, the signal or exit status in words.
  std::string Output;
};

/// Calls \p Task with each index below \p Count in a fork of this process,
/// which must have no other threads, and \p Done here as each one ends. An
/// error from \p Done, or from the system, stops the tasks that remain.
Error runInChildren(unsigned Count, const ChildLimits &Limits,
                    function_ref<std::string(unsigned)> Task,
                    function_ref<Error(unsigned, ChildResult)> Done);

} // namespace kerf

#endif // KERF_LIB_JOBS_CHILDREN_H
