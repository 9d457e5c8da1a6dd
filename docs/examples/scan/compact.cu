// Numbers the hits that pass a cut, with a prefix sum in three launches.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int Threads = 1024;

__global__ void scanBlocks(const int *in, int *out, int *totals, int n) {
  __shared__ int sums[Threads];
  const int t = threadIdx.x, i = blockIdx.x * Threads + t;
  const int own = i < n ? in[i] : 0;
  sums[t] = own;
  for (int d = 1; d < Threads; d *= 2) {
    __syncthreads();
    const int below = t >= d ? sums[t - d] : 0;
    __syncthreads();
    sums[t] += below;
  }
  if (i < n)
    out[i] = sums[t] - own;
  if (totals && t == Threads - 1)
    totals[blockIdx.x] = sums[t];
}

__global__ void addTotals(int *out, const int *totals, int n) {
  const int i = blockIdx.x * Threads + threadIdx.x;
  if (i < n)
    out[i] += totals[blockIdx.x];
}

void number(const int *passes, int *places, int *totals, int n,
            cudaStream_t stream) {
  const int blocks = (n + Threads - 1) / Threads;
  scanBlocks<<<blocks, Threads, 0, stream>>>(passes, places, totals, n);
  scanBlocks<<<1, Threads, 0, stream>>>(totals, totals, nullptr, blocks);
  addTotals<<<blocks, Threads, 0, stream>>>(places, totals, n);
}

int main(int count, char **arguments) {
  constexpr int Events = 2000;
  const int n = count > 1 ? std::atoi(arguments[1]) : Threads * Threads;
  std::vector<int> hits(n);
  for (int i = 0; i < n; ++i)
    hits[i] = i % 7 < 3;

  int *passes, *places, *totals;
  cudaMalloc(&passes, n * sizeof(int));
  cudaMalloc(&places, n * sizeof(int));
  cudaMalloc(&totals, Threads * sizeof(int));
  cudaMemcpy(passes, hits.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  number(passes, places, totals, n, stream);
  cudaStreamSynchronize(stream);
  const auto start = std::chrono::steady_clock::now();
  for (int event = 0; event < Events; ++event)
    number(passes, places, totals, n, stream);
  if (const cudaError_t error = cudaStreamSynchronize(stream)) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  const std::chrono::duration<double, std::micro> time =
      std::chrono::steady_clock::now() - start;

  cudaMemcpy(hits.data(), places, n * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (const int place : hits)
    hash = hash * 31 + place;
  std::printf("hash %08x\ntime %.2f us\n", hash, time.count() / Events);
}
