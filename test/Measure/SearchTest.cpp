#include "lib/Measure/Trials/Search.h"
#include "lib/Measure/Trials/Judge.h"
#include <gmock/gmock.h>

using namespace kerf;
using namespace kerf::trials;
using testing::ElementsAre;
using Verdict = Outcome::Verdict;

namespace {

Change changeTo(Families Kernels, std::string Group, std::string Subject = "",
                uint64_t Size = 10, unsigned Variant = 0) {
  return {.Kernels = std::move(Kernels),
          .Group = std::move(Group),
          .Subject = std::move(Subject),
          .Variant = Variant,
          .Size = Size};
}

/// Searches to the end. A candidate's kernels take a second each, and \p Left
/// says which part of that is left; with 0, its trial fails.
Candidate winnersOf(Plan &What, function_ref<double(const Candidate &)> Left) {
  Measurements Made;
  What.Trials.emplace_back();
  for (;;) {
    const std::vector<Candidate> Next = Search(What, Made).next();
    if (Next.empty())
      break;
    TrialResult &Result = Made.Results.emplace_back(
        TrialResult{static_cast<unsigned>(What.Trials.size())});
    What.Trials.push_back({Next});
    for (const Candidate &Each : Next) {
      const double Before = std::max<size_t>(What.kernelsOf(Each).size(), 1),
                   Part = Left(Each);
      if (Part == 0)
        Result.Failure = "it crashed";
      Result.Outcomes.push_back({Part < 0.97   ? Verdict::Faster
                                 : Part > 1.03 ? Verdict::Slower
                                               : Verdict::NoGain,
                                 {estimate(Before), estimate(Before * Part)}});
    }
  }
  const std::optional<unsigned> Best = Search(What, Made).best(false);
  return Best ? What.Trials[*Best].changes() : Candidate();
}

TEST(Search, TriesManyKernelsInOneBuildAndKeepsTheWinners) {
  Plan What{.Changes = {changeTo({"a"}, "1"), changeTo({"b"}, "2"),
                        changeTo({"c"}, "3")}};
  EXPECT_THAT(winnersOf(What,
                        [](const Candidate &Some) {
                          return Some.contains(1) ? 1.0 : 0.5;
                        }),
              ElementsAre(0, 2));
  EXPECT_EQ(What.Trials.size(), 3U);
}

TEST(Search, FindsTheCandidateThatMadeABuildFail) {
  Plan What;
  for (const char Kernel : StringRef("abcdefgh"))
    What.Changes.push_back(changeTo({{Kernel}}, {Kernel}));
  EXPECT_THAT(winnersOf(What,
                        [](const Candidate &Some) {
                          return Some.contains(5) ? 0 : 0.5;
                        }),
              ElementsAre(0, 1, 2, 3, 4, 6, 7));
  EXPECT_LE(What.Trials.size(), 9U);
}

TEST(Search, GivesATieToTheSmallerPatch) {
  Plan What{.Changes = {changeTo({"a"}, "1", "v", 100),
                        changeTo({"a"}, "2", "v", 20)}};
  EXPECT_THAT(winnersOf(What,
                        [](const Candidate &Some) {
                          return Some.contains(0) ? 0.5 : 0.505;
                        }),
              ElementsAre(1));
}

TEST(Search, StacksWinnersAndDropsAChangeOfNoUse) {
  Plan What{.Changes = {changeTo({"a"}, "fixes"), changeTo({"a"}, "fixes"),
                        changeTo({"a"}, "versions", "v")}};
  EXPECT_THAT(winnersOf(What,
                        [](const Candidate &Some) {
                          return (Some.contains(0) ? 0.5 : 1) *
                                 (Some.contains(2) ? 0.8 : 1);
                        }),
              ElementsAre(0, 2));
}

TEST(Search, TurnsToTheRunnerUpIfWholeRunsFallShort) {
  const Plan What{.Changes = {changeTo({"a"}, "1"), changeTo({"a"}, "2")},
                  .Trials = {{}, {{{0}}}, {{{1}}}}};
  const auto Screened = [](unsigned Trial, double After) {
    return TrialResult{
        Trial, "", {{Verdict::Faster, {estimate(1), estimate(After)}}}};
  };
  Measurements Made{.Results = {Screened(1, 0.7), Screened(2, 0.75)}};
  const auto BestAfter = [&](double After) {
    Made.Results[0].Confirmed = Confirmation{
        .AllKernels = {{estimate(1), estimate(After), estimate(1 / After)}}};
    return Search(What, Made).best(false);
  };
  EXPECT_EQ(BestAfter(0.72), 1U);
  EXPECT_EQ(BestAfter(0.9), 2U);
}

TEST(Search, TriesOtherLanesOnlyForALayoutThatWon) {
  const std::vector<Change> Lanes = {changeTo({}, "p", "p"),
                                     changeTo({}, "p", "p", 10, 1)};
  Plan Winning{.Changes = Lanes}, Losing{.Changes = Lanes};
  EXPECT_THAT(winnersOf(Winning,
                        [](const Candidate &Some) {
                          return Some.contains(0) ? 0.5 : 0.4;
                        }),
              ElementsAre(1));
  EXPECT_THAT(winnersOf(Losing, [](const Candidate &) { return 6; }),
              ElementsAre());
  EXPECT_EQ(Losing.Trials.size(), 2U);
}

/// Pairs of whole runs, with the ratios that the two functions give each.
std::optional<Confirmation> confirm(function_ref<double(unsigned)> Kernels,
                                    function_ref<double(unsigned)> Wall) {
  std::vector<Run> Runs;
  for (unsigned Pair = 0; Pair < 30; ++Pair) {
    Runs.push_back({0,
                    Run::Purpose::Confirm,
                    Wall(Pair),
                    false,
                    false,
                    {{"k", {Kernels(Pair)}}}});
    Runs.push_back({1, Run::Purpose::Confirm, 1, false, false, {{"k", {1}}}});
    if (auto Held =
            judgePairs({1, "", {Outcome{Verdict::Faster}}}, Runs, false))
      return Held;
  }
  return std::nullopt;
}

TEST(Statistics, TakesNoRunOfLuckForAGain) {
  // Each pair gains, but other work on the card could have done that.
  EXPECT_FALSE(isSurelyShorter({38.5, 56, 44, 41, 53}, {37.5, 40, 38, 39, 38}));
  EXPECT_TRUE(isSurelyShorter({41, 56, 44, 41, 53}, {37.5, 40, 38, 39, 38}));
  EXPECT_FALSE(isSurelyShorter({41, 56, 44}, {37.5, 40, 38}));
  EXPECT_TRUE(isSurelyShorter({41, 42, 43}, {20, 21, 22}));
  // One disturbed run does not hide a gain for long.
  EXPECT_TRUE(
      isSurelyShorter({20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20},
                      {10, 10, 30, 10, 10, 10, 10, 10, 10, 10, 10, 10}));
}

TEST(Judge, NeedsAGainInTheKernelsAndNoLossOnTheWall) {
  const auto Always = [](double Ratio) {
    return [=](unsigned) { return Ratio; };
  };
  const auto Noisy = [](unsigned Pair) { return Pair % 2 ? 0.8 : 1.4; };
  EXPECT_EQ(confirm(Always(1.5), Noisy)->Doubt, "");
  EXPECT_EQ(confirm(Always(1.5), Always(0.9))->Doubt,
            "whole runs were slower, at 0.90x");
  EXPECT_EQ(confirm(Always(1), Always(1.2))->Doubt,
            "the gain did not show in whole runs");
  EXPECT_EQ(confirm(Noisy, Always(1))->Doubt,
            "whole runs were too noisy to confirm the gain");
}

} // namespace
