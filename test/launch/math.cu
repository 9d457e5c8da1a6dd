// Fast intrinsics, an expression at a time.
// RUN: %check_tunings %s %t | FileCheck %s --implicit-check-not="use "
// RUN: cat %t/tuned[0-4].cu | FileCheck %s --check-prefix=TEXT

#include "Inputs/support.h"
#include <cmath>

// CHECK: use __expf and __fdividef [assumes this line may round differently]
// CHECK: use rsqrtf
// CHECK: use __powf
// CHECK: use __fdividef
// TEXT: {{^}}  float y = __fdividef(__fdividef(__expf(-x), (1 + x)), s);
// TEXT: {{^}}  y += x * rsqrtf(s);
// TEXT: {{^}}  y += __powf(fabsf(x), s);
// TEXT: {{^}}  y = __fdividef(y, __fdividef(x, s));
__global__ void shape(float *p, double *wide, float s) {
  const float x = p[threadIdx.x];
  float y = std::exp(-x) / (1 + x) / s;
  y += x / sqrtf(s);
  y += powf(fabsf(x), s);
  y /= x / s;
  // The base may be negative, and a double keeps its precision.
  y += powf(x, s);
  *wide = exp(*wide) / s;
  p[threadIdx.x] = y > 1e6f ? 0 : y;
}

int main(int argc, char **) {
  BUFFER(float, p, 8);
  BUFFER(double, wide, 1);
  shape<<<argc / 4 + 1, argc>>>(p, wide, argc);
  show(p, 8);
  cudaFree(p), cudaFree(wide);
}
