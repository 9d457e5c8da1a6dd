// Chooses the statements that a scan by hand consists of, and the call that can
// stand for them. An error completes "there is no fix, since".

#ifndef KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SITE_H
#define KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SITE_H

#include "lib/Refactor/FixBuilder.h"
#include "passes/checks/handwritten-scan/MatchCalls.h"
#include "passes/checks/handwritten-scan/Scans.h"

namespace kerf::scan {

struct Site {
  Statements Code;
  /// The statements within Code that stay.
  DenseSet<const Node *> Aside;
  Match Found;
  /// That Found fits in each instance, and along each call path.
  Proof Grounds;
  std::vector<std::string> Lines;
  /// The runtime's header that they need.
  StringRef Header = "scan.hpp";
  /// The functions of which every call must have been seen.
  SetVector<const Function *> Callees;
};

/// For a scan within a kernel.
Expected<Site> siteInKernel(const Workspace &W, const Scan &Found);

/// For the statements on the host from that of \p First to that of \p Last.
Expected<Site> siteOnHost(const Workspace &W, const Node &First,
                          const Node &Last, Call::Shape Over);

/// The statement in braces that holds \p N.
const Node &statementWith(const Workspace &W, const Node &N);

/// Unknown, for the reason that \p Failure gives; without one, proved.
inline Verdict verdictOf(Error Failure) {
  return Failure ? Verdict::unknown(toString(std::move(Failure)))
                 : Verdict::proved();
}

inline Error noMatch() {
  return createStringError(
      "kerf could not show that a scan of the runtime leaves the same results");
}

/// Removes \p Kernel if it is sure to have no launch outside \p Gone.
void dropUnusedKernel(const Function &Kernel, ArrayRef<Span> Gone,
                      FixBuilder &Out);

} // namespace kerf::scan

#endif // KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SITE_H
