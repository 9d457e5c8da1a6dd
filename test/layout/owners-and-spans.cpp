// RUN: %check_layout %s %t --type Particle --to aosoa:8 -- -std=c++20
// REQUIRES: c++20

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

struct Particle {
  float x, v;
};

struct Free {
  void operator()(Particle *p) const { std::free(p); }
};

// FIXED: void drift(kerf::span<Particle, {{.*}}> all)
void drift(std::span<Particle> all) {
  for (std::size_t i = 0; i != all.size(); ++i)
    all[i].x += all[i].v;
}

float sum(std::span<const Particle> all) {
  float total = 0;
  for (const Particle &p : all)
    total += p.x;
  return total;
}

int main(int argc, char **) {
  const std::size_t n = 20 * argc;
  // FIXED: kerf::unique_storage<Particle[], Free, {{.*}}> owned
  std::unique_ptr<Particle[], Free> owned(static_cast<Particle *>(std::malloc(n * sizeof(Particle))));
  for (std::size_t i = 0; i != n; ++i)
    owned[i] = {float(i), 2};
  std::vector<Particle> more(n, Particle{1, 3});
  drift({owned.get(), n});
  drift(std::span<Particle>(more).subspan(3, 9));
  std::printf("%g %g\n", sum({owned.get() + 1, n - 1}), sum(more));
}
