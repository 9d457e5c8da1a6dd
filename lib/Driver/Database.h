// `kerf db`: the build as a database that Clang's own tools can parse.

#ifndef KERF_LIB_DRIVER_DATABASE_H
#define KERF_LIB_DRIVER_DATABASE_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/ExitCode.h"

namespace kerf {

/// Its value is the architecture, in a command that was nvcc's. From this the
/// plugins learn what Clang's host side does not know.
constexpr llvm::StringLiteral NvccMacro = "__KERF_NVCC_ARCH";
/// Beside the database, for the headers that make Clang accept nvcc's code.
constexpr llvm::StringLiteral HeaderFolder = "kerf-include";

llvm::Expected<ExitCode> writeDatabase(BuildOptions Options,
                                       llvm::StringRef Folder,
                                       llvm::raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_DATABASE_H
