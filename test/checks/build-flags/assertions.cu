// No file has NDEBUG.
// RUN: kerf check --advice --checks=-*,kerf-build-flags -- nvcc -O3 -c %s | FileCheck %s
// RUN: kerf check --advice --checks=-*,kerf-build-flags -- nvcc -O3 -UNDEBUG -c %s | count 0
// RUN: kerf check --advice --checks=-*,kerf-build-flags -- nvcc -c %s | count 0

#include <cassert>

__global__ void sum(const float *p, float *out, int n) {
  assert(n > 0);
  for (int k = 0; k < n; ++k) {
    // CHECK: [[@LINE+1]]:5: remark: this build optimises, but no command has -DNDEBUG
    assert(p[k] >= 0);
    out[threadIdx.x] += p[k];
  }
}
