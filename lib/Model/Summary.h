// What kerf keeps of one job once its AST is gone: plain data that can be sent
// between processes, and linked with the summaries of other jobs.

#ifndef KERF_LIB_MODEL_SUMMARY_H
#define KERF_LIB_MODEL_SUMMARY_H

#include "lib/Model/Node.h"

namespace kerf {

enum class Storage : uint8_t { Local, Parameter, Static, Field };

/// A variable, parameter or field.
struct Variable {
  enum Flag : uint32_t {
    Const = 1,
    Constexpr = 2,
    Reference = 4,
    /// One of the parameters that a pack expands to.
    Pack = 8,
    External = 16,
    /// Declared here, and defined elsewhere.
    Undefined = 32,
    /// Its declaration declares nothing else, and no macro spells its name.
    StandsAlone = 64,
    /// Mutable, volatile or a bit-field: what is stored is not what is read.
    Unstable = 128,
    /// The field that stands for a base class.
    Base = 256,
    /// A base class whose code may reach the object that derives from it.
    ExposesOwner = 512,
    /// A field of a class whose destructor may write through it.
    SeenByDestructor = 1024,
    /// A static member, an init-capture, or a field of a local or unnamed
    /// class.
    Nested = 2048,
    Enumeration = 4096,
    /// Declared with `auto`.
    Deduced = 8192,
    /// A field that any code can name, as Qualifier and Name.
    Public = 16384,
    Redeclared = 32768,
    /// A field of a library's struct.
    InLibrary = 65536,
    /// A const number, or array of them, whose value is a constant expression.
    CouldBeConstexpr = 131072,
    InConstantMemory = 262144,
    BitField = 524288,
    Restrict = 1048576,
    /// It is a buffer's handle, or a reference to one.
    Handle = 2097152,
  };
  static constexpr uint64_t UnknownLength = UINT64_MAX;

  Id Symbol = 0;
  /// What a file that only declares it calls it.
  Id LinkName = 0;
  /// The function of a local or parameter; the TypeId of a field's class.
  Id Owner = 0;
  std::string Name;
  /// The enclosing namespaces and classes, each followed by "::".
  std::string Qualifier;
  /// How its number type, or that of its elements, is spelled at file scope.
  std::string TypeName;
  TypeId Type = 0;
  Scalar Repr = Scalar::None;
  Storage Kind = Storage::Local;
  Memory Space = Memory::Ordinary;
  uint32_t Flags = 0;
  /// The number of elements in all dimensions; 0 unless it is an array.
  uint64_t Length = 0;
  /// The size of the whole variable; 0 where it is not known.
  uint64_t Bytes = 0;
  /// Of a field, in bytes.
  uint64_t Offset = 0;
  Span NameText;
  /// From its first specifier to the end of its initialiser, if any.
  Span Text;
  Span TypeText;
  /// Where the declarator ends and an initialiser would begin.
  uint32_t DeclaratorEnd = 0;

  bool has(Flag F) const { return (Flags & F) != 0; }
  /// Whether no code can change it, or anything through it.
  bool isConstant() const {
    return has(Constexpr) || (has(Const) && isNumber(Repr));
  }
};

/// The compilations that a body was seen in, as a set of bits.
enum Target : uint8_t { CudaDevice = 1, CudaHost = 2, Cpu = 4 };

/// One body of a function. Where two sides or two configurations read it
/// differently, there is one Function for each, with the same Symbol.
struct Function {
  enum Flag : uint32_t {
    /// A kernel whether or not a launch of it is seen.
    Kernel = 1,
    NoInline = 2,
    Cold = 4,
    External = 8,
    Main = 16,
    Method = 32,
    Constructor = 64,
    Lambda = 128,
    /// Gives a variable of static storage its initial value.
    Initializer = 256,
    /// Jumps into or around the nesting that its nodes show.
    Unstructured = 512,
    /// Its AST is incomplete, so that nothing is known of what it does.
    Damaged = 1024,
    Virtual = 2048,
    /// Inline or a template: each file that calls it has the body.
    Inline = 4096,
    Instantiated = 8192,
    /// The compiler calls it where no node shows, as for a destructor.
    CalledImplicitly = 16384,
    /// Device code may call it, and for the second, nothing else.
    ForDevice = 32768,
    OnlyForDevice = 65536,
    /// A class's own way to free its objects.
    Deallocator = 131072,
    /// It has a `try`, or calls `setjmp`.
    Catches = 262144,
  };

  /// Names the definition, wherever it stands.
  Id Symbol = 0;
  /// What a file that only declares it calls it. Two programs may define one
  /// link name differently.
  Id LinkName = 0;
  /// For a lambda, the Ref of the Closure node that makes it.
  Id Closure = 0;
  /// For the kernel of a wrapper, the function that it is there to run.
  Id Work = 0;
  /// What a message calls it as a kernel, where its Name would not do.
  std::string Title;
  /// The one literal label under which the lambda, or its Work, is launched.
  std::string Label;
  std::string Name;
  /// The namespaces and classes around Name, each followed by "::".
  std::string Qualifier;
  uint32_t Flags = 0;
  uint8_t Targets = 0;
  Span NameText;
  /// `this` comes first, in a method.
  std::vector<Id> Parameters;
  /// The link names of the methods that it overrides.
  std::vector<Id> Overrides;
  /// Its parameters and automatic variables.
  std::vector<Variable> Variables;
  std::vector<Node> Nodes;
  /// Where a macro's body spells a node.
  std::vector<Span> MacroSpellings;
  /// Filled in by the linker: the jobs that have this body.
  std::vector<unsigned> Jobs;
  /// The first of them that compiles it for a GPU.
  std::optional<unsigned> GpuJob;

  bool has(Flag F) const { return (Flags & F) != 0; }
  const Node &body() const { return Nodes.front(); }
  /// The position in Parameters of the first one that the source declares.
  unsigned firstDeclaredParameter() const { return has(Method) ? 1 : 0; }
};

/// Text that holds an attribute, and what it would be without.
struct Removal {
  Span Text;
  std::string Remainder;
};

/// A noinline attribute, on one declaration.
struct AttributeText {
  /// What is written at the declaration: the attribute, or a macro's use.
  Span Use;
  /// At Use. Empty where the macro cannot be written out there.
  Removal AtUse;
  /// In the user's macro that spells the attribute, if one does.
  Removal InMacro;
};

/// One declaration of a function, as far as an edit needs it.
struct Declaration {
  enum Flag : uint8_t {
    /// Another overload might be chosen for a call with an argument fewer.
    HasShorterOverload = 1,
    /// A template parameter can be put in front of any that it has.
    CanBeTemplate = 2,
  };

  /// The function's symbol, or its link name where no definition is in sight.
  Id Declares = 0;
  std::string Name;
  uint8_t Flags = 0;
  Span NameText;
  /// From its first specifier to its name.
  Span Head;
  /// Its first template parameter, if it has one.
  Span FirstTemplateParameter;
  /// Each with its default argument. Empty spans where a macro spells them.
  std::vector<Span> Parameters;
  std::vector<AttributeText> NoInline;

  bool has(Flag F) const { return (Flags & F) != 0; }
};

struct Record {
  TypeId Type = 0;
  uint64_t Bytes = 0;
  uint64_t Alignment = 0;
  /// With its namespaces and classes.
  std::string Name;
  Span NameText;
  /// A trivially copyable struct of the user's, with no base, bit-field or
  /// template parameter.
  bool IsPlain = false;
  std::vector<Variable> Fields;
};

/// A function that a library calls, with arguments that kerf does not see, or a
/// variable that it names.
struct Callback {
  Id LinkName = 0;
  bool AsKernel = false;
};

struct MacroUse {
  /// The macro's name where it is used.
  Span Use;
  /// The macro's definition, from its name on; empty if no file has it.
  Span Definition;
  /// False if the name at Use is that of a macro whose body uses this one.
  bool IsWritten = false;

  auto operator<=>(const MacroUse &) const = default;
};

struct FileSummary {
  std::string Path;
  uint64_t Hash = 0;
  /// The directive that first brings it in; empty for the main file.
  Span IncludedAt;
  /// The conditional branches that no side took.
  std::vector<Span> Unseen;
};

/// The text that two sorted lists of disjoint spans of one file share.
inline std::vector<Span> intersect(ArrayRef<Span> A, ArrayRef<Span> B) {
  std::vector<Span> Common;
  while (!A.empty() && !B.empty()) {
    const uint32_t Begin = std::max(A.front().Begin, B.front().Begin);
    const uint32_t End = std::min(A.front().End, B.front().End);
    if (Begin < End)
      Common.push_back({A.front().File, Begin, End});
    (A.front().End < B.front().End ? A : B).consume_front();
  }
  return Common;
}

struct Summary {
  std::vector<FileSummary> Files;
  std::vector<Function> Functions;
  std::vector<Variable> Statics;
  std::vector<Record> Records;
  std::vector<Declaration> Declarations;
  std::vector<Callback> Callbacks;
  std::vector<MacroUse> MacroUses;
  /// The records whose size or layout the code asks for.
  std::vector<TypeId> MeasuredRecords;
  /// The records whose arrays are cast to another type, or given to a library.
  std::vector<TypeId> PinnedRecords;
  /// The identifiers in code that an error damaged.
  std::vector<std::string> DamagedNames;
};

} // namespace kerf

#endif // KERF_LIB_MODEL_SUMMARY_H
