// The functions that the configuration says launch what they are given, and the
// runtime's own.

#ifndef KERF_LIB_DIALECT_WRAPPERS_H
#define KERF_LIB_DIALECT_WRAPPERS_H

#include "lib/Dialect/Dialect.h"

namespace kerf {

/// The names are kept in the AST, where wrappedLaunch finds them. One matches
/// the end of a function's qualified name, or with "::" in front, all of it.
void declareLaunchWrappers(clang::ASTContext &Context,
                           ArrayRef<std::string> Names);

std::optional<Meaning> wrappedLaunch(const clang::Expr &E);

} // namespace kerf

#endif // KERF_LIB_DIALECT_WRAPPERS_H
