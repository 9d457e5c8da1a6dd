// The adapter for kerf's heap. One for a peer defines the same class.
#pragma once

#include <kerf/heap.hpp>

class Allocator {
public:
  /// Passed to kernels. It has `void *allocate(bytes)` and `free(block)`.
  using Handle = kerf::heap_handle<>;

  explicit Allocator(std::size_t bytes) : heap(bytes) {}
  Handle handle() const { return heap.handle(); }

private:
  kerf::device_heap heap;
};
