#include "passes/launch/Tunings.h"
#include "lib/Refactor/KernelSites.h"
#include "passes/launch/TunedKernel.h"
#include "llvm/Support/JSON.h"

namespace kerf::launch {

void addTunings(const Workspace &W, MutableArrayRef<KernelSite> Sites) {
  std::map<FileRange, std::vector<Kernel>> ByPlace;
  for (const Kernel &K : W.Device.all())
    if (K.Body->NameText && W.P.file(K.Body->NameText.File).IsInProject)
      ByPlace[W.Source.rangeOf(K.Body->NameText)].push_back(K);
  HostTraces Traces(W);
  for (KernelSite &Site : Sites) {
    const auto Own = ByPlace.find(Site.Where);
    // One use of a macro may define several kernels.
    if (Own == ByPlace.end() || any_of(Own->second, [&](Kernel K) {
          return K.Body->Name != Own->second.front().Body->Name;
        }))
      continue;
    TunedKernel Of(W, Own->second.front(), Traces);
    for (const auto Tune :
         {tuneMath, tuneAccumulators, tuneUnrolling, tuneRestrict, tuneBlock,
          tuneRangeTiles, tuneGrid, tuneElements, tuneTiles, tuneBounds})
      Tune(Of);
    Site.Tunings = std::move(Of.Found);
  }
}

void dumpTunings(const Workspace &W, raw_ostream &OS) {
  std::vector<KernelSite> Sites = findKernelSites(W);
  addTunings(W, Sites);
  for (const KernelSite &Site : Sites)
    for (const Tuning &Each : Site.Tunings) {
      json::Array Edits;
      for (const auto &[Range, Text] : Each.Change.Edits)
        Edits.push_back(json::Array{Range.File, Range.Begin, Range.End,
                                    json::fixUTF8(Text)});
      OS << json::Value(json::Object{{"kernel", Site.Called.Name},
                                     {"description", Each.Change.Description},
                                     {"assumptions", Each.Change.assumptions()},
                                     {"edits", std::move(Edits)}})
         << '\n';
    }
}

} // namespace kerf::launch
