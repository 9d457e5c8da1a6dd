// Device memory and streams for the tests.
#pragma once

#include <kerf/cuda.hpp>

#include <vector>

inline void check(cudaError_t code) { kerf::detail::check(code, "run a test"); }

/// Ends exactly at its last element, so that memcheck sees an overrun, and may
/// start `skip` elements off the allocator's alignment.
template <class T> class DeviceArray {
public:
  explicit DeviceArray(std::size_t n, std::size_t skip = 0)
      : memory(kerf::device_memory::allocate((skip + n) * sizeof(T))),
        first(static_cast<T *>(memory.get()) + skip), count(n) {}

  explicit DeviceArray(const std::vector<T> &values, std::size_t skip = 0)
      : DeviceArray(values.size(), skip) {
    check(
        cudaMemcpy(first, values.data(), count * sizeof(T), cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
  }

  T *data() const { return first; }

  std::vector<T> fetch() const {
    std::vector<kerf::detail::uninitialized<T>> values(count);
    check(cudaDeviceSynchronize());
    check(
        cudaMemcpy(values.data(), first, count * sizeof(T), cudaMemcpyDefault));
    const auto *fetched = reinterpret_cast<const T *>(values.data());
    return {fetched, fetched + count};
  }

private:
  kerf::detail::buffer<kerf::device_memory> memory;
  T *first;
  std::size_t count;
};

class Stream {
public:
  Stream() { check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  Stream(const Stream &) = delete;
  ~Stream() { cudaStreamDestroy(handle); }

  operator cudaStream_t() const { return handle; }

private:
  cudaStream_t handle = nullptr;
};

inline bool has_free_memory(std::size_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free >= bytes;
}

/// Counts the i below n for which is_right(i) is false.
template <class Test>
__global__ void count_wrong(std::size_t n, Test is_right, unsigned *wrong) {
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
       i < n; i += std::size_t{gridDim.x} * blockDim.x)
    if (!is_right(i))
      atomicAdd(wrong, 1);
}

template <class Test> bool holds_everywhere(std::size_t n, Test is_right) {
  const DeviceArray<unsigned> wrong(std::vector<unsigned>{0});
  count_wrong<<<1024, 256>>>(n, is_right, wrong.data());
  check(cudaGetLastError());
  return wrong.fetch()[0] == 0;
}
