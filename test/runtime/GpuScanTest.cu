// The scans' results, at each level.
#include "Gpu.h"
#include "Scans.h"
#include "Structs.h"

#include <gtest/gtest.h>

namespace {

using Map = Affine<std::uint32_t, 1>;

/// The arrays of one comparison with the standard library. The inclusive scan
/// goes from `in` to `inclusive`, and the exclusive one is in place.
template <class T, class Op> struct Trial {
  Trial(kerf::rows shape, std::size_t skip = 0)
      : size(shape), values(random_values<T>(shape.count * shape.length)),
        in(values, skip),
        inclusive(std::vector<T>(values.size(), init), 2 * skip),
        exclusive(values, skip), totals(std::vector<T>(shape.count, T(9))) {}

  template <class Where, class Size> bool scans(const Where &where, Size n) {
    kerf::inclusive_scan_n(where, in.data(), n, inclusive.data(), Op());
    kerf::exclusive_scan_n(where, exclusive.data(), n, exclusive.data(), init,
                           Op(), totals.data());
    return is_right();
  }

  bool is_right() const {
    check(cudaGetLastError());
    return Answer<T>{inclusive.fetch(), exclusive.fetch(), totals.fetch()} ==
           standard_answer(values, size, init, Op());
  }

  const T init{5};
  kerf::rows size;
  std::vector<T> values;
  DeviceArray<T> in, inclusive, exclusive, totals;
};

/// Around a packet, a warp and a tile, and the steps between sizes of tile.
template <class T> std::vector<std::size_t> scan_sizes() {
  using Tiling = kerf::detail::tiling<T>;
  const std::size_t small = Tiling::small().tile_size();
  const std::size_t medium = Tiling::medium().tile_size();
  const std::size_t large = Tiling::large().tile_size();
  using Short = kerf::detail::short_tiling<T>;
  std::vector<std::size_t> sizes;
  for (const std::size_t edge :
       {std::size_t{1}, std::size_t{4}, Short::shortest, std::size_t{32}, small,
        2 * small, medium, 3 * medium, Tiling::most_small_tiles * small,
        33 * medium})
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  if (Short::is_possible)
    sizes.insert(sizes.end(),
                 {Short::longest / 2 + 9, Short::longest, Short::longest + 1});
  sizes.insert(sizes.end(), {Tiling::most_medium_tiles * medium,
                             200 * large + 1, 400 * large + 1});
  return sizes;
}

template <class T, class Op = kerf::plus> void expect_standard_results() {
  const auto sizes = scan_sizes<T>();
  kerf::scan_workspace<T> workspace(sizes.back());
  for (const std::size_t n : sizes)
    for (const std::size_t skip : {0, 1, 3})
      ASSERT_TRUE((Trial<T, Op>({1, n}, skip).scans(workspace.on(), n)))
          << n << " after " << skip;
}

TEST(DeviceScan, SumsBytes) { expect_standard_results<std::uint8_t>(); }
TEST(DeviceScan, SumsInt32) { expect_standard_results<std::int32_t>(); }
TEST(DeviceScan, SumsDouble) { expect_standard_results<double>(); }
TEST(DeviceScan, ComposesOddSizes) {
  expect_standard_results<Affine<std::uint8_t, 1>, Compose>();
}
TEST(DeviceScan, ComposesInRegisters) {
  expect_standard_results<Affine<std::uint16_t>, Compose>();
  expect_standard_results<Map, Compose>();
}
TEST(DeviceScan, ComposesLargeElements) {
  expect_standard_results<Affine<std::uint64_t, 15>, Compose>();
}

/// Such elements can lie so that no packet is aligned.
TEST(DeviceScan, TakesAnyAlignmentThatItsTypeAllows) {
  using Pair = Affine<std::uint32_t>;
  for (const std::size_t n : {50'001, 1'000'003})
    for (const std::size_t skip : {1, 2, 3}) {
      const auto values = random_values<Pair>(n);
      const auto *words = values.front().word;
      const DeviceArray<std::uint32_t> array({words, words + 2 * n}, skip);
      auto *const pairs = reinterpret_cast<Pair *>(array.data());
      kerf::inclusive_scan_n(kerf::kept_workspace(), pairs, n, pairs,
                             Compose());
      const auto right = standard_answer(values, {1, n}, Pair(5), Compose());
      EXPECT_EQ(std::memcmp(array.fetch().data(), right.inclusive.data(),
                            n * sizeof(Pair)),
                0)
          << n << " after " << skip;
    }
}

TEST(DeviceScan, ReadsItsSizeOnTheDevice) {
  constexpr int bound = 3'000'000;
  kerf::scan_workspace<Map> workspace(bound);
  for (const int n : {0, 1, 70'000, bound, 5'000}) {
    const DeviceArray<int> size(std::vector<int>{n});
    ASSERT_TRUE(
        (Trial<Map, Compose>(kerf::rows(1, n))
             .scans(workspace.on(), kerf::device_size(size.data(), bound))))
        << n;
  }
  EXPECT_NO_THROW(workspace.check());
}

TEST(DeviceScan, WidensASlice) {
  constexpr std::size_t n = 10'000;
  kerf::device_vector<Seeded> seeds(n);
  const DeviceArray<std::int64_t> out(n);
  kerf::scan_workspace<std::int64_t> workspace(n);
  kerf::inclusive_scan_n(workspace.on(), seeds.data().slice(&Seeded::weight), n,
                         out.data(), kerf::plus(), INT32_MAX);
  const auto sums = out.fetch();
  for (std::size_t i = 0; i < n; ++i)
    ASSERT_EQ(sums[i], INT32_MAX + 7 * static_cast<std::int64_t>(i + 1));
}

TEST(BatchedScan, ScansEachRowByItself) {
  for (const std::size_t count : {0, 1, 33, 300})
    for (const std::size_t length :
         {0, 1, 3, 4, 5, 31, 32, 33, 128, 129, 1000}) {
      const kerf::rows size(count, length);
      ASSERT_TRUE((Trial<Map, Compose>(size, 1).scans(kerf::gpu(), size)))
          << count << " by " << length;
    }
}

enum class Level { warp, block };

/// Every thread asks for the total.
__global__ void __launch_bounds__(1024)
    scan_values(Level level, const Map *in, Map *inclusive, Map *exclusive,
                Map *totals) {
  const unsigned i = kerf::detail::block_thread();
  if (level == Level::warp) {
    inclusive[i] = kerf::warp_inclusive_scan(in[i], Compose());
    exclusive[i] =
        kerf::warp_exclusive_scan(in[i], Map(5), Compose(), totals + i);
  } else {
    inclusive[i] = kerf::block_inclusive_scan(in[i], Compose());
    exclusive[i] =
        kerf::block_exclusive_scan(in[i], Map(5), Compose(), totals + i);
  }
}

const dim3 block_shapes[] = {1, 31, 32, 33, 64, 100, 1000, 1024, {5, 7, 3}};

void expect_value_scans(Level level) {
  for (const dim3 shape : block_shapes) {
    const std::size_t n = shape.x * shape.y * shape.z;
    const auto values = random_values<Map>(n);
    const DeviceArray<Map> in(values), inclusive(n), exclusive(n), totals(n);
    scan_values<<<1, shape>>>(level, in.data(), inclusive.data(),
                              exclusive.data(), totals.data());
    check(cudaGetLastError());

    Answer<Map> expected;
    const std::size_t group = level == Level::warp ? 32 : n;
    for (std::size_t start = 0; start < n; start += group) {
      const std::size_t length = std::min(group, n - start);
      const std::vector<Map> part(&values[start], &values[start] + length);
      const auto answer = standard_answer(part, {1, length}, Map(5), Compose());
      for (std::size_t i = 0; i < length; ++i) {
        expected.inclusive.push_back(answer.inclusive[i]);
        expected.exclusive.push_back(answer.exclusive[i]);
        expected.totals.push_back(answer.totals[0]);
      }
    }
    ASSERT_TRUE((Answer<Map>{inclusive.fetch(), exclusive.fetch(),
                             totals.fetch()} == expected))
        << n;
  }
}

TEST(WarpScan, TakesWholeAndShortWarps) { expect_value_scans(Level::warp); }
TEST(BlockScan, TakesAnyShapeOfBlock) { expect_value_scans(Level::block); }

/// Has no barrier of its own: the scans promise all that it needs.
__global__ void __launch_bounds__(1024)
    scan_ranges(const Map *in, unsigned n, Map *inclusive, Map *exclusive,
                Map *total) {
  extern __shared__ std::uint32_t words[];
  auto *shared = reinterpret_cast<Map *>(words);
  const unsigned threads = kerf::detail::block_threads();
  const unsigned thread = kerf::detail::block_thread();
  for (unsigned i = thread; i < n; i += threads)
    shared[i] = in[i];
  Map sum(9);
  kerf::block_exclusive_scan_n(shared, n, shared, Map(5), Compose(), &sum);
  for (unsigned i = thread; i < n; i += threads)
    exclusive[i] = shared[i];
  if (thread == threads / 2)
    *total = sum;
  kerf::block_inclusive_scan_n(in, n, inclusive, Compose());
}

TEST(BlockScan, TakesAnyLength) {
  for (const dim3 shape : block_shapes)
    for (const unsigned n : {0, 1, 4, 127, 128, 129, 256, 3001}) {
      const Trial<Map, Compose> trial({1, n});
      scan_ranges<<<1, shape, n * sizeof(Map)>>>(
          trial.in.data(), n, trial.inclusive.data(), trial.exclusive.data(),
          trial.totals.data());
      ASSERT_TRUE(trial.is_right()) << n << " by " << shape.x;
    }
}

} // namespace
