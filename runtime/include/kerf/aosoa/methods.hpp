// Calls of a struct's member functions on an element.
//
// A member function needs a struct that lies in one piece. So it runs on a
// copy, and the fields that it changed are stored back. Once it is inlined,
// only the fields that it reads or writes are loaded.
#pragma once

#include "layout.hpp"

/// Lists, inside a struct, the member functions that its elements have too:
///
///     KERF_METHODS(move, energy, operator+=);
///
/// Elements among the arguments are lent as plain structs too, and one that is
/// the object itself stays the same object. Nothing else may, during the call,
/// write a field of these elements that it uses, or use one that it writes.
#define KERF_METHODS(...)                                                      \
  friend ::kerf::detail::access;                                               \
  template <class KerfElement> struct kerf_methods {                           \
    KERF_DETAIL_EACH(KERF_DETAIL_METHOD, KERF_DETAIL_NOTHING, __VA_ARGS__)     \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KERF_DETAIL_METHOD(name)                                               \
  KERF_DETAIL_ANY_SIDE                                                         \
  template <class... KerfArguments>                                            \
  KERF_DETAIL_INLINE decltype(auto) name(KerfArguments &&...kerf_arguments)    \
      const {                                                                  \
    const auto &kerf_self = static_cast<const KerfElement &>(*this);           \
    if ((... || ::kerf::detail::same_element(kerf_self, kerf_arguments))) {    \
      KERF_DETAIL_RUN(name, true)                                              \
    } else {                                                                   \
      KERF_DETAIL_RUN(name, false)                                             \
    }                                                                          \
  }
// The rare call that passes the object to itself has a copy of its own, so that
// the common one can keep its copies in registers.
#define KERF_DETAIL_RUN(name, may_share)                                       \
  ::kerf::detail::loan<KerfElement> kerf_loan(kerf_self);                      \
  if constexpr (::std::is_lvalue_reference_v<decltype(KERF_DETAIL_CALL(        \
                    name, may_share))>)                                        \
    return kerf_loan.original(KERF_DETAIL_CALL(name, may_share));              \
  else                                                                         \
    return KERF_DETAIL_CALL(name, may_share);
#define KERF_DETAIL_CALL(name, may_share)                                      \
  kerf_loan.object().name(                                                     \
      kerf_loan                                                                \
          .template argument<may_share>(                                       \
              static_cast<KerfArguments &&>(kerf_arguments), kerf_arguments)   \
          .object()...)
// NOLINTEND(bugprone-macro-parentheses)

namespace kerf {

template <class T, std::size_t Lanes> class element_reference;

namespace detail {

template <class T, std::size_t Lanes>
std::true_type test_element(const element_reference<T, Lanes> *);
template <class = void> std::false_type test_element(...);

/// Keeps an overload for anything else from taking a class that is derived from
/// an element_reference.
template <class Other>
using unless_element =
    std::enable_if_t<!decltype(test_element(
                         static_cast<std::decay_t<Other> *>(nullptr)))::value,
                     int>;

template <class T, std::size_t Lanes>
using methods_t = decltype(access::methods<std::remove_const_t<T>,
                                           element_reference<T, Lanes>>(0));

template <class Leaf>
KERF_DETAIL_INLINE bool may_differ(const Leaf *before, const Leaf *after) {
  using word = std::conditional_t<
      alignof(Leaf) % 8 == 0, std::uint64_t,
      std::conditional_t<alignof(Leaf) % 4 == 0, std::uint32_t, unsigned char>>;
  bool differs = false;
  KERF_DETAIL_UNROLL
  for (std::size_t i = 0; i < sizeof(Leaf); i += sizeof(word)) {
    word was;
    word is;
    __builtin_memcpy(&was, reinterpret_cast<const unsigned char *>(before) + i,
                     sizeof(word));
    __builtin_memcpy(&is, reinterpret_cast<const unsigned char *>(after) + i,
                     sizeof(word));
#ifndef KERF_DETAIL_DEVICE_SIDE
    // A compiler that knows that a field was never set may call it equal to
    // anything.
    if (__builtin_constant_p(was))
      return true;
#endif
    differs |= was != is;
  }
  return differs;
}

/// Other threads may be at work on the fields that are left as they were.
template <std::size_t Lanes> struct change_writer {
  location<aos> before;
  location<aos> after;
  location<Lanes> element;

  template <class Leaf>
  KERF_DETAIL_INLINE void operator()(tag<Leaf> leaf, std::size_t offset) const {
    if (may_differ(before.leaf<Leaf>(offset), after.leaf<Leaf>(offset)))
      leaf_copier<aos, Lanes>{after, element}(leaf, offset);
  }
};

/// Finds where the byte at `wanted` in a struct lies in an element.
template <std::size_t Lanes> struct byte_finder {
  location<Lanes> element;
  std::size_t wanted;
  void *&found;

  template <class Leaf>
  KERF_DETAIL_INLINE void operator()(tag<Leaf>, std::size_t offset) const {
    if (wanted - offset < sizeof(Leaf))
      found = reinterpret_cast<unsigned char *>(
                  element.template leaf<Leaf>(offset)) +
              (wanted - offset);
  }
};

template <class T, std::size_t Lanes, class Other, unless_element<Other> = 0>
KERF_DETAIL_INLINE bool same_element(const element_reference<T, Lanes> &,
                                     const Other &) {
  return false;
}
template <class T, std::size_t Lanes, class U, std::size_t OtherLanes>
KERF_DETAIL_INLINE bool
same_element(const element_reference<T, Lanes> &a,
             const element_reference<U, OtherLanes> &b) {
  return std::is_same_v<const T, const U> &&
         access::location(a).block == access::location(b).block &&
         access::location(a).lane == access::location(b).lane;
}

/// An argument that is no element.
template <class Argument> struct passed_on {
  Argument &&value;

  KERF_DETAIL_INLINE Argument &&object() const {
    return static_cast<Argument &&>(value);
  }
};

/// An element as a plain struct, for as long as this object lives.
template <class Element> class loan;

template <class T, std::size_t Lanes> class loan<element_reference<T, Lanes>> {
  using value_type = std::remove_const_t<T>;

public:
  /// `shared` is a copy of the same element that is on loan already.
  KERF_DETAIL_INLINE explicit loan(const element_reference<T, Lanes> &element,
                                   const void *shared = nullptr)
      : at_(access::location(element)),
        shared_(static_cast<value_type *>(const_cast<void *>(shared))) {
    if (in_one_piece())
      return;
    copy_element<T>(at_, location_of(before_));
    copy_element<T>(at_, location_of(copy_));
  }

  loan(const loan &) = delete;
  loan &operator=(const loan &) = delete;

  KERF_DETAIL_INLINE ~loan() {
    if constexpr (!std::is_const_v<T>)
      if (!in_one_piece())
        for_each_leaf<T>(change_writer<Lanes>{location_of(before_),
                                              location_of(object()), at_});
  }

  KERF_DETAIL_INLINE T &object() {
    if (in_one_piece())
      return *at_.template leaf<T>();
    return shared_ ? *shared_ : copy_.value;
  }

  KERF_DETAIL_INLINE operator T &() { return object(); }

  /// Both parameters are the same argument; the second picks the overload.
  template <bool MayShare, class Argument, class Other,
            unless_element<Other> = 0>
  KERF_DETAIL_INLINE passed_on<Argument> argument(Argument &&value,
                                                  const Other &) {
    return {static_cast<Argument &&>(value)};
  }
  template <bool MayShare, class Argument, class U, std::size_t OtherLanes>
  KERF_DETAIL_INLINE loan<element_reference<U, OtherLanes>>
  argument(Argument &&, const element_reference<U, OtherLanes> &other) {
    const bool shares =
        MayShare &&
        same_element(access::make<element_reference<T, Lanes>>(at_), other);
    return loan<element_reference<U, OtherLanes>>(
        other, shares ? __builtin_addressof(object()) : nullptr);
  }

  /// Takes a reference into the copy to the same place in the element.
  template <class Result>
  KERF_DETAIL_INLINE decltype(auto) original(Result &result) {
    if constexpr (std::is_same_v<const Result, const T>) {
      const bool is_own =
          __builtin_addressof(result) == __builtin_addressof(object());
      return access::make<element_reference<Result, any_lanes>>(
          is_own ? at_.loosened() : location_of(result).loosened());
    } else {
      void *found = location_of(result).block;
      const std::size_t offset =
          reinterpret_cast<std::uintptr_t>(found) -
          reinterpret_cast<std::uintptr_t>(__builtin_addressof(object()));
      for_each_leaf<T>(byte_finder<Lanes>{at_, offset, found});
      return *static_cast<Result *>(found);
    }
  }

private:
  KERF_DETAIL_INLINE bool in_one_piece() const { return at_.width == aos; }

  location<Lanes> at_;
  value_type *shared_;
  uninitialized<value_type> before_;
  uninitialized<value_type> copy_;
};

} // namespace detail
} // namespace kerf
