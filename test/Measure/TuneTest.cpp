#include "lib/Measure/Tune/Output.h"
#include "lib/Measure/Tune/Ranking.h"
#include <gmock/gmock.h>

using namespace llvm;
using namespace kerf;
using namespace kerf::tune;
using testing::ElementsAre;

namespace {

Record recordOf(const std::vector<std::vector<double>> &Samples,
                bool Maximize = false) {
  Record R{.What = {.Metric = "(.*)", .Maximize = Maximize}};
  for (const std::vector<double> &Each : Samples)
    R.Results.push_back({Status::Built, "", Each});
  return R;
}

TEST(Define, KeepsCommasInBracketsAndQuotes) {
  EXPECT_THAT(cantFail(parseDefine("X= 1'000, f(1,2),\"a,b\" ,','")).Values,
              ElementsAre("1'000", "f(1,2)", "\"a,b\"", "','"));
  for (const char *Bad : {"X", "X=", "X=1,,2", "X=1,1", "1X=1", "X=(1", "X=)("})
    EXPECT_TRUE(errorToBool(parseDefine(Bad).takeError())) << Bad;
}

TEST(Estimate, LeavesOutAsManySamplesAsTheConfidenceAllows) {
  const Estimate OfFive = estimate({5, 1, 4, 2, 3});
  EXPECT_EQ(std::tuple(OfFive.Low, OfFive.Median, OfFive.High),
            std::tuple(1, 3, 5));
  const Estimate OfTen = estimate({1, 2, 3, 4, 5, 6, 7, 8, 9, 100});
  EXPECT_EQ(std::tuple(OfTen.Low, OfTen.Median, OfTen.High),
            std::tuple(2, 5.5, 9));
}

TEST(Ranking, NeedsAClearGap) {
  EXPECT_FALSE(rankResults(recordOf({{10, 11, 12}, {9, 10, 11}})).HasWinner);
  EXPECT_FALSE(
      rankResults(recordOf({{1000, 1000, 1000}, {999, 999, 999}})).HasWinner);
  const Ranking Clear =
      rankResults(recordOf({{10, 11, 12}, {5, 6, 7}, {4, 5.5, 6}}));
  EXPECT_TRUE(Clear.HasWinner);
  EXPECT_EQ(Clear.Leader, 2U);
  EXPECT_THAT(Clear.Tied, ElementsAre(1));
  EXPECT_EQ(Clear.Estimates[2]->Ratio, 2);
  EXPECT_EQ(rankResults(recordOf({{10, 11, 12}, {5, 6, 7}}, true)).Leader, 0U);
}

TEST(Output, TakesTheLastMetricAndNoHalfOfANumber) {
  const OutputReader Reader =
      cantFail(OutputReader::create({.Metric = R"(t=(\S+))"}));
  EXPECT_EQ(Reader.metric("t=1\r\nx t=+2.5e1ms\r\n"), 25);
  EXPECT_EQ(Reader.metric("t=1,234"), std::nullopt);
  EXPECT_EQ(Reader.metric("t=nan"), std::nullopt);
  EXPECT_EQ(Reader.comparable("/a/b t=1 sum=3", "/a/b"),
            "{dir} {metric} sum=3\n");
}

TEST(Output, ComparesNumbersWithinTheTolerance) {
  const OutputReader Reader = cantFail(
      OutputReader::create({.Tolerance = 1e-3, .AbsoluteTolerance = 1e-9}));
  EXPECT_FALSE(Reader.difference("e =  9.9999 J, 0", "e = 10.0001 J, -1e-12"));
  EXPECT_TRUE(Reader.difference("e = 1", "e = 1.01"));
  EXPECT_TRUE(Reader.difference("e = 1", "e = nan"));
  EXPECT_TRUE(Reader.difference("hash a100000", "hash a100001"));
  EXPECT_EQ(Reader.difference("a\nb\n", "a\n"), "nothing in place of 'b'");
}

} // namespace
