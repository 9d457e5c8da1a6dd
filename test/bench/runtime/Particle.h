// The kernel of Cabana's layout study.
#pragma once

#include <kerf/aosoa.hpp>

#include <string>

struct Particle {
  double m1[3][3], m2[3][3];
  double v1[3], v2[3];
  double result[3];
  double s1, s2;
};
KERF_FIELDS(Particle, m1, m2, v1, v2, result, s1, s2);

/// result = (m1 v1) / s1 + (m2 v2) / s2 + (v1 . v2) v1 + (m1 m2) v2
template <class P> KERF_DETAIL_INLINE void update(P &&p) {
  const double dot = p.v1[0] * p.v2[0] + p.v1[1] * p.v2[1] + p.v1[2] * p.v2[2];
  double product[3][3] = {};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      for (int k = 0; k < 3; ++k)
        product[i][j] += p.m1[i][k] * p.m2[k][j];
  double result[3];
  for (int i = 0; i < 3; ++i) {
    double first = 0;
    double second = 0;
    double last = 0;
    for (int j = 0; j < 3; ++j) {
      first += p.m1[i][j] * p.v1[j];
      second += p.m2[i][j] * p.v2[j];
      last += product[i][j] * p.v2[j];
    }
    result[i] = first / p.s1 + second / p.s2 + dot * p.v1[i] + last;
  }
  for (int i = 0; i < 3; ++i)
    p.result[i] = result[i];
}

struct Update {
  template <class P> KERF_DETAIL_INLINE void operator()(P p) const {
    update(p);
  }
};

/// The same with no proxy: `at(k)` is the particle's k-th double.
template <class At> KERF_DETAIL_INLINE void update_by_hand(const At &at) {
  Particle p;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      p.m1[i][j] = at(3 * i + j);
      p.m2[i][j] = at(9 + 3 * i + j);
    }
    p.v1[i] = at(18 + i);
    p.v2[i] = at(21 + i);
  }
  p.s1 = at(27);
  p.s2 = at(28);
  update(p);
  for (int i = 0; i < 3; ++i)
    at(24 + i) = p.result[i];
}

/// Particle i of an array whose blocks have `width` lanes.
KERF_DETAIL_INLINE void update_by_hand(double *all, std::size_t width,
                                       std::size_t block, std::size_t lane) {
  double *first = all + block * width * 29 + lane;
  update_by_hand([&](int k) -> double & { return first[k * width]; });
}

/// Fields between 1 and 2, and a result that is not yet right.
KERF_DETAIL_HD inline Particle sample(std::size_t index) {
  std::uint64_t state = index;
  const auto next = [&] {
    state = (state + 1) * 0x9E3779B97F4A7C15;
    return 1 + static_cast<double>(state >> 11) * 0x1p-53;
  };
  Particle p{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      p.m1[i][j] = next();
      p.m2[i][j] = next();
    }
    p.v1[i] = next();
    p.v2[i] = next();
  }
  p.s1 = next();
  p.s2 = next();
  return p;
}

struct Reset {
  template <class P>
  KERF_DETAIL_HD void operator()(P p, std::size_t index) const {
    p = sample(index);
  }
};

KERF_DETAIL_HD inline bool is_result(std::size_t index, int i, double value) {
  Particle expected = sample(index);
  update(expected);
  const double error = value / expected.result[i] - 1;
  return -1e-13 < error && error < 1e-13;
}

/// Raises `*wrong` at a particle that has not been updated correctly.
struct Verify {
  int *wrong;

  template <class P>
  KERF_DETAIL_HD void operator()(P p, std::size_t index) const {
    for (int i = 0; i < 3; ++i)
      if (!is_result(index, i, p.result[i]))
        *wrong = 1;
  }
};

inline std::string layout_name(std::size_t lanes) {
  return lanes == kerf::soa   ? "SoA"
         : lanes == kerf::aos ? "AoS"
                              : std::to_string(lanes);
}

template <std::size_t... Lanes, class Function>
void for_layouts(const Function &function) {
  (function(std::integral_constant<std::size_t, Lanes>()), ...);
}
