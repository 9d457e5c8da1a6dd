// What the compiled code says of a finding.

#ifndef KERF_LIB_REPORT_EVIDENCE_H
#define KERF_LIB_REPORT_EVIDENCE_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// By the names that `kerf ptx` gives them.
using Figures = std::map<std::string, uint64_t>;

struct KernelEvidence {
  std::string Name;
  std::string Architecture;
  Figures Before;
  /// With the fix, if there is one.
  std::optional<Figures> After;
  /// The figures that matter, in words.
  std::string Summary;
  bool IsSameCode = false;
};

struct Evidence {
  std::vector<KernelEvidence> Kernels;
  /// Why there are none.
  std::string Obstacle;
  /// What the compiler said, if it refused the fixed source.
  std::string BrokenFix;
  /// Whether the code has the finding's Symptom, where that can be told.
  std::optional<bool> Confirms;
};

} // namespace kerf

#endif // KERF_LIB_REPORT_EVIDENCE_H
