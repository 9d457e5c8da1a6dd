// Runs `kerf layout` or `kerf specialize`: survey each job, plan, parse the
// result again, and only then write.

#ifndef KERF_LIB_DRIVER_REWRITE_H
#define KERF_LIB_DRIVER_REWRITE_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/ExitCode.h"
#include "lib/Jobs/Children.h"
#include "lib/Jobs/LoadedProject.h"
#include "lib/Refactor/Survey/Rewrite.h"

namespace kerf {

struct RewriteOptions {
  BuildOptions Build;
  ChildLimits Limits;
  /// Where the runtime's headers are.
  std::string IncludeFolder;
  bool Unsafe = false;
  /// Print a patch, and write nothing.
  bool Diff = false;
  bool AllowUnparsed = false;
};

struct RewriteOutcome {
  /// Nothing was planned, since some of the build could not be read.
  bool IsIncomplete = false;
  /// Empty if the rewrite may go ahead.
  std::set<Remark> Refusals;
  RewritePlan Plan;
  /// The files that it began with, and those with its edits.
  Draft Before, After;
  bool NeedsNewerStandard = false;
};

/// Plans and verifies \p Pass on the files as \p Start has them.
Expected<RewriteOutcome> tryRewrite(const RewriteOptions &Options,
                                    Rewrite &Pass, LoadedProject &Of,
                                    const Draft &Start, raw_ostream &Log);

/// An error means that no file was changed.
Expected<ExitCode> runRewrite(const RewriteOptions &Options, Rewrite &Pass,
                              raw_ostream &Out, raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_REWRITE_H
