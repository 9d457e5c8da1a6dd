// The table that is generated from Options.td, and parsing by it.

#ifndef KERF_TOOLS_KERF_OPTIONS_H
#define KERF_TOOLS_KERF_OPTIONS_H

#include "lib/Build/LoadBuild.h"
#include "lib/Driver/Children.h"
#include "lib/Driver/ExitCode.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Error.h"

namespace kerf {

class Rewrite;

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
  ForSpecialize = 1 << 6
};

struct CommandHelp {
  const char *Name;
  OptionVisibility Options;
  const char *Usage;
  const char *Overview;
  const char *ExitCodes;
};

/// Prints the help if that is asked for, and otherwise calls \p Run. Fails on
/// an option that the command does not have, or one without a value.
llvm::Expected<ExitCode> runCommand(
    const CommandHelp &Command, llvm::ArrayRef<const char *> Arguments,
    llvm::function_ref<llvm::Expected<ExitCode>(const llvm::opt::ArgList &)>
        Run);

// The options that commands share.
llvm::Expected<unsigned> readNumber(const llvm::opt::ArgList &Args, OptionId Id,
                                    unsigned Least, unsigned Default);
llvm::Expected<unsigned> readParallel(const llvm::opt::ArgList &Args);
llvm::Expected<ChildLimits> readLimits(const llvm::opt::ArgList &Args);
llvm::Expected<bool> wantsJson(const llvm::opt::ArgList &Args);
/// Empty if there is no --switch.
llvm::Expected<std::string> readSwitch(const llvm::opt::ArgList &Args);
BuildOptions readBuild(const llvm::opt::ArgList &Args);
/// With the options that all rewrites take.
llvm::Expected<ExitCode> runRewrite(const llvm::opt::ArgList &Args,
                                    Rewrite &Pass);

} // namespace kerf

#endif // KERF_TOOLS_KERF_OPTIONS_H
