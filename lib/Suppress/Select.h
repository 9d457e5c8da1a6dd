// Checks say all that they see. This decides what of it reaches the user, and
// takes away the fixes that must not be applied.

#ifndef KERF_LIB_SUPPRESS_SELECT_H
#define KERF_LIB_SUPPRESS_SELECT_H

#include "lib/Config/Configuration.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "lib/Jobs/Analysis.h"
#include "llvm/Support/GlobPattern.h"

namespace kerf {

/// What the user asked about. Files are named by real path.
struct Scope {
  const Project &Tree;
  const StringMap<SourceFile> &NonSystemFiles;
  /// The jobs' own source files, which count wherever they lie.
  StringSet<> Sources;
  Configuration &Config;
  /// Files that are neither reported on nor edited.
  ArrayRef<llvm::GlobPattern> Excludes;
  /// Advice is kept where it has a fix onto the runtime.
  bool WillRewrite = false;
  /// What PATH named. A third party's code counts if it was asked for.
  ArrayRef<std::string> Named;
  /// Advice is kept where a profile can give it values.
  bool HasProfile = false;

  bool excludes(StringRef File) const;
  bool isThirdParty(StringRef File) const;
};

Selection select(std::vector<Finding> All, const Scope &Wanted,
                 const Draft &Files);

} // namespace kerf

#endif // KERF_LIB_SUPPRESS_SELECT_H
