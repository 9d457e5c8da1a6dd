// RUN: %check_kerf %s %t --checks=-*,kerf-needless-sync

#include <chrono>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) \
  do { \
    if ((call) != cudaSuccess) \
      std::abort(); \
  } while (0)

__global__ void step(float *p) { p[threadIdx.x] += 1; }
__global__ void count(int *n) { *n = 4; }
__device__ __managed__ int shared;

void plain(float *p, int n) {
  for (int t = 0; t < n; ++t) { // expected-note {{in this loop}}
    step<<<1, 32>>>(p);
    cudaDeviceSynchronize(); // expected-warning {{the host waits here on each trip}}
    std::printf("%d\n", t);
  }
}
// FIXED:      step<<<1, 32>>>(p);
// FIXED-NEXT: std::printf("%d\n", t);
// FIXED-NEXT: }
// FIXED-NEXT: cudaDeviceSynchronize();

void checked(float *p, int n) {
  for (int t = 0; t < n; ++t) {
    step<<<1, 32>>>(p);
    // expected-note@+1 {{a kernel's error may be noticed later}}
    CHECK(cudaDeviceSynchronize()); // expected-warning {{the host waits}}
  }
}
// UNSAFE:      void checked(
// UNSAFE:      }
// UNSAFE-NEXT: CHECK(cudaDeviceSynchronize());

void timed(float *p, int n) {
  for (int t = 0; t < n; ++t) {
    step<<<1, 32>>>(p);
    cudaDeviceSynchronize();
    std::printf("%ld\n", long(std::chrono::steady_clock::now().time_since_epoch().count()));
  }
}

void reads(float *p, int n) {
  for (int t = 0; t < n; ++t) {
    step<<<1, 32>>>(p);
    cudaDeviceSynchronize();
    std::printf("%d\n", shared);
  }
}

void sometimes(float *p, int n) {
  for (int t = 0; t < n; ++t) {
    step<<<1, 32>>>(p);
    if (t % 100 == 0)
      cudaDeviceSynchronize();
  }
}

void verify(cudaError_t code = cudaPeekAtLastError()) {
  code = cudaDeviceSynchronize(); // expected-warning {{every error check by 'verify' waits for the whole device}}
  if (code != cudaSuccess)
    std::exit(1);
}

void sized(float *p, int *n) {
  count<<<1, 1>>>(n);
  verify();
  int blocks;
  // expected-remark@+1 {{this copy of 'blocks' makes the host wait between two launches}}
  verify(cudaMemcpy(&blocks, n, sizeof blocks, cudaMemcpyDeviceToHost));
  step<<<blocks, 32>>>(p);
  verify();
}

int main(int argc, char **) {
  float *p;
  int *n;
  cudaMalloc(&p, 128);
  verify(cudaMalloc(&n, 4));
  plain(p, argc), checked(p, argc), timed(p, argc), reads(p, argc), sometimes(p, argc);
  for (int t = 0; t < 100; ++t)
    sized(p, n);
}
