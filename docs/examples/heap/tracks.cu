// Each thread builds a track as a list of hits, and a later kernel frees it.

#include <chrono>
#include <cstdio>

struct Hit {
  Hit *next;
  unsigned charge;
};

constexpr int Tracks = 1 << 16, Threads = 256;

__global__ void build(Hit **tracks, unsigned event) {
  const unsigned i = blockIdx.x * Threads + threadIdx.x;
  Hit *first = nullptr;
  for (unsigned k = 0; k < 1 + (i + event) % 8; ++k)
    first = new Hit{first, i * k + event};
  tracks[i] = first;
}

__global__ void fit(Hit **tracks, unsigned *total) {
  unsigned *layers = (unsigned *)malloc(4 * sizeof(unsigned));
  for (int k = 0; k < 4; ++k)
    layers[k] = 0;
  for (Hit *hit = tracks[blockIdx.x * Threads + threadIdx.x]; hit;) {
    Hit *next = hit->next;
    layers[hit->charge % 4] += hit->charge;
    delete hit;
    hit = next;
  }
  atomicAdd(total, layers[0] + 3 * layers[1] + 5 * layers[2] + 7 * layers[3]);
  free(layers);
}

int main() {
  constexpr unsigned Events = 10;
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20);
  Hit **tracks;
  unsigned *total;
  cudaMalloc(&tracks, Tracks * sizeof(Hit *));
  cudaMalloc(&total, sizeof(unsigned));
  cudaMemset(total, 0, sizeof(unsigned));

  // The time includes making the heap.
  const auto start = std::chrono::steady_clock::now();
  for (unsigned event = 0; event < Events; ++event) {
    build<<<Tracks / Threads, Threads>>>(tracks, event);
    fit<<<Tracks / Threads, Threads>>>(tracks, total);
  }
  unsigned sum = 0;
  if (const cudaError_t error =
          cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost)) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  const std::chrono::duration<double, std::milli> time =
      std::chrono::steady_clock::now() - start;
  std::printf("sum %u\ntime %.3f ms\n", sum, time.count() / Events);
}
