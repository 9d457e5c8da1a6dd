// Clears on the host that a following kernel or copy overwrites.
// RUN: %check_kerf %s %t --checks=kerf-dead-initialization
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      printf("failed\n");                                                      \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

__global__ void square(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] * in[i]; // expected-note {{it is overwritten here}}
}
void oneThreadEach(const float *in, float *host, int n) {
  float *out;
  CHECK(cudaMalloc(&out, n * sizeof(float)));
  // expected-warning@+1 {{'out' is cleared here, but what is read of it is overwritten first}}
  CHECK(cudaMemset(out, 0, n * sizeof(float)));
  square<<<(n + 255) / 256, 256>>>(in, out, n);
  CHECK(cudaMemcpy(host, out, n * sizeof(float), cudaMemcpyDeviceToHost));
  cudaFree(out);
}
// FIXED-LABEL: void oneThreadEach
// FIXED: CHECK(cudaMalloc
// FIXED-NEXT: square<<<

__global__ void stride(int *out, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x) {
    if (i % 2)
      out[i] = 1;
    else if (i % 3)
      out[i] = 2;
    else
      out[i] = 3;
  }
}
void everyArmWrites(int *out, size_t n, int blocks) {
  cudaMemset(out, 0, n * sizeof(int)); // expected-warning {{'out' is cleared}}
  stride<<<blocks, 128>>>(out, n);
}
// FIXED-LABEL: void everyArmWrites
// FIXED-NEXT: stride<<<

__global__ void plane(double *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  out[y * width + x] = x + y;
}
void twoAxes(double *out, int width, int height) {
  // expected-warning@+1 {{'out' is cleared}}
  cudaMemset(out, 0, sizeof(double) * width * height);
  dim3 block(16, 8);
  dim3 grid((width + block.x - 1) / block.x, (height - 1) / block.y + 1);
  plane<<<grid, block>>>(out, width, height);
}
// FIXED-LABEL: void twoAxes
// FIXED-NEXT: dim3 block

struct Pair {
  float first, second;
};
__global__ void both(Pair *out) {
  out[blockIdx.x * 64 + threadIdx.x].first = 1;
  out[blockIdx.x * 64 + threadIdx.x].second = threadIdx.x;
}
void allFields(Pair *out) {
  cudaMemset(out, 0, 640 * sizeof(Pair)); // expected-warning {{'out'}}
  both<<<10, 64>>>(out);
}
// FIXED-LABEL: void allFields
// FIXED-NEXT: both<<<

void copiedOver(float *out, const float *host, size_t bytes) {
  cudaMemset(out, 0, bytes); // expected-warning {{'out'}}
  cudaMemcpy(out, host, bytes, cudaMemcpyHostToDevice);
}

// Only the first of two clears can go.
void twice(int *counts, int n) {
  cudaMemset(counts, 0, n * sizeof(int)); // expected-warning {{'counts'}}
  cudaMemset(counts, 0, sizeof(int) * n);
}
// FIXED-LABEL: void twice
// FIXED-NEXT: cudaMemset(counts, 0, sizeof(int) * n);

__global__ void zero(int *p, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] = 0;
}
void byKernel(int *out, size_t n) {
  // expected-warning@+1 {{'out' is cleared by this launch}}
  zero<<<(n + 63) / 64, 64>>>(out, n);
  stride<<<32, 128>>>(out, n);
}
// FIXED-LABEL: void byKernel
// FIXED-NEXT: stride<<<

__global__ void ramp(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i;
}
void gridFromCaller(int *out, int n, int blocks) {
  // expected-warning@+2 {{'out'}}
  // expected-note@+1 {{this assumes that kernel 'ramp' is launched with a thread for each element}}
  cudaMemset(out, 0, n * sizeof(int));
  ramp<<<blocks, 256>>>(out, n);
}
// FIXED-LABEL: void gridFromCaller
// FIXED-NEXT: cudaMemset
// UNSAFE-LABEL: void gridFromCaller
// UNSAFE-NEXT: ramp<<<

__global__ void negate(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = -in[i];
}
void mayOverlap(const float *in, float *out, int n) {
  // expected-warning@+2 {{'out'}}
  // expected-note@+1 {{as by 'in[i]', does not overlap 'out'}}
  cudaMemset(out, 0, n * sizeof(float));
  negate<<<n / 256 + 1, 256>>>(in, out, n);
}

void poisoned(int *out, size_t n) {
  cudaMemset(out, 0xff, n * sizeof(int)); // expected-remark {{'out'}}
  stride<<<32, 128>>>(out, n);
}
