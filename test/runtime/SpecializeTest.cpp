#include <kerf/specialize.hpp>

#include <gtest/gtest.h>

namespace {

#define ON 1
#define EMPTY
#define OFF 0
static_assert(KERF_IS_ON(ON) == 1);
static_assert(KERF_IS_ON(EMPTY) == 1);
static_assert(KERF_IS_ON(OFF) == 0);
static_assert(KERF_IS_ON(NOT_DEFINED) == 0);

/// What a version makes of 99.
constexpr auto Seen = [](auto... Choices) {
  return std::vector<long>{kerf::value_or<decltype(Choices)>(99L)...};
};

TEST(Specialize, ChoosesAVersionForEachValue) {
  const auto Run = [](int A, long B) {
    return kerf::specialize(kerf::among<0, -1>(A), kerf::among<4>(B), Seen);
  };
  EXPECT_EQ(Run(0, 4), (std::vector<long>{0, 4}));
  EXPECT_EQ(Run(-1, 5), (std::vector<long>{-1, 99}));
  EXPECT_EQ(Run(4, 0), (std::vector<long>{99, 99}));
}

TEST(Specialize, TakesTheGeneralVersionIfOffOrUnknown) {
  EXPECT_EQ(kerf::specialize(kerf::among_if<false, 4>(4), Seen)[0], 99);
  EXPECT_EQ(kerf::specialize(kerf::among<0>(std::optional<int>()), Seen)[0],
            99);
  EXPECT_EQ(kerf::specialize(kerf::among<0>(std::optional(0)), Seen)[0], 0);
}

TEST(TableDeathTest, RefusesOtherValues) {
  static constexpr float Table[2][2] = {{1, 2}, {3, 4}};
  const float Same[] = {1, 2, 3}, Other[] = {1, 2, 5};
  EXPECT_EQ(kerf::set_bytes(Table, Same, sizeof Same), Table);
  EXPECT_DEATH(kerf::set_bytes(Table, Other, sizeof Other),
               "hard-codes 3, which cannot be set to 5");
}

} // namespace
