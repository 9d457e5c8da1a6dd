#include "lib/Measure/Tune/Ranking.h"

namespace kerf::tune {

Ranking rankResults(const Record &R) {
  Ranking Ranked;
  for (const Result &Each : R.Results)
    Ranked.Estimates.push_back(
        Each.failed() || Each.Samples.empty()
            ? std::nullopt
            : std::optional(Figure{estimate(Each.Samples)}));
  if (!Ranked.Estimates.front())
    return Ranked;
  const double Reference = Ranked.Estimates.front()->Median;
  for (const auto [Index, Each] : enumerate(Ranked.Estimates)) {
    if (!Each)
      continue;
    if (Reference > 0 && Each->Median > 0)
      Each->Ratio =
          R.What.Maximize ? Each->Median / Reference : Reference / Each->Median;
    const double Best = Ranked.Estimates[Ranked.Leader]->Median;
    if (R.What.Maximize ? Each->Median > Best : Each->Median < Best)
      Ranked.Leader = Index;
  }
  for (const auto [Index, Each] : enumerate(Ranked.Estimates))
    if (Each && Index != Ranked.Leader &&
        !differ(*Ranked.Estimates[Ranked.Leader], *Each, R.What.Metric.empty()))
      Ranked.Tied.push_back(Index);
  Ranked.HasWinner =
      Ranked.Leader == 0 ? Ranked.Tied.empty() : !is_contained(Ranked.Tied, 0);
  return Ranked;
}

} // namespace kerf::tune
