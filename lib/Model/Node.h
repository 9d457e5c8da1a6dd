// The one small form that every function is lowered to: a tree of nodes, stored
// in pre-order, in a vocabulary that no dialect shows through.
//
// References are pointers, base classes are fields, a buffer handle is a
// pointer to its elements, and a lambda's body names the variables that it
// captures directly. Parallel ranges are ordinary loops with a thread-dependent
// start, and a single-thread region is a branch on the thread's index.

#ifndef KERF_LIB_MODEL_NODE_H
#define KERF_LIB_MODEL_NODE_H

#include "lib/Dialect/Vocabulary.h"
#include "llvm/ADT/iterator.h"
#include "llvm/ADT/iterator_range.h"
#include <compare>

namespace kerf {

/// Names a function, variable or field alike in every file. Never 0.
using Id = uint64_t;
/// Names a type, less its qualifiers and array bounds.
using TypeId = uint32_t;
/// Counts from 1 in the table of files.
using FileId = uint32_t;

struct Span {
  FileId File = 0;
  uint32_t Begin = 0;
  uint32_t End = 0;

  explicit operator bool() const { return File != 0; }
  bool contains(Span Other) const {
    return File == Other.File && Begin <= Other.Begin && Other.End <= End;
  }
  Span start() const { return {File, Begin, Begin}; }
  Span end() const { return {File, End, End}; }
  auto operator<=>(const Span &) const = default;
};

enum class Scalar : uint8_t {
  None,
  Record,
  Pointer,
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float,
  Double,
};

inline bool isInteger(Scalar S) {
  return S >= Scalar::Bool && S <= Scalar::UInt64;
}
inline bool isSigned(Scalar S) {
  return S >= Scalar::Int8 && S <= Scalar::Int64;
}
inline bool isFloating(Scalar S) { return S >= Scalar::Float; }
inline bool isNumber(Scalar S) { return S >= Scalar::Bool; }
unsigned bitWidth(Scalar S);

struct Node {
  enum Flag : uint8_t {
    /// Text is not exactly this node, but the macro use that it comes from.
    InMacro = 1,
    /// Nothing in the source spells this node here.
    Implicit = 2,
    /// A pointer operand that the callee does not write through, or an Element
    /// that is loaded through the cache for read-only device memory.
    ReadOnly = 4,
    /// An Assign that gives a field its first value, in a constructor, or an
    /// Allocate that sets trivial elements to zero.
    Initializes = 8,
    /// An Update that yields the old value.
    Postfix = 16,
    /// A Load of volatile memory.
    Volatile = 32,
    /// A Copy, Fill or Allocate whose size counts bytes. Such a Copy without a
    /// size copies as many as its source holds.
    InBytes = 64,
    /// A Launch that runs on the CPU, whatever the file is compiled for, or an
    /// Allocate of a device's memory that the host can reach too.
    OnHost = 128,
  };

  Op Kind = Op::Block;
  /// An Operator, or another of the vocabulary's enumerations, by Kind.
  uint8_t Detail = 0;
  Scalar Repr = Scalar::None;
  uint8_t Flags = 0;
  /// The nodes in this subtree, itself included.
  uint32_t Size = 1;
  /// For a size in bytes and for pointer arithmetic, the bytes of one element,
  /// where known.
  uint64_t Ref = 0;
  /// For pointer arithmetic, a Copy and a Fill, the type that is pointed to.
  TypeId Type = 0;
  Span Text;
  /// The distance back to the parent; 0 at the root.
  uint32_t Up = 0;
  /// Counts from 1 in Function::MacroSpellings, if a macro's body spells this.
  uint32_t MacroSpelling = 0;

  class ChildIterator
      : public llvm::iterator_facade_base<
            ChildIterator, std::forward_iterator_tag, const Node> {
  public:
    explicit ChildIterator(const Node *At = nullptr) : At(At) {}
    const Node &operator*() const { return *At; }
    bool operator==(const ChildIterator &Other) const { return At == Other.At; }
    ChildIterator &operator++() {
      At += At->Size;
      return *this;
    }
    using iterator_facade_base::operator++;

  private:
    const Node *At;
  };

  llvm::iterator_range<ChildIterator> children() const {
    return {ChildIterator(this + 1), ChildIterator(this + Size)};
  }
  /// Null past the last child.
  const Node *findChild(unsigned Index) const;
  const Node &child(unsigned Index) const { return *findChild(Index); }
  const Node &lastChild() const;
  unsigned numChildren() const;
  const Node *parent() const { return Up ? this - Up : nullptr; }
  /// Which child of its parent this is.
  unsigned position() const;
  ArrayRef<Node> subtree() const { return {this, Size}; }
  bool contains(const Node &Other) const {
    return this <= &Other && &Other < this + Size;
  }

  bool is(Op O) const { return Kind == O; }
  bool is(Operator O) const {
    return (is(Op::Unary) || is(Op::Binary) || is(Op::Update)) && op() == O;
  }
  /// Whether it is opaque code that may write through its operands.
  bool writesOperands() const {
    return runsUnseenCode() || is(Effect::Operands);
  }
  /// Whether it may also use memory that no operand leads to.
  bool runsUnseenCode() const {
    return is(Effect::Any) || is(Effect::Scan) || is(Effect::Replay) ||
           is(Effect::LoadCode);
  }
  /// The CallTraits of opaque code.
  uint16_t traits() const;
  bool has(CallTrait T) const { return (traits() & T) != 0; }
  bool is(Purpose P) const {
    return is(Op::Opaque) && !is(Effect::None) &&
           Ref >> PurposeShift == static_cast<uint64_t>(P);
  }
  Math math() const {
    return is(Effect::None) ? static_cast<Math>(Ref & UINT8_MAX) : Math::None;
  }
  bool is(BlockKind K) const {
    return is(Op::Block) && detail<BlockKind>() == K;
  }
  bool is(LoopKind K) const { return is(Op::Loop) && detail<LoopKind>() == K; }
  bool is(Effect E) const { return is(Op::Opaque) && detail<Effect>() == E; }
  bool has(Flag F) const { return (Flags & F) != 0; }
  template <typename Enum> Enum detail() const {
    return static_cast<Enum>(Detail);
  }
  Operator op() const { return detail<Operator>(); }

  bool isPlace() const { return Kind >= Op::Variable && Kind <= Op::Temporary; }
  bool isInvocation() const {
    return is(Op::Call) || is(Op::Launch) || is(Op::Construct);
  }
  /// Whether Text is this node and nothing else, so that it can be edited.
  bool isSpelled() const { return Text && !has(InMacro) && !has(Implicit); }
  /// The size that a Copy or Fill is given; null if it takes whole buffers.
  const Node *count() const;
  /// The queue that an operation names; null for the default one.
  const Node *stream() const;
  /// The operand under any conversions.
  const Node &unconverted() const;
};

/// The parts of a Loop node, by name.
struct LoopParts {
  explicit LoopParts(const Node &Loop)
      : Init(Loop.child(0)), Condition(Loop.child(1)), Step(Loop.child(2)),
        Body(Loop.child(3)) {}

  const Node &Init, &Condition, &Step, &Body;
};

/// The operands of an invocation that are bound to the callee's parameters,
/// `this` first. A Construct passes no `this`.
llvm::iterator_range<Node::ChildIterator> argumentsOf(const Node &Invocation);

} // namespace kerf

#endif // KERF_LIB_MODEL_NODE_H
