// On a CPU it is advice.
// RUN: %check_kerf %s %t --advice

#include <Kokkos_Core.hpp>

void damp(Kokkos::View<float *> v) {
  Kokkos::parallel_for(v.size(), KOKKOS_LAMBDA(int i) {
    v(i) = v(i) / (1.1 + v(i)); // expected-remark {{lifted to double}}
  });
}
// UNSAFE: v(i) = v(i) / (1.1f + v(i));
