// RUN: %check_kerf %s %t --checks=-*,kerf-contended-atomic

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const int n = 9 * argc;
  const Kokkos::View<int *> rows("rows", n);
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    for (int k = 0; k < n; ++k)
      Kokkos::atomic_add(&rows(i), k * i); // expected-warning {{each trip of the loop}}
  });
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_add(&rows(0), i); // expected-remark {{neighbouring iterations}}
  });
  std::printf("%d %d\n", rows(0), rows(5));
}
// FIXED: thread_sum += k * i;
// FIXED: Kokkos::atomic_add(&rows(i), static_cast<int>(thread_sum));
