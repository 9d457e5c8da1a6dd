// What makes one of two twins do more than the other.

#ifndef KERF_PASSES_COMPARE_DIFFERENCES_H
#define KERF_PASSES_COMPARE_DIFFERENCES_H

#include "passes/compare/Pairing.h"

namespace kerf::compare {

/// One twin, as the rules see it.
struct Side {
  const Port &In;
  const Routine &Whole;
  /// The instance that is compared.
  const Outline &Code;
};

/// Collects findings on the side that does more.
class Differences {
public:
  Differences(Side More, Side Less, std::vector<Finding> &Into)
      : More(More), Less(Less), Into(Into) {}

  /// \p Does follows the title of More, and \p Instead that of Less.
  Finding &add(const FileRange &Where, const Twine &Does,
               const FileRange &There, const Twine &Instead,
               Level Severity = Level::Warning);
  /// Whether a finding stands on that line of code already.
  bool covers(const FileRange &Where) const;

  const Side More, Less;

private:
  std::vector<Finding> &Into;
};

// The rules, a file each.
void compareCode(Differences &Out);
void compareLaunches(Differences &Out);
void compareFindings(Differences &Out);
void compareFlags(Differences &Out);

struct ComparedPair {
  Pair Both;
  /// The instances that are most alike.
  std::array<const Outline *, 2> Code;
  std::vector<Finding> Findings;
  /// With --evidence, for a side on a GPU: its figures, and its instructions by
  /// opcode.
  std::array<Figures, 2> Compiled, Mix;
};

ComparedPair comparePair(const Port &Left, const Port &Right, Pair Both);

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_DIFFERENCES_H
