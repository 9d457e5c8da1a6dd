// The options that `kerf check` and `kerf merge` share.

#ifndef KERF_TOOLS_KERF_FINDINGS_H
#define KERF_TOOLS_KERF_FINDINGS_H

#include "lib/Driver/Check.h"
#include "tools/kerf/Options.h"

namespace kerf {

llvm::Expected<CheckOptions> readCheckOptions(const llvm::opt::ArgList &Args);

/// Fails if \p One was given with any of \p Others.
llvm::Error forbid(const llvm::opt::ArgList &Args, OptionId One,
                   llvm::ArrayRef<OptionId> Others, llvm::StringRef Reason);

} // namespace kerf

#endif // KERF_TOOLS_KERF_FINDINGS_H
