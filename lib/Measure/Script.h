// Puts values and folders into users' commands. They reach the shell only as
// variables, so no text in them is ever read as shell.

#ifndef KERF_LIB_MEASURE_SCRIPT_H
#define KERF_LIB_MEASURE_SCRIPT_H

#include "lib/Basic/LLVM.h"

namespace kerf {

struct ShellCommand {
  /// For /bin/sh.
  std::string Script;
  /// Each is NAME=VALUE.
  std::vector<std::string> Variables;
};

/// The quote that is open after \p C, given the one that was open before.
char quoteAfter(char C, char Open);

/// \p Take is shown each tail of \p Template. It may take text off the front,
/// and then yields the words that stand for it.
ShellCommand expandScript(
    StringRef Template,
    function_ref<std::vector<std::string>(StringRef &Rest, bool IsQuoted)>
        Take);

} // namespace kerf

#endif // KERF_LIB_MEASURE_SCRIPT_H
