#include "passes/checks/Reporter.h"

namespace kerf {

unsigned Reporter::option(const RuleOption &Option, Span Where) const {
  if (!Where || !Asked.OptionAt)
    return Option.Default;
  return Asked
      .OptionAt((Check + "." + Option.Name).str(), Source.rangeOf(Where).File)
      .value_or(Option.Default);
}

void Reporter::report(Level Severity, Span Where, const Twine &Message) {
  IsDropped = !Where;
  if (Where)
    Findings.push_back(
        {Check.str(), Severity, Source.rangeOf(Where), Message.str()});
}

void Reporter::note(Span Where, const Twine &Message) {
  if (IsDropped || !Where)
    return;
  Note New{Source.rangeOf(Where), Message.str()};
  std::vector<Note> &Notes = Findings.back().Notes;
  if (none_of(Notes, [&](const Note &Had) {
        return Had.Where == New.Where && Had.Message == New.Message;
      }))
    Notes.push_back(std::move(New));
}

void Reporter::reportFile(Level Severity, StringRef Path,
                          const Twine &Message) {
  IsDropped = false;
  Findings.push_back({Check.str(), Severity, {Path.str()}, Message.str()});
}

void Reporter::advise(const Twine &Message) {
  if (!IsDropped)
    Findings.back().Notes.push_back({Findings.back().Where, Message.str()});
}

void Reporter::suggest(std::vector<std::string> Command, const Twine &Purpose,
                       const Twine &Advice) {
  advise(Command.empty() ? Advice.str() : (Purpose + ", run").str());
  if (!IsDropped)
    Findings.back().Command = std::move(Command);
}

void Reporter::expect(Prospect Gain) {
  if (!IsDropped)
    Findings.back().Gain = Gain;
}

void Reporter::expect(Symptom Shows) {
  if (!IsDropped)
    Findings.back().Shows = Shows;
}

void Reporter::runsAt(const WarmPlace &Place) {
  runsIn(Place.In);
  concerns(P.functionOf(*Place.At));
  if (Place.Loop)
    note(Place.Loop->Text.start(),
         Place.In.describe() + " runs it in this loop");
  else if (&P.functionOf(*Place.At) != Place.In.Body)
    note(Place.In.written().NameText, Place.In.describe() + " runs it");
  if (!IsDropped)
    Findings.back().Group.Weight = Place.weight();
}

void Reporter::repeatedBy(const RepeatedPlace &Place) {
  for (const Node *Call : Place.By.Calls)
    if (!Call->has(Node::Implicit))
      note(Call->Text, "called here");
  note(Place.By.Loop->Text.start(), "in this loop");
  if (Place.isDirect() && Place.In->isTimedRepetition())
    expect(Prospect::DroppedRepeats);
}

void Reporter::groupBy(const Twine &Cause) {
  if (!IsDropped)
    Findings.back().Group.Cause = Cause.str();
}

void Reporter::varies(VaryingInput Value) {
  if (!IsDropped)
    Findings.back().Varying = std::move(Value);
}

void Reporter::alsoSilencedAt(Span Where) {
  if (!IsDropped && Where)
    Findings.back().AlsoSilencedAt.push_back(Source.rangeOf(Where));
}

void Reporter::runsIn(const Kernel &In) {
  if (!IsDropped && In.RunsOn == CudaDevice && In.Body->GpuJob)
    Findings.back().GpuJobs.insert(*In.Body->GpuJob);
}

void Reporter::concerns(const Function &F) {
  if (!IsDropped && F.body().Text)
    Findings.back().DeviceCode.insert(Source.rangeOf(F.body().Text));
}

void Reporter::claim(const Twine &What) {
  if (!IsDropped)
    Findings.back().Claim = What.str();
}

void Reporter::savesTrips(const Twine &Bounds) {
  if (!IsDropped)
    Findings.back().GainInTrips = Bounds.str();
}

void Reporter::rewriteOr(function_ref<Expected<Fix>()> Rewrite,
                         const Twine &Advice) {
  if (!Asked.Named.contains(Check)) {
    advise("kerf looks for a fix with --checks=" + Check);
    return advise(Advice);
  }
  Expected<Fix> Made = Rewrite();
  if (Made)
    return fixOr(std::move(*Made), Advice);
  advise("there is no fix, since " + toString(Made.takeError()));
  advise(Advice);
}

void Reporter::fixOr(std::optional<Fix> Remedy, const Twine &Advice) {
  if (Remedy && Remedy->Grounds.isUnknown()) {
    advise("there is no fix, since " + Remedy->Grounds.verdict().reason());
    Remedy.reset();
  }
  if (!Remedy)
    advise(Advice);
  else if (!IsDropped)
    Findings.back().Remedy = std::move(Remedy);
}

} // namespace kerf
