// What a kernel holds of a heap.
#pragma once

#include "extents.hpp"
#include "guard.hpp"
#include "supplier.hpp"

#include <new>

namespace kerf {

#ifdef KERF_DEBUG_HEAP
#define KERF_DETAIL_GUARDED true
#else
#define KERF_DETAIL_GUARDED false
#endif

/// `Checked` makes free() look for a double free and a foreign pointer.
/// `Guarded` makes it look for a write past the block's end too.
template <bool Checked = true, std::size_t PageBytes = 64 * 1024,
          bool Guarded = KERF_DETAIL_GUARDED>
struct heap_options {
  static_assert((PageBytes & (PageBytes - 1)) == 0,
                "kerf: the size of a page is a power of two");

  static constexpr bool checked = Checked || Guarded;
  static constexpr bool guarded = Guarded;
  static constexpr std::size_t page_bytes = PageBytes;
};

#undef KERF_DETAIL_GUARDED

enum class heap_misuse : std::uint8_t {
  none,
  double_free,
  foreign_pointer,
  overrun
};

namespace detail::heap {
struct overflow;

/// Follows a block's address in a message.
KERF_DETAIL_INLINE const char *describe(heap_misuse what) {
  return what == heap_misuse::double_free ? "was freed twice"
         : what == heap_misuse::overrun   ? "was written past its end"
                                          : "is no block of this heap";
}
} // namespace detail::heap

template <class Memory, class Options> class heap;
template <class T, class Memory, class Options> class pool;
template <class T, class Options> class pool_handle;

/// Trivially copyable, and good as long as its heap lives. One that was never
/// given a heap must not be used.
template <class Options = heap_options<>> class heap_handle {
public:
  /// Null for 0 bytes, for an alignment beyond a page, and if there is no room.
  /// `alignment` is a power of two.
  KERF_DETAIL_INLINE void *
  allocate(std::size_t bytes,
           std::size_t alignment = detail::heap::grain) const {
    return obtain<false>(bytes, alignment);
  }

  /// Any thread may free a block, in any later kernel. Null does nothing, and
  /// neither does a pointer that is no live block. The result tells at least
  /// one of the lanes that call this together what was wrong.
  KERF_DETAIL_INLINE heap_misuse free(const void *block) const {
    using namespace detail::heap;
    if (block == nullptr)
      return heap_misuse::none;
    if (Options::checked && !contains(block))
      return note(heap_misuse::foreign_pointer, block);
    const auto offset = static_cast<std::size_t>(
        static_cast<const char *>(block) - arena_.memory);
    const auto page = static_cast<u32>(offset / page_bytes);
    const page_state state{load(arena_.records()[page].state)};
    return state.kind() < arena_type::classes
               ? free_slot(page, {state.kind()}, offset % page_bytes, block)
               : free_extent(offset, state, block);
  }

  /// Null if there is no room, and then no constructor runs.
  template <class T, class... Arguments>
  KERF_DETAIL_INLINE T *create(Arguments &&...arguments) const {
    return construct<T>(allocate(sizeof(T), alignof(T)),
                        static_cast<Arguments &&>(arguments)...);
  }

  /// `object` is what create() returned.
  KERF_DETAIL_ANY_SIDE
  template <class T> KERF_DETAIL_INLINE void destroy(T *object) const {
    if (object != nullptr)
      object->~T();
    free(object);
  }

  /// The start of the live block that holds the byte at `inside`.
  KERF_DETAIL_INLINE void *block_around(const void *inside) const {
    using namespace detail::heap;
    const auto offset = static_cast<std::size_t>(
        static_cast<const char *>(inside) - arena_.memory);
    const auto page = static_cast<u32>(offset / page_bytes);
    const size_class size{
        page_state{load(arena_.records()[page].state)}.kind()};
    if (size.index < arena_type::classes)
      return arena_.memory + page * page_bytes +
             size.slot_at(offset % page_bytes) * size.bytes();
    return arena_.memory + extent_type::start_around(
                               arena_, static_cast<u32>(offset / part_bytes)) *
                               part_bytes;
  }

  /// The bytes that an empty heap can hand out.
  KERF_DETAIL_INLINE std::size_t capacity() const {
    return arena_.pages * page_bytes;
  }
  KERF_DETAIL_INLINE bool contains(const void *pointer) const {
    return reinterpret_cast<std::uintptr_t>(pointer) -
               reinterpret_cast<std::uintptr_t>(arena_.memory) <
           capacity();
  }

private:
  template <class, class> friend class heap;
  template <class, class, class> friend class pool;
  template <class, class> friend class pool_handle;
  friend struct detail::heap::overflow;

  using u32 = detail::heap::u32;
  using u64 = detail::heap::u64;
  static constexpr std::size_t page_bytes = Options::page_bytes;
  static constexpr u32 page_shift = detail::heap::shift_of(page_bytes);
  using arena_type = detail::heap::arena<page_shift>;

  using size_class = typename arena_type::size_class;
  using extent_type = detail::heap::extent<page_shift>;
  static constexpr std::size_t part_bytes = extent_type::part_bytes;

  /// With the guard. A narrow class that this is rounded to has the alignment
  /// too.
  KERF_DETAIL_HD static constexpr std::size_t room_for(std::size_t bytes,
                                                       std::size_t alignment) {
    bytes += Options::guarded ? detail::heap::guard::least_bytes : 0;
    return alignment > detail::heap::grain
               ? (bytes + alignment - 1) & ~(alignment - 1)
               : bytes;
  }
  KERF_DETAIL_HD static constexpr bool fits_slot(std::size_t room,
                                                 std::size_t alignment) {
    return room <= (alignment > detail::heap::grain ? size_class::largest_narrow
                                                    : size_class::largest);
  }

  template <bool IsUniform>
  KERF_DETAIL_INLINE void *obtain(std::size_t bytes,
                                  std::size_t alignment) const {
    using namespace detail::heap;
    std::size_t room = room_for(bytes, alignment);
    if (bytes - 1 >= capacity() || alignment > page_bytes ||
        (Options::guarded && room > capacity()))
      return nullptr;
    void *block = nullptr;
    if (fits_slot(room, alignment)) {
      const size_class size = size_class::of(static_cast<u32>(room));
      block = allocate_slot(size);
      room = size.bytes();
    } else {
      const auto length = static_cast<u32>(detail::divide_up(room, part_bytes));
      const auto step = static_cast<u32>(detail::divide_up(
          detail::greater<std::size_t>(alignment, 1), part_bytes));
      const grant got =
          extent_search<page_shift, IsUniform>(arena_, length, step).anywhere();
      block = got.count == 0 ? nullptr : arena_.memory + got.hint * part_bytes;
      room = length * part_bytes;
    }
    if (Options::guarded && block != nullptr)
      guard::set(block, bytes, room);
    return block;
  }

  KERF_DETAIL_ANY_SIDE
  template <class T, class... Arguments>
  static KERF_DETAIL_INLINE T *construct(void *block,
                                         Arguments &&...arguments) {
    if constexpr (std::is_constructible_v<T, Arguments...>)
      return block ? ::new (block) T(static_cast<Arguments &&>(arguments)...)
                   : nullptr;
    else
      return block ? ::new (block) T{static_cast<Arguments &&>(arguments)...}
                   : nullptr;
  }

  /// The lanes of one class are served together by the first of them. The
  /// groups of a warp take their steps side by side.
  KERF_DETAIL_INLINE void *allocate_slot(size_class size) const {
    using namespace detail::heap;
    const lanes group(reinterpret_cast<std::uintptr_t>(arena_.memory) +
                      size.index);
    const u32 rank = group.rank();
    supplier<page_shift> first(arena_, size.index);
    char *block = nullptr;
    for (u32 served = 0; group.any(served < group.size());) {
      slots got;
      if (rank == 0 && served < group.size())
        got = first.step(group.size() - served);
      got = {group.from_first(got.page), group.from_first(got.word),
             group.from_first(got.bits)};
      if (rank - served < count_bits(got.bits))
        block =
            arena_.memory + got.page * page_bytes +
            (got.word * detail::warp_size + nth_bit(got.bits, rank - served)) *
                size.bytes();
      served =
          got.page == no_page ? group.size() : served + count_bits(got.bits);
    }
    acquire();
    group.meet();
    return block;
  }

  KERF_DETAIL_INLINE heap_misuse free_slot(u32 page, size_class size,
                                           u32 offset,
                                           const void *block) const {
    using namespace detail::heap;
    const u32 slot = size.slot_at(offset);
    if (Options::checked &&
        (offset != slot * size.bytes() || slot >= arena_.slots_of(size.index)))
      return note(heap_misuse::foreign_pointer, block);
    u32 &word = arena_.bitmap_word(page, slot / detail::warp_size);
    const u32 bit = 1U << slot % detail::warp_size;
    const heap_misuse overrun = Options::guarded && (load(word) & bit) != 0
                                    ? look_past(block, size.bytes())
                                    : heap_misuse::none;
    const lanes group(reinterpret_cast<std::uintptr_t>(&word));
    const u32 bits = group.united(bit);
    group.meet();
    release();
    u32 live = bits;
    if (group.rank() == 0) {
      const u32 before = fetch_and(word, ~bits);
      live &= Options::checked ? before : bits;
      if (live != 0)
        arena_.count_freed(page, count_bits(live));
    }
    if constexpr (Options::checked) {
      live = group.from_first(live);
      if (group.any(count_bits(live) != group.size()) &&
          (group.repeats(reinterpret_cast<std::uintptr_t>(block)) ||
           (live & bit) == 0))
        return note(heap_misuse::double_free, block);
    }
    return overrun;
  }

  KERF_DETAIL_INLINE heap_misuse free_extent(std::size_t offset,
                                             detail::heap::page_state state,
                                             const void *block) const {
    const auto first = static_cast<u32>(offset / part_bytes);
    if (offset % part_bytes != 0 || !extent_type::close(arena_, first))
      return note((state.freed() >> first % detail::heap::parts_in_page & 1) !=
                          0
                      ? heap_misuse::foreign_pointer
                      : heap_misuse::double_free,
                  block);
    const extent_type whole = extent_type::from(arena_, first);
    const heap_misuse overrun =
        Options::guarded ? look_past(block, whole.bytes()) : heap_misuse::none;
    whole.free();
    return overrun;
  }

  KERF_DETAIL_INLINE heap_misuse look_past(const void *block,
                                           std::size_t room) const {
    return detail::heap::guard::is_intact(block, room)
               ? heap_misuse::none
               : note(heap_misuse::overrun, block);
  }

  /// Keeps the first for the heap's owner.
  KERF_DETAIL_INLINE heap_misuse note(heap_misuse what,
                                      const void *block) const {
    if (u64 none = 0;
        detail::heap::replace(arena_.shared->misused, none,
                              u64{reinterpret_cast<std::uintptr_t>(block)}))
      detail::heap::store(arena_.shared->misuse, static_cast<u32>(what));
    return what;
  }

  arena_type arena_;
};

} // namespace kerf
