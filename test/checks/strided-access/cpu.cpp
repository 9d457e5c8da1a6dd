// A CPU is happy with a row for each thread.
// RUN: %check_kerf %s %t --checks=kerf-strided-access
#include <Kokkos_Core.hpp>

void clear(Kokkos::View<double *[8], Kokkos::LayoutRight> rows, int n) {
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) { rows(i, 0) = 0; });
}
