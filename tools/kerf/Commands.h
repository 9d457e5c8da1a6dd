// The subcommands. Each gets the arguments that follow its name; an error is
// printed by main, and gives exit code 2.

#ifndef KERF_TOOLS_KERF_COMMANDS_H
#define KERF_TOOLS_KERF_COMMANDS_H

#include "lib/Driver/ExitCode.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace kerf {

llvm::Expected<ExitCode> checkCommand(llvm::ArrayRef<const char *> Arguments);
llvm::Expected<ExitCode> layoutCommand(llvm::ArrayRef<const char *> Arguments);
llvm::Expected<ExitCode> ptxCommand(llvm::ArrayRef<const char *> Arguments);
llvm::Expected<ExitCode>
specializeCommand(llvm::ArrayRef<const char *> Arguments);
llvm::Expected<ExitCode> tuneCommand(llvm::ArrayRef<const char *> Arguments);
llvm::Expected<ExitCode> explainCommand(llvm::ArrayRef<const char *> Arguments);

/// Where a part of kerf is, from its path below the prefix.
std::string installedPath(llvm::StringRef Part);

} // namespace kerf

#endif // KERF_TOOLS_KERF_COMMANDS_H
