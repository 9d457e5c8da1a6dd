// Keeps each error to the declarations that it may have left incomplete, and
// decides what the user needs to hear of it.

#ifndef KERF_LIB_PARSE_DAMAGE_H
#define KERF_LIB_PARSE_DAMAGE_H

#include "lib/Parse/ErrorLog.h"
#include "lib/Parse/Parse.h"

namespace kerf {

struct Damage {
  /// As in ParsedSide.
  std::vector<const clang::Decl *> Declarations;
  /// At most one for a declaration.
  std::vector<ParseProblem> Problems;
  /// The AST means nothing, since a header is missing.
  bool Total = false;
};

/// \p MacroUses is as in ParsedSide.
Damage assessDamage(clang::ASTContext &Context,
                    llvm::ArrayRef<ParseError> Errors,
                    llvm::ArrayRef<clang::SourceRange> MacroUses);

ParseProblem problemAt(const clang::SourceManager &Sources,
                       clang::SourceLocation Loc, std::string Message);

} // namespace kerf

#endif // KERF_LIB_PARSE_DAMAGE_H
