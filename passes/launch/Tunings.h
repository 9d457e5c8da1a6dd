// The rewrites that only a timed run can justify. Each comes with its proof,
// and `kerf optimize` chooses among them.

#ifndef KERF_PASSES_LAUNCH_TUNINGS_H
#define KERF_PASSES_LAUNCH_TUNINGS_H

#include "lib/Jobs/KernelSite.h"
#include "lib/Refactor/Workspace.h"

namespace kerf::launch {

void addTunings(const Workspace &W, MutableArrayRef<KernelSite> Sites);

/// A line of JSON for each, with its edits.
void dumpTunings(const Workspace &W, raw_ostream &OS);

} // namespace kerf::launch

#endif // KERF_PASSES_LAUNCH_TUNINGS_H
