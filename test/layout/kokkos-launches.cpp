// A CPU's launch takes its elements as parameters where that keeps its meaning, and then vectorises.
// RUN: %check_layout %s %t --type Body --to aosoa:8
// RUN: g++ -std=c++17 -I%kerf_source/runtime/include $KOKKOS_CXXFLAGS -O3 -S -o - %t/fixed/kokkos-launches.cpp | FileCheck %s
// RUN: kerf check --exit-zero %t/fixed/kokkos-launches.cpp -- g++ -std=c++17 -I%kerf_source/runtime/include $KOKKOS_CXXFLAGS 2>&1 \
// RUN:   | grep "read 10 of 10 kernels and 10 of 10 launches"
// REQUIRES: x86_64
// CHECK-DAG: mulpd
// CHECK-DAG: prefetcht0
#include <Kokkos_Core.hpp>
#include <cstdio>

struct Body {
  double x, v, history[4], mass;
};
using Bodies = Kokkos::View<Body *>;
#define ONLY_WHEN_DEBUGGING(test)

KOKKOS_INLINE_FUNCTION void remember(Body &b) {
  for (int k = 0; k < 3; ++k)
    b.history[k] = b.history[k + 1];
  b.history[3] = b.x;
}
KOKKOS_INLINE_FUNCTION void drift(Body &b) { b.x += 3 * b.v; }

void walk(const Bodies &p, Kokkos::View<const Body *> q, Kokkos::View<double *> out, int n) {
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { drift(p(i)); });
  // FIXED: kerf::parallel_for_elements(n, KOKKOS_LAMBDA(int, kerf::element_reference<Body, BODY_LANES> p_i) { drift(p_i); }, p);
  Kokkos::parallel_for("part", Kokkos::RangePolicy<>(3, n - 2), KOKKOS_LAMBDA(const long &j) {
    remember(p[j]);
    out(j) = q(j).mass;
    if (j % 3 == 0)
      return;
    p(j).v += 1;
  });
  // FIXED:      kerf::parallel_for_elements("part", Kokkos::RangePolicy<>(3, n - 2), KOKKOS_LAMBDA(const long &j,
  // FIXED-SAME: kerf::element_reference<Body, BODY_LANES> p_j, kerf::element_reference<const Body, BODY_LANES> q_j) {
  // FIXED:      }, kerf::prefetched(p), q);
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>>(0, n), KOKKOS_LAMBDA(int k) { ONLY_WHEN_DEBUGGING(k < n); p(k).mass += q(k).v; });
  // FIXED: kerf::parallel_for_elements({{.*}}(int k {{..}}maybe_unused]], {{.*}}, p, q);
}

KOKKOS_INLINE_FUNCTION void halve(int &i) { i /= 2; }

void stay(Bodies p, Bodies few, int n) {
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    if (i >= 3)
      return;
    few(i).x += 1;
  });
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    halve(i);
    p(i).x += 1;
  });
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    i = n - 1 - i;
    p(i).x += i;
  });
  Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) {
    const Bodies own = p;
    own(i).x += 2;
  });
  Kokkos::parallel_for(n, [p](int i) { p(i).x += 3; });
  Kokkos::parallel_for(300, KOKKOS_LAMBDA(unsigned char i) { p(i % 8).x += i; });
  Kokkos::parallel_for(Kokkos::TeamPolicy<>(n, 1), KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type &team) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 2), [=](int i) { p(i).v += 1; });
  });
}
// FIXED:     void stay
// FIXED-NOT: parallel_for_elements
// FIXED:     int main

int main() {
  Kokkos::ScopeGuard guard;
  for (const int n : {9, 8003}) {
    Bodies p("p", n), q("q", n + 5), few("few", 3);
    Kokkos::View<double *> out("out", n);
    for (int i = 0; i < n; ++i) {
      p(i).v = i % 7;
      q(i + 5).mass = q(i).v = i % 5;
    }
    walk(p, q, out, n);
    walk(p, Kokkos::subview(q, Kokkos::make_pair(5, n + 5)), out, n);
    stay(p, few, n);
    double sum = few(2).x;
    for (int i = 0; i < n; ++i)
      sum += i * (p(i).x + 2 * p(i).v + 3 * p(i).history[2] + 5 * p(i).mass + out(i));
    std::printf("%.17g\n", sum);
  }
}
