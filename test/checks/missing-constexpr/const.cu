// RUN: %check_kerf %s %t --advice --checks=kerf-missing-constexpr -- --extended-lambda
#include <cmath>

const int Width = 16; // expected-remark {{'Width' could be constexpr}}
// FIXED: constexpr int Width = 16;
const int OnlyOnHost = 3;
// FIXED: const int OnlyOnHost = 3;
__constant__ const int Placed = 4;
struct Limits {
  static const int Most = 8; // expected-remark {{'Most'}}
  // FIXED: static constexpr int Most = 8;
};

template <typename F> __global__ void forEach(F body) { body(threadIdx.x); }

__global__ void kernel(float *out, int n) {
  const float weights[2] = {0.25f, 0.75f}; // expected-remark {{'weights'}}
  // FIXED: constexpr float weights[2]
  const int low = 1, high = n; // expected-remark {{'low'}}
  // FIXED: constexpr int low = 1;
  // FIXED-NEXT: const int high = n;
  const int lanes = warpSize;
  const float root = sqrtf(2.f);
  out[n % Width] = weights[n & 1] + low * n + high + lanes + root +
                   n / Placed + n / Limits::Most;
}

void launch(float *out) {
  // expected-warning@+1 {{'step' could be constexpr; as it is, the kernel in 'launch' captures it}}
  const float step = 0.5f;
  // FIXED: constexpr float step = 0.5f;
  const int count = 4; // expected-remark {{'count'}}
  forEach<<<1, OnlyOnHost>>>([=] __device__(int i) { out[i * count] *= step; });
}
