// Stand-ins for malloc, new and their kin. In a kernel they use one heap that
// the whole program shares; on the host each is just what it stands for.
#pragma once

#include "detail/hide_macros.hpp"

#include "detail/config.hpp"
#ifdef __CUDACC__
#include "heap/global.cuh"
#endif

#include <cstdio>
#include <cstdlib>
#include <new>
#include <type_traits>

namespace kerf {
namespace detail::heap {

/// Null in a program without CUDA files.
inline void (*prepare_global)() = nullptr;

#ifdef __CUDACC__
[[maybe_unused]] static const bool is_file_enlisted = [] {
  global::instance().enlist(
      {[](const global_handle &handle) {
         check(::cudaMemcpyToSymbol(handle_of_file, &handle, sizeof handle),
               "hand the heap to the kernels");
       },
       [] {
         bool has = false;
         check(::cudaMemcpyFromSymbol(&has, file_used_cuda_heap, sizeof has),
               "make the heap");
         return has;
       }});
  prepare_global = [] { global::instance().prepare(); };
  return true;
}();
#endif

#ifdef __CUDA_ARCH__
KERF_DETAIL_INLINE bool is_prepared() { return handle_of_file.capacity() != 0; }

KERF_DETAIL_INLINE void *from_cuda_heap(std::size_t bytes) {
  return ::malloc(bytes);
}
KERF_DETAIL_INLINE void *from_cuda_heap(std::size_t bytes,
                                        std::align_val_t alignment) {
#ifdef __NVCC__
  return __nv_aligned_device_malloc(bytes, static_cast<std::size_t>(alignment));
#else
  return ::operator new(bytes, alignment);
#endif
}

KERF_DETAIL_INLINE bool is_from_cuda_heap(const void *block) {
  return !handle_of_file.contains(block) &&
         (!is_prepared() ||
          (block != nullptr && load(overflow::flag(handle_of_file)) != 0));
}

KERF_DETAIL_INLINE void free_in_kernel(const void *block) {
  if (is_from_cuda_heap(block))
    return ::free(const_cast<void *>(block));
  if (const heap_misuse what = handle_of_file.free(block);
      what != heap_misuse::none)
    ::printf("kerf: %p %s\n", block, describe(what));
}
#endif

/// Like the built-in heap, it gives a block for 0 bytes too.
template <bool IsArray, class... Alignment>
KERF_DETAIL_INLINE void *obtain(std::size_t bytes, Alignment... alignment) {
#ifdef __CUDA_ARCH__
  // An empty handle has no room.
  if (void *block = handle_of_file.allocate(
          bytes == 0 ? 1 : bytes, static_cast<std::size_t>(alignment)...))
    return block;
  void *const block = from_cuda_heap(bytes, alignment...);
  if (!is_prepared())
    file_used_cuda_heap = true;
  else if (block != nullptr)
    store(overflow::flag(handle_of_file), 1U);
  return block;
#else
  return IsArray ? ::operator new[](bytes, alignment...)
                 : ::operator new(bytes, alignment...);
#endif
}

template <bool IsArray, class... Alignment>
KERF_DETAIL_INLINE void give_back(void *block,
                                  [[maybe_unused]] Alignment... alignment) {
#ifdef __CUDA_ARCH__
  free_in_kernel(block);
#else
  IsArray ? ::operator delete[](block, alignment...)
          : ::operator delete(block, alignment...);
#endif
}

} // namespace detail::heap

/// Makes the heap of the current device, sized from cudaLimitMallocHeapSize,
/// and waits for that device if it had to. Without it, and under
/// KERF_DEBUG_HEAP, kernels use CUDA's heap.
inline void prepare_heap() {
#ifndef KERF_DEBUG_HEAP
  if (detail::heap::prepare_global)
    detail::heap::prepare_global();
#endif
}

KERF_DETAIL_INLINE void *heap_malloc(std::size_t bytes) {
#ifdef __CUDA_ARCH__
  return detail::heap::obtain<false>(bytes);
#else
  return std::malloc(bytes);
#endif
}

KERF_DETAIL_INLINE void heap_free(void *block) {
#ifdef __CUDA_ARCH__
  detail::heap::free_in_kernel(block);
#else
  std::free(block);
#endif
}

/// As in `new (kerf::on_heap) T`, which yields null in a kernel if there is no
/// room.
enum on_heap_t : unsigned char { on_heap };

KERF_DETAIL_ANY_SIDE
template <class T> KERF_DETAIL_INLINE void heap_delete(T *object) {
#ifdef __CUDA_ARCH__
  if (object == nullptr)
    return;
  const void *block = const_cast<std::remove_volatile_t<T> *>(object);
  // A base class may begin anywhere in the object.
  if constexpr (std::has_virtual_destructor_v<T>) {
    const auto &heap = detail::heap::handle_of_file;
    if (detail::heap::is_from_cuda_heap(block)) {
      delete object;
      return;
    }
    if (heap.contains(block))
      block = heap.block_around(block);
  }
  if constexpr (std::is_class_v<T> || std::is_union_v<T>)
    object->~T();
  detail::heap::free_in_kernel(block);
#else
  delete object;
#endif
}

KERF_DETAIL_ANY_SIDE
template <class T> KERF_DETAIL_INLINE void heap_delete_array(T *first) {
#ifdef __CUDA_ARCH__
  if (first == nullptr)
    return;
  const void *block = const_cast<std::remove_volatile_t<T> *>(first);
  if constexpr (!std::is_trivially_destructible_v<T>) {
    // The Itanium ABI has the number of innermost elements just before them.
    using element = std::remove_all_extents_t<T>;
    const auto *count = static_cast<const std::size_t *>(block) - 1;
    for (std::size_t left = *count; left != 0; --left)
      reinterpret_cast<element *>(first)[left - 1].~element();
    block = static_cast<const char *>(block) -
            detail::greater(sizeof *count, alignof(element));
  }
  detail::heap::free_in_kernel(block);
#else
  delete[] first;
#endif
}

#ifdef __CUDACC__
template <class T>
KERF_DETAIL_INLINE cudaError_t heap_cuda_malloc(T **block, std::size_t bytes) {
#ifdef __CUDA_ARCH__
  *block = static_cast<T *>(heap_malloc(bytes));
  return *block != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
#else
  return ::cudaMalloc(block, bytes);
#endif
}

KERF_DETAIL_INLINE cudaError_t heap_cuda_free(void *block) {
#ifdef __CUDA_ARCH__
  heap_free(block);
  return cudaSuccess;
#else
  return ::cudaFree(block);
#endif
}
#endif

} // namespace kerf

// Only a function that cannot throw has its result tested for null.
#ifdef __CUDA_ARCH__
#define KERF_DETAIL_THROWS noexcept
#else
#define KERF_DETAIL_THROWS
#endif
// A constructor that throws needs the matching delete.
#define KERF_DETAIL_NEW(brackets, is_array)                                    \
  KERF_DETAIL_INLINE void *operator new brackets(                              \
      std::size_t bytes, kerf::on_heap_t) KERF_DETAIL_THROWS {                 \
    return kerf::detail::heap::obtain<is_array>(bytes);                        \
  }                                                                            \
  KERF_DETAIL_INLINE void *operator new brackets(                              \
      std::size_t bytes, std::align_val_t alignment, kerf::on_heap_t)          \
      KERF_DETAIL_THROWS {                                                     \
    return kerf::detail::heap::obtain<is_array>(bytes, alignment);             \
  }                                                                            \
  KERF_DETAIL_INLINE void operator delete brackets(void *block,                \
                                                   kerf::on_heap_t) noexcept { \
    kerf::detail::heap::give_back<is_array>(block);                            \
  }                                                                            \
  KERF_DETAIL_INLINE void operator delete brackets(                            \
      void *block, std::align_val_t alignment, kerf::on_heap_t) noexcept {     \
    kerf::detail::heap::give_back<is_array>(block, alignment);                 \
  }
KERF_DETAIL_NEW(, false)
KERF_DETAIL_NEW([], true)
#undef KERF_DETAIL_NEW
#undef KERF_DETAIL_THROWS

#include "detail/restore_macros.hpp"
