// RUN: %check_kerf %s %t --checks=kerf-dead-initialization
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <string>

using Ints = Kokkos::View<int *>;

static int sum(Ints values) {
  int total = 0;
  Kokkos::parallel_reduce(
      values.extent(0), KOKKOS_LAMBDA(int i, int &part) { part += values(i); },
      total);
  return total;
}

static Ints offsetsOf(int n) {
  // expected-warning@+1 {{'counts' is set to zero as it is allocated}}
  Ints counts("counts", n);
  Ints offsets("offsets", n); // expected-warning {{'offsets' is set to zero}}
  Kokkos::deep_copy(counts, 0); // expected-note {{it is overwritten here}}
  Kokkos::RangePolicy<> all(0, n);
  Kokkos::parallel_for(
      all, KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&counts(i / 2), 1); });
  auto scan = KOKKOS_LAMBDA(int i, int &sofar, bool last) {
    if (last)
      offsets(i) = sofar;
    sofar += counts(i);
  };
  Kokkos::parallel_scan("scan", all, scan);
  return offsets;
}
// FIXED-LABEL: offsetsOf
// FIXED-NEXT: counts(Kokkos::view_alloc(Kokkos::WithoutInitializing, "counts"), n);
// FIXED-NEXT: offsets(Kokkos::view_alloc(Kokkos::WithoutInitializing, "offsets"), n);
// FIXED-NEXT: Kokkos::deep_copy(counts, 0);

static void refill(Ints values) {
  Kokkos::deep_copy(values, 7); // expected-warning {{'values' is cleared here}}
  Kokkos::parallel_for(
      values.extent(0), KOKKOS_LAMBDA(int i) { values(i) = i; });
}
// FIXED-LABEL: void refill
// FIXED-NEXT: Kokkos::fence();

static double rows(const char *name, int n) {
  Kokkos::View<double *[3]> xyz(std::string(name), n); // expected-warning {{'xyz'}}
  // expected-warning@+1 {{'table'}}
  Kokkos::View<double **> table(Kokkos::view_alloc(std::string(name)), n, n + 1);
  Kokkos::View<double *[3]> flat(std::string(name) + "!", n);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) {
        for (int k = 0; k < 3; ++k)
          xyz(i, k) = i + k;
        for (int k = 0; k <= n; ++k)
          table(i, k) = k;
        flat(i, 0) = flat(i, 1) = 1;
      });
  return xyz(1, 2) + table(1, 2) + flat(1, 2);
}
// FIXED-LABEL: double rows
// FIXED-NEXT: xyz(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(name)), n);
// FIXED-NEXT: table(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(name))

struct Tagged {
  int tag = 5, value;
};
static int needed(int n) {
  Kokkos::View<Tagged *> built("built", n);
  Ints part("part", n), wrapped("wrapped", n), source("source", n / 2);
  Kokkos::parallel_for(
      n, KOKKOS_LAMBDA(int i) { built(i) = Tagged{i, i}; });
  Kokkos::parallel_for(
      Kokkos::RangePolicy<>(1, n), KOKKOS_LAMBDA(int i) { part(i) = i; });
  Kokkos::deep_copy(Ints(wrapped.data(), n / 2), source);
  return built(1).tag + sum(part) + sum(wrapped);
}

int main(int argc, char **argv) {
  Kokkos::ScopeGuard guard(argc, argv);
  const int n = 40 + argc;
  Ints offsets = offsetsOf(n);
  printf("%d\n", sum(offsets));
  refill(offsets);
  printf("%d %g %d\n", sum(offsets), rows("rows", n), needed(n));
}
