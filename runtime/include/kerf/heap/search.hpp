// Finding a page with room, and being sure that there is none.
//
// A search that finds no room for its class in a region marks that in the
// region's word, so that later ones pass it by. Room only grows by a free. The
// search sets `watched` before it reads the pages, and a free reads the word
// after it has changed its page, each with a sequentially consistent fence in
// between. So either the search sees the room, or the free sees the search and
// raises the version, which keeps the mark from being set. Null is the answer
// only after all regions were seen marked twice over, with the same versions.
#pragma once

#include "arena.hpp"

namespace kerf::detail::heap {

template <u32 PageShift> class search {
public:
  using heap_arena = arena<PageShift>;

  /// For a kind that is no class, see arena::take.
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
    for (u32 tried = kind_ < heap_arena::classes ? 0 : 2 * tries;
         tried < 2 * tries + tickets; ++tried) {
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
      const page_state state{load(heap_.states()[page])};
      if (const grant got = wants_used && heap_arena::is_empty(state)
                                ? grant{}
                                : heap_.take(page, state, kind_, wanted_);
          got.count != 0)
        return got;
    }
    const grant got = everywhere(near);
    // The rover need not walk past all the pages that this has found in use.
    if (const u32 first = got.page >> heap_.region_shift << heap_.region_shift;
        got.count != 0 && near < first)
      raise(rover, first);
    return got;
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

  KERF_DETAIL_INLINE grant in_region(u32 region, u32 scatter) const {
    constexpr u32 batch = 8;
    const u32 first = region << heap_.region_shift;
    const u32 size = 1U << heap_.region_shift;
    for (u32 done = 0; done != size; done += batch) {
      const u32 base = first + ((done + scatter * batch) & (size - 1));
      // The loads of a batch overlap in time.
      u32 hopeful = 0;
      KERF_DETAIL_UNROLL
      for (u32 k = 0; k != batch; ++k) {
        const page_state state{
            load(heap_.states()[lesser(base + k, heap_.pages - 1)])};
        hopeful |= static_cast<u32>(heap_arena::has_room(state, kind_)) << k;
      }
      for (; hopeful != 0; hopeful &= hopeful - 1) {
        const u32 page = lesser(base + lowest_bit(hopeful), heap_.pages - 1);
        if (const grant got =
                heap_.take(page, {load(heap_.states()[page])}, kind_, wanted_);
            got.count != 0)
          return got;
      }
    }
    return {};
  }

  /// The sum of the regions' versions if all have `mark`, and else no_version.
  KERF_DETAIL_INLINE u64 version_if_marked(u64 mark) const {
    u64 sum = 0;
    u64 common = mark;
    KERF_DETAIL_UNROLL_BY_8
    for (u32 region = 0; region < heap_.regions(); ++region) {
      const u64 word = load(heap_.marks()[region]);
      sum += word / heap_arena::next_version;
      common &= word;
    }
    return common != 0 ? sum : no_version;
  }

  KERF_DETAIL_INLINE grant everywhere(u32 near) const {
    const u64 mark = u64{1} << lesser(kind_, control::most_classes);
    const u32 regions = heap_.regions();
    const u32 scatter = warp_number() * 0x9E3779B9U;
    u32 region = near < heap_.pages
                     ? near >> heap_.region_shift
                     : static_cast<u32>(u64{scatter} * regions >> 32);
    for (u64 earlier = no_version;;) {
      const u64 version =
          near < heap_.pages ? no_version : version_if_marked(mark);
      order_all();
      if (version != no_version && version == earlier)
        return {};
      earlier = version;
      near = no_page;
      for (u32 left = version == no_version ? regions : 0; left != 0;
           --left, region = region + 1 == regions ? 0 : region + 1) {
        u64 &word = heap_.marks()[region];
        if ((load(word) & mark) != 0)
          continue;
        u64 seen = fetch_or(word, heap_arena::watched) | heap_arena::watched;
        const u64 begun = seen / heap_arena::watched;
        order_all();
        if (const grant got = in_region(region, scatter >> 8); got.count != 0)
          return got;
        while (!replace(word, seen, seen | mark) &&
               seen / heap_arena::watched == begun) {
        }
      }
    }
  }

  static constexpr u64 no_version = ~u64{0};

  const heap_arena &heap_;
  u32 kind_;
  u32 wanted_;
};

/// Takes `length` pages in a row from `first` on, or none. Returns how many it
/// got before it met one that is in use.
template <u32 PageShift>
KERF_DETAIL_INLINE u32 take_run(const arena<PageShift> &heap, u32 first,
                                u32 length) {
  u32 taken = 0;
  for (; taken != length; ++taken) {
    const u32 page = first + taken;
    if (heap.take(page, {load(heap.states()[page])},
                  taken == 0 ? page_state::run : page_state::rest_of_run,
                  length)
            .count == 0)
      break;
  }
  if (taken != 0 && taken != length) {
    acquire();
    release();
    heap.empty_pages(first, taken);
  }
  return taken;
}

/// The first page of a new large block, or no_page.
template <u32 PageShift>
KERF_DETAIL_INLINE u32 find_run(const arena<PageShift> &heap, u32 length) {
  // The rover keeps threads that ask at the same time apart.
  u32 &rover = heap.shared->rover.value;
  const u32 last_start = heap.pages - length;
  u32 first = load(rover) <= last_start ? fetch_add(rover, length) : no_page;
  bool is_guess = first <= last_start;
  for (first = is_guess ? first : 0; first <= last_start;) {
    // From its end, so that one page in use rules out many starts.
    u32 end = first + length;
    const u32 region = (end - 1) >> heap.region_shift;
    const bool is_region_full =
        (load(heap.marks()[region]) >> control::most_classes & 1) != 0;
    while (!is_region_full && end != first &&
           heap.is_empty({load(heap.states()[end - 1])}))
      --end;
    if (is_region_full) {
      end = (region + 1) << heap.region_shift;
    } else if (end == first) {
      const u32 taken = take_run(heap, first, length);
      if (taken == length)
        return first;
      end = first + taken + 1;
    }
    first = is_guess ? 0 : end;
    is_guess = false;
  }
  return no_page;
}

} // namespace kerf::detail::heap
