// The order in which a person reads the findings.

#ifndef KERF_LIB_REPORT_GROUPADVICE_H
#define KERF_LIB_REPORT_GROUPADVICE_H

#include "lib/Report/Finding.h"

namespace kerf {

struct FindingGroup {
  const Finding *First;
  /// Further advice of its check that has the same cause.
  std::vector<const Finding *> Others;
};

/// The warnings keep their order, and the advice follows them, the heaviest
/// group first. Findings that a profile or evidence has ranked stay as they
/// are.
std::vector<FindingGroup> groupAdvice(ArrayRef<Finding> All);

} // namespace kerf

#endif // KERF_LIB_REPORT_GROUPADVICE_H
