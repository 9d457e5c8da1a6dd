// A project and its build, ready for the checks.

#ifndef KERF_LIB_DRIVER_SUBJECT_H
#define KERF_LIB_DRIVER_SUBJECT_H

#include "lib/Build/LoadBuild.h"
#include "lib/Config/Configuration.h"
#include "lib/Driver/Analysis.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"

namespace kerf {

struct Subject {
  /// With no build yet. \p Root is as findProject takes it.
  static llvm::Expected<Subject> at(llvm::StringRef Root);
  llvm::Error load(BuildOptions Options, Configuration &Config,
                   llvm::raw_ostream &Notes);

  Project Tree;
  Build TheBuild;
  Spill Store;
  /// Empty until the jobs are parsed.
  std::vector<ParsedJob> Jobs;
  Draft Files;
  /// The real paths that PATH named.
  std::vector<std::string> Named;
  /// The root under which the jobs were parsed, if that is not the present one.
  /// Summaries made here would not link with theirs.
  std::string MovedFrom;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_SUBJECT_H
