// A range of several dimensions overwrites a View only if it covers each.
// RUN: %check_kerf %s %t

#include <Kokkos_Core.hpp>
#include <cstdio>

using Plane = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const int nx = 20 * argc, ny = 10 * argc;
  Kokkos::View<int **> whole("whole", nx, ny); // expected-warning {{'whole' is set to zero}}
  Kokkos::parallel_for(Plane({0, 0}, {nx, ny}), KOKKOS_LAMBDA(int i, int j) { whole(i, j) = i + j; });
  Kokkos::View<int **> inner("inner", nx, ny);
  Kokkos::parallel_for(Plane({0, 1}, {nx, ny}), KOKKOS_LAMBDA(int i, int j) { inner(i, j) = i + j; });
  Kokkos::View<int **> rows("rows", nx, ny);
  Kokkos::parallel_for(Plane({0, 0}, {nx - 1, ny}), KOKKOS_LAMBDA(int i, int j) { rows(i, j) = i + j; });
  // The second dimension may be empty.
  Kokkos::View<int *> line("line", nx);
  Kokkos::parallel_for(Plane({0, 0}, {nx, argc - 1}), KOKKOS_LAMBDA(int i, int) { line(i) = 1; });
  std::printf("%d %d %d %d\n", whole(3, 0), inner(3, 0), rows(nx - 1, 0), line(2));
}
// FIXED: whole(Kokkos::view_alloc(Kokkos::WithoutInitializing, "whole"), nx, ny);
