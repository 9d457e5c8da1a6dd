// An array of fixed size.
#pragma once

#include "view.hpp"

#include <initializer_list>

namespace kerf {
namespace detail {

struct unset {};

template <class T, std::size_t N, std::size_t Lanes,
          bool = std::is_trivially_default_constructible_v<T>>
struct array_storage {
  array_storage() = default;
  KERF_DETAIL_HD explicit array_storage(unset) {}

  alignas(T) unsigned char bytes[view<T, Lanes>::bytes_for(N)];
};

template <class T, std::size_t N, std::size_t Lanes>
struct array_storage<T, N, Lanes, false> : array_storage<T, N, Lanes, true> {
  KERF_DETAIL_HD explicit array_storage(unset) {}
  KERF_DETAIL_HD array_storage() {
    construct_n(view<T, Lanes>(this->bytes, N), N);
  }
};

} // namespace detail

/// Stands for `T[N]`, and converts to a view as that does to a pointer. It is
/// trivial if T is, so it can be `__shared__`; otherwise each element starts as
/// `T()`.
template <class T, std::size_t N, std::size_t Lanes> class array {
public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = view<T, Lanes>;
  using const_iterator = view<const T, Lanes>;
  using reference = typename iterator::reference;
  using const_reference = typename const_iterator::reference;
  using result = typename iterator::kerf_result;
  using const_result = typename const_iterator::kerf_result;

  array() = default;

  /// As in an array, the elements that get no value start as `T()`.
  KERF_DETAIL_HD array(std::initializer_list<T> values)
      : storage_(detail::unset()) {
    const iterator first = data();
    size_type given = 0;
    for (const T &value : values)
      first[given++] = value;
    detail::construct_n(first + given, N - given);
  }

  KERF_DETAIL_HD static constexpr size_type size() { return N; }
  KERF_DETAIL_HD static constexpr bool empty() { return N == 0; }

  KERF_DETAIL_INLINE iterator data() { return {storage_.bytes, N}; }
  KERF_DETAIL_INLINE const_iterator data() const { return {storage_.bytes, N}; }
  KERF_DETAIL_INLINE iterator begin() { return data(); }
  KERF_DETAIL_INLINE const_iterator begin() const { return data(); }
  KERF_DETAIL_INLINE iterator end() { return data() + N; }
  KERF_DETAIL_INLINE const_iterator end() const { return data() + N; }

  KERF_DETAIL_INLINE const_iterator cbegin() const { return begin(); }
  KERF_DETAIL_INLINE const_iterator cend() const { return end(); }
  auto rbegin() { return std::make_reverse_iterator(end()); }
  auto rbegin() const { return std::make_reverse_iterator(end()); }
  auto rend() { return std::make_reverse_iterator(begin()); }
  auto rend() const { return std::make_reverse_iterator(begin()); }

  KERF_DETAIL_INLINE operator iterator() { return data(); }
  KERF_DETAIL_INLINE operator const_iterator() const { return data(); }

  result at(size_type i) { return data()[detail::checked_index(i, N)]; }
  const_result at(size_type i) const {
    return data()[detail::checked_index(i, N)];
  }
  KERF_DETAIL_INLINE result front() { return data()[0]; }
  KERF_DETAIL_INLINE const_result front() const { return data()[0]; }
  KERF_DETAIL_INLINE result back() { return data()[N - 1]; }
  KERF_DETAIL_INLINE const_result back() const { return data()[N - 1]; }

  KERF_DETAIL_HD void fill(const T &value) {
    for (size_type i = 0; i < N; ++i)
      data()[i] = value;
  }

  void swap(array &other) noexcept { std::swap(storage_, other.storage_); }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE result operator[](Index i) {
    return data()[i];
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE const_result operator[](Index i) const {
    return data()[i];
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE iterator operator+(Index n) {
    return data() + n;
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE const_iterator operator+(Index n) const {
    return data() + n;
  }

private:
  detail::array_storage<T, N, Lanes> storage_;
};

} // namespace kerf
