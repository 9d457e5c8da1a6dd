// The GPU runtime's errors, streams and memories. A host compiler can read this
// file.
#pragma once

#include "gpu_names.hpp"

#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>

namespace kerf {

/// A call of CUDA or HIP failed, for a reason other than a lack of memory.
class cuda_error : public std::runtime_error {
public:
  cuda_error(detail::gpu_status code, const char *action)
      : std::runtime_error(std::string("kerf: cannot ") + action + ": " +
                           KERF_DETAIL_API(GetErrorString)(code)),
        code_(code) {}

  detail::gpu_status code() const noexcept { return code_; }

private:
  detail::gpu_status code_;
};

/// Queues an algorithm on a stream of the current device, and does not wait.
struct gpu {
  gpu() = default;
  explicit gpu(stream_t on) : stream(on) {}

  stream_t stream = nullptr;
};

namespace detail {

inline void check(gpu_status code, const char *action) {
  if (code == success)
    return;
  // The exception reports it; the caller's next check must not find it again.
  static_cast<void>(KERF_DETAIL_API(GetLastError)());
  if (code == KERF_DETAIL_API(ErrorMemoryAllocation))
    throw std::bad_alloc();
  throw cuda_error(code, action);
}

inline int current_device() {
  int device = 0;
  check(KERF_DETAIL_API(GetDevice)(&device), "find the device");
  return device;
}

} // namespace detail

struct device_memory {
  static constexpr bool host_accessible = false;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::KERF_DETAIL_API(Malloc)(&memory, bytes),
                  "allocate device memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept {
    static_cast<void>(::KERF_DETAIL_API(Free)(memory));
  }
};

struct pinned_memory {
  static constexpr bool host_accessible = true;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::KERF_DETAIL_HOST_ALLOC(&memory, bytes, 0),
                  "allocate pinned memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept {
    static_cast<void>(::KERF_DETAIL_HOST_FREE(memory));
  }
};

struct managed_memory {
  static constexpr bool host_accessible = true;

  static void *allocate(std::size_t bytes) {
    void *memory = nullptr;
    detail::check(::KERF_DETAIL_API(MallocManaged)(
                      &memory, bytes, KERF_DETAIL_API(MemAttachGlobal)),
                  "allocate managed memory");
    return memory;
  }
  static void deallocate(void *memory) noexcept {
    static_cast<void>(::KERF_DETAIL_API(Free)(memory));
  }
};

} // namespace kerf
