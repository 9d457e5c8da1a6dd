// How a check says what it has found.

#ifndef KERF_PASSES_CHECKS_REPORTER_H
#define KERF_PASSES_CHECKS_REPORTER_H

#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Refactor/HostLoop.h"
#include "lib/Refactor/Workspace.h"
#include "lib/Report/Finding.h"

namespace kerf {

/// All but `report` add to the last finding. What has no place in the user's
/// files is left out.
class Reporter {
public:
  Reporter(StringRef Check, const Workspace &W)
      : Check(Check), P(W.P), Source(W.Source), Asked(W.Asked) {}

  /// The value that one of the check's options has at \p Where.
  unsigned option(const RuleOption &Option, Span Where) const;

  void report(Level Severity, Span Where, const Twine &Message);
  /// About a file as a whole, by its real path.
  void reportFile(Level Severity, StringRef Path, const Twine &Message);
  /// Says that this work unit has nothing against a finding that another has at
  /// \p Where, or against its fix.
  void abstain(Span Where) { report(Level::Advice, Where, ""); }
  /// See Finding::Claim.
  void claim(const Twine &What);
  void note(Span Where, const Twine &Message);
  /// A note at the place of the finding.
  void advise(const Twine &Message);
  void alsoSilencedAt(Span Where);
  /// Says which kernel to compile for evidence.
  void runsIn(const Kernel &In);
  /// The cost lies in the compiled code of \p F, or the fix changes that.
  void concerns(const Function &F);
  void savesTrips(const Twine &Bounds);
  /// Where there is no fix, or its proof is Unknown, a last note gives \p
  /// Advice.
  void fixOr(std::optional<Fix> Remedy, const Twine &Advice);

  /// The same for a fix onto the runtime, which is only made where the user
  /// names the check. An error from \p Rewrite says why there is none.
  void rewriteOr(function_ref<Expected<Fix>()> Rewrite, const Twine &Advice);

  /// A last note gives the command, which is run for \p Purpose. Where there is
  /// none, it gives \p Advice.
  void suggest(std::vector<std::string> Command, const Twine &Purpose,
               const Twine &Advice);

  void expect(Prospect Gain);
  void expect(Symptom Shows);
  /// Names the kernel and the loop, and ranks the finding by them.
  void runsAt(const WarmPlace &Place);
  /// Names the loop and the calls from there.
  void repeatedBy(const RepeatedPlace &Place);
  void groupBy(const Twine &Cause);
  /// Whether no finding of this check stands on \p Text yet. Twins share it.
  bool isFirstAt(Span Text) { return Taken.insert(Text).second; }
  void varies(VaryingInput Value);

  StringRef check() const { return Check; }
  std::vector<Finding> findings() && { return std::move(Findings); }

private:
  StringRef Check;
  const Program &P;
  const SourceText &Source;
  const CheckRequest &Asked;
  std::vector<Finding> Findings;
  std::set<Span> Taken;
  /// The last finding was left out.
  bool IsDropped = true;
};

} // namespace kerf

#endif // KERF_PASSES_CHECKS_REPORTER_H
