// Takes apart what a program printed.

#ifndef KERF_LIB_MEASURE_LINES_H
#define KERF_LIB_MEASURE_LINES_H

#include "lib/Basic/LLVM.h"
#include <regex>

namespace kerf {

using Lines = std::vector<StringRef>;

/// Without their ends, and without the empty ones that come last.
Lines linesOf(StringRef Output);

/// Takes a finite decimal number off the front of \p Text.
std::optional<double> takeNumber(StringRef &Text);

/// The error names the \p Option that gave the pattern.
Expected<std::regex> compilePattern(StringRef Option,
                                    const std::string &Pattern);
llvm::iterator_range<std::cregex_iterator> matchesIn(StringRef Line,
                                                     const std::regex &Pattern);

/// Leaves out the lines that --ignore matches.
class LineFilter {
public:
  static Expected<LineFilter> create(ArrayRef<std::string> Patterns);
  Lines linesKept(StringRef Output) const;

private:
  std::vector<std::regex> Ignored;
};

} // namespace kerf

#endif // KERF_LIB_MEASURE_LINES_H
