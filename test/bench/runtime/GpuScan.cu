// The device scan against CUB and a copy.
#include "Cub.h"
#include "Device.h"
#include "Measure.h"

#include <kerf/scan.hpp>

namespace {

constexpr int max_log = 28;
constexpr std::size_t max_size = std::size_t{1} << max_log;
constexpr std::size_t scratch_bytes = 64 << 20;

/// The input is made of differences of these, so that every partial sum is
/// small and exact, in any order and any type.
__device__ int sum_before(std::size_t i) {
  return i * 0x9E3779B97F4A7C15 >> 44;
}

template <class T> __global__ void fill(T *in, std::size_t n) {
  if (const std::size_t i = thread_index(); i < n)
    in[i] = static_cast<T>(sum_before(i + 1) - sum_before(i));
}

template <class T>
__global__ void verify(const T *out, std::size_t n, std::size_t row_length,
                       int *wrong) {
  const std::size_t i = thread_index();
  if (i < n && out[i] != static_cast<T>(sum_before(i + 1) -
                                        sum_before(i - i % row_length)))
    *wrong = 1;
}

std::string cub_name(int version) {
  return "CUB " + std::to_string(version / 100'000) + "." +
         std::to_string(version / 100 % 1000);
}

std::vector<std::string> cub_names() {
  return {cub_name(Cub<CubCopy::toolkit>::version()),
#ifdef OTHER_CUB
          cub_name(Cub<CubCopy::other>::version())
#endif
  };
}

enum class Use { stream, graph, graph_after_kernel };

template <class T> class Bench {
public:
  /// The skips, in elements, take the arrays off their alignment.
  explicit Bench(std::size_t in_skip = 0, std::size_t out_skip = 0)
      : in(input.data() + in_skip), out(output.data() + out_skip) {
    check(cudaStreamCreate(&stream));
    fill<<<blocks_for(max_size), 128>>>(in, max_size);
  }
  ~Bench() { cudaStreamDestroy(stream); }

  /// The times of a copy, kerf and each CUB.
  std::vector<double> time(int n, Use use = Use::stream) {
    std::vector<Work> contenders = {
        copy(n),
        [&] { kerf::inclusive_scan_n(workspace.on(stream), in, n, out); },
        cub<CubCopy::toolkit>(n),
#ifdef OTHER_CUB
        cub<CubCopy::other>(n)
#endif
    };
    for (std::size_t i = 1; i < contenders.size(); ++i)
      require_right(contenders[i], n, n);
    if (use == Use::graph_after_kernel)
      for (Work &work : contenders)
        work = [this, work] {
          fill<<<1, 128, 0, stream>>>(in, 128);
          work();
        };
    return use == Use::stream ? race(contenders, await_device)
                              : race_graphs(contenders, n > 1 << 22 ? 4 : 100);
  }

  /// The times of a copy and kerf.
  std::vector<double> time(kerf::rows size) {
    const std::size_t n = size.count * size.length;
    const Work scan = [&] {
      kerf::inclusive_scan_n(kerf::gpu(stream), in, size, out);
    };
    require_right(scan, n, size.length);
    return race({copy(n), scan}, await_device);
  }

private:
  Work copy(std::size_t n) {
    return [this, n] { device_copy(out, in, n * sizeof(T), stream); };
  }

  template <CubCopy Copy> Work cub(int n) {
    return [this, n] {
      check(Cub<Copy>::scan(scratch.data(), scratch_bytes, in, out, n, stream));
    };
  }

  void require_right(const Work &scan, std::size_t n, std::size_t row_length) {
    require(passes([&](int *wrong) {
              check(cudaMemsetAsync(out, 0x7f, n * sizeof(T), stream));
              scan();
              verify<<<blocks_for(n), 128, 0, stream>>>(out, n, row_length,
                                                        wrong);
            }),
            "scan of " + std::to_string(n));
  }

  /// A graph of many calls leaves out what the host spends on each launch.
  std::vector<double> race_graphs(const std::vector<Work> &contenders,
                                  int calls) {
    std::vector<Work> replays;
    for (const Work &work : contenders) {
      cudaGraph_t graph = nullptr;
      cudaGraphExec_t handle = nullptr;
      check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      for (int i = 0; i < calls; ++i)
        work();
      check(cudaStreamEndCapture(stream, &graph));
      check(cudaGraphInstantiate(&handle, graph));
      check(cudaGraphDestroy(graph));
      const std::shared_ptr<CUgraphExec_st> replay(handle,
                                                   cudaGraphExecDestroy);
      replays.emplace_back(
          [this, replay] { check(cudaGraphLaunch(replay.get(), stream)); });
    }
    auto times = race(replays, await_device);
    for (double &time : times)
      time /= calls;
    return times;
  }

  Buffer<T> input{max_size + 1}, output{max_size + 1};
  T *in, *out;
  Buffer<char> scratch{scratch_bytes};
  kerf::scan_workspace<T> workspace{max_size};
  cudaStream_t stream = nullptr;
};

std::string power(int log) { return "2^" + std::to_string(log); }

double best_cub(const std::vector<double> &times) {
  return *std::min_element(times.begin() + 2, times.end());
}

void print_times(const std::string &title, const std::vector<int> &logs,
                 Use use) {
  std::vector<std::string> columns = {"n", "copy, µs", "kerf, µs"};
  for (const std::string &name : cub_names())
    columns.push_back(name + ", µs");
  columns.insert(columns.end(), {"against the faster CUB", "of a copy"});
  table(title, columns);
  Bench<std::int32_t> bench;
  for (const int log : logs) {
    const auto times = bench.time(1 << log, use);
    std::vector<std::string> cells = {power(log)};
    for (const double time : times)
      cells.push_back(number(time));
    cells.insert(cells.end(), {speedup(times[1], best_cub(times)),
                               share(times[1], times[0])});
    row(cells);
  }
}

template <class... T> void print_speedups(const std::vector<int> &logs) {
  std::tuple<Bench<T>...> benches;
  for (const int log : logs) {
    const auto cell = [&](auto &bench) {
      const auto times = bench.time(1 << log);
      return speedup(times[1], best_cub(times));
    };
    row({power(log), cell(std::get<Bench<T>>(benches))...});
  }
}

template <class T>
void print_harder(const char *type, const std::vector<int> &sizes) {
  for (const auto &[off, in_skip, out_skip] : {std::tuple("neither", 0, 0),
                                               {"both", 1, 1},
                                               {"input", 1, 0},
                                               {"output", 0, 1}}) {
    Bench<T> bench(in_skip, out_skip);
    for (const auto &[name, use] :
         {std::pair("stream", Use::stream),
          {"graph", Use::graph},
          {"graph, after a kernel", Use::graph_after_kernel}}) {
      std::vector<std::string> cells = {type, off, name};
      std::vector<double> times;
      for (const int n : sizes) {
        times = bench.time(n, use);
        cells.push_back(speedup(times[1], best_cub(times)));
      }
      // In a graph, a copy is slower than it could be.
      cells.push_back(use == Use::stream ? share(times[1], times[0]) : "");
      row(cells);
    }
  }
}

} // namespace

int main() {
  std::vector<int> logs;
  for (int log = 10; log <= max_log; ++log)
    logs.push_back(log);
  print_times("Device scan of int32", logs, Use::stream);
  table("Other types, against the faster CUB",
        {"n", "int64", "float", "double"});
  print_speedups<std::int64_t, float, double>(logs);
  print_times("In a CUDA graph", {10, 14, 18, 22}, Use::graph);

  const std::vector<int> odd = {3'001,     20'011,    200'003,    1'000'003,
                                3'000'017, 4'200'013, 10'000'019, 250'000'013};
  std::vector<std::string> columns = {"type", "unaligned", "in a"};
  for (const int n : odd)
    columns.push_back(std::to_string(n));
  columns.emplace_back("the last, of a copy");
  table("Odd sizes, against the faster CUB", columns);
  print_harder<std::int32_t>("int32", odd);
  print_harder<std::int64_t>("int64", odd);

  table("Rows", {"row length", "of a copy"});
  Bench<std::int32_t> bench;
  for (const std::size_t length : {3, 8, 32, 100, 1024}) {
    const auto times = bench.time(kerf::rows(max_size / length, length));
    row({std::to_string(length), share(times[1], times[0])});
  }
}
