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

/// The start of an array whose blocks a loop fetches ahead.
template <class T, std::size_t Lanes>
struct prefetched_view : view<T, Lanes> {};

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE prefetched_view<T, Lanes>
start_of(prefetched_view<T, Lanes> array) {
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
template <class T, std::size_t Lanes>
inline constexpr std::size_t lanes_in_block<prefetched_view<T, Lanes>> =
    lanes_in_block<view<T, Lanes>>;

inline constexpr std::size_t cache_line = 64;
/// About as much as a core can have on its way. It waits within a longer burst.
inline constexpr std::size_t prefetch_burst = 1024;
/// Two larger blocks would not stay in the first cache.
inline constexpr std::size_t largest_prefetched_block = 16 << 10;
/// A loop with less before it is likely to find that in a cache.
inline constexpr std::size_t shortest_prefetched_rest = 256 << 10;

/// How many lanes run between two bursts.
template <class Start> constexpr std::size_t lanes_in_burst(tag<Start>) {
  return max_lanes;
}
template <class T, std::size_t Lanes>
constexpr std::size_t lanes_in_burst(tag<prefetched_view<T, Lanes>>) {
  std::size_t lanes = Lanes;
  while (lanes > 1 && lanes * sizeof(T) > prefetch_burst)
    lanes /= 2;
  return lanes;
}

/// Fetches the share of `Count` lanes in what follows the block of `array[i]`,
/// which has `rest` elements from there on.
template <std::size_t Count, class Start, class Index>
void prefetch(Start, Index, std::size_t, std::uintmax_t) {}
template <std::size_t Count, class T, std::size_t Lanes, class Index>
[[gnu::always_inline]] inline void prefetch(prefetched_view<T, Lanes> array,
                                            Index i, std::size_t lane,
                                            std::uintmax_t rest) {
  if (rest < shortest_prefetched_rest / sizeof(T))
    return;
  const unsigned char *const ahead = access::location(array + i).block +
                                     (Lanes + lane) * sizeof(T) +
                                     prefetch_burst;
  for (std::size_t line = 0; line < Count * sizeof(T); line += cache_line)
    __builtin_prefetch(ahead + line);
}

template <std::size_t Width, class Start>
KERF_DETAIL_INLINE bool starts_block(Start at) {
  if constexpr (lanes_in_block<Start> == 1)
    return true;
  else
    return lanes_in_block<Start> == Width && access::location(at).lane == 0;
}

template <class Start> KERF_DETAIL_INLINE std::uintmax_t lanes_left(Start at) {
  if constexpr (lanes_in_block<Start> == 1)
    return UINTMAX_MAX;
  else
    return lanes_in_block<Start> - access::location(at).lane;
}

/// `from[step]`, if that lies in the same block.
template <class Start>
KERF_DETAIL_INLINE decltype(auto) in_block(Start from, std::size_t step) {
  if constexpr (lanes_in_block<Start> == 1) {
    return from[step];
  } else {
    auto at = access::location(from);
    at.lane += step;
    return *access::make<Start>(at);
  }
}

template <class Index, class Last, class Body, class... Starts>
[[gnu::always_inline]] inline Index walk(Index i, Last last, Body &body,
                                         Starts... arrays) {
  using common = std::common_type_t<Index, Last>;
  constexpr std::size_t width = std::max({lanes_in_block<Starts>...});
  constexpr std::size_t burst =
      std::min({width, lanes_in_burst(tag<Starts>())...});
  while (static_cast<common>(i) < static_cast<common>(last)) {
    const std::uintmax_t rest =
        static_cast<std::uintmax_t>(static_cast<common>(last)) -
        static_cast<std::uintmax_t>(static_cast<common>(i));
    if (width > 1 && rest >= width &&
        (starts_block<width>(arrays + i) && ...)) {
      for (std::size_t first = 0; first != width; first += burst) {
        (detail::prefetch<burst>(arrays, i, first, rest), ...);
        for (std::size_t lane = 0; lane != burst; ++lane)
          body(static_cast<Index>(i + static_cast<Index>(first + lane)),
               in_block(arrays + i, first + lane)...);
      }
      i = static_cast<Index>(i + static_cast<Index>(width));
    } else {
      const std::uintmax_t run = std::min({rest, lanes_left(arrays + i)...});
      for (std::size_t lane = 0; lane != run; ++lane)
        body(static_cast<Index>(i + static_cast<Index>(lane)),
             in_block(arrays + i, lane)...);
      i = static_cast<Index>(i + static_cast<Index>(run));
    }
  }
  return i;
}

template <class Start> Start prefetched_start(Start array) { return array; }
template <class T, std::size_t Lanes>
auto prefetched_start(view<T, Lanes> array) {
  constexpr std::size_t lanes = lanes_in_block<view<T, Lanes>>;
  if constexpr (lanes > 1 && lanes * sizeof(T) <= largest_prefetched_block)
    return prefetched_view<T, Lanes>{array};
  else
    return array;
}

namespace conversions {

/// Marks an array for for_each_index, whose trips use most of each element. A
/// CPU does not foresee the loads of a loop that jumps about in each block.
template <class Array> auto prefetched(Array &&array) {
  return detail::prefetched_start(detail::start_of(array));
}

} // namespace conversions
} // namespace detail

using namespace detail::conversions;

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
