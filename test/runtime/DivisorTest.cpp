#include <kerf/specialize.hpp>

#include <gtest/gtest.h>
#include <limits>
#include <rapidcheck.h>

namespace {

template <class T> constexpr T least = std::numeric_limits<T>::min();
template <class T> constexpr T most = std::numeric_limits<T>::max();

/// The quotient is the one number that leaves a remainder below the divisor and
/// of the dividend's sign. That is checked without a division, which is slow.
template <class T> void check_every_pair() {
  for (int d = least<T>; d <= most<T>; ++d) {
    if (d == 0)
      continue;
    const kerf::divisor<T> quick(static_cast<T>(d));
    unsigned wrong = 0;
    for (int x = least<T>; x <= most<T>; ++x) {
      const int rest = static_cast<T>(x) % quick;
      wrong += static_cast<unsigned>(x < 0 ? -rest : rest) >=
               static_cast<unsigned>(d < 0 ? -d : d);
      wrong += static_cast<T>(x) / quick * d + rest != x;
    }
    ASSERT_EQ(wrong, 0U) << "by " << d;
  }
}

TEST(Divisor, IsExactForEveryPairOf16Bits) {
  check_every_pair<std::uint16_t>();
  check_every_pair<std::int16_t>();
}

/// Numbers of every length, and those next to a power of two.
template <class T> T any_number() {
  const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
  const int shift = *rc::gen::resize(100, rc::gen::inRange(0, 64));
  const std::uint64_t near = (std::uint64_t{1} << shift) + bits % 3 - 1;
  return static_cast<T>(
      *rc::gen::element(bits >> shift, ~(bits >> shift), near, 0 - near));
}

template <class U, class T, class Wide = T> void check_random_pairs() {
  using Result = decltype(U{} / T{1});
  using Quick = kerf::divisor<T, Wide>;
  static_assert(std::is_same_v<decltype(U{} / Quick(1)), Result>);
  static_assert(std::is_same_v<decltype(U{} % Quick(1)), Result>);
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 100; ++round) {
      const T d = any_number<T>();
      const U any = any_number<U>();
      if (d == 0)
        continue;
      // a wrong multiplier shows first just below a large multiple.
      const auto multiple =
          static_cast<U>(most<U> - most<U> % static_cast<Result>(d));
      for (const U x :
           {any, least<U>, most<U>, multiple, static_cast<U>(multiple - 1)}) {
        const auto left = static_cast<Result>(x),
                   right = static_cast<Result>(d);
        if (std::is_signed_v<Result> && left == least<Result> &&
            right == Result(-1))
          continue;
        RC_ASSERT(x / Quick(d) == left / right);
        RC_ASSERT(x % Quick(d) == left % right);
      }
    }
  }));
}

TEST(Divisor, IsExactAt32Bits) {
  check_random_pairs<std::int32_t, std::int32_t>();
  check_random_pairs<std::uint32_t, std::uint32_t>();
}

TEST(Divisor, IsExactAt64Bits) {
  check_random_pairs<std::int64_t, std::int64_t>();
  check_random_pairs<std::uint64_t, std::uint64_t>();
}

TEST(Divisor, FollowsTheUsualConversions) {
  check_random_pairs<unsigned, int>();
  check_random_pairs<int, unsigned>();
  check_random_pairs<std::size_t, int>();
  check_random_pairs<std::size_t, int, long long>();
  check_random_pairs<long, unsigned, long long>();
  check_random_pairs<unsigned, long>();
  check_random_pairs<unsigned, short, int>();
  check_random_pairs<short, unsigned short>();
  check_random_pairs<unsigned short, short>();
}

TEST(Divisor, HoldsZeroAndAssignsThroughCompoundOperators) {
  EXPECT_EQ(kerf::divisor<int>(0).value(), 0);
  int x = -47;
  x /= kerf::divisor<int>(4);
  EXPECT_EQ(x, -11);
  x %= kerf::divisor<int>(-4);
  EXPECT_EQ(x, -3);
}

} // namespace
