// A launch over nothing overwrites nothing.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char **) {
  const Kokkos::ScopeGuard guard;
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> box({0, 0}, {argc - 1, 4});
  const Kokkos::View<int *> any("any", 1);
  Kokkos::parallel_for(box, KOKKOS_LAMBDA(int, int) { any(0) = 1; });

  const Kokkos::View<int *> ran("ran", 1); // expected-warning {{'ran' is set to zero}} expected-note {{this assumes}}
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(argc, 1), KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type &) { ran(0) = 1; });
  std::printf("%d %d\n", any(0), ran(0));
}
// UNSAFE: any("any", 1)
// UNSAFE: WithoutInitializing
