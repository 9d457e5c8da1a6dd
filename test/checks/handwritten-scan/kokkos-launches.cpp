// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan
#include <Kokkos_Core.hpp>
#include <cstdio>

using Space = Kokkos::DefaultExecutionSpace;
using Counts = Kokkos::View<int *>;
using Team = Kokkos::TeamPolicy<>::member_type;
using Scratch = Kokkos::View<int *, Space::scratch_memory_space, Kokkos::MemoryUnmanaged>;
constexpr int Chunk = 64;

static void inChunks(Counts a, int n) {
  const int chunks = (n + Chunk - 1) / Chunk;
  const Counts sums("sums", chunks);
  Kokkos::parallel_for( // expected-remark {{several}}
      "each", chunks, KOKKOS_LAMBDA(int c) {
        int sum = 0;
        for (int i = c * Chunk; i < n && i < (c + 1) * Chunk; ++i) {
          sum += a(i);
          a(i) = sum;
        }
        sums(c) = sum;
      });
  Kokkos::fence();
  Kokkos::parallel_for(
      1, KOKKOS_LAMBDA(int) {
        for (int c = 1; c < chunks; ++c)
          sums(c) += sums(c - 1);
      });
  Kokkos::parallel_for(
      Kokkos::RangePolicy<>(Chunk, n > Chunk ? n : Chunk), KOKKOS_LAMBDA(int i) { a(i) += sums(i / Chunk - 1); });
}
// UNSAFE:      kerf::inclusive_scan_n(Kokkos::DefaultExecutionSpace(), a.data(), n, a.data());
// UNSAFE-NEXT: Kokkos::fence();
// UNSAFE-NEXT: }

struct Work {
  Counts in, out, sums;
  int size;
};

struct EachTeam {
  Work w;
  KOKKOS_FUNCTION void operator()(const Team &team) const {
    const int first = team.league_rank() * Chunk;
    const Scratch s(team.team_scratch(0), Chunk);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, Chunk),
                         [&](int i) { s(i) = first + i < w.size ? w.in(first + i) : 0; });
    team.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      int sum = 0;
      for (int i = 0; i < Chunk && first + i < w.size; ++i) {
        w.out(first + i) = sum;
        sum += s(i);
      }
      w.sums(team.league_rank()) = sum;
    });
  }
};

static void inTeams(const Space &space, const Work &work) {
  const int teams = (work.size + Chunk - 1) / Chunk;
  Kokkos::TeamPolicy<Space> policy(space, teams, Kokkos::AUTO);
  policy.set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(Chunk)));
  Kokkos::parallel_for(policy, EachTeam{work}); // expected-remark {{several}}
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(space, 0, teams), KOKKOS_LAMBDA(int t) {
        int before = 0;
        for (int earlier = 0; earlier < t; ++earlier)
          before += work.sums(earlier);
        for (int i = t * Chunk; i < work.size && i < (t + 1) * Chunk; ++i)
          work.out(i) += before;
      });
}
// UNSAFE: kerf::exclusive_scan_n(space, work.in.data(), work.size, work.out.data(), 0);

static int keepsSums(const Space &one, const Space &other, Counts a, int n) {
  const int chunks = (n + Chunk - 1) / Chunk;
  const Counts sums("sums", chunks);
  Kokkos::parallel_for( // expected-remark {{several}}
      Kokkos::RangePolicy<>(one, 0, chunks), KOKKOS_LAMBDA(int c) {
        for (int i = c * Chunk + 1; i < n && i < (c + 1) * Chunk; ++i)
          a(i) += a(i - 1);
        sums(c) = a(n < (c + 1) * Chunk ? n - 1 : (c + 1) * Chunk - 1);
      });
  Kokkos::parallel_for(
      Kokkos::RangePolicy<>(one, 0, n), KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < i / Chunk; ++c)
          a(i) += sums(c);
      });
  return sums(0);
}
// UNSAFE:     int keepsSums
// UNSAFE-NOT: kerf::

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  for (const int size : {0, 1, 64, 65, 1000}) {
    const int n = size * argc;
    const Work work{Counts("in", n), Counts("out", n), Counts("sums", n / Chunk + 1), n};
    for (int i = 0; i < n; ++i)
      work.in(i) = i % 7;
    inChunks(work.in, n);
    inTeams(Space(), work);
    unsigned hash = n ? keepsSums(Space(), Space(), work.in, n) : 0;
    for (int i = 0; i < n; ++i)
      hash = hash * 31 + work.in(i) + 7 * work.out(i);
    std::printf("%u\n", hash);
  }
}
