// What one shard of a build hands to `kerf merge`: its jobs and their
// summaries, and enough of the whole to tell whether other shards belong with
// it.

#ifndef KERF_LIB_DRIVER_FACTS_H
#define KERF_LIB_DRIVER_FACTS_H

#include "lib/Driver/Check.h"
#include "lib/Driver/Subject.h"

namespace kerf {

std::vector<unsigned> jobsOf(Shard Part, const Build &TheBuild);

/// Writes the shard that \p Options name, whose jobs \p From has parsed.
llvm::Error writeFacts(const Subject &From, const CheckOptions &Options);

/// Fails unless \p Folders hold each shard of one run exactly once. What the
/// shards were asked becomes the default of \p Options.
llvm::Expected<Subject> readFacts(llvm::ArrayRef<std::string> Folders,
                                  CheckOptions &Options);

} // namespace kerf

#endif // KERF_LIB_DRIVER_FACTS_H
