// The attributes of a kernel that has several versions.
#pragma once

#include "../detail/gpu_names.hpp"
#include "choice.hpp"

namespace kerf {
namespace detail {

template <class T, auto... Values, class Then>
void with_each_choice(candidates<T, Values...>, const Then &then) {
  then(general<T>{});
  (then(fixed<T, static_cast<T>(Values)>{}), ...);
}

/// As `choose`, for all choices in turn.
template <class Last, class First, class... Rest>
void choose_each(const Last &last, const First &first, const Rest &...rest) {
  if constexpr (are_candidates<First>)
    with_each_choice(first, [&](auto chosen) {
      detail::choose_each(last, rest..., chosen);
    });
  else
    last(first, rest...);
}

/// The choices of the general version.
template <class Last, class First, class... Rest>
auto choose_general(const Last &last, const First &first, const Rest &...rest) {
  if constexpr (are_candidates<First>)
    return detail::choose_general(last, rest...,
                                  general<decltype(first.value)>{});
  else
    return last(first, rest...);
}

} // namespace detail

/// `set_for_versions(among<...>(a), ..., set)` calls `set` with the choices of
/// each version, and yields the first status that is a failure.
template <class... Parts>
detail::gpu_status set_for_versions(const Parts &...parts) {
  detail::gpu_status first = detail::success;
  detail::choose_each(
      [&](const auto &set, auto... chosen) {
        const detail::gpu_status status = set(chosen...);
        if (first == detail::success)
          first = status;
      },
      parts...);
  return first;
}

/// `heaviest_version(among<...>(a), ..., kernel_of)` yields the version that
/// takes most registers. The occupancy and the block sizes that it allows hold
/// for the others too.
template <class... Parts> auto heaviest_version(const Parts &...parts) {
  auto heaviest = detail::choose_general(
      [](const auto &kernel_of, auto... chosen) {
        return kernel_of(chosen...);
      },
      parts...);
  int most = -1;
  detail::choose_each(
      [&](const auto &kernel_of, auto... chosen) {
        const auto kernel = kernel_of(chosen...);
        KERF_DETAIL_API(FuncAttributes) needs{};
        if (KERF_DETAIL_API(FuncGetAttributes)(
                &needs, reinterpret_cast<const void *>(kernel)) ==
                detail::success &&
            needs.numRegs > most) {
          most = needs.numRegs;
          heaviest = kernel;
        }
      },
      parts...);
  return heaviest;
}

} // namespace kerf
