// The tiles of a range of several dimensions.
// RUN: %check_tunings %s %t | FileCheck %s --implicit-check-not="{{sum|tiled}}"

#include <Kokkos_Core.hpp>
#include <cstdio>

using Plane = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;

// CHECK: run the kernel in 'fill' in tiles of 64 x 4
static void fill(const Kokkos::View<int **> &plate, int nx, int ny) {
  Kokkos::parallel_for(Plane({0, 0}, {nx, ny}), KOKKOS_LAMBDA(int i, int j) { plate(i, j) = i + 3 * j; });
}

static void tiled(const Kokkos::View<int **> &plate, int nx, int ny) {
  Kokkos::parallel_for(Plane({0, 0}, {nx, ny}, {2, 2}), KOKKOS_LAMBDA(int i, int j) { plate(i, j) *= 2; });
}

// The order of a reduction shows in its last digits.
static double sum(const Kokkos::View<int **> &plate, int nx, int ny) {
  double total = 0;
  Kokkos::parallel_reduce(Plane({0, 0}, {nx, ny}), KOKKOS_LAMBDA(int i, int j, double &part) { part += plate(i, j); }, total);
  return total;
}

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int **> plate("plate", 9 * argc, 70);
  fill(plate, 9 * argc, 70);
  tiled(plate, 9 * argc, 70);
  std::printf("%g\n", sum(plate, 9 * argc, 70));
}
