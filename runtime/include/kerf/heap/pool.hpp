// A heap for objects of one type, whose size class is a constant.
#pragma once

#include "owner.hpp"

namespace kerf {

template <class T, class Options = heap_options<>> class pool_handle {
public:
  pool_handle() = default;

  /// Room for one T, with no constructor run; null if there is none.
  KERF_DETAIL_INLINE T *allocate() const {
    return static_cast<T *>(
        blocks_.template obtain<true>(sizeof(T), alignof(T)));
  }
  KERF_DETAIL_INLINE void free(const T *object) const { blocks_.free(object); }

  template <class... Arguments>
  KERF_DETAIL_INLINE T *create(Arguments &&...arguments) const {
    return blocks_.template construct<T>(
        const_cast<std::remove_cv_t<T> *>(allocate()),
        static_cast<Arguments &&>(arguments)...);
  }
  KERF_DETAIL_INLINE void destroy(T *object) const { blocks_.destroy(object); }

private:
  template <class, class, class> friend class pool;

  explicit pool_handle(heap_handle<Options> blocks) : blocks_(blocks) {}

  heap_handle<Options> blocks_;
};

template <class T, class Memory, class Options = heap_options<>>
class pool : heap<Memory, Options> {
  using base = heap<Memory, Options>;

public:
  using handle_type = pool_handle<T, Options>;

  /// Room for at least `count` objects at once.
  explicit pool(std::size_t count) : base(bytes_for(count)) {}

  handle_type handle() const { return handle_type(base::handle()); }
  /// In objects.
  std::size_t capacity() const {
    return base::capacity() / unit_bytes * in_unit();
  }

  using base::check;
  using base::reset;
  using base::usage;

private:
  using blocks = typename base::handle_type;
  static constexpr std::size_t room = blocks::room_for(sizeof(T), alignof(T));
  static constexpr bool is_slot = blocks::fits_slot(room, alignof(T));
  /// A page of slots, or one extent.
  static constexpr std::size_t unit_bytes =
      is_slot
          ? Options::page_bytes
          : detail::divide_up(room, blocks::part_bytes) * blocks::part_bytes;

  static std::size_t in_unit() {
    return is_slot ? blocks::size_class::of(static_cast<std::uint32_t>(room))
                         .slot_at(Options::page_bytes)
                   : 1;
  }
  static std::size_t bytes_for(std::size_t count) {
    detail::check_count(count, detail::max_count(unit_bytes),
                        "too large a pool");
    return detail::divide_up(count, in_unit()) * unit_bytes;
  }
};

} // namespace kerf
