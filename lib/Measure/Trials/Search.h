// Decides what to build next, and what has won. Each answer follows from the
// plan and the results so far, so a search goes on from wherever it stopped.
//
// First each group of changes is tried, the hottest first. A group that
// mattered is split, a layout that won gets other lane counts, and winners for
// one kernel are stacked. The last trial holds just the winners.

#ifndef KERF_LIB_MEASURE_TRIALS_SEARCH_H
#define KERF_LIB_MEASURE_TRIALS_SEARCH_H

#include "lib/Measure/Trials/Measurements.h"

namespace kerf::trials {

/// Of two times, one that is less than this much longer ties with the other.
constexpr double TieShare = 0.02;

class Search {
public:
  Search(const Plan &What, const Measurements &Made);

  /// The candidates for the next build; none if nothing is left, or all else
  /// waits for results.
  std::vector<Candidate> next() const;
  /// The winners as one candidate, unless a trial holds just them already.
  std::vector<Candidate> last() const;
  bool hasWinner() const { return !Winners.empty(); }

  /// The best trial that has not failed its confirmation. With
  /// \p TakesPassengers, it may also hold candidates that did not gain.
  std::optional<unsigned> best(bool TakesPassengers) const;
  /// The best of those that were confirmed.
  std::optional<unsigned> confirmed() const;

private:
  struct Knowledge {
    /// Null while it has none.
    const Outcome *First = nullptr;
    bool IsPending = false;
    /// The fewest candidates of a trial of it that failed; 0 if none did.
    size_t FailedAmong = 0;
  };
  struct Contender {
    Candidate Changes;
    double Saving = 0;
    double After = 0;
    unsigned Trial = 0;
  };

  bool isOpen(const Candidate &Some) const;
  bool overlap(const Candidate &A, const Candidate &B) const;
  const Contender *smallestOfBest(ArrayRef<Contender> All) const;
  std::optional<Contender> asWhole(const TrialResult &Result,
                                   bool TakesPassengers) const;
  std::vector<Contender> choose() const;
  std::vector<Candidate> groups() const;
  void addFollowUps(std::vector<Candidate> &Wanted) const;
  std::vector<Candidate> stacks() const;
  std::vector<Candidate> pack(std::vector<Candidate> Wanted) const;

  const Plan &What;
  const Measurements &Made;
  std::map<Candidate, Knowledge> Known;
  std::vector<Contender> Winners;
};

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_SEARCH_H
