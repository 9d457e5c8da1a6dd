// The words that every dialect is translated to, and that analyses read.

#ifndef KERF_LIB_DIALECT_VOCABULARY_H
#define KERF_LIB_DIALECT_VOCABULARY_H

#include <cstdint>

namespace kerf {

/// Operands are listed in order; those in brackets may be absent.
enum class Op : uint8_t {
  // Statements.
  Block,    // statement...; as an expression, it yields the last one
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
  ThreadIndex, // differs among the threads of a block; Ref tells which one
  BlockIndex,  // the same in all threads of a block
  LaunchSize,  // the same in all threads
  WarpSize,    //
  Barrier,     //
  Allocate,    // [number of elements or bytes]; raw bytes hold no value yet
  Extent,      // buffer
  Atomic,      // address, operand...
  Copy,        // to, from, [bytes]
  Fill,        // to, value, [bytes]
  Expect,      // condition; Ref is its likely value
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
  /// Write through, and keep, every pointer that is not ReadOnly.
  Any,
  /// Nothing: it computes a value from its operands.
  None,
  /// Nothing to the program's data, but it must still run.
  Unrelated,
  /// Print its operands.
  Print,
  /// End the thread or the program.
  Trap,
  /// Test a number for being finite; Ref is the likely outcome.
  TestFinite,
  /// Load code at run time.
  LoadCode,
};

/// Where a buffer or variable lives.
enum class Memory : uint8_t { Ordinary, Device, Shared, DynamicShared };

} // namespace kerf

#endif // KERF_LIB_DIALECT_VOCABULARY_H
