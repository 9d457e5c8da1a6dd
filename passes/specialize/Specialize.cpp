#include "passes/specialize/Specialize.h"
#include "lib/Measure/Tune/Sweep.h"
#include "lib/Refactor/Survey/Surveys.h"

#include "passes/specialize/Aliases.h"
#include "passes/specialize/Divisions.h"
#include "passes/specialize/Plan.h"
#include "passes/specialize/Survey.h"

using namespace llvm;

namespace kerf::specialize {

constexpr uint64_t MostVersions = 64;

Expected<Knob> Knob::parse(StringRef Text) {
  const auto [Name, Rest] = Text.split('=');
  StringRef List = Rest.trim();
  const bool IsTable = List.starts_with('{') && List.ends_with('}');
  if (Name.trim().empty() || List.empty())
    return createStringError("--on '" + Text +
                             "': it takes VALUE=V1,V2,... or 'TABLE={A,B}'");
  Knob Result{IsTable ? Table : Versions, Name.trim().str()};
  if (Error Failure =
          tune::splitValues(IsTable ? List.drop_front().drop_back() : List)
              .moveInto(Result.Values))
    return createStringError("--on '" + Text +
                             "': " + toString(std::move(Failure)));
  return Result;
}

namespace {

class Specialization : public Rewrite {
public:
  explicit Specialization(Request Asked) : Asked(std::move(Asked)) {
    Keys.Wanted.insert(hashOf(keyword()));
  }

  StringRef keyword() const final {
    return StringRef(Asked.Kernel).substr(Asked.Kernel.rfind(':') + 1);
  }
  void survey(const ParsedSide &Side, Collector &Names) override;
  std::string encodeSurvey() override;
  Error receiveSurvey(unsigned Job, std::string Bytes) override;
  std::vector<unsigned> jobsToRepeat() override;
  Expected<RewritePlan> plan(const Program &P, const Project &Tree,
                             TextSource TextOf) override;
  std::vector<ParseProblem> audit(unsigned, const ParsedSide &,
                                  const Draft &) const override {
    return {};
  }

private:
  const Request Asked;
  /// A child starts with what the parent has learnt to want.
  Interest Keys;

  // In a child.
  SurveyResult Found;

  // In the parent.
  struct Received {
    std::string Bytes;
    /// What it has, but did not record.
    std::vector<Id> Skipped;
  };
  std::map<unsigned, Received> Jobs;
};

} // namespace

void Specialization::survey(const ParsedSide &Side, Collector &Names) {
  Survey Seen(Asked, Side, Names, Keys, Found);
  for (const auto Step : {findTargets, recordFields, recordExposedFields,
                          recordFunctions, recordLaunches, recordGlobals})
    Step(Seen);
}

std::string Specialization::encodeSurvey() {
  std::vector<Id> Skipped;
  std::ranges::set_difference(Keys.Present, Keys.Wanted,
                              std::back_inserter(Skipped));
  ByteWriter Out;
  Out(Keys.Wanted, Skipped, Found);
  return std::move(Out.Bytes);
}

Error Specialization::receiveSurvey(unsigned Job, std::string Bytes) {
  std::set<Id> Wanted;
  ByteReader In(Bytes);
  In(Wanted, Jobs[Job].Skipped);
  if (In.Failed)
    return createStringError("the survey of a file was cut short");
  Keys.Wanted.merge(Wanted);
  Jobs[Job].Bytes = In.Rest.str();
  return Error::success();
}

std::vector<unsigned> Specialization::jobsToRepeat() {
  std::vector<unsigned> Early;
  for (const auto &[Job, Said] : Jobs)
    if (any_of(Said.Skipped, [&](Id Key) { return Keys.Wanted.contains(Key); }))
      Early.push_back(Job);
  return Early;
}

Expected<RewritePlan>
Specialization::plan(const Program &P, const Project &Tree, TextSource TextOf) {
  SurveyResult Known;
  SurveyMerger Merger;
  for (const auto &[Number, Job] : Jobs) {
    SurveyResult More;
    readerOf(Job.Bytes, P.unit(Number))(More);
    Merger.mergeLists(Known, More);
  }

  return planSpecialization(Asked, Known, jobsBut(Jobs, jobsToRepeat()),
                            Workspace(P, TextOf), Tree);
}

Expected<std::unique_ptr<Rewrite>> createRewrite(Request Asked) {
  uint64_t Versions = 1;
  for (const Knob &Each : Asked.Knobs)
    if (Each.For == Knob::Versions)
      Versions = SaturatingMultiply<uint64_t>(Versions, Each.Values.size() + 1);
  if (Versions > MostVersions)
    return createStringError(formatv(
        "that makes {0} versions with the general ones, and the limit is {1}",
        Versions, MostVersions));
  return std::make_unique<Specialization>(std::move(Asked));
}

} // namespace kerf::specialize
