// Writes to a table that some builds hard-code. Where the table is constant, a
// write of the values that it has does nothing, and any other ends the program.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace kerf {
namespace detail {

template <class T> void require_value(const T &fixed, const T &given) {
  if constexpr (std::is_arithmetic_v<T>) {
    if (fixed == given)
      return;
    std::fprintf(stderr,
                 "kerf: this build hard-codes %.17Lg, which cannot be set to "
                 "%.17Lg\n",
                 static_cast<long double>(fixed),
                 static_cast<long double>(given));
  } else {
    if (std::memcmp(&fixed, &given, sizeof(T)) == 0)
      return;
    std::fputs("kerf: this build hard-codes a value, which cannot be changed\n",
               stderr);
  }
  std::abort();
}

/// `given` need not be aligned, and may end within an element.
template <class T>
void require_bytes(const T *fixed, const void *given, std::size_t bytes) {
  if constexpr (std::is_array_v<T>) {
    require_bytes(*fixed, given, bytes);
  } else {
    for (std::size_t at = 0; at < bytes; at += sizeof(T), ++fixed) {
      T value = *fixed;
      std::memcpy(&value, static_cast<const char *>(given) + at,
                  bytes - at < sizeof(T) ? bytes - at : sizeof(T));
      require_value(*fixed, value);
    }
  }
}

} // namespace detail

/// `element = value`
template <class T>
T &set_value(T &element, const std::remove_const_t<T> &value) {
  if constexpr (std::is_const_v<T>)
    detail::require_value(element, value);
  else
    element = value;
  return element;
}

/// `memcpy(table, from, bytes)`
template <class T> T *set_bytes(T *table, const void *from, std::size_t bytes) {
  if constexpr (std::is_const_v<T>)
    detail::require_bytes(table, from, bytes);
  else
    std::memcpy(table, from, bytes);
  return table;
}

} // namespace kerf
