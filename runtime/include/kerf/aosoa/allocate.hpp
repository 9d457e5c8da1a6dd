// What stands for new[] and for the C library's memory functions.
//
// Those that take a view have the library's names and arguments, so a call is
// found by its arguments and stays as it was written. Sizes are in bytes, as
// the elements would take in a plain array, and must be of whole elements.
#pragma once

#include "copy.hpp"

#include <cassert>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace kerf {
namespace detail {

template <class T> KERF_DETAIL_INLINE std::size_t count_in(std::size_t bytes) {
  assert(bytes % sizeof(T) == 0 && "kerf: this size cuts through an element");
  return bytes / sizeof(T);
}

/// What is allocated through a view of any layout is a plain array.
template <std::size_t Lanes>
inline constexpr std::size_t definite_lanes = Lanes == any_lanes ? aos : Lanes;

template <class To, class From>
using if_either_is_view = std::enable_if_t<is_view<To> || is_view<From>, int>;

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE void *buffer_of(view<T, Lanes> first) {
  return access::location(first).block;
}

/// Zeroed, so that no field is ever without a value. Null if there is no room.
template <class T, std::size_t Lanes>
KERF_DETAIL_HD view<T, Lanes> allocate(std::size_t n) {
  const std::size_t bytes = view<T, Lanes>::bytes_for(n);
  if (bytes == SIZE_MAX)
    return nullptr;
#ifdef KERF_DETAIL_DEVICE_SIDE
  void *const memory = ::malloc(bytes);
  if (memory)
    ::memset(memory, 0, bytes);
#else
  constexpr bool over_aligned = alignof(T) > alignof(std::max_align_t);
  void *const memory =
      over_aligned ? ::aligned_alloc(alignof(T), bytes) : ::calloc(bytes, 1);
  if (over_aligned && memory)
    ::memset(memory, 0, bytes);
#endif
  return memory ? view<T, Lanes>(memory, n) : nullptr;
}

template <std::size_t Lanes> struct byte_setter {
  location<Lanes> at;
  int value;

  template <class Leaf>
  KERF_DETAIL_INLINE void operator()(tag<Leaf>, std::size_t offset) const {
    ::memset(static_cast<void *>(at.template leaf<Leaf>(offset)), value,
             sizeof(Leaf));
  }
};

} // namespace detail

template <class T, std::size_t Lanes>
KERF_DETAIL_HD view<T, Lanes> malloc(std::size_t bytes) {
  return detail::allocate<T, Lanes>(bytes / sizeof(T));
}

template <class T, std::size_t Lanes>
view<T, Lanes> calloc(std::size_t count, std::size_t size) {
  if (size != 0 && count > SIZE_MAX / size)
    return nullptr;
  return kerf::malloc<T, Lanes>(count * size);
}

/// The array is aligned for T, whatever the alignment that is asked for.
template <class T, std::size_t Lanes>
int posix_memalign(view<T, Lanes> *first, std::size_t, std::size_t bytes) {
  *first = kerf::malloc<T, detail::definite_lanes<Lanes>>(bytes);
  return *first ? 0 : ENOMEM;
}

template <class T, std::size_t Lanes>
KERF_DETAIL_HD void free(view<T, Lanes> first) {
  ::free(detail::buffer_of(first));
}

template <class To, class From, detail::if_either_is_view<To, From> = 0>
KERF_DETAIL_HD To memcpy(To to, From from, std::size_t bytes) {
  const auto in = detail::as_const_view(detail::as_view(from));
  const auto out = detail::as_view(to);
  using element = typename decltype(out)::value_type;
  const detail::copy_task<element, in.lanes, out.lanes> copy{in, out};
  for (std::size_t i = 0, n = detail::count_in<element>(bytes); i < n; ++i)
    copy(i);
  return to;
}

template <class To, class From, detail::if_either_is_view<To, From> = 0>
KERF_DETAIL_HD To memmove(To to, From from, std::size_t bytes) {
  const auto in = detail::access::location(detail::as_view(from));
  const auto out = detail::access::location(detail::as_view(to));
  if (in.block == out.block ? in.lane >= out.lane : in.block > out.block)
    return kerf::memcpy(to, from, bytes);
  using element = typename decltype(detail::as_view(to))::value_type;
  for (std::size_t i = detail::count_in<element>(bytes); i-- > 0;)
    kerf::memcpy(to + i, from + i, sizeof(element));
  return to;
}

template <class T, std::size_t Lanes>
KERF_DETAIL_HD view<T, Lanes> memset(view<T, Lanes> first, int value,
                                     std::size_t bytes) {
  for (std::size_t i = 0, n = detail::count_in<T>(bytes); i < n; ++i)
    detail::for_each_leaf<T>(
        detail::byte_setter<Lanes>{detail::access::location(first + i), value});
  return first;
}

template <class T, std::size_t Lanes>
view<T, Lanes> realloc(view<T, Lanes> first, std::size_t bytes) {
  const std::size_t n = bytes / sizeof(T);
  constexpr std::size_t row = detail::row_length<Lanes>;
  if constexpr ((row != 0 ? detail::row_lanes<Lanes> : Lanes) != soa) {
    return {::realloc(first.buffer(), first.bytes_for(n)), n};
  } else {
    // Each field moves. The old width tells how many elements there were room
    // for.
    const std::size_t room =
        detail::access::location(first).width * (row != 0 ? row : 1);
    const view<T, Lanes> moved = detail::allocate<T, Lanes>(n);
    if (moved) {
      kerf::memcpy(moved, first, detail::lesser(n, room) * sizeof(T));
      kerf::free(first);
    }
    return moved;
  }
}

/// Stands for `new T[n]()`. delete_array ends it.
template <class T, std::size_t Lanes>
KERF_DETAIL_HD view<T, Lanes> new_array(std::size_t n) {
  const view<T, Lanes> first =
      detail::allocate<T, Lanes>(detail::greater<std::size_t>(n, 1));
#ifndef KERF_DETAIL_DEVICE_SIDE
  if (!first)
    throw std::bad_alloc();
#endif
  if constexpr (!std::is_trivially_default_constructible_v<T>)
    if (first)
      detail::construct_n(first, n);
  return first;
}

template <class T, std::size_t Lanes>
KERF_DETAIL_HD void delete_array(view<T, Lanes> first) {
  kerf::free(first);
}

namespace detail {

template <class T, std::size_t Lanes> struct array_deleter {
  using pointer = view<T, Lanes>;

  void operator()(pointer first) const { kerf::delete_array(first); }
};

template <class T, class Deleter, std::size_t Lanes>
struct view_deleter : Deleter {
  using pointer = view<T, Lanes>;

  view_deleter() = default;
  view_deleter(Deleter from) : Deleter(std::move(from)) {}
};

} // namespace detail

/// Stands for `std::unique_ptr<T, Deleter>` or `std::unique_ptr<T[], Deleter>`.
/// The deleter gets a view.
template <class T, class Deleter, std::size_t Lanes>
class unique_storage
    : public std::unique_ptr<
          std::remove_extent_t<T>,
          detail::view_deleter<std::remove_extent_t<T>, Deleter, Lanes>> {
public:
  using unique_storage::unique_ptr::unique_ptr;

  typename view<std::remove_extent_t<T>, Lanes>::kerf_result
  operator[](std::size_t i) const {
    return this->get()[i];
  }
};

/// Stands for `std::unique_ptr<T[]>`.
template <class T, std::size_t Lanes>
class unique_array
    : public std::unique_ptr<T, detail::array_deleter<T, Lanes>> {
public:
  using unique_array::unique_ptr::unique_ptr;

  typename view<T, Lanes>::kerf_result operator[](std::size_t i) const {
    return this->get()[i];
  }
};

template <class T, std::size_t Lanes>
unique_array<T, Lanes> make_unique_array(std::size_t n) {
  return unique_array<T, Lanes>(kerf::new_array<T, Lanes>(n));
}

/// A plain copy of the elements that `bytes` cover, for a call that needs the
/// struct's own order: `fwrite(aos_copy(p, bytes).data(), 1, bytes, file)`. If
/// the view can write, the copy is stored back when this object goes.
template <class T, std::size_t Lanes> class aos_copy {
public:
  aos_copy(view<T, Lanes> first, std::size_t bytes)
      : first_(first), bytes_(detail::divide_up(bytes, sizeof(T)) * sizeof(T)),
        copy_(detail::allocate<std::remove_const_t<T>, aos>(bytes_ / sizeof(T) +
                                                            1)) {
    if (!copy_)
      throw std::bad_alloc();
    kerf::memcpy(copy_, first_, bytes_);
  }

  aos_copy(const aos_copy &) = delete;
  aos_copy &operator=(const aos_copy &) = delete;

  ~aos_copy() {
    if constexpr (!std::is_const_v<T>)
      kerf::memcpy(first_, copy_, bytes_);
    kerf::free(copy_);
  }

  T *data() const { return static_cast<T *>(copy_.buffer()); }

private:
  view<T, Lanes> first_;
  std::size_t bytes_;
  view<std::remove_const_t<T>, aos> copy_;
};

} // namespace kerf
