// RUN: %check_kerf %s %t --checks=kerf-runtime-constant
// Without CUDA, main.cu would not see a constant that was put in kernel.cuh.

//--- kernel.cuh
#pragma once

// expected-warning@+1 {{'width' is always 12}}
static __global__ void wrap(int *p, int width) { p[threadIdx.x] %= width; }
// FIXED: #include "kernel_constants.h"
// FIXED: constexpr int width = kWidth;

//--- main.cu
#ifdef __CUDACC__
#include "kernel.cuh"
#endif
// FIXED: #include "kernel_constants.h"

static void launch(int n) { wrap<<<1, 64>>>(nullptr, n); }

int main() {
  int width = 12;
  // FIXED: int width = kWidth;
  launch(width);
  int *watched = &width;
  return *watched;
}
