#include "Gpu.h"
#include "Structs.h"

#include <gtest/gtest.h>

#include <numeric>

namespace {

template <class Memory, std::size_t Count>
std::vector<Particle> fetch(const kerf::vector<Particle, Count, Memory> &all) {
  check(cudaDeviceSynchronize());
  return plain(kerf::vector<Particle, Count>(all));
}

template <class> struct GpuVector : testing::Test {};
using Layouts = testing::Types<Lanes<kerf::aos>, Lanes<32>, Lanes<kerf::soa>>;
TYPED_TEST_SUITE(GpuVector, Layouts);

template <std::size_t Count>
__global__ void
copy_restricted(kerf::restrict_view<Particle, Count> to,
                kerf::restrict_view<const Particle, Count> from) {
  if (kerf::unpack(from))
    kerf::unpack(to)[threadIdx.x] = kerf::unpack(from)[threadIdx.x];
}

TYPED_TEST(GpuVector, TravelsAsARestrictedPointer) {
  auto model = particles(200);
  kerf::device_vector<Particle, TypeParam::value> all(model.begin(),
                                                      model.end());
  copy_restricted<TypeParam::value>
      <<<1, 64>>>(all.data() + 31, all.data() + 95);
  copy_restricted<TypeParam::value><<<1, 64>>>(all.data(), nullptr);
  std::copy_n(model.begin() + 95, 64, model.begin() + 31);
  EXPECT_TRUE(fetch(all) == model);
}

TYPED_TEST(GpuVector, GrowsAsTheStandardOne) {
  for (const std::size_t n : edge_sizes(TypeParam::value)) {
    auto model = particles(n);
    kerf::device_vector<Particle, TypeParam::value> ours(model.begin(),
                                                         model.end());
    const auto grow = [](auto &all) {
      all.push_back(particle(900));
      all.resize(all.size() + 2500, particle(901));
      all.resize(all.size() + 2);
    };
    grow(model);
    grow(ours);
    ASSERT_TRUE(fetch(ours) == model) << n;
  }
}

TYPED_TEST(GpuVector, TransfersAnyRange) {
  using Device = kerf::device_vector<Particle, TypeParam::value>;
  for (const std::size_t n : edge_sizes(TypeParam::value))
    for (const auto &[from, to] : {std::pair(0, 0), {3, 3}, {3, 30}}) {
      const auto source = particles(from + n, 500);
      auto expected = particles(to + n + 2);
      const kerf::vector<Particle, TypeParam::value> in(source.begin(),
                                                        source.end());
      Device out(expected.begin(), expected.end());
      kerf::transfer_n(kerf::gpu(), in.data() + from, n, out.data() + to);
      std::copy_n(source.begin() + from, n, expected.begin() + to);
      ASSERT_TRUE(fetch(out) == expected) << n << ": " << from << " to " << to;
    }
}

struct AddIndex {
  template <class Reference>
  __device__ void operator()(Reference p, std::size_t i) const {
    p.id += i;
  }
};

TYPED_TEST(GpuVector, IsVisitedOnceByEveryShapeOfLoop) {
  for (const std::size_t n : edge_sizes(TypeParam::value)) {
    auto expected = particles(n + 5);
    kerf::device_vector<Particle, TypeParam::value> all(expected.begin(),
                                                        expected.end());
    const auto first = all.data() + 3;
    kerf::for_each_n(kerf::gpu(), kerf::over_blocks, first, n, AddIndex());
    kerf::for_each_n(kerf::gpu(), kerf::over_lanes, first, n, AddIndex());
    kerf::for_each_n(kerf::gpu(), kerf::blocks_fastest, first, n, AddIndex());
    kerf::for_each_n(kerf::gpu(), first, n, AddIndex());
    for (std::size_t i = 0; i < n; ++i)
      expected[3 + i].id += 4 * i;
    ASSERT_TRUE(fetch(all) == expected) << n;
  }
}

__global__ void reverse_through_shared(kerf::view<Particle, 32> p) {
  __shared__ kerf::array<Particle, 40, 32> tile;
  tile[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 20)
    swap(tile[threadIdx.x], tile[39 - threadIdx.x]);
  __syncthreads();
  p[threadIdx.x] = tile[threadIdx.x];
  (p + threadIdx.x)->trail[1].y =
      static_cast<float>(p.slice(&Particle::id)[threadIdx.x]);
}

TEST(GpuView, WorksInAKernelInEveryMemory) {
  auto expected = particles(41);
  const kerf::vector<Particle, 4> host(expected.begin(), expected.end());
  std::reverse(expected.begin() + 1, expected.end());
  for (int i = 1; i <= 40; ++i)
    expected[i].trail[1].y = static_cast<float>(expected[i].id);

  const auto run = [&](auto all) {
    reverse_through_shared<<<1, 40>>>(all.data() + 1);
    check(cudaDeviceSynchronize());
    return plain(kerf::vector<Particle, kerf::soa>(all)) == expected;
  };
  EXPECT_TRUE(run(kerf::device_vector<Particle>(host)));
  EXPECT_TRUE(run(kerf::pinned_vector<Particle>(host)));
  EXPECT_TRUE(run(kerf::managed_vector<Particle>(host)));
}

template <class Word, int Count> struct Words {
  Word word[Count];

  bool operator==(const Words &other) const {
    return std::equal(word, word + Count, other.word);
  }
};
using Odd = Words<std::uint8_t, 3>;
using Wide = Words<std::uint32_t, 8>;
struct BeyondATile {
  Words<std::uint64_t, 190> whole;
  bool operator==(const BeyondATile &other) const {
    return whole == other.whole;
  }
};
KERF_FIELDS(Odd, word);
KERF_FIELDS(Wide, word);
KERF_FIELDS(BeyondATile, whole);

template <class T> std::vector<T> distinct(std::size_t n, std::size_t seed) {
  if constexpr (std::is_same_v<T, Particle>) {
    return particles(n, seed);
  } else {
    std::vector<T> values(n);
    auto *bytes = reinterpret_cast<std::uint8_t *>(values.data());
    for (std::size_t i = 0; i < n * sizeof(T); ++i)
      bytes[i] = static_cast<std::uint8_t>((seed + i) * 2654435761U >> 13);
    return values;
  }
}

/// From structs to lanes, on to other lanes, and back, each between guards.
template <class T, std::size_t Count>
void expect_round_trips(std::size_t tile) {
  for (const std::size_t n : {std::size_t{0}, std::size_t{1}, tile - 1, tile,
                              tile + 1, 2 * tile, 9 * tile + 33})
    for (const std::size_t skip : {0, 1}) {
      const auto source = distinct<T>(n, 500);
      auto expected = distinct<T>(n + 3, 0);
      const DeviceArray<T> in(source, skip);
      const DeviceArray<T> out(expected);
      kerf::device_vector<T, Count> split(expected.begin(), expected.end());
      kerf::device_vector<T, 8> other(n);
      kerf::copy_n(kerf::gpu(), in.data(), n, split.data() + skip);
      kerf::copy_n(kerf::gpu(), split.data() + skip, n, other.data());
      kerf::copy_n(kerf::gpu(), other.data(), n, out.data() + skip);

      std::copy_n(source.begin(), n, expected.begin() + skip);
      const kerf::vector<T, Count> middle(split);
      ASSERT_TRUE(std::vector<T>(middle.begin(), middle.end()) == expected)
          << n << " after " << skip;
      ASSERT_TRUE(out.fetch() == expected) << n << " after " << skip;
    }
}

TEST(GpuCopy, ConvertsAroundTheEdgesOfTiles) {
  using kerf::detail::struct_tile;
  expect_round_trips<Particle, 32>(struct_tile<Particle>::size);
  expect_round_trips<Odd, kerf::soa>(struct_tile<Odd>::size);
  expect_round_trips<Wide, 128>(struct_tile<Wide>::size);
  expect_round_trips<BeyondATile, 2>(32);
}

TEST(GpuCopy, CopiesPlainArrays) {
  const DeviceArray<Particle> in(particles(9));
  const DeviceArray<Particle> out(9);
  kerf::copy_n(kerf::gpu(), in.data(), 9, out.data());
  EXPECT_TRUE(out.fetch() == particles(9));
}

TEST(GpuVectorMisuse, LeavesTheElementsAndNoError) {
  const auto source = particles(40);
  kerf::device_vector<Particle> all(source.begin(), source.end());
  EXPECT_THROW(all.resize(std::size_t{1} << 40), std::bad_alloc);
  EXPECT_THROW(all.resize(SIZE_MAX), std::length_error);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_TRUE(fetch(all) == source);
}

struct Stamp {
  __device__ static std::uint8_t of(std::size_t i) { return i % 251; }

  __device__ void operator()(kerf::view<Odd, 32>::reference element,
                             std::size_t i) const {
    element.word[2] = of(i);
  }
};

struct IsStamped {
  const Odd *all;

  __device__ bool operator()(std::size_t i) const {
    return all[i].word[2] == Stamp::of(i);
  }
};

TEST(GpuLarge, LoopsAndConvertsBeyond32Bits) {
  constexpr std::size_t n = (std::size_t{1} << 32) + 12345;
  if (!has_free_memory(2 * n * sizeof(Odd) + (1 << 30)))
    GTEST_SKIP() << "too little device memory";
  kerf::device_vector<Odd> lanes(n);
  const DeviceArray<Odd> structs(n);
  kerf::for_each_n(kerf::gpu(), lanes.data(), n, Stamp());
  kerf::copy_n(kerf::gpu(), lanes.data(), n, structs.data());
  EXPECT_TRUE(holds_everywhere(n, IsStamped{structs.data()}));
}

} // namespace
