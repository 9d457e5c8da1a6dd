#include "lib/Measure/Tune/Tuner.h"
#include "lib/Report/Progress.h"

using namespace kerf::tune;

namespace kerf {

std::string Tuner::labelOf(size_t Index) const {
  return Combination(State.What, Index).label();
}

std::string Tuner::folderOf(size_t Index) const {
  return Builds + "/" + Combination(State.What, Index).folderName();
}

Error Tuner::save() const {
  return RecordPath.empty() ? Error::success() : writeRecord(State, RecordPath);
}

Error Tuner::fail(size_t Index, Status How, std::string Detail,
                  StringRef Printed) {
  if (Index != 0) {
    State.Results[Index] = {How, std::move(Detail)};
    return save();
  }
  const std::string Subject = "the reference, " + labelOf(0) + ", ";
  if (How == Status::OutputDiffers)
    return createStringError(
        Subject + "does not print the same in every run: " + Detail +
        "\n  --ignore REGEX leaves such lines out, and --tolerance allows for "
        "rounding");
  const StringRef Verb = How == Status::BuildFailed ? "does not build"
                         : How == Status::Crashed   ? "crashed"
                         : How == Status::TimedOut  ? "timed out"
                                                    : "failed";
  return createStringError(Subject + Verb + ": " + Detail + lastLines(Printed));
}

Error Tuner::build(unsigned Parallel, unsigned TimeLimit) {
  HasBuilt = true;
  std::vector<size_t> Which;
  std::vector<Task> Tasks;
  for (const auto [Index, Each] : enumerate(State.Results)) {
    const std::string Folder = folderOf(Index);
    if (Each.failed() ||
        (Each.State == Status::Built && sys::fs::is_directory(Folder)))
      continue;
    // An interrupted build may have left half a file.
    Each.State = Status::Pending;
    std::ignore = sys::fs::remove_directories(Folder);
    if (const std::error_code Code = sys::fs::create_directories(Folder))
      return createFileError(Folder, Code);
    Which.push_back(Index);
    Tasks.push_back(
        {Combination(State.What, Index).expand(State.What.Build, Folder),
         Folder + ".log", Folder + ".log"});
  }
  Progress Line(Log, "building", Tasks.size());
  return Commands.run(
      Tasks, Parallel, TimeLimit, [&](size_t Number, const Ending &End) {
        const size_t Index = Which[Number];
        Line.finished(labelOf(Index));
        if (End.How == Ending::Succeeded) {
          State.Results[Index].State = Status::Built;
          return save();
        }
        const std::string Printed = printedTo(Tasks[Number].Output);
        return fail(Index, Status::BuildFailed,
                    (End.How == Ending::TimedOut ? "timed out " : "") +
                        causeOf(End, Printed),
                    Printed);
      });
}

Error Tuner::judge(size_t Index, const Task &Run, const Ending &End,
                   bool Counts) {
  const std::string Output = printedTo(Run.Output);
  const std::string Errors = printedTo(Run.Errors);
  if (End.How != Ending::Succeeded)
    return fail(Index,
                End.How == Ending::Crashed    ? Status::Crashed
                : End.How == Ending::TimedOut ? Status::TimedOut
                                              : Status::RunFailed,
                causeOf(End, Errors.empty() ? Output : Errors),
                Output + Errors);

  std::optional<double> Sample = End.Seconds;
  if (!State.What.Metric.empty()) {
    Sample = Reader.metric(Output);
    if (!Sample)
      Sample = Reader.metric(Errors);
  }
  if (!Sample)
    return fail(Index, Status::NoMetric,
                "--metric finds no number in what it printed", Output + Errors);

  const std::string Actual = Reader.comparable(Output, folderOf(Index));
  if (!Expected)
    Expected = Actual;
  if (std::optional<std::string> Line = Reader.difference(*Expected, Actual))
    return fail(Index, Status::OutputDiffers, std::move(*Line), "");
  if (!Counts)
    return Error::success();
  State.Results[Index].Samples.push_back(*Sample);
  return save();
}

Error Tuner::runOnce(size_t Index, bool Counts) {
  const Task Run = {
      Combination(State.What, Index).expand(State.What.Run, folderOf(Index)),
      Temporary.path("output"), Temporary.path("errors")};
  return Commands.run(Run, 1, State.How.Timeout,
                      [&](size_t, const Ending &End) {
                        return judge(Index, Run, End, Counts);
                      });
}

Error Tuner::time() {
  // The reference goes first, to say what all must print.
  std::vector<std::pair<size_t, bool>> Steps;
  const size_t Count = State.Results.size();
  if (State.How.Warmup == 0 && !State.Results.front().Samples.empty())
    Steps.emplace_back(0, false);
  for (unsigned Round = 0; Round < State.How.Warmup; ++Round)
    for (const size_t Index : seq(Count))
      if (Index == 0 || State.needsSamples(State.Results[Index]))
        Steps.emplace_back(Index, false);
  // Each round starts one further on, so that no combination always has the
  // same place in it, while the machine warms up or drifts.
  for (unsigned Round = 0; Round < State.How.Repeats; ++Round)
    for (const size_t Place : seq(Count))
      if (const size_t Index = (Round + Place) % Count;
          !State.Results[Index].failed() &&
          State.Results[Index].Samples.size() <= Round)
        Steps.emplace_back(Index, true);

  Progress Line(Log, "timing", Steps.size());
  for (const auto &[Index, Counts] : Steps) {
    if (!State.Results[Index].failed())
      if (Error Failure = runOnce(Index, Counts))
        return Failure;
    Line.finished(labelOf(Index));
  }
  return Error::success();
}

} // namespace kerf
