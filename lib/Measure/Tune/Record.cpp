#include "lib/Measure/Tune/Record.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Tune/Ranking.h"
#include "lib/Report/Printable.h"

using namespace llvm;

namespace kerf::tune {

constexpr StringLiteral FormatName = "kerf-tune";
constexpr unsigned FormatVersion = 1;
constexpr StringLiteral StatusNames[] = {
    "pending", "built",     "build-failed", "run-failed",
    "crashed", "timed-out", "no-metric",    "output-differs"};

StringRef nameOf(Status Value) {
  return StatusNames[static_cast<size_t>(Value)];
}

bool Record::isComplete() const {
  return none_of(Results, [&](const Result &R) { return needsSamples(R); });
}

bool Record::hasSamples() const {
  return any_of(Results, [](const Result &R) { return !R.Samples.empty(); });
}

static bool fromJSON(const json::Value &Value, Define &To, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("name", To.Name) &&
         Fields.map("values", To.Values);
}

static bool fromJSON(const json::Value &Value, Sweep &To, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("defines", To.Defines) &&
         Fields.map("build", To.Build) && Fields.map("run", To.Run) &&
         Fields.map("metric", To.Metric) &&
         Fields.map("maximize", To.Maximize) &&
         Fields.map("ignore", To.Ignore) &&
         Fields.map("tolerance", To.Tolerance) &&
         Fields.map("absolute_tolerance", To.AbsoluteTolerance);
}

static bool fromJSON(const json::Value &Value, Result &To, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  std::string Name;
  if (!Fields || !Fields.map("status", Name) ||
      !Fields.map("detail", To.Detail) || !Fields.map("samples", To.Samples))
    return false;
  To.State = static_cast<Status>(find(StatusNames, Name) - StatusNames);
  if (!is_contained(StatusNames, Name))
    At.field("status").report("unknown status");
  return is_contained(StatusNames, Name);
}

static Expected<Record> parseRecord(StringRef Text) {
  Expected<json::Value> Whole = parseJson(Text);
  if (!Whole)
    return createStringError("the record is cut short or is not valid JSON: " +
                             toString(Whole.takeError()));
  json::Path::Root At("record");
  json::ObjectMapper Fields(*Whole, At);
  std::string Format;
  uint64_t Version = 0;
  if (!Fields || !Fields.map("format", Format) || Format != FormatName)
    return createStringError("this is no record of 'kerf tune'");
  if (Fields.map("version", Version) && Version > FormatVersion)
    return createStringError("the record has version " + Twine(Version) +
                             ", and this kerf reads up to " +
                             Twine(FormatVersion) + "; use a newer kerf");
  const auto Damaged = [](Error Cause) {
    return createStringError("the record is damaged: " +
                             toString(std::move(Cause)));
  };
  Record R;
  if (Version == 0 || !Fields.map("sweep", R.What) ||
      !Fields.map("warmup", R.How.Warmup) ||
      !Fields.map("repeats", R.How.Repeats) ||
      !Fields.map("timeout", R.How.Timeout) || !Fields.map("host", R.Host) ||
      !Fields.map("combinations", R.Results) || !Fields.map("inputs", R.Inputs))
    return Damaged(At.getError());
  if (Error Failure = validate(R.What))
    return Damaged(std::move(Failure));
  if (R.Results.size() != countCombinations(R.What) ||
      R.How.Repeats < FewestRepeats || R.Results.front().failed())
    return Damaged(createStringError("its results do not fit its sweep"));
  return R;
}

Expected<Record> readRecord(StringRef Path) {
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Text.takeError();
  Expected<Record> R = parseRecord(*Text);
  if (!R)
    return createFileError(Path, R.takeError());
  return R;
}

static json::Value toJSON(const Define &D) {
  return json::Object{{"name", D.Name}, {"values", D.Values}};
}

static json::Value toJSON(const Sweep &S) {
  return json::Object{{"defines", S.Defines},
                      {"build", S.Build},
                      {"run", S.Run},
                      {"metric", S.Metric},
                      {"maximize", S.Maximize},
                      {"ignore", S.Ignore},
                      {"tolerance", S.Tolerance},
                      {"absolute_tolerance", S.AbsoluteTolerance}};
}

static void writeCombination(json::OStream &Out, const Record &R,
                             const Ranking &Ranked, size_t Index) {
  const Combination Which(R.What, Index);
  const Result &Of = R.Results[Index];
  Out.attribute("label", Which.label());
  Out.attributeObject("values", [&] {
    for (const auto &[Name, Value] : Which.Values)
      Out.attribute(Name, Value);
  });
  Out.attribute("status", nameOf(Of.State));
  Out.attribute("detail", asUtf8(Of.Detail));
  Out.attribute("samples", Of.Samples);
  if (const std::optional<Figure> &Measured = Ranked.Estimates[Index]) {
    Out.attribute("median", Measured->Median);
    Out.attribute("low", Measured->Low);
    Out.attribute("high", Measured->High);
    Out.attribute("ratio", Measured->Ratio);
  }
}

Error writeRecord(const Record &R, StringRef Path) {
  const Ranking Ranked = rankResults(R);
  std::optional<std::string> Best;
  if (R.isComplete() && Ranked.HasWinner)
    Best = Combination(R.What, Ranked.Leader).label();
  return writeToOutput(realPath(absolutePath(Path)), [&](raw_ostream &OS) {
    json::OStream Out(OS, 2);
    Out.object([&] {
      Out.attribute("format", FormatName);
      Out.attribute("version", FormatVersion);
      Out.attribute("complete", R.isComplete());
      Out.attribute("best", Best);
      Out.attribute("sweep", R.What);
      Out.attribute("warmup", R.How.Warmup);
      Out.attribute("repeats", R.How.Repeats);
      Out.attribute("timeout", R.How.Timeout);
      Out.attribute("host", asUtf8(R.Host));
      Out.attributeArray("combinations", [&] {
        for (size_t Index = 0; Index < R.Results.size(); ++Index)
          Out.object([&] { writeCombination(Out, R, Ranked, Index); });
      });
      if (R.Inputs)
        Out.attributeObject("inputs", [&] {
          for (const auto &[File, Hash] : *R.Inputs)
            Out.attribute(File, Hash);
        });
    });
    OS << '\n';
    return Error::success();
  });
}

} // namespace kerf::tune
