// RUN: %check_kerf %s %t --checks=-*,kerf-allocation-in-loop

#include <thrust/device_vector.h>

__global__ void step(float *p, float *work) { p[threadIdx.x] += work[threadIdx.x] = 1; }

struct Buffer {
  // expected-warning@+1 {{is allocated and freed on each trip}}
  explicit Buffer(int n) { cudaMalloc(&data, n * sizeof(float)); }
  ~Buffer() { cudaFree(data); }
  float *data;
};

void advance(float *p, int n) {
  const Buffer work(n);
  step<<<1, 32>>>(p, work.data);
}

int main(int argc, char **) {
  const int n = 32 * argc;
  float *p;
  cudaMalloc(&p, n * sizeof(float));
  for (int t = 0; t < argc; ++t) {
    float *work;
    cudaMalloc(&work, n * sizeof(float)); // expected-warning {{'work' is allocated and freed on each trip, with the same size}}
    step<<<1, 32>>>(p, work);
    cudaFree(work); // expected-note {{it is freed here}}
  }
  // FIXED:      float *work = nullptr;
  // FIXED-NEXT: for (int t = 0; t < argc; ++t) {
  // FIXED-NEXT:   if (work == nullptr)
  // FIXED-NEXT:     cudaMalloc(&work, n * sizeof(float));
  // FIXED-NEXT:   step<<<1, 32>>>(p, work);
  // FIXED-NEXT:   cudaDeviceSynchronize();
  // FIXED-NEXT: }
  // FIXED-NEXT: cudaFree(work);
  for (int t = 0; t < argc; ++t)
    advance(p, n);
  for (int t = 0; t < argc; ++t) {
    thrust::device_vector<float> scratch(n); // expected-warning {{'scratch' is allocated}}
    step<<<1, 32>>>(p, thrust::raw_pointer_cast(scratch.data()));
  }
  for (int t = 1; t < argc; ++t) {
    float *growing, *pooled;
    cudaMalloc(&growing, t * n);
    cudaMallocAsync(&pooled, n, cudaStreamPerThread);
    step<<<1, 32>>>(pooled, growing);
    cudaFree(growing);
    cudaFreeAsync(pooled, cudaStreamPerThread);
  }
}
