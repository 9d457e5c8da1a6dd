// An array in a Kokkos memory space.
#pragma once

#include "../aosoa/segments.hpp"
#include "execution.hpp"

#include <string>

namespace kerf {
namespace detail {

/// Whether Kokkos initialises a View that it allocates with these properties.
template <class Label, class = void> inline constexpr bool initializes = true;
template <class Properties>
inline constexpr bool
    initializes<Properties, std::void_t<decltype(Properties::initialize)>> =
        Properties::initialize;

/// What an element is made of: itself, or the items of an array.
template <class T>
using item_t = std::remove_const_t<std::remove_all_extents_t<T>>;

template <class T, std::size_t Lanes, class Source> struct fill_task {
  view<T, Lanes> first;
  Source source;

  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE void operator()(std::size_t i) const {
    for (std::size_t offset = 0; offset < sizeof(T);
         offset += sizeof(item_t<T>))
      copy_element<item_t<T>>(location_of(source()),
                              access::location(first + i).part(offset));
  }
};

template <class T> struct same_value {
  T value;

  KERF_DETAIL_INLINE const T &operator()() const { return value; }
};

template <class T> struct fresh_value {
  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE T operator()() const { return T(); }
};

template <class Space, class T, std::size_t Lanes, class Source>
void fill(const Space &space, view<T, Lanes> first, std::size_t n,
          const Source &source) {
  back_end<Space>::run(space, n, fill_task<T, Lanes, Source>{first, source});
}

template <class Pointer, class Index, class... Rest>
KERF_DETAIL_INLINE decltype(auto) subscript(const Pointer &first, Index index,
                                            Rest... rest) {
  if constexpr (sizeof...(Rest) == 0)
    return first[index];
  else
    return detail::subscript(first[index], rest...);
}

/// The extent of an array type, as a View counts: 1 past its rank.
template <class T>
KERF_DETAIL_HD constexpr std::size_t extent_of(unsigned rank) {
  if constexpr (std::is_array_v<T>)
    return rank == 0 ? std::extent_v<T>
                     : extent_of<std::remove_extent_t<T>>(rank - 1);
  else
    return 1;
}

/// A View's constructor may repeat the extents that its type fixes.
template <class T, class... Extents> void check_extents(Extents... given) {
  [[maybe_unused]] unsigned rank = 0;
  if ((... || (static_cast<std::size_t>(given) != extent_of<T>(rank++))))
    throw std::length_error(
        "kerf: an extent differs from the one in the type of the kokkos_view");
}

inline void check_same_size(std::size_t to, std::size_t from) {
  if (to != from)
    throw std::length_error("kerf: deep_copy of " + std::to_string(from) +
                            " elements to " + std::to_string(to));
}

template <class A, class B>
inline constexpr bool share_memory =
    std::is_same_v<typename A::memory_space, typename B::memory_space>;

/// Between two kokkos_views of one size, which may be parts of larger ones.
template <class Space, class To, class From>
void copy_between(const Space &space, const To &to, const From &from) {
  const auto in = as_const_view(from.data());
  const std::size_t n = to.extent(0);
  if constexpr (Kokkos::SpaceAccessibility<
                    Space, typename To::memory_space>::accessible &&
                Kokkos::SpaceAccessibility<
                    Space, typename From::memory_space>::accessible) {
    kerf::copy_n(space, in, n, to.data());
  } else {
    if (!in_step(in, to.data()))
      throw std::invalid_argument(
          "kerf: deep_copy between two spaces needs both ranges to start at "
          "the same place in a row");
    using source =
        Kokkos::View<const unsigned char *, typename From::memory_space,
                     Kokkos::MemoryUnmanaged>;
    using target = Kokkos::View<unsigned char *, typename To::memory_space,
                                Kokkos::MemoryUnmanaged>;
    for_each_segment(in, n, to.data(), [&](segment part) {
      for (std::size_t offset = 0; part.rows-- != 0; offset += part.pitch)
        Kokkos::deep_copy(
            space,
            target(static_cast<unsigned char *>(part.to) + offset, part.bytes),
            source(static_cast<const unsigned char *>(part.from) + offset,
                   part.bytes));
    });
  }
}

} // namespace detail

template <class T, class Space = Kokkos::DefaultExecutionSpace>
inline constexpr std::size_t kokkos_lanes =
    detail::runs_on_host<Space> ? cpu_lanes<T> : gpu_lanes;

/// Stands for a `Kokkos::View<T *, Properties...>`: copies share the elements,
/// a KOKKOS_LAMBDA captures it by value, and it starts as `T()` throughout. If
/// T is an array, as for a `View<double *[3]>`, it takes an index for each
/// rank.
template <class T, std::size_t Lanes = kokkos_lanes<T>, class... Properties>
class kokkos_view {
  template <class, std::size_t, class...> friend class kokkos_view;

  using element = std::remove_const_t<T>;
  using storage = Kokkos::View<unsigned char *, Properties...>;

public:
  using value_type = std::remove_all_extents_t<T>;
  using non_const_value_type = std::remove_const_t<value_type>;
  using size_type = typename storage::size_type;
  using memory_space = typename storage::memory_space;
  using execution_space = typename storage::execution_space;
  using device_type = typename storage::device_type;
  using host_mirror_space = typename storage::host_mirror_space;
  using pointer = view<T, Lanes>;
  using reference = typename pointer::reference;
  using result = typename pointer::kerf_result;
  using const_type = kokkos_view<const T, Lanes, Properties...>;
  using host_mirror_type =
      kokkos_view<element, Lanes, typename host_mirror_space::memory_space>;
  using HostMirror = host_mirror_type; // NOLINT(readability-identifier-naming)

  kokkos_view() = default;

  /// `allocation` is a label, or the result of Kokkos::view_alloc.
  template <class Allocation, class... Extents,
            class = std::enable_if_t<!detail::is_view<Allocation>>>
  kokkos_view(const Allocation &allocation, std::size_t n, Extents... extents)
      : bytes_(allocation, checked_bytes(n)), first_(bytes_.data(), n),
        count_(n) {
    detail::check_extents<T>(extents...);
    // Kokkos has zeroed the bytes, which is all that a trivial T needs.
    if constexpr (!std::is_trivially_default_constructible_v<element> &&
                  detail::initializes<Allocation>) {
      Kokkos::fence();
      detail::fill(execution_space(), view<element, Lanes>(bytes_.data(), n), n,
                   detail::fresh_value<non_const_value_type>());
      Kokkos::fence();
    }
  }

  /// Over n elements that something else owns.
  KOKKOS_FUNCTION kokkos_view(pointer first, std::size_t n)
      : first_(first), count_(n) {}

  template <class U, class... Others,
            class = std::enable_if_t<
                (std::is_same_v<U, T> || std::is_same_v<const U, T>) &&
                Kokkos::SpaceAccessibility<
                    memory_space, typename kokkos_view<U, Lanes, Others...>::
                                      memory_space>::assignable>>
  KOKKOS_FUNCTION kokkos_view(const kokkos_view<U, Lanes, Others...> &other)
      : bytes_(other.bytes_), first_(other.first_), count_(other.count_) {}

  KERF_DETAIL_INLINE std::size_t extent(unsigned rank) const {
    return rank == 0 ? count_ : detail::extent_of<T>(rank - 1);
  }
  KERF_DETAIL_INLINE int extent_int(unsigned rank) const {
    return static_cast<int>(extent(rank));
  }
  KERF_DETAIL_INLINE std::size_t size() const {
    constexpr std::size_t value_bytes = sizeof(value_type);
    return count_ * (sizeof(T) / value_bytes);
  }
  KERF_DETAIL_INLINE std::size_t span() const { return size(); }
  KERF_DETAIL_INLINE bool is_allocated() const { return first_ != nullptr; }
  std::string label() const { return bytes_.label(); }
  int use_count() const { return bytes_.use_count(); }

  KERF_DETAIL_INLINE pointer data() const { return first_; }

  template <class... Indices>
  KERF_DETAIL_INLINE decltype(auto) operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == 1 + std::rank_v<T>,
                  "kerf: give one index for each rank");
    return detail::subscript(first_, indices...);
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE result operator[](Index i) const {
    return first_[i];
  }

  /// The elements from `range.first` up to `range.second`, shared with this
  /// array.
  template <class Pair>
  KOKKOS_FUNCTION kokkos_view subview(const Pair &range) const {
    kokkos_view part = *this;
    part.first_ += range.first;
    part.count_ = static_cast<std::size_t>(range.second - range.first);
    return part;
  }

private:
  static std::size_t checked_bytes(std::size_t n) {
    static_assert(alignof(T) <= 64, "kerf: Kokkos aligns to 64 bytes");
    detail::check_count(n, pointer::max_size(), "too many elements for a view");
    return pointer::bytes_for(n);
  }

  storage bytes_;
  pointer first_{};
  std::size_t count_ = 0;
};

/// Copies between two spaces, in one layout, in order with `space`'s other
/// work.
template <class ExecutionSpace, class T, class U, std::size_t Lanes,
          class... To, class... From>
void deep_copy(const ExecutionSpace &space,
               const kokkos_view<T, Lanes, To...> &to,
               const kokkos_view<U, Lanes, From...> &from) {
  static_assert(std::is_same_v<T, std::remove_const_t<U>>);
  detail::check_same_size(to.size(), from.size());
  if (to.size() != 0 && to.data() != from.data())
    detail::copy_between(space, to, from);
}

/// The same, after all earlier work and before all later.
template <class T, class U, std::size_t Lanes, class... To, class... From>
void deep_copy(const kokkos_view<T, Lanes, To...> &to,
               const kokkos_view<U, Lanes, From...> &from) {
  Kokkos::fence();
  kerf::deep_copy(Kokkos::DefaultExecutionSpace(), to, from);
  Kokkos::fence();
}

/// Sets every element to `value`.
template <class ExecutionSpace, class T, std::size_t Lanes, class... Properties>
void deep_copy(const ExecutionSpace &space,
               const kokkos_view<T, Lanes, Properties...> &to,
               const detail::item_t<T> &value) {
  detail::fill(space, to.data(), to.extent(0),
               detail::same_value<detail::item_t<T>>{value});
}

template <class T, std::size_t Lanes, class... Properties>
void deep_copy(const kokkos_view<T, Lanes, Properties...> &to,
               const detail::item_t<T> &value) {
  Kokkos::fence();
  kerf::deep_copy(
      typename kokkos_view<T, Lanes, Properties...>::execution_space(), to,
      value);
  Kokkos::fence();
}

template <class T, std::size_t Lanes, class... Properties, class Pair>
KOKKOS_FUNCTION auto subview(const kokkos_view<T, Lanes, Properties...> &of,
                             const Pair &range) {
  return of.subview(range);
}

/// A new array of the same size and layout that the host can touch.
template <class T, std::size_t Lanes, class... Properties>
auto create_mirror(const kokkos_view<T, Lanes, Properties...> &from) {
  using mirror =
      typename kokkos_view<T, Lanes, Properties...>::host_mirror_type;
  return mirror(from.label() + "_mirror", from.extent(0));
}

/// The same in another space.
template <class Space, class T, std::size_t Lanes, class... Properties>
auto create_mirror(const Space &,
                   const kokkos_view<T, Lanes, Properties...> &from) {
  using mirror =
      kokkos_view<std::remove_const_t<T>, Lanes, typename Space::memory_space>;
  return mirror(from.label() + "_mirror", from.extent(0));
}

/// `from` itself where that will do as a mirror, and otherwise a new one.
template <class Space, class T, std::size_t Lanes, class... Properties>
auto create_mirror_view(const Space &space,
                        const kokkos_view<T, Lanes, Properties...> &from) {
  using mirror = decltype(kerf::create_mirror(space, from));
  if constexpr (!std::is_const_v<T> &&
                detail::share_memory<mirror,
                                     kokkos_view<T, Lanes, Properties...>>)
    return mirror(from);
  else
    return kerf::create_mirror(space, from);
}

template <class T, std::size_t Lanes, class... Properties>
auto create_mirror_view(const kokkos_view<T, Lanes, Properties...> &from) {
  using mirror =
      typename kokkos_view<T, Lanes, Properties...>::host_mirror_type;
  return kerf::create_mirror_view(typename mirror::memory_space(), from);
}

/// The elements of `from` in another space, copied only if it is another.
template <class Space, class T, std::size_t Lanes, class... Properties>
auto create_mirror_view_and_copy(
    const Space &space, const kokkos_view<T, Lanes, Properties...> &from) {
  if constexpr (detail::share_memory<Space,
                                     kokkos_view<T, Lanes, Properties...>>) {
    Kokkos::fence();
    return from;
  } else {
    const auto copy = kerf::create_mirror(space, from);
    kerf::deep_copy(copy, from);
    return copy;
  }
}

/// Gives `array` n new elements of its own.
template <class T, std::size_t Lanes, class... Properties, class... Extents>
void realloc(kokkos_view<T, Lanes, Properties...> &array, std::size_t n,
             Extents... extents) {
  array = kokkos_view<T, Lanes, Properties...>(array.label(), n, extents...);
}

/// The same, keeping the values of the first ones.
template <class T, std::size_t Lanes, class... Properties, class... Extents>
void resize(kokkos_view<T, Lanes, Properties...> &array, std::size_t n,
            Extents... extents) {
  detail::check_extents<T>(extents...);
  if (n == array.extent(0))
    return;
  const kokkos_view<T, Lanes, Properties...> old = array;
  kerf::realloc(array, n);
  Kokkos::fence();
  kerf::copy_n(typename kokkos_view<T, Lanes, Properties...>::execution_space(),
               old.data(), detail::lesser(n, old.extent(0)), array.data());
  Kokkos::fence();
}

} // namespace kerf
