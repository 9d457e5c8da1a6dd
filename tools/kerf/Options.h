// The table that is generated from Options.td, and parsing by it.

#ifndef KERF_TOOLS_KERF_OPTIONS_H
#define KERF_TOOLS_KERF_OPTIONS_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/ExitCode.h"
#include "lib/Jobs/Children.h"
#include "lib/Measure/Profile/Recording.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Error.h"

namespace kerf {

class Rewrite;
struct RewriteOptions;

enum OptionId {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

/// Which commands take an option.
enum OptionVisibility {
  ForCheck = 1 << 1,
  ForPtx = 1 << 2,
  ForPtxDiff = 1 << 3,
  ForLayout = 1 << 4,
  ForTune = 1 << 5,
  ForSpecialize = 1 << 6,
  ForMerge = 1 << 7,
  ForDb = 1 << 8,
  ForExplain = 1 << 9,
  ForProfile = 1 << 10,
  ForOptimize = 1 << 11,
  ForCompare = 1 << 12
};

struct Subcommand {
  const char *Name;
  OptionVisibility Options;
  const char *Summary;
  const char *Usage;
  const char *Overview;
  const char *ExitCodes;
  /// An error is printed by main, and gives exit code 2.
  llvm::Expected<ExitCode> (*Run)(const llvm::opt::ArgList &);
};

struct OptionHelp {
  /// With its dashes, and its '=' if it takes one.
  std::string Name;
  llvm::StringRef Value;
  llvm::StringRef Text;
};

std::vector<OptionHelp> optionsOf(const Subcommand &Command);

/// Prints the help if that is asked for, and otherwise runs the command. Fails
/// on an option that the command does not have, or one without a value.
llvm::Expected<ExitCode> runCommand(const Subcommand &Command,
                                    llvm::ArrayRef<const char *> Arguments);

// The options that commands share.
llvm::Expected<unsigned> readNumber(const llvm::opt::ArgList &Args, OptionId Id,
                                    unsigned Least, unsigned Default);
llvm::Expected<unsigned> readParallel(const llvm::opt::ArgList &Args);
llvm::Expected<ChildLimits> readLimits(const llvm::opt::ArgList &Args);
llvm::Expected<bool> wantsJson(const llvm::opt::ArgList &Args);
/// Empty if there is no --switch.
llvm::Expected<std::string> readSwitch(const llvm::opt::ArgList &Args);
ProfilerSetup readProfiler(const llvm::opt::ArgList &Args);
BuildOptions readBuild(const llvm::opt::ArgList &Args);
/// The same, for a command that has no other use for .kerf.yaml.
BuildOptions readConfiguredBuild(const llvm::opt::ArgList &Args);
/// The options that all rewrites take.
llvm::Expected<RewriteOptions>
readRewriteOptions(const llvm::opt::ArgList &Args);
llvm::Expected<ExitCode>
runRewrite(const llvm::opt::ArgList &Args,
           llvm::Expected<std::unique_ptr<Rewrite>> Pass);
/// Leaves \p To as it is if the option is not given.
llvm::Error readTolerance(const llvm::opt::ArgList &Args, OptionId Id,
                          double &To);
/// Empty for no cache.
std::string readCacheFolder(const llvm::opt::ArgList &Args);

/// \p Arguments must outlive the result.
llvm::Expected<llvm::opt::InputArgList>
parseArguments(const Subcommand &Command,
               llvm::ArrayRef<const char *> Arguments);

} // namespace kerf

#endif // KERF_TOOLS_KERF_OPTIONS_H
