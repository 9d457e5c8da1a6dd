// RUN: %check_kerf %s %t

#include <cassert>
#include <cstdio>

// expected-warning@+1 {{'keyword' is kept from being inlined, yet kernel 'hot' calls it in a loop}}
__device__ __noinline__ float keyword(float x) { return x + 1; }
// FIXED: __device__ float keyword(float x)

// expected-warning@+1 {{'gnu' is kept from being inlined, yet kernel 'hot' calls it on every thread}}
__attribute__((noinline, used)) __device__ float gnu(float x) { return x + 2; }
// FIXED: __attribute__((used)) __device__ float gnu(float x)

[[gnu::noinline]] __device__ float standard(float x) { return x + 3; } // expected-warning {{'standard'}}
// FIXED: {{^}}__device__ float standard(float x)

#define HELPER __device__ __noinline__ // expected-note {{the attribute comes from this macro}}
HELPER float byMacro(float x, int times) { return x * times; } // expected-warning {{'byMacro'}}
// FIXED: #define HELPER __device__ __noinline__
// FIXED: __device__ float byMacro(float x, int times)

HELPER void complain(float x) { printf("bad value %f\n", x); }
HELPER float onlyOnFailure(float x) { return -x; }
HELPER float firstThreadOnly(float x) { return x * x; }
HELPER float unreached(float x) { return x; }
// FIXED: HELPER void complain

__noinline__ float overloaded(double x) { return x; }
__device__ float overloaded(float x) { return x; }

__device__ __noinline__ float declaredTwice(float x);
__device__ __noinline__ float declaredTwice(float x) { return x - 1; } // expected-warning {{'declaredTwice'}}
// FIXED:      __device__ float declaredTwice(float x);
// FIXED-NEXT: __device__ float declaredTwice(float x) {

template <class T> struct Box {
  __device__ __noinline__ T get() const { return value; } // expected-warning {{'Box::get'}}
  T value;
};

// expected-remark@+1 {{'heavy' is kept from being inlined}}
__device__ __noinline__ float heavy(float x) {
  for (int i = 0; i < 200; ++i)
    x = sinf(x) + cosf(x);
  return x;
}

__global__ void hot(float *p, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first >= n)
    return;
  p[first] = gnu(p[first]);
  for (int i = first; i < n; i += blockDim.x) { // expected-note 5 {{in this loop}}
    p[i] = keyword(p[i]) + standard(p[i]) + overloaded(p[i]) + declaredTwice(p[i]);
    p[i] = byMacro(p[i], 4); // expected-note {{hides the constant argument times = 4}}
    p[i] += Box<float>{p[i]}.get();
    if (p[i] < 0)
      complain(p[i]);
    if (isnan(p[i]))
      p[i] = onlyOnFailure(p[i]);
  }
  p[first] = heavy(p[first]) + Box<int>{n}.get();
  if (threadIdx.x == 0)
    p[0] = firstThreadOnly(p[0]);
}
