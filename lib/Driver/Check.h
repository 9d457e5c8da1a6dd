// `kerf check` and `kerf merge`, from the build to the exit code.

#ifndef KERF_LIB_DRIVER_CHECK_H
#define KERF_LIB_DRIVER_CHECK_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/Analyser.h"
#include "lib/Driver/ExitCode.h"
#include "lib/Jobs/Shards.h"
#include "lib/Refactor/FixLoop.h"

namespace kerf {

enum class OutputFormat { Text, Json, Sarif, CodeQuality, Html, Patch };

struct CheckOptions {
  /// Its Root may be empty or relative, as the command line has it.
  BuildOptions Build;
  ChildLimits Limits;
  std::string ConfigFile;
  /// Globs, which go on from those of the configuration or replace them.
  std::string Checks;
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
  /// A macro with and without which a fix must parse; may be empty.
  std::string Switch;

  // Each of these is empty unless it was asked for.
  std::string BaselineFile;
  std::string NewBaselineFile;
  std::string ChangedSince;
  std::string ProfileFile;
  std::string FixesFile;
  /// Where the shard Part goes, in place of any report.
  std::string FactsFolder;

  Shard Part;
  FixLevel Exported = FixLevel::Safe;
  bool ReportUnused = false;
  bool ExitZero = false;

  // For kerf's developers.
  uint64_t UnitSize = DefaultUnitSize;
  std::vector<std::string> Dump;
};

/// The report goes to \p Out, and progress and the summary to \p Log. An error
/// means that no file was changed.
Expected<ExitCode> runCheck(const CheckOptions &Options,
                            const CheckSuite &Checks, raw_ostream &Out,
                            raw_ostream &Log);
/// The same, from the shards in \p Folders.
Expected<ExitCode> runMerge(ArrayRef<std::string> Folders, CheckOptions Options,
                            const CheckSuite &Checks, raw_ostream &Out,
                            raw_ostream &Log);

void printReport(const Report &Result, const Project &Tree, OutputFormat Format,
                 raw_ostream &Out, raw_ostream &Log);

/// Ends the last note of each such finding with a command that can be pasted.
void completeCommands(std::vector<Finding> &Findings, const Build &TheBuild,
                      const CheckOptions &Options);

} // namespace kerf

#endif // KERF_LIB_DRIVER_CHECK_H
