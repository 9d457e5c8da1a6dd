// Replaces a scan by hand with one of the runtime's.

#ifndef KERF_PASSES_REWRITES_SCAN_SCAN_H
#define KERF_PASSES_REWRITES_SCAN_SCAN_H

#include "lib/Analysis/Scans.h"
#include "passes/rewrites/Workspace.h"

namespace kerf {

/// An error completes "there is no fix, since". \p Check is the name under
/// which old code that stays is silenced.
llvm::Expected<Fix> replaceScan(const Workspace &W, const Scan &Found,
                                llvm::StringRef Check);

} // namespace kerf

#endif // KERF_PASSES_REWRITES_SCAN_SCAN_H
