// Kernels that only read their global index get other blocks, and more work for each thread.
// RUN: %check_tunings %s %t > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: FileCheck %s --check-prefix=NO < %t.txt
// RUN: cat %t/*.ptx | FileCheck %s --check-prefix=PTX

#include "Inputs/support.h"

// CHECK-DAG: mark the pointers of 'axpy' as __restrict__{{$}}
// CHECK-DAG: launch 'axpy' in blocks of 256 threads{{$}}
// CHECK-DAG: give each thread of 'axpy' 4 elements, as vectors{{$}}
// CHECK-DAG: give each thread of 'axpy' 2 elements{{$}}
// CHECK-DAG: let each block of 'axpy' do the work of 16 along x{{$}}
template <class T> __global__ void axpy(int n, T a, const T *x, T *y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  y[i] += a * x[i];
}

// Only `rare` may be shorter than the bound, and stays no vector.
// CHECK-DAG: give each thread of 'branches' 4 elements, as vectors{{$}}
// PTX:      .entry {{.*}}branches
// PTX-DAG:  ld.global{{.*}}.v4.u8
// PTX-DAG:  st.global.v4.u32
__global__ void branches(const unsigned char *keys, const int *rare, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if (keys[i] > 5 && i < 9)
      out[i] = rare[i];
    else
      out[i] -= keys[i];
  }
}

// Its two pointers are one, so there are no vectors.
// CHECK-DAG: give each thread of 'inPlace' 4 elements{{$}}
// NO-NOT: {{pointers of 'inPlace'|'inPlace'.*vectors}}
__global__ void inPlace(const int *from, int *to, size_t n) {
  size_t i = threadIdx.x + blockDim.x * blockIdx.x;
  if (i < n)
    to[i] = from[i] + 1;
}

// With no guard, only parts of the old blocks have just the old threads.
// CHECK-DAG: launch 'unguarded' in blocks of 64 threads{{$}}
// NO-NOT: {{'unguarded' in blocks of 256|thread of 'unguarded'}}
__global__ void unguarded(int *p) {
  const int lane = threadIdx.x;
  p[blockIdx.x * blockDim.x + lane] += 3;
}

// The grid is rounded down, so further threads would do more.
// NO-NOT: {{'fallsShort' in blocks of (128|256)|thread of 'fallsShort'}}
__global__ void fallsShort(int *p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] *= 2;
}

// A thread beyond the bound counts too.
// NO-NOT: {{'countsAll' in blocks of (128|256)|thread of 'countsAll'}}
__global__ void countsAll(int *p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(p, 1);
  if (i < n && i > 0)
    p[i] += 1;
}

// NO-NOT: {{'readsLane' in blocks|thread of 'readsLane'}}
__global__ void readsLane(int *p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] += threadIdx.x;
}

// CHECK-DAG: launch 'plate' in blocks of 64 x 4 threads{{$}}
// CHECK-DAG: let each block of 'plate' do the work of 4 along y{{$}}
__global__ void plate(int *p, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    p[y * width + x] += x - y;
}

// CHECK-DAG: let 2048 blocks share the loop of 'strides'{{$}}
__global__ void strides(int *p, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    p[i] += 5;
}

// A trip reads what this thread's last one wrote.
// NO-NOT: loop of 'chained'
__global__ void chained(int *p, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    p[i + 8] += p[i] % 3;
}

int main(int argc, char **) {
  const int n = 128 * argc * argc + 37 * (argc - 1);
  BUFFER(float, x, n + 1);
  BUFFER(float, y, n);
  BUFFER(int, p, n);
  BUFFER(int, q, 128 * argc);
  axpy<<<(n + 95) / 96, 96>>>(n, 2.0f, x + argc / 2, y);
  axpy<<<n / 96 + 1, 96>>>(n - 3, 3.0f, x, y);
  BUFFER(unsigned char, keys, n);
  BUFFER(int, rare, 9);
  branches<<<(n + 63) / 64, 64>>>(keys, rare, p, n);
  const size_t some = 100 * argc;
  inPlace<<<(some + 63) / 64, 64>>>(p, p, some);
  unguarded<<<argc, 128>>>(q);
  fallsShort<<<n / 64, 64>>>(p, n);
  countsAll<<<(n + 63) / 64, 64>>>(p, n);
  readsLane<<<(n + 63) / 64, 64>>>(p, n);
  const int width = 10 + argc, height = n / width;
  const dim3 block(8, 8), grid((width + 7) / 8, (height + 7) / 8);
  for (int step = 0; step != 2; ++step)
    plate<<<grid, block>>>(p, width, height);
  strides<<<2, 4>>>(p, n);
  chained<<<2, 4>>>(p, n - 8);
  show(y, n);
  show(p, n);
  show(q, 128 * argc);
  cudaFree(x), cudaFree(y), cudaFree(p), cudaFree(q);
}
