#include "lib/Driver/Tune.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Inputs.h"
#include "lib/Measure/Portable.h"
#include "lib/Measure/Tune/Print.h"
#include "lib/Measure/Tune/Tuner.h"
#include "lib/Report/OutputFile.h"
#include "lib/Report/Printable.h"

using namespace llvm;
using namespace kerf::tune;

namespace kerf {

constexpr StringLiteral RecordName = "/record.json";

/// Said before the work, and not after an hour of it.
static Error checkWritable(const TuneOutputs &Outputs) {
  for (const std::string &Path : {Outputs.RecordPath, Outputs.PlotPath}) {
    if (Path.empty())
      continue;
    if (sys::fs::is_directory(Path))
      return createFileError(Path, make_error_code(std::errc::is_a_directory));
    if (const std::error_code Code =
            sys::fs::access(sys::path::parent_path(absolutePath(Path)),
                            sys::fs::AccessMode::Write))
      return createFileError(Path, Code);
  }
  if (!Outputs.PlotPath.empty() && !Outputs.RecordPath.empty() &&
      absolutePath(Outputs.PlotPath) == absolutePath(Outputs.RecordPath))
    return createStringError("the plot would overwrite the record");
  if (Error Failure = checkReplaceable(Outputs.PlotPath, OutputKind::Plot))
    return Failure;
  return checkReplaceable(Outputs.RecordPath, OutputKind::Record);
}

/// Takes over what an earlier run of the same sweep recorded. A \p State with
/// inputs stands for builds that exist, and any other for the files as they
/// are.
static Error resume(Record &State, const TuneOutputs &Outputs) {
  if (Outputs.RecordPath.empty() || !sys::fs::exists(Outputs.RecordPath))
    return Error::success();
  // Even a restart overwrites nothing but a record.
  Expected<Record> Saved = readRecord(Outputs.RecordPath);
  if (!Saved || Outputs.Restart)
    return Saved.takeError();
  std::string Difference;
  if (Saved->What != State.What) {
    Difference = "it records a sweep with other defines, commands or patterns";
  } else if (Saved->Inputs && State.Inputs) {
    if (Saved->Inputs != State.Inputs)
      Difference = "it records builds of other sources";
  } else if (Saved->Inputs) {
    if (const std::string Path = findChangedInput(*Saved->Inputs);
        !Path.empty())
      Difference = "its samples are from before the last change to " + Path;
  }
  if (Difference.empty()) {
    State.Results = std::move(Saved->Results);
    State.Host = std::move(Saved->Host);
  } else if (Saved->hasSamples()) {
    return createFileError(
        Outputs.RecordPath,
        createStringError(Difference + "; --restart discards that"));
  }
  return Error::success();
}

static Error measure(Tuner &Steps, Record &State, raw_ostream &Log) {
  const std::string Host = hostName();
  if (State.hasSamples())
    say(Log, "going on from the record" +
                 (State.Host == Host
                      ? ""
                      : ", whose samples are from " + State.Host +
                            "; if that machine differs, use --restart"));
  State.Host = Host;
  return Steps.time();
}

static Error report(const Record &State, const TuneOutputs &Outputs,
                    raw_ostream &Out) {
  printTable(Out, State);
  if (Outputs.PlotPath.empty())
    return Error::success();
  const auto Print = [&](raw_ostream &OS) {
    printPlot(OS, State);
    return Error::success();
  };
  return Outputs.PlotPath == "-" ? Print(Out)
                                 : writeFile(Outputs.PlotPath, Print);
}

static Error reportAgain(const Record &State, const TuneOutputs &Outputs,
                         raw_ostream &Out, raw_ostream &Log) {
  say(Log, "the record is complete, so nothing was run; --restart measures "
           "again");
  return report(State, Outputs, Out);
}

/// Hands \p Phases a tuner for the builds in \p Folder, or in a temporary one.
static Error withTuner(Record &State, const TuneOutputs &Outputs,
                       StringRef Folder, raw_ostream &Log,
                       function_ref<Error(Tuner &)> Phases) {
  Expected<OutputReader> Reader = OutputReader::create(State.What);
  if (!Reader)
    return Reader.takeError();
  Expected<Scratch> Temporary = Scratch::create();
  if (!Temporary)
    return Temporary.takeError();
  Tuner Steps(State, Outputs.RecordPath,
              Folder.empty() ? Temporary->path("builds") : absolutePath(Folder),
              *Reader, *Temporary, Log);
  Error Failure = Phases(Steps);
  // The runner is away from the files, and must keep what is known of them.
  if (State.Inputs && Steps.hasBuilt()) {
    dropOutputs(*State.Inputs);
    Failure = joinErrors(std::move(Failure), Steps.save());
  }
  if (!Steps.wasInterrupted() || Outputs.RecordPath.empty())
    return Failure;
  return createStringError(toString(std::move(Failure)) +
                           "; run the command again, without --restart, to go "
                           "on from " +
                           Outputs.RecordPath);
}

/// What made the reference fail will be mended in the source, which outdates
/// every build.
static Error forgetBuilds(Error Failure, Tuner &Steps, Record &State) {
  if (!Failure || Steps.wasInterrupted() || State.hasSamples())
    return Failure;
  State.Results.assign(State.Results.size(), {});
  return joinErrors(std::move(Failure), Steps.save());
}

static Error buildOnly(Record &State, const TuneOptions &Options,
                       raw_ostream &Out, raw_ostream &Log) {
  const std::string &Folder = Options.BuildOnly;
  const TuneOutputs Outputs = {.RecordPath = Folder + RecordName.str(),
                               .Restart = Options.Outputs.Restart};
  if (Error Failure = prepareFolder(Folder, RecordName))
    return Failure;
  if (Error Failure = resume(State, Outputs))
    return Failure;
  if (State.hasSamples())
    return createFileError(
        Outputs.RecordPath,
        createStringError("it holds timings of the earlier "
                          "builds; --restart discards them"));
  // After a finished run, another means that the source has changed.
  if (!is_contained(map_range(State.Results, std::mem_fn(&Result::State)),
                    Status::Pending))
    State.Results.assign(State.Results.size(), {});

  State.Inputs =
      hashInputs(State.What.Build, State.What.Run, Options.WorkTree, Folder);
  if (Error Failure = withTuner(State, Outputs, Folder, Log, [&](Tuner &Steps) {
        if (Error Failure = Steps.save())
          return Failure;
        return forgetBuilds(Steps.build(Options.Parallel, Options.BuildTimeout),
                            Steps, State);
      }))
    return Failure;
  const std::string Runner = Folder + RunnerName.str();
  if (Error Failure = copyProgram(Options.Runner, Runner))
    return Failure;
  for (const auto [Index, Each] : enumerate(State.Results))
    Out << printable(Combination(State.What, Index).label() + ": " +
                     (Each.failed() ? "build failed: " + Each.Detail : "built"))
        << '\n';
  say(Log, "to time them, on this machine or another, start " + Runner);
  return Error::success();
}

Error runTune(const TuneOptions &Options, raw_ostream &Out, raw_ostream &Log) {
  if (Error Failure = validate(Options.What))
    return Failure;
  Record State{Options.What, Options.How, "",
               std::vector<Result>(countCombinations(Options.What))};
  if (!Options.BuildOnly.empty())
    return buildOnly(State, Options, Out, Log);

  const TuneOutputs &Outputs = Options.Outputs;
  if (Error Failure = checkWritable(Outputs))
    return Failure;
  if (Error Failure = resume(State, Outputs))
    return Failure;
  if (State.isComplete())
    return reportAgain(State, Outputs, Out, Log);
  // The builds outlive an interruption only if the record does.
  const std::string Folder =
      Outputs.RecordPath.empty() ? "" : Outputs.RecordPath + ".builds";
  if (!Folder.empty())
    State.Inputs =
        hashInputs(State.What.Build, State.What.Run, Options.WorkTree, Folder);
  if (Error Failure = withTuner(State, Outputs, Folder, Log, [&](Tuner &Steps) {
        Error Failure = Steps.build(Options.Parallel, Options.BuildTimeout);
        if (!Failure)
          Failure = measure(Steps, State, Log);
        if (Failure)
          return forgetBuilds(std::move(Failure), Steps, State);
        for (const size_t Index : seq(State.Results.size())) {
          std::ignore = sys::fs::remove_directories(Steps.folderOf(Index));
          std::ignore = sys::fs::remove(Steps.folderOf(Index) + ".log");
        }
        std::ignore = sys::fs::remove(Folder);
        return Failure;
      }))
    return Failure;
  return report(State, Outputs, Out);
}

Error timeBuilds(StringRef Folder, TuneOutputs Outputs, raw_ostream &Out,
                 raw_ostream &Log) {
  const std::string Own = (Folder + RecordName).str();
  Expected<Record> State = readRecord(Own);
  if (!State)
    return State.takeError();
  for (Result &Each : State->Results) {
    if (Each.State == Status::Pending)
      return createStringError("the builds are not finished; run 'kerf tune "
                               "--build-only' again");
    if (Each.State != Status::BuildFailed)
      Each = {Status::Built};
  }
  if (Outputs.RecordPath.empty())
    Outputs.RecordPath = Own;
  if (Error Failure = checkWritable(Outputs))
    return Failure;
  if (Error Failure = resume(*State, Outputs))
    return Failure;
  if (State->isComplete())
    return reportAgain(*State, Outputs, Out, Log);
  if (Error Failure =
          withTuner(*State, Outputs, Folder, Log,
                    [&](Tuner &Steps) { return measure(Steps, *State, Log); }))
    return Failure;
  return report(*State, Outputs, Out);
}

} // namespace kerf
