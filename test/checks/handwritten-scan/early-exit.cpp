// Whoever catches the exception sees half a scan, so the fix is not safe.
// RUN: %check_kerf %s %t --checks=kerf-handwritten-scan
#include <Kokkos_Core.hpp>
#include <cstdio>

static void require(bool holds) {
  if (!holds)
    throw 1;
}

static void scan(Kokkos::View<int *> a, bool goesOn) {
  const Kokkos::View<int *> sums("sums", 4);
  // expected-note@+1 {{leaves between the launches}}
  Kokkos::parallel_for(4, [=](int c) { // expected-remark {{several}}
    int sum = 0;
    for (int i = c * 64; i < (c + 1) * 64; ++i)
      a(i) = sum += a(i);
    sums(c) = sum;
  });
  require(goesOn);
  Kokkos::parallel_for(256, [=](int i) {
    for (int c = 0; c < i / 64; ++c)
      a(i) += sums(c);
  });
}
// UNSAFE: kerf::inclusive_scan_n(

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const Kokkos::View<int *> a("a", 256);
  a(0) = 1;
  try {
    scan(a, argc == 1);
  } catch (int) {
  }
  std::printf("%d\n", a(255));
}
