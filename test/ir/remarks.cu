// RUN: clang++ -x cuda --cuda-device-only --cuda-gpu-arch=sm_90 -nocudainc -nocudalib -Wno-unknown-cuda-version \
// RUN:   -O2 -gline-tables-only -fverify-intermediate-code -fpass-plugin=%plugin -Rpass-analysis=kerf-remarks \
// RUN:   -Xclang -verify -S %s -o %t.ptx

#include <__clang_cuda_builtin_vars.h>
#define KERNEL extern "C" __attribute__((global)) void
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

struct Particle {
  double x, y, z;
};
struct alignas(16) Quad {
  float a, b, c, d;
};
struct Shape {
  int rows, columns;
};
__attribute__((constant)) int page;

__attribute__((device, noinline)) int apart(int x) { return x * x; }

KERNEL calls(int *p) {
  p[INDEX] = apart(p[INDEX]); // expected-remark {{a call of 'apart(int)' remains: it is marked noinline}}
}

KERNEL divides(long *p, long n, Shape shape) {
  const int i = INDEX;
  long sum = i / (n + 1); // expected-remark {{a 64-bit division by a value that is the same for the whole launch}}
  sum += i % shape.columns; // expected-remark {{32-bit division}}
  sum += i / page;          // expected-remark {{32-bit division}}
  sum += i / 7 + i / p[i] + i / (blockIdx.y + 1) + shape.rows / page;
  p[i] = sum;
}

KERNEL strides(Particle *p, double *out, int n) {
  _Pragma("nounroll") for (int i = INDEX; i < n; i += blockDim.x * gridDim.x)
    out[i] = p[i].y; // expected-remark {{neighbouring threads load 8 bytes each, 24 bytes apart}}
}

KERNEL rows(float *a) {
  a[INDEX * 16 + 3] = 1; // expected-remark {{store 4 bytes each, 64 bytes apart}}
}

KERNEL quiet(const Quad *q, const Particle *p, const int *map, float *out, int n) {
  __attribute__((shared)) float tile[1024];
  const int i = INDEX;
  tile[threadIdx.x * 4] = q[i].a + q[i].b + q[i].c + q[i].d;
  out[i] = tile[n] + p[blockIdx.x].x + p[map[i]].x + p[i / 32].x + out[i * n];
}
