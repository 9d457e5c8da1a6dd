// Names as users type them. One that fits nothing is an error, since a misspelt
// check would pass for a clean run.

#ifndef KERF_LIB_CONFIG_NAMES_H
#define KERF_LIB_CONFIG_NAMES_H

#include "lib/Config/Rule.h"
#include "llvm/Support/Error.h"

namespace kerf {

/// "did you mean 'NAME'? " for the nearest of \p Known, if any is near.
std::string suggestion(llvm::StringRef Typed,
                       llvm::ArrayRef<llvm::StringRef> Known);

llvm::Error unknownCheck(llvm::StringRef Name, llvm::ArrayRef<Rule> Rules);
/// Fails on a glob of clang-tidy's kind of list that matches no check.
llvm::Error checkGlobs(llvm::StringRef Globs, llvm::ArrayRef<Rule> Rules);
/// A list that begins by leaving something out, or is empty, goes on from
/// \p Earlier. Any other takes its place.
std::string continueGlobs(llvm::StringRef Earlier, llvm::StringRef Globs);
/// The checks that the list picks, and those that it picks by their full name.
llvm::StringSet<> pickedBy(llvm::StringRef Globs, llvm::ArrayRef<Rule> Rules);
llvm::StringSet<> namedBy(llvm::StringRef Globs);

/// The value of the option \p Name, as \p Text spells it.
llvm::Expected<unsigned> readOption(const Rule &Of, llvm::StringRef Name,
                                    llvm::StringRef Text);

} // namespace kerf

#endif // KERF_LIB_CONFIG_NAMES_H
