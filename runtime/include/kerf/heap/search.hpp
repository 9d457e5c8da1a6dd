// Finding room, and being sure that there is none.
//
// A search that finds no room for its size in a region marks that in the
// region's word, so that later ones pass it by. Room only grows by a free. The
// search sets `watched` before it reads the pages, and a free reads the word
// after it has changed its page, each with a sequentially consistent fence in
// between. So either the search sees the room, or the free sees the search and
// raises the version, which keeps the mark from being set. Null is the answer
// only after all regions were seen marked twice over, with the same versions.
//
// A search sets `searched` in each state that it reads. A free that does not
// find that bit has come first in that word's order, so the search sees its
// room: it needs neither the fence nor the marks.
#pragma once

#include "arena.hpp"

namespace kerf::detail::heap {

inline constexpr u64 no_version = ~u64{0};

/// The sum of the regions' versions if all are marked, and else no_version.
template <class Arena, class Search>
KERF_DETAIL_INLINE u64 version_if_marked(const Arena &heap,
                                         const Search &wanted) {
  u64 sum = 0;
  bool are_marked = true;
  KERF_DETAIL_UNROLL_BY_8
  for (u32 region = 0; region < heap.regions(); ++region) {
    const u64 word = load(wanted.marks()[region]);
    sum += word / Arena::next_version;
    are_marked &= wanted.is_marked(static_cast<u32>(word));
  }
  return are_marked ? sum : no_version;
}

/// Begins at the page `near`, if that is one. A search that cannot leave marks
/// makes one round.
template <class Arena, class Search>
KERF_DETAIL_INLINE grant search_everywhere(const Arena &heap,
                                           const Search &wanted, u32 near) {
  const u32 regions = heap.regions();
  const u32 scatter = warp_number() * 0x9E3779B9U;
  u32 region = near < heap.pages
                   ? near >> heap.region_shift
                   : static_cast<u32>(u64{scatter} * regions >> 32);
  for (u64 earlier = no_version;;) {
    const u64 version =
        near < heap.pages ? no_version : version_if_marked(heap, wanted);
    order_all();
    if (version != no_version && version == earlier)
      return {};
    earlier = version;
    near = no_page;
    for (u32 left = version == no_version ? regions : 0; left != 0;
         --left, region = region + 1 == regions ? 0 : region + 1) {
      u64 &word = wanted.marks()[region];
      if (wanted.is_marked(static_cast<u32>(load(word))))
        continue;
      u64 seen = fetch_or(word, Arena::watched) | Arena::watched;
      const u64 begun = seen / Arena::watched;
      order_all();
      if (const grant got = wanted.in_region(region, scatter >> 8);
          got.count != 0)
        return got;
      while (wanted.can_mark() &&
             !replace(word, seen,
                      begun * Arena::watched |
                          wanted.marked(static_cast<u32>(seen))) &&
             seen / Arena::watched == begun) {
      }
    }
    if (!wanted.can_mark())
      return {};
  }
}

/// For slots of one class.
template <u32 PageShift> class search {
public:
  using heap_arena = arena<PageShift>;

  KERF_DETAIL_INLINE search(const heap_arena &heap, u32 kind, u32 wanted)
      : heap_(heap), kind_(kind), wanted_(wanted) {}

  /// Any page with room; a grant of none if the heap has none.
  KERF_DETAIL_INLINE grant anywhere() const {
    // Pages that are partly used go first, so that the empty ones stay empty.
    constexpr u32 tries = 4;
    // Each ticket of the rover is another page, so that many threads cross a
    // stretch of used pages together, where their searches would collide.
    constexpr u32 tickets = 64;
    u32 &rover = heap_.shared->rover.value;
    u32 near = no_page;
    KERF_DETAIL_ROLLED
    for (u32 tried = 0; tried < 2 * tries + tickets; ++tried) {
      const bool wants_used = tried < 2 * tries;
      u32 page = no_page;
      if (tried < tries)
        page = from_queue();
      else if (wants_used)
        page = from_other_cursor(tried);
      else if (load(rover) < heap_.pages)
        near = page = fetch_add(rover, 1U);
      if (page >= heap_.pages && !wants_used)
        break;
      if (page == no_page)
        tried = (tried / tries + 1) * tries - 1;
      if (page >= heap_.pages)
        continue;
      const page_state state{load(heap_.records()[page].state)};
      if (const grant got = wants_used && heap_arena::is_empty(state)
                                ? grant{}
                                : heap_.take(page, state, kind_, wanted_);
          got.count != 0)
        return got;
    }
    const grant got = search_everywhere(heap_, *this, near);
    // The rover need not walk past all the pages that this has found in use.
    if (const u32 first = got.page >> heap_.region_shift << heap_.region_shift;
        got.count != 0 && near < first)
      raise(rover, first);
    return got;
  }

  KERF_DETAIL_INLINE u64 *marks() const { return heap_.marks(kind_ / 32); }
  static KERF_DETAIL_INLINE bool can_mark() { return true; }
  KERF_DETAIL_INLINE u32 marked(u32 old) const {
    return old | 1U << kind_ % 32;
  }
  KERF_DETAIL_INLINE bool is_marked(u32 old) const {
    return marked(old) == old;
  }

  KERF_DETAIL_INLINE grant in_region(u32 region, u32 scatter) const {
    constexpr u32 batch = 8;
    const u32 first = region << heap_.region_shift;
    const u32 size = 1U << heap_.region_shift;
    for (u32 done = 0; done != size; done += batch) {
      const u32 base = first + ((done + scatter * batch) & (size - 1));
      // The loads of a batch overlap in time.
      u32 open = 0;
      KERF_DETAIL_UNROLL
      for (u32 k = 0; k != batch; ++k) {
        const page_state state{
            load(heap_.records()[lesser(base + k, heap_.pages - 1)].state)};
        open |= static_cast<u32>((state.bits & page_state::searched) == 0 ||
                                 heap_arena::has_room(state, kind_))
                << k;
      }
      for (; open != 0; open &= open - 1) {
        const u32 page = lesser(base + lowest_bit(open), heap_.pages - 1);
        if (const grant got = heap_.take(
                page, heap_.observed(page, {load(heap_.records()[page].state)}),
                kind_, wanted_);
            got.count != 0)
          return got;
      }
    }
    return {};
  }

private:
  KERF_DETAIL_INLINE u32 from_queue() const {
    u32 &head = heap_.shared->heads[kind_].value;
    const u32 tail = load(heap_.shared->tails[kind_].value);
    if (static_cast<std::int32_t>(tail - load(head)) <= 0)
      return no_page;
    const u32 ticket = fetch_add(head, 1U);
    if (static_cast<std::int32_t>(tail - ticket) > 0)
      return load(heap_.queued(kind_, ticket));
    fetch_add(head, ~0U);
    return no_page;
  }

  /// When empty pages run short, the cursors finish each other's.
  KERF_DETAIL_INLINE u32 from_other_cursor(u32 tried) const {
    if (load(heap_.shared->rover.value) +
            (heap_arena::classes << heap_.cursor_shift) <
        heap_.pages)
      return no_page;
    return load(heap_.cursor(kind_,
                             (warp_number() + tried) * 0x9E3779B9U >> 16)) -
           1;
  }

  const heap_arena &heap_;
  u32 kind_;
  u32 wanted_;
};

} // namespace kerf::detail::heap
