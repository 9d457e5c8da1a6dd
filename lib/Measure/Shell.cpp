#include "lib/Measure/Shell.h"
#include "llvm/ADT/ScopeExit.h"
#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

namespace kerf {

std::string printedTo(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().str() : "";
}

std::string causeOf(const Ending &End, StringRef Printed) {
  constexpr size_t LongestShown = 200;
  StringRef Line;
  for (const StringRef Next : split(Printed.trim(), '\n'))
    if (!Line.contains_insensitive("error"))
      Line = Next.trim();
  if (Line.empty() || End.How != Ending::Failed)
    return End.Cause;
  return End.Cause + ": " + Line.take_front(LongestShown).str();
}

std::string lastLines(StringRef Printed) {
  constexpr size_t MostLines = 20;
  constexpr size_t MostBytes = 4000;
  SmallVector<StringRef> Lines;
  Printed.take_back(MostBytes).split(Lines, '\n', -1, /*KeepEmpty=*/false);
  std::string Shown;
  for (const StringRef Line : ArrayRef(Lines).take_back(MostLines))
    Shown += "\n  " + Line.str();
  return Shown;
}

Shell::Shell() {
  sigemptyset(&Awaited);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) {
    // What nohup ignores stays ignored.
    struct sigaction Action;
    if (sigaction(Signal, nullptr, &Action) == 0 &&
        Action.sa_handler != SIG_IGN)
      sigaddset(&Awaited, Signal);
  }
  sigprocmask(SIG_BLOCK, &Awaited, &Before);
}

Shell::~Shell() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

static Expected<pid_t> start(const Task &What, const sigset_t &Mask) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  constexpr int Anew = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  posix_spawn_file_actions_addopen(&Files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Files, 1, What.Output.c_str(), Anew, 0666);
  posix_spawn_file_actions_addopen(&Files, 2, What.Errors.c_str(), Anew, 0666);
  posix_spawnattr_t Options;
  posix_spawnattr_init(&Options);
  posix_spawnattr_setflags(&Options,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&Options, &Mask);

  // The shell takes the last of two variables with one name.
  std::vector<const char *> Variables;
  for (char **Inherited = environ; *Inherited; ++Inherited)
    Variables.push_back(*Inherited);
  for (const std::string &Variable : What.Command.Variables)
    Variables.push_back(Variable.c_str());
  Variables.push_back(nullptr);
  const char *Words[] = {"sh", "-c", What.Command.Script.c_str(), nullptr};
  pid_t Child = 0;
  const int Failure = posix_spawn(&Child, "/bin/sh", &Files, &Options,
                                  const_cast<char **>(Words),
                                  const_cast<char **>(Variables.data()));
  posix_spawnattr_destroy(&Options);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return createStringError("cannot start a command: " +
                             Twine(std::strerror(Failure)));
  return Child;
}

/// Asks first, since a launcher such as srun must pass the request on.
static void stop(pid_t Group) {
  kill(-Group, SIGTERM);
  kill(-Group, SIGCONT);
  const Clock::time_point Deadline = Clock::now() + 2s;
  do {
    std::this_thread::sleep_for(10ms);
    waitpid(Group, nullptr, WNOHANG);
  } while (kill(-Group, 0) == 0 && Clock::now() < Deadline);
  kill(-Group, SIGKILL);
  waitpid(Group, nullptr, 0);
}

static void throttle(pid_t Group) {
  for (const int Signal : {SIGSTOP, SIGCONT}) {
    kill(-Group, Signal);
    std::this_thread::sleep_for(2ms);
  }
}

static Ending endingOf(int Status, Clock::duration Taken) {
  // The shell reports its command's signal as 128 and more.
  const int Code =
      WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
  if (Code > 128 && Code <= 128 + SIGSYS)
    return {Ending::Crashed, strsignal(Code - 128)};
  if (Code != 0)
    return {Ending::Failed, "exit code " + std::to_string(Code)};
  return {.Seconds = std::chrono::duration<double>(Taken).count()};
}

Error Shell::run(ArrayRef<Task> Tasks, unsigned Parallel, double TimeLimit,
                 function_ref<Error(size_t, const Ending &)> Ended) {
  struct Process {
    size_t Index;
    Clock::time_point Start;
  };
  std::map<pid_t, Process> Running;
  const scope_exit StopAll([&] { for_each(make_first_range(Running), stop); });

  for (size_t Next = 0; Next < Tasks.size() || !Running.empty();) {
    for (; Next < Tasks.size() && Running.size() < Parallel; ++Next) {
      const Clock::time_point Start = Clock::now();
      Expected<pid_t> Child = start(Tasks[Next], Before);
      if (!Child)
        return Child.takeError();
      Running[*Child] = {Next, Start};
    }
    for (const auto &[Child, Each] : Running)
      if (Tasks[Each.Index].IsThrottled)
        throttle(Child);
    // A child's end cuts this short. Linux hands out a pending signal to stop
    // first, so a command that dies of the same one is not taken for a crash.
    constexpr timespec Tick = {0, 100'000'000};
    const int Signal = sigtimedwait(&Awaited, nullptr, &Tick);
    const Clock::time_point Now = Clock::now();
    Interrupted |= Signal > 0 && Signal != SIGCHLD;
    if (Interrupted)
      return createStringError("interrupted");

    for (const auto [Child, Each] : make_early_inc_range(Running)) {
      Ending End;
      if (int Status = 0; waitpid(Child, &Status, WNOHANG) == Child) {
        End = endingOf(Status, Now - Each.Start);
      } else if (TimeLimit != 0 && Now - Each.Start > TimeLimit * 1s) {
        stop(Child);
        End = {Ending::TimedOut, formatv("after {0:F0} s", TimeLimit)};
      } else {
        continue;
      }
      Running.erase(Child);
      if (Error Failure = Ended(Each.Index, End))
        return Failure;
    }
  }
  return Error::success();
}

} // namespace kerf
