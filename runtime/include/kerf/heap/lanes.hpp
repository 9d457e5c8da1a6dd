// Atomics, and the lanes that arrive together, alike for a GPU and a CPU.
//
// On a GPU the atomics are relaxed, and the fences order them. On a CPU they
// are sequentially consistent and the fences are empty, which ThreadSanitizer
// can follow; a thread there is a warp of one lane.
#pragma once

#include "../detail/config.hpp"

#include <cstdint>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
static_assert(false, "kerf: the heap needs -arch=sm_70 or later");
#endif

#ifdef __CUDACC__
#include <cuda/atomic>
#endif

namespace kerf::detail::heap {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

#ifdef __CUDA_ARCH__

inline constexpr auto relaxed = ::cuda::memory_order_relaxed;

template <class T>
__device__ ::cuda::atomic_ref<T, ::cuda::thread_scope_device> atomic(T &word) {
  __builtin_assume(__isGlobal(&word));
  return ::cuda::atomic_ref<T, ::cuda::thread_scope_device>(word);
}

KERF_DETAIL_INLINE void fence(::cuda::memory_order order) {
  ::cuda::atomic_thread_fence(order, ::cuda::thread_scope_device);
}
KERF_DETAIL_INLINE void acquire() { fence(::cuda::memory_order_acquire); }
KERF_DETAIL_INLINE void release() { fence(::cuda::memory_order_release); }
KERF_DETAIL_INLINE void order_all() { fence(::cuda::memory_order_seq_cst); }

template <class T> KERF_DETAIL_INLINE T load(T &word) {
  return atomic(word).load(relaxed);
}
template <class T> KERF_DETAIL_INLINE void store(T &word, T value) {
  atomic(word).store(value, relaxed);
}
template <class T> KERF_DETAIL_INLINE T fetch_add(T &word, T value) {
  return atomic(word).fetch_add(value, relaxed);
}
template <class T> KERF_DETAIL_INLINE T fetch_or(T &word, T bits) {
  return atomic(word).fetch_or(bits, relaxed);
}
template <class T> KERF_DETAIL_INLINE T fetch_and(T &word, T bits) {
  return atomic(word).fetch_and(bits, relaxed);
}
template <class T> KERF_DETAIL_INLINE void lower(T &word, T value) {
  atomic(word).fetch_min(value, relaxed);
}
template <class T> KERF_DETAIL_INLINE void raise(T &word, T value) {
  atomic(word).fetch_max(value, relaxed);
}
/// On failure, `expected` gets the present value.
template <class T>
KERF_DETAIL_INLINE bool replace(T &word, T &expected, T value) {
  return atomic(word).compare_exchange_strong(expected, value, relaxed);
}

KERF_DETAIL_INLINE u32 count_bits(u32 bits) { return __popc(bits); }
KERF_DETAIL_INLINE u32 lowest_bit(u32 bits) {
  return __ffs(static_cast<int>(bits)) - 1;
}
KERF_DETAIL_INLINE u32 highest_bit(u32 bits) {
  return 31 - __clz(static_cast<int>(bits));
}

/// Exact for numbers up to 2^16, since half a unit outweighs the float's error.
KERF_DETAIL_INLINE u32 quotient(u32 dividend, u32 divisor) {
  float inverse = 0;
  asm("rcp.approx.ftz.f32 %0, %1;"
      : "=f"(inverse)
      : "f"(static_cast<float>(divisor)));
  return static_cast<u32>((static_cast<float>(dividend) + 0.5F) * inverse);
}

/// Differs between warps that run at the same time, as far as it can.
KERF_DETAIL_INLINE u32 warp_number() {
  const u32 block =
      (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const u32 thread =
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  return (block * blockDim.x * blockDim.y * blockDim.z + thread) / warp_size;
}

/// The lanes that have come to one call together, in groups by a key.
class lanes {
public:
  KERF_DETAIL_INLINE explicit lanes(u64 key)
      : present_(__activemask()), group_(__match_any_sync(present_, key)) {}

  KERF_DETAIL_INLINE u32 size() const { return count_bits(group_); }
  KERF_DETAIL_INLINE u32 rank() const { return count_bits(group_ & below()); }
  /// Whether a lower lane of any group has the same value.
  KERF_DETAIL_INLINE bool repeats(u64 value) const {
    return (__match_any_sync(present_, value) & below()) != 0;
  }
  /// Whether it holds for a lane of any group.
  KERF_DETAIL_INLINE bool any(bool holds) const {
    return __any_sync(present_, holds);
  }
  KERF_DETAIL_INLINE u32 from_first(u32 value) const {
    return __shfl_sync(present_, value, static_cast<int>(lowest_bit(group_)));
  }
  KERF_DETAIL_INLINE u32 united(u32 bits) const {
#if __CUDA_ARCH__ >= 800
    return size() == 1 ? bits : __reduce_or_sync(group_, bits);
#else
    u32 all = 0;
    for (u32 rest = group_; rest != 0; rest &= rest - 1)
      all |= __shfl_sync(group_, bits, static_cast<int>(lowest_bit(rest)));
    return all;
#endif
  }
  /// Orders what each lane has done before what the others do next.
  KERF_DETAIL_INLINE void meet() const { __syncwarp(present_); }

private:
  static KERF_DETAIL_INLINE u32 below() {
    u32 mask = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
  }

  u32 present_;
  u32 group_;
};

#else

KERF_DETAIL_INLINE void acquire() {}
KERF_DETAIL_INLINE void release() {}
KERF_DETAIL_INLINE void order_all() {}

template <class T> KERF_DETAIL_INLINE T load(T &word) {
  return __atomic_load_n(&word, __ATOMIC_SEQ_CST);
}
template <class T> KERF_DETAIL_INLINE void store(T &word, T value) {
  __atomic_store_n(&word, value, __ATOMIC_SEQ_CST);
}
template <class T> KERF_DETAIL_INLINE T fetch_add(T &word, T value) {
  return __atomic_fetch_add(&word, value, __ATOMIC_SEQ_CST);
}
template <class T> KERF_DETAIL_INLINE T fetch_or(T &word, T bits) {
  return __atomic_fetch_or(&word, bits, __ATOMIC_SEQ_CST);
}
template <class T> KERF_DETAIL_INLINE T fetch_and(T &word, T bits) {
  return __atomic_fetch_and(&word, bits, __ATOMIC_SEQ_CST);
}
template <class T>
KERF_DETAIL_INLINE bool replace(T &word, T &expected, T value) {
  return __atomic_compare_exchange_n(&word, &expected, value, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

template <class T> KERF_DETAIL_INLINE void lower(T &word, T value) {
  for (T seen = load(word); value < seen && !replace(word, seen, value);) {
  }
}

template <class T> KERF_DETAIL_INLINE void raise(T &word, T value) {
  for (T seen = load(word); seen < value && !replace(word, seen, value);) {
  }
}

KERF_DETAIL_INLINE u32 count_bits(u32 bits) { return __builtin_popcount(bits); }
KERF_DETAIL_INLINE u32 lowest_bit(u32 bits) { return __builtin_ctz(bits); }
KERF_DETAIL_INLINE u32 highest_bit(u32 bits) {
  return 31 - __builtin_clz(bits);
}

KERF_DETAIL_INLINE u32 quotient(u32 dividend, u32 divisor) {
  return dividend / divisor;
}

inline u32 warp_number() {
  static u32 threads = 0;
  thread_local const u32 number = fetch_add(threads, 1U);
  return number;
}

class lanes {
public:
  KERF_DETAIL_INLINE explicit lanes(u64 /*key*/) {}

  static KERF_DETAIL_INLINE u32 size() { return 1; }
  static KERF_DETAIL_INLINE u32 rank() { return 0; }
  static KERF_DETAIL_INLINE bool repeats(u64 /*value*/) { return false; }
  static KERF_DETAIL_INLINE bool any(bool holds) { return holds; }
  static KERF_DETAIL_INLINE u32 from_first(u32 value) { return value; }
  static KERF_DETAIL_INLINE u32 united(u32 bits) { return bits; }
  static KERF_DETAIL_INLINE void meet() {}
};

#endif

/// The position of the set bit that has `n` others below it.
KERF_DETAIL_INLINE u32 nth_bit(u32 bits, u32 n) {
  u32 position = 0;
  KERF_DETAIL_UNROLL
  for (u32 width = warp_size / 2; width != 0; width /= 2)
    if (count_bits(bits & ((1U << (position + width)) - 1)) <= n)
      position += width;
  return position;
}

/// The lowest `n` of the set bits, or all if there are no more.
KERF_DETAIL_INLINE u32 lowest_bits(u32 bits, u32 n) {
  return count_bits(bits) <= n ? bits : bits & ((1U << nth_bit(bits, n)) - 1);
}

} // namespace kerf::detail::heap
