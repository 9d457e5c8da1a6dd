// RUN: %check_kerf %s %t -- -rdc=true
// RUN: kerf check %t/original/kernel.cu %t/original/field.cu --root %t -- -rdc=true -dlto -arch=sm_80

//--- field.h
__device__ float fieldAt(float x);

//--- field.cu
#include "field.h"
__device__ float fieldAt(float x) { return x * x; } // expected-note {{'fieldAt' is defined here}}

//--- kernel.cu
#include "field.h"
__global__ void push(float *p) {
  for (int step = 0; step < 100; ++step)
    p[threadIdx.x] += fieldAt(p[threadIdx.x]); // expected-warning {{this call of 'fieldAt' in another file}}
}
