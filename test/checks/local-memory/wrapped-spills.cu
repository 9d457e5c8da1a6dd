// Each kernel behind a wrapper answers for its own spills.
// RUN: exits 1 kerf check --evidence --checks=kerf-local-memory --root=%S -- nvcc -arch=sm_90 --extended-lambda -c %s | FileCheck %s --implicit-check-not=warning:
// RUN: kerf check --evidence --checks=kerf-local-memory --root=%S -- nvcc -arch=sm_90 --extended-lambda -DBROKEN -c %s 2>&1 | grep 'could not look for spills'

template <class F> __global__ void __launch_bounds__(1024, 2) run(F body) { body(static_cast<int>(threadIdx.x)); }
template <class F> void each(const F &body) { run<<<1, 1024>>>(body); }

void roomy(double *p) {
  each([=] __device__(int i) { p[i] *= 2; });
}

void cramped(double *p, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the kernel in 'cramped' spills registers
  each([=] __device__(int i) {
    double own[60];
#pragma unroll
    for (int k = 0; k < 60; ++k)
      own[k] = p[k];
    for (int step = 0; step < n; ++step)
#pragma unroll
      for (int k = 0; k < 60; ++k)
        own[k] *= own[(k + 7) % 60];
    p[i] = own[0];
  });
}

#ifdef BROKEN
__global__ void broken() { asm("no such instruction;"); }
#endif
