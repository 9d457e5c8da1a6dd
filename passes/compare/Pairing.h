// Finds the twin of each kernel in the other port: by what they are called, and
// by what they compute.

#ifndef KERF_PASSES_COMPARE_PAIRING_H
#define KERF_PASSES_COMPARE_PAIRING_H

#include "passes/compare/Port.h"
#include <array>

namespace kerf::compare {

/// The left one, and the right one.
using Pair = std::array<const Routine *, 2>;

/// Each of \p Given is "A=B", where a side is a name, a label or FILE:LINE.
Expected<std::vector<Pair>> pairRoutines(const Port &Left, const Port &Right,
                                         ArrayRef<std::string> Given);

/// Of their code alone, from 0 to 1.
double likenessOf(const Outline &One, const Outline &Other);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_PAIRING_H
