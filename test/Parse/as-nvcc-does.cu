// Ordinary CUDA that Clang alone refuses is read, and mended in place.
// RUN: %check_kerf %s %t --checks=kerf-runtime-constant -- -arch=sm_90
// clang-format off
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Tile { int first, cells[64]; };
extern __shared__ Tile tile;

// expected-warning@+1 {{'rows' is always 12}}
static __global__ void fold(int *out, int rows) {
  extern __shared__ Tile again;
#ifdef __CUDA_ARCH__
  assert(out);
#endif
  tile.cells[threadIdx.x] = threadIdx.x % rows;
  __syncthreads();
  out[threadIdx.x] = tile.cells[again.first];
}
// FIXED: fold(int *out)

__global__ void clear(half2 *halves, __nv_bfloat162 *brains, float2 *sums, __half2_raw raw) {
  halves[0] = {};
  halves[1] = raw;
  brains[0] = {};
  atomicAdd(sums, sums[1]);
}

__global__ void misplaced(float4 __restrict__ *out) { out[threadIdx.x].x = 1; }

template <typename T> struct Box {};
template <typename T> int operator<<(Box<T>, int) { return 0; }

int main(int argc, char **) {
  int *out = nullptr;
  const size_t most = max(size_t(argc), sizeof(Tile));
  const float share = min(0.5f, erfinv(0.1f * argc)) + isfinite(1.0f * clock());
  const int blocks = min(argc, 64) + operator<< <int>(Box<int>(), share);
  fold << <blocks >> 1, umin(64, argc), most >> > (out, 12);
  // FIXED: fold<12> << <blocks >> 1, umin(64, argc), most >> > (out);
}
