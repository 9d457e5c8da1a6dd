// kerf layout --type Particle --to aosoa:32 study.cu -- nvcc -O3
#define ANYWHERE __host__ __device__ inline
#include "particle.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void updateAll(Particle *particles, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    update(particles[i]);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 10'000'000;
  const int repeats = 100;
  std::vector<Particle> host(n);
  for (int i = 0; i < n; ++i)
    host[i] = sample(i);

  Particle *device;
  cudaMalloc((void **)&device, n * sizeof(Particle));
  cudaMemcpy(device, host.data(), n * sizeof(Particle), cudaMemcpyDefault);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int round = 0; round <= repeats; ++round) {
    if (round == 1)
      cudaEventRecord(start);
    updateAll<<<(n + 127) / 128, 128>>>(device, n);
  }
  cudaEventRecord(stop);

  cudaMemcpy(host.data(), device, n * sizeof(Particle), cudaMemcpyDefault);
  cudaFree(device);
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += checksum(host[i], i);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  std::printf("checksum %.17g\n", sum);
  std::fprintf(stderr, "%.1f us\n", 1000 * milliseconds / repeats);
}
