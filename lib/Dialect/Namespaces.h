// The dialects, for those who have only a symbol to go by.

#ifndef KERF_LIB_DIALECT_NAMESPACES_H
#define KERF_LIB_DIALECT_NAMESPACES_H

#include "llvm/ADT/StringRef.h"

namespace kerf {

bool isLibraryNamespace(llvm::StringRef Outermost);
/// Whether its kernels only run a functor that the user hands them.
bool runsFunctors(llvm::StringRef Outermost);

} // namespace kerf

#endif // KERF_LIB_DIALECT_NAMESPACES_H
