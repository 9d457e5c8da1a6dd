// Proxies that read like a reference to a struct, or to an array in one.
#pragma once

#include "cursor.hpp"
#include "methods.hpp"

#include <utility>

namespace kerf {

template <class T, std::size_t Lanes> class view;
template <class T, std::size_t Lanes> class array_reference;

namespace detail {

template <class T, std::size_t Lanes> class nested_element;

/// What stands for a T&, given whether a T that is no array is split in leaves.
template <class T, std::size_t Lanes, bool Split>
using proxy_t = std::conditional_t<
    std::is_array_v<T>, array_reference<T, Lanes>,
    std::conditional_t<Split, const indexed_element<T, Lanes>, T &>>;

template <class T, std::size_t Lanes, class = std::remove_const_t<T>>
struct field_proxy {
  using type = proxy_t<T, Lanes, has_fields<std::remove_const_t<T>>::value>;
};

template <class T, std::size_t Lanes, class Field>
struct field_proxy<T, Lanes, whole<Field>> {
  using type = copy_const_t<T, Field> &;
};

template <class T, std::size_t Lanes>
using field_proxy_t = typename field_proxy<T, Lanes>::type;

/// Whether a pointer or reference to From, in one layout, converts to one to
/// To.
template <class From, std::size_t FromLanes, class To, std::size_t ToLanes>
using if_converts =
    std::enable_if_t<(std::is_same_v<From, To> ||
                      std::is_same_v<const From, To>) &&
                         (FromLanes == ToLanes || ToLanes == any_lanes),
                     int>;

template <std::size_t To, std::size_t From>
KERF_DETAIL_INLINE location<To> converted(location<From> at) {
  if constexpr (To == From)
    return at;
  else
    return at.loosened();
}

template <class T, std::size_t Lanes> struct binder {
  static_assert(require_fields<T>());

  template <class Field>
  using proxy =
      std::conditional_t<has_fields<Field>::value,
                         nested_element<copy_const_t<T, Field>, Lanes>,
                         field_proxy_t<copy_const_t<T, Field>, Lanes>>;
};

template <class T, std::size_t Lanes,
          class = decltype(sizeof(binder<T, Lanes>))>
using members_t =
    typename description_t<std::remove_const_t<T>, binder<T, Lanes>>::members;

template <class T, std::size_t Lanes, class... Fields>
KERF_DETAIL_INLINE members_t<T, Lanes> members_at(location<Lanes> at,
                                                  field_list<Fields...>) {
  return {access::make<
      typename binder<T, Lanes>::template proxy<typename Fields::type>>(
      at.part(Fields::offset))...};
}

/// As a parameter, it takes an assignment operator away from a const proxy.
template <int> struct read_only;

template <class T, std::size_t Lanes>
class array_iterator
    : public cursor<array_iterator<T, Lanes>, T, field_proxy_t<T, Lanes>, Lanes,
                    within_element<T>> {
public:
  array_iterator() = default;
  KERF_DETAIL_INLINE explicit array_iterator(location<Lanes> at)
      : array_iterator::cursor(at) {}
};

} // namespace detail

/// Stands for a reference to T, an array in one element. Its items are not next
/// to each other in memory, so it does not decay to a pointer.
template <class T, std::size_t Lanes> class array_reference {
public:
  using iterator = detail::array_iterator<std::remove_extent_t<T>, Lanes>;

  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  KERF_DETAIL_INLINE array_reference(const array_reference<U, Lanes> &other)
      : kerf_location_(detail::access::location(other)) {}

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE typename iterator::kerf_result operator[](Index i) const {
    return begin()[i];
  }

  KERF_DETAIL_INLINE iterator begin() const { return iterator(kerf_location_); }
  KERF_DETAIL_INLINE iterator end() const { return begin() + size(); }
  KERF_DETAIL_HD static constexpr std::size_t size() {
    return std::extent_v<T>;
  }

private:
  friend detail::access;

  KERF_DETAIL_INLINE explicit array_reference(detail::location<Lanes> at)
      : kerf_location_(with_lane_applied(at)) {}

  /// Saves an addition in each access. GCC counts those when it decides whether
  /// to unroll a user's small loops, and vectorises only around unrolled ones.
  KERF_DETAIL_INLINE static auto with_lane_applied(detail::location<Lanes> at) {
    using item = std::remove_const_t<std::remove_all_extents_t<T>>;
    if constexpr (!detail::has_fields<item>::value) {
      at.block = reinterpret_cast<unsigned char *>(at.template leaf<item>());
      at.lane = 0;
    }
    return at;
  }

  // Const, since an array cannot be assigned.
  const detail::location<Lanes> kerf_location_;
};

/// Stands for a T&, with a member of the same name for each of T's fields. It
/// declares no other plain name, as that could hide a field. It has the member
/// functions that T lists in KERF_METHODS.
///
/// A copy refers to the same element, and an assignment writes to the element.
template <class T, std::size_t Lanes>
class element_reference : public detail::members_t<T, Lanes>,
                          public detail::methods_t<T, Lanes> {
  static_assert(detail::checked_fields<std::remove_const_t<T>>::value);

  using kerf_value = std::remove_const_t<T>;
  template <class Source, int Which>
  using kerf_source =
      std::conditional_t<std::is_const_v<T>, detail::read_only<Which>, Source>;

public:
  /// Not the default: the ABI would then copy each field's reference in a call
  /// that is not inlined, with wide loads that stall on the stores before them.
  KERF_DETAIL_INLINE element_reference(const element_reference &other)
      : element_reference(other.kerf_location_) {}

  /// Keeps std::swap away, which would save a reference in place of a value.
  /// Being explicit, it does not stop a reference from being passed or
  /// returned.
  explicit element_reference(const element_reference &&) = delete;

  template <class U, std::size_t From,
            detail::if_converts<U, From, T, Lanes> = 0>
  KERF_DETAIL_INLINE element_reference(const element_reference<U, From> &other)
      : element_reference(
            detail::converted<Lanes>(detail::access::location(other))) {}

  /// With any_lanes, it also refers to a plain struct.
  template <std::size_t Own = Lanes,
            std::enable_if_t<Own == any_lanes, int> = 0>
  KERF_DETAIL_INLINE element_reference(T &plain)
      : element_reference(detail::location_of(plain).loosened()) {}

  KERF_DETAIL_INLINE operator kerf_value() const {
    detail::uninitialized<kerf_value> copy;
    detail::copy_element<T>(kerf_location_, detail::location_of(copy));
    return copy.value;
  }

  KERF_DETAIL_INLINE const element_reference &
  operator=(const kerf_source<T, 0> &value) const {
    detail::copy_element<T>(detail::location_of(value), kerf_location_);
    return *this;
  }

  KERF_DETAIL_INLINE const element_reference &
  operator=(const kerf_source<element_reference, 1> &other) const {
    // Through a value, so that no load waits for a store that may alias it.
    return *this = other.operator kerf_value();
  }

  template <class U, std::size_t From,
            detail::if_converts<T, aos, std::remove_const_t<U>, aos> = 0>
  KERF_DETAIL_INLINE const element_reference &
  operator=(const element_reference<U, From> &other) const {
    // nvcc would find `kerf_value` in the other class, where it is private.
    using kerf_plain = kerf_value;
    return *this = other.operator kerf_plain();
  }

  template <class U, std::size_t From,
            detail::if_converts<T, aos, std::remove_const_t<U>, aos> = 0>
  KERF_DETAIL_INLINE const element_reference &
  operator=(const detail::indexed_element<U, From> &other) const {
    return *this = other.kerf_read();
  }

  /// Only `auto x = p[i]` makes one that is not const.
  template <class U, std::size_t From>
  KERF_DETAIL_INLINE const element_reference &
  operator=(detail::indexed_element<U, From> &) const {
    static_assert(
        sizeof(U) == 0,
        "kerf: `auto x = p[i]` refers to the element, and is no copy. Name the "
        "struct's type for a copy, or write `auto &&x` for a reference");
    return *this;
  }
  template <class U, std::size_t From>
  KERF_DETAIL_INLINE const element_reference &
  operator=(detail::indexed_element<U, From> &&named) const {
    return *this = named;
  }

  KERF_DETAIL_INLINE view<T, Lanes> operator&() const {
    return detail::access::make<view<T, Lanes>>(kerf_location_);
  }

private:
  friend detail::access;
  friend detail::indexed_element<T, Lanes>;
  friend detail::nested_element<T, Lanes>;

  KERF_DETAIL_INLINE explicit element_reference(detail::location<Lanes> at)
      : element_reference(at, detail::fields_t<kerf_value>()) {}

  template <class... Fields>
  KERF_DETAIL_INLINE element_reference(detail::location<Lanes> at,
                                       detail::field_list<Fields...>)
      : detail::members_t<T, Lanes>{
            detail::access::make<typename detail::binder<
                T, Lanes>::template proxy<typename Fields::type>>(
                at.part(Fields::offset))...},
        kerf_location_(at) {}

  detail::location<Lanes> kerf_location_;
};

namespace detail {

/// What `p[i]` yields, as a const object. So `auto &&x = p[i]`, which is meant
/// as a reference, has another type than `auto x = p[i]`, which may be meant as
/// a copy.
template <class T, std::size_t Lanes>
class indexed_element : public element_reference<T, Lanes> {
  using kerf_base = element_reference<T, Lanes>;
  using kerf_plain = std::remove_const_t<T>;
  /// The room for a value would swell the stack of a build without
  /// optimisation.
  static constexpr bool kerf_can_save = sizeof(T) <= 1024;

public:
  /// A template's `T copy = element` would make no copy.
  indexed_element(const indexed_element &) = delete;

  /// Saves the value for an assignment, as std::swap needs.
  KERF_DETAIL_INLINE indexed_element(const indexed_element &&other)
      : kerf_base(static_cast<const kerf_base &>(other)),
        kerf_saved_(other.kerf_read()), kerf_is_saved_(true) {
    static_assert(kerf_can_save,
                  "kerf: exchange elements of this size with kerf::swap");
  }

  using kerf_base::operator=;
  KERF_DETAIL_INLINE const kerf_base &
  operator=(const indexed_element &other) const {
    return kerf_base::operator=(other.kerf_read());
  }

private:
  friend access;
  template <class, std::size_t> friend class kerf::element_reference;

  KERF_DETAIL_INLINE explicit indexed_element(location<Lanes> at)
      : kerf_base(at) {}

  KERF_DETAIL_INLINE kerf_plain kerf_read() const {
    if constexpr (kerf_can_save)
      if (kerf_is_saved_)
        return kerf_saved_.value;
    return static_cast<const kerf_base &>(*this).operator kerf_plain();
  }

  uninitialized<std::conditional_t<kerf_can_save, kerf_plain, char>>
      kerf_saved_;
  bool kerf_is_saved_ = false;
};

/// A field that is a struct itself. `auto x = p[i].field` does not compile.
template <class T, std::size_t Lanes>
class nested_element : public element_reference<T, Lanes> {
public:
  nested_element(const nested_element &) = delete;

  using element_reference<T, Lanes>::operator=;
  KERF_DETAIL_INLINE const element_reference<T, Lanes> &
  operator=(const nested_element &other) const {
    return element_reference<T, Lanes>::operator=(
        static_cast<const element_reference<T, Lanes> &>(other));
  }

private:
  friend access;
  KERF_DETAIL_INLINE explicit nested_element(location<Lanes> at)
      : element_reference<T, Lanes>(at) {}
};

} // namespace detail

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE void swap(element_reference<T, Lanes> a,
                             element_reference<T, Lanes> b) {
  const T saved = a;
  a = b;
  b = saved;
}

template <class T, std::size_t A, std::size_t B>
KERF_DETAIL_INLINE void swap(element_reference<T, A> a,
                             element_reference<T, B> b) {
  kerf::swap<T, any_lanes>(element_reference<T, any_lanes>(a),
                           element_reference<T, any_lanes>(b));
}

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE void swap(element_reference<T, Lanes> a, T &b) {
  const T saved = a;
  a = b;
  b = saved;
}

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE void swap(T &a, element_reference<T, Lanes> b) {
  kerf::swap(b, a);
}

/// For a template that exchanges elements in some instances only.
template <class A, class B, detail::unless_element<A> = 0,
          detail::unless_element<B> = 0>
auto swap(A &&a, B &&b)
    -> decltype(std::swap(static_cast<A &&>(a), static_cast<B &&>(b))) {
  std::swap(static_cast<A &&>(a), static_cast<B &&>(b));
}

} // namespace kerf
