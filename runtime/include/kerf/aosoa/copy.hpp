// Conversion between layouts, element by element.
#pragma once

#include "for_each.hpp"

namespace kerf {
namespace detail {

/// The body of a loop over one side of a copy, which indexes the other side.
template <class T, std::size_t Lanes, bool OtherIsSource> struct copy_body {
  location<Lanes> other;

  template <std::size_t LoopLanes>
  KERF_DETAIL_INLINE void operator()(location<LoopLanes> at,
                                     std::size_t index) const {
    const auto there =
        across_elements<T>::advance(other, static_cast<std::ptrdiff_t>(index));
    if constexpr (OtherIsSource)
      move(there, at);
    else
      move(at, there);
  }

  template <std::size_t From, std::size_t To>
  KERF_DETAIL_INLINE static void move(location<From> from, location<To> to) {
#ifdef KERF_DETAIL_DEVICE_SIDE
    // Through registers, so that all the loads are in flight at once.
    uninitialized<T> value;
    copy_element<T>(from, location_of(value));
    copy_element<T>(location_of(value), to);
#else
    copy_element<T>(from, to);
#endif
  }
};

template <class T, std::size_t From, std::size_t To> struct copy_task {
  view<const T, From> in;
  view<T, To> out;

  KERF_DETAIL_INLINE void operator()(std::size_t i) const {
    copy_element<T>(access::location(in + i), access::location(out + i));
  }
};

/// The loop follows the side with more lanes, where it can be vectorised.
struct elementwise_converter {
  template <class Where, class T, std::size_t From, std::size_t To>
  static void copy(const Where &where, view<const T, From> in, std::size_t n,
                   view<T, To> out) {
    using shape = default_shape<Where>;
    if constexpr (!has_blocks<decltype(in)> || !has_blocks<decltype(out)>)
      back_end<Where>::run(where, n, copy_task<T, From, To>{in, out});
    else if constexpr (From > To)
      run_loop<shape>(where, in, n,
                      copy_body<T, To, false>{access::location(out)});
    else
      run_loop<shape>(where, out, n,
                      copy_body<T, From, true>{access::location(in)});
  }
};

/// A back end with a better way specialises this.
template <class Where> struct converter : elementwise_converter {};

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<const T, Lanes> as_const_view(view<T, Lanes> first) {
  return first;
}

} // namespace detail

/// Copies n elements from one layout to another, or to the same. `in` and `out`
/// are views or plain pointers, to ranges that do not overlap and that `where`
/// can reach: seq, par, gpu(stream) or a Kokkos execution space.
template <class Where, class In, class Out>
void copy_n(const Where &where, In in, std::size_t n, Out out) {
  detail::converter<Where>::copy(where,
                                 detail::as_const_view(detail::as_view(in)), n,
                                 detail::as_view(out));
}

} // namespace kerf
