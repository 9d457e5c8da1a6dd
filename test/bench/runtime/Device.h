// Device memory for the benchmarks.
#pragma once

#include <kerf/cuda.hpp>

inline void check(cudaError_t code) {
  kerf::detail::check(code, "run a benchmark");
}

inline void await_device() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

inline void device_copy(void *to, const void *from, std::size_t bytes,
                        cudaStream_t stream = nullptr) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream));
}

template <class T> class Buffer {
public:
  explicit Buffer(std::size_t n)
      : memory(kerf::device_memory::allocate(n * sizeof(T))) {}

  T *data() const { return static_cast<T *>(memory.get()); }

private:
  kerf::detail::buffer<kerf::device_memory> memory;
};

/// Whether `test`, given a flag in device memory, leaves it at zero.
template <class Test> bool passes(const Test &test) {
  const Buffer<int> flag(1);
  check(cudaMemset(flag.data(), 0, sizeof(int)));
  await_device();
  test(flag.data());
  await_device();
  int wrong = 0;
  check(cudaMemcpy(&wrong, flag.data(), sizeof wrong, cudaMemcpyDeviceToHost));
  return wrong == 0;
}

inline unsigned blocks_for(std::size_t n) { return (n + 127) / 128; }

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
