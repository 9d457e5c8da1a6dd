// The nvcc commands of CMake's FindCUDA module, which are in no database. It
// writes a script for each object, with the command's parts as variables.

#ifndef KERF_LIB_BUILD_FINDCUDA_H
#define KERF_LIB_BUILD_FINDCUDA_H

#include "lib/Build/Command.h"
#include "llvm/ADT/StringMap.h"

namespace kerf {

/// The entries of CMakeCache.txt in \p Folder; none if it has no such file.
llvm::StringMap<std::string> readCMakeCache(llvm::StringRef Folder);

std::vector<Command> readFindCudaCommands(llvm::StringRef Folder);

} // namespace kerf

#endif // KERF_LIB_BUILD_FINDCUDA_H
