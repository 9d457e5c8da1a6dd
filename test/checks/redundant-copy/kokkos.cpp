// RUN: %check_kerf %s %t --checks=-*,kerf-redundant-copy

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int *> source("source", 8), table("table", 8), v("v", 8);
  Kokkos::deep_copy(source, 3);
  for (int t = 0; t < 9 * argc; ++t) {
    Kokkos::deep_copy(table, source); // expected-warning {{each trip copies the same contents}}
    Kokkos::parallel_for(8, KOKKOS_LAMBDA(int i) { v(i) += table(i); });
  }
  for (int t = 0; t < 9 * argc; ++t) {
    Kokkos::deep_copy(table, v);
    Kokkos::parallel_for(8, KOKKOS_LAMBDA(int i) { v(i) = table(7 - i) + 1; });
  }
  Kokkos::fence();
  std::printf("%d\n", v(2));
}
// FIXED:      if (t == 0)
// FIXED-NEXT:   Kokkos::deep_copy(table, source);
