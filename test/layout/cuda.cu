// RUN: %check_layout %s %t --type P --to aosoa:32

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#define CHECK(call) if ((call) != cudaSuccess) puts(#call)

struct P {
  float x, v;
  __host__ __device__ void move() { x += v; }
};

__constant__ P walls[2]; // expected-note {{'walls' keeps its layout, since it is constant}}
__device__ P sources[40];
// FIXED: __constant__ P walls[2];
// FIXED: __device__ kerf::array<P, 40, P_LANES> sources;

__global__ void push(P *__restrict__ p, int n) {
  // FIXED: __global__ void push(kerf::restrict_view<P, P_LANES> p_argument, int n) {
  __shared__ P tile[64];
  tile[threadIdx.x] = sources[threadIdx.x % 40];
  __syncthreads();
  if (threadIdx.x < n) {
    atomicAdd(&p[threadIdx.x].v, tile[0].v + walls[1].v);
    p[threadIdx.x].move();
    p[threadIdx.x] = *static_cast<const P *>(p + n);
  }
}

int main() {
  const size_t bytes = 50 * sizeof(P);
  P *device, *pinned;
  CHECK(cudaMalloc((void **)&device, bytes));
  CHECK(cudaMallocHost(&pinned, bytes));
  // FIXED: CHECK(cudaMalloc(&device, bytes));
  CHECK(cudaMemcpy((void *)device, pinned, bytes, cudaMemcpyHostToDevice));
  // FIXED: CHECK(cudaMemcpy(device, pinned, bytes, cudaMemcpyHostToDevice));
  cudaMemcpyToSymbol(sources, pinned, sizeof sources);
  cudaMemcpyToSymbol(walls, pinned, sizeof walls);
  // FIXED: kerf::copy_to_symbol(sources, pinned, sizeof kerf::plain(sources));
  push<<<1, 64>>>(device + 3, 47);

  thrust::host_vector<P> host(50);
  thrust::device_vector<P> copy = host;
  push<<<1, 64>>>(thrust::raw_pointer_cast(copy.data()), 50);
  // FIXED: kerf::device_vector<P, P_LANES> copy = host;
  // FIXED: push<<<1, 64>>>(copy.data(), 50);
  P *either;
  // FIXED: kerf::view<P, kerf::any_lanes> either;
  cudaMalloc(&either, sizeof(P));
  cudaFree(either);
  cudaFree(either = device);
}
