// Matches the steps of two outlines, and by those their arrays and loops.
//
//   ok[i] = 0; ... ok[i] = q[i] > cut;   against   flag[k] = charge[k] > limit;
//   // 'ok' is 'flag', the second steps are twins, and the clear has none

#ifndef KERF_PASSES_COMPARE_ALIGNMENT_H
#define KERF_PASSES_COMPARE_ALIGNMENT_H

#include "lib/Jobs/Outline.h"

namespace kerf::compare {

/// Seen from one outline. Each entry is an index in the other's list, from 1; 0
/// where there is no twin.
struct Alignment {
  Alignment(const Outline &Own, const Outline &Other);

  std::vector<unsigned> Steps, Arrays, Loops;
};

/// How alike their values are, from 0 to 1; 0 if they do different things.
double likenessOf(const Outline::Step &One, const Outline::Step &Other);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_ALIGNMENT_H
