#include "lib/Measure/Tune/Output.h"

using namespace llvm;

namespace kerf::tune {

Expected<OutputReader> OutputReader::create(const Sweep &S) {
  OutputReader Reader;
  Reader.Allowed = {S.Tolerance, S.AbsoluteTolerance};
  if (!S.Metric.empty())
    if (Error Failure =
            compilePattern("--metric", S.Metric).moveInto(Reader.Metric))
      return Failure;
  if (Error Failure = LineFilter::create(S.Ignore).moveInto(Reader.Ignored))
    return Failure;
  return Reader;
}

std::optional<double> OutputReader::metric(StringRef Output) const {
  StringRef Last;
  for (const StringRef Line : linesOf(Output))
    for (const std::cmatch &Match : matchesIn(Line, *Metric))
      if (const auto &Group = Match[Match.size() > 1]; Group.length() != 0)
        Last = StringRef(Group.first, Group.length()).trim();
  const std::optional<double> Number = takeNumber(Last);
  // "1,234" may be either of two numbers, and is neither 1.
  return none_of(Last, isDigit) ? Number : std::nullopt;
}

std::string OutputReader::comparable(StringRef Output, StringRef Folder) const {
  std::string Kept;
  for (const StringRef Line : Ignored.linesKept(Output)) {
    const char *From = Line.begin();
    if (Metric)
      for (const std::cmatch &Match : matchesIn(Line, *Metric)) {
        Kept.append(From, Match[0].first).append("{metric}");
        From = Match[0].second;
      }
    Kept.append(From, Line.end()).append("\n");
  }
  return join(split(Kept, Folder), "{dir}");
}

std::optional<std::string> OutputReader::difference(StringRef Expected,
                                                    StringRef Actual) const {
  return ExpectedText(linesOf(Expected), Allowed).difference(linesOf(Actual));
}

} // namespace kerf::tune
