// docs/examples/layout/study.cu, with its blocks indexed by hand. LANES of 0
// stands for SoA.
#define ANYWHERE __host__ __device__ inline
#include "particle.h"

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int n = 10'000'000;
constexpr size_t lanes = LANES != 0 ? LANES : n;
constexpr int fields = sizeof(Particle) / sizeof(double);
constexpr int result = offsetof(Particle, RESULT) / sizeof(double);
static_assert(n % lanes == 0);

ANYWHERE size_t indexOf(unsigned i, int field) {
  return LANES != 0 ? (i / lanes * fields + field) * lanes + i % lanes
                    : field * lanes + i;
}

ANYWHERE Particle gather(const double *all, unsigned i) {
  double values[fields];
  for (int field = 0; field < fields; ++field)
    values[field] = all[indexOf(i, field)];
  Particle p;
  memcpy(&p, values, sizeof p);
  return p;
}

__global__ void updateAll(double *all, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  Particle p = gather(all, i);
  update(p);
  for (int j = 0; j < 3; ++j)
    all[indexOf(i, result + j)] = p.RESULT[j];
}

int main() {
  const int repeats = 100;
  const size_t bytes = n * sizeof(Particle);
  std::vector<double> host(bytes / sizeof(double));
  for (int i = 0; i < n; ++i) {
    const Particle p = sample(i);
    double values[fields];
    memcpy(values, &p, sizeof p);
    for (int field = 0; field < fields; ++field)
      host[indexOf(i, field)] = values[field];
  }
  double *device;
  cudaMalloc(&device, bytes);
  cudaMemcpy(device, host.data(), bytes, cudaMemcpyDefault);

  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (int round = 0; round <= repeats; ++round) {
    if (round == 1)
      cudaEventRecord(start);
    updateAll<<<(n + 127) / 128, 128>>>(device, n);
  }
  cudaEventRecord(stop);
  if (cudaMemcpy(host.data(), device, bytes, cudaMemcpyDefault) != cudaSuccess)
    return 1;

  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += checksum(gather(host.data(), i), i);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, stop);
  std::printf("checksum %.17g\n", sum);
  std::fprintf(stderr, "%.1f us\n", 1000 * milliseconds / repeats);
}
