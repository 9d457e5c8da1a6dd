// A call of the runtime that may do what some statements do. Its arguments are
// made of those statements' own expressions.

#ifndef KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SCANCALL_H
#define KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SCANCALL_H

#include "lib/Dialect/Queues.h"
#include "lib/Refactor/Workspace.h"
#include "passes/checks/handwritten-scan/BlockInterpreter.h"
#include "passes/checks/handwritten-scan/LiveOut.h"
#include <deque>

namespace kerf::scan {

/// `Scale * Factors... * blockDim.x + Plus`.
struct Count {
  SmallVector<const Node *, 2> Factors;
  int64_t Scale = 1;
  int64_t Plus = 0;
  bool HasThreads = false;
};

/// `Base + Offset`.
struct Array {
  const Node *Base = nullptr;
  const Node *Offset = nullptr;

  bool operator==(const Array &) const = default;
};

/// Where the sum of everything goes, if anywhere.
struct Total {
  /// A place, the Declare of a variable, or a pointer.
  const Node *To = nullptr;
  /// A pointer without which there is no total.
  const Node *Guard = nullptr;
  bool FollowsOutput = false;

  explicit operator bool() const { return To || FollowsOutput; }
};

struct Call {
  enum Shape : uint8_t {
    /// A value from each lane of a warp, or each thread of a block.
    Lanes,
    Threads,
    /// An array, by a block or by the device.
    BlockRange,
    DeviceRange,
    Rows,
  };

  Shape Over = Lanes;
  /// For a value from each: its place, and another that also gets the result.
  const Node *Value = nullptr;
  const Node *Copy = nullptr;
  Array In, Out;
  Count Length, RowCount;
  bool IsExclusive = false;
  /// Null for 0, or for none.
  const Node *Start = nullptr;
  Total Sum;
  /// Owns the arguments that the source does not spell: the fields of objects
  /// that a kernel gets whole.
  std::shared_ptr<std::deque<std::vector<Node>>> Composed;

  bool isOnDevice() const { return Over >= DeviceRange; }
  /// Those of its arguments that all threads must agree on.
  SmallVector<const Node *> sharedOperands() const;
};

/// Whether \p N, which stands in \p Code, can be written where that begins.
bool isUsableBefore(const Workspace &W, Statements Code, const Node &N);

/// The likeliest first. \p Widest says which shapes fit the place.
std::vector<Call> guessCalls(const Workspace &W, Statements Code,
                             Call::Shape Widest);

/// The number of elements in each scan, if the interpreter can tell.
std::optional<int64_t> lengthOf(const Call &Made, BlockInterpreter &On);
/// Does on the interpreter what the call would. False if it cannot be made, or
/// goes past all that the statements wrote when they left \p Original.
bool perform(const Call &Made, BlockInterpreter &On,
             const BlockInterpreter::State &Original);

inline constexpr llvm::StringLiteral Barrier = "__syncthreads();";

/// The statements that make the call. Without a Header, \p In has a CUDA
/// stream, or nothing.
std::vector<std::string> spell(const Workspace &W, const Call &Made,
                               const RuntimeQueue &In = {});
/// Of an argument, which may be a composed one.
std::string textOf(const Workspace &W, const Node &N);
std::string spell(const Workspace &W, const Count &Elements);

} // namespace kerf::scan

#endif // KERF_PASSES_CHECKS_HANDWRITTEN_SCAN_SCANCALL_H
