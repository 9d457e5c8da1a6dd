// Finds the arrays in which neighbouring threads of a GPU touch addresses that
// lie far apart, and weighs that against the rest of the kernel's traffic.

#ifndef KERF_PASSES_CHECKS_STRIDED_ACCESS_STRIDES_H
#define KERF_PASSES_CHECKS_STRIDED_ACCESS_STRIDES_H

#include "lib/Analysis/Trace/Tracer.h"

namespace kerf {

struct Stride {
  /// Nothing if it is only known at run time.
  std::optional<int64_t> Bytes;
  /// Otherwise what it grows with: this variable, or else an extent.
  const Variable *Scale = nullptr;
  std::optional<unsigned> Extent;
  /// It is as many elements as that says.
  bool IsExact = false;

  bool operator==(const Stride &) const = default;
};

struct StridedArray {
  Kernel In;
  /// Null if no variable names it.
  const Variable *Name = nullptr;
  /// The dearest first.
  SmallVector<const Node *> Accesses;
  /// The subscript or addition that makes the first one's stride.
  const Node *Indexed = nullptr;
  bool IsWritten = false;
  Stride Apart;
  /// The bytes that a thread moves with one instruction.
  int64_t Width = 0;
  /// Of the bytes that such an instruction fetches for a warp, those used.
  double ShareUsed = 0;
  /// The share holds for blocks a warp wide, and the launch does not tell.
  bool IsShareLeast = false;

  /// The bytes of each stride that the whole kernel uses, if that is known.
  std::optional<int64_t> BytesUsed;
  /// The part of the kernel's traffic that a better layout would save.
  double Waste = 0;
  /// The kernel also moves along what lies between two threads' elements.
  bool HasRows = false;
  /// A stride that is only known at run time is the length of such a row, and
  /// not a step that may well be 1. The data does not pick who walks a row.
  bool IsRowLength = false;
  bool IsAnyWritten = false;
  /// Every so many threads come back to the next element, and the source does
  /// not tell how few.
  bool MayWrapSoon = false;
  /// The kernel has no stride here, and another layout would give it one. Only
  /// In, Name and Indexed are set.
  bool IsSuited = false;
};

std::vector<StridedArray> findStridedArrays(const Analyses &A,
                                            const KernelTrace &Traced);

} // namespace kerf

#endif // KERF_PASSES_CHECKS_STRIDED_ACCESS_STRIDES_H
