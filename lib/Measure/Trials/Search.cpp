#include "lib/Measure/Trials/Search.h"
#include "llvm/ADT/SetOperations.h"

namespace kerf::trials {

using Verdict = Outcome::Verdict;

Search::Search(const Plan &What, const Measurements &Made)
    : What(What), Made(Made) {
  for (const auto [Number, Built] : enumerate(What.Trials)) {
    const TrialResult *Result = Made.resultOf(Number);
    const bool HasFailed =
        !Built.Failure.empty() || (Result && !Result->Failure.empty());
    for (const auto [Index, Changes] : enumerate(Built.Candidates)) {
      Knowledge &Own = Known[Changes];
      if (HasFailed)
        Own.FailedAmong =
            std::min(Built.Candidates.size(),
                     Own.FailedAmong ? Own.FailedAmong : SIZE_MAX);
      else if (!Result)
        Own.IsPending = true;
      else if (!Own.First)
        Own.First = &Result->Outcomes[Index];
    }
  }
  // What failed or did not hold by itself is out.
  for (const TrialResult &Result : Made.Results)
    if (const auto &All = What.Trials[Result.Trial].Candidates;
        All.size() == 1 && Result.Confirmed && !Result.Confirmed->Doubt.empty())
      Known[All.front()] = {.FailedAmong = 1};
  for (const auto &[Changes, Own] : Known)
    if (Own.First && Own.First->Is == Verdict::Faster && Own.FailedAmong != 1)
      Winners.push_back(
          {Changes, Own.First->saving(), Own.First->Times.After.Median});
  std::ranges::stable_sort(Winners, std::greater(), &Contender::Saving);
}

bool Search::isOpen(const Candidate &Some) const {
  const auto Own = Known.find(Some);
  return !Some.empty() &&
         !What.anyOf(
             Some, [](const Change &Each) { return !Each.Obstacle.empty(); }) &&
         (Own == Known.end() || (!Own->second.First && !Own->second.IsPending &&
                                 Own->second.FailedAmong > 1));
}

bool Search::overlap(const Candidate &A, const Candidate &B) const {
  const Families Left = What.kernelsOf(A), Right = What.kernelsOf(B);
  return Left.empty() || Right.empty() || llvm::set_intersects(Left, Right);
}

const Search::Contender *Search::smallestOfBest(ArrayRef<Contender> All) const {
  if (All.empty())
    return nullptr;
  const Contender &Top = *std::ranges::max_element(All, {}, &Contender::Saving);
  const Contender *Best = &Top;
  for (const Contender &Each : All)
    if (Each.Saving >= Top.Saving - TieShare * Top.After &&
        What.sizeOf(Each.Changes) < What.sizeOf(Best->Changes))
      Best = &Each;
  return Best;
}

std::vector<Search::Contender> Search::choose() const {
  std::vector<Contender> Chosen, Left = Winners;
  while (const Contender *Best = smallestOfBest(Left)) {
    const Candidate &Taken = Chosen.emplace_back(*Best).Changes;
    std::erase_if(Left, [&](const Contender &Each) {
      return overlap(Each.Changes, Taken);
    });
  }
  return Chosen;
}

std::vector<Candidate> Search::groups() const {
  MapVector<StringRef, Candidate> Groups;
  for (const auto [Index, Each] : enumerate(What.Changes))
    if (Each.Variant == 0 && Each.Obstacle.empty())
      Groups[Each.Group].insert(Index);
  std::vector<Candidate> All;
  append_range(All, make_second_range(Groups));
  return All;
}

void Search::addFollowUps(std::vector<Candidate> &Wanted) const {
  constexpr size_t MostSingled = 3;
  for (const auto &[Changes, Own] : Known) {
    Wanted.push_back(Changes);
    const Change &First = What.Changes[*Changes.begin()];
    const bool IsOneGroup = !What.anyOf(
        Changes, [&](const Change &Each) { return Each.Group != First.Group; });
    // One of its changes may hide the gain of another, or be of no use.
    const bool HasLost =
        Own.FailedAmong == 1 || (Own.First && Own.First->Is == Verdict::Slower);
    const bool HasWon = Own.First && Own.First->Is == Verdict::Faster;
    if (!IsOneGroup || First.Variant != 0 || !(HasLost || HasWon))
      continue;
    if (Changes.size() <= MostSingled) {
      for (const unsigned Index : Changes)
        Wanted.push_back({Index});
    } else if (Own.FailedAmong == 1) {
      const auto Middle = std::next(Changes.begin(), Changes.size() / 2);
      Wanted.emplace_back(Changes.begin(), Middle);
      Wanted.emplace_back(Middle, Changes.end());
    }
  }
}

std::vector<Candidate> Search::stacks() const {
  std::vector<Candidate> Wanted;
  const std::vector<Contender> Chosen = choose();
  const auto SharesSubject = [&](const Candidate &Some, const Change &With) {
    return !With.Subject.empty() && What.anyOf(Some, [&](const Change &Each) {
      return Each.Subject == With.Subject;
    });
  };
  for (const Contender &Other : Winners) {
    // The variants of a winner come first, as long as it is the best of its
    // kind.
    const bool IsOutdone = any_of(Winners, [&](const Contender &Better) {
      return Better.Saving > Other.Saving &&
             What.anyOf(Better.Changes, [&](const Change &Each) {
               return SharesSubject(Other.Changes, Each);
             });
    });
    if (IsOutdone)
      continue;
    std::map<unsigned, Candidate> Variants;
    for (const auto [Index, Each] : enumerate(What.Changes))
      if (Each.Variant != 0 && SharesSubject(Other.Changes, Each))
        Variants[Each.Variant].insert(Index);
    for (const Candidate &Each : make_second_range(Variants))
      if (Each.size() == Other.Changes.size())
        Wanted.push_back(Each);
  }
  if (any_of(Wanted, std::bind_front(&Search::isOpen, this)))
    return Wanted;
  for (const Contender &Other : Winners) {
    Candidate Stack;
    for (const Contender &Each : Chosen)
      if (overlap(Each.Changes, Other.Changes))
        Stack.insert(Each.Changes.begin(), Each.Changes.end());
    const auto Excludes = [&](const Change &Each) {
      return SharesSubject(Stack, Each);
    };
    if (llvm::set_intersects(Stack, Other.Changes) ||
        What.anyOf(Other.Changes, Excludes))
      continue;
    llvm::set_union(Stack, Other.Changes);
    Wanted.push_back(std::move(Stack));
  }
  return Wanted;
}

std::vector<Candidate> Search::pack(std::vector<Candidate> Wanted) const {
  std::erase_if(Wanted, [&](const Candidate &Each) { return !isOpen(Each); });
  std::ranges::stable_sort(Wanted, std::greater(), [&](const Candidate &Each) {
    return What.Changes[*Each.begin()].Share;
  });
  std::vector<Candidate> Packed;
  size_t Room = SIZE_MAX;
  for (const Candidate &Each : Wanted) {
    // After a trial has failed, halves of it show which candidate is to blame.
    const auto Own = Known.find(Each);
    const size_t Most = std::min(
        Room, Own == Known.end() ? SIZE_MAX : Own->second.FailedAmong / 2);
    if (Packed.size() < Most && none_of(Packed, [&](const Candidate &Other) {
          return overlap(Each, Other);
        })) {
      Packed.push_back(Each);
      Room = Most;
    }
  }
  return Packed;
}

std::vector<Candidate> Search::next() const {
  constexpr size_t MostTrials = 30;
  std::vector<Candidate> Next;
  if (What.Trials.size() < MostTrials) {
    std::vector<Candidate> Wanted = groups();
    addFollowUps(Wanted);
    Next = pack(std::move(Wanted));
    if (Next.empty())
      Next = pack(stacks());
  }
  const bool IsPending =
      any_of(make_second_range(Known), std::mem_fn(&Knowledge::IsPending));
  return Next.empty() && !IsPending ? last() : Next;
}

std::vector<Candidate> Search::last() const {
  Candidate All;
  for (const Contender &Each : choose())
    All.insert(Each.Changes.begin(), Each.Changes.end());
  if (All.empty() || any_of(What.Trials, [&](const Trial &Built) {
        return Built.changes() == All;
      }))
    return {};
  return {All};
}

/// The times by which a confirmed trial was judged.
static const Comparison &decisive(const TrialResult &Result) {
  const Confirmation &Held = *Result.Confirmed;
  return Held.AllKernels &&
                 none_of(Result.Outcomes, std::mem_fn(&Outcome::IsWallTime))
             ? *Held.AllKernels
             : Held.Wall;
}

std::optional<Search::Contender> Search::asWhole(const TrialResult &Result,
                                                 bool TakesPassengers) const {
  const auto Gains = [](const Outcome &Each) {
    return Each.Is == Verdict::Faster;
  };
  if (!Result.Failure.empty() ||
      (Result.Confirmed && !Result.Confirmed->Doubt.empty()) ||
      none_of(Result.Outcomes, Gains) ||
      !(TakesPassengers || all_of(Result.Outcomes, Gains)))
    return std::nullopt;
  Contender Whole{What.Trials[Result.Trial].changes(), 0, 0, Result.Trial};
  for (const Outcome &Each : Result.Outcomes) {
    Whole.Saving += Gains(Each) ? Each.saving() : std::min(Each.saving(), 0.0);
    Whole.After += Each.Times.After.Median;
  }
  // Where whole runs fell well short of that, a runner-up may be the better.
  constexpr double Shortfall = 0.05;
  if (Result.Confirmed) {
    const Comparison &Held = decisive(Result);
    const double Saving = Held.Before.Median * (1 - 1 / Held.Ratio.Median);
    if (Saving < Whole.Saving - Shortfall * Whole.After)
      Whole.Saving = Saving;
  }
  return Whole.Saving > 0 ? std::optional(Whole) : std::nullopt;
}

std::optional<unsigned> Search::best(bool TakesPassengers) const {
  std::vector<Contender> All;
  for (const TrialResult &Result : Made.Results)
    if (const std::optional<Contender> Whole = asWhole(Result, TakesPassengers))
      All.push_back(*Whole);
  const Contender *Best = smallestOfBest(All);
  return Best ? std::optional(Best->Trial) : std::nullopt;
}

std::optional<unsigned> Search::confirmed() const {
  // Tasks of an array may have run on different cards, so shares are compared.
  std::vector<Contender> All;
  for (const TrialResult &Result : Made.Results)
    if (const auto &Held = Result.Confirmed; Held && Held->Doubt.empty()) {
      const double Left = 1 / decisive(Result).Ratio.Median;
      All.push_back(
          {What.Trials[Result.Trial].changes(), 1 - Left, Left, Result.Trial});
    }
  const Contender *Best = smallestOfBest(All);
  return Best ? std::optional(Best->Trial) : std::nullopt;
}

} // namespace kerf::trials
