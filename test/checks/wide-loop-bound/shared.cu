// RUN: %check_kerf %s %t --checks=kerf-wide-loop-bound

#include <cooperative_groups.h>

constexpr int Capacity = 1024;

__global__ void readBelowCount(float *out, const float *in, int count) {
  __shared__ float sums[Capacity];
  // expected-warning@+2 {{this loop runs to 1024, but 'sums' is only read below 'count'}}
  // expected-note@+1 {{safe fix: stop at 'count'}}
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)
    sums[i] = 0;
  // FIXED: for (int i = threadIdx.x; i < count && i < Capacity; i += blockDim.x)
  __syncthreads();
  atomicAdd(&sums[int(in[threadIdx.x])], 1.f);
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[i] = sums[i]; // expected-note {{'sums' is read below 'count' here}}
}

__global__ void readAtData(int *out, const int *ids, const unsigned *counts) {
  __shared__ int renamed[Capacity];
  const unsigned count = counts[blockIdx.x];
  // expected-warning@+2 {{'renamed' is only read below 'count'}}
  // expected-note@+1 {{the index of 'renamed[ids[threadIdx.x]]', which comes from data, is always below 'count'}}
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)
    renamed[i] = i;
  // UNSAFE: static_cast<unsigned>(i) < count && i < Capacity
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
    out[i] = renamed[i];
  out[Capacity + threadIdx.x] = renamed[ids[threadIdx.x]];
}

__device__ void clear(int *buffer, int size) {
  for (int i = threadIdx.x; i < size; i += blockDim.x)
    buffer[i] = 0;
}
__device__ int total(const int *buffer, int size) {
  int sum = 0;
  for (int i = 0; i < size; ++i)
    sum += buffer[i];
  return sum;
}
__global__ void throughHelpers(int *out, int used) {
  __shared__ int bins[Capacity];
  clear(bins, Capacity); // expected-warning {{this call runs to 1024}}
  __syncthreads();
  atomicAdd(bins + out[threadIdx.x], 1);
  __syncthreads();
  out[threadIdx.x] = total(bins, used);
}

__global__ void guardedBody(float *out, int live) {
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x) // expected-warning {{has no effect from 'live' on}}
    if (i < live)
      out[i] *= 2;
}

__global__ void ownArray(float *out, const int *counts) {
  float hits[256];
  const int n = counts[threadIdx.x];
  for (int i = 0; i < 256; ++i) // expected-warning {{'hits' is only read below 'n'}}
    hits[i] = out[i];
  for (int i = 0; i < n; ++i)
    out[threadIdx.x] += hits[i] * hits[n - 1];
}

__global__ void filledBytes(int *out, int n) {
  int seen[512];
  memset(seen, 0, sizeof seen); // expected-warning {{this fill runs to 512}}
  seen[out[threadIdx.x]] = 1;
  for (int i = 0; i < n; ++i)
    out[i] += seen[i];
}

__global__ void countAfterClear(int *out, const int *in) {
  __shared__ int slots[Capacity];
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  for (int i = threadIdx.x; i < Capacity; i += blockDim.x)
    slots[i] = 0;
  __syncthreads();
  slots[atomicAdd(&count, 1)] += in[threadIdx.x];
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    out[i] = slots[i];
}

__global__ void otherLoopForms(int *out, int n) {
  __shared__ int a[Capacity], b[Capacity], c[Capacity];
  int i = threadIdx.x;
  while (i < Capacity) { // expected-warning {{'a' is only read below 'n + 1'}}
    a[i] = 0;
    i += blockDim.x;
  }
  for (i = 0; i != Capacity; ++i) // expected-warning {{'b' is only read below 'n'}}
    b[i] = 0;
  const auto block = cooperative_groups::this_thread_block();
  for (unsigned k = block.thread_rank(); k < Capacity; k += block.size()) // expected-warning {{'c'}}
    c[k] = 0;
  block.sync();
  for (i = 0; i < n; ++i)
    out[i] = a[i + 1] + c[i];
  for (int j = n - 1; j >= 0; --j)
    out[j] += b[j];
}

__global__ void consume(int *counts, int *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = counts[i]++;
}
void clearOnHost(int *out, int n) {
  int *counts;
  cudaMalloc(&counts, 100000 * sizeof(int));
  cudaMemset(counts, 0, 100000 * sizeof(int)); // expected-warning {{this fill runs to 100000}}
  consume<<<n, 32>>>(counts, out, n);
  cudaFree(counts);
}
