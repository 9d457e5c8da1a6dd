#include <kerf/specialize.hpp>

#include <gtest/gtest.h>
#include <limits>
#include <rapidcheck.h>

namespace {

template <class T> constexpr T Least = std::numeric_limits<T>::min();
template <class T> constexpr T Most = std::numeric_limits<T>::max();

/// The quotient is the one number that leaves a remainder below the divisor and
/// of the dividend's sign. That is checked without a division, which is slow.
template <class T> void checkEveryPair() {
  for (int D = Least<T>; D <= Most<T>; ++D) {
    if (D == 0)
      continue;
    const kerf::divisor<T> Quick(static_cast<T>(D));
    unsigned Wrong = 0;
    for (int X = Least<T>; X <= Most<T>; ++X) {
      const int Rest = static_cast<T>(X) % Quick;
      Wrong += static_cast<unsigned>(X < 0 ? -Rest : Rest) >=
               static_cast<unsigned>(D < 0 ? -D : D);
      Wrong += static_cast<T>(X) / Quick * D + Rest != X;
    }
    ASSERT_EQ(Wrong, 0U) << "by " << D;
  }
}

TEST(Divisor, IsExactForEveryPairOf16Bits) {
  checkEveryPair<std::uint16_t>();
  checkEveryPair<std::int16_t>();
}

/// Numbers of every length, and those next to a power of two.
template <class T> T anyNumber() {
  const auto Bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
  const int Shift = *rc::gen::resize(100, rc::gen::inRange(0, 64));
  const std::uint64_t Near = (std::uint64_t{1} << Shift) + Bits % 3 - 1;
  return static_cast<T>(
      *rc::gen::element(Bits >> Shift, ~(Bits >> Shift), Near, 0 - Near));
}

template <class U, class T, class Wide = T> void checkRandomPairs() {
  using Result = decltype(U{} / T{1});
  using Quick = kerf::divisor<T, Wide>;
  static_assert(std::is_same_v<decltype(U{} / Quick(1)), Result>);
  static_assert(std::is_same_v<decltype(U{} % Quick(1)), Result>);
  EXPECT_TRUE(rc::check([] {
    for (int Round = 0; Round < 100; ++Round) {
      const T D = anyNumber<T>();
      const U Any = anyNumber<U>();
      if (D == 0)
        continue;
      // A wrong multiplier shows first just below a large multiple.
      const auto Multiple =
          static_cast<U>(Most<U> - Most<U> % static_cast<Result>(D));
      for (const U X :
           {Any, Least<U>, Most<U>, Multiple, static_cast<U>(Multiple - 1)}) {
        const auto Left = static_cast<Result>(X),
                   Right = static_cast<Result>(D);
        if (std::is_signed_v<Result> && Left == Least<Result> &&
            Right == Result(-1))
          continue;
        RC_ASSERT(X / Quick(D) == Left / Right);
        RC_ASSERT(X % Quick(D) == Left % Right);
      }
    }
  }));
}

TEST(Divisor, IsExactAt32Bits) {
  checkRandomPairs<std::int32_t, std::int32_t>();
  checkRandomPairs<std::uint32_t, std::uint32_t>();
}

TEST(Divisor, IsExactAt64Bits) {
  checkRandomPairs<std::int64_t, std::int64_t>();
  checkRandomPairs<std::uint64_t, std::uint64_t>();
}

TEST(Divisor, FollowsTheUsualConversions) {
  checkRandomPairs<unsigned, int>();
  checkRandomPairs<int, unsigned>();
  checkRandomPairs<std::size_t, int>();
  checkRandomPairs<std::size_t, int, long long>();
  checkRandomPairs<long, unsigned, long long>();
  checkRandomPairs<unsigned, long>();
  checkRandomPairs<unsigned, short, int>();
  checkRandomPairs<short, unsigned short>();
  checkRandomPairs<unsigned short, short>();
}

TEST(Divisor, HoldsZeroAndAssignsThroughCompoundOperators) {
  EXPECT_EQ(kerf::divisor<int>(0).value(), 0);
  int X = -47;
  X /= kerf::divisor<int>(4);
  EXPECT_EQ(X, -11);
  X %= kerf::divisor<int>(-4);
  EXPECT_EQ(X, -3);
}

} // namespace
