// Shows what a finding costs, by compiling its file with and without the fix.
// Fixes that lie in different kernels share one compile.

#ifndef KERF_LIB_EVIDENCE_GATHEREVIDENCE_H
#define KERF_LIB_EVIDENCE_GATHEREVIDENCE_H

#include "lib/Build/Build.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "lib/Jobs/Analysis.h"
#include "lib/Ptx/Inspector.h"
#include "lib/Ptx/Kernel.h"

namespace kerf {

struct EvidenceRequest {
  const Build &TheBuild;
  const Project &Tree;
  /// Unchanged, and what is known of them.
  const Draft &Files;
  const Analysis &Known;
  CudaTools Tools;
  unsigned Parallel = 1;
};

/// One for each of the selected findings.
std::vector<Evidence> gatherEvidence(const EvidenceRequest &Request,
                                     raw_ostream &Log);

Figures figuresOf(const ptx::Kernel &K);
/// Whether a line of \p Code has a part in \p K.
bool hasCodeFrom(const ptx::Kernel &K, const FileRange &Code,
                 const Draft &Files);

} // namespace kerf

#endif // KERF_LIB_EVIDENCE_GATHEREVIDENCE_H
