#include "lib/Measure/Lines.h"
#include <charconv>
#include <cmath>

namespace kerf {

Lines linesOf(StringRef Output) {
  Lines All;
  Output = Output.rtrim("\r\n");
  if (!Output.empty())
    for (const StringRef Line : split(Output, '\n'))
      All.push_back(Line.rtrim('\r'));
  return All;
}

std::optional<double> takeNumber(StringRef &Text) {
  double Number = 0;
  const auto [End, Failure] =
      std::from_chars(Text.begin() + Text.starts_with('+'), Text.end(), Number);
  if (Failure != std::errc() || !std::isfinite(Number))
    return std::nullopt;
  Text = Text.drop_front(End - Text.begin());
  return Number;
}

Expected<std::regex> compilePattern(StringRef Option,
                                    const std::string &Pattern) {
  try {
    return std::regex(Pattern);
  } catch (const std::regex_error &Failure) {
    return createStringError(Option + " '" + Pattern +
                             "' is no regular expression: " + Failure.what());
  }
}

llvm::iterator_range<std::cregex_iterator>
matchesIn(StringRef Line, const std::regex &Pattern) {
  // std::regex takes a stack frame for each character that it matches.
  constexpr size_t LongestSearched = 4096;
  Line = Line.take_front(LongestSearched);
  return {std::cregex_iterator(Line.begin(), Line.end(), Pattern),
          std::cregex_iterator()};
}

Expected<LineFilter> LineFilter::create(ArrayRef<std::string> Patterns) {
  LineFilter Filter;
  for (const std::string &Pattern : Patterns)
    if (Error Failure = compilePattern("--ignore", Pattern)
                            .moveInto(Filter.Ignored.emplace_back()))
      return Failure;
  return Filter;
}

Lines LineFilter::linesKept(StringRef Output) const {
  Lines Kept = linesOf(Output);
  std::erase_if(Kept, [&](StringRef Line) {
    return any_of(Ignored, [&](const std::regex &Pattern) {
      return !matchesIn(Line, Pattern).empty();
    });
  });
  return Kept;
}

} // namespace kerf
