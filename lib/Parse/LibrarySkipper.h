// Most of a parse goes into library code that no summary needs.

#ifndef KERF_LIB_PARSE_LIBRARYSKIPPER_H
#define KERF_LIB_PARSE_LIBRARYSKIPPER_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace kerf {

/// Leaves out the bodies of library functions that cannot call the user's code.
std::unique_ptr<clang::ASTConsumer> createLibrarySkipper();

} // namespace kerf

#endif // KERF_LIB_PARSE_LIBRARYSKIPPER_H
