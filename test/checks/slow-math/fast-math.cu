// This flag has already made floats cheap.
// RUN: %check_kerf %s %t --checks=-*,kerf-slow-math -- --use_fast_math

__global__ void powers(float *p, double *q, float dx, int n) {
  for (int k = 0; k < n; ++k)
    p[k] = powf(p[k], 2) / dx;
  q[threadIdx.x] = pow(q[threadIdx.x], 2); // expected-warning {{exponent 2}}
}
// UNSAFE: q[threadIdx.x] = q[threadIdx.x] * q[threadIdx.x];
