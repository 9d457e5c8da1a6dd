// Signs that the source is also built for a target which no command names.
//
//   #ifdef __HIP_PLATFORM_AMD__
//
// No parse has seen what an edit of such a file does there. Names only serve
// here to make a fix less safe.

#ifndef KERF_LIB_REFACTOR_OTHERTARGETS_H
#define KERF_LIB_REFACTOR_OTHERTARGETS_H

#include "lib/Refactor/Workspace.h"

namespace kerf {

bool isReadAsHip(const Workspace &W, FileId File);

/// The runtime's function, such as "DeviceSynchronize", to write in place of \p
/// Call: CUDA's or HIP's.
std::string runtimeNameFor(const Workspace &W, Span Call, StringRef Stem);

/// Proved unless a condition in \p File asks for a maker's cards for which no
/// command builds it.
Verdict isOnlyBuiltAsSeen(const Workspace &W, FileId File);

/// Unknown under HIP. Else proved, unless a file that is read with \p File
/// does, or has another definition of a macro for the warp's width.
Verdict hasOneWarpWidth(const Workspace &W, FileId File);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_OTHERTARGETS_H
