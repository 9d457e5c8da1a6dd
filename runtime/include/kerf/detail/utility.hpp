// Small tools that device code can call, which the standard library's are not.
#pragma once

#include "config.hpp"

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace kerf::detail {

template <class T> KERF_DETAIL_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T> KERF_DETAIL_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

KERF_DETAIL_HD constexpr std::size_t divide_up(std::size_t a, std::size_t b) {
  return a / b + (a % b != 0);
}

/// The greatest power of two, up to `limit`, that divides `bytes`.
KERF_DETAIL_HD constexpr std::size_t common_alignment(std::size_t bytes,
                                                      std::size_t limit) {
  return lesser(bytes & (~bytes + 1), limit);
}

KERF_DETAIL_INLINE bool is_aligned(const void *pointer, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

/// The most elements of this size that one array can hold.
KERF_DETAIL_HD constexpr std::size_t max_count(std::size_t element_bytes) {
  return PTRDIFF_MAX / element_bytes;
}

/// A negative count arrives here as a huge one, and fails too.
inline void check_count(std::size_t count, std::size_t limit,
                        const char *what) {
  if (count > limit)
    throw std::length_error(std::string("kerf: ") + what + ": " +
                            std::to_string(count) + " exceeds " +
                            std::to_string(limit));
}

inline std::size_t checked_index(std::size_t index, std::size_t size) {
  if (index >= size)
    throw std::out_of_range("kerf: no element " + std::to_string(index) +
                            " among " + std::to_string(size));
  return index;
}

/// Assigns a trivially copyable T, whatever its value. The two may be the same.
template <class T> KERF_DETAIL_INLINE void copy_bytes(T *to, const T *from) {
#ifdef KERF_DETAIL_DEVICE_SIDE
  // nvcc forgets the alignment in a memcpy, and then moves single bytes.
  *to = *from;
#else
  __builtin_memmove(static_cast<void *>(to), static_cast<const void *>(from),
                    sizeof(T));
#endif
}

/// Room for a trivially copyable T, which need not have a default constructor.
template <class T> union uninitialized {
  KERF_DETAIL_INLINE uninitialized() {}
  KERF_DETAIL_INLINE explicit uninitialized(const T &from) : value(from) {}

  T value;
};

template <class From, class To>
using copy_const_t = std::conditional_t<std::is_const_v<From>, const To, To>;

} // namespace kerf::detail
