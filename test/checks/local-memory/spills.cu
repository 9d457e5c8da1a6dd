// Only the compiled code shows spills.
// RUN: kerf check --checks=-*,kerf-local-memory -- nvcc -arch=sm_90 -c %s
// RUN: exits 1 kerf check --evidence --checks=-*,kerf-local-memory -- nvcc -arch=sm_90 -c %s | FileCheck %s --implicit-check-not=roomy

// CHECK: warning: kernel 'cramped' spills registers to local memory
// CHECK: note: in cramped{{.*}}spill
__global__ void __launch_bounds__(1024, 2) cramped(double *p, int n) {
  double own[60];
#pragma unroll
  for (int k = 0; k < 60; ++k)
    own[k] = p[k];
  for (int step = 0; step < n; ++step)
#pragma unroll
    for (int k = 0; k < 60; ++k)
      own[k] *= own[(k + 7) % 60];
  p[threadIdx.x] = own[0];
}

__global__ void roomy(double *p) { p[threadIdx.x] *= 2; }
