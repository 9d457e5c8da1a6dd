// What a guarded heap writes behind each block, to notice an overrun: a pattern
// right after its last byte, and at the very end of its room the size, which
// says where that pattern is.
#pragma once

#include "../detail/utility.hpp"

namespace kerf::detail::heap {

struct guard {
  static constexpr std::size_t least_bytes = 32;

  /// `room` is a multiple of 16, and at least `bytes` + least_bytes.
  static KERF_DETAIL_INLINE void set(void *block, std::size_t bytes,
                                     std::size_t room) {
    auto *const first = static_cast<unsigned char *>(block);
    for (std::size_t i = bytes; i != end_of_pattern(bytes, room); ++i)
      first[i] = pattern;
    *reinterpret_cast<std::size_t *>(first + room - sizeof room) = ~bytes;
  }

  static KERF_DETAIL_INLINE bool is_intact(const void *block,
                                           std::size_t room) {
    const auto *const first = static_cast<const unsigned char *>(block);
    const std::size_t bytes =
        ~*reinterpret_cast<const std::size_t *>(first + room - sizeof room);
    if (bytes == 0 || bytes > room - least_bytes)
      return false;
    for (std::size_t i = bytes; i != end_of_pattern(bytes, room); ++i)
      if (first[i] != pattern)
        return false;
    return true;
  }

private:
  static constexpr unsigned char pattern = 0xA7;

  static KERF_DETAIL_INLINE std::size_t end_of_pattern(std::size_t bytes,
                                                       std::size_t room) {
    constexpr std::size_t longest = 256;
    return lesser(bytes + longest, room - sizeof room);
  }
};

} // namespace kerf::detail::heap
