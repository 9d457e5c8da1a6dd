// A view as a kernel's `__restrict__` parameter.
//
// nvcc heeds that word only on a parameter that is a pointer itself. So the
// lane travels in the bits of the pointer that lie above every address.
#pragma once

#include "layout.hpp"

namespace kerf {

template <class T, std::size_t Lanes> class view;

namespace detail {

inline constexpr unsigned address_bits = 57;
inline constexpr std::uint64_t packed_mark = 1ULL << 63;

/// Whether the lane fits between the address and the mark, and is all that a
/// view holds beside the address.
template <std::size_t Lanes>
inline constexpr bool can_pack = Lanes <= packed_mark >> address_bits;

template <class T, std::size_t Lanes> struct packed;

template <class T, std::size_t Lanes, bool = can_pack<Lanes>>
struct restricted {
  using type = view<T, Lanes>;
};
template <class T, std::size_t Lanes> struct restricted<T, Lanes, true> {
  using type = packed<T, Lanes> *__restrict__;
};

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE packed<T, Lanes> *pack(location<Lanes> at) {
  if (at.block == nullptr)
    return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is no address yet.
  return reinterpret_cast<packed<T, Lanes> *>(
      reinterpret_cast<std::uint64_t>(at.block) | packed_mark |
      std::uint64_t{at.lane} << address_bits);
}

} // namespace detail

/// The type of a kernel's parameter that stands for `T *__restrict__`. It takes
/// a view or nullptr, and `unpack` gives the view back.
template <class T, std::size_t Lanes>
using restrict_view = typename detail::restricted<T, Lanes>::type;

namespace detail::conversions {

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<T, Lanes> unpack(view<T, Lanes> parameter) {
  return parameter;
}

template <class T, std::size_t Lanes>
KERF_DETAIL_INLINE view<T, Lanes> unpack(packed<T, Lanes> *parameter) {
  const auto bits = reinterpret_cast<std::uint64_t>(parameter);
  const std::uint64_t lane = bits >> address_bits & (Lanes - 1);
  // A launch that takes the addresses of its arguments converts none of them.
  // Taking off a mark that is not there makes each access fault. With a trap
  // here, nvcc would not load through the read-only cache.
  const std::uint64_t above =
      bits == 0 ? 0 : packed_mark | lane << address_bits;
  location<Lanes> at{};
  // By a step, so that the compiler still knows whose pointer it is.
  at.block = reinterpret_cast<unsigned char *>(parameter) - above;
  at.lane = lane;
  return access::make<view<T, Lanes>>(at);
}

} // namespace detail::conversions

using namespace detail::conversions;

} // namespace kerf
