// Clears that the same kernel overwrites.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization

__global__ void reverse(const float *in, float *out) {
  __shared__ float tile[512];
  for (int i = threadIdx.x; i < 512; i += blockDim.x)
    tile[i] = 0; // expected-warning {{'tile' is cleared here}}
  __syncthreads();
  for (int i = threadIdx.x; i < 512; i += blockDim.x)
    tile[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = tile[511 - threadIdx.x];
}
// FIXED-LABEL: void reverse
// FIXED-NEXT: __shared__
// FIXED-NEXT: __syncthreads();

__global__ void renumber(const int *weights, int *ids, int count, int n) {
  __shared__ int sums[1024], kept[1024], renamed[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
    sums[i] = 0;
    kept[i] = 0; // expected-warning {{'kept' is cleared here}}
    // expected-warning@+2 {{'renamed' is cleared here}}
    // expected-note@+1 {{this assumes that the index of 'renamed[ids[i]]'}}
    renamed[i] = 0;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    atomicAdd(&sums[ids[i]], weights[i]);
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    renamed[i] = kept[i] = sums[i] > 10;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    if (!kept[count - 1])
      renamed[i] = -1;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    ids[i] = renamed[ids[i]];
}
// FIXED-LABEL: void renumber
// FIXED: sums[i] = 0;
// FIXED-NEXT: renamed[i] = 0;
// UNSAFE-LABEL: void renumber
// UNSAFE: sums[i] = 0;
// UNSAFE-NEXT: }

__global__ void ownElements(float *out, int n) {
  __shared__ float own[256];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    own[i] = 0; // expected-warning {{'own'}}
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    own[i] = out[i] * 2;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = own[i];
}

__global__ void local(const float *in, float *out, int n) {
  float window[64], few[4];
  memset(window, 0, sizeof(window)); // expected-warning {{'window'}}
  for (int k = 0; k < 4; ++k)
    few[k] = 0;
  for (int k = 63; k >= 0; --k)
    window[k] = in[k];
  for (int k = 0; k < 4; ++k)
    few[k] = in[k];
  *out = window[n & 63] + few[n & 3];
}
// FIXED-LABEL: void local
// FIXED-NOT: memset
