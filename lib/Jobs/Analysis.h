// What is known about one state of the sources. It is plain data, so the state
// before a fix can be kept while the state after it is tried.

#ifndef KERF_LIB_JOBS_ANALYSIS_H
#define KERF_LIB_JOBS_ANALYSIS_H

#include "lib/Jobs/KernelSite.h"
#include "lib/Jobs/Outline.h"
#include "lib/Jobs/SummaryStore.h"
#include "lib/Model/WorkUnit.h"
#include "lib/Report/Report.h"

namespace kerf {

struct ParsedJob {
  /// Missing exactly if one of the problems is fatal.
  std::optional<SummaryStore::Slice> Summary;
  SummaryStore::Slice Index;
  std::vector<ParseProblem> Problems;
  std::vector<DeviceSite> Sites;
  /// xxh3 of the summary.
  uint64_t Hash = 0;
};

/// The jobs that read a file which one of \p Edits changes, in order.
inline std::vector<unsigned> readersOf(ArrayRef<Edit> Edits,
                                       const StringMap<SourceFile> &Files) {
  std::set<StringRef> Seen;
  std::set<unsigned> Jobs;
  for (const Edit &Change : Edits)
    if (const auto File = Files.find(Change.Range.File);
        File != Files.end() && Seen.insert(File->first()).second)
      Jobs.insert(File->second.Jobs.begin(), File->second.Jobs.end());
  return {Jobs.begin(), Jobs.end()};
}

struct Analysis {
  /// One for each job of the build.
  std::vector<ParsedJob> Jobs;
  /// All but system headers, by real path.
  StringMap<SourceFile> Files;
  Selection Selected;
  std::set<ReachedLimit> Limits;
  /// Only where there is a profile to lay over them.
  std::vector<KernelSite> Kernels;
  /// Only for a comparison.
  std::vector<Outline> Outlines;
};

/// The analysis of a draft, from an earlier one and the jobs to parse again.
using Reanalyse = function_ref<Expected<Analysis>(
    const Analysis &, const Draft &, ArrayRef<unsigned>)>;

} // namespace kerf

#endif // KERF_LIB_JOBS_ANALYSIS_H
