// RUN: %check_kerf %s %t '--checks=kerf-device-*' -- -rdc=true
#include <new>

__device__ void fill(float *p, int n) {
  for (int i = 0; i < n; ++i)
    p[i] = i;
}
__device__ float small() {
  // expected-warning@+2 {{kernel 'viaHelper' allocates from the device's built-in heap}}
  // expected-note@+1 {{its 32 bytes never leave this function: use a local variable}}
  float *scratch = (float *)malloc(8 * sizeof(float));
  fill(scratch, 8);
  const float last = scratch[7];
  free(scratch);
  return last;
}
__global__ void viaHelper(float *out) {
  *out = small(); // expected-note {{'viaHelper' calls 'small'}}
}

__global__ void sizedByHost(float *out, int n) {
  // expected-warning@+2 {{built-in heap}}
  // expected-note@+1 {{one allocation on the host}}
  float *row = new float[n];
  fill(row, n);
  *out = row[n / 2];
  delete[] row;
}

struct Link {
  Link *next;
};
__global__ void grows(Link **heads, const int *lengths, int **rows) {
  for (int i = 0; i < lengths[threadIdx.x]; ++i)
    // expected-warning@+2 {{built-in heap}}
    // expected-note@+1 {{a faster heap}}
    heads[threadIdx.x] = new Link{heads[threadIdx.x]};
  // expected-warning@+2 {{built-in heap}}
  // expected-note@+1 {{a faster heap}}
  rows[threadIdx.x] = (int *)malloc(lengths[threadIdx.x]);
}

__global__ void throughRuntime(double *out) {
  double *one;
  // expected-warning@+2 {{built-in heap}}
  // expected-note@+1 {{its 8 bytes never leave}}
  cudaMalloc((void **)&one, sizeof(double));
  *one = 2;
  *out = *one;
  cudaFree(one);
}

__global__ void setUp(Link **root) {
  *root = new Link; // expected-remark {{built-in heap}}
}

struct Pooled {
  __device__ static void *operator new(size_t) noexcept { return nullptr; }
};
__host__ __device__ int *either(int n) {
#ifdef __CUDA_ARCH__
  return nullptr;
#else
  return new int[n];
#endif
}
__device__ int *neverCalled() { return new int; }
template <bool Spills> __global__ void notTheHeap(Link *slots, void **out) {
  out[0] = new (slots + threadIdx.x) Link;
  out[1] = new Pooled;
  out[2] = either(4);
  if (Spills)
    out[3] = malloc(4);
}

void launch(Link **root) {
  setUp<<<1, 1>>>(root);
  notTheHeap<false><<<1, 32>>>(new Link, nullptr);
}
