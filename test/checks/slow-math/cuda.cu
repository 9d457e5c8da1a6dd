// RUN: %check_kerf %s %t --checks=-*,kerf-slow-math

constexpr int kOrder = 2;

__global__ void powers(float *p, double *q, const int *counts, float s) {
  const int i = threadIdx.x;
  const float v = p[i];
  p[i] = powf(v, 3);             // expected-warning {{the constant exponent 3}}
  p[i] += 1 / powf(v + s, 2.0f); // expected-warning {{the constant exponent 2.0f}}
  p[i] -= powf(v, -0.5f);        // expected-warning {{exponent -0.5f}}
  // expected-warning@+1 {{exponent 2}}
  q[i] = pow(q[i + 1] * q[i + 2] - q[i + 3] * q[i + 4], 2);
  // The product of two integers could overflow.
  q[i] += pow(counts[i], 2.0); // expected-warning {{exponent 2.0}}
  // A named exponent may change.
  q[i] += pow(q[i], kOrder); // expected-warning {{exponent kOrder}}
  p[i] *= powf(v, s) + powf(v, 1.7f);
}
// UNSAFE:      p[i] = v * v * v;
// UNSAFE-NEXT: p[i] += 1 / ((v + s) * (v + s));
// UNSAFE-NEXT: p[i] -= 1 / sqrtf(v);
// UNSAFE:      const auto base = q[i + 1] * q[i + 2] - q[i + 3] * q[i + 4];
// UNSAFE-NEXT: q[i] = base * base;
// UNSAFE:      q[i] += double(counts[i]) * counts[i];
// UNSAFE:      q[i] += pow(q[i], kOrder);

__global__ void beforeLongLoop(float *p) {
  float v = powf(p[0], 2); // expected-remark {{exponent 2}}
  for (int k = 0; k < 100; ++k)
    v = sinf(v) + p[k];
  p[threadIdx.x] = v;
}

__global__ void divides(float *p, const float *by, float dx, int n) {
  float sum = 0, last = 1;
  if (n > 0)
    for (int k = 0; k < n; ++k) {
      sum += p[k] / dx; // expected-warning {{each trip of the loop divides by 'dx'}}
      sum /= dx;        // expected-note {{and here}}
      sum += p[k] / n;  // expected-warning {{divides by 'n'}}
      sum += p[k] / *by * 2; // expected-remark {{divides by '*by'}}
      sum += p[k] / by[k] + p[k] / 4.0f + 3 / dx + p[k] / last;
      last = sum;
    }
  p[threadIdx.x] = sum / dx;
}
// UNSAFE:      if (n > 0) {
// UNSAFE-DAG:    const auto inv_dx = 1 / dx;
// UNSAFE-DAG:    const auto inv_n = 1.0f / n;
// UNSAFE:        sum += p[k] * inv_dx;
// UNSAFE-NEXT:   sum *= inv_dx;
// UNSAFE-NEXT:   sum += p[k] * inv_n;
// UNSAFE-NEXT:   sum += p[k] / *by * 2;

__global__ void folded(float *p, int n) {
  float kelvin, ratio;
  for (int k = 0; k < n; ++k) {
    kelvin = 310;
    ratio = (kelvin - 273) / 10;
    p[k] *= powf(ratio, 3);
  }
}

__global__ void outweighed(float *p, float dx, int n) {
  for (int k = 0; k < n; ++k) {
    float v = p[k] / dx; // expected-remark {{divides by 'dx'}}
    for (int step = 0; step < 100; ++step)
      v = sinf(v);
    p[k] = v;
  }
}
