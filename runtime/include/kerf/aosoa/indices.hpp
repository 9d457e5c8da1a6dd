// A plain loop over indices, in a form that a CPU's compiler can vectorise.
#pragma once

#include "view.hpp"

#include <algorithm>

namespace kerf {
namespace detail {

template <class T> KERF_DETAIL_INLINE T *start_of(T *array) { return array; }
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<T, Lanes> start_of(view<T, Lanes> array) {
  return array;
}
template <class Container>
auto start_of(Container &array) -> decltype(array.data()) {
  return array.data();
}

/// 1 where an index leads to its element with no division into blocks.
template <class> inline constexpr std::size_t lanes_in_block = 1;
template <class T, std::size_t Lanes>
inline constexpr std::size_t lanes_in_block<view<T, Lanes>> =
    Lanes <= max_lanes ? Lanes : 1;

template <std::size_t Width, class Start>
KERF_DETAIL_INLINE bool starts_block(Start at) {
  if constexpr (lanes_in_block<Start> == 1)
    return true;
  else
    return lanes_in_block<Start> == Width && access::location(at).lane == 0;
}

/// `block[lane]`, if `block` starts one.
template <class Start>
KERF_DETAIL_INLINE decltype(auto) in_block(Start block, std::size_t lane) {
  if constexpr (lanes_in_block<Start> == 1) {
    return block[lane];
  } else {
    auto at = access::location(block);
    at.lane = lane;
    return *access::make<Start>(at);
  }
}

template <class Index, class Last, class Body, class... Starts>
[[gnu::always_inline]] inline Index walk(Index i, Last last, Body &body,
                                         Starts... arrays) {
  using common = std::common_type_t<Index, Last>;
  constexpr std::size_t width = std::max({lanes_in_block<Starts>...});
  while (static_cast<common>(i) < static_cast<common>(last)) {
    if (width > 1 &&
        static_cast<std::uintmax_t>(static_cast<common>(last)) -
                static_cast<std::uintmax_t>(static_cast<common>(i)) >=
            width &&
        (starts_block<width>(arrays + i) && ...)) {
      for (std::size_t lane = 0; lane != width; ++lane)
        body(static_cast<Index>(i + static_cast<Index>(lane)),
             in_block(arrays + i, lane)...);
      i = static_cast<Index>(i + static_cast<Index>(width));
    } else {
      body(i, arrays[i]...);
      ++i;
    }
  }
  return i;
}

} // namespace detail

/// Does `for (Index i = first; i < last; ++i) body(i, arrays[i]...)`, in that
/// order, on the host, and returns the `i` that ends it. Each array is a
/// pointer, a view or a container.
/// A large body should be always_inline.
template <class Index, class First, class Last, class Body, class... Arrays>
[[gnu::always_inline]] inline Index
for_each_index(First first, Last last, Body body, Arrays &&...arrays) {
  return detail::walk(static_cast<Index>(first), last, body,
                      detail::start_of(arrays)...);
}

} // namespace kerf
