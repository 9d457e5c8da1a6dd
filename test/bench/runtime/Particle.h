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

/// The same statements with no proxy, for one lane of a block of `width`.
KERF_DETAIL_INLINE void update_by_hand(double *all, std::size_t width,
                                       std::size_t block, std::size_t lane) {
  double *const first = all + block * width * 29 + lane;
  const auto at = [&](int k) -> double & { return first[k * width]; };
  enum { m1 = 0, m2 = 9, v1 = 18, v2 = 21, out = 24, s1 = 27, s2 = 28 };
  const double dot =
      at(v1) * at(v2) + at(v1 + 1) * at(v2 + 1) + at(v1 + 2) * at(v2 + 2);
  double product[3][3] = {};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      for (int k = 0; k < 3; ++k)
        product[i][j] += at(m1 + 3 * i + k) * at(m2 + 3 * k + j);
  double result[3];
  for (int i = 0; i < 3; ++i) {
    double sums[3] = {};
    for (int j = 0; j < 3; ++j) {
      sums[0] += at(m1 + 3 * i + j) * at(v1 + j);
      sums[1] += at(m2 + 3 * i + j) * at(v2 + j);
      sums[2] += product[i][j] * at(v2 + j);
    }
    result[i] =
        sums[0] / at(s1) + sums[1] / at(s2) + dot * at(v1 + i) + sums[2];
  }
  for (int i = 0; i < 3; ++i)
    at(out + i) = result[i];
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
