#include <kerf/aosoa.hpp>

struct Particle {
  double position[3], velocity[3];
  double mass;
};
KERF_FIELDS(Particle, position, velocity, mass);

extern "C" void push(kerf::view<Particle, LANES> all, std::size_t n, double dt) {
  kerf::for_each_n(kerf::seq, all, n, [=](auto p) {
    for (int k = 0; k < 3; ++k)
      p.position[k] += p.velocity[k] * dt / p.mass;
  });
}
