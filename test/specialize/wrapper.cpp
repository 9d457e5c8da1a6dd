// RUN: %check_specialize %s %t --kernel smooth --on radius=1,2

#include <Kokkos_Core.hpp>
#include <cstdio>

// FIXED: Kokkos::parallel_for(name, last - first, KOKKOS_LAMBDA(int i) { body(first + i); });
template <class F> void each(const std::string &name, int first, int last, const F &body) {
  Kokkos::parallel_for(name, last - first, KOKKOS_LAMBDA(int i) { body(first + i); });
}

int main() {
  const Kokkos::ScopeGuard guard;
  const Kokkos::View<int *> sums("sums", 8);
  for (int radius = 0; radius != 4; ++radius) {
    // FIXED:      kerf::versioned(kerf::among<1, 2>(radius), KOKKOS_LAMBDA(const int radius, int i) KERF_VERSIONED {
    // FIXED:      }).with_version([&](const auto &kernel) {
    // FIXED-NEXT:   each("smooth", 2, 6, kernel);
    each("smooth", 2, 6, KOKKOS_LAMBDA(int i) {
      for (int d = -radius; d <= radius; ++d)
        sums(i) += d * d + i;
    });
    std::printf("%d\n", sums(3));
  }
}
