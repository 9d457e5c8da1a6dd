// Check names as the command line gives them. A name that fits no check is an
// error, since a misspelt one would pass for a clean run.

#ifndef KERF_TOOLS_KERF_CHECKNAMES_H
#define KERF_TOOLS_KERF_CHECKNAMES_H

#include "passes/rewrites/Workspace.h"
#include "llvm/Support/Error.h"

namespace kerf {

/// The checks that clang-tidy's kind of glob list picks. A list that begins by
/// leaving something out, or is empty, starts from all checks.
llvm::Expected<CheckRequest> pickChecks(llvm::StringRef Globs);

/// Suggests the nearest name.
llvm::Error unknownCheck(llvm::StringRef Name);

} // namespace kerf

#endif // KERF_TOOLS_KERF_CHECKNAMES_H
