// Counts the bright clusters in each module of a detector.
//
//   kerf optimize --root . --build make --run ./clusters --diff
#include <Kokkos_Core.hpp>

#include <cstdio>
#include <cstdlib>

constexpr int maxClusters = 8192;
constexpr int hitsPerModule = 64;

using Policy = Kokkos::TeamPolicy<>;
using Charges =
    Kokkos::View<int *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryUnmanaged>;

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const int modules = argc > 1 ? std::atoi(argv[1]) : 100'000;
  const Kokkos::View<int *> clusters("clusters", modules);
  const Kokkos::View<int *> bright("bright", modules);
  Kokkos::parallel_for(
      "simulate", modules, KOKKOS_LAMBDA(int m) { clusters(m) = 4 + m % 13; });

  const Kokkos::Timer timer;
  Kokkos::parallel_for(
      "countBright",
      Policy(modules, Kokkos::AUTO)
          .set_scratch_size(1,
                            Kokkos::PerTeam(Charges::shmem_size(maxClusters))),
      KOKKOS_LAMBDA(const Policy::member_type &team) {
        const int m = team.league_rank();
        const int count = clusters(m);
        const Charges charge(team.team_scratch(1), maxClusters);
        for (int c = team.team_rank(); c < maxClusters; c += team.team_size())
          charge(c) = 0;
        team.team_barrier();
        for (int h = team.team_rank(); h < hitsPerModule; h += team.team_size())
          Kokkos::atomic_add(&charge(h % count), (m + h * h) % 50);
        team.team_barrier();
        for (int c = team.team_rank(); c < count; c += team.team_size())
          if (charge(c) > 150)
            Kokkos::atomic_add(&bright(m), 1);
      });
  Kokkos::fence();
  const double seconds = timer.seconds();

  const auto host = Kokkos::create_mirror_view(bright);
  Kokkos::deep_copy(host, bright);
  long total = 0;
  for (int m = 0; m < modules; ++m)
    total += host(m);
  std::printf("%ld bright clusters in %.4f s\n", total, seconds);
}
