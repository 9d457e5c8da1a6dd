// A copy between two arrays of one layout, as a few strided copies of bytes.
// That is the form in which a copy engine can move elements between memories.
#pragma once

#include "view.hpp"

namespace kerf::detail {

/// `rows` runs of `bytes` each, `pitch` apart on both sides.
struct segment {
  const void *from;
  void *to;
  std::size_t bytes;
  std::size_t rows;
  std::size_t pitch;
};

/// For `length` elements that lie within one block on each side, and the same
/// lanes of the following `rows - 1` blocks.
template <class T, class Emit>
void emit_lanes(view<const T, any_lanes> in, view<T, any_lanes> out,
                std::size_t length, std::size_t rows, const Emit &emit) {
  if (length == 0)
    return;
  const location<any_lanes> from = access::location(in);
  const location<any_lanes> to = access::location(out);
  const std::size_t block_bytes = to.width * sizeof(T);
  if (length == greater(from.width, to.width))
    return emit(segment{from.block, to.block, rows * block_bytes, 1, 0});
  for_each_leaf<T>([&](auto leaf, std::size_t offset) {
    using type = typename decltype(leaf)::type;
    emit(segment{from.template leaf<type>(offset),
                 to.template leaf<type>(offset), length * sizeof(type), rows,
                 block_bytes});
  });
}

template <class T, class Emit>
void emit_elements(view<const T, any_lanes> in, std::size_t n,
                   view<T, any_lanes> out, const Emit &emit) {
  static_assert(require_fields<T>());
  if (access::location(out).lane_mask() == SIZE_MAX)
    return emit_lanes(in, out, n, 1, emit);
  // Once `out` is at the start of a block, each block of it takes a run from
  // the end of one block of `in`, and another from the start of the next.
  const std::size_t lanes = access::location(out).width;
  const auto room = [&](auto at) { return lanes - access::location(at).lane; };
  const auto emit_blocks = [&](std::size_t length, std::size_t rows) {
    if (length == 0 || rows == 0)
      return;
    const std::size_t first = lesser(length, room(in));
    emit_lanes(in, out, first, rows, emit);
    emit_lanes(in + first, out + first, length - first, rows, emit);
    in += length * rows;
    out += length * rows;
    n -= length * rows;
  };
  emit_blocks(lesser(n, room(out) % lanes), 1);
  emit_blocks(lanes, n / lanes);
  emit_blocks(n, 1);
}

/// Whether segments can carry elements from the one to the other.
template <class T, std::size_t From, std::size_t To>
bool in_step(view<const T, From> in, view<T, To> out) {
  const location<From> from = access::location(in);
  const location<To> to = access::location(out);
  if constexpr (row_length<From> == 0 && row_length<To> == 0)
    return from.lane_mask() == to.lane_mask();
  else if constexpr (From == To)
    return from.lane % row_length<To> == to.lane % row_length<To>;
  else
    return false;
}

/// Emits segments that cover the n elements and no other. Their number does not
/// grow with n. The two sides must be in_step().
template <class T, std::size_t From, std::size_t To, class Emit>
void for_each_segment(view<const T, From> in, std::size_t n, view<T, To> out,
                      const Emit &emit) {
  if constexpr (row_length<From> == 0 && row_length<To> == 0) {
    emit_elements<T>(in, n, out, emit);
  } else if constexpr (From == To) {
    constexpr std::size_t length = row_length<To>;
    using row = T[length];
    const auto emit_number = [&] {
      emit(segment{&*in++, &*out++, sizeof(T), 1, 0});
      --n;
    };
    while (n != 0 && access::location(out).lane % length != 0)
      emit_number();
    const auto rows = [](auto at) {
      return access::location(at).template row<row>().loosened();
    };
    emit_elements<row>(access::make<view<const row, any_lanes>>(rows(in)),
                       n / length,
                       access::make<view<row, any_lanes>>(rows(out)), emit);
    in += n - n % length;
    out += n - n % length;
    for (std::size_t rest = n % length; rest != 0; --rest)
      emit_number();
  }
}

} // namespace kerf::detail
