// Sums up each kernel of a work unit for the commands that have a profile.

#ifndef KERF_LIB_REFACTOR_KERNELSITES_H
#define KERF_LIB_REFACTOR_KERNELSITES_H

#include "lib/Jobs/KernelSite.h"
#include "lib/Refactor/Workspace.h"

namespace kerf {

std::vector<KernelSite> findKernelSites(const Workspace &W);

/// The label of the launch, if that is one plain string literal; else empty.
std::string literalLabelOf(const Workspace &W, const Node &Launch);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_KERNELSITES_H
