#include "lib/Measure/Trials/Measurements.h"

namespace kerf::trials {

constexpr FileFormat MeasurementsFormat = {"kerf-measurements", 1,
                                           "a file of measurements"};

double Run::kernelSeconds(const Families &Some) const {
  double Sum = 0;
  for (const auto &[Family, Time] : Kernels)
    if (Some.empty() || Some.contains(Family))
      Sum += Time.Seconds;
  return Sum;
}

const TrialResult *Measurements::resultOf(unsigned Trial) const {
  const auto Found = std::ranges::find(Results, Trial, &TrialResult::Trial);
  return Found == Results.end() ? nullptr : &*Found;
}

static ArrayRef<llvm::StringLiteral> namesOf(Run::Purpose) {
  static constexpr llvm::StringLiteral Names[] = {"compare", "time", "slowed",
                                                  "confirm", "unjudged"};
  return Names;
}

ArrayRef<llvm::StringLiteral> namesOf(Outcome::Verdict) {
  static constexpr llvm::StringLiteral Names[] = {"faster", "no-gain", "slower",
                                                  "noisy"};
  return Names;
}

static void describe(KernelTime &Of, auto Field) {
  Field("seconds", Of.Seconds);
  Field("launches", Of.Launches);
  Field("registers", Of.Registers);
}

static void describe(Run &Of, auto Field) {
  Field("trial", Of.Trial);
  Field("purpose", Of.For);
  Field("seconds", Of.Seconds);
  Field("is_prolonged", Of.IsProlonged);
  Field("is_reference", Of.IsReference);
  Field("kernels", Of.Kernels);
}

static void describe(Outcome &Of, auto Field) {
  Field("verdict", Of.Is);
  Field("times", Of.Times);
  Field("is_wall_time", Of.IsWallTime);
}

static void describe(Confirmation &Of, auto Field) {
  Field("doubt", Of.Doubt);
  Field("pairs", Of.Pairs);
  Field("wall", Of.Wall);
  Field("all_kernels", Of.AllKernels);
  Field("kernels", Of.Kernels);
}

static void describe(TrialResult &Of, auto Field) {
  Field("trial", Of.Trial);
  Field("failure", Of.Failure);
  Field("outcomes", Of.Outcomes);
  Field("confirmed", Of.Confirmed);
}

static void describe(Measurements &Of, auto Field) {
  Field("host", Of.Host);
  Field("device", Of.Device);
  Field("runs", Of.Runs);
  Field("results", Of.Results);
  Field("compared", Of.Compared);
  Field("left_out", Of.LeftOut);
}

Expected<Measurements> readMeasurements(StringRef Path, const Plan &What) {
  if (!sys::fs::exists(Path))
    return Measurements();
  Expected<Measurements> Made =
      readJson<Measurements>(Path, MeasurementsFormat);
  if (Made && !all_of(Made->Results, [&](const TrialResult &Each) {
        return Each.Trial < What.Trials.size() &&
               (!Each.Failure.empty() ||
                Each.Outcomes.size() ==
                    What.Trials[Each.Trial].Candidates.size());
      }))
    return createStringError(Path + " holds the measurements of other builds");
  return Made;
}

Expected<Measurements> gatherMeasurements(StringRef Folder, const Plan &What) {
  std::set<std::string> Files;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Folder + ResultsName, Code), End;
       Entry != End && !Code; Entry.increment(Code))
    if (Entry->path().ends_with(".json"))
      Files.insert(Entry->path());
  Measurements All;
  for (const std::string &File : Files) {
    Expected<Measurements> Part = readMeasurements(File, What);
    if (!Part)
      return Part.takeError();
    if (All.Compared.empty())
      All = {Part->Host,     Part->Device, {}, std::move(All.Results),
             Part->Compared, Part->LeftOut};
    for (TrialResult &Each : Part->Results)
      if (!All.resultOf(Each.Trial))
        All.Results.push_back(std::move(Each));
  }
  return All;
}

Error writeMeasurements(const Measurements &Made, StringRef Path) {
  return writeJson(Path, MeasurementsFormat, toJson(Made));
}

} // namespace kerf::trials
