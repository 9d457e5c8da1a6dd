// RUN: %check_kerf %s %t --checks=-*,kerf-allocation-in-loop

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <vector>

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const int n = 9 * argc;
  const Kokkos::View<int *> v("v", n);
  for (int t = 0; t < 20; ++t) {
    Kokkos::View<int *> work("work", n); // expected-warning {{'work' is allocated and freed}}
    Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { v(i) += work(i) += t; });
  }
  // FIXED:      {
  // FIXED:        Kokkos::View<int *> work("work", n);
  // FIXED-NEXT:   for (int t = 0; t < 20; ++t) {
  // FIXED-NEXT:     Kokkos::deep_copy(work, 0);
  std::vector<Kokkos::View<int *>> history;
  for (int t = 0; t < 20; ++t) {
    Kokkos::View<int *> kept("kept", n);
    Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { kept(i) = v(i) + t; });
    history.push_back(kept);
  }
  std::printf("%d %d\n", v(2), history[3](1));
}
