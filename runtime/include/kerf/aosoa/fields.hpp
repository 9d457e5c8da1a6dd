// The declaration of a struct's fields, and the walk over them.
#pragma once

#include "../detail/each.hpp"
#include "../detail/utility.hpp"

#include <cstddef>
#include <type_traits>

/// Lists every data member of a struct, in order. It goes after the struct, in
/// the struct's namespace or the global one:
///
///     KERF_FIELDS(Particle, position, velocity, mass);
#define KERF_FIELDS(type, ...)                                                 \
  extern "C++" template <class KerfBinder>                                     \
  KERF_DETAIL_DESCRIBE(type, __VA_ARGS__)                                      \
  extern "C++" {                                                               \
    static_assert(::kerf::detail::checked_fields<type>::value);                \
  }                                                                            \
  static_assert(true)

/// The same inside the struct, before its member functions. This form also
/// suits private fields, templates and nested classes.
#define KERF_FRIEND_FIELDS(type, ...)                                          \
  template <class KerfBinder>                                                  \
  friend KERF_DETAIL_DESCRIBE(type, __VA_ARGS__) static_assert(true)

/// In a list of fields: an array or a struct that is stored in one piece, so
/// that it has an address and its member functions.
#define KERF_WHOLE(name) (MARKED, name)

// This function is never called. Its return type holds the types and offsets of
// the fields, and a struct of proxies with their names. Its structured binding
// compiles only if the count of fields is right.
#define KERF_DETAIL_DESCRIBE(type, ...)                                        \
  KERF_DETAIL_HD auto kerf_fields(::kerf::detail::tag<type>, KerfBinder,       \
                                  type *kerf_object) {                         \
    using kerf_type = type;                                                    \
    [[maybe_unused]] auto &[KERF_DETAIL_EACH(                                  \
        KERF_DETAIL_BINDING, KERF_DETAIL_COMMA, __VA_ARGS__)] = *kerf_object;  \
    struct kerf_members {                                                      \
      KERF_DETAIL_EACH(KERF_DETAIL_MEMBER, KERF_DETAIL_NOTHING, __VA_ARGS__)   \
    };                                                                         \
    KERF_DETAIL_BEGIN_OFFSETS                                                  \
    using kerf_description = ::kerf::detail::description<                      \
        kerf_members,                                                          \
        KERF_DETAIL_EACH(KERF_DETAIL_FIELD, KERF_DETAIL_COMMA, __VA_ARGS__)>;  \
    KERF_DETAIL_END_OFFSETS                                                    \
    return kerf_description();                                                 \
  }

#define KERF_DETAIL_BINDING(item)                                              \
  KERF_DETAIL_PASTE(kerf_field_, KERF_DETAIL_NAME(item))
#define KERF_DETAIL_STORED(item)                                               \
  ::kerf::detail::stored_t<decltype(kerf_type::KERF_DETAIL_NAME(item)),        \
                           KERF_DETAIL_IS_MARKED(item)>
#define KERF_DETAIL_MEMBER(item)                                               \
  typename KerfBinder::template proxy<KERF_DETAIL_STORED(item)>                \
      KERF_DETAIL_NAME(item);
#define KERF_DETAIL_FIELD(item)                                                \
  ::kerf::detail::field<KERF_DETAIL_STORED(item),                              \
                        offsetof(kerf_type, KERF_DETAIL_NAME(item))>

// Brings the global namespace into the search for a type's declaration.
struct kerf_detail_global_scope;

namespace kerf::detail {

template <class T, class = ::kerf_detail_global_scope> struct tag {
  using type = T;
};

/// Stands for a field that is not split. No object has this type.
template <class T> struct whole {
  T value;
};

template <class T, bool Whole>
using stored_t = std::conditional_t<Whole, whole<T>, T>;

template <class T, std::size_t Offset> struct field {
  using type = T;
  static constexpr std::size_t offset = Offset;
};

template <class... Fields> struct field_list {};

template <class Members, class... Fields> struct description {
  using members = Members;
  using fields = field_list<Fields...>;
};

template <class T, class Binder>
using description_t =
    decltype(kerf_fields(tag<T>(), Binder(), static_cast<T *>(nullptr)));

struct no_proxies {
  template <class> using proxy = char;
};

template <class T>
using fields_t = typename description_t<T, no_proxies>::fields;

template <class T, class = void> struct has_fields : std::false_type {};
template <class T>
struct has_fields<T, std::void_t<fields_t<T>>> : std::true_type {};

template <class T> KERF_DETAIL_HD constexpr bool require_fields() {
  using element = std::remove_const_t<std::remove_all_extents_t<T>>;
  static_assert(!std::is_class_v<element> || has_fields<element>::value,
                "kerf: list this struct's fields with KERF_FIELDS");
  return true;
}

template <class... Fields> constexpr bool in_order(field_list<Fields...>) {
  const std::size_t offsets[] = {Fields::offset...};
  for (std::size_t i = 1; i < sizeof...(Fields); ++i)
    if (offsets[i] <= offsets[i - 1])
      return false;
  return true;
}

template <class T, class = fields_t<T>> struct checked_fields;

template <class T, class... Fields>
struct checked_fields<T, field_list<Fields...>> : std::true_type {
  static_assert(std::is_trivially_copyable_v<T>,
                "kerf: the struct must be trivially copyable");
  static_assert(in_order(field_list<Fields...>()),
                "kerf: list each field once, in the order of the struct");
  static_assert(has_fields<T>::value,
                "kerf: this KERF_FIELDS must come before those of the structs "
                "that contain this one");
  // Settles now which fields are split, so that a late list fails just above.
  static constexpr std::size_t split_fields =
      (has_fields<std::remove_const_t<
           std::remove_all_extents_t<typename Fields::type>>>::value +
       ... + 0);
  static_assert(split_fields <= sizeof...(Fields));
};

template <class T, class Visit>
KERF_DETAIL_INLINE void for_each_leaf(const Visit &visit,
                                      std::size_t offset = 0);

template <class Visit, class... Fields>
KERF_DETAIL_INLINE void for_each_leaf_of(field_list<Fields...>,
                                         const Visit &visit,
                                         std::size_t offset) {
  (for_each_leaf<typename Fields::type>(visit, offset + Fields::offset), ...);
}

/// Calls visit(tag<Leaf>(), offset) for each part of T that is stored whole: a
/// scalar, or a struct with no KERF_FIELDS.
KERF_DETAIL_ANY_SIDE
template <class T, class Visit>
KERF_DETAIL_INLINE void for_each_leaf(const Visit &visit, std::size_t offset) {
  using type = std::remove_const_t<T>;
  if constexpr (std::is_array_v<type>) {
    using element = std::remove_extent_t<type>;
    KERF_DETAIL_UNROLL
    for (std::size_t i = 0; i < std::extent_v<type>; ++i)
      for_each_leaf<element>(visit, offset + i * sizeof(element));
  } else if constexpr (has_fields<type>::value) {
    for_each_leaf_of(fields_t<type>(), visit, offset);
  } else {
    visit(tag<type>(), offset);
  }
}

} // namespace kerf::detail
