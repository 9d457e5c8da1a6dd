// Division by a number that is known long before the dividend, as a multiply
// and a shift (Granlund and Montgomery, 1994).
#pragma once

#include "../detail/config.hpp"

#include <cstdint>
#include <type_traits>

namespace kerf {
namespace detail {

__extension__ using uint128 = unsigned __int128;

template <class U>
using twice_as_wide = std::conditional_t<
    sizeof(U) == 8, uint128,
    std::conditional_t<sizeof(U) == 4, std::uint64_t, std::uint32_t>>;

template <class U> KERF_DETAIL_INLINE U high_product(U a, U b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(U) == 8)
    return __umul64hi(a, b);
  else if constexpr (sizeof(U) == 4)
    return __umulhi(a, b);
  else
#endif
    return static_cast<U>(twice_as_wide<U>{a} * b >> 8 * sizeof(U));
}

template <class T> KERF_DETAIL_INLINE constexpr bool is_negative(T value) {
  if constexpr (std::is_signed_v<T>)
    return value < 0;
  else
    return false;
}

template <class U, class T> KERF_DETAIL_INLINE constexpr U magnitude(T value) {
  const auto bits = static_cast<U>(value);
  return is_negative(value) ? static_cast<U>(U{0} - bits) : bits;
}

/// 2^(width + shift) / d, rounded up. Its top bit is implied.
template <class U> struct reciprocal {
  U multiplier;
  unsigned shift;

  KERF_DETAIL_HD static constexpr reciprocal of(U d) {
    if (d == 0)
      return {0, 0};
    unsigned bits = 0;
    for (U rest = d - 1; rest != 0; rest >>= 1)
      ++bits;
    const auto excess = (twice_as_wide<U>{1} << bits) - d;
    return {static_cast<U>((excess << 8 * sizeof(U)) / d + 1), bits};
  }

  /// The magnitudes of signed numbers leave a bit free for the sum.
  template <bool HasSpareBit> KERF_DETAIL_INLINE U divide(U x) const {
    const U high = high_product(multiplier, x);
    if constexpr (HasSpareBit) {
      return static_cast<U>((high + x) >> shift);
    } else {
      const unsigned first = shift != 0;
      return static_cast<U>((high + ((x - high) >> first)) >> (shift - first));
    }
  }
};

template <class T>
using if_integer = std::enable_if_t<std::is_integral_v<T>, int>;

/// What a divisor is while its switch is off.
template <class T> class plain_divisor {
public:
  plain_divisor() = default;
  KERF_DETAIL_HD constexpr plain_divisor(T value) : value_(value) {}

  KERF_DETAIL_INLINE constexpr const T &value() const { return value_; }
  KERF_DETAIL_INLINE constexpr operator T() const { return value_; }

private:
  T value_;
};

} // namespace detail

/// A T by which `/` and `%` are quick, for dividends of up to the width of
/// `Wide`. They yield the type and the value that they would for the T itself.
/// It may hold 0, as long as nothing is divided by that.
template <class T, class Wide = T> class divisor {
  static_assert(std::is_integral_v<T> && sizeof(T) <= sizeof(Wide) &&
                    sizeof(Wide) <= 8,
                "kerf::divisor takes an integer of up to 64 bits");
  using bits = std::make_unsigned_t<Wide>;

public:
  divisor() = default;
  /// This is the slow step: take it once, on the host.
  KERF_DETAIL_HD constexpr divisor(T value)
      : value_(value),
        inverse_(detail::reciprocal<bits>::of(detail::magnitude<bits>(value))) {
  }

  KERF_DETAIL_INLINE constexpr const T &value() const { return value_; }
  KERF_DETAIL_INLINE constexpr operator T() const { return value_; }

  template <class U, detail::if_integer<U> = 0>
  friend KERF_DETAIL_INLINE auto operator/(U x, const divisor &d) {
    return d.quotient(x);
  }
  template <class U, detail::if_integer<U> = 0>
  friend KERF_DETAIL_INLINE auto operator%(U x, const divisor &d) {
    using result = decltype(x / d.value_);
    return static_cast<result>(x) -
           d.quotient(x) * static_cast<result>(d.value_);
  }
  template <class U, detail::if_integer<U> = 0>
  friend KERF_DETAIL_INLINE U &operator/=(U &x, const divisor &d) {
    return x = static_cast<U>(x / d);
  }
  template <class U, detail::if_integer<U> = 0>
  friend KERF_DETAIL_INLINE U &operator%=(U &x, const divisor &d) {
    return x = static_cast<U>(x % d);
  }

private:
  template <class U> KERF_DETAIL_INLINE auto quotient(U x) const {
    using result = decltype(x / value_);
    using detail::is_negative;
    [[maybe_unused]] const auto dividend = static_cast<result>(x);
    if constexpr (sizeof(U) > sizeof(bits) || (std::is_unsigned_v<result> &&
                                               sizeof(result) > sizeof(bits))) {
      return dividend / static_cast<result>(value_);
    } else if constexpr (std::is_unsigned_v<result>) {
      // A negative divisor converts to a number in the upper half.
      return is_negative(value_)
                 ? result{dividend >= static_cast<result>(value_)}
                 : static_cast<result>(
                       inverse_.template divide<false>(dividend));
    } else {
      const std::make_unsigned_t<result> size =
          inverse_.template divide < std::is_signed_v<U> &&
          std::is_signed_v < T >> (detail::magnitude<bits>(x));
      return static_cast<result>(
          is_negative(x) != is_negative(value_) ? 0 - size : size);
    }
  }

  T value_;
  detail::reciprocal<bits> inverse_;
};

/// Unless `On`, it divides as the T itself does.
template <bool On, class T, class Wide = T>
using divisor_if =
    std::conditional_t<On, divisor<T, Wide>, detail::plain_divisor<T>>;

} // namespace kerf
