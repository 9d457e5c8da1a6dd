// RUN: %check_kerf %s %t --advice --checks=-*,kerf-slow-math

#include <Kokkos_Core.hpp>

using Team = Kokkos::TeamPolicy<>::member_type;

template <class Body> KOKKOS_INLINE_FUNCTION void inner(const Team &team, int n, const Body &body) {
  Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), body);
}

void update(Kokkos::View<double **> u, Kokkos::View<double *> dx, int n) {
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, Kokkos::AUTO), KOKKOS_LAMBDA(const Team &team) {
    const int m = team.league_rank();
    inner(team, n, [&](int i) {
      u(m, i) = u(m, i) / dx(m); // expected-remark {{divides by 'dx(m)'}}
      u(m, i) += 1 / dx(i) + std::pow(u(m, i), 2);
      u(m, i) += std::pow(dx(i), 4); // expected-warning {{exponent 4}}
    });
  });
}
// UNSAFE: u(m, i) += dx(i) * dx(i) * dx(i) * dx(i);
