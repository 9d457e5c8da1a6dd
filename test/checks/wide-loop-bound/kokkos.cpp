// RUN: %check_kerf %s %t --checks=kerf-wide-loop-bound

#include <Kokkos_Core.hpp>
#include <cstdio>

using Policy = Kokkos::TeamPolicy<>;
using Scratch = Kokkos::View<int *, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                             Kokkos::MemoryUnmanaged>;
using Ints = Kokkos::View<int *>;
constexpr int MostGroups = 512;

template <class T> KOKKOS_INLINE_FUNCTION T addTo(T *where, T what) {
  return Kokkos::atomic_fetch_add(where, what);
}

static void sumGroups(Ints group, Ints sizes, Ints out) {
  const auto bytes = Kokkos::PerTeam(2 * Scratch::shmem_size(MostGroups));
  Kokkos::parallel_for(
      Policy(2, Kokkos::AUTO).set_scratch_size(0, bytes),
      KOKKOS_LAMBDA(const Policy::member_type &team) {
        const int groups = sizes(team.league_rank());
        Scratch sums(team.team_scratch(0), MostGroups);
        Scratch all(team.team_scratch(0), MostGroups);
        // expected-warning@+1 {{this loop runs to 512, but 'sums' is only read below 'groups'}}
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, MostGroups), [&](int i) { sums(i) = 0; });
        // FIXED: TeamThreadRange(team, static_cast<unsigned>(groups) < MostGroups ? groups : MostGroups)
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, MostGroups), [&](int i) { all(i) = i; });
        team.team_barrier();
        for (int i = team.team_rank(); i < 100; i += team.team_size()) {
          if (i % 7 == 0)
            continue;
          addTo(&sums(group(i)), i);
        }
        team.team_barrier();
        Kokkos::single(Kokkos::PerTeam(team), [&] {
          for (int i = 0; i < groups; ++i)
            out(team.league_rank()) += sums(i) * all(i) + all(MostGroups - 1);
        });
      });
}

static int sumOfSquares(int n) {
  Ints squares("squares", 100000);
  // expected-warning@+1 {{'squares' is only read below 'n'}}
  Kokkos::parallel_for(100000, KOKKOS_LAMBDA(int i) { squares(i) = i % 100; });
  int total = 0;
  Kokkos::parallel_reduce(n, KOKKOS_LAMBDA(int i, int &sum) { sum += squares(i); }, total);
  return total;
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard kokkos(argc, argv);
  Ints group("group", 100), sizes("sizes", 2), out("out", 2);
  Kokkos::parallel_for(100, KOKKOS_LAMBDA(int i) { group(i) = i % 9; });
  Kokkos::deep_copy(sizes, 8 + argc);
  sumGroups(group, sizes, out);
  std::printf("%d %d %d\n", out(0), out(1), sumOfSquares(10 * argc));
}
