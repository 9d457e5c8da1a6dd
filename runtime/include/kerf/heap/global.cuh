// The one heap of a context, and how each file's kernels come by its handle.
//
// Without -rdc, files share no device variable. So every file has a handle of
// its own, and lists on the host a function that sets it.
#pragma once

#include "../detail/context.hpp"
#include "owner.hpp"

#include <map>
#include <mutex>

namespace kerf::detail::heap {

class global {
public:
  using setter = void (*)(const heap_handle<> &);

  /// Never destroyed: kernels may run while the program's statics go.
  static global &instance() {
    static auto *const only = new global;
    return *only;
  }

  void enlist(setter file) {
    const std::lock_guard<std::mutex> alone(mutex_);
    files_.push_back(file);
  }

  void prepare() {
    const context_id context = current_context();
    if (context == no_context)
      return; // The launch that follows reports that.
    const std::lock_guard<std::mutex> alone(mutex_);
    auto found = heaps_.find(context);
    if (found == heaps_.end())
      found = heaps_.try_emplace(context, wanted_bytes()).first;
    auto &[owner, files_set] = found->second;
    if (files_set == files_.size())
      return;
    for (; files_set < files_.size(); ++files_set)
      files_[files_set](owner.handle());
    check(cudaDeviceSynchronize(), "hand the heap to the kernels");
  }

private:
  struct entry {
    explicit entry(std::size_t bytes) : owner(bytes) {}

    kerf::heap<device_memory> owner;
    std::size_t files_set = 0;
  };

  /// What fitted in the built-in heap must fit here, where a size is rounded up
  /// by at most a half and each class may hold a page.
  static std::size_t wanted_bytes() {
    constexpr std::size_t page = heap_options<>::page_bytes;
    constexpr std::size_t classes = size_class::count(shift_of(page));
    std::size_t limit = 0, unused = 0, total = 0;
    check(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize),
          "read the size of the heap");
    check(cudaMemGetInfo(&unused, &total), "read the size of the heap");
    const std::size_t spare = unused > limit ? (unused - limit) / 4 : 0;
    return limit + lesser(limit / 2 + classes * page, spare);
  }

  std::mutex mutex_;
  std::vector<setter> files_;
  std::map<context_id, entry> heaps_;
};

// With -rdc, a file's constant that no linked kernel reads cannot be set.
#if defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)
static __device__ heap_handle<> handle_of_file;
#else
static __constant__ heap_handle<> handle_of_file;
#endif

} // namespace kerf::detail::heap
