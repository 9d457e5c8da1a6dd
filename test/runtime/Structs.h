// The structs that the tests store, and values for them that all differ.
#pragma once

#include <kerf/aosoa.hpp>

#include <cstdint>
#include <vector>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

namespace geometry {
struct Point {
  float x, y, z;
};
KERF_FIELDS(Point, x, y, z);

/// Has no KERF_FIELDS, and so is stored whole.
struct Interval {
  std::int16_t low, high;
};
} // namespace geometry

namespace model {
/// Mixed widths, padding, and every kind of nesting.
struct Particle {
  char tag;
  double stress[2][3];
  geometry::Point pos;
  geometry::Point trail[2];
  geometry::Interval span;
  std::int64_t id;
  bool alive;
};
} // namespace model
KERF_FIELDS(model::Particle, tag, stress, pos, trail, span, id, alive);

using model::Particle;

struct Seeded {
  int weight = 7;
  float mass = 0.5F;
};
KERF_FIELDS(Seeded, weight, mass);

ANYWHERE inline Particle particle(std::size_t id) {
  const auto f = static_cast<float>(id);
  return {static_cast<char>(id % 101),
          {{f + 1, f + 2, f + 3}, {f + 4, f + 5, f + 6}},
          {f + 7, f + 8, f + 9},
          {{f + 10, f + 11, f + 12}, {f + 13, f + 14, f + 15}},
          {static_cast<std::int16_t>(id), static_cast<std::int16_t>(~id)},
          static_cast<std::int64_t>(id),
          id % 2 == 0};
}

inline std::vector<Particle> particles(std::size_t n, std::size_t first = 0) {
  std::vector<Particle> result;
  result.reserve(n);
  for (std::size_t i = 0; i < n; ++i)
    result.push_back(particle(first + i));
  return result;
}

namespace geometry {
inline bool operator==(const Point &a, const Point &b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
} // namespace geometry

namespace model {
inline bool operator==(const Particle &a, const Particle &b) {
  for (int i = 0; i < 6; ++i)
    if (a.stress[i / 3][i % 3] != b.stress[i / 3][i % 3])
      return false;
  return a.tag == b.tag && a.pos == b.pos && a.trail[0] == b.trail[0] &&
         a.trail[1] == b.trail[1] && a.span.low == b.span.low &&
         a.span.high == b.span.high && a.id == b.id && a.alive == b.alive;
}
} // namespace model

template <class Range> std::vector<Particle> plain(const Range &range) {
  return {range.begin(), range.end()};
}

/// Sizes around the edges of a block, and of the granule of an SoA.
inline std::vector<std::size_t> edge_sizes(std::size_t lanes) {
  const std::size_t w = lanes == kerf::soa ? 128 : lanes;
  return {0, 1, w - 1, w, w + 1, 2 * w, 5 * w + 3};
}

template <std::size_t Count> struct Lanes {
  static constexpr std::size_t value = Count;
};
