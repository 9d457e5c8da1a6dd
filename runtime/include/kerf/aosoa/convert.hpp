// Conversions to spell out where a template or `auto` would deduce a proxy, or
// the wrong one. Each takes a plain struct or pointer too.
#pragma once

#include "array.hpp"

namespace kerf {
namespace detail::conversions {

/// A copy of an element, as a plain struct.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE std::remove_const_t<T>
load(const element_reference<T, Lanes> &element) {
  return element;
}
template <class T, unless_element<T> = 0>
KERF_DETAIL_INLINE T load(const T &plain) {
  return plain;
}

/// For a parameter that is a plain `T &`: a copy of an element, whose changes
/// are stored back at the end of the statement.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE loan<element_reference<T, Lanes>>
lend(const element_reference<T, Lanes> &element) {
  return loan<element_reference<T, Lanes>>(element);
}
template <class T, class = std::enable_if_t<
                       detail::has_fields<std::remove_const_t<T>>::value>>
KERF_DETAIL_INLINE T &lend(T &plain) {
  return plain;
}

/// The same element or position, for reading only.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE element_reference<const T, Lanes>
read_only(const element_reference<T, Lanes> &element) {
  return element;
}
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<const T, Lanes> read_only(view<T, Lanes> first) {
  return first;
}
template <class T, unless_element<T> = 0>
KERF_DETAIL_INLINE const T &read_only(const T &plain) {
  return plain; // NOLINT(bugprone-return-const-ref-from-parameter)
}
template <class T> KERF_DETAIL_INLINE const T *read_only(T *first) {
  return first;
}

/// The same element, for a call that must prefer an overload for an
/// element_reference to a template for anything.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE element_reference<T, Lanes>
as_reference(const element_reference<T, Lanes> &element) {
  return element;
}
template <class T, unless_element<T> = 0>
KERF_DETAIL_INLINE T &as_reference(T &plain) {
  return plain;
}

/// The same element, with any_lanes.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE element_reference<T, any_lanes>
any_reference(const element_reference<T, Lanes> &element) {
  return element;
}
template <class T, class = std::enable_if_t<
                       detail::has_fields<std::remove_const_t<T>>::value>>
KERF_DETAIL_INLINE element_reference<T, any_lanes> any_reference(T &plain) {
  return plain;
}

/// The same position, with any_lanes.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<T, any_lanes> any_view(view<T, Lanes> first) {
  return first;
}
template <class T> KERF_DETAIL_INLINE view<T, any_lanes> any_view(T *first) {
  return first;
}

/// An element's fields, for a structured binding: `auto &&[x, y] =
/// members(p[i])`.
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE detail::members_t<T, Lanes>
members(const element_reference<T, Lanes> &element) {
  return members_at<T>(access::location(element),
                       fields_t<std::remove_const_t<T>>());
}
template <class T, class = std::enable_if_t<
                       detail::has_fields<std::remove_const_t<T>>::value>>
KERF_DETAIL_INLINE T &members(T &plain) {
  return plain;
}

/// For `sizeof`: what an element or a fixed array stands for.
template <class T, std::size_t Lanes>
KERF_DETAIL_HD T &plain(const element_reference<T, Lanes> &);
template <class T, std::size_t Lanes>
KERF_DETAIL_HD T &plain(const array_reference<T, Lanes> &);
template <class T, std::size_t Length, std::size_t Lanes>
KERF_DETAIL_HD auto plain(const array<T, Length, Lanes> &) -> T (&)[Length];
template <class T, unless_element<T> = 0>
KERF_DETAIL_HD const T &plain(const T &);

} // namespace detail::conversions

// This way, a call of a user's function of the same name never finds them.
using namespace detail::conversions;

} // namespace kerf
