// An index that remembers which of its terms counts rows.
#pragma once

#include "../detail/utility.hpp"

namespace kerf {
namespace detail {

template <class Index>
using if_whole =
    std::enable_if_t<std::is_integral_v<Index> || std::is_enum_v<Index>, int>;

/// Stands for `row * stride + rest`.
struct row_index {
  std::ptrdiff_t row, stride, rest;

  KERF_DETAIL_INLINE operator std::ptrdiff_t() const {
    return row * stride + rest;
  }

  template <class Index, if_whole<Index> = 0>
  friend KERF_DETAIL_INLINE row_index operator*(row_index a, Index b) {
    return {a.row, a.stride * static_cast<std::ptrdiff_t>(b),
            a.rest * static_cast<std::ptrdiff_t>(b)};
  }
  template <class Index, if_whole<Index> = 0>
  friend KERF_DETAIL_INLINE row_index operator*(Index a, row_index b) {
    return b * a;
  }
  template <class Index, if_whole<Index> = 0>
  friend KERF_DETAIL_INLINE row_index operator+(row_index a, Index b) {
    return {a.row, a.stride, a.rest + static_cast<std::ptrdiff_t>(b)};
  }
  template <class Index, if_whole<Index> = 0>
  friend KERF_DETAIL_INLINE row_index operator+(Index a, row_index b) {
    return b + a;
  }
};

} // namespace detail

/// `a[row(i) * 3 + j]` is `a[i * 3 + j]`, but a view in rows then need not
/// divide by 3 to find `i` again.
template <class Index, detail::if_whole<Index> = 0>
KERF_DETAIL_INLINE detail::row_index row(Index i) {
  return {static_cast<std::ptrdiff_t>(i), 1, 0};
}

} // namespace kerf
