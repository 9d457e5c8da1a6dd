// A Kokkos::parallel_for over elements, which a CPU runs by whole blocks.
#pragma once

#include "execution.hpp"

#include <string>
#include <typeinfo>

namespace kerf {
namespace detail {

/// Gives `body` the element of one more array.
template <class Body, class Start> struct with_element {
  Body body;
  Start array;

  KERF_DETAIL_ANY_SIDE
  template <class Index, class... Elements>
  KERF_DETAIL_INLINE void operator()(Index i,
                                     const Elements &...elements) const {
    body(i, elements..., array[i]);
  }
};

template <class Body> Body with_elements(const Body &body) { return body; }
template <class Body, class Start, class... Rest>
auto with_elements(const Body &body, Start array, Rest... rest) {
  const auto inner = detail::with_elements(body, rest...);
  return with_element<std::remove_const_t<decltype(inner)>, Start>{inner,
                                                                   array};
}

/// One thread's share of the indices, as in a static schedule.
template <class Index, class Walk> struct range_part {
  Index first;
  Index count;
  Index parts;
  Walk walk;

  // The lanes only vectorise with all that the body calls inlined.
  KERF_DETAIL_FLATTEN void operator()(int part) const {
    walk(start(static_cast<Index>(part)), start(static_cast<Index>(part) + 1));
  }

  Index start(Index part) const {
    return first + count / parts * part + std::min(part, count % parts);
  }
};

template <class Policy, class Body, class... Starts>
void launch_over_elements(const std::string &label, const Policy &policy,
                          const Body &body, Starts... arrays) {
  using space = typename Policy::execution_space;
  using index = typename Policy::member_type;
  if constexpr (runs_on_host<space> &&
                std::is_same_v<typename Policy::schedule_type::type,
                               Kokkos::Static>) {
    const auto walk = [=](index first, index last) {
      // A copy, which the body's stores cannot alias.
      const Body own = body;
      detail::walk(first, last, own, arrays...);
    };
    const int parts = policy.space().concurrency();
    const index first = policy.begin();
    Kokkos::parallel_for(label,
                         Kokkos::RangePolicy<space>(policy.space(), 0, parts),
                         range_part<index, decltype(walk)>{
                             first, std::max(first, policy.end()) - first,
                             static_cast<index>(parts), walk});
  } else {
    Kokkos::parallel_for(label, policy, detail::with_elements(body, arrays...));
  }
}

template <class Range>
using if_range = std::enable_if_t<std::is_integral_v<Range> ||
                                      Kokkos::is_execution_policy<Range>::value,
                                  int>;

} // namespace detail

/// As Kokkos::parallel_for over a count or a RangePolicy, but calls `body(i,
/// arrays[i]...)`. Each array is as for for_each_index.
template <class Range, class Body, class... Arrays, detail::if_range<Range> = 0>
void parallel_for_elements(const std::string &label, const Range &range,
                           const Body &body, const Arrays &...arrays) {
  if constexpr (std::is_integral_v<Range>)
    detail::launch_over_elements(
        label, Kokkos::RangePolicy<>(0, static_cast<std::size_t>(range)), body,
        detail::start_of(arrays)...);
  else
    detail::launch_over_elements(label, range, body,
                                 detail::start_of(arrays)...);
}

template <class Range, class Body, class... Arrays, detail::if_range<Range> = 0>
void parallel_for_elements(const Range &range, const Body &body,
                           const Arrays &...arrays) {
  // The name that Kokkos's tools would have been given.
#ifdef __GXX_RTTI
  kerf::parallel_for_elements(typeid(Body).name(), range, body, arrays...);
#else
  kerf::parallel_for_elements("", range, body, arrays...);
#endif
}

} // namespace kerf
