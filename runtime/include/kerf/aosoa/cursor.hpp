// Pointer arithmetic, once, for views, slices and the iterators of array
// fields.
#pragma once

#include "layout.hpp"
#include "row_index.hpp"

#include <iterator>

namespace kerf {
template <class T, std::size_t Lanes> class element_reference;
} // namespace kerf

namespace kerf::detail {

template <class T, std::size_t Lanes> class indexed_element;

/// The type to name, for what a subscript yields.
template <class Result> struct named {
  using type = Result;
};
template <class T, std::size_t Lanes>
struct named<const indexed_element<T, Lanes>> {
  using type = element_reference<T, Lanes>;
};

/// Any index that a pointer takes, with no warning about its sign.
template <class Index>
using if_index =
    std::enable_if_t<std::is_convertible_v<Index, std::ptrdiff_t>, int>;

template <class Reference> struct arrow {
  Reference target;

  KERF_DETAIL_INLINE auto *operator->() { return __builtin_addressof(target); }
};

/// Like a pointer, it is trivial, and T may be incomplete until it is used.
template <class Derived, class T, class Reference, std::size_t Lanes,
          class Step>
class cursor {
public:
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using value_type = std::remove_const_t<T>;
  using reference = typename named<Reference>::type;
  using pointer = arrow<Reference>;
  using kerf_result = Reference;

  KERF_DETAIL_INLINE Reference operator*() const {
    return access::make<Reference>(kerf_location_);
  }

  KERF_DETAIL_INLINE pointer operator->() const { return {**this}; }

  template <class Index, if_index<Index> = 0>
  KERF_DETAIL_INLINE Reference operator[](Index i) const {
    if constexpr (std::is_same_v<Index, row_index> && row_length<Lanes> != 0) {
      constexpr auto length = static_cast<std::ptrdiff_t>(row_length<Lanes>);
      // Most views start a row. Compilers take this test out of a loop, and
      // then find the row's block once for all its columns.
      if (const std::size_t first = kerf_location_.lane;
          i.stride % length == 0 && i.rest >= 0 && i.rest < length &&
          __builtin_expect(first % row_length<Lanes> == 0, 1))
        return *kerf_location_.template cell<T>(
            first / row_length<Lanes> +
                static_cast<std::size_t>(i.row * (i.stride / length)),
            static_cast<std::size_t>(i.rest));
      // This sum stays the same in a loop over the rows.
      if (const std::ptrdiff_t rest =
              static_cast<std::ptrdiff_t>(kerf_location_.lane) + i.rest;
          i.stride % length == 0) {
        const std::ptrdiff_t rows =
            (rest < 0 ? rest - (length - 1) : rest) / length;
        return *kerf_location_.template cell<T>(
            static_cast<std::size_t>(rows + i.row * (i.stride / length)),
            static_cast<std::size_t>(rest - rows * length));
      }
    }
    return *(self() + i);
  }

  template <class Index, if_index<Index> = 0>
  KERF_DETAIL_INLINE Derived &operator+=(Index n) {
    kerf_location_ =
        Step::advance(kerf_location_, static_cast<difference_type>(n));
    return static_cast<Derived &>(*this);
  }

  template <class Index, if_index<Index> = 0>
  KERF_DETAIL_INLINE Derived &operator-=(Index n) {
    return *this += -static_cast<difference_type>(n);
  }

  KERF_DETAIL_INLINE Derived &operator++() { return *this += 1; }
  KERF_DETAIL_INLINE Derived &operator--() { return *this -= 1; }
  KERF_DETAIL_INLINE Derived operator++(int) { return (*this += 1) - 1; }
  KERF_DETAIL_INLINE Derived operator--(int) { return (*this -= 1) + 1; }

  template <class Index, if_index<Index> = 0>
  friend KERF_DETAIL_INLINE Derived operator+(Derived p, Index n) {
    return p += n;
  }

  template <class Index, if_index<Index> = 0>
  friend KERF_DETAIL_INLINE Derived operator+(Index n, Derived p) {
    return p += n;
  }

  template <class Index, if_index<Index> = 0>
  friend KERF_DETAIL_INLINE Derived operator-(Derived p, Index n) {
    return p -= n;
  }

  friend KERF_DETAIL_INLINE difference_type operator-(Derived a, Derived b) {
    return Step::distance(access::location(b), access::location(a));
  }

  friend KERF_DETAIL_INLINE bool operator==(Derived a, Derived b) {
    return access::location(a).block == access::location(b).block &&
           access::location(a).lane == access::location(b).lane;
  }

  friend KERF_DETAIL_INLINE bool operator<(Derived a, Derived b) {
    const auto left = access::location(a);
    const auto right = access::location(b);
    return left.block == right.block ? left.lane < right.lane
                                     : left.block < right.block;
  }

  friend KERF_DETAIL_INLINE bool operator!=(Derived a, Derived b) {
    return !(a == b);
  }
  friend KERF_DETAIL_INLINE bool operator>(Derived a, Derived b) {
    return b < a;
  }
  friend KERF_DETAIL_INLINE bool operator<=(Derived a, Derived b) {
    return !(b < a);
  }
  friend KERF_DETAIL_INLINE bool operator>=(Derived a, Derived b) {
    return !(a < b);
  }

private:
  friend access;
  friend Derived;

  cursor() = default;
  KERF_DETAIL_INLINE explicit cursor(location<Lanes> at) : kerf_location_(at) {}

  KERF_DETAIL_INLINE const Derived &self() const {
    return static_cast<const Derived &>(*this);
  }

  location<Lanes> kerf_location_;
};

} // namespace kerf::detail
