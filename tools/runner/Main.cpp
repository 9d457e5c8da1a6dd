// The program that `--build-only` leaves beside the builds of `kerf tune` or
// `kerf optimize`.

#include "lib/Driver/ExitCode.h"
#include "lib/Driver/Trials.h"
#include "lib/Driver/Tune.h"
#include "lib/Report/Printable.h"
#include "llvm/Support/Process.h"
#include <getopt.h>

using namespace llvm;
using namespace kerf;

constexpr StringLiteral SweepUsage = R"(Usage: run [OPTION...]

Times the builds in the folder that this program is in, and names the best. An
interrupted run goes on where it stopped. The commands run in the current folder.

  --record FILE  Keep the samples here (record.json in that folder)
  --plot FILE    Draw the result as SVG
  --restart      Discard the samples that the record holds
  --help         Print this help
)";

constexpr StringLiteral TrialsUsage = R"(Usage: run [OPTION...]

Profiles the original in the folder that this program is in, and compares and
times the trials there. An interrupted run goes on where it stopped.

  --part I/N        Take the Ith of N parts of the trials, from 1 (that of
                    this task in a Slurm array, or else all)
  --budget SECONDS  Stop after this long (as when they were built; 0: never)
  --cuda-path DIR   Take CUPTI from this CUDA toolkit
  --restart         Discard what was measured
  --help            Print this help
)";

constexpr option SweepFlags[] = {{"record", required_argument, nullptr, 'r'},
                                 {"plot", required_argument, nullptr, 'p'},
                                 {"restart", no_argument, nullptr, 's'},
                                 {"help", no_argument, nullptr, 'h'},
                                 {}};

constexpr option TrialsFlags[] = {
    {"part", required_argument, nullptr, 'i'},
    {"budget", required_argument, nullptr, 'b'},
    {"cuda-path", required_argument, nullptr, 'c'},
    {"restart", no_argument, nullptr, 's'},
    {"help", no_argument, nullptr, 'h'},
    {}};

using Given = std::map<int, std::string>;

static unsigned arrayNumber(const Twine &Name, unsigned Default) {
  std::ignore = to_integer(
      sys::Process::GetEnv(("SLURM_ARRAY_TASK_" + Name).str()).value_or(""),
      Default, 10);
  return Default;
}

static Error runTrials(StringRef Folder, Given Flags) {
  TrialsOptions Options{.Toolkit = Flags['c'], .Restart = Flags.contains('s')};
  if (Flags.contains('i')) {
    const auto [Index, Count] = StringRef(Flags['i']).split('/');
    if (!to_integer(Index, Options.Task, 10) ||
        !to_integer(Count, Options.Tasks, 10) || Options.Task == 0 ||
        Options.Task > Options.Tasks)
      return createStringError("--part takes I/N with I from 1 to N, not '" +
                               Flags['i'] + "'");
    --Options.Task;
  } else {
    const unsigned First = arrayNumber("MIN", 0),
                   Step = std::max(arrayNumber("STEP", 1), 1U);
    Options.Task = (arrayNumber("ID", First) - First) / Step;
    Options.Tasks = std::max(arrayNumber("COUNT", 1), 1U);
    if ((arrayNumber("MAX", First + (Options.Tasks - 1) * Step) - First) /
                Step >=
            Options.Tasks ||
        Options.Task >= Options.Tasks)
      return createStringError("the tasks of the array must be one range, such "
                               "as --array=1-4; or give each --part I/N");
  }
  if (Flags.contains('b') &&
      !to_integer(Flags['b'], Options.Budget.emplace(), 10))
    return createStringError("--budget needs a whole number of seconds, not '" +
                             Flags['b'] + "'");
  if (Options.Restart && Options.Tasks > 1)
    return createStringError("--restart would discard the other tasks' work; "
                             "remove the folder 'results' before the job");
  return timeTrials(Folder, Options, outs(), errs());
}

int main(int Count, char **Values) {
  constexpr int Failed = static_cast<int>(ExitCode::Incomplete);
  const std::string Self = sys::fs::getMainExecutable(Values[0], nullptr);
  const StringRef Folder = sys::path::parent_path(Self);
  const bool HasTrials = sys::fs::exists(Folder + trials::PlanName);
  Given Flags;
  for (int Next; (Next = getopt_long(Count, Values, "-h",
                                     HasTrials ? TrialsFlags : SweepFlags,
                                     nullptr)) != -1;) {
    if (!isAlpha(static_cast<char>(Next)) || Next == 'h') {
      (Next == 'h' ? outs() : errs()) << (HasTrials ? TrialsUsage : SweepUsage);
      return Next == 'h' ? 0 : Failed;
    }
    Flags[Next] = optarg ? optarg : "";
  }
  Error Failure =
      HasTrials
          ? runTrials(Folder, Flags)
          : timeBuilds(Folder, {Flags['r'], Flags['p'], Flags.contains('s')},
                       outs(), errs());
  if (!Failure)
    return 0;
  printError(errs(), std::move(Failure));
  return Failed;
}
