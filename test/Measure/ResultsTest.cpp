#include "lib/Build/Scratch.h"
#include "lib/Measure/ExpectedText.h"
#include "lib/Measure/Trials/ExpectedData.h"
#include "lib/Measure/Trials/Judge.h"
#include <gmock/gmock.h>

using namespace kerf;
using namespace kerf::trials;
using testing::ElementsAre;

namespace {

ExpectedText learn(StringRef First, StringRef Second) {
  return {{linesOf(First), linesOf(Second)}, {}};
}

bool accepts(const ExpectedText &Wanted, StringRef Output) {
  return !Wanted.difference(linesOf(Output));
}

TEST(ExpectedText, LeavesOutATimeAndKeepsTheRestOfItsLine) {
  const ExpectedText Wanted =
      learn("sum 42 in 1.3 ms PASS\nend", "sum 42 in 1.9 ms PASS\nend");
  EXPECT_THAT(Wanted.varyingLines(), ElementsAre("sum 42 in * ms PASS"));
  EXPECT_TRUE(accepts(Wanted, "sum 42 in  800 us PASS\nend\n"));
  for (const char *Wrong :
       {"sum 43 in 1.3 ms PASS\nend", "sum 42 in 1.3 ms FAIL\nend",
        "sum 42 in 1.3 ms PASS", "sum 42 in 1.3 ms PASS\nend\nmore",
        "sum 42.0 in 1.3 ms PASS\nend"})
    EXPECT_FALSE(accepts(Wanted, Wrong)) << Wrong;
}

TEST(ExpectedText, TellsLongIntegersApart) {
  EXPECT_FALSE(
      accepts(learn("18446744073709551001 1 s", "18446744073709551001 2 s"),
              "18446744073709551002 1 s"));
}

TEST(ExpectedText, StillComparesWhatVariesByRounding) {
  const ExpectedText Wanted = learn("e 1.0000001", "e 1.0000002");
  EXPECT_THAT(Wanted.varyingLines(), ElementsAre("e ~1.0000001"));
  EXPECT_TRUE(accepts(Wanted, "e 1.0000007"));
  EXPECT_FALSE(accepts(Wanted, "e 1.001"));
  EXPECT_TRUE(accepts(learn("pid 700001", "pid 700002"), "pid 700950"));
}

TEST(ExpectedText, AllowsForRanksThatPrintInAnyOrder) {
  const ExpectedText Wanted =
      learn("rank 0: 5\nrank 1: 9\nt 1", "rank 1: 9\nrank 0: 5\nt 2");
  EXPECT_TRUE(accepts(Wanted, "t 7\nrank 1: 9\nrank 0: 5"));
  EXPECT_FALSE(accepts(Wanted, "rank 0: 9\nrank 1: 5\nt 1"));
}

TEST(ExpectedText, AllowsForLinesThatAreSortedByTime) {
  const ExpectedText Wanted = learn("1.0 us old 7\n2.0 us new 8\nend",
                                    "1.5 us old 7\n2.5 us new 8\nend");
  EXPECT_TRUE(accepts(Wanted, "0.5 us new 8\n1.1 us old 7\nend"));
  EXPECT_FALSE(accepts(Wanted, "0.5 us new 7\n1.1 us old 8\nend"));
  EXPECT_FALSE(accepts(Wanted, "0.5 us old 7\n1.1 us old 7\nend"));
}

TEST(Objection, LetsOnlyALayoutDropTheUpkeepOfAView) {
  const auto Objects = [](Change::Kind Is, const std::string &Dropped) {
    Plan What;
    What.Changes.emplace_back().Is = Is;
    What.Trials.resize(2);
    What.Trials[1].Candidates = {{0}};
    trials::Run Original, Tried;
    Original.Kernels[Dropped].Launches = 1;
    Tried.Trial = 1;
    return !objectionTo(Tried, What, Original).empty();
  };
  EXPECT_FALSE(Objects(Change::Kind::Layout, "Kokkos::View::destruction [p]"));
  EXPECT_TRUE(Objects(Change::Kind::Tuning, "Kokkos::View::destruction [p]"));
  EXPECT_TRUE(Objects(Change::Kind::Layout, "push"));
}

class ExpectedDataTest : public testing::Test {
protected:
  /// 1,000 numbers, of which one is \p Times what it should be.
  template <typename Real>
  Data series(size_t Changed = 0, double Times = 1, bool IsReversed = false) {
    std::vector<Real> All;
    for (const size_t Index : seq<size_t>(1000))
      All.push_back(std::sqrt(Index + 2.0) * (Index == Changed ? Times : 1));
    if (IsReversed)
      std::ranges::reverse(All);
    const StringRef Bytes(reinterpret_cast<const char *>(All.data()),
                          All.size() * sizeof(Real));
    const std::string Name = std::to_string(++Count);
    cantFail(Folder.write(Name, Bytes));
    Data Made{digestOf(Bytes), Folder.path(Name)};
    Made.Summary.Kept = Bytes.size();
    return Made;
  }

  Scratch Folder = cantFail(Scratch::create());
  unsigned Count = 0;
};

TEST_F(ExpectedDataTest, NeedsEqualBitsUnlessThereIsATolerance) {
  const ExpectedData Wanted({series<double>(), series<double>()});
  const Data Near = series<double>(5, 1 + 1e-12);
  EXPECT_FALSE(Wanted.accepts(Near, 0, false));
  EXPECT_TRUE(Wanted.accepts(Near, 1e-9, false));
  EXPECT_FALSE(Wanted.accepts(series<double>(5, 1.01), 1e-9, false));
}

TEST_F(ExpectedDataTest, SeesAWrongFloatInEitherHalfOfADouble) {
  const ExpectedData Wanted({series<float>(), series<float>()});
  for (const size_t Index : {500, 501})
    EXPECT_FALSE(Wanted.accepts(series<float>(Index, 2), 1e-3, false)) << Index;
}

TEST_F(ExpectedDataTest, LearnsRoundingAndOrder) {
  const ExpectedData Rounded({series<float>(), series<float>(7, 1 + 1e-6)});
  EXPECT_EQ(Rounded.How, ExpectedData::Match::Rounded);
  EXPECT_TRUE(Rounded.accepts(series<float>(9, 1 + 2e-6), 0, false));
  EXPECT_FALSE(Rounded.accepts(series<float>(9, 1.01), 0, false));
  const ExpectedData Shuffled({series<float>(), series<float>(0, 1, true)});
  EXPECT_EQ(Shuffled.How, ExpectedData::Match::AnyOrder);
  EXPECT_FALSE(Shuffled.accepts(series<float>(9, 2), 0, false));
  EXPECT_EQ(ExpectedData({series<float>(), series<float>(7, 9)}).How,
            ExpectedData::Match::Free);
}

TEST_F(ExpectedDataTest, AllowsAnotherOrderOnlyForANewLayout) {
  const ExpectedData Wanted({series<double>(), series<double>()});
  EXPECT_FALSE(Wanted.accepts(series<double>(0, 1, true), 0, false));
  EXPECT_TRUE(Wanted.accepts(series<double>(0, 1, true), 0, true));
  EXPECT_FALSE(Wanted.accepts(series<double>(3, 2, true), 0, true));
}

} // namespace
