// What one job says about the values that could reach the arrays, and what must
// be edited or refused if they do. Only the whole program can tell whether they
// do, so each edit carries its condition.

#ifndef KERF_PASSES_LAYOUT_SURVEYEDFLOWS_H
#define KERF_PASSES_LAYOUT_SURVEYEDFLOWS_H

#include "lib/Model/Bytes.h"
#include "lib/Model/Hash.h"
#include "lib/Refactor/Survey/Rewrite.h"

namespace kerf::layout {

// A node is a declaration or an expression whose type would change. Hashes are
// odd, which leaves the even numbers for these.

/// A lone object, or memory that keeps its layout.
constexpr Id Lone = 2;
/// Whatever is passed by const reference through a pointer to a function.
constexpr Id PassedIndirectly = 4;
/// Counts of bytes: one of whole elements, and one that may not be.
constexpr Id WholeCount = 6;
constexpr Id AnyCount = 8;

/// Changes whenever anything does.
constexpr Id Anything = 1;

/// A bit for each field; the last stands for all further ones.
using FieldSet = uint64_t;
constexpr FieldSet AllFields = ~FieldSet(0);
constexpr FieldSet fieldBit(unsigned Index) {
  return FieldSet(1) << std::min(Index, 63U);
}

enum class Trait : uint8_t {
  // What a survey marks.

  /// It owns an array.
  Storage,
  /// A reference that can bind to a copy of the element, as a parameter.
  Copyable,
  /// The same, where the signature cannot change.
  MustCopy,
  /// What reaches it is kept past the call, or is told apart by its address.
  Keeps,
  /// The result of a member function of the element. Callers map it back.
  MemberResult,
  /// It is indexed or offset. The solution adds all that flows into it.
  Walked,
  /// Takes the new layout only if it is walked: the address of one number.
  Optional,
  /// It is a function with a body.
  Defined,
  /// Holds memory that the host cannot touch.
  OnDevice,
  /// It is handed to `delete[]`, so all that flows into it has one layout.
  Deleted,
  /// A function template that has instances for other types too.
  Shared,
  /// An array that must stay as it is.
  Fixed,
  /// A parameter that gains by travelling in another type: a reference whose
  /// function is called from a file which lacks its body, or a kernel's
  /// restricted pointer.
  Packable,
  /// One whose type must be exactly a reference's or a view's.
  Exact,

  // What the solution adds.

  /// It reaches arrays in the new layout, so its type changes.
  Laned,
  /// It reaches lone objects, or arrays in the old layout.
  Plain,
  /// It reaches lone objects too, so its layout is known only at run time.
  Mixed,
  /// A parameter that is handed copies of elements.
  Copied,
  /// One that is, although its function could tell.
  Spoiled,
  /// A count of bytes that may cut through an element.
  Cuts,
  /// Of no node: --convert-at-boundaries was given.
  Converting,
};

struct Term {
  Id Node = 0;
  Trait Has = Trait::Laned;
  bool Holds = true;

  Term operator!() const { return {Node, Has, !Holds}; }
};

inline Term laned(Id Node) { return {Node, Trait::Laned}; }
inline Term mixed(Id Node) { return {Node, Trait::Mixed}; }

/// All of its terms hold.
using Condition = std::vector<Term>;

/// A parameter that becomes an element_argument or a restrict_view.
inline Condition packed(Id Node) {
  return {laned(Node),
          !mixed(Node),
          {Node, Trait::Packable},
          !Term{Node, Trait::Exact}};
}

struct Flow {
  enum Form : uint8_t {
    /// What the first reaches, the second reaches.
    Into,
    /// The same for a reference, whose other sources are not drawn along.
    Refers,
    /// They have one type.
    Same,
    /// Contents pass between them. They need not have one layout, but copies
    /// are faster if they do.
    Copies,
  };
  Id From = 0;
  Id To = 0;
  Form Kind = Into;
};

struct Access {
  Id Function = 0;
  Id Node = 0;
  FieldSet Reads = 0;
  FieldSet Writes = 0;
  /// If set, the fields are those that are used through this parameter.
  Id Through = 0;
};

/// A caller and its callee; a parameter and its function.
struct Pair {
  Id First = 0;
  Id Second = 0;
};

/// The callee that stands for locks and barriers.
constexpr Id Synchronisation = 10;

/// A field's address, or a reference to it, is taken.
struct Exposure {
  static constexpr uint32_t AnyField = ~uint32_t(0);
  Id Address = 0;
  Id Element = 0;
  uint32_t Field = 0;
  /// Bytes from the address to the end of the field; of what it points to.
  uint64_t Room = 0;
  uint64_t Size = 0;
  /// The field is an array or a struct.
  bool IsAggregate = false;
  /// It is a field of the array's first element.
  bool IsAtStart = false;
  Span Where;
};

/// How many bytes are reached from an address.
struct Reach {
  static constexpr uint64_t Unknown = ~uint64_t(0);
  Id Address = 0;
  uint64_t Bytes = 0;
  /// If set, this holds only if that function has no body.
  Id Unless = 0;
  Span Where;
};

/// `Count` may cut an element if both factors may.
struct CountRule {
  Id Count = 0;
  Id First = 0;
  Id Second = 0;
};

struct Site {
  /// Nothing, if no one place spells it.
  Span Text;
  /// For messages. If `InMacro`, the use of the macro whose body has the text.
  Span Near;
  bool InMacro = false;
};

/// Stands in new text for the layout of the change's node.
constexpr char LayoutMark = '\1';

struct Change {
  enum Form : uint8_t { Replace, Wrap };
  Form Kind = Replace;
  Site Where;
  /// A replacement has only the first.
  std::string Before;
  std::string After;
  /// Its first term names the node.
  Condition When;
};

/// A `*`, `&` or `[N]` of a declarator that moves into its type's name.
struct Respelling {
  enum Form : uint8_t {
    View,
    Reference,
    Array,
    Vector,
    DeducedReference,
    Deduced
  };
  Form Kind = View;
  Site Base;
  Site Operator;
  bool IsConst = false;
  bool IsRestricted = false;
  /// Of a declarator that stands in parentheses only because of the operator.
  Span Parentheses;
  Id Node = 0;
  /// Of an array, if it is known.
  uint64_t Length = 0;
};

/// One of the declarators that may share a type's name.
struct Declarator {
  Span Base;
  /// From the start of the whole declaration to the end of this declarator.
  Span Text;
  bool CanSplit = true;
  auto operator<=>(const Declarator &) const = default;
};

/// One declaration of a function template.
struct TemplateText {
  Id Template = 0;
  Span Text;
};

using Objection = ObjectionIf<Condition>;

/// Something that the lines around the struct must provide.
struct Need {
  enum Form : uint8_t { Header, Method, WholeField };
  Form Kind = Header;
  std::string Name;
  Span Where;
  Term When;
};

struct Field {
  std::string Name;
  /// Of a struct in `Structs` that the field has as its type, or 0.
  uint32_t Nested = 0;
};

struct Struct {
  /// As it is named at `End`.
  std::string Name;
  /// From the start of the declaration to its last token before the semicolon.
  Span Text;
  Span ClosingBrace;
  Span LastField;
  std::vector<Field> Fields;
  /// Its fields cannot be listed from outside.
  bool ListsInside = false;
  bool EndsPrivate = false;
  /// The runtime knows its fields already.
  bool IsListed = false;
};

/// What an index into a flat array, or a View's extent, says about its rows.
struct RowLength {
  Id Node = 0;
  /// 0 if only the whole program can tell the value of `Where`.
  uint64_t Length = 0;
  bool IsExtent = false;
  Span Where;
};

/// Stand in new text for the length of a row, and for the lanes alone.
constexpr char RowMark = '\2';
constexpr char LanesMark = '\3';

struct SurveyResult {
  std::vector<Flow> Flows;
  std::vector<Term> Marks;
  std::vector<Access> Accesses;
  std::vector<Pair> Calls;
  std::vector<Pair> Parameters;
  std::vector<Flow> AddressFlows;
  std::vector<Exposure> Exposures;
  std::vector<Reach> Reaches;
  std::vector<CountRule> Counts;
  std::vector<RowLength> Rows;

  std::vector<Change> Changes;
  std::vector<Respelling> Respellings;
  std::vector<Declarator> Declarators;
  /// Types in templates, where an instance has another type than the element.
  std::vector<Span> SharedTypes;
  std::vector<TemplateText> Templates;
  std::vector<Objection> Objections;
  std::vector<Need> Needs;
  /// The OpenMP clauses that were read.
  std::vector<Span> Clauses;
  /// The element first, and then the structs in it.
  std::vector<Struct> Structs;
};

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_SURVEYEDFLOWS_H
