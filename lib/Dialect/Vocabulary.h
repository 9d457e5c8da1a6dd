// The words that every dialect is translated to, and that analyses read.

#ifndef KERF_LIB_DIALECT_VOCABULARY_H
#define KERF_LIB_DIALECT_VOCABULARY_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// Operands are listed in order; those in brackets may be absent.
enum class Op : uint8_t {
  // Statements.
  Block,    // statement...; as an expression, it yields the last one
            // See BlockKind.
  If,       // condition, then, else
  Loop,     // init, condition, step, body
  Switch,   // value, case...; a case may fall into the next
  Return,   // [value]
  Break,    //
  Continue, //
  Declare,  // [initial value] of the variable Ref

  // Places.
  Variable,  // Ref
  Field,     // place; Ref is the field
  Element,   // pointer, [index...]
  Temporary, // value; in Memory::Device, an object on the heap

  // Values.
  Constant,        // [the load of a named constant]; Ref holds the bits
  Zero,            // of any type
  Load,            // place
  AddressOf,       // place
  Decay,           // array place
  Unary,           // operand
  Binary,          // left, right
  Convert,         // operand
  Select,          // condition, then, else
  Assign,          // place, value
  Update,          // place, operand
  Aggregate,       // Member... of a record, or value... of an array
  Member,          // value of the field Ref
  Closure,         // the load of each variable that is captured by copy
  FunctionAddress, // Ref
  Call,            // [callee], [this], argument...
  Construct,       // argument... of the constructor Ref
  Opaque,          // operand...; code that kerf does not see into

  // The vocabulary of kernels.
  Launch,      // as Call
  ThreadIndex, // [begin, end]; differs among the threads of a block; see Among
  BlockIndex,  // the same in all threads of a block
  LaunchSize,  // the same in all threads
  WarpSize,    // Ref is the lanes, where the compiler knows them; else 0
  Barrier,     //
  Allocate,    // [extent... or bytes], [Label]; raw bytes hold no value yet
  Extent,      // buffer; Ref is the dimension
  Atomic,      // address, operand...; Detail is its Operator, if it has one
  Copy,        // to, from, [bytes], [Stream]
  Fill,        // to, value, [bytes], [Stream]
  Expect,      // condition; Ref is its likely value
  Configure,   // shape, [operand...]; of the next Launch. Ref: it has a stream
  Axis,        // vector of Ref indices or sizes, [subscript]
  LastPass,    // whether a library's scan runs its body to store the result
  ShuffleUp,   // value, distance, [operand...]; the value of a lower lane
  Release,     // pointer, [operand...]; see Releasing
  Wrap,        // pointer; a handle on some of what that leads to
  Stream,      // queue; in which the parent, whose last operand it is, runs
  Label,       // only text: the name that a launch or a buffer is given
  Queue,       // only text: where a library's launch runs; see Queues.h
};

/// The Ref of a Member or Field that stands for a part of a library's range or
/// launch shape: where it begins and ends, or its blocks, their threads, and
/// the elements of each thread.
enum ShapePart : uint8_t { FirstPart = 1, SecondPart, ThirdPart };

/// What a ThreadIndex counts within, or a LaunchSize is the size of. The low
/// bits of their Ref, and of a BlockIndex's, are the axis; lanes run along 0.
enum class Among : uint8_t {
  /// The threads of a block.
  Block,
  /// The same, over all axes.
  FlatBlock,
  /// The threads of the launch.
  Grid,
  /// The blocks of the launch.
  Blocks,
  /// The threads of a block, or of the launch, that share out one range.
  BlockRange,
  GridRange,
  /// One dimension of a range that the launch covers just once. Its operands
  /// are the bounds.
  Dimension,
  Other,
};
constexpr unsigned UnknownAxis = 3;
/// The Ref of a LaunchSize among Other that counts a ThirdPart's elements.
enum ElementCount : uint8_t { InThread = 4, InBlock = 8, InGrid = 12 };
inline unsigned axisOf(uint64_t Ref) { return Ref & UnknownAxis; }

/// How the indices of an Element lead to its address.
enum class Indexing : uint8_t {
  /// A pointer's. Ref is the size of what it points to, or 0 if not known.
  Plain,
  // The others are a buffer handle's, and Ref holds an ElementShape.
  FirstFastest,
  LastFastest,
  Unknown,
};

struct ElementShape {
  uint16_t Bytes = 0;
  /// Of the last dimensions, the very last first; 0 if it is set at run time.
  uint16_t Extents[3] = {};
};

/// What else a Fill or a Copy orders.
enum class Ordering : uint8_t {
  /// Nothing: the thread that comes by does the work.
  None,
  /// Nothing: it takes its turn in a queue that the code names.
  Queued,
  /// The work of other queues, which waits for the default one and is waited
  /// for.
  DefaultQueue,
  /// All work, and the host.
  Fence,
};

/// What a Release undoes.
enum class Releasing : uint8_t {
  /// An allocation of bytes, that yields the address.
  Bytes,
  /// One that stores the address, and yields a status.
  WithStatus,
  Object,
  /// An object, whose class decides at run time how it is freed.
  VirtualObject,
  Array,
  /// A class, or the program, has its own function for it.
  Custom,
};

/// How a Label is written.
enum class LabelForm : uint8_t {
  Literal,
  String,
  Pointer,
  /// It is the first of a list of the buffer's properties.
  Property,
};

enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Min,
  Max,
  Negate,
  Not,
  Complement,
};

inline bool isOrdering(Operator O) {
  return O >= Operator::Less && O <= Operator::GreaterEqual;
}
inline bool isComparison(Operator O) {
  return O >= Operator::Less && O <= Operator::NotEqual;
}

/// How a constant is written.
enum class Spelling : uint8_t {
  /// With numbers and operators alone, so that it means the same anywhere.
  Literal,
  /// As an enumerator, which is in reach wherever its type is.
  Enumerator,
  Expression,
};

enum class BlockKind : uint8_t {
  Plain,
  /// The body of a `try`.
  Guarded,
  /// A launch by a function that the configuration names, and kerf does not
  /// read.
  Wrapped,
  /// A launch that runs whenever the task which it makes is enqueued.
  Task,
};

enum class CallKind : uint8_t { Direct, Indirect, Virtual };

enum class LoopKind : uint8_t {
  Plain,
  /// The user asked for unrolling.
  Unrolled,
  /// Tests its condition after the body.
  TestsLast,
  /// Stands for a dialect's range; its condition is not spelled out.
  Range,
};

/// What opaque code may do.
enum class Effect : uint8_t {
  /// Use all memory that code beyond the function can reach, call back, throw,
  /// and write through and keep every pointer that is not ReadOnly.
  Any,
  /// Use only what its operands lead to, and write through those that are not
  /// ReadOnly.
  Operands,
  /// Block until a Stream, a device or other threads have got somewhere.
  Wait,
  /// Run its operand when the scope around it is left. Without one, destroy the
  /// temporaries of that scope.
  Deferred,
  /// Nothing: it computes a value from its operands.
  None,
  /// Nothing to the program's data, but it must still run.
  Unrelated,
  /// Print its operands.
  Print,
  /// End the thread or the program, or throw.
  Trap,
  /// Test a number for being finite; Ref is the likely outcome.
  TestFinite,
  /// Load code at run time.
  LoadCode,
  /// As Any: it launches a prefix sum.
  Scan,
  /// As Any, and it runs or puts off work on buffers that it is not given.
  Replay,
};

/// What else opaque code may do, as a set of bits in its Ref.
enum CallTrait : uint16_t {
  /// Use its operands again later, or hand them back.
  Keeps = 1,
  Throws = 2,
  RunsExitHandlers = 4,
  AddsExitHandler = 8,
  /// Yield a block that `free` takes.
  ReturnsBlock = 16,
  MakesStream = 32,
  /// Let a device use the host's memory directly.
  PinsMemory = 64,
  /// Capture launches in a graph, or run or change one.
  UsesGraph = 128,
  /// Give any launch other arguments.
  RebindsLaunches = 256,
  /// Have code run when the program aborts, or an exception finds no handler.
  AddsAbortHandler = 512,
  // These two describe a program, not a call.
  CatchesExceptions = 1024,
  /// Queue a launch, a copy or a fill in another stream than the default.
  NamesStream = 2048,
};

/// What a library's opaque call is for. It stands in Ref, above the CallTraits.
enum class Purpose : uint8_t {
  Other,
  /// It works within its thread, and does not ask where that runs.
  Local,
  /// The lanes of a warp make it together.
  Collective,
  MemoryFence,
  /// The host waits for all queued work, for one queue, or for an event.
  DeviceWait,
  QueueWait,
  EventWait,
  /// It reads the host's clock.
  Clock,
  /// It tells whether earlier work has failed.
  ErrorQuery,
  /// It puts a mark into a queue or a profile, or asks what no work changes.
  Bookkeeping,
  /// It asks or changes what a device's work bears on.
  DeviceState,
};
constexpr unsigned PurposeShift = 16;

/// Which function of <cmath> an opaque call with Effect::None is. It stands in
/// the lowest byte of Ref.
enum class Math : uint8_t {
  None,
  /// Those that never round: magnitudes, extremes and whole parts.
  Abs,
  Exact,
  Sqrt,
  Pow,
  Exp,
  Log,
  /// Sine, cosine and tangent.
  Circular,
  Other,
};

/// Where a buffer or variable lives.
enum class Memory : uint8_t { Ordinary, Device, Shared, DynamicShared };

} // namespace kerf

#endif // KERF_LIB_DIALECT_VOCABULARY_H
