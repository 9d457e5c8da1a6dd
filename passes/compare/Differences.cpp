#include "passes/compare/Differences.h"

namespace kerf::compare {

Finding &Differences::add(const FileRange &Where, const Twine &Does,
                          const FileRange &There, const Twine &Instead,
                          Level Severity) {
  Finding &Made = Into.emplace_back(Finding{
      PortDifference.str(),
      Severity,
      Where,
      (More.Code.Title + " " + Does).str(),
      {{There,
        ("in the other port, " + Less.Code.Title + " " + Instead).str()}}});
  Made.Id.Function = More.Code.Names.front();
  return Made;
}

bool Differences::covers(const FileRange &Where) const {
  return any_of(Into, [&](const Finding &Found) {
    return Found.Where.File == Where.File && Found.Where.Begin <= Where.End &&
           Where.Begin <= Found.Where.End;
  });
}

ComparedPair comparePair(const Port &Left, const Port &Right, Pair Both) {
  // A template's instances for float and for double are no difference, if the
  // twin has both too.
  std::optional<ComparedPair> Best;
  std::pair<double, ptrdiff_t> BestRank;
  for (const Outline &One : Both[0]->Instances)
    for (const Outline &Other : Both[1]->Instances) {
      ComparedPair Made{Both, {&One, &Other}};
      const std::array<Side, 2> Sides = {Side{Left, *Both[0], One},
                                         Side{Right, *Both[1], Other}};
      for (const unsigned More : {0, 1}) {
        Differences Out(Sides[More], Sides[1 - More], Made.Findings);
        for (const auto Rule :
             {compareCode, compareLaunches, compareFindings, compareFlags})
          Rule(Out);
      }
      const std::pair Rank(likenessOf(One, Other), -std::ssize(Made.Findings));
      if (!Best || std::tie(Rank.second, Rank.first) >
                       std::tie(BestRank.second, BestRank.first)) {
        Best = std::move(Made);
        BestRank = Rank;
      }
    }
  return std::move(Best).value_or(ComparedPair());
}

} // namespace kerf::compare
