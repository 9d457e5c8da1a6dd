// Cabana's layout study. The argument picks its part: `shapes`, `sizes`, or
// `threads`, which is one row for the number of threads that OpenMP was given.
#include "Measure.h"
#include "Particle.h"

#include <kerf/kokkos.hpp>

#ifdef WITH_CABANA
#include "CabanaKernel.h"
#endif

namespace {

/// The time for one particle in each shape, and kerf's best against Cabana's.
template <class Space, std::size_t Lanes, class... Shapes>
std::vector<std::string> time_shapes(std::size_t n, Shapes... shapes) {
  const kerf::kokkos_view<Particle, Lanes, typename Space::memory_space> all(
      "all", n);
  const Kokkos::View<int, typename Space::memory_space> wrong("wrong");
  const auto p = all.data();
  std::vector<Work> contenders = {
      [=] { kerf::for_each_n(Space(), shapes, p, n, Update()); }...};
  for (const Work &work : contenders) {
    kerf::for_each_n(Space(), kerf::lanes_fastest, p, n, Reset());
    work();
    kerf::for_each_n(Space(), kerf::lanes_fastest, p, n, Verify{wrong.data()});
  }
  int flag = 0;
  Kokkos::deep_copy(flag, wrong);
  require(flag == 0, "kernel");

#ifdef WITH_CABANA
  if constexpr (Lanes != kerf::soa)
    for (const Work &loop : cabana_loops<Space, Lanes>(n))
      contenders.push_back(loop);
#endif
  const auto times = race(contenders, [] { Space().fence(); });
  const auto peers = times.begin() + sizeof...(Shapes);
  std::vector<std::string> cells;
  for (auto time = times.begin(); time != peers; ++time)
    cells.push_back(number(*time * 1e3 / static_cast<double>(n)));
  cells.push_back(peers == times.end()
                      ? ""
                      : speedup(*std::min_element(times.begin(), peers),
                                *std::min_element(peers, times.end())));
  return cells;
}

void append(std::vector<std::string> &cells,
            const std::vector<std::string> &more) {
  cells.insert(cells.end(), more.begin(), more.end());
}

template <class Space> void study_shapes() {
  table(std::string("Shapes on ") + Space::name(),
        {"lanes", "`over_blocks`", "`over_lanes`", "`lanes_fastest`",
         "`blocks_fastest`", "best against Cabana"});
  for_layouts<kerf::aos, 4, 8, 16, 32, 128, kerf::soa>([](auto lanes) {
    std::vector<std::string> cells = {layout_name(lanes)};
    append(cells, time_shapes<Space, decltype(lanes)::value>(
                      1'000'000, kerf::over_blocks, kerf::over_lanes,
                      kerf::lanes_fastest, kerf::blocks_fastest));
    row(cells);
  });
}

template <class Space> std::vector<std::string> time_defaults(std::size_t n) {
  return time_shapes<Space, kerf::kokkos_lanes<Particle, Space>>(
      n, kerf::detail::default_shape<Space>());
}

template <class... Spaces> void study_sizes() {
  std::vector<std::string> columns = {"particles"};
  (append(columns, {Spaces::name(), "against Cabana"}), ...);
  table("Problem size", columns);
  for (std::size_t n = 1000; n <= 10'000'000; n *= 10) {
    std::vector<std::string> cells = {std::to_string(n)};
    (append(cells, time_defaults<Spaces>(n)), ...);
    row(cells);
  }
}

void study_threads() {
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (Host().concurrency() == 1)
    table("Threads", {"threads", Host::name(), "against Cabana"});
  std::vector<std::string> cells = {std::to_string(Host().concurrency())};
  append(cells, time_defaults<Host>(10'000'000));
  row(cells);
}

template <class... Spaces> void study(const std::string &part) {
  if (part == "shapes")
    (study_shapes<Spaces>(), ...);
  else if (part == "sizes")
    study_sizes<Spaces...>();
  else
    study_threads();
}

} // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  study<Kokkos::Serial
#ifdef KOKKOS_ENABLE_OPENMP
        ,
        Kokkos::OpenMP
#endif
#ifdef KOKKOS_ENABLE_CUDA
        ,
        Kokkos::Cuda
#endif
        >(argc > 1 ? argv[1] : "shapes");
}
