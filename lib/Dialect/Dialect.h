// A dialect tells what one library's calls mean, in the shared vocabulary.
// Nothing beyond this folder knows a library's names.

#ifndef KERF_LIB_DIALECT_DIALECT_H
#define KERF_LIB_DIALECT_DIALECT_H

#include "lib/Dialect/Contracts.h"
#include "lib/Dialect/Queues.h"
#include "clang/AST/ExprCXX.h"
#include <variant>

namespace kerf {

using ExprList = SmallVector<const clang::Expr *, 4>;
using FunctionList = SmallVector<const clang::FunctionDecl *, 1>;

/// What an Op::Queue is made of.
struct NamedQueue {
  QueueForm Form;
  clang::QualType Type;
  clang::SourceRange Text;
  const clang::VarDecl *Variable = nullptr;

  static NamedQueue at(QueueForm Form, const clang::Expr &E);
};

/// An expression that is one word of the vocabulary.
struct Primitive {
  Op Kind = Op::Opaque;
  uint8_t Detail = 0;
  uint64_t Ref = 0;
  /// Taken by value, however the library takes them.
  ExprList Operands;
  /// Passed as to any library call, after the operands.
  ExprList Arguments;
  /// The one operand that stands for its own address, if any.
  const clang::Expr *ByAddress = nullptr;
  /// A kernel that it only asks about.
  const clang::Expr *Subject = nullptr;
  /// A pointer to where the result is stored, in place of being returned.
  const clang::Expr *StoredThrough = nullptr;
  /// The label of a buffer that is set to zero as it is allocated.
  const clang::Expr *ZeroedUnder = nullptr;
  LabelForm Form = LabelForm::Literal;
  /// The queue that it takes its turn in, unless that is the default one.
  const clang::Expr *Stream = nullptr;
  /// That of the task among its operands.
  std::optional<NamedQueue> Queue;
  /// As the flags of a Node.
  bool InBytes = false;
  bool OnHost = false;
  bool ReadOnly = false;

  static Primitive of(Op Kind, ExprList Operands = {}, uint64_t Ref = 0) {
    return {.Kind = Kind, .Ref = Ref, .Operands = std::move(Operands)};
  }
  static Primitive of(Effect E, ExprList Operands = {}) {
    return {.Detail = static_cast<uint8_t>(E), .Operands = std::move(Operands)};
  }
  static Primitive of(Math Function, ExprList Operands) {
    Primitive Call = of(Effect::None, std::move(Operands));
    Call.Ref = static_cast<uint8_t>(Function);
    return Call;
  }
  static Primitive of(Operator O, ExprList Operands) {
    return {.Kind = Op::Binary,
            .Detail = static_cast<uint8_t>(O),
            .Operands = std::move(Operands)};
  }
  static Primitive allocate(Memory Space, ExprList Size = {}) {
    return {.Kind = Op::Allocate,
            .Detail = static_cast<uint8_t>(Space),
            .Operands = std::move(Size)};
  }
  /// A ThreadIndex, BlockIndex or LaunchSize.
  static Primitive geometry(Op Kind, Among Scope, uint64_t Axis = 0) {
    return {.Kind = Kind, .Detail = static_cast<uint8_t>(Scope), .Ref = Axis};
  }
  template <typename Enum> Primitive with(Enum Value) && {
    Detail = static_cast<uint8_t>(Value);
    return std::move(*this);
  }
  Primitive inBytes() && {
    InBytes = true;
    return std::move(*this);
  }
};

/// An expression that is its operand under another name or type.
struct SameAs {
  const clang::Expr *Operand;
  /// Arguments that have no bearing on it.
  ExprList Others;
};

/// The indices that a set of threads shares out. Among::Block, Grid and Blocks
/// mean those along Axis alone, and Among::Other that each thread runs through
/// all. A null Begin is 0, and a null End is not known.
struct IndexRange {
  const clang::Expr *Begin = nullptr;
  const clang::Expr *End = nullptr;
  Among SharedBy = Among::GridRange;
  unsigned Axis = 0;
};

/// An object that holds a range, or the blocks of a launch and their threads.
struct Shape {
  /// A null First is 0, and a null Second is not known.
  const clang::Expr *First = nullptr;
  const clang::Expr *Second = nullptr;
  ExprList Others;
  const clang::Expr *Third = nullptr;
};

/// A call that has the library run the user's code.
struct Dispatch {
  enum class Mode : uint8_t {
    /// As a kernel, from the host.
    Launch,
    /// In the threads of the running kernel.
    Nested,
    /// In one of them.
    SingleThread,
  };

  Mode How = Mode::Launch;
  /// A kernel function, or the object whose Bodies are run.
  const clang::Expr *Callee = nullptr;
  FunctionList Bodies;
  /// If set, a body's first integer parameter runs over it.
  std::optional<IndexRange> Range;
  /// Or else each of its integer parameters runs over one of these.
  SmallVector<IndexRange, 0> Dimensions;
  /// An object that was made as a Shape: Range's bounds if that is set, and
  /// else the launch's blocks and threads.
  const clang::Expr *Shaped = nullptr;
  /// The string that names a launch.
  const clang::Expr *Label = nullptr;
  /// Known only for a launch that does nothing but run its Bodies.
  std::optional<NamedQueue> Queue;
  /// The axis of each of the bodies' integer parameters, as far as known.
  /// Neighbouring threads differ along axis 0.
  SmallVector<uint8_t, 4> Axes;
  /// Their last parameter tells the last pass of a scan.
  bool IsScan = false;
  bool OnHost = false;
  BlockKind Kind = BlockKind::Plain;
  /// What the user passes to the last parameters. The library supplies the
  /// ones before them.
  ExprList Arguments;
  /// Each of Arguments is the address of the value that is passed.
  bool ArgumentsByAddress = false;
  /// The call's other arguments, which the library may do anything with.
  ExprList Others;
  /// The other functors that the same kernel runs, in an order that is not
  /// known.
  std::vector<Dispatch> Further;
};

/// Holds in one thread of a block.
struct IsFirstThread {};

/// A struct whose first fields are these values.
struct Gathered {
  ExprList Values;
};

/// A container that owns so many zeroed elements of the device's. Its FirstPart
/// points to them, and its SecondPart is the count.
struct ZeroedContainer {
  const clang::Expr *Count;
  uint64_t ElementBytes;
};

struct PartOf {
  const clang::Expr *Container;
  ShapePart Part;
};

using Meaning =
    std::variant<Primitive, SameAs, Dispatch, IndexRange, IsFirstThread,
                 Gathered, Shape, ZeroedContainer, PartOf>;

/// A call or construction of something that a library declares.
struct LibraryCall {
  const clang::Expr &Whole;
  const clang::FunctionDecl &Callee;
  /// Empty for an operator or a constructor.
  StringRef Name;
  /// The object of a member call, before any conversion to a base.
  const clang::Expr *Object;
  /// Without the object, and without the trailing defaults.
  ExprList Arguments;
  Contract Terms;
};

struct Dialect {
  /// The outermost namespaces of the library. "" is the global one.
  ArrayRef<StringRef> Namespaces;
  std::optional<Meaning> (*Call)(const LibraryCall &);
  /// What a use of one of its variables means.
  std::optional<Meaning> (*Use)(const clang::VarDecl &) = nullptr;
  /// Whether objects of the class act as pointers to a buffer's elements.
  bool (*IsHandle)(const clang::CXXRecordDecl &) = nullptr;
  /// Its kernels only run a functor that the user hands them.
  bool RunsFunctors = false;
};

Dialect standardDialect();
Dialect cudaDialect();
Dialect hipDialect();
Dialect kokkosDialect();
Dialect alpakaDialect();
Dialect rajaDialect();
Dialect amrexDialect();

/// Whether \p D belongs to a library: the compiler or a system header declares
/// it, and the user's files do not define it.
bool isLibraryDecl(const clang::Decl &D);
bool isBufferHandle(clang::QualType Type);
/// Whether the function is a kernel, launched or not.
bool isKernel(const clang::FunctionDecl &F);
/// The sides that may run the function.
bool isForDevice(const clang::FunctionDecl &F);
bool isForHost(const clang::FunctionDecl &F);
Memory memoryOf(const clang::VarDecl &V);
bool isInConstantMemory(const clang::VarDecl &V);
/// Which way a call copies between the host and a device's variable.
enum class SymbolCopy : uint8_t { None, To, ToAsync, From };
SymbolCopy symbolCopyOf(const clang::FunctionDecl &F);
/// What a call does with the attributes of a kernel that it does not run.
enum class KernelQuery : uint8_t { None, Asks, Sets };
KernelQuery kernelQueryOf(const clang::FunctionDecl &F);
/// Whether it gives all of a device's variables their initial values again.
bool resetsDevice(const clang::FunctionDecl &F);
std::optional<Meaning> meaningOf(const clang::Expr &E);
/// A library's call that has no meaning of its own, as opaque code.
Primitive opaqueCallOf(const clang::Expr &Call);

} // namespace kerf

#endif // KERF_LIB_DIALECT_DIALECT_H
