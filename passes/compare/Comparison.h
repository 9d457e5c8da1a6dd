// What `kerf compare` came to, and the formats that it is printed in.

#ifndef KERF_PASSES_COMPARE_COMPARISON_H
#define KERF_PASSES_COMPARE_COMPARISON_H

#include "passes/compare/Differences.h"

namespace kerf::compare {

struct Comparison {
  std::array<const Port *, 2> Ports;
  /// With profiles, the greatest difference in time first.
  std::vector<ComparedPair> Pairs;
  /// The kernels of each side that have no twin.
  std::array<std::vector<const Routine *>, 2> Unpaired;
  /// The findings of all pairs, and what was read of both ports.
  Report Result;
};

/// Compiles the twins that run on a GPU.
Error addEvidence(Comparison &Into, const CheckOptions &Options,
                  raw_ostream &Log);

/// The pairs, with their times and instructions, and then the kernels without a
/// twin.
void printPairs(raw_ostream &OS, const Comparison &Of, const Project &Tree);
void printJson(raw_ostream &OS, const Comparison &Of, const Project &Tree);
void printHtml(raw_ostream &OS, const Comparison &Of, const Project &Tree);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_COMPARISON_H
