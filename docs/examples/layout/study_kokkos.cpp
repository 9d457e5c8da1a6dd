// kerf layout --type Particle --to aosoa:32 study_kokkos.cpp -- g++ -I KOKKOS
#include <Kokkos_Core.hpp>

#define ANYWHERE KOKKOS_INLINE_FUNCTION
#include "particle.h"

#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard guard(argc, argv);
  const int n = argc > 1 ? std::atoi(argv[1]) : 1'000'000;
  const int repeats = 10;
  const Kokkos::View<Particle *> particles("particles", n);
  const auto host = Kokkos::create_mirror_view(particles);
  for (int i = 0; i < n; ++i)
    host(i) = sample(i);
  Kokkos::deep_copy(particles, host);

  const Kokkos::Timer timer;
  for (int round = 0; round < repeats; ++round)
    Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { update(particles(i)); });
  Kokkos::fence();
  const double seconds = timer.seconds();

  Kokkos::deep_copy(host, particles);
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += checksum(host(i), i);
  std::printf("checksum %.17g\n", sum);
  std::fprintf(stderr, "%.1f us\n", 1e6 * seconds / repeats);
}
