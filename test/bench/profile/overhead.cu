// Launches a kernel of a given length again and again, and prints the seconds
// that this takes. With a third argument, it waits after each launch.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void spin(long long nanoseconds, int step, int *last) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
  *last = step;
}

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  const long long nanoseconds = 1000LL * std::atoi(argv[1]);
  const int launches = std::atoi(argv[2]);
  int *last;
  cudaMalloc(&last, sizeof *last);
  spin<<<1, 32>>>(0, 0, last);
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < launches; ++step) {
    spin<<<1, 32>>>(nanoseconds, step, last);
    if (argc > 3)
      cudaDeviceSynchronize();
  }
  const cudaError_t status = cudaDeviceSynchronize();
  const std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  std::printf("%.6f\n", taken.count());
  return status != cudaSuccess;
}
