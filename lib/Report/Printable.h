// Source text and file names come from outside, and must not steer a terminal.

#ifndef KERF_LIB_REPORT_PRINTABLE_H
#define KERF_LIB_REPORT_PRINTABLE_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// \p Text as one line, with control characters and bytes that are not UTF-8
/// spelled out as Clang does: <U+001B>, <E9>.
std::string printable(StringRef Text);

/// Prints a line that begins with kerf's name.
void say(raw_ostream &OS, const Twine &Line);
/// "no files", "1 file", "2 files".
std::string counted(size_t Count, StringRef Noun);

/// The message with which a command fails.
void printError(raw_ostream &OS, Error Failure);

/// For JSON: each byte that is not UTF-8 becomes U+FFFD.
std::string asUtf8(StringRef Text);

} // namespace kerf

#endif // KERF_LIB_REPORT_PRINTABLE_H
