// What the checks learn from the traces of the kernels. A trace is dear to make
// and too large to keep, so each is read for all of them at once.

#ifndef KERF_LIB_ANALYSIS_KERNELFACTS_H
#define KERF_LIB_ANALYSIS_KERNELFACTS_H

#include "lib/Analysis/Scans.h"
#include "lib/Analysis/Strides.h"
#include "lib/Analysis/VaryingValues.h"

namespace kerf {

struct KernelFacts {
  explicit KernelFacts(const Analyses &A);

  std::vector<StridedArray> Strided;
  std::vector<VaryingValue> Varying;
  /// Those within one kernel.
  std::vector<Scan> Scans;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_KERNELFACTS_H
