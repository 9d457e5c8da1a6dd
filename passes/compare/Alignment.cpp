#include "passes/compare/Alignment.h"
#include "passes/compare/Likeness.h"

namespace kerf::compare {

using Step = Outline::Step;

double likenessOf(const Step &One, const Step &Other) {
  // An atomic may stand for a sum, or for any other write.
  const bool AreAkin = One.Does == Other.Does ||
                       (std::max(One.Does, Other.Does) == Step::Atomic &&
                        std::min(One.Does, Other.Does) != Step::Clear);
  return AreAkin ? likenessOf(One.Value, Other.Value) : 0;
}

/// Takes the best of \p Scored whose two indices are both still free.
static void
matchBest(std::vector<std::tuple<double, unsigned, unsigned>> Scored,
          std::vector<unsigned> &Twins) {
  std::ranges::stable_sort(Scored, std::greater(),
                           [](const auto &Each) { return std::get<0>(Each); });
  DenseSet<unsigned> Taken(llvm::from_range, Twins);
  for (const auto &[Score, Own, Other] : Scored)
    if (Twins[Own - 1] == 0 && Taken.insert(Other).second)
      Twins[Own - 1] = Other;
}

Alignment::Alignment(const Outline &Own, const Outline &Other)
    : Steps(Own.Steps.size()), Arrays(Own.Arrays.size()),
      Loops(Own.Loops.size()) {
  constexpr size_t MostSteps = 1024;
  constexpr double Least = 0.5;
  const ArrayRef<Step> Left = ArrayRef(Own.Steps).take_front(MostSteps),
                       Right = ArrayRef(Other.Steps).take_front(MostSteps);
  const auto KeysOf = [](const Outline &Code) {
    return map_to_vector(Code.Arrays, [](const Outline::Array &Each) {
      return keyOf(Each.Name);
    });
  };
  const auto OwnKeys = KeysOf(Own), OtherKeys = KeysOf(Other);
  const auto MatchSteps =
      [&](function_ref<double(const Step &, const Step &)> ScoreOf) {
        std::vector<std::tuple<double, unsigned, unsigned>> Scored;
        for (const auto [I, One] : enumerate(Left))
          for (const auto [J, Twin] : enumerate(Right))
            if (const double Score = ScoreOf(One, Twin); Score >= Least)
              // Ports mostly keep the order.
              Scored.emplace_back(Score -
                                      0.1 * std::abs(1.0 * I / Left.size() -
                                                     1.0 * J / Right.size()),
                                  I + 1, J + 1);
        matchBest(std::move(Scored), Steps);
      };
  const auto MatchByVotes = [&](unsigned Step::*Part,
                                std::vector<unsigned> &Twins) {
    std::map<std::pair<unsigned, unsigned>, double> Votes;
    for (const auto [One, Twin] : zip(Own.Steps, Steps))
      if (Twin && One.*Part && Other.Steps[Twin - 1].*Part)
        ++Votes[{One.*Part, Other.Steps[Twin - 1].*Part}];
    std::vector<std::tuple<double, unsigned, unsigned>> Scored;
    for (const auto &[Both, Count] : Votes)
      Scored.emplace_back(Count, Both.first, Both.second);
    matchBest(std::move(Scored), Twins);
  };

  // One clear is like any other, so the other steps tell which array is which.
  MatchSteps([&](const Step &One, const Step &Twin) {
    if (One.Does == Step::Clear || Twin.Does == Step::Clear)
      return 0.0;
    const bool AreArrays = One.Target && Twin.Target;
    const bool IsSameName =
        AreArrays && OwnKeys[One.Target - 1] == OtherKeys[Twin.Target - 1];
    const bool IsSameSpace = AreArrays
                                 ? Own.Arrays[One.Target - 1].IsScratch ==
                                       Other.Arrays[Twin.Target - 1].IsScratch
                                 : One.Target == Twin.Target;
    return likenessOf(One, Twin) +
           (IsSameName && One.Does == Twin.Does ? Least
            : IsSameName                        ? 0.3
                                                : 0) +
           (IsSameSpace ? 0.05 : 0);
  });
  MatchByVotes(&Step::Target, Arrays);
  MatchSteps([&](const Step &One, const Step &Twin) {
    if (One.Does != Step::Clear || Twin.Does != Step::Clear)
      return 0.0;
    if (Arrays[One.Target - 1] || is_contained(Arrays, Twin.Target))
      return Arrays[One.Target - 1] == Twin.Target ? 2.0 : 0.0;
    return likenessOf(One, Twin) +
           (OwnKeys[One.Target - 1] == OtherKeys[Twin.Target - 1] ? Least : 0);
  });
  MatchByVotes(&Step::Target, Arrays);
  MatchByVotes(&Step::Within, Loops);
}

} // namespace kerf::compare
