// RUN: %check_kerf %s %t --checks=kerf-strided-access -- --extended-lambda -isystem %kerf_source/test/Dialect/Inputs
#include <KokkosOnGpu.hpp>

using namespace Kokkos;

void ranges(View<double *[8], LayoutRight> rows, View<double **, LayoutRight> wide,
            View<double **> left, int n) {
  parallel_for("rows", n, KOKKOS_LAMBDA(int i) {
    // expected-warning@+2 {{write 'rows' 64 bytes apart, and use 25%}}
    // expected-note@+1 {{fastest, as Kokkos::LayoutLeft}}
    rows(i, 0) = left(i, 1);
  });
  parallel_for("wide", RangePolicy<>(0, n), KOKKOS_LAMBDA(const int &i) {
    for (int j = 0; j < n; ++j)
      left(i, j) = wide(i, j); // expected-warning {{read 'wide' a whole row apart}}
  });
  parallel_for("on a CPU", RangePolicy<Serial>(0, n), KOKKOS_LAMBDA(int i) { rows(i, 0) = 0; });
}

void teams(View<double **, LayoutRight> right, View<double **> columns, int n) {
  parallel_for("threads", TeamPolicy(n, 128), KOKKOS_LAMBDA(const Member &team) {
    parallel_for(TeamThreadRange(team, n), [&](int j) {
      // expected-warning@+2 {{read 'columns' a whole column apart}}
      // expected-note@+1 {{fastest, as Kokkos::LayoutRight}}
      right(team.league_rank(), j) = columns(team.league_rank(), j);
    });
  });
  parallel_for("lanes", TeamPolicy(1, 4, 32), KOKKOS_LAMBDA(const Member &team) {
    parallel_for(TeamThreadRange(team, n), [&](int i) {
      parallel_for(ThreadVectorRange(team, n), [&](int j) { right(i, j) = 0; });
    });
  });
}
