// Several subscripts for a flat array of numbers.
#pragma once

#include "view.hpp"

namespace kerf {
namespace detail {

template <class Row, std::size_t Lanes> struct row_pointer {
  using number = std::remove_all_extents_t<Row>;

  view<number, Lanes> first;

  template <class Index, if_index<Index> = 0>
  KERF_DETAIL_INLINE auto operator[](Index i) const {
    constexpr std::ptrdiff_t length = sizeof(Row) / sizeof(number);
    const view<number, Lanes> row =
        first + static_cast<std::ptrdiff_t>(i) * length;
    if constexpr (std::rank_v<Row> == 1)
      return row;
    else
      return row_pointer<std::remove_extent_t<Row>, Lanes>{row};
  }
};

} // namespace detail

/// Stands for a cast to Pointer, such as `double (*)[4][3]`. The result takes
/// subscripts, and its innermost rows are views.
template <class Pointer, class T, std::size_t Lanes>
KERF_DETAIL_INLINE detail::row_pointer<std::remove_pointer_t<Pointer>, Lanes>
rows_cast(view<T, Lanes> first) {
  return {first};
}

} // namespace kerf
