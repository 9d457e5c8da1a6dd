// `kerf compare`, from the two builds to the exit code.

#ifndef KERF_PASSES_COMPARE_COMPARE_H
#define KERF_PASSES_COMPARE_COMPARE_H

#include "lib/Driver/Check.h"
#include <array>

namespace kerf::compare {

Rule portDifferenceRule();

/// Each of \p Sides has one path, with its build and its profile; they agree on
/// the rest.
Expected<ExitCode> runCompare(const std::array<CheckOptions, 2> &Sides,
                              ArrayRef<std::string> Pairs, raw_ostream &Out,
                              raw_ostream &Log);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_COMPARE_H
