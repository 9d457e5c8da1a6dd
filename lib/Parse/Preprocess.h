// Stands in for the host compiler under nvcc, which needs only a preprocessor
// to compile device code.

#ifndef KERF_LIB_PARSE_PREPROCESS_H
#define KERF_LIB_PARSE_PREPROCESS_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// Does what `clang++ ARGUMENTS` does for a command with -E, with the standard
/// headers that come with kerf. Diagnostics go to standard error.
Error preprocess(ArrayRef<const char *> Arguments);

} // namespace kerf

#endif // KERF_LIB_PARSE_PREPROCESS_H
