// Ranks findings by the time that their kernels take, lowers the cold ones, and
// completes commands with the values that were seen.

#ifndef KERF_LIB_EVIDENCE_APPLYPROFILE_H
#define KERF_LIB_EVIDENCE_APPLYPROFILE_H

#include "lib/Evidence/ProfiledKernels.h"
#include "lib/Report/Report.h"

namespace kerf {

/// Gives a finding about a varying value the command for its common values, if
/// the profile has any. Yields whether it did.
bool addSeenValues(Finding &Found, const ProfiledKernels &Hot);

/// Advice that \p ShowsAdvice rejects is dropped, unless it has values or a
/// fix.
void applyProfile(Selection &Selected, const ProfiledKernels &Hot,
                  function_ref<bool(const Finding &)> ShowsAdvice);

} // namespace kerf

#endif // KERF_LIB_EVIDENCE_APPLYPROFILE_H
