// Turns a run-time value into one of several compile-time ones.
#pragma once

#include "../detail/config.hpp"

#include <optional>
#include <type_traits>
#include <utility>

/// 1 if the macro is defined as 1 or as nothing, and otherwise 0.
#define KERF_IS_ON(macro) KERF_DETAIL_IS_ON(macro)
#define KERF_DETAIL_IS_ON(value) KERF_DETAIL_EXPAND_ON(KERF_DETAIL_ON_##value)
#define KERF_DETAIL_EXPAND_ON(...) KERF_DETAIL_ON_OR_OFF(__VA_ARGS__, 0, 0)
#define KERF_DETAIL_ON_OR_OFF(first, second, ...) second
#define KERF_DETAIL_ON_ 0, 1
#define KERF_DETAIL_ON_1 0, 1

namespace kerf {

// The two kinds of choice. They are types since nvcc cannot launch a kernel
// with an enumerator for a `template <auto>`.

/// The version for one value.
template <class T, T Value> struct fixed {
  static constexpr T value = Value;
};

/// The version for every other.
template <class T> struct general {
  T value;
};

namespace detail {

template <class Choice> struct is_general : std::is_void<Choice> {};
template <class T> struct is_general<general<T>> : std::true_type {};

} // namespace detail

/// The constant of a `fixed` choice. For a `general` one or `void`, `value`.
template <class Choice, class T>
KERF_DETAIL_INLINE constexpr T value_or([[maybe_unused]] T value) {
  if constexpr (detail::is_general<Choice>::value)
    return value;
  else
    return static_cast<T>(Choice::value);
}

/// Fails as an assertion does, whatever NDEBUG says, in a kernel that is the
/// version for another value. -DKERF_CHECK_VERSIONS=0 takes the test out.
template <class Choice, class T>
KERF_DETAIL_INLINE void check_version([[maybe_unused]] T value) {
#if defined(KERF_DETAIL_DEVICE_SIDE) &&                                        \
    (!defined(KERF_CHECK_VERSIONS) || KERF_IS_ON(KERF_CHECK_VERSIONS))
  if (__builtin_expect(value_or<Choice>(value) != value, 0))
#ifdef KERF_DETAIL_HIP
    __builtin_trap();
#else
    __assert_fail(
        "the __constant__ variable was last written by kerf::write_symbol",
        "kerf/specialize.hpp", __LINE__, "kerf::check_version");
#endif
#endif
}

namespace detail {

template <class T, auto... Values> struct candidates {
  T value;
  bool known;
};

template <class> inline constexpr bool are_candidates = false;
template <class T, auto... Values>
inline constexpr bool are_candidates<candidates<T, Values...>> = true;

template <class T, class Then>
constexpr decltype(auto) with_choice(candidates<T> from, const Then &then) {
  return then(general<T>{from.value});
}

template <class T, auto First, auto... Rest, class Then>
constexpr decltype(auto) with_choice(candidates<T, First, Rest...> from,
                                     const Then &then) {
  if (from.known && from.value == static_cast<T>(First))
    return then(fixed<T, static_cast<T>(First)>{});
  return with_choice(candidates<T, Rest...>{from.value, from.known}, then);
}

/// Moves the leading candidates to the back, each as its choice, and then hands
/// all to `last`.
template <class Last, class First, class... Rest>
constexpr decltype(auto) choose(const Last &last, const First &first,
                                const Rest &...rest) {
  if constexpr (are_candidates<First>)
    return with_choice(first, [&](auto chosen) -> decltype(auto) {
      return detail::choose(last, rest..., chosen);
    });
  else
    return last(first, rest...);
}

} // namespace detail

/// `value`, and those of its values that get a version.
template <auto... Values, class T> constexpr auto among(T value) {
  return detail::candidates<T, Values...>{value, true};
}

/// A value that is not known gets the general version.
template <auto... Values, class T>
constexpr auto among(const std::optional<T> &value) {
  return detail::candidates<T, Values...>{value.value_or(T{}),
                                          value.has_value()};
}

/// Unless `On`, only the general version is compiled.
template <bool On, auto... Values, class T> constexpr auto among_if(T value) {
  if constexpr (On)
    return kerf::among<Values...>(value);
  else
    return kerf::among<>(value);
}

/// `specialize(among<...>(a), among<...>(b), run)` calls `run` once, with a
/// choice for each value, and yields its result.
template <class... Parts>
constexpr decltype(auto) specialize(const Parts &...parts) {
  return detail::choose(
      [](const auto &run, auto... chosen) -> decltype(auto) {
        return run(chosen...);
      },
      parts...);
}

} // namespace kerf
