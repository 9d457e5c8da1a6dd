// The sizes that blocks are rounded to, and the one word that says how a page
// is used.
#pragma once

#include "../detail/utility.hpp"
#include "lanes.hpp"

namespace kerf::detail::heap {

inline constexpr u32 grain_shift = 4;
inline constexpr u32 grain = 1U << grain_shift;

constexpr u32 shift_of(std::size_t power_of_two) {
  return power_of_two <= 1 ? 0 : 1 + shift_of(power_of_two / 2);
}

/// Steps of 16 bytes up to 128, and from there eight sizes to each doubling.
/// Above a 16th of a page, each is the largest of which one fewer fit in it. So
/// from 96 bytes on, a full page is at least 85% in use.
template <u32 PageShift> struct size_class {
  static constexpr u32 page_bytes = 1U << PageShift;
  static constexpr u32 most_wide = 15;
  static constexpr u32 fewest_wide = 6;
  static constexpr u32 largest_narrow = page_bytes / (most_wide + 1);
  static constexpr u32 largest = page_bytes / fewest_wide / grain * grain;
  static constexpr u32 narrow =
      PageShift < 11 ? largest_narrow / grain : 8 * (PageShift - 10);
  static constexpr u32 count = narrow + most_wide - fewest_wide + 1;

  u32 index;

  /// For 1 to `largest` bytes.
  static KERF_DETAIL_INLINE size_class of(u32 bytes) {
    const u32 last = (bytes - 1) >> grain_shift;
    if (bytes > largest_narrow)
      return {narrow + most_wide - quotient(page_bytes, (last + 1) * grain)};
    const u32 step = highest_bit(last | 8) - 3;
    return {8 * step + (last >> step)};
  }

  KERF_DETAIL_INLINE u32 bytes() const {
    if (index >= narrow)
      return quotient(page_bytes / grain, narrow + most_wide - index) * grain;
    return index < 8 ? (index + 1) * grain
                     : (index % 8 + 9) << (grain_shift + index / 8 - 1);
  }

  KERF_DETAIL_INLINE u32 slot_at(u32 offset) const {
    return quotient(offset, bytes());
  }
};

/// A page of slots counts those that were asked for, and those given back.
/// Asking may run past the page's end; what lies beyond was never granted. A
/// page of extents has, in place of the second count, a bit for each part in
/// use.
struct page_state {
  static constexpr u32 freed_shift = 25;
  static constexpr u32 kind_shift = 58;
  /// Set for good once a search of the whole heap has read the page.
  static constexpr u64 searched = u64{1} << (kind_shift - 1);
  static constexpr u32 extents = 63;

  u64 bits;

  /// What replaces this state.
  KERF_DETAIL_INLINE page_state becomes(u32 kind, u32 asked,
                                        u32 freed = 0) const {
    return {u64{kind} << kind_shift | (bits & searched) |
            u64{freed} << freed_shift | asked};
  }

  /// A size class, or `extents`.
  KERF_DETAIL_INLINE u32 kind() const {
    return static_cast<u32>(bits >> kind_shift);
  }
  KERF_DETAIL_INLINE u32 asked() const {
    return static_cast<u32>(bits) & ((1U << freed_shift) - 1);
  }
  KERF_DETAIL_INLINE u32 freed() const {
    return static_cast<u32>(bits >> freed_shift);
  }
  KERF_DETAIL_INLINE u32 live(u32 slots) const {
    return lesser(asked(), slots) - freed();
  }
};

} // namespace kerf::detail::heap
