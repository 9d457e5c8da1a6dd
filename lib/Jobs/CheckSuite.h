// The checks live above this library, so the tool hands them in.

#ifndef KERF_LIB_JOBS_CHECKSUITE_H
#define KERF_LIB_JOBS_CHECKSUITE_H

#include "lib/Config/Rule.h"
#include "lib/Edit/Replace.h"
#include "lib/Jobs/KernelSite.h"
#include "lib/Jobs/Outline.h"
#include "lib/Model/Program.h"
#include "lib/Report/EffortLimit.h"
#include "lib/Report/Finding.h"

namespace kerf {

/// What the checks make of one work unit.
struct CheckResults {
  std::vector<Finding> Findings;
  std::vector<ReachedLimit> Limits;
  /// The text that the unit's code depends on, of the files that other units
  /// read too. File by file, sorted and disjoint.
  std::vector<FileRange> Used;
  /// What CheckRequest::Dump asks for.
  std::string Dump;
  /// If the request lists them.
  std::vector<KernelSite> Kernels;
  /// Only for a comparison.
  std::vector<Outline> Outlines;
};

struct CheckSuite {
  ArrayRef<Rule> Rules;
  /// Differs between two builds of kerf whose findings may differ.
  StringRef Version;
  CheckResults (*Run)(const Program &, const CheckRequest &, TextSource);
};

} // namespace kerf

#endif // KERF_LIB_JOBS_CHECKSUITE_H
