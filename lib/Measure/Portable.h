// A folder of builds that is timed on another machine, by the runner within it.

#ifndef KERF_LIB_MEASURE_PORTABLE_H
#define KERF_LIB_MEASURE_PORTABLE_H

#include "lib/Basic/LLVM.h"

namespace kerf {

constexpr llvm::StringLiteral RunnerName = "/run";

/// Makes the folder. Fails if it holds files, and \p Mark is not among them.
Error prepareFolder(StringRef Folder, StringRef Mark);

/// Replaces \p To as a whole, also while that runs.
Error copyProgram(StringRef From, StringRef To);

std::string hostName();

} // namespace kerf

#endif // KERF_LIB_MEASURE_PORTABLE_H
