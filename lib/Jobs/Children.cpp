#include "lib/Jobs/Children.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/TimeProfiler.h"
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using Clock = std::chrono::steady_clock;
using Ending = kerf::ChildResult::Ending;

namespace kerf {
namespace {

constexpr int PollMilliseconds = 200;

/// A running task. Its output comes through a pipe, whose end is the task's.
class Child {
public:
  Child(unsigned Index, pid_t Process, int Pipe)
      : Index(Index), Process(Process), Pipe(Pipe) {}
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;

  ~Child() {
    close(Pipe);
    if (Process != 0) {
      kill(Process, SIGKILL);
      reap();
    }
  }

  unsigned index() const { return Index; }
  pollfd toPoll() const { return {Pipe, POLLIN, 0}; }

  /// Takes what has arrived, and gives the result if the task is over.
  std::optional<ChildResult> advance(bool Readable,
                                     std::chrono::seconds Limit) {
    if (Readable)
      return readSome() ? std::nullopt : std::optional(finish());
    if (Limit.count() != 0 && Clock::now() - Started > Limit)
      return ChildResult{Ending::TimedOut, {}};
    return std::nullopt;
  }

private:
  bool readSome() {
    std::array<char, 1 << 16> Buffer;
    const ssize_t Size =
        sys::RetryAfterSignal(-1, read, Pipe, Buffer.data(), Buffer.size());
    Output.append(Buffer.data(), std::max<ssize_t>(Size, 0));
    return Size > 0;
  }

  int reap() {
    int Status = 0;
    sys::RetryAfterSignal(-1, waitpid, std::exchange(Process, 0), &Status, 0);
    return Status;
  }

  ChildResult finish() {
    const int Status = reap();
    if (WIFSIGNALED(Status))
      return {Ending::Crashed, strsignal(WTERMSIG(Status))};
    if (WEXITSTATUS(Status) != 0)
      return {Ending::Crashed,
              "exit status " + std::to_string(WEXITSTATUS(Status))};
    return {Ending::Finished, std::move(Output)};
  }

  unsigned Index;
  pid_t Process;
  int Pipe;
  Clock::time_point Started = Clock::now();
  std::string Output;
};

} // namespace

static Error systemError(StringRef Action) {
  const std::string Cause = sys::StrError();
  return createStringError("cannot " + Action + ": " + Cause +
                           "; try a lower -j");
}

[[noreturn]] static void beChild(function_ref<std::string(unsigned)> Task,
                                 unsigned Index, int Pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Only the parent writes a time trace.
  timeTraceProfilerCleanup();
  const rlimit NoCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  // In a plugin, the compiler's handlers would take the crash for their own.
  for (const int Signal : {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    std::signal(Signal, SIG_DFL);
  // Standard output belongs to the report.
  dup2(STDERR_FILENO, STDOUT_FILENO);

  raw_fd_ostream OS(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  OS << Task(Index);
  // The parent's buffers and exit handlers are not ours to run.
  _exit(OS.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

static Error start(function_ref<std::string(unsigned)> Task, unsigned Index,
                   std::list<Child> &Running) {
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return systemError("open a pipe");
  const auto [Reader, Writer] = Ends;
  const pid_t Process = fork();
  if (Process == 0)
    beChild(Task, Index, Writer);
  Error Failure =
      Process < 0 ? systemError("start a process") : Error::success();
  close(Writer);
  if (Failure)
    close(Reader);
  else
    Running.emplace_back(Index, Process, Reader);
  return Failure;
}

Error runInChildren(unsigned Count, const ChildLimits &Limits,
                    function_ref<std::string(unsigned)> Task,
                    function_ref<Error(unsigned, ChildResult)> Done) {
  // If whoever started us ignores this signal, children leave no exit status.
  std::signal(SIGCHLD, SIG_DFL);

  std::list<Child> Running;
  for (unsigned Next = 0; Next < Count || !Running.empty();) {
    if (Clock::now() >= Limits.Deadline)
      return createStringError("the time is up");
    while (Next < Count && Running.size() < Limits.Parallel)
      if (Error Failure = start(Task, Next++, Running))
        return Failure;

    std::vector<pollfd> Pipes;
    for (const Child &Each : Running)
      Pipes.push_back(Each.toPoll());
    if (sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(),
                              PollMilliseconds) < 0)
      return systemError("wait for a process");

    auto Each = Running.begin();
    for (const pollfd &Pipe : Pipes) {
      const auto Current = Each++;
      if (auto Result = Current->advance(Pipe.revents != 0, Limits.Time)) {
        if (Error Failure = Done(Current->index(), std::move(*Result)))
          return Failure;
        Running.erase(Current);
      }
    }
  }
  return Error::success();
}

} // namespace kerf
