// Gets slots for one group of lanes, a step at a time.
//
// Warps share a cursor, which names the page that they fill. When that is full,
// one of them looks for the next while the others watch the cursor, since each
// taking a page would leave most of those pages half used. They watch only for
// a while, and then look for themselves: nobody depends on another's progress.
#pragma once

#include "search.hpp"

namespace kerf::detail::heap {

/// Some bits of one word of a page's bitmap; no_page if the heap is full.
struct slots {
  u32 page = 0;
  u32 word = 0;
  u32 bits = 0;
};

template <u32 PageShift> class supplier {
public:
  KERF_DETAIL_INLINE supplier(const arena<PageShift> &heap, u32 kind)
      : heap_(heap), kind_(kind) {}

  /// At most `wanted` slots, and perhaps none this time.
  KERF_DETAIL_INLINE slots step(u32 wanted) {
    if (owed_.count == 0 && !reserve(wanted))
      return {no_page};
    slots got{owed_.count == 0 ? 0 : owed_.page};
    if (owed_.count != 0)
      got.bits = heap_.claim(owed_, kind_, got.word);
    return got;
  }

private:
  // A cursor holds 1 more than its page, so that 0 is none yet.
  static constexpr u32 moving = ~no_page;
  static constexpr u32 found_none = no_page;
  static constexpr u32 patience = 256;

  /// False if the heap has no room.
  KERF_DETAIL_INLINE bool reserve(u32 wanted) {
    u32 &cursor = heap_.cursor(kind_, warp_number());
    // A group that fills a page by itself has nothing to share.
    const bool shares = wanted < heap_.slots_of(kind_);
    if (shares) {
      u32 seen = load(cursor);
      if (seen - 1 < heap_.pages)
        owed_ = heap_.ask(seen - 1, kind_, wanted);
      if (owed_.count != 0)
        return true;
      watched_ = seen == last_seen_ ? watched_ + 1 : 0;
      last_seen_ = seen;
      const bool is_moving = (seen & moving) != 0;
      if (seen != found_none &&
          (is_moving ? watched_ < patience
                     : !replace(cursor, seen, seen | moving)))
        return true;
    }
    owed_ = search<PageShift>(heap_, kind_, wanted).anywhere();
    if (shares)
      store(cursor, owed_.count == 0 ? found_none : owed_.page + 1);
    return owed_.count != 0;
  }

  const arena<PageShift> &heap_;
  u32 kind_;
  grant owed_;
  u32 last_seen_ = 0;
  u32 watched_ = 0;
};

} // namespace kerf::detail::heap
