// RUN: %check_kerf %s %t --checks=-*,kerf-redundant-copy

#include <cstdio>
#include <vector>

__global__ void apply(float *p, const float *weights) { p[threadIdx.x] *= weights[threadIdx.x]; }
__global__ void fill(float *p, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i] = i;
}

int main(int argc, char **) {
  const int n = 32 * argc;
  const size_t bytes = n * sizeof(float);
  std::vector<float> host(n, 2);
  float *p, *weights, *unread;
  cudaMalloc(&p, bytes), cudaMalloc(&weights, bytes), cudaMalloc(&unread, bytes);
  // expected-remark@+1 {{nothing reads what this copies to 'p' before it is overwritten}}
  cudaMemcpy(p, host.data(), bytes, cudaMemcpyHostToDevice);
  fill<<<(n + 31) / 32, 32>>>(p, n);
  // expected-remark@+1 {{nothing reads what this copies to 'unread'}}
  cudaMemcpy(unread, host.data(), bytes, cudaMemcpyHostToDevice);
  for (int t = 0; t < argc; ++t) {
    // expected-warning@+1 {{each trip copies the same contents again}}
    cudaMemcpy(weights, host.data(), bytes, cudaMemcpyHostToDevice);
    apply<<<1, 32>>>(p, weights);
  }
  // FIXED:      if (t == 0)
  // FIXED-NEXT:   cudaMemcpy(weights, host.data(), bytes, cudaMemcpyHostToDevice);

  // The source changes; then the destination; then the place.
  for (int t = 0; t < argc; ++t) {
    host[0] = t;
    cudaMemcpy(weights, host.data(), bytes, cudaMemcpyHostToDevice);
    apply<<<1, 32>>>(p, weights);
  }
  for (int t = 0; t < argc; ++t) {
    cudaMemcpy(p, host.data(), bytes, cudaMemcpyHostToDevice);
    apply<<<1, 32>>>(p, weights);
  }
  for (int t = 0; t < argc; ++t) {
    cudaMemcpy(weights, host.data() + t, 4, cudaMemcpyHostToDevice);
    apply<<<1, 32>>>(p, weights);
  }
  // This one measures the transfer.
  for (int t = 0; t < argc; ++t)
    cudaMemcpy(host.data(), p, bytes, cudaMemcpyDeviceToHost);
  std::printf("%g\n", host[1]);
}
