// Loops over an array. A shape cuts the loop into tasks; a back end runs them.
#pragma once

#include "../detail/execution.hpp"
#include "view.hpp"

namespace kerf {

struct over_blocks_t {};
struct over_lanes_t {};
struct lanes_fastest_t {};
struct blocks_fastest_t {};

/// A task for each block, with a vectorised loop over its lanes. Best on a CPU.
inline constexpr over_blocks_t over_blocks;
/// A task for each lane, with a loop over the blocks.
inline constexpr over_lanes_t over_lanes;
/// A task for each element; neighbours take neighbouring lanes. Best on a GPU.
inline constexpr lanes_fastest_t lanes_fastest;
/// A task for each element; neighbours take neighbouring blocks.
inline constexpr blocks_fastest_t blocks_fastest;

namespace detail {

/// A back end that is not built in specialises this, and offers the same.
template <class Where, class = void> struct back_end {
  static constexpr bool on_host = is_host_policy<Where>;

  template <class Task>
  static void run(const Where &where, std::size_t count, const Task &task) {
    run_tasks(where, count, task);
  }
};

template <class Where>
using default_shape = std::conditional_t<back_end<Where>::on_host,
                                         over_blocks_t, lanes_fastest_t>;

/// Calls body(location, index) for n elements, which may start and end inside a
/// block. Positions count from the first lane of the first block.
template <class Shape, class T, std::size_t Lanes, class Body> class loop {
public:
  loop(location<Lanes> first, std::size_t n, const Body &body)
      : origin_(first), begin_(Lanes == soa ? 0 : first.lane), end_(begin_ + n),
        blocks_(divide_up(end_, width)), body_(body) {
    origin_.lane -= begin_;
  }

  std::size_t tasks() const {
    return std::is_same_v<Shape, over_blocks_t>  ? blocks_
           : std::is_same_v<Shape, over_lanes_t> ? width
                                                 : blocks_ * width;
  }

  // The lane loop only vectorises with the body inlined, however large it is.
  KERF_DETAIL_FLATTEN KERF_DETAIL_HD void operator()(std::size_t task) const {
    run(Shape(), task);
  }

private:
  static constexpr std::size_t width = Lanes == soa ? soa_granule : Lanes;

  KERF_DETAIL_INLINE void run(over_blocks_t, std::size_t block) const {
    if (block * width >= begin_ && (block + 1) * width <= end_) {
      // A copy, which the body's stores cannot alias.
      const location<Lanes> origin = origin_;
      KERF_DETAIL_SIMD
      for (std::size_t lane = 0; lane < width; ++lane)
        visit(origin, block, lane);
    } else {
      for (std::size_t lane = 0; lane < width; ++lane)
        visit_if_inside(block, lane);
    }
  }

  KERF_DETAIL_INLINE void run(over_lanes_t, std::size_t lane) const {
    for (std::size_t block = 0; block < blocks_; ++block)
      visit_if_inside(block, lane);
  }

  KERF_DETAIL_INLINE void run(lanes_fastest_t, std::size_t task) const {
    visit_if_inside(task / width, task % width);
  }

  KERF_DETAIL_INLINE void run(blocks_fastest_t, std::size_t task) const {
    visit_if_inside(task % blocks_, task / blocks_);
  }

  KERF_DETAIL_INLINE void visit_if_inside(std::size_t block,
                                          std::size_t lane) const {
    if (block * width + lane >= begin_ && block * width + lane < end_)
      visit(origin_, block, lane);
  }

  KERF_DETAIL_INLINE void visit(location<Lanes> at, std::size_t block,
                                std::size_t lane) const {
    if constexpr (Lanes == soa) {
      at.lane += block * width + lane;
    } else {
      at.block += block * width * sizeof(T);
      at.lane = lane;
    }
    body_(at, block * width + lane - begin_);
  }

  location<Lanes> origin_;
  std::size_t begin_;
  std::size_t end_;
  std::size_t blocks_;
  Body body_;
};

template <class Shape, class Where, class T, std::size_t Lanes, class Body>
void run_loop(const Where &where, view<T, Lanes> first, std::size_t n,
              const Body &body) {
  static_assert(require_fields<T>());
  check_count(n, first.max_size(), "too many elements for a loop");
  if (n == 0)
    return;
  const loop<Shape, T, Lanes, Body> tasks(access::location(first), n, body);
  back_end<Where>::run(where, tasks.tasks(), tasks);
}

template <class Reference, class Function> struct element_body {
  Function function;

  KERF_DETAIL_ANY_SIDE
  template <std::size_t Lanes>
  KERF_DETAIL_INLINE void operator()(location<Lanes> at,
                                     [[maybe_unused]] std::size_t index) const {
    if constexpr (std::is_invocable_v<const Function &, Reference, std::size_t>)
      function(access::make<Reference>(at), index);
    else
      function(access::make<Reference>(at));
  }
};

} // namespace detail

/// Calls function(first[i]), or function(first[i], i), for each i below n, in
/// no set order. The calls must not depend on each other.
///
/// `where` is seq, par, gpu(stream) or a Kokkos execution space.
template <class Where, class Shape, class T, std::size_t Lanes, class Function>
void for_each_n(const Where &where, Shape, view<T, Lanes> first, std::size_t n,
                Function function) {
  using reference = typename view<T, Lanes>::reference;
  detail::run_loop<Shape>(where, first, n,
                          detail::element_body<reference, Function>{function});
}

/// The same, in the shape that suits `where`.
template <class Where, class T, std::size_t Lanes, class Function>
void for_each_n(const Where &where, view<T, Lanes> first, std::size_t n,
                Function function) {
  kerf::for_each_n(where, detail::default_shape<Where>(), first, n, function);
}

} // namespace kerf
