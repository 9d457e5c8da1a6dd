// Runs users' commands, each in a process group of its own, so that a time
// limit or an interruption ends all that a command started.

#ifndef KERF_LIB_MEASURE_SHELL_H
#define KERF_LIB_MEASURE_SHELL_H

#include "lib/Measure/Script.h"
#include <csignal>

namespace kerf {

struct Task {
  ShellCommand Command;
  /// The files that take its two streams. They may be the same.
  std::string Output;
  std::string Errors;
  /// It is held still for half of the time, so that all its clocks read more.
  bool IsThrottled = false;
};

struct Ending {
  enum { Succeeded, Failed, Crashed, TimedOut } How = Succeeded;
  /// "exit code 3"
  std::string Cause;
  double Seconds = 0;
};

/// A command may have removed the file, and has then printed nothing.
std::string printedTo(StringRef Path);
/// How it ended, with the first line that speaks of an error, or else the last.
std::string causeOf(const Ending &End, StringRef Printed);
/// For the end of a message, each after a line break.
std::string lastLines(StringRef Printed);

/// While one exists, a signal to stop does not end this process: it makes the
/// present or next run fail, so that the caller can tidy up.
class Shell {
public:
  Shell();
  Shell(const Shell &) = delete;
  Shell &operator=(const Shell &) = delete;
  ~Shell();

  /// Starts the tasks in order. An error, also one from \p Ended, ends those
  /// that still run. A \p TimeLimit of 0 seconds is none.
  Error run(ArrayRef<Task> Tasks, unsigned Parallel, double TimeLimit,
            function_ref<Error(size_t, const Ending &)> Ended);

  bool wasInterrupted() const { return Interrupted; }

private:
  sigset_t Awaited;
  sigset_t Before;
  bool Interrupted = false;
};

} // namespace kerf

#endif // KERF_LIB_MEASURE_SHELL_H
