// Where each part of each element lies.
//
// A block of W lanes is the struct stretched W times: a leaf at `offset` in the
// struct becomes W leaves at `offset * W`. So every leaf stays aligned, one
// lane is exactly an array of structs, and SoA is a single block as wide as the
// array.
#pragma once

#include "fields.hpp"

#include <cstddef>
#include <cstdint>

namespace kerf {

// A layout is a number of lanes: a power of two up to 1024, or one of these.
inline constexpr std::size_t aos = 1;
inline constexpr std::size_t soa = SIZE_MAX;

/// Whichever layout an element turns out to have, a plain struct included. A
/// view or reference with this layout takes those of all others.
inline constexpr std::size_t any_lanes = SIZE_MAX - 1;

/// The layout for a flat array of numbers, in which each run of `length`
/// belongs together: `a[i * length + j]` lies where field j of element i would.
KERF_DETAIL_HD constexpr std::size_t rows_of(std::size_t length,
                                             std::size_t lanes) {
  return length << 32 | (lanes == soa ? 0 : lanes);
}

/// The default on a GPU: a warp.
inline constexpr std::size_t gpu_lanes = detail::warp_size;

/// The default on a CPU: as many of T's widest scalar as fill the widest
/// vector register. Files that share an array may differ in -march, so that has
/// no say.
template <class T>
inline constexpr std::size_t cpu_lanes =
    64 / detail::lesser(alignof(T), alignof(double));

namespace detail {

inline constexpr std::size_t max_lanes = 1024;

/// Each field of an SoA starts on a cache line.
inline constexpr std::size_t soa_granule = 128;

/// The two halves of rows_of(). Any other layout has no rows.
template <std::size_t Lanes>
inline constexpr std::size_t row_length = Lanes < any_lanes ? Lanes >> 32 : 0;
template <std::size_t Lanes>
inline constexpr std::size_t row_lanes =
    Lanes % (1ULL << 32) == 0 ? soa : Lanes % (1ULL << 32);

template <std::size_t Lanes, bool = row_length<Lanes> != 0> struct block_width {
  static_assert(Lanes != 0 && Lanes <= max_lanes && (Lanes & (Lanes - 1)) == 0,
                "kerf: the lane count must be a power of two up to 1024, "
                "kerf::aos or kerf::soa");
  static constexpr std::size_t width = Lanes;
};

template <> struct block_width<soa> {
  std::size_t width;
};

template <> struct block_width<any_lanes> {
  std::size_t width;
  /// The bits of an index that choose its lane.
  std::size_t lane_bits;
};

template <std::size_t Lanes>
struct block_width<Lanes, true> : block_width<row_lanes<Lanes>> {};

/// The elements that storage for n has room for, if n is at most max_size().
template <std::size_t Lanes>
KERF_DETAIL_HD constexpr std::size_t padded_count(std::size_t n) {
  if constexpr (row_length<Lanes> != 0) {
    return padded_count<row_lanes<Lanes>>(divide_up(n, row_length<Lanes>)) *
           row_length<Lanes>;
  } else {
    static_assert(Lanes != any_lanes, "kerf: storage needs a definite layout");
    constexpr std::size_t granule = Lanes == soa ? soa_granule : Lanes;
    return divide_up(n, granule) * granule;
  }
}

/// An element, or a part of one. A part has the lane of its element, and a
/// block that starts at its offset. In rows, `block` stays at the start of the
/// array, and `lane` is the flat index.
template <std::size_t Lanes> struct location : block_width<Lanes> {
  unsigned char *block;
  std::size_t lane;

  /// The first of n elements in `storage`.
  KERF_DETAIL_INLINE static location of(const void *storage,
                                        [[maybe_unused]] std::size_t n) {
    location first{};
    first.block = static_cast<unsigned char *>(const_cast<void *>(storage));
    if constexpr (Lanes == soa)
      first.width = padded_count<soa>(n);
    else if constexpr (Lanes == any_lanes)
      first.width = aos;
    else if constexpr (row_length<Lanes> != 0 && row_lanes<Lanes> == soa)
      first.width = padded_count<Lanes>(n) / row_length<Lanes>;
    return first;
  }

  KERF_DETAIL_INLINE std::size_t lane_mask() const {
    if constexpr (Lanes == any_lanes)
      return this->lane_bits;
    else
      return Lanes == soa || row_length<Lanes> != 0 ? SIZE_MAX : Lanes - 1;
  }

  KERF_DETAIL_INLINE location<any_lanes> loosened() const {
    static_assert(row_length<Lanes> == 0,
                  "kerf: rows convert to no other layout");
    return {{this->width, lane_mask()}, block, lane};
  }

  /// For rows: a row, as an element of an array of Row.
  template <class Row> KERF_DETAIL_INLINE auto row(std::size_t index) const {
    location<row_lanes<Lanes>> at{*this, block, index};
    if constexpr (row_lanes<Lanes> != soa) {
      at.block += index / row_lanes<Lanes> * (row_lanes<Lanes> * sizeof(Row));
      at.lane = index % row_lanes<Lanes>;
    }
    return at;
  }
  template <class Row> KERF_DETAIL_INLINE auto row() const {
    return row<Row>(lane / row_length<Lanes>);
  }

  template <class Leaf>
  KERF_DETAIL_INLINE Leaf *cell(std::size_t index, std::size_t column) const {
    return row<Leaf[row_length<Lanes>]>(index).template leaf<Leaf>(
        column * sizeof(Leaf));
  }

  KERF_DETAIL_INLINE location part(std::ptrdiff_t offset) const {
    location result = *this;
    result.block += offset * static_cast<std::ptrdiff_t>(this->width);
    return result;
  }

  template <class Leaf>
  KERF_DETAIL_INLINE Leaf *leaf(std::size_t offset = 0) const {
    if constexpr (row_length<Lanes> != 0)
      return cell<Leaf>(lane / row_length<Lanes>, lane % row_length<Lanes>);
    else
      return reinterpret_cast<Leaf *>(block + offset * this->width) +
             (Lanes == aos ? 0 : lane);
  }
};

/// Steps from an element of an array of T to the next.
template <class T> struct across_elements {
  template <std::size_t Lanes>
  KERF_DETAIL_INLINE static location<Lanes> advance(location<Lanes> at,
                                                    std::ptrdiff_t n) {
    // Unsigned arithmetic wraps, which rounds a step backwards correctly too.
    const std::size_t index =
        (Lanes == aos ? 0 : at.lane) + static_cast<std::size_t>(n);
    at.lane = index & at.lane_mask();
    at.block += static_cast<std::ptrdiff_t>((index - at.lane) * sizeof(T));
    return at;
  }

  template <std::size_t Lanes>
  KERF_DETAIL_INLINE static std::ptrdiff_t distance(location<Lanes> from,
                                                    location<Lanes> to) {
    return (to.block - from.block) / static_cast<std::ptrdiff_t>(sizeof(T)) +
           static_cast<std::ptrdiff_t>(to.lane - from.lane);
  }
};

/// T, with room for all lanes in place of each item. A step in such a type is
/// one instruction to a compiler, which so unrolls the loops that it did for
/// plain structs.
template <class T, std::size_t Lanes> struct stretched {
  using type = T[Lanes];
};
template <class T, std::size_t N, std::size_t Lanes>
struct stretched<T[N], Lanes> {
  using type = typename stretched<T, Lanes>::type[N];
};

/// Steps along an array of T that is a field of one element.
template <class T> struct within_element {
  template <std::size_t Lanes>
  KERF_DETAIL_INLINE static location<Lanes> advance(location<Lanes> at,
                                                    std::ptrdiff_t n) {
    if constexpr (Lanes <= max_lanes)
      at.block = reinterpret_cast<unsigned char *>(
          reinterpret_cast<
              typename stretched<std::remove_const_t<T>, Lanes>::type *>(
              at.block) +
          n);
    else
      at.block += n * static_cast<std::ptrdiff_t>(sizeof(T) * at.width);
    return at;
  }

  template <std::size_t Lanes>
  KERF_DETAIL_INLINE static std::ptrdiff_t distance(location<Lanes> from,
                                                    location<Lanes> to) {
    return (to.block - from.block) /
           static_cast<std::ptrdiff_t>(sizeof(T) * from.width);
  }
};

template <std::size_t FromLanes, std::size_t ToLanes> struct leaf_copier {
  location<FromLanes> from;
  location<ToLanes> to;

  template <class Leaf>
  KERF_DETAIL_INLINE void operator()(tag<Leaf>, std::size_t offset) const {
    Leaf *const target = to.template leaf<Leaf>(offset);
    const Leaf *const source = from.template leaf<Leaf>(offset);
    // A bool or an enum that was never set may be copied, but not read.
    if constexpr (std::is_arithmetic_v<Leaf> && !std::is_same_v<Leaf, bool>)
      *target = *source;
    else
      copy_bytes(target, source);
  }
};

template <class T, std::size_t FromLanes, std::size_t ToLanes>
KERF_DETAIL_INLINE void copy_element(location<FromLanes> from,
                                     location<ToLanes> to) {
  for_each_leaf<T>(leaf_copier<FromLanes, ToLanes>{from, to});
}

/// A plain struct is an array of one, with one lane.
template <class T>
KERF_DETAIL_INLINE location<aos> location_of(const T &value) {
  return location<aos>::of(__builtin_addressof(value), 1);
}

struct no_methods {};

/// The one door to the location inside a view or a reference.
struct access {
  template <class Holder>
  KERF_DETAIL_INLINE static auto location(const Holder &holder) {
    return holder.kerf_location_;
  }

  /// What KERF_METHODS declares in T, where it may be private.
  template <class T, class Element>
  static typename T::template kerf_methods<Element> methods(int);
  template <class T, class Element> static no_methods methods(...);

  template <class Holder, std::size_t Lanes>
  KERF_DETAIL_INLINE static Holder make(detail::location<Lanes> at) {
    if constexpr (std::is_reference_v<Holder>)
      return *at.template leaf<std::remove_reference_t<Holder>>();
    else
      return Holder(at);
  }
};

} // namespace detail
} // namespace kerf
