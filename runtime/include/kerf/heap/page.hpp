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

/// 16, 32, 48 and 64 bytes, and from there four sizes to each doubling.
struct size_class {
  u32 index;

  /// For 1 to 2^31 bytes.
  static KERF_DETAIL_INLINE size_class of(u32 bytes) {
    const u32 last = (bytes - 1) >> grain_shift;
    const u32 step = highest_bit(last | 4) - 2;
    return {4 * step + (last >> step)};
  }
  /// The number of classes up to 2^shift bytes.
  static KERF_DETAIL_HD constexpr u32 count(u32 shift) {
    return 4 * (shift - grain_shift - 1);
  }

  KERF_DETAIL_INLINE u32 factor() const {
    return index < 4 ? index + 1 : index % 4 + 5;
  }
  KERF_DETAIL_INLINE u32 shift() const {
    return index < 4 ? grain_shift : grain_shift + index / 4 - 1;
  }
  KERF_DETAIL_INLINE u32 bytes() const { return factor() << shift(); }

  /// `offset / bytes()` within a page, by a multiplication.
  KERF_DETAIL_INLINE u32 slot_at(u32 offset) const {
    constexpr u32 one = 1U << 20;
    const u32 f = factor();
    const u32 inverse = f == 7   ? one / 7 + 1
                        : f == 6 ? one / 6 + 1
                        : f == 5 ? one / 5 + 1
                        : f == 3 ? one / 3 + 1
                                 : one >> highest_bit(f);
    return static_cast<u32>(u64{offset >> shift()} * inverse / one);
  }
};

/// A page of slots counts those that were asked for, and those given back.
/// Asking may run past the page's end; what lies beyond was never granted.
struct page_state {
  static constexpr u32 freed_shift = 32;
  static constexpr u32 kind_shift = 58;
  /// The kinds of the first page of a large block, and of its others.
  static constexpr u32 run = 62;
  static constexpr u32 rest_of_run = 63;
  static constexpr u32 longest_run = (1U << (kind_shift - freed_shift)) - 1;

  u64 bits;

  static KERF_DETAIL_INLINE page_state of(u32 kind, u32 asked, u32 freed = 0) {
    return {u64{kind} << kind_shift | u64{freed} << freed_shift | asked};
  }

  /// A size class, or one of the two above.
  KERF_DETAIL_INLINE u32 kind() const {
    return static_cast<u32>(bits >> kind_shift);
  }
  KERF_DETAIL_INLINE u32 asked() const { return static_cast<u32>(bits); }
  /// The first page of a large block has its number of pages here.
  KERF_DETAIL_INLINE u32 freed() const {
    return static_cast<u32>(bits >> freed_shift) & longest_run;
  }
  KERF_DETAIL_INLINE u32 live(u32 slots) const {
    return lesser(asked(), slots) - freed();
  }
};

} // namespace kerf::detail::heap
