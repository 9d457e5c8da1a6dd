// Host memory, and the owner of a buffer in any memory.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace kerf {

struct host_memory {
  static constexpr bool host_accessible = true;

  static void *allocate(std::size_t bytes) {
    return ::operator new(bytes, alignment);
  }
  static void deallocate(void *memory) noexcept {
    ::operator delete(memory, alignment);
  }

private:
  // As CUDA's allocators give, so that all memories suit the same types.
  static constexpr std::align_val_t alignment{256};
};

namespace detail {

template <class Memory> struct deallocator {
  void operator()(void *memory) const noexcept { Memory::deallocate(memory); }
};

template <class Memory>
using buffer = std::unique_ptr<void, deallocator<Memory>>;

} // namespace detail
} // namespace kerf
