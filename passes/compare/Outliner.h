// Outlines the kernels of a work unit, and the functions and loops of the host
// that may stand for kernels in a serial port.

#ifndef KERF_PASSES_COMPARE_OUTLINER_H
#define KERF_PASSES_COMPARE_OUTLINER_H

#include "lib/Jobs/Outline.h"
#include "lib/Refactor/Workspace.h"

namespace kerf::compare {

std::vector<Outline> outlineAll(const Workspace &W);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_OUTLINER_H
