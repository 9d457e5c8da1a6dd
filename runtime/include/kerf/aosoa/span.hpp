// A view with a length.

#pragma once

#include "view.hpp"

namespace kerf {

/// Stands for `std::span<T>`.
template <class T, std::size_t Lanes> class span {
public:
  using element_type = T;
  using size_type = std::size_t;
  using iterator = view<T, Lanes>;
  using reference = typename iterator::reference;
  using result = typename iterator::kerf_result;

  span() = default;
  KERF_DETAIL_HD span(iterator first, size_type size)
      : first_(first), size_(size) {}
  template <class Last,
            std::enable_if_t<!std::is_convertible_v<Last, size_type>, int> = 0>
  KERF_DETAIL_HD span(iterator first, Last last)
      : first_(first), size_(iterator(last) - first) {}
  /// From a vector, an array or another span.
  template <
      class Range,
      std::enable_if_t<std::is_convertible_v<
                           decltype(std::declval<Range &>().data()), iterator>,
                       int> = 0>
  constexpr span(Range &&all) : first_(all.data()), size_(all.size()) {}

  KERF_DETAIL_HD iterator data() const { return first_; }
  KERF_DETAIL_HD iterator begin() const { return first_; }
  KERF_DETAIL_HD iterator end() const { return first_ + size_; }
  KERF_DETAIL_HD size_type size() const { return size_; }
  KERF_DETAIL_HD size_type size_bytes() const { return size_ * sizeof(T); }
  KERF_DETAIL_HD bool empty() const { return size_ == 0; }
  KERF_DETAIL_HD result operator[](size_type i) const { return first_[i]; }
  KERF_DETAIL_HD result front() const { return first_[0]; }
  KERF_DETAIL_HD result back() const { return first_[size_ - 1]; }
  KERF_DETAIL_HD span first(size_type count) const { return {first_, count}; }
  KERF_DETAIL_HD span last(size_type count) const {
    return {end() - count, count};
  }
  KERF_DETAIL_HD span subspan(size_type offset,
                              size_type count = size_type(-1)) const {
    return {first_ + offset, count == size_type(-1) ? size_ - offset : count};
  }

private:
  iterator first_{};
  size_type size_ = 0;
};

} // namespace kerf
