#include "passes/checks/Reporter.h"

namespace kerf {

void Reporter::report(Level Severity, Span Where, const llvm::Twine &Message) {
  Last = Where;
  if (Where)
    Findings.push_back(
        {Check.str(), Severity, Source.rangeOf(Where), Message.str()});
}

void Reporter::note(Span Where, const llvm::Twine &Message) {
  if (!Last || !Where)
    return;
  Note New{Source.rangeOf(Where), Message.str()};
  std::vector<Note> &Notes = Findings.back().Notes;
  if (llvm::none_of(Notes, [&](const Note &Had) {
        return Had.Where == New.Where && Had.Message == New.Message;
      }))
    Notes.push_back(std::move(New));
}

void Reporter::alsoSilencedAt(Span Where) {
  if (Last && Where)
    Findings.back().AlsoSilencedAt.push_back(Source.rangeOf(Where));
}

void Reporter::runsIn(const Kernel &In) {
  if (Last && In.RunsOn == CudaDevice && In.Body->GpuJob)
    Findings.back().GpuJobs.insert(*In.Body->GpuJob);
}

void Reporter::concerns(const Function &F) {
  if (Last && F.body().Text)
    Findings.back().DeviceCode.insert(Source.rangeOf(F.body().Text));
}

void Reporter::savesTrips(const llvm::Twine &Bounds) {
  if (Last)
    Findings.back().GainInTrips = Bounds.str();
}

void Reporter::fixOr(std::optional<Fix> Remedy, const llvm::Twine &Advice) {
  if (!Remedy)
    note(Last, Advice);
  else if (Last)
    Findings.back().Remedy = std::move(Remedy);
}

} // namespace kerf
