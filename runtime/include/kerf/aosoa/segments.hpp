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
template <class T, std::size_t Lanes, class Emit>
void emit_lanes(view<const T, Lanes> in, view<T, Lanes> out, std::size_t length,
                std::size_t rows, const Emit &emit) {
  if (length == 0)
    return;
  const location<Lanes> from = access::location(in);
  const location<Lanes> to = access::location(out);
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

/// Emits segments that cover the n elements and no other. Their number does not
/// grow with n.
template <class T, std::size_t Lanes, class Emit>
void for_each_segment(view<const T, Lanes> in, std::size_t n,
                      view<T, Lanes> out, const Emit &emit) {
  static_assert(require_fields<T>());
  if constexpr (Lanes == soa) {
    emit_lanes(in, out, n, 1, emit);
  } else {
    // Once `out` is at the start of a block, each block of it takes a run from
    // the end of one block of `in`, and another from the start of the next.
    const auto room = [](auto at) { return Lanes - access::location(at).lane; };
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
    emit_blocks(lesser(n, room(out) % Lanes), 1);
    emit_blocks(Lanes, n / Lanes);
    emit_blocks(n, 1);
  }
}

} // namespace kerf::detail
