// The pointer into an array, and the pointer into one field of an array.
#pragma once

#include "reference.hpp"
#include "restrict.hpp"

namespace kerf {

/// Points to a field of type Field in an array of T. A step goes to the same
/// field of the next element.
template <class T, class Field, std::size_t Lanes>
class field_view : public detail::cursor<field_view<T, Field, Lanes>, Field,
                                         detail::field_proxy_t<Field, Lanes>,
                                         Lanes, detail::across_elements<T>> {
public:
  field_view() = default;

  template <class U, class = std::enable_if_t<std::is_same_v<const U, Field>>>
  KERF_DETAIL_INLINE field_view(const field_view<T, U, Lanes> &other)
      : field_view(detail::access::location(other)) {}

  /// A field of this field, which must be a struct with KERF_FIELDS.
  template <class Inner, class Owner>
  KERF_DETAIL_INLINE field_view<T, detail::copy_const_t<Field, Inner>, Lanes>
  slice(Inner Owner::*member) const {
    static_assert(detail::require_fields<Field>());
    const detail::uninitialized<std::remove_const_t<Field>> probe;
    const auto offset = detail::location_of(probe.value.*member).block -
                        detail::location_of(probe).block;
    return detail::access::make<decltype(slice(member))>(
        detail::access::location(*this).part(offset));
  }

private:
  friend detail::access;

  KERF_DETAIL_INLINE explicit field_view(detail::location<Lanes> at)
      : field_view::cursor(at) {}
};

/// Acts as a T* into an array of this layout. It owns nothing, and is passed by
/// value, to kernels too. T is a struct with KERF_FIELDS, an array, or
/// a number in rows.
template <class T, std::size_t Lanes>
class view
    : public detail::cursor<view<T, Lanes>, T,
                            detail::proxy_t<T, Lanes, std::is_class_v<T>>,
                            Lanes, detail::across_elements<T>> {
  using storage = detail::copy_const_t<T, void>;

public:
  static constexpr std::size_t lanes = Lanes;

  KERF_DETAIL_HD static constexpr std::size_t max_size() {
    return detail::max_count(sizeof(T)) / detail::max_lanes * detail::max_lanes;
  }

  /// The storage that n elements need. Beyond max_size() it is SIZE_MAX, which
  /// every allocator refuses.
  KERF_DETAIL_HD static constexpr std::size_t bytes_for(std::size_t n) {
    return n > max_size() ? SIZE_MAX
                          : detail::padded_count<Lanes>(n) * sizeof(T);
  }

  /// As with a pointer, `view p;` is undefined and `view p{};` is null.
  view() = default;
  KERF_DETAIL_INLINE view(std::nullptr_t) : view(nullptr, 0) {}

  /// The first of n elements in `buffer`, which has bytes_for(n) bytes and is
  /// aligned for T. All views of one buffer must be made with the same n.
  KERF_DETAIL_INLINE view(storage *buffer, std::size_t n)
      : view(detail::location<Lanes>::of(buffer, n)) {}

  /// A plain array is one of a single lane.
  template <class U, class = std::enable_if_t<
                         (Lanes == aos || Lanes == any_lanes) &&
                         (std::is_same_v<U, T> || std::is_same_v<const U, T>)>>
  KERF_DETAIL_INLINE view(U *first) : view(first, 0) {}

  template <class U, std::size_t From,
            detail::if_converts<U, From, T, Lanes> = 0>
  KERF_DETAIL_INLINE view(const view<U, From> &other)
      : view(detail::converted<Lanes>(detail::access::location(other))) {}

  KERF_DETAIL_INLINE explicit operator bool() const {
    return buffer() != nullptr;
  }

  /// To a restrict_view. As a template, it leads to no other pointer.
  template <class U, detail::if_converts<T, Lanes, U, Lanes> = 0>
  KERF_DETAIL_INLINE operator detail::packed<U, Lanes> *() const {
    return detail::pack<U>(detail::access::location(*this));
  }

  /// For a view of the first element, the buffer that it was made from.
  KERF_DETAIL_INLINE storage *buffer() const {
    return detail::access::location(*this).block;
  }

  /// One field of this element and of those around it: `p.slice(&T::mass)[i]`.
  template <class Field, class Owner>
  KERF_DETAIL_INLINE auto slice(Field Owner::*member) const {
    using whole = field_view<std::remove_const_t<T>, T, Lanes>;
    return detail::access::make<whole>(detail::access::location(*this))
        .slice(member);
  }

private:
  friend detail::access;

  KERF_DETAIL_INLINE explicit view(detail::location<Lanes> at)
      : view::cursor(at) {}
};

/// Takes an element in two registers, for a call that is not inlined. `*` gives
/// it back.
template <class T, std::size_t Lanes> class element_argument {
public:
  template <class U, std::size_t From,
            detail::if_converts<U, From, T, Lanes> = 0>
  KERF_DETAIL_INLINE element_argument(const element_reference<U, From> &element)
      : at_(&element) {}

  KERF_DETAIL_INLINE decltype(auto) operator*() const { return *at_; }

private:
  view<T, Lanes> at_;
};

namespace detail {

/// Lets an algorithm take a plain pointer wherever it takes a view.
template <class T> KERF_DETAIL_INLINE view<T, aos> as_view(T *first) {
  return first;
}
template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<T, Lanes> as_view(view<T, Lanes> first) {
  return first;
}

template <class> inline constexpr bool is_view = false;
template <class T, std::size_t Lanes>
inline constexpr bool is_view<view<T, Lanes>> = true;

/// Whether the lanes of a block are neighbouring elements, as loops by block
/// need.
template <class View>
inline constexpr bool has_blocks =
    View::lanes != any_lanes && row_length<View::lanes> == 0;

/// Starts the life of n elements as `T()`, each by a call of its own.
KERF_DETAIL_ANY_SIDE
template <class T, std::size_t Lanes>
KERF_DETAIL_HD void construct_n(view<T, Lanes> first, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    const uninitialized<T> fresh{T()};
    copy_element<T>(location_of(fresh), access::location(first + i));
  }
}

} // namespace detail
} // namespace kerf
