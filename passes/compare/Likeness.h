// How much two names, or two sets of terms, are alike.

#ifndef KERF_PASSES_COMPARE_LIKENESS_H
#define KERF_PASSES_COMPARE_LIKENESS_H

#include "lib/Jobs/Outline.h"

namespace kerf::compare {

/// The words of \p Name in lower case, without its scopes and the words that
/// only tell a dialect or a side: "d_hitCount" and "gpu::hit_count_kernel" both
/// give "hitcount".
std::string keyOf(StringRef Name);

unsigned sizeOf(const Terms &All);
unsigned sharedBy(const Terms &One, const Terms &Other);

/// The share of all terms that both have, from 0 to 1.
double likenessOf(const Terms &One, const Terms &Other);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_LIKENESS_H
