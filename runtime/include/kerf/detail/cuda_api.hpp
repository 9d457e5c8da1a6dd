// CUDA's errors, streams and memories. A host compiler can read this file.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>

namespace kerf {

/// A CUDA call failed, for a reason other than a lack of memory.
class cuda_error : public std::runtime_error {
public:
  cuda_error(cudaError_t code, const char *action)
      : std::runtime_error(std::string("kerf: cannot ") + action + ": " +
                           cudaGetErrorString(code)),
        code_(code) {}

  cudaError_t code() const noexcept { return code_; }

private:
  cudaError_t code_;
};

/// Queues an algorithm on a stream of the current device, and does not wait.
struct gpu {
  gpu() = default;
  explicit gpu(cudaStream_t on) : stream(on) {}

  cudaStream_t stream = nullptr;
};

namespace detail {

inline void check(cudaError_t code, const char *action) {
  if (code == cudaSuccess)
    return;
  // The exception reports it; the caller's next check must not find it again.
  cudaGetLastError();
  if (code == cudaErrorMemoryAllocation)
    throw std::bad_alloc();
  throw cuda_error(code, action);
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the device");
  return device;
}

} // namespace detail

struct device_memory {
  static constexpr bool host_accessible = false;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::cudaMalloc(&memory, bytes), "allocate device memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept { ::cudaFree(memory); }
};

struct pinned_memory {
  static constexpr bool host_accessible = true;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::cudaMallocHost(&memory, bytes), "allocate pinned memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept { ::cudaFreeHost(memory); }
};

struct managed_memory {
  static constexpr bool host_accessible = true;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal),
                  "allocate managed memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept { ::cudaFree(memory); }
};

} // namespace kerf
