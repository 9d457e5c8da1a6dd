#include <cstdlib>

__global__ void smooth(const float *in, float *out, int taps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < taps; ++k)
    sum += in[(i + k) % n];
  out[i] = sum;
}

__global__ void shift(float *out, int by) { out[threadIdx.x] += by; }

__global__ void rare(float *out, int period) { out[threadIdx.x % period] = 1; }

int main(int, char **argv) {
  float *in, *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  smooth<<<4, std::atoi(argv[1])>>>(in, out, std::atoi(argv[2]), std::atoi(argv[3]));
  shift<<<1, 32>>>(out, std::atoi(argv[4]));
  rare<<<1, 32>>>(out, 5);
}
