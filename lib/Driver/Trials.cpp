#include "lib/Driver/Trials.h"
#include "lib/Measure/Trials/Bench.h"
#include "lib/Measure/Trials/Search.h"
#include "lib/Measure/Trials/Summary.h"
#include "lib/Report/Printable.h"

namespace kerf {

using namespace trials;

Expected<TrialFolder> readTrialFolder(StringRef Folder) {
  TrialFolder Now;
  if (Error Failure = readPlan(Folder).moveInto(Now.What))
    return Failure;
  if (Error Failure = gatherMeasurements(Folder, Now.What).moveInto(Now.Made))
    return Failure;
  if (const std::string Path = (Folder + ProfileName).str();
      sys::fs::exists(Path))
    if (Error Failure = readProfile(Path).moveInto(Now.Original))
      return Failure;
  return Now;
}

static bool isWaiting(const TrialFolder &Now, unsigned Trial) {
  return Trial != 0 && Now.What.Trials[Trial].Failure.empty() &&
         !Now.Made.resultOf(Trial);
}

std::string whatIsLeft(const TrialFolder &Now) {
  const Search State(Now.What, Now.Made);
  const std::optional<unsigned> Best = State.best(/*TakesPassengers=*/true);
  if (any_of(seq<unsigned>(Now.What.Trials.size()),
             std::bind_front(isWaiting, std::cref(Now))) ||
      (Best && !State.confirmed()))
    return "some trials are not yet timed; the runner goes on where it stopped";
  if (Now.What.WaitsForProfile || !State.next().empty())
    return "there is more to try: repeat 'kerf optimize --build-only', and "
           "then the runner";
  return {};
}

Error timeTrials(StringRef Folder, const TrialsOptions &Options,
                 raw_ostream &Out, raw_ostream &Log) {
  if (Options.Restart)
    std::ignore = sys::fs::remove_directories(Folder + ResultsName);
  Expected<TrialFolder> Now = readTrialFolder(Folder);
  if (!Now)
    return Now.takeError();
  const Plan &What = Now->What;
  if (What.Trials.empty())
    return createStringError(
        "the builds are not finished; run 'kerf optimize --build-only' again");
  const std::string Task =
      Options.Tasks == 1 ? "" : "-" + std::to_string(Options.Task + 1);
  Budget Time(Options.Budget.value_or(What.Budget));
  PrivateCopy Copy(What, Folder, Task);
  Bench Runs(What, Folder, Task, Copy,
             {(Folder + ProfilerName).str(),
              Options.Toolkit.empty() ? What.Toolkit : Options.Toolkit},
             Time, Log);
  // Where no kernel runs, any change to one has the same results.
  Runs.NeedsKernels = What.HasGpuKernels;
  Expected<bool> HasRun = Runs.runOriginal();
  if (!HasRun)
    return HasRun.takeError();
  for (const unsigned Trial : seq<unsigned>(What.Trials.size()))
    if (*HasRun && isWaiting(*Now, Trial) &&
        (Trial - 1) % Options.Tasks == Options.Task) {
      if (Search(What, Runs.measurements()).hasWinner())
        Time.holdBack(Runs.secondsToFinish());
      if (Error Failure = Runs.screen(Trial))
        return Failure;
    }
  Time.holdBack(0);
  if (*HasRun)
    if (Error Failure = Runs.confirmBest(/*TakesPassengers=*/true))
      return Failure;

  Expected<TrialFolder> After = readTrialFolder(Folder);
  if (!After)
    return After.takeError();
  if (Options.Tasks == 1) {
    printText(Out, Summary::of(What, After->Made, After->Original,
                               Search(What, After->Made).confirmed()));
    Out.flush();
    if (const std::string More = whatIsLeft(*After); !More.empty())
      say(Log, More);
  }
  say(Log, "'kerf optimize --results " + Folder + "' takes what has won");
  return Error::success();
}

} // namespace kerf
