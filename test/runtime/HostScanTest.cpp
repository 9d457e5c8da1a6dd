#include "Scans.h"
#include "Structs.h"

#include <gtest/gtest.h>
#include <omp.h>

namespace {

/// The exclusive scan is in place, and the inclusive one is not.
template <class T, class Where, class Size, class Op>
bool matches_standard(Where where, Size size, kerf::rows shape, Op op) {
  const auto in = random_values<T>(shape.count * shape.length);
  const T init(5);
  Answer<T> ours{std::vector<T>(in.size(), init), in,
                 std::vector<T>(shape.count, T(9))};
  kerf::inclusive_scan_n(where, in.data(), size, ours.inclusive.data(), op);
  kerf::exclusive_scan_n(where, ours.exclusive.data(), size,
                         ours.exclusive.data(), init, op, ours.totals.data());
  return ours == standard_answer(in, shape, init, op);
}

template <class T, class Op = kerf::plus> void expect_standard_results() {
  for (std::size_t n = 0; n <= 70; ++n)
    ASSERT_TRUE(matches_standard<T>(kerf::seq, n, {1, n}, Op())) << n;

  constexpr std::size_t piece = kerf::detail::piece_size<T>;
  omp_set_num_threads(3);
  for (const std::size_t n : {std::size_t{0}, 2 * piece, 2 * piece + 1,
                              3 * piece - 1, 3 * piece, 7 * piece + 1})
    ASSERT_TRUE(matches_standard<T>(kerf::par, n, {1, n}, Op())) << n;

  for (const kerf::rows size : {kerf::rows(0, 3), {3, 0}, {5, 1}, {7, 37}})
    ASSERT_TRUE(matches_standard<T>(kerf::par, size, size, Op()))
        << size.count << " by " << size.length;
}

TEST(HostScan, SumsInt32) { expect_standard_results<std::int32_t>(); }
TEST(HostScan, SumsUint64) { expect_standard_results<std::uint64_t>(); }
TEST(HostScan, SumsFloat) { expect_standard_results<float>(); }
TEST(HostScan, SumsDouble) { expect_standard_results<double, std::plus<>>(); }
TEST(HostScan, KeepsTheOrderOfOperands) {
  expect_standard_results<Affine<std::uint32_t, 1>, Compose>();
}

/// The scans above only reach the widest vectors that this CPU has.
template <class T, std::size_t Bytes> void expect_width_sums() {
  using Vectors = kerf::detail::simd<T, Bytes>;
  constexpr std::size_t n = 96;
  const auto in = random_values<T>(n);
  Answer<T> ours{in, in, {5}};
  T sum = 0;
  T reduced = 9;
  Vectors::template scan<false>(in.data(), n, ours.inclusive.data(), sum);
  Vectors::template scan<true>(in.data(), n, ours.exclusive.data(),
                               ours.totals[0]);
  Vectors::reduce(in.data(), n, reduced);
  EXPECT_TRUE(ours == standard_answer(in, {1, n}, T(5), kerf::plus()) &&
              reduced == sum)
      << Bytes;
}

TEST(HostScan, SumsAtEveryWidthOfVector) {
  expect_width_sums<float, 16>();
  expect_width_sums<float, 32>();
  expect_width_sums<float, 64>();
  expect_width_sums<std::int64_t, 16>();
  expect_width_sums<std::int64_t, 32>();
  expect_width_sums<std::int64_t, 64>();
}

TEST(HostScan, RoundsTheSameOnAnyNumberOfThreads) {
  auto in = random_values<float>(500'000);
  for (float &value : in)
    value /= 3;
  auto few = in;
  auto many = in;
  omp_set_num_threads(1);
  kerf::inclusive_scan_n(kerf::par, in.data(), in.size(), few.data());
  omp_set_num_threads(3);
  kerf::inclusive_scan_n(kerf::par, many.data(), in.size(), many.data());
  EXPECT_TRUE(few == many);
}

TEST(HostScan, ComputesInTheTypeOfTheOutput) {
  const std::vector<std::uint8_t> in(3, 200);
  std::vector<int> out(3);
  int total = 0;
  kerf::inclusive_scan_n(kerf::seq, in.begin(), 3, out.begin(), kerf::plus(), 1,
                         &total);
  EXPECT_TRUE(out == std::vector<int>({201, 401, 601}) && total == 601);
}

TEST(HostScan, TakesASlice) {
  kerf::vector<Seeded, 4> seeds(6);
  const auto weights = seeds.data().slice(&Seeded::weight);
  kerf::exclusive_scan_n(kerf::seq, weights, 6, weights, 0);
  EXPECT_EQ(seeds[5].weight, 35);
}

TEST(HostScan, HasNoTotalOfNothing) {
  int total = 9;
  kerf::inclusive_scan_n(kerf::seq, &total, 0, &total, kerf::plus(), {},
                         &total);
  EXPECT_EQ(total, 9);
}

TEST(HostScan, RefusesASizeThatOverflows) {
  int data[] = {1, 2};
  EXPECT_THROW(kerf::inclusive_scan_n(kerf::seq, data, -1, data),
               std::length_error);
  EXPECT_THROW(kerf::inclusive_scan_n(kerf::par, data,
                                      kerf::rows(1ULL << 32, 1ULL << 32), data),
               std::length_error);
  EXPECT_EQ(data[1], 2);
}

} // namespace
