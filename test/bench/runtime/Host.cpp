// The runtime on the CPU, against plain code and the standard library.
#include "Measure.h"
#include "Particle.h"

#include <kerf/scan.hpp>

#include <cstring>
#include <numeric>

namespace {

/// As the view's loop is, this one is told that lanes do not overlap.
template <std::size_t Lanes> void by_hand(double *all, std::size_t n) {
  constexpr std::size_t step = Lanes == kerf::soa ? 128 : Lanes;
  for (std::size_t block = 0; block < n / step; ++block) {
    KERF_DETAIL_SIMD
    for (std::size_t lane = 0; lane < step; ++lane)
      if constexpr (Lanes == kerf::soa)
        update_by_hand(all, n, 0, block * step + lane);
      else
        update_by_hand(all, Lanes, block, lane);
  }
}

template <std::size_t Lanes> void flat_by_hand(double *all, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i)
    if constexpr (Lanes == kerf::soa)
      update_by_hand(all, n, 0, i);
    else
      update_by_hand(all, Lanes, i / Lanes, i % Lanes);
}

template <std::size_t Lanes>
void flat(kerf::view<Particle, Lanes> p, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i)
    update(p[i]);
}

/// n is a multiple of every block.
template <std::size_t Lanes> void time_kernel(std::size_t n) {
  kerf::vector<Particle, Lanes> all(n);
  const auto p = all.data();
  auto *const doubles = static_cast<double *>(p.buffer());
  const std::vector<Work> contenders = {
      [&] { kerf::for_each_n(kerf::seq, p, n, Update()); },
      [&] { by_hand<Lanes>(doubles, n); }, [&] { flat(p, n); },
      [&] { flat_by_hand<Lanes>(doubles, n); }};
  for (const Work &work : contenders) {
    int wrong = 0;
    kerf::for_each_n(kerf::seq, p, n, Reset());
    work();
    kerf::for_each_n(kerf::seq, p, n, Verify{&wrong});
    require(wrong == 0, "kernel");
  }
  const auto t = race(contenders);
  const double to_ns = 1e3 / static_cast<double>(n);
  row({std::to_string(n), layout_name(Lanes), number(t[0] * to_ns),
       speedup(t[0], t[1]), number(t[2] * to_ns), speedup(t[2], t[3])});
}

template <std::size_t Lanes> void time_conversion() {
  constexpr std::size_t n = 1'000'000;
  constexpr std::size_t bytes = n * sizeof(Particle);
  std::vector<Particle> in(n);
  std::vector<Particle> out(n);
  for (std::size_t i = 0; i < n; ++i)
    in[i] = sample(i);
  kerf::vector<Particle, Lanes> lanes(n);
  const Work split = [&] {
    kerf::copy_n(kerf::seq, in.data(), n, lanes.data());
  };
  const Work join = [&] {
    kerf::copy_n(kerf::seq, lanes.data(), n, out.data());
  };
  split();
  join();
  require(std::memcmp(static_cast<void *>(in.data()), out.data(), bytes) == 0,
          "conversion");
  const auto t =
      race({split, join, [&] { std::memcpy(out.data(), in.data(), bytes); }});
  row({layout_name(Lanes), share(t[0], t[2]), share(t[1], t[2])});
}

template <class T, class Where>
std::string scan_speedup(Where where, std::size_t n) {
  std::vector<T> in(n);
  // Differences of small numbers, so that every partial sum is exact.
  const auto sum_before = [](std::size_t i) {
    return static_cast<int>(i * 0x9E3779B97F4A7C15 >> 50);
  };
  for (std::size_t i = 0; i < n; ++i)
    in[i] = static_cast<T>(sum_before(i + 1) - sum_before(i));
  std::vector<T> out(n);
  const Work ours = [&] {
    kerf::inclusive_scan_n(where, in.data(), n, out.data());
  };
  const Work standard = [&] {
    std::inclusive_scan(in.begin(), in.end(), out.begin());
  };
  ours();
  const std::vector<T> result = out;
  standard();
  require(result == out, "scan");
  const auto t = race({ours, standard, [&] {
                         std::memcpy(out.data(), in.data(), n * sizeof(T));
                       }});
  return speedup(t[0], t[1]) + " (" + speedup(t[2], t[1]) + ")";
}

template <class Where> void time_scans(const char *name, Where where, int log) {
  const std::size_t n = std::size_t{1} << log;
  row({name, "2^" + std::to_string(log), scan_speedup<std::int32_t>(where, n),
       scan_speedup<std::int64_t>(where, n), scan_speedup<float>(where, n),
       scan_speedup<double>(where, n)});
}

} // namespace

int main() {
  table("The kernel on one CPU thread",
        {"particles", "lanes", "`for_each_n`, ns", "against by hand",
         "`p[i]` loop, ns", "against by hand"});
  for (const std::size_t n : {1920, 1'920'000})
    for_layouts<kerf::aos, 8, 32, kerf::soa>(
        [&](auto lanes) { time_kernel<decltype(lanes)::value>(n); });

  table("Conversion on one CPU thread",
        {"lanes", "from AoS, of `memcpy`", "to AoS, of `memcpy`"});
  for_layouts<8, 32, kerf::soa>(
      [](auto lanes) { time_conversion<decltype(lanes)::value>(); });

  table("Host scan", {"where", "n", "int32", "int64", "float", "double"});
  for (const int log : {11, 15, 26})
    time_scans("`seq`", kerf::seq, log);
  for (const int log : {20, 26})
    time_scans("`par`", kerf::par, log);
}
