// The adapter for CUDA's own heap.
#pragma once

#include <cstdlib>

class Allocator {
public:
  struct Handle {
    __device__ void *allocate(std::size_t bytes) const { return malloc(bytes); }
    __device__ void free(void *block) const { ::free(block); }
  };

  explicit Allocator(std::size_t bytes) {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes);
  }
  static Handle handle() { return {}; }
};
