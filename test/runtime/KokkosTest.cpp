// Runs in the default execution space of whichever Kokkos it is built with.
#include "Scans.h"
#include "Structs.h"

#include <kerf/kokkos.hpp>

#include <gtest/gtest.h>

// nvcc takes no KOKKOS_LAMBDA in the body of a test, which is a private method.
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Particles = kerf::kokkos_view<Particle>;

template <class Array> std::vector<Particle> fetch(const Array &array) {
  const auto host =
      kerf::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
  return {host.data(), host.data() + host.size()};
}

Particles numbered(std::size_t n) {
  const Particles all("all", n);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { all(i) = particle(i); });
  return all;
}

TEST(KokkosView, IsCapturedAndShared) {
  for (const std::size_t n : edge_sizes(Particles::pointer::lanes)) {
    const Particles::const_type all = numbered(n);
    ASSERT_TRUE(all.extent(0) == n && fetch(all) == particles(n)) << n;
  }
  const Particles one("one", 1);
  const Particles::const_type other = one;
  EXPECT_TRUE(one.use_count() == 2 && other.label() == "one");
}

/// Adds `from[i]`'s id, and i, to that of `to[i]`.
template <class Range>
void add_ids(const Range &range, const Particles &to,
             const Particles::const_type &from) {
  kerf::parallel_for_elements(
      range,
      KOKKOS_LAMBDA(int i, Particles::reference sum,
                    const Particles::const_type::reference &part) {
        sum.id += 2 * part.id + i;
      },
      kerf::prefetched(to), from);
}

TEST(KokkosElements, VisitsEachIndexOnce) {
  using Dynamic = Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>>;
  for (const int n : {0, 1, 3, 67, 20'011})
    for (const int shift : {0, 5}) {
      const Particles all = numbered(n);
      const Particles other =
          numbered(n + shift).subview(Kokkos::make_pair(shift, n + shift));
      add_ids(n, all, other);
      add_ids(Kokkos::RangePolicy<>(n / 3, n), all, other);
      add_ids(Dynamic(0, n / 2), all, other);
      std::vector<Particle> expected = particles(n);
      for (int i = 0; i < n; ++i)
        expected[i].id +=
            (1 + (i >= n / 3) + (i < n / 2)) * (2 * particle(i + shift).id + i);
      ASSERT_TRUE(fetch(all) == expected) << n << " " << shift;
    }
}

TEST(KokkosView, StartsInitialized) {
  EXPECT_TRUE(fetch(Particles("zero", 9)) == std::vector<Particle>(9));
  const kerf::kokkos_view<Seeded, kerf::soa> seeds("seeds", 9);
  EXPECT_EQ(
      kerf::create_mirror_view_and_copy(Kokkos::HostSpace(), seeds)(8).weight,
      7);
}

TEST(KokkosView, CopiesThroughMirrors) {
  const Particles all = numbered(37);
  const auto mirror = kerf::create_mirror(all);
  EXPECT_TRUE(mirror.data() != all.data());
  kerf::deep_copy(mirror, all);
  mirror(36) = particle(99);
  const Particles copy(Kokkos::view_alloc(Kokkos::WithoutInitializing, "copy"),
                       37);
  kerf::deep_copy(Space(), copy, mirror);

  auto expected = particles(37);
  expected[36] = particle(99);
  EXPECT_TRUE(fetch(copy) == expected);
  EXPECT_TRUE(kerf::create_mirror_view(mirror).data() == mirror.data());
}

TEST(KokkosView, FillsAndResizes) {
  kerf::kokkos_view<Particle, kerf::soa> all("all", 5);
  kerf::deep_copy(all, particle(3));
  kerf::resize(all, 200);
  std::vector<Particle> expected(5, particle(3));
  expected.resize(200);
  EXPECT_TRUE(fetch(all) == expected);
}

TEST(KokkosView, RefusesBadSizes) {
  const Particles all = numbered(5);
  EXPECT_THROW(kerf::deep_copy(all, Particles("other", 6)), std::length_error);
  EXPECT_THROW(Particles("huge", SIZE_MAX / 2), std::length_error);
  EXPECT_TRUE(fetch(all) == particles(5));
}

TEST(KokkosView, ConvertsInItsSpace) {
  const kerf::kokkos_view<Particle, kerf::aos> structs("structs", 300);
  const Particles all = numbered(300);
  kerf::copy_n(Space(), all.data(), 300, structs.data());
  EXPECT_TRUE(fetch(structs) == particles(300));
}

template <class Shape> bool visits_once(Shape shape) {
  const Particles all = numbered(75);
  kerf::for_each_n(
      Space(), shape, all.data() + 3, 70,
      KOKKOS_LAMBDA(Particles::reference p, std::size_t i) { p.id += i; });
  auto expected = particles(75);
  for (int i = 0; i < 70; ++i)
    expected[3 + i].id += i;
  return fetch(all) == expected;
}

TEST(KokkosLoop, HasFourShapes) {
  EXPECT_TRUE(visits_once(kerf::over_blocks));
  EXPECT_TRUE(visits_once(kerf::over_lanes));
  EXPECT_TRUE(visits_once(kerf::lanes_fastest));
  EXPECT_TRUE(visits_once(kerf::blocks_fastest));
}

template <class TeamSpace>
bool teams_scan(int team_size, int vector_length, std::size_t length) {
  using Policy = Kokkos::TeamPolicy<TeamSpace>;
  using Host = Kokkos::View<int *, Kokkos::HostSpace>;
  const kerf::rows size(3, length);
  const auto in = random_values<int>(3 * length);
  Answer<int> ours{in, in, std::vector<int>(3)};
  const Host host[] = {Host(ours.inclusive.data(), in.size()),
                       Host(ours.exclusive.data(), in.size()),
                       Host(ours.totals.data(), 3)};
  const auto inclusive =
      Kokkos::create_mirror_view_and_copy(TeamSpace(), host[0]);
  const auto exclusive =
      Kokkos::create_mirror_view_and_copy(TeamSpace(), host[1]);
  const auto totals = Kokkos::create_mirror_view_and_copy(TeamSpace(), host[2]);
  Kokkos::parallel_for(
      Policy(3, team_size, vector_length),
      KOKKOS_LAMBDA(const typename Policy::member_type &team) {
        int *row = inclusive.data() + team.league_rank() * length;
        kerf::team_inclusive_scan_n(team, row, length, row);
        row = exclusive.data() + team.league_rank() * length;
        int total = 0;
        kerf::team_exclusive_scan_n(team, row, length, row, 5, kerf::plus(),
                                    &total);
        if (team.team_rank() == team.team_size() - 1)
          totals(team.league_rank()) = total;
      });
  Kokkos::deep_copy(host[0], inclusive);
  Kokkos::deep_copy(host[1], exclusive);
  Kokkos::deep_copy(host[2], totals);
  return ours == standard_answer(in, size, 5, kerf::plus());
}

template <class Scan> bool space_scans(std::size_t n, const Scan &scan) {
  using Host = Kokkos::View<int *, Kokkos::HostSpace>;
  const auto in = random_values<int>(n);
  Answer<int> ours{in, in, std::vector<int>(1)};
  const Host host[] = {Host(ours.inclusive.data(), n),
                       Host(ours.exclusive.data(), n),
                       Host(ours.totals.data(), 1)};
  const auto inclusive = Kokkos::create_mirror_view_and_copy(Space(), host[0]);
  const auto exclusive = Kokkos::create_mirror_view_and_copy(Space(), host[1]);
  const auto total = Kokkos::create_mirror_view_and_copy(Space(), host[2]);
  scan(inclusive.data(), exclusive.data(), total.data());
  Kokkos::deep_copy(host[0], inclusive);
  Kokkos::deep_copy(host[1], exclusive);
  Kokkos::deep_copy(host[2], total);
  return ours == standard_answer(in, kerf::rows(1, n), 5, kerf::plus());
}

TEST(KokkosSpace, Scans) {
  namespace detail = kerf::detail;
  for (const std::size_t n : {0, 1, 33, 200000}) {
    EXPECT_TRUE(space_scans(n, [&](int *one, int *other, int *total) {
      kerf::inclusive_scan_n(Space(), one, n, one);
      kerf::exclusive_scan_n(Space(), other, n, other, 5, kerf::plus(), total);
    })) << n;
    // The way that the other back ends take.
    EXPECT_TRUE(space_scans(n, [&](int *one, int *other, int *total) {
      detail::scan_with_kokkos(Space(),
                               detail::inclusive_job<int *, int *, kerf::plus>{
                                   one, one, {}, {}, nullptr},
                               n);
      detail::scan_with_kokkos(Space(),
                               detail::exclusive_job<int *, int *, kerf::plus>{
                                   other, other, {}, 5, total},
                               n);
    })) << n;
  }
}

TEST(KokkosTeam, Scans) {
  using HostSpace = Kokkos::DefaultHostExecutionSpace;
  for (const std::size_t length : {0, 1, 33, 1000}) {
    EXPECT_TRUE(teams_scan<HostSpace>(std::min(HostSpace().concurrency(), 2), 1,
                                      length))
        << length;
#ifdef KOKKOS_ENABLE_CUDA
    EXPECT_TRUE(teams_scan<Kokkos::Cuda>(50, 1, length)) << length;
    EXPECT_TRUE(teams_scan<Kokkos::Cuda>(12, 8, length)) << length;
#endif
  }
}

} // namespace

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
