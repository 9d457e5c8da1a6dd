// Moves some particles, and packs those that are still inside the box.
#include <kerf/aosoa.hpp>
#include <kerf/scan.hpp>

#include <cstdio>
#include <vector>

struct Particle {
  float position[3], velocity[3];
  int id;
};
KERF_FIELDS(Particle, position, velocity, id);

int main() {
  kerf::host_vector<Particle> all;
  for (int id = 0; id < 100; ++id)
    all.push_back({{0, 0, 0}, {0, 0, static_cast<float>(id % 10)}, id});

  std::vector<int> inside(all.size());
  kerf::for_each_n(kerf::par, all.data(), all.size(), [&](auto p, auto i) {
    for (int k = 0; k < 3; ++k)
      p.position[k] += p.velocity[k];
    inside[i] = p.position[2] < 3;
  });

  std::vector<int> slot(all.size());
  int count = 0;
  kerf::exclusive_scan_n(kerf::par, inside.data(), all.size(), slot.data(), 0,
                         kerf::plus(), &count);

  kerf::host_vector<Particle> kept(count);
  for (std::size_t i = 0; i < all.size(); ++i)
    if (inside[i])
      kept[slot[i]] = all[i];
  std::printf("%d inside; the last is %d\n", count, kept.back().id);
}
