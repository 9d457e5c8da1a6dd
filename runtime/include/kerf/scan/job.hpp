// What a scan is asked to do, in the form that every level and back end takes.
#pragma once

#include "../detail/utility.hpp"

#include <iterator>
#include <type_traits>

namespace kerf {

/// The default operator. Unlike std::plus, device code can call it.
struct plus {
  template <class T> KERF_DETAIL_HD T operator()(const T &a, const T &b) const {
    return static_cast<T>(a + b);
  }
};

/// In place of a size: `count` rows of `length` elements, one after another,
/// each scanned by itself.
struct rows {
  rows(std::size_t row_count, std::size_t row_length)
      : count(row_count), length(row_length) {}

  std::size_t count;
  std::size_t length;
};

namespace detail {

/// The fold of everything before some element, which may be nothing. With it,
/// no operator needs an identity.
template <class T> class prefix {
  static_assert(std::is_trivially_copyable_v<T>,
                "kerf: a scan needs a trivially copyable type");

public:
  prefix() = default;
  KERF_DETAIL_INLINE prefix(const T &value) : slot_(value), empty_(false) {}

  KERF_DETAIL_INLINE bool empty() const { return empty_; }
  KERF_DETAIL_INLINE const T &value() const { return slot_.value; }

  KERF_DETAIL_ANY_SIDE
  template <class Op>
  KERF_DETAIL_INLINE T then(const T &next, const Op &op) const {
    return empty_ ? next : static_cast<T>(op(value(), next));
  }

  template <class Op>
  KERF_DETAIL_INLINE prefix then(const prefix &next, const Op &op) const {
    return next.empty_ ? *this : prefix(then(next.value(), op));
  }

  KERF_DETAIL_INLINE void report(T *total) const {
    if (total && !empty_)
      *total = value();
  }

private:
  uninitialized<T> slot_;
  bool empty_ = true;
};

/// Scans compute in the type of their output.
template <class Out>
using value_t =
    std::remove_cv_t<typename std::iterator_traits<Out>::value_type>;

enum class scan_kind { inclusive, exclusive };

template <scan_kind Kind, class In, class Out, class Op> struct scan_job {
  using value_type = value_t<Out>;
  static constexpr bool exclusive = Kind == scan_kind::exclusive;

  In in;
  Out out;
  Op op;
  prefix<value_type> init;
  value_type *total;

  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE value_type read(std::size_t i) const {
    return static_cast<value_type>(in[static_cast<std::ptrdiff_t>(i)]);
  }

  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_INLINE void write(std::size_t i, const value_type &value) const {
    out[static_cast<std::ptrdiff_t>(i)] = value;
  }

  /// Folds `element` into `running`, and returns the element's result.
  KERF_DETAIL_INLINE value_type step(prefix<value_type> &running,
                                     const value_type &element) const {
    const prefix<value_type> before = running;
    running = running.then(element, op);
    return exclusive ? before.value() : running.value();
  }
};

template <class In, class Out, class Op>
using inclusive_job = scan_job<scan_kind::inclusive, In, Out, Op>;
template <class In, class Out, class Op>
using exclusive_job = scan_job<scan_kind::exclusive, In, Out, Op>;

/// Whether an iterator is a plain pointer to T, whose bytes can be moved.
template <class Iterator, class T>
inline constexpr bool points_to =
    std::is_same_v<Iterator, T *> || std::is_same_v<Iterator, const T *>;

template <class Size> auto as_size(Size size) {
  static_assert(!std::is_pointer_v<Size>,
                "kerf: a scan takes a count, not an end; for a count in device "
                "memory, pass kerf::device_size(pointer, bound)");
  if constexpr (std::is_class_v<Size>)
    return size;
  else if constexpr (std::is_pointer_v<Size>)
    return std::size_t{0}; // Spares the user a second error.
  else
    return static_cast<std::size_t>(size);
}

/// A launch over a negative range does nothing, and so does its replacement.
inline std::size_t none_if_negative(std::size_t n) {
  return static_cast<std::ptrdiff_t>(n) < 0 ? 0 : n;
}

template <class T> void check_size(std::size_t n) {
  check_count(n, max_count(sizeof(T)), "too many elements to scan");
}

template <class T> void check_size(rows size) {
  check_size<T>(size.length);
  check_count(size.count,
              max_count(sizeof(T) * greater<std::size_t>(size.length, 1)),
              "too many rows to scan");
}

} // namespace detail
} // namespace kerf
