// `kerf optimize`: profile, propose, build, compare, time, and keep what won.
// docs/architecture.md has the steps.

#ifndef KERF_PASSES_OPTIMIZE_OPTIMIZE_H
#define KERF_PASSES_OPTIMIZE_OPTIMIZE_H

#include "lib/Driver/Conclusion.h"
#include "lib/Jobs/CheckSuite.h"
#include "lib/Measure/Profile/Recording.h"
#include "passes/optimize/Patcher.h"

namespace kerf::optimize {

struct Options {
  RewriteOptions Rewrites;
  std::string ConfigFile;
  /// Empty for no cache, and then a run that is killed cannot go on.
  std::string CacheFolder;
  /// Build may be empty.
  std::string Build, Run;
  std::string ProfileFile;
  double Tolerance = 0;
  std::vector<std::string> Ignore;
  unsigned Budget = 0;
  bool Restart = false;
  /// Time nothing, and leave the builds here with a copy of Runner.
  std::string BuildOnly;
  std::string Runner;
  ProfilerSetup Profiler;
  ConclusionOptions Ending;
};

/// An error means that no file of the project was changed.
Error run(Options Asked, const CheckSuite &Checks, RewriteMaker Make,
          raw_ostream &Out, raw_ostream &Log);

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_OPTIMIZE_H
