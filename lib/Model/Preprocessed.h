// What a summary keeps of the preprocessor's work, and of text that has no AST.

#ifndef KERF_LIB_MODEL_PREPROCESSED_H
#define KERF_LIB_MODEL_PREPROCESSED_H

#include "lib/Model/SourceMap.h"
#include "lib/Parse/Parse.h"

namespace kerf {

/// Adds the files that a side read, the branches that it skipped, its macro
/// uses and the names in its damaged code. The first \p KnownFiles files of
/// \p Out were read by an earlier side.
void summarizePreprocessing(const ParsedSide &Parsed, size_t KnownFiles,
                            SourceMap &Places, Summary &Out);

} // namespace kerf

#endif // KERF_LIB_MODEL_PREPROCESSED_H
