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
constexpr auto seen = [](auto... choices) {
  return std::vector<long>{kerf::value_or<decltype(choices)>(99L)...};
};

TEST(Specialize, ChoosesAVersionForEachValue) {
  const auto run = [](int a, long b) {
    return kerf::specialize(kerf::among<0, -1>(a), kerf::among<4>(b), seen);
  };
  EXPECT_EQ(run(0, 4), (std::vector<long>{0, 4}));
  EXPECT_EQ(run(-1, 5), (std::vector<long>{-1, 99}));
  EXPECT_EQ(run(4, 0), (std::vector<long>{99, 99}));
}

TEST(Specialize, TakesTheGeneralVersionIfOffOrUnknown) {
  EXPECT_EQ(kerf::specialize(kerf::among_if<false, 4>(4), seen)[0], 99);
  EXPECT_EQ(kerf::specialize(kerf::among<0>(std::optional<int>()), seen)[0],
            99);
  EXPECT_EQ(kerf::specialize(kerf::among<0>(std::optional(0)), seen)[0], 0);
}

TEST(TableDeathTest, RefusesOtherValues) {
  static constexpr float table[2][2] = {{1, 2}, {3, 4}};
  const float same[] = {1, 2, 3}, other[] = {1, 2, 5};
  EXPECT_EQ(kerf::set_bytes(table, same, sizeof same), table);
  EXPECT_DEATH(kerf::set_bytes(table, other, sizeof other),
               "hard-codes 3, which cannot be set to 5");
}

} // namespace
