// The heap's memory and tables, and the steps that take and return slots.
//
// The memory is cut into pages. A page holds slots of one size class, or parts
// of larger blocks, which extents.hpp hands out. Three things are exact:
//
//  1. A page's state. A slot belongs to whoever's addition to `asked` ended
//     within the page. A page with no live slot is empty, whatever its class,
//     and one compare-and-swap gives it to another. So there is no step that
//     returns a page, and none in which a page belongs to nobody.
//  2. Its bitmap. A bit is set only after its slot was granted, and cleared
//     before that is counted as freed, so a granted slot always finds a bit.
//  3. The marks of its region, which search.hpp explains.
//
// Cursors, queues and the rover only say where to look first. Any value in them
// is harmless.
//
// Ordering. A free has a release fence before it clears its bit and counts it.
// An allocation has an acquire fence after it has changed the state and set its
// bit. Both words change only by read-modify-writes, which carry a release on
// to every later reader. So all accesses of a block come before those of the
// next block in its place, of any class.
//
// Progress. A thread tries again only because another has succeeded.
#pragma once

#include "page.hpp"

namespace kerf::detail::heap {

inline constexpr u32 no_page = ~0U >> 1;

/// Words that many threads change have a sector of the cache each.
struct alignas(32) counter {
  u32 value;
};

/// Zeros are an empty heap, here and in all the tables behind it.
struct control {
  static constexpr u32 most_classes = 58;

  /// Where empty pages are likely to begin.
  counter rover;
  /// How far below the heap's end free parts are likely to end.
  counter depth;
  /// Of each class's queue of pages that have room again.
  counter heads[most_classes];
  counter tails[most_classes];
  /// For the checking mode: the first bad pointer, and what was wrong with it.
  u64 misused;
  u32 misuse;
  /// For the program's heap: whether some block has come from CUDA's.
  u32 has_overflowed;
};

/// Atomics on one line of the cache queue up, so a large page has a line to
/// itself. Small ones could not spare that much.
template <u32 PageShift> struct alignas(32) page_record {
  u64 state;
  /// The parts at which an extent begins, and above those the ones at which one
  /// ends.
  u64 edges;
  char apart[PageShift >= 15 ? 112 : 16];
};

/// Slots that one group of lanes has been granted, and has yet to find.
struct grant {
  u32 page = no_page;
  u32 count = 0;
  /// Where free bits are likely to begin.
  u32 hint = 0;
};

template <u32 PageShift> struct arena {
  static constexpr u32 page_bytes = 1U << PageShift;
  static constexpr u32 words_in_page = page_bytes / grain / warp_size;
  using size_class = heap::size_class<PageShift>;
  using page_record = heap::page_record<PageShift>;
  static constexpr u32 classes = size_class::count;
  static_assert(PageShift >= 10 && classes <= control::most_classes,
                "kerf: a page has 1 KiB to 64 KiB");
  static constexpr u32 most_pages = (1U << 26) - 1;

  // A region has a word for each half of the classes, and one for extents. Each
  // holds marks, a bit that says that a search has begun, and a version.
  static constexpr u32 mark_words = 3;
  static constexpr u32 extent_word = 2;
  static constexpr u64 watched = u64{1} << 32;
  static constexpr u64 next_version = watched << 1;

  char *memory;
  control *shared;
  u32 pages;
  std::uint8_t cursor_shift;
  std::uint8_t queue_shift;
  std::uint8_t region_shift;

  /// The tables for so many pages. Fewer cursors leave fewer pages half used.
  static arena shaped_for(u32 pages) {
    const u32 order = highest_bit(pages);
    auto narrow = [](u32 shift) { return static_cast<std::uint8_t>(shift); };
    return {nullptr,
            nullptr,
            pages,
            narrow(lesser(greater(order, 8U) - 8, 10U)),
            narrow(greater(order, 2U) - 1),
            narrow(greater(order / 2, 3U))};
  }

  KERF_DETAIL_INLINE u32 regions() const {
    return ((pages - 1) >> region_shift) + 1;
  }
  KERF_DETAIL_INLINE page_record *records() const {
    return reinterpret_cast<page_record *>(shared + 1);
  }
  KERF_DETAIL_INLINE u64 *marks(u32 word) const {
    return reinterpret_cast<u64 *>(records() + pages) +
           std::size_t{word} * regions();
  }
  KERF_DETAIL_INLINE u32 *cursors() const {
    return reinterpret_cast<u32 *>(marks(mark_words));
  }
  KERF_DETAIL_INLINE u32 *queues() const {
    return cursors() + (classes << cursor_shift);
  }
  KERF_DETAIL_INLINE u32 *bitmaps() const {
    return queues() + (std::size_t{classes} << queue_shift);
  }
  std::size_t table_bytes() const {
    return sizeof(control) + sizeof(page_record) * pages +
           sizeof(u64) * mark_words * regions() +
           sizeof(u32) * ((std::size_t{classes} << cursor_shift) +
                          (std::size_t{classes} << queue_shift) +
                          std::size_t{pages} * words_in_page);
  }

  KERF_DETAIL_INLINE u32 &cursor(u32 kind, u32 number) const {
    return cursors()[(kind << cursor_shift) +
                     (number & ((1U << cursor_shift) - 1))];
  }
  KERF_DETAIL_INLINE u32 &queued(u32 kind, u32 ticket) const {
    return queues()[(std::size_t{kind} << queue_shift) +
                    (ticket & ((1U << queue_shift) - 1))];
  }
  KERF_DETAIL_INLINE u32 &bitmap_word(u32 page, u32 word) const {
    return bitmaps()[std::size_t{page} * words_in_page + word];
  }

  /// None for a page of extents.
  static KERF_DETAIL_INLINE u32 slots_of(u32 kind) {
    return kind < classes ? size_class{kind}.slot_at(page_bytes) : 0;
  }
  static KERF_DETAIL_INLINE bool is_empty(page_state state) {
    return state.live(slots_of(state.kind())) == 0;
  }
  static KERF_DETAIL_INLINE bool has_room(page_state state, u32 kind) {
    return state.kind() == kind ? state.live(slots_of(kind)) < slots_of(kind)
                                : is_empty(state);
  }

  /// The state, after which no free of the page can pass the marks by.
  KERF_DETAIL_INLINE page_state observed(u32 page, page_state seen) const {
    return {(seen.bits & page_state::searched) != 0
                ? seen.bits
                : fetch_or(records()[page].state, page_state::searched) |
                      page_state::searched};
  }

  /// Takes up to `wanted` slots of a page that has some, or that is empty.
  KERF_DETAIL_INLINE grant take(u32 page, page_state seen, u32 kind,
                                u32 wanted) const {
    while (has_room(seen, kind)) {
      const u32 live = seen.kind() == kind ? seen.live(slots_of(kind)) : 0;
      const u32 count = lesser(wanted, slots_of(kind) - live);
      if (replace(records()[page].state, seen.bits,
                  seen.becomes(kind, live + count).bits))
        return {page, count, live};
    }
    return {};
  }

  /// The same with one addition, for a page that is likely to have room.
  KERF_DETAIL_INLINE grant ask(u32 page, u32 kind, u32 wanted) const {
    const page_state before{fetch_add(records()[page].state, u64{wanted})};
    const u32 slots = slots_of(before.kind());
    const u32 count =
        before.asked() < slots ? lesser(wanted, slots - before.asked()) : 0;
    if (count == 0)
      return take(page, {before.bits + wanted}, kind, wanted);
    if (before.kind() == kind)
      return {page, count, before.live(slots)};
    count_freed(page, count);
    return {};
  }

  /// Sets bits for some of the granted slots, and returns them with their word.
  KERF_DETAIL_INLINE u32 claim(grant &owed, u32 kind, u32 &word) const {
    const u32 slots = slots_of(kind);
    word = owed.hint / warp_size;
    const u32 in_page =
        ~0U >> (warp_size - lesser(slots - word * warp_size, warp_size));
    u32 wanted =
        lowest_bits(in_page & ~0U << owed.hint % warp_size, owed.count);
    u32 claimed = 0;
    while (wanted != 0) {
      const u32 before = fetch_or(bitmap_word(owed.page, word), wanted);
      claimed |= wanted & ~before;
      wanted = lowest_bits(in_page & ~(before | wanted),
                           owed.count - count_bits(claimed));
    }
    owed.count -= count_bits(claimed);
    owed.hint = (word + 1) * warp_size < slots ? (word + 1) * warp_size : 0;
    return claimed;
  }

  /// Tells every search of the region, finished or not, that the page has new
  /// room for its kind, or for anything if it is empty. An extent may begin in
  /// the region before.
  KERF_DETAIL_INLINE void announce(u32 page, page_state before,
                                   bool is_emptied) const {
    if (is_emptied && page < load(shared->rover.value))
      lower(shared->rover.value, page);
    if ((before.bits & page_state::searched) == 0)
      return;
    order_all();
    const u32 region = page >> region_shift;
    const bool is_slot = before.kind() < classes;
    const u64 outdated =
        watched |
        (is_emptied || !is_slot ? watched - 1 : u64{1} << before.kind() % 32);
    const u32 own = is_slot ? before.kind() / 32 : extent_word;
    const u32 end =
        is_emptied || !is_slot ? mark_words + (region != 0) : own + 1;
    KERF_DETAIL_ROLLED
    for (u32 each = is_emptied ? 0 : own; each != end; ++each) {
      u64 &word = marks(lesser(each, extent_word))[region - each / mark_words];
      for (u64 seen = load(word);
           (seen & outdated) != 0 &&
           !replace(word, seen, (seen + next_version) & ~outdated);) {
      }
    }
  }

  KERF_DETAIL_INLINE void count_freed(u32 page, u32 count) const {
    const page_state before{fetch_add(records()[page].state,
                                      u64{count} << page_state::freed_shift)};
    const u32 slots = slots_of(before.kind());
    const bool is_emptied = before.live(slots) == count;
    // A page that the cursors have left comes back once it is worth a visit.
    const u32 enough = slots / 8 + 1;
    if (!is_emptied && before.asked() >= slots && before.freed() < enough &&
        before.freed() + count >= enough)
      store(queued(before.kind(),
                   fetch_add(shared->tails[before.kind()].value, 1U)),
            page);
    announce(page, before, is_emptied);
  }
};

} // namespace kerf::detail::heap
