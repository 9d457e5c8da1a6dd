// The struct and the arithmetic of Cabana's layout study.
#pragma once

#ifndef ANYWHERE
#define ANYWHERE inline
#endif

struct Particle {
  double M1[3][3], M2[3][3];
  double V1[3], V2[3], RESULT[3];
  double S1, S2;
};

ANYWHERE Particle sample(int i) {
  Particle p{};
  for (int j = 0; j < 3; ++j) {
    for (int k = 0; k < 3; ++k) {
      p.M1[j][k] = (i + j + 2 * k) % 7;
      p.M2[j][k] = (i + 3 * j + k) % 5;
    }
    p.V1[j] = (i + j) % 3;
    p.V2[j] = (i + 2 * j) % 4;
  }
  p.S1 = 1 << i % 3;
  p.S2 = 2 << i % 2;
  return p;
}

// RESULT = (M1 V1) / S1 + (M2 V2) / S2 + (V1 . V2) V1 + (M1 M2) V2
ANYWHERE void update(Particle &p) {
  double dot = 0, m2v2[3] = {}, result[3];
  for (int j = 0; j < 3; ++j) {
    dot += p.V1[j] * p.V2[j];
    for (int k = 0; k < 3; ++k)
      m2v2[j] += p.M2[j][k] * p.V2[k];
  }
  for (int j = 0; j < 3; ++j) {
    double m1v1 = 0, m1m2v2 = 0;
    for (int k = 0; k < 3; ++k) {
      m1v1 += p.M1[j][k] * p.V1[k];
      m1m2v2 += p.M1[j][k] * m2v2[k];
    }
    result[j] = m1v1 / p.S1 + m2v2[j] / p.S2 + dot * p.V1[j] + m1m2v2;
  }
  for (int j = 0; j < 3; ++j)
    p.RESULT[j] = result[j];
}

ANYWHERE double checksum(const Particle &p, int i) {
  return (i % 11) * (p.RESULT[0] + 2 * p.RESULT[1] + 3 * p.RESULT[2]);
}
