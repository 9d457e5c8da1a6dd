// The one heap of a context, and how each file's kernels come by its handle.
//
// Without -rdc, files share no device variable. So every file has a handle of
// its own, and lists on the host the functions that reach it.
//
// Where that handle is empty, kernels use CUDA's heap. If a kernel has come to
// that first, no other is made.
#pragma once

#include "../detail/context.hpp"
#include "owner.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

namespace kerf::detail::heap {

using global_options = heap_options<true, 64 * 1024, false>;
using global_handle = heap_handle<global_options>;

/// When the heap is full, what is left of CUDA's serves. From then on, a
/// pointer from outside may be a block.
struct overflow {
  static KERF_DETAIL_INLINE u32 &flag(const global_handle &heap) {
    return heap.arena_.shared->has_overflowed;
  }
};

/// CUDA sets its own heap aside for any kernel that might call malloc, so a
/// large heap of ours lies inside that one.
struct borrowed_block {
  char *first;
  std::size_t bytes;
};

template <class Block> __global__ void borrow(std::size_t limit, Block *found) {
  // It gives no single block of nearly its whole size.
  const std::size_t step = limit / 64;
  std::size_t bytes = limit;
  void *first = nullptr;
  while (!first && (bytes -= step) > limit / 4 * 3)
    first = ::malloc(bytes);
  *found = {static_cast<char *>(first), bytes};
}

class global {
public:
  struct file {
    void (*set_handle)(const global_handle &);
    bool (*has_used_cuda_heap)();
  };

  /// Never destroyed: kernels may run while the program's statics go.
  static global &instance() {
    static auto *const only = new global;
    return *only;
  }

  void enlist(file added) {
    const std::lock_guard<std::mutex> alone(mutex_);
    files_.push_back(added);
  }

  void prepare() {
    const context_id context = current_context();
    if (context == no_context)
      return; // The launch that follows reports that.
    std::size_t limit = 0;
    check(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize),
          "read the size of the heap");
    const std::lock_guard<std::mutex> alone(mutex_);
    entry &own = heaps_[context];
    // CUDA only lets the limit change while its heap holds nothing.
    if (own.limit != limit) {
      check(cudaDeviceSynchronize(), "make the heap");
      own.owner.reset();
      own.files_set = 0;
      if (std::none_of(files_.begin(), files_.end(),
                       [](file each) { return each.has_used_cuda_heap(); }))
        own.owner = make(limit);
      own.limit = limit;
    }
    if (own.files_set == files_.size())
      return;
    for (; own.files_set < files_.size(); ++own.files_set)
      files_[own.files_set].set_handle(own.owner ? own.owner->handle()
                                                 : global_handle{});
    check(cudaDeviceSynchronize(), "hand the heap to the kernels");
  }

private:
  using owner_type = kerf::heap<device_memory, global_options>;

  struct entry {
    std::optional<owner_type> owner;
    std::size_t limit = 0;
    std::size_t files_set = 0;
  };

  /// Nothing if CUDA's heap is in use.
  static std::optional<owner_type> make(std::size_t limit) {
    constexpr std::size_t page = global_options::page_bytes;
    constexpr std::size_t classes = size_class<shift_of(page)>::count;
    // In a small heap, the page that each class may hold would count.
    constexpr std::size_t largest_apart = std::size_t{128} << 20;
    if (limit <= largest_apart)
      return owner_type(limit + classes * page);
    const buffer<device_memory> result(
        device_memory::allocate(sizeof(borrowed_block)));
    borrow<<<1, 1>>>(limit, static_cast<borrowed_block *>(result.get()));
    borrowed_block found{};
    check(::cudaMemcpy(&found, result.get(), sizeof found,
                       cudaMemcpyDeviceToHost),
          "make the heap");
    void *first = found.first;
    if (!first || !std::align(page, page, first, found.bytes))
      return std::nullopt;
    return owner_type(found.bytes / page * page, static_cast<char *>(first));
  }

  std::mutex mutex_;
  std::vector<file> files_;
  std::map<context_id, entry> heaps_;
};

// With -rdc, a file's constant that no linked kernel reads cannot be set.
#if defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)
static __device__ global_handle handle_of_file;
#else
static __constant__ global_handle handle_of_file;
#endif
static __device__ bool file_used_cuda_heap;

} // namespace kerf::detail::heap
