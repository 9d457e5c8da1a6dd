// RUN: %check_specialize %s %t --kernel count --on by=2

#include <Kokkos_Core.hpp>

template <class F> void once(const char *name, const F &body) {
  static bool done = false;
  if (!std::exchange(done, true))
    Kokkos::parallel_for(name, 8, body);
}

void run(Kokkos::View<int *> v, int by) {
  once("count", KOKKOS_LAMBDA(int i) { v(i) /= by; }); // expected-error {{own copy of the wrapper's static variable}}
}
