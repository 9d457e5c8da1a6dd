// An array in a Kokkos memory space.
#pragma once

#include "execution.hpp"

#include <string>

namespace kerf {
namespace detail {

/// Whether Kokkos initialises a View that it allocates with these properties.
template <class Label, class = void> inline constexpr bool initializes = true;
template <class Properties>
inline constexpr bool
    initializes<Properties, std::void_t<decltype(Properties::initialize)>> =
        Properties::initialize;

template <class T> struct fill_body {
  T value;

  template <std::size_t Lanes>
  KERF_DETAIL_INLINE void operator()(location<Lanes> at, std::size_t) const {
    copy_element<T>(location_of(value), at);
  }
};

template <class Space, class T, std::size_t Lanes>
void fill(const Space &space, view<T, Lanes> first, std::size_t n,
          const T &value) {
  run_loop<default_shape<Space>>(space, first, n, fill_body<T>{value});
}

inline void check_same_size(std::size_t to, std::size_t from) {
  if (to != from)
    throw std::length_error("kerf: deep_copy of " + std::to_string(from) +
                            " elements to " + std::to_string(to));
}

/// The bytes of a kokkos_view, as an unmanaged View.
template <class Array> auto bytes_of(const Array &array) {
  using byte = copy_const_t<typename Array::value_type, unsigned char>;
  return Kokkos::View<byte *, typename Array::memory_space,
                      Kokkos::MemoryUnmanaged>(
      static_cast<byte *>(array.data().buffer()),
      Array::pointer::bytes_for(array.size()));
}

} // namespace detail

template <class T, class Space = Kokkos::DefaultExecutionSpace>
inline constexpr std::size_t kokkos_lanes =
    detail::runs_on_host<Space> ? cpu_lanes<T> : gpu_lanes;

/// Stands for a `Kokkos::View<T *, Space>`: copies share the elements, a
/// KOKKOS_LAMBDA captures it by value, and it starts as `T()` throughout.
template <class T, std::size_t Lanes = kokkos_lanes<T>,
          class Space = Kokkos::DefaultExecutionSpace::memory_space>
class kokkos_view {
  template <class, std::size_t, class> friend class kokkos_view;

  using element = std::remove_const_t<T>;
  using storage = Kokkos::View<unsigned char *, Space>;

public:
  using value_type = T;
  using memory_space = typename storage::memory_space;
  using execution_space = typename storage::execution_space;
  using pointer = view<T, Lanes>;
  using reference = typename pointer::reference;
  using const_type = kokkos_view<const T, Lanes, Space>;
  using host_mirror_type =
      kokkos_view<element, Lanes,
                  typename storage::host_mirror_space::memory_space>;

  kokkos_view() = default;

  /// `properties` is a label, or the result of Kokkos::view_alloc.
  template <class Properties>
  kokkos_view(const Properties &properties, std::size_t n)
      : bytes_(properties, checked_bytes(n)), size_(n) {
    // Kokkos has zeroed the bytes, which is all that a trivial T needs.
    if constexpr (!std::is_trivially_default_constructible_v<element> &&
                  detail::initializes<Properties>) {
      Kokkos::fence();
      detail::fill(execution_space(), view<element, Lanes>(bytes_.data(), n), n,
                   element());
      Kokkos::fence();
    }
  }

  template <
      class U, class OtherSpace,
      class = std::enable_if_t<
          (std::is_same_v<U, T> || std::is_same_v<const U, T>) &&
          Kokkos::SpaceAccessibility<
              memory_space, typename OtherSpace::memory_space>::assignable>>
  KOKKOS_FUNCTION kokkos_view(const kokkos_view<U, Lanes, OtherSpace> &other)
      : bytes_(other.bytes_), size_(other.size_) {}

  KERF_DETAIL_INLINE std::size_t size() const { return size_; }
  KERF_DETAIL_INLINE std::size_t extent(unsigned rank) const {
    return rank == 0 ? size_ : 1;
  }
  std::string label() const { return bytes_.label(); }
  int use_count() const { return bytes_.use_count(); }

  KERF_DETAIL_INLINE pointer data() const { return {bytes_.data(), size_}; }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE reference operator()(Index i) const {
    return data()[i];
  }

  template <class Index, detail::if_index<Index> = 0>
  KERF_DETAIL_INLINE reference operator[](Index i) const {
    return data()[i];
  }

private:
  static std::size_t checked_bytes(std::size_t n) {
    static_assert(alignof(T) <= 64, "kerf: Kokkos aligns to 64 bytes");
    detail::check_count(n, pointer::max_size(), "too many elements for a view");
    return pointer::bytes_for(n);
  }

  storage bytes_;
  std::size_t size_ = 0;
};

/// Copies between two spaces, in one layout, in order with `space`'s other
/// work.
template <class ExecutionSpace, class T, class U, std::size_t Lanes, class To,
          class From>
void deep_copy(const ExecutionSpace &space, const kokkos_view<T, Lanes, To> &to,
               const kokkos_view<U, Lanes, From> &from) {
  static_assert(std::is_same_v<T, std::remove_const_t<U>>);
  detail::check_same_size(to.size(), from.size());
  Kokkos::deep_copy(space, detail::bytes_of(to), detail::bytes_of(from));
}

/// The same, after all earlier work and before all later.
template <class T, class U, std::size_t Lanes, class To, class From>
void deep_copy(const kokkos_view<T, Lanes, To> &to,
               const kokkos_view<U, Lanes, From> &from) {
  static_assert(std::is_same_v<T, std::remove_const_t<U>>);
  detail::check_same_size(to.size(), from.size());
  Kokkos::deep_copy(detail::bytes_of(to), detail::bytes_of(from));
}

/// Sets every element to `value`.
template <class T, std::size_t Lanes, class Space>
void deep_copy(const kokkos_view<T, Lanes, Space> &to,
               const typename kokkos_view<T, Lanes, Space>::value_type &value) {
  Kokkos::fence();
  detail::fill(typename Space::execution_space(), to.data(), to.size(), value);
  Kokkos::fence();
}

/// A new array of the same size and layout that the host can touch.
template <class T, std::size_t Lanes, class Space>
auto create_mirror(const kokkos_view<T, Lanes, Space> &from) {
  using mirror = typename kokkos_view<T, Lanes, Space>::host_mirror_type;
  return mirror(from.label() + "_mirror", from.size());
}

/// `from` itself where that will do as a mirror, and otherwise a new one.
template <class T, std::size_t Lanes, class Space>
auto create_mirror_view(const kokkos_view<T, Lanes, Space> &from) {
  using mirror = typename kokkos_view<T, Lanes, Space>::host_mirror_type;
  if constexpr (!std::is_const_v<T> &&
                std::is_same_v<typename mirror::memory_space,
                               typename Space::memory_space>)
    return mirror(from);
  else
    return kerf::create_mirror(from);
}

/// The elements of `from` in another space, copied only if it is another.
template <class ToSpace, class T, std::size_t Lanes, class Space>
auto create_mirror_view_and_copy(const ToSpace &,
                                 const kokkos_view<T, Lanes, Space> &from) {
  using memory = typename ToSpace::memory_space;
  if constexpr (std::is_same_v<memory, typename Space::memory_space>) {
    Kokkos::fence();
    return from;
  } else {
    const kokkos_view<std::remove_const_t<T>, Lanes, memory> copy(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, from.label()),
        from.size());
    kerf::deep_copy(copy, from);
    return copy;
  }
}

/// Gives `array` n elements of its own, keeping the values of the first ones.
template <class T, std::size_t Lanes, class Space>
void resize(kokkos_view<T, Lanes, Space> &array, std::size_t n) {
  if (n == array.size())
    return;
  const kokkos_view<T, Lanes, Space> resized(array.label(), n);
  Kokkos::fence();
  kerf::copy_n(typename Space::execution_space(), array.data(),
               detail::lesser(n, array.size()), resized.data());
  Kokkos::fence();
  array = resized;
}

} // namespace kerf
