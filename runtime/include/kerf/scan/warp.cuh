// Scans across the lanes of a warp, by shuffles.
#pragma once

#include "job.hpp"

#include <cstring>

namespace kerf {
namespace detail {

inline constexpr unsigned whole_warp = ~0U;

/// A value cut into the 32-bit words that shuffles and tile states carry.
template <class T> struct words {
  static constexpr unsigned count = (sizeof(T) + 3) / 4;
  unsigned word[count] = {};

  words() = default;
  __device__ explicit words(const T &value) {
    ::memcpy(word, &value, sizeof(T));
  }

  __device__ T value() const {
    uninitialized<T> result;
    ::memcpy(static_cast<void *>(&result.value), word, sizeof(T));
    return result.value;
  }
};

__device__ inline unsigned block_thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline unsigned block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

/// Consecutive lanes of one warp.
struct lane_group {
  /// The lanes that make each call together: this group's, and maybe others'.
  unsigned mask;
  unsigned first;
  unsigned size;
  /// The caller's place in the group.
  unsigned rank;

  /// The caller's warp. The last one of a block may be short.
  __device__ static lane_group warp(unsigned thread, unsigned threads) {
    const unsigned rank = thread % warp_size;
    const unsigned rest = threads - (thread - rank);
    // The first test folds where the size of the block is a constant.
    const unsigned size =
        threads % warp_size == 0 ? warp_size : lesser(rest, warp_size);
    return {whole_warp >> (warp_size - size), 0, size, rank};
  }

  template <class T> __device__ T from(unsigned source, const T &value) const {
    words<T> parts(value);
    for (unsigned &word : parts.word)
      word = __shfl_sync(mask, word, static_cast<int>(first + source));
    return parts.value();
  }

  /// Undefined in the lanes whose rank is below `distance`.
  template <class T>
  __device__ T from_below(unsigned distance, const T &value) const {
    words<T> parts(value);
    for (unsigned &word : parts.word)
      word = __shfl_up_sync(mask, word, distance);
    return parts.value();
  }
};

/// One thread's share of the result of scanning one value a thread.
template <class T> struct scanned {
  prefix<T> before;
  T through;
  T total;

  /// The same, had the scan started from `start`.
  template <class Op>
  __device__ scanned after(const prefix<T> &start, const Op &op) const {
    return {start.then(before, op), start.then(through, op),
            start.then(total, op)};
  }

  __device__ T result(scan_kind kind, T *total_out) const {
    if (total_out)
      *total_out = total;
    return kind == scan_kind::exclusive ? before.value() : through;
  }
};

template <class T, class Op>
__device__ scanned<T> scan_lanes(lane_group group, T value, const Op &op) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    if (distance >= group.size)
      break;
    const T below = group.from_below(distance, value);
    if (group.rank >= distance)
      value = op(below, value);
  }
  const T below = group.from_below(1, value);
  return {group.rank == 0 ? prefix<T>() : prefix<T>(below), value,
          group.from(group.size - 1, value)};
}

template <class T, class Op>
__device__ scanned<T> scan_warp(const T &value, const Op &op) {
  return scan_lanes(lane_group::warp(block_thread(), block_threads()), value,
                    op);
}

} // namespace detail

/// The fold of `init` and the values of the lanes up to the caller's. Every
/// thread of the warp must call it, and each may ask for the total.
template <class T, class Op = plus>
__device__ T warp_inclusive_scan(T value, Op op = {},
                                 detail::prefix<detail::value_t<T *>> init = {},
                                 detail::value_t<T *> *total = nullptr) {
  return detail::scan_warp(value, op).after(init, op).result(
      detail::scan_kind::inclusive, total);
}

/// The same, without the caller's own value.
template <class T, class Op = plus>
__device__ T warp_exclusive_scan(T value, detail::value_t<T *> init, Op op = {},
                                 detail::value_t<T *> *total = nullptr) {
  return detail::scan_warp(value, op).after(init, op).result(
      detail::scan_kind::exclusive, total);
}

} // namespace kerf
