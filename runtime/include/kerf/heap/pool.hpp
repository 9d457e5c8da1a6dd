// A heap for objects of one type, whose size class is a constant.
#pragma once

#include "owner.hpp"

namespace kerf {

template <class T, class Options = heap_options<>> class pool_handle {
public:
  pool_handle() = default;
  KERF_DETAIL_HD explicit pool_handle(heap_handle<Options> blocks)
      : blocks_(blocks) {}

  /// Room for one T, with no constructor run; null if there is none.
  KERF_DETAIL_INLINE T *allocate() const {
    return static_cast<T *>(blocks_.allocate(sizeof(T), alignof(T)));
  }
  KERF_DETAIL_INLINE void free(const T *object) const { blocks_.free(object); }

  template <class... Arguments>
  KERF_DETAIL_INLINE T *create(Arguments &&...arguments) const {
    return blocks_.template create<T>(static_cast<Arguments &&>(arguments)...);
  }
  KERF_DETAIL_INLINE void destroy(T *object) const { blocks_.destroy(object); }

private:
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
    return base::capacity() / run_bytes * in_run();
  }

  using base::check;
  using base::reset;
  using base::usage;

private:
  static constexpr std::size_t room =
      base::handle_type::room_for(sizeof(T), alignof(T));
  static constexpr std::size_t run_bytes =
      detail::greater(room, Options::page_bytes);

  static std::size_t in_run() {
    return room > run_bytes / 2
               ? 1
               : run_bytes / detail::heap::size_class::of(room).bytes();
  }
  static std::size_t bytes_for(std::size_t count) {
    detail::check_count(count, detail::max_count(run_bytes),
                        "too large a pool");
    return detail::divide_up(count, in_run()) * run_bytes;
  }
};

} // namespace kerf
