// Blocks that are too large for a slot.
//
// A page has 32 parts, and an extent is a row of parts, which may cross pages.
// A part belongs to whoever set its bit in the page's state. An extent's pages
// are taken in rising order, and given back if one is in use. Extents fill the
// heap from its end, and slots from its start.
//
// A region's mark is the shortest length that cannot begin in it. Its edges are
// cleared before a release fence, and set after an acquire fence.
#pragma once

#include "search.hpp"

namespace kerf::detail::heap {

inline constexpr u32 parts_in_page = 32;

template <u32 PageShift> class extent {
public:
  using heap_arena = arena<PageShift>;
  static constexpr u32 part_bytes = heap_arena::page_bytes / parts_in_page;

  KERF_DETAIL_INLINE extent(const heap_arena &heap, u32 first, u32 end)
      : heap_(heap), first_(first), end_(end) {}

  /// The live one that begins at this part.
  static KERF_DETAIL_INLINE extent from(const heap_arena &heap, u32 first) {
    for (u32 page = first / parts_in_page;; ++page)
      if (const u32 lasts =
              static_cast<u32>(load(heap.records()[page].edges) >> 32) &
              bits_of(page, first, no_part))
        return {heap, first, page * parts_in_page + lowest_bit(lasts) + 1};
  }

  /// The first part of the live one that holds this part, or 0 if there is
  /// none.
  static KERF_DETAIL_INLINE u32 start_around(const heap_arena &heap, u32 part) {
    for (u32 page = part / parts_in_page + 1; page-- != 0;)
      if (const u32 firsts =
              static_cast<u32>(load(heap.records()[page].edges)) &
              bits_of(page, 0, part + 1))
        return page * parts_in_page + highest_bit(firsts);
    return 0;
  }

  /// Whether one began at this part. Of two threads that ask, one is told so.
  static KERF_DETAIL_INLINE bool close(const heap_arena &heap, u32 first) {
    const u64 bit = u64{1} << first % parts_in_page;
    return (fetch_and(heap.records()[first / parts_in_page].edges, ~bit) &
            bit) != 0;
  }

  static KERF_DETAIL_INLINE u32 parts_in_use(page_state state) {
    return state.kind() == page_state::extents ? state.freed()
           : heap_arena::is_empty(state)       ? 0
                                               : ~0U;
  }

  /// The parts of a page that lie in a range which reaches it.
  static KERF_DETAIL_INLINE u32 bits_of(u32 page, u32 first, u32 end) {
    const u32 base = page * parts_in_page;
    return ~0U << (greater(first, base) - base) &
           ~0U >> (parts_in_page - lesser(end - base, parts_in_page));
  }

  KERF_DETAIL_INLINE std::size_t bytes() const {
    return std::size_t{end_ - first_} * part_bytes;
  }

  /// Takes all of it, or nothing.
  KERF_DETAIL_INLINE bool take() const {
    for (u32 page = first_ / parts_in_page; page * parts_in_page < end_;
         ++page) {
      const u32 wanted = bits_of(page, first_, end_);
      page_state seen{load(heap_.records()[page].state)};
      while ((parts_in_use(seen) & wanted) == 0 &&
             !replace(heap_.records()[page].state, seen.bits,
                      seen.becomes(page_state::extents, 0,
                                   parts_in_use(seen) | wanted)
                          .bits)) {
      }
      if ((parts_in_use(seen) & wanted) != 0) {
        if (page * parts_in_page > first_)
          extent(heap_, first_, page * parts_in_page).vacate();
        return false;
      }
    }
    acquire();
    fetch_or(heap_.records()[(end_ - 1) / parts_in_page].edges, last_edge());
    fetch_or(heap_.records()[first_ / parts_in_page].edges,
             u64{1} << first_ % parts_in_page);
    return true;
  }

  /// After close().
  KERF_DETAIL_INLINE void free() const {
    fetch_and(heap_.records()[(end_ - 1) / parts_in_page].edges, ~last_edge());
    release();
    vacate();
    if (const u32 depth = heap_.pages * parts_in_page - end_;
        depth < load(heap_.shared->depth.value))
      lower(heap_.shared->depth.value, depth);
  }

private:
  static constexpr u32 no_part = ~0U;

  KERF_DETAIL_INLINE u64 last_edge() const {
    return u64{1} << (32 + (end_ - 1) % parts_in_page);
  }

  KERF_DETAIL_INLINE void vacate() const {
    for (u32 page = first_ / parts_in_page; page * parts_in_page < end_;
         ++page) {
      const u32 own = bits_of(page, first_, end_);
      const page_state before{fetch_and(
          heap_.records()[page].state, ~(u64{own} << page_state::freed_shift))};
      heap_.announce(page, before, before.freed() == own);
    }
  }

  const heap_arena &heap_;
  u32 first_;
  u32 end_;
};

/// For an extent of `length` parts, a multiple of `step`, that begins a whole
/// number of steps below the heap's end. The step is a power of two, or the
/// length if all extents of the heap have that: such a heap loses no room
/// between them.
template <u32 PageShift, bool IsUniform> class extent_search {
public:
  using heap_arena = arena<PageShift>;
  using heap_extent = extent<PageShift>;

  KERF_DETAIL_INLINE extent_search(const heap_arena &heap, u32 length, u32 step)
      : heap_(heap), length_(length), step_(IsUniform ? length : step) {}

  /// The grant's `hint` is the first part. The heap has `length` parts or more.
  KERF_DETAIL_INLINE grant anywhere() const {
    // Each ticket is another place, which keeps threads that ask at once apart.
    constexpr u32 tickets = 64;
    u32 &depth = heap_.shared->depth.value;
    const u32 deepest = parts() - length_;
    KERF_DETAIL_ROLLED
    for (u32 tried = 0; tried != tickets && load(depth) <= deepest; ++tried) {
      const u32 slack = IsUniform ? 0 : step_ - 1;
      const u32 ticket = fetch_add(depth, length_ + slack);
      if (ticket > deepest || ticket + slack > deepest)
        break;
      if (const grant got = take(next_start(deepest - ticket - slack));
          got.count != 0)
        return got;
    }
    return search_everywhere(heap_, *this, no_page);
  }

  KERF_DETAIL_INLINE u64 *marks() const {
    return heap_.marks(heap_arena::extent_word);
  }
  /// A free only tells its own region, and the one before.
  KERF_DETAIL_INLINE bool can_mark() const {
    return (IsUniform || step_ == 1) && length_ <= parts_in_page
                                                       << heap_.region_shift;
  }
  KERF_DETAIL_INLINE bool is_marked(u32 old) const { return old - 1 < length_; }
  KERF_DETAIL_INLINE u32 marked(u32 old) const {
    return is_marked(old) ? old : length_;
  }

  KERF_DETAIL_INLINE grant in_region(u32 region, u32 /*scatter*/) const {
    const u32 size = parts_in_page << heap_.region_shift;
    const u32 stop = lesser(region * size + size, parts() - length_ + 1);
    // All from `first` up to `reached` was seen free.
    for (u32 first = next_start(region * size), reached = first;
         first < stop;) {
      const u32 page = reached / parts_in_page;
      const u32 used = heap_extent::parts_in_use(heap_.observed(
                           page, {load(heap_.records()[page].state)})) &
                       heap_extent::bits_of(page, first, first + length_);
      reached = (page + 1) * parts_in_page;
      if (used != 0) {
        reached = first =
            next_start(page * parts_in_page + highest_bit(used) + 1);
      } else if (reached >= first + length_) {
        if (const grant got = take(first); got.count != 0)
          return got;
        reached = first;
      }
    }
    return {};
  }

private:
  KERF_DETAIL_INLINE u32 parts() const { return heap_.pages * parts_in_page; }

  KERF_DETAIL_INLINE u32 next_start(u32 part) const {
    return part + (IsUniform ? (parts() - part) % step_
                             : (parts() - part) & (step_ - 1));
  }

  KERF_DETAIL_INLINE grant take(u32 first) const {
    return heap_extent(heap_, first, first + length_).take()
               ? grant{first / parts_in_page, 1, first}
               : grant{};
  }

  const heap_arena &heap_;
  u32 length_;
  u32 step_;
};

} // namespace kerf::detail::heap
