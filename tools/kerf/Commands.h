// The subcommands, and what is made from their table.

#ifndef KERF_TOOLS_KERF_COMMANDS_H
#define KERF_TOOLS_KERF_COMMANDS_H

#include "tools/kerf/Options.h"

namespace kerf {

extern const Subcommand CheckCommand, CompareCommand, DbCommand, ExplainCommand,
    LayoutCommand, MergeCommand, OptimizeCommand, ProfileCommand, PtxCommand,
    PtxDiffCommand, SpecializeCommand, TuneCommand;

llvm::ArrayRef<const Subcommand *> allCommands();
/// The options that stand in the place of a command.
llvm::ArrayRef<OptionHelp> ownOptions();

// The rewrites that these two commands ask for.
llvm::Expected<std::unique_ptr<Rewrite>>
readLayout(const llvm::opt::ArgList &Args);
llvm::Expected<std::unique_ptr<Rewrite>>
readSpecialization(const llvm::opt::ArgList &Args);

/// Prints kerf(1), in roff.
void printManual(llvm::raw_ostream &OS);
/// Prints the words that the last one of the command line \p Line may become.
void printCompletions(llvm::raw_ostream &OS, llvm::StringRef Line);

} // namespace kerf

#endif // KERF_TOOLS_KERF_COMMANDS_H
