// RUN: exits 1 kerf check %s --root=%S --report-unused --checks=-kerf-build-flags -- nvcc \
// RUN:   | FileCheck %s --implicit-check-not=warning:

__device__ __noinline__ float used(float x) { return 2 * x; } // NOLINT(kerf-noinline-*)

// CHECK: :[[@LINE+1]]:49: warning: this comment silences no finding of 'kerf-strided-access' [kerf-unused-nolint]
// NOLINTNEXTLINE(kerf-noinline-device-call, x, kerf-strided-access)
__device__ __noinline__ float half(float x) { return x / 2; }

// NOLINTBEGIN(kerf-noinline-*)
__device__ __noinline__ float inBlock(float x) { return 3 * x; }
// NOLINTEND(kerf-noinline-*)

// CHECK: :[[@LINE+1]]:16: warning: {{.*}} 'kerf-noinline-*'
// NOLINTBEGIN(kerf-noinline-*)
int bare;  // NOLINT
int other; // NOLINT(bugprone-*, kerf-build-flags)
// NOLINTEND(kerf-noinline-*)

#ifdef OTHER_BUILD
int unseen; // NOLINT(kerf-noinline-*)
#endif

__global__ void scale(float *values, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    values[i] = used(half(inBlock(values[i])));
}
int compared; // NOLINT(kerf-port-difference)
