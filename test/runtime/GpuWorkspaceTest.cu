// The device scan under everything that could upset its workspace.
#include "Gpu.h"
#include "Scans.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <list>
#include <thread>

// Scans of these types, one for each kernel, have 16 epochs, and so room for 8
// tiles.
template <> inline constexpr unsigned kerf::detail::epoch_bits<char32_t> = 4;
template <>
inline constexpr unsigned kerf::detail::epoch_bits<std::uint16_t> = 4;

namespace {

template <class T> std::vector<T> summed(std::vector<T> values, int times = 1) {
  while (times-- != 0)
    std::inclusive_scan(values.begin(), values.end(), values.begin(),
                        kerf::plus());
  return values;
}

TEST(Workspace, IsOneLaunchThatAGraphCanReplay) {
  const auto values = random_values<unsigned>(1'000'003);
  const DeviceArray<unsigned> data(values);
  kerf::scan_workspace<unsigned> workspace(values.size());
  const Stream stream;
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 2; ++i)
    kerf::inclusive_scan_n(workspace.on(stream), data.data(), values.size(),
                           data.data());
  check(cudaStreamEndCapture(stream, &graph));
  std::size_t nodes = 0;
  check(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 2U);

  cudaGraphExec_t replay = nullptr;
  check(cudaGraphInstantiate(&replay, graph));
  for (int i = 0; i < 10; ++i)
    check(cudaGraphLaunch(replay, stream));
  EXPECT_TRUE(data.fetch() == summed(values, 20));
  check(cudaGraphExecDestroy(replay));
  check(cudaGraphDestroy(graph));
}

TEST(Workspace, ServesOneOfSeveralStreams) {
  struct Lane {
    explicit Lane(std::size_t n)
        : values(random_values<unsigned>(n)), data(values), workspace(n) {}
    std::vector<unsigned> values;
    DeviceArray<unsigned> data;
    kerf::scan_workspace<unsigned> workspace;
    Stream stream;
  } lanes[] = {Lane(5'000), Lane(300'001), Lane(700'000), Lane(2'000'003)};
  for (int i = 0; i < 20; ++i)
    for (Lane &lane : lanes)
      kerf::inclusive_scan_n(lane.workspace.on(lane.stream), lane.data.data(),
                             lane.values.size(), lane.data.data());
  for (const Lane &lane : lanes)
    EXPECT_TRUE(lane.data.fetch() == summed(lane.values, 20));
}

/// A long scan comes every 16th time, and so always in the same epoch. Short
/// ones, which do not overwrite its states, come between.
template <class T> void expect_to_survive_wraps() {
  const std::size_t tile = kerf::detail::tiling<T>::for_size(1).tile_size();
  kerf::scan_workspace<T> workspace(8 * tile);
  const DeviceArray<T> other(random_values<T>(7 * tile));
  for (std::size_t round = 0; round < 50; ++round) {
    const auto values = random_values<T>(8 * tile - round);
    const DeviceArray<T> data(values);
    kerf::inclusive_scan_n(workspace.on(), data.data(), values.size(),
                           data.data());
    ASSERT_TRUE(data.fetch() == summed(values)) << round;
    for (int i = 0; i < 15; ++i)
      kerf::inclusive_scan_n(workspace.on(), other.data(), 7 * tile,
                             other.data());
  }
}

TEST(Workspace, SurvivesTheWrapOfItsEpoch) {
  expect_to_survive_wraps<std::uint16_t>();
  expect_to_survive_wraps<char32_t>();
}

/// Whether a workspace for n elements has the states that their scan uses.
template <std::size_t Bytes> constexpr bool has_states_for_every_size() {
  using T = std::array<char, Bytes>;
  using Long = kerf::detail::tiling<T>;
  using Short = kerf::detail::short_tiling<T>;
  for (std::size_t n = Short::shortest; n < 1U << 27; n += n / 16 + 1) {
    const std::size_t packets = n / kerf::detail::packet_items<T>;
    if (Long::for_size(n).tiles(n) > Long::most_tiles(n) ||
        (Short::is_possible && n <= Short::longest &&
         Short::for_packets(packets).tiles(packets) > Long::most_tiles(n)))
      return false;
  }
  return true;
}
static_assert(has_states_for_every_size<1>() &&
              has_states_for_every_size<4>() &&
              has_states_for_every_size<5>() &&
              has_states_for_every_size<12>() &&
              has_states_for_every_size<16>() &&
              has_states_for_every_size<200>());

TEST(WorkspaceMisuse, LeavesTheDataAsItWas) {
  const auto values = random_values<unsigned>(10'000);
  const DeviceArray<unsigned> array(values);
  unsigned *const data = array.data();
  kerf::scan_workspace<unsigned> workspace(9'999);
  EXPECT_THROW(kerf::inclusive_scan_n(workspace.on(), data, 10'000, data),
               std::length_error);
  EXPECT_THROW(kerf::inclusive_scan_n(workspace.on(), data, -1, data),
               std::length_error);
  EXPECT_THROW(kerf::inclusive_scan_n(kerf::gpu(), data,
                                      kerf::rows(1ULL << 32, 1ULL << 32), data),
               std::length_error);
  EXPECT_THROW(kerf::scan_workspace<unsigned>().on(), std::invalid_argument);
  EXPECT_THROW(kerf::scan_workspace<unsigned>{SIZE_MAX}, std::length_error);

  EXPECT_TRUE(array.fetch() == values);

  workspace = kerf::scan_workspace<unsigned>(10'000);
  kerf::inclusive_scan_n(workspace.on(), data, 10'000, data);
  EXPECT_TRUE(array.fetch() == summed(values));
}

TEST(WorkspaceMisuseDeathTest, StopsAtASizeBeyondItsBound) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto scan_and_leave = [](int n) {
    const DeviceArray<int> data(std::vector<int>(10'000)),
        size(std::vector<int>{n});
    kerf::scan_workspace<int> workspace(10'000);
    kerf::inclusive_scan_n(workspace.on(), data.data(),
                           kerf::device_size(size.data(), 9'000), data.data());
    std::_Exit(cudaDeviceSynchronize() == cudaErrorAssert);
  };
  for (const int n : {9'001, -1})
    EXPECT_EXIT(scan_and_leave(n), testing::ExitedWithCode(1),
                "device_size is within its bound");
}

__global__ void linger(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

/// An array that is scanned in place, many times over.
struct Summand {
  explicit Summand(std::size_t n)
      : values(random_values<unsigned>(n)), data(values) {}

  template <class Where> void scan(const Where &where) {
    kerf::inclusive_scan_n(where, data.data(), values.size(), data.data());
  }
  bool was_scanned(int times) const {
    return data.fetch() == summed(values, times);
  }

  std::vector<unsigned> values;
  DeviceArray<unsigned> data;
};

// Long enough for all that follows it to be queued, and then to start at once.
constexpr long long hold_cycles = 20'000'000;

TEST(Workspace, ServesTwoStreamsAtOnce) {
  Summand arrays[] = {Summand(900'001), Summand(300'007)};
  kerf::scan_workspace<unsigned> workspace(900'001);
  const Stream streams[2];
  for (const Stream &stream : streams)
    linger<<<1, 1, 0, stream>>>(hold_cycles);
  for (int i = 0; i < 100; ++i)
    arrays[i % 2].scan(workspace.on(streams[i % 2]));
  EXPECT_TRUE(arrays[0].was_scanned(50) && arrays[1].was_scanned(50));
}

TEST(KeptWorkspace, ServesTwoGraphsOfOneStream) {
  Summand arrays[] = {Summand(900'001), Summand(300'007)};
  const Stream captured, streams[2];
  // The second round takes what the graphs of the first have given back.
  for (int round = 1; round <= 2; ++round) {
    cudaGraphExec_t replays[2];
    arrays[0].scan(kerf::kept_workspace(captured));
    arrays[1].scan(kerf::kept_workspace(captured));
    check(cudaStreamSynchronize(captured));
    for (int i = 0; i < 2; ++i) {
      cudaGraph_t graph = nullptr;
      check(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
      arrays[i].scan(kerf::kept_workspace(captured));
      check(cudaStreamEndCapture(captured, &graph));
      check(cudaGraphInstantiate(&replays[i], graph));
      check(cudaGraphDestroy(graph));
    }
    for (const Stream &stream : streams)
      linger<<<1, 1, 0, stream>>>(hold_cycles);
    for (int i = 0; i < 40; ++i)
      check(cudaGraphLaunch(replays[i % 2], streams[i % 2]));
    for (cudaGraphExec_t replay : replays)
      check(cudaGraphExecDestroy(replay));
    EXPECT_TRUE(arrays[0].was_scanned(21 * round) &&
                arrays[1].was_scanned(21 * round));
  }
}

TEST(KeptWorkspace, ServesStreamsThatAreDestroyedWhileBusy) {
  std::list<Summand> arrays;
  for (int i = 0; i < 4; ++i)
    arrays.emplace_back(300'007 + 100'000 * i);
  for (Summand &array : arrays) {
    const Stream stream;
    linger<<<1, 1, 0, stream>>>(hold_cycles);
    for (int i = 0; i < 30; ++i)
      array.scan(kerf::kept_workspace(stream));
  }
  for (const Summand &array : arrays)
    EXPECT_TRUE(array.was_scanned(30));
}

TEST(KeptWorkspace, ServesThreadsWithEverNewStreams) {
  std::list<Summand> arrays;
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&array = arrays.emplace_back(20'011)] {
      for (int k = 0; k < 150; ++k) {
        const Stream stream;
        array.scan(kerf::kept_workspace(stream));
        check(cudaStreamSynchronize(stream));
        array.scan(kerf::kept_workspace(cudaStreamPerThread));
        check(cudaStreamSynchronize(cudaStreamPerThread));
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  for (const Summand &array : arrays)
    EXPECT_TRUE(array.was_scanned(300));
}

__device__ std::uint8_t noise(std::size_t i) {
  return i * 0x9E3779B97F4A7C15 >> 56;
}

struct WriteNoise {
  std::uint8_t *data;

  __device__ bool operator()(std::size_t i) const {
    data[i] = noise(i);
    return true;
  }
};

struct SumsNoise {
  const std::uint8_t *data;

  __device__ bool operator()(std::size_t i) const {
    return data[i] ==
           static_cast<std::uint8_t>((i ? data[i - 1] : 0) + noise(i));
  }
};

TEST(GpuLarge, ScansBeyond32Bits) {
  constexpr std::size_t n = (std::size_t{1} << 32) + 1'234'567;
  if (!has_free_memory(n + (1 << 30)))
    GTEST_SKIP() << "too little device memory";
  const DeviceArray<std::uint8_t> array(n);
  holds_everywhere(n, WriteNoise{array.data()});
  kerf::scan_workspace<std::uint8_t> workspace(n);
  kerf::inclusive_scan_n(workspace.on(), array.data(), n, array.data());
  EXPECT_TRUE(holds_everywhere(n, SumsNoise{array.data()}));
}

/// Its blocks hold their places for uneven times, and load the memory.
__global__ void compete(unsigned *data, unsigned n) {
  for (unsigned round = 0; round <= blockIdx.x % 8; ++round)
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += gridDim.x * blockDim.x)
      data[i] = data[i] * 3 + round;
}

/// For the scan of a window, given the exclusive sums of the whole array.
struct SumsWindow {
  const unsigned *before;
  const unsigned *out;

  __device__ bool operator()(std::size_t i) const {
    return out[i] == before[i + 1] - before[0];
  }
};

TEST(GpuLarge, ScansAHundredThousandTimesBesideAnotherKernel) {
  constexpr int burst = 20;
  constexpr int max_log = 23;
  constexpr std::size_t longest = 1 << max_log;
  const auto values = random_values<unsigned>(2 * longest);
  const DeviceArray<unsigned> in(values);
  const DeviceArray<unsigned> before(
      standard_answer(values, {1, values.size()}, 0U, kerf::plus()).exclusive);
  const DeviceArray<unsigned> out(burst * longest);
  const DeviceArray<unsigned> rivals(values);
  const DeviceArray<unsigned> wrong(std::vector<unsigned>{0});
  kerf::scan_workspace<unsigned> workspace(longest);
  const Stream stream;
  const Stream rival_stream;

  std::mt19937 random(4);
  std::uniform_real_distribution<double> log_size(0, max_log);
  for (int done = 0; done < 100'000; done += burst) {
    compete<<<64 << random() % 4, 512, 0, rival_stream>>>(rivals.data(),
                                                          longest);
    std::size_t starts[burst];
    std::size_t sizes[burst];
    for (int i = 0; i < burst; ++i) {
      sizes[i] = static_cast<std::size_t>(std::exp2(log_size(random)));
      // Half of the windows are aligned.
      starts[i] = random() % longest & (i % 2 ? ~0U : ~3U);
      kerf::inclusive_scan_n(workspace.on(stream), in.data() + starts[i],
                             sizes[i], out.data() + i * longest);
    }
    for (int i = 0; i < burst; ++i)
      count_wrong<<<256, 256, 0, stream>>>(
          sizes[i],
          SumsWindow{before.data() + starts[i], out.data() + i * longest},
          wrong.data());
    check(cudaGetLastError());
  }
  EXPECT_EQ(wrong.fetch()[0], 0U);
}

} // namespace
