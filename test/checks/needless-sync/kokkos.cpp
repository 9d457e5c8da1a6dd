// A fence costs nothing on a CPU, so there it is advice.
// RUN: %check_kerf %s %t --advice --checks=-*,kerf-needless-sync

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int *> v("v", 8);
  for (int t = 0; t < 9 * argc; ++t) {
    Kokkos::parallel_for("step", 8, KOKKOS_LAMBDA(int i) { v(i) += t; });
    Kokkos::fence(); // expected-remark {{the host waits here}}
  }
  for (int t = 0; t < 9 * argc; ++t) {
    Kokkos::parallel_for("step", 8, KOKKOS_LAMBDA(int i) { v(i) += t; });
    Kokkos::fence();
    std::printf("%d\n", v(3));
  }
}
// FIXED:      v(i) += t; });
// FIXED-NEXT: }
// FIXED-NEXT: Kokkos::fence();
