// An array of fixed size.
#pragma once

#include "view.hpp"

namespace kerf {
namespace detail {

template <class T, std::size_t N, std::size_t Lanes,
          bool = std::is_trivially_default_constructible_v<T>>
struct array_storage {
  alignas(T) unsigned char bytes[view<T, Lanes>::bytes_for(N)];
};

template <class T, std::size_t N, std::size_t Lanes>
struct array_storage<T, N, Lanes, false> : array_storage<T, N, Lanes, true> {
  KERF_DETAIL_ANY_SIDE
  KERF_DETAIL_HD array_storage() {
    const view<T, Lanes> first(this->bytes, N);
    for (std::size_t i = 0; i < N; ++i)
      first[i] = T();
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

  KERF_DETAIL_HD static constexpr size_type size() { return N; }

  KERF_DETAIL_INLINE iterator data() { return {storage_.bytes, N}; }
  KERF_DETAIL_INLINE const_iterator data() const { return {storage_.bytes, N}; }
  KERF_DETAIL_INLINE iterator begin() { return data(); }
  KERF_DETAIL_INLINE const_iterator begin() const { return data(); }
  KERF_DETAIL_INLINE iterator end() { return data() + N; }
  KERF_DETAIL_INLINE const_iterator end() const { return data() + N; }

  KERF_DETAIL_INLINE operator iterator() { return data(); }
  KERF_DETAIL_INLINE operator const_iterator() const { return data(); }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE reference operator[](Index i) {
    return data()[i];
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE const_reference operator[](Index i) const {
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
