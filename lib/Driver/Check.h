// `kerf check`, from the build to the exit code.

#ifndef KERF_LIB_DRIVER_CHECK_H
#define KERF_LIB_DRIVER_CHECK_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/Analyser.h"
#include "lib/Driver/ExitCode.h"
#include "lib/Driver/FixLoop.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace kerf {

enum class OutputFormat { Text, Json, Patch };

struct CheckOptions {
  /// Its Root may be empty or relative, as the command line has it.
  BuildOptions Build;
  ChildLimits Limits;
  bool Advice = false;
  bool Evidence = false;
  FixLevel Fixes = FixLevel::None;
  /// With Patch, the fixes are printed and not written.
  OutputFormat Format = OutputFormat::Text;
  bool AllowUnparsed = false;
  /// Empty for no cache.
  std::string CacheFolder;
  /// Where the runtime's headers are.
  std::string IncludeFolder;
  bool MayBringRuntime = false;
  /// A macro with and without which a fix must parse; may be empty.
  std::string Switch;
};

/// The report goes to \p Out, and progress and the summary to \p Log. An error
/// means that no file was changed.
llvm::Expected<ExitCode> runCheck(const CheckOptions &Options,
                                  CheckRunner RunChecks, llvm::raw_ostream &Out,
                                  llvm::raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_CHECK_H
