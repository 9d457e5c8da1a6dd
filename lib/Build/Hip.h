// What Clang needs to read a file as HIP, with nothing of ROCm but its headers.

#ifndef KERF_LIB_BUILD_HIP_H
#define KERF_LIB_BUILD_HIP_H

#include "lib/Build/Invocation.h"

namespace kerf {

/// The folder that holds hip/hip_runtime.h; empty if there is none.
std::string findHipHeaders(const Invocation &Call, StringRef Directory);

/// Whether \p Name is one of AMD's processors, such as "gfx90a".
bool isAmdProcessor(StringRef Name);

/// One for each processor that \p Call builds for. The first is \p Chosen, the
/// value of --arch, unless that is empty.
std::vector<DevicePass> hipPassesOf(const Invocation &Call, StringRef Chosen);

} // namespace kerf

#endif // KERF_LIB_BUILD_HIP_H
