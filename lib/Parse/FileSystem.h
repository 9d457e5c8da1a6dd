// The files as a parse sees them: the disk, the overlay, and kerf's own
// headers.

#ifndef KERF_LIB_PARSE_FILESYSTEM_H
#define KERF_LIB_PARSE_FILESYSTEM_H

#include "lib/Parse/Parse.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace kerf {

/// These two exist only in memory.
constexpr llvm::StringLiteral BuiltinFolder = "/.kerf/include";
constexpr llvm::StringLiteral PreludePath = "/.kerf/include/kerf_prelude.cuh";

/// Relative paths start from \p Directory. The result refers to \p Files.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
createFileSystem(llvm::StringRef Directory, const Overlay &Files, Probes *Read);

} // namespace kerf

#endif // KERF_LIB_PARSE_FILESYSTEM_H
