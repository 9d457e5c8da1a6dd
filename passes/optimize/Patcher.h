// Makes the changes of one trial in memory, each proved on the result of the
// others.

#ifndef KERF_PASSES_OPTIMIZE_PATCHER_H
#define KERF_PASSES_OPTIMIZE_PATCHER_H

#include "lib/Driver/Analyser.h"
#include "lib/Driver/Rewrite.h"
#include "passes/optimize/Proposals.h"

namespace kerf::optimize {

/// Makes the rewrite that the arguments of kerf's own command ask for.
using RewriteMaker =
    Expected<std::unique_ptr<Rewrite>> (*)(ArrayRef<std::string> Command);

struct Patch {
  Draft Files;
  std::set<std::string> Assumptions;
  bool NeedsRuntime = false;
  /// The sizes of the rewrites, which only making them tells.
  std::map<const Proposal *, uint64_t> Sizes;
  /// If there is one, the files are of no use. Null stands for all changes.
  std::map<const Proposal *, std::string> Refused;
};

class Patcher {
public:
  /// \p Original is the analysis of the untouched source.
  Patcher(LoadedProject &Of, Analyser &Engine, const Analysis &Original,
          RewriteOptions Options, Licence Allowed, RewriteMaker Make)
      : Of(Of), Engine(Engine), Original(Original), Options(std::move(Options)),
        Allowed(Allowed), Make(Make) {}

  Expected<Patch> make(std::vector<const Proposal *> Wanted);

  /// The jobs that read one of the files that \p Files changes.
  std::vector<unsigned> readersOf(const Draft &Files) const;

private:
  using Step = ArrayRef<const Proposal *>;

  Error applyFixes(Step Fixes, Patch &Into);
  Error applyRewrite(Step One, Patch &Into);
  /// Tunings of one knob, or versions.
  Error applyToKernels(Step Changes, Patch &Into);
  std::vector<Edit> editsOfTuning(const Proposal &Wanted, const Analysis &Known,
                                  Patch &Into) const;
  bool lacksStandard(const Draft &Files) const;

  LoadedProject &Of;
  Analyser &Engine;
  const Analysis &Original;
  RewriteOptions Options;
  Licence Allowed;
  RewriteMaker Make;
  /// Trials often begin with the same changes.
  std::map<std::vector<const Proposal *>, Patch> Made;
};

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_PATCHER_H
