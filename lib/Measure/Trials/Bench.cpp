#include "lib/Measure/Trials/Bench.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Portable.h"
#include "lib/Measure/Trials/Judge.h"
#include "lib/Measure/Trials/Search.h"
#include "lib/Measure/Trials/Summary.h"
#include "lib/Report/Printable.h"

namespace kerf::trials {

using Purpose = Run::Purpose;

Expected<Ending> execute(const Task &Command, double TimeLimit,
                         bool &IsInterrupted) {
  Shell Commands;
  Ending End;
  Error Failure =
      Commands.run(Command, 1, TimeLimit, [&](size_t, const Ending &How) {
        End = How;
        return Error::success();
      });
  IsInterrupted |= Commands.wasInterrupted();
  if (Failure)
    return Failure;
  return End;
}

Bench::Bench(const Plan &What, StringRef Folder, StringRef Task,
             PrivateCopy &Copy, ProfilerSetup Profiler, Budget &Time,
             raw_ostream &Log)
    : What(What), Folder(Folder),
      Own((Folder + ResultsName + "/runs" + Task).str()), Copy(Copy),
      Profiler(std::move(Profiler)), Time(Time), Log(Log) {}

Error Bench::save() const { return writeMeasurements(Made, Own + ".json"); }

std::string Bench::folderOf(size_t RunNumber) const {
  return Own + "/" + std::to_string(RunNumber);
}

double Bench::slowestOriginal() const {
  double Slowest = 0;
  for (const Run &Each : Made.Runs)
    if (Each.Trial == 0 && Each.For != Purpose::Slowed)
      Slowest = std::max(Slowest, Each.Seconds);
  return Slowest;
}

double Bench::secondsToFinish() const {
  return 2 * (FewestPairs + UsualPairs) * slowestOriginal();
}

Expected<Task> Bench::prepare(unsigned Trial, Purpose For,
                              StringRef Into) const {
  constexpr uint64_t UsuallyKept = 256 << 20,
                     KeptForTolerance = uint64_t{8} << 30;
  // Even a clock of whole seconds must read otherwise.
  constexpr double LeastDelay = 1.1, Nanoseconds = 1e9;
  std::ignore = sys::fs::remove_directories(Into);
  Task Command{Copy.command(What.Asked.Run), (Into + OutputName).str(),
               (Into + ErrorsName).str(), For == Purpose::Slowed};
  Expected<std::vector<std::string>> Hooks =
      profilerVariables(Profiler, (Into + PartsName).str());
  if (!Hooks)
    return Hooks.takeError();
  std::vector<std::string> &Variables = Command.Command.Variables;
  append_range(Variables, *Hooks);
  if (For == Purpose::Compare || For == Purpose::Slowed)
    Variables.push_back(formatv("{0}={1}", KeepVariable,
                                What.Asked.Tolerance != 0 ? KeptForTolerance
                                : Trial == 0 || Wanted->needsBytes()
                                    ? UsuallyKept
                                    : 0));
  if (For == Purpose::Slowed) {
    const Run &First = Made.Runs.front();
    uint64_t Launches = 1;
    for (const KernelTime &Each : make_second_range(First.Kernels))
      Launches += Each.Launches;
    Variables.push_back(formatv("{0}={1:F0}", DelayVariable,
                                std::max(LeastDelay, First.kernelSeconds()) *
                                    Nanoseconds / Launches));
  }
  return Command;
}

Bench::Stamps Bench::stampNamedFiles() const {
  const std::string &Root = What.Asked.Folders.front();
  Stamps All;
  for (const std::string &Named :
       pathsNamedIn(What.Asked.Run, Copy.pathOf(Root))) {
    const std::string Real = realPath(Named);
    if (sys::fs::file_status Status;
        !isWithin(Real, Folder) &&
        none_of(What.Asked.Folders, std::bind_front(isWithin, Real)) &&
        !Named.starts_with("/dev/") && !Named.starts_with("/proc/") &&
        !sys::fs::status(Real, Status) && sys::fs::is_regular_file(Status))
      All[Real] = Status.getLastModificationTime();
  }
  return All;
}

/// Those outside the project count only if the command names them.
Error Bench::collectFiles(StringRef Into, const Stamps &Before) const {
  const auto PlaceFor = [&](StringRef Name) {
    std::string To = (Into + FilesName + Name).str();
    std::ignore = sys::fs::create_directories(sys::path::parent_path(To));
    return To;
  };
  Expected<std::vector<std::string>> Written = Copy.changedFiles();
  if (!Written)
    return Written.takeError();
  for (StringRef File : *Written) {
    const std::string From = Copy.pathOf(File);
    std::ignore = isWithin(File, What.Asked.Folders.front()) &&
                  File.consume_front(What.Asked.Folders.front());
    if (const std::error_code Code = sys::fs::rename(From, PlaceFor(File)))
      return createFileError(From, Code);
  }
  for (const auto &[File, Time] : stampNamedFiles())
    if (const auto Old = Before.find(File);
        Old == Before.end() || Old->second != Time)
      if (const std::error_code Code = sys::fs::copy_file(File, PlaceFor(File)))
        return createFileError(File, Code);
  return Error::success();
}

Expected<Observation> Bench::observe(StringRef Of, Purpose For,
                                     Profile &Times) const {
  Expected<Recording> Recorded = readRecording((Of + PartsName).str());
  if (!Recorded)
    return Recorded.takeError();
  Times = std::move(Recorded->Times);
  const bool HasData = For == Purpose::Compare || For == Purpose::Slowed;
  return Observation::read(
      Of,
      HasData ? std::optional(std::move(Recorded->Returned)) : std::nullopt);
}

Expected<std::optional<Bench::Attempt>>
Bench::attempt(unsigned Trial, Purpose For, function_ref<void()> Before) {
  // A candidate that takes longer than this has lost, or hangs.
  const double Patience = Trial == 0 ? 0 : 4 * slowestOriginal() + 10;
  const std::string Into = folderOf(Made.Runs.size());
  if (!Time.allows(slowestOriginal()))
    return std::nullopt;
  if (Error Failure = Copy.restore(Trial))
    return Failure;
  if (Before)
    Before();
  const Stamps Outside = stampNamedFiles();
  Expected<Task> Command = prepare(Trial, For, Into);
  if (!Command)
    return Command.takeError();
  Expected<Ending> End = execute(*Command, Time.limit(Patience), IsInterrupted);
  if (!End)
    return End.takeError();
  if (End->How == Ending::TimedOut && !Time.allows(0))
    return std::nullopt;
  if (End->How != Ending::Succeeded) {
    const std::string Output = printedTo(Command->Output),
                      Errors = printedTo(Command->Errors);
    return Attempt{(End->How == Ending::TimedOut  ? "it was stopped "
                    : End->How == Ending::Crashed ? "it crashed: "
                                                  : "it failed with ") +
                   (Trial == 0
                        ? End->Cause + lastLines(Output + Errors)
                        : causeOf(*End, Errors.empty() ? Output : Errors))};
  }

  if (Error Failure = collectFiles(Into, Outside))
    return Failure;
  Attempt Done{.Timed = {Trial, For, End->Seconds}};
  if (Error Failure = observe(Into, For, Done.Times).moveInto(Done.Seen))
    return Failure;
  Done.Timed.IsProlonged = Done.Seen.Returned && !Done.Seen.Returned->empty();
  for (const KernelProfile &Each : Done.Times.Kernels) {
    KernelTime &Sum = Done.Timed.Kernels[familyOf(Each.Name, What.Kernels)];
    Sum = {Sum.Seconds + Each.Launches.Seconds,
           Sum.Launches + Each.Launches.Count,
           std::max(Sum.Registers, Each.Registers)};
  }
  return Done;
}

void Bench::learn() {
  Wanted.emplace(References, Ignored, What.Asked.Tolerance);
  Made.Compared = Wanted->compared();
  Made.LeftOut = Wanted->leftOut();
}

Expected<bool> Bench::sampleOriginal(Purpose For) {
  constexpr size_t MostReferences = 16;
  Expected<std::optional<Attempt>> Tried = attempt(0, For);
  if (!Tried)
    return Tried.takeError();
  if (!*Tried)
    return false;
  Attempt &Done = **Tried;
  if (!Done.Failure.empty())
    return createStringError("the untouched program does not run: " +
                             Done.Failure);
  if (NeedsKernels && Done.Timed.Kernels.empty())
    return createStringError("the untouched program ran no kernel; start the "
                             "runner on a machine with a GPU");
  // The second run finds the files and the card warm.
  if (Made.Runs.size() == 1) {
    Made.Device = Done.Times.Device;
    Done.Times.Seconds = Done.Timed.IsProlonged ? 0 : Done.Timed.Seconds;
    if (Error Failure = writeJson(Folder + ProfileName.str(), ProfileFormat,
                                  toJson(Done.Times)))
      return Failure;
  }
  // One that is as expected teaches nothing.
  Done.Timed.IsReference = References.size() < 2 || For == Purpose::Slowed ||
                           (References.size() < MostReferences &&
                            Wanted->difference(Done.Seen, false));
  if (Done.Timed.IsReference) {
    References.push_back(std::move(Done.Seen));
    learn();
    if (Error Failure = References.size() > 1 ? Wanted->checkComparable()
                                              : Error::success())
      return Failure;
  } else {
    std::ignore = sys::fs::remove_directories(folderOf(Made.Runs.size()));
  }
  Made.Runs.push_back(std::move(Done.Timed));
  if (Error Failure = save())
    return Failure;
  return true;
}

/// The run of the original, if any, that may yet show a difference to be its
/// own.
std::optional<Purpose> Bench::secondOpinion() const {
  constexpr int MostCompared = 6;
  const auto Count = [&](Purpose For) {
    return count_if(Made.Runs, [&](const Run &Each) {
      return Each.Trial == 0 && Each.For == For;
    });
  };
  // Two runs can print the same time by chance, or round alike.
  if (Count(Purpose::Slowed) == 0)
    return Purpose::Slowed;
  return Wanted->isInexact() && Count(Purpose::Compare) < MostCompared
             ? std::optional(Purpose::Compare)
             : std::nullopt;
}

Expected<bool> Bench::sampleTrial(unsigned Trial, Purpose For) {
  Expected<std::optional<Attempt>> Tried = attempt(Trial, For);
  if (!Tried)
    return Tried.takeError();
  if (!*Tried)
    return false;
  Attempt &Done = **Tried;
  const std::string Into = folderOf(Made.Runs.size());
  const bool IsRearranged =
      What.anyOf(What.Trials[Trial].changes(), [](const Change &Each) {
        return Each.Is == Change::Kind::Layout;
      });
  if (Done.Failure.empty())
    Done.Failure = objectionTo(Done.Timed, What, Made.Runs);
  if (Done.Failure.empty()) {
    Made.Runs.push_back(Done.Timed);
    // The run does not count until it is judged, also if kerf is killed now.
    const size_t Number = Made.Runs.size() - 1;
    Made.Runs[Number].For = Purpose::Unjudged;
    while (const std::optional<Purpose> More =
               Wanted->difference(Done.Seen, IsRearranged) ? secondOpinion()
                                                           : std::nullopt)
      if (Expected<bool> HasRun = sampleOriginal(*More); !HasRun || !*HasRun)
        return HasRun;
    Made.Runs[Number].For = For;
    if (const auto Difference = Wanted->difference(Done.Seen, IsRearranged))
      Done.Failure = "its results differ: " + *Difference;
  }
  std::ignore = sys::fs::remove_directories(Into);
  if (Error Failure =
          Done.Failure.empty() ? save() : settle({Trial, Done.Failure}))
    return Failure;
  return Done.Failure.empty();
}

/// Times from another machine say nothing here, but its verdicts stand.
Error Bench::resume() {
  if (Error Failure =
          joinErrors(LineFilter::create(What.Asked.Ignore).moveInto(Ignored),
                     readMeasurements(Own + ".json", What).moveInto(Made)))
    return Failure;
  if (std::exchange(Made.Host, hostName()) != hostName() ||
      !sys::fs::exists(folderOf(0)))
    Made.Runs.clear();
  for (const auto [Number, Each] : enumerate(Made.Runs))
    if (Profile Times; Each.IsReference)
      if (Error Failure = observe(folderOf(Number), Each.For, Times)
                              .moveInto(References.emplace_back()))
        return Failure;
  if (!References.empty())
    learn();
  return Error::success();
}

/// A run of the user's own build would make every candidate tie.
Error Bench::checkProductsRun() {
  Expected<std::optional<Attempt>> Without = attempt(0, Purpose::Time, [&] {
    for (const std::string &Product : What.Products)
      std::ignore = sys::fs::remove(Copy.pathOf(Product));
  });
  if (!Without)
    return Without.takeError();
  if (!*Without || !(*Without)->Failure.empty() ||
      Wanted->difference((*Without)->Seen, false) || What.Products.empty())
    return Error::success();
  return createStringError(
      "--run gives the same results without what --build has made; both run at "
      "the root of a "
      "copy of the project, so name the program by its path from there");
}

Expected<bool> Bench::runOriginal() {
  if (Error Failure = resume())
    return Failure;
  if (References.size() < 2)
    say(Log, "running the original twice");
  while (References.size() < 2)
    if (Expected<bool> HasRun = sampleOriginal(Purpose::Compare);
        !HasRun || !*HasRun)
      return HasRun;
  if (Made.Runs.size() == 2)
    if (Error Failure = checkProductsRun())
      return Failure;
  return true;
}

Error Bench::settle(TrialResult Result) {
  std::erase_if(Made.Results, [&](const TrialResult &Old) {
    return Old.Trial == Result.Trial;
  });
  say(Log, formatv("trial {0}: {1}", Result.Trial, summarize(Result)));
  Made.Results.push_back(std::move(Result));
  return save();
}

Error Bench::screen(unsigned Trial) {
  while (Trial != 0 && What.Trials[Trial].Failure.empty() &&
         !Made.resultOf(Trial)) {
    TrialResult Result{Trial};
    for (const Candidate &Each : What.Trials[Trial].Candidates)
      if (const std::optional<Outcome> Own =
              judge(Each, Trial, What, Made.Runs))
        Result.Outcomes.push_back(*Own);
    if (Result.Outcomes.size() == What.Trials[Trial].Candidates.size())
      return settle(std::move(Result));
    const bool IsCompared = any_of(Made.Runs, [&](const Run &Each) {
      return Each.Trial == Trial && Each.For == Purpose::Compare;
    });
    Expected<bool> GoesOn = IsCompared ? sampleOriginal(Purpose::Time) : true;
    if (GoesOn && *GoesOn)
      GoesOn =
          sampleTrial(Trial, IsCompared ? Purpose::Time : Purpose::Compare);
    if (!GoesOn || !*GoesOn)
      return GoesOn.takeError();
  }
  return Error::success();
}

Error Bench::confirm(unsigned Trial) {
  say(Log, formatv("confirming trial {0} with whole runs", Trial));
  bool IsLast = false;
  for (unsigned Step = 0;; ++Step) {
    if (!Made.resultOf(Trial)->Failure.empty())
      return Error::success();
    if (std::optional<Confirmation> Held =
            judgePairs(*Made.resultOf(Trial), Made.Runs, IsLast)) {
      TrialResult Result = *Made.resultOf(Trial);
      Result.Confirmed = std::move(Held);
      return settle(std::move(Result));
    }
    if (IsLast)
      return Error::success();
    // Each goes first in every other pair.
    Expected<bool> HasRun = (Step + 1) / 2 % 2 == 0
                                ? sampleOriginal(Purpose::Confirm)
                                : sampleTrial(Trial, Purpose::Confirm);
    if (!HasRun)
      return HasRun.takeError();
    IsLast = !*HasRun;
  }
}

Error Bench::confirmBest(bool TakesPassengers) {
  constexpr unsigned MostAttempts = 3;
  for (unsigned Count = 0; Count != MostAttempts; ++Count) {
    const std::optional<unsigned> Best =
        Search(What, Made).best(TakesPassengers);
    if (!Best || Made.resultOf(*Best)->Confirmed)
      break;
    if (Error Failure = confirm(*Best))
      return Failure;
    if (!Time.allows(0) || (!Made.resultOf(*Best)->Confirmed &&
                            Made.resultOf(*Best)->Failure.empty()))
      break;
  }
  return Error::success();
}

} // namespace kerf::trials
