// What the child that parses a file tells the plan. A template's instances and
// a file's two sides each give their own facts about the same text.

#ifndef KERF_PASSES_SPECIALIZE_SURVEYEDCODE_H
#define KERF_PASSES_SPECIALIZE_SURVEYEDCODE_H

#include "lib/Model/Bytes.h"
#include "lib/Refactor/Survey/Rewrite.h"

namespace kerf::specialize {

/// If it names a field, it holds only if that is among the exposed ones.
using Objection = ObjectionIf<Id>;

// Functions, and the places that name them.

struct Parameter {
  /// With its default argument.
  Span Text;
  /// Without qualifiers, and without a reference.
  Span Type;
  /// Empty, but in place, if it has none.
  Span Name;
  /// An attribute that only a kernel's parameter may have.
  Span KernelOnly;
  bool IsPack = false;
  bool IsConst = false;
  /// Those of the parameter itself, which its function's type leaves out.
  unsigned Qualifiers = 0;
};

/// A local variable of which all calls share one copy.
struct StaticLocal {
  Span Statement;
  Span Name;
  bool IsOnDevice = false;
  /// Why it cannot move out of the body; may be empty.
  std::string Obstacle;
};

/// One declaration of a function, as it is written.
struct Signature {
  enum Flag : uint16_t {
    /// No other declaration precedes it in the file that is compiled.
    First = 1,
    Kernel = 2,
    Static = 4,
    Inline = 8,
    /// A file without its definition could call it.
    Linked = 16,
    InMainFile = 32,
    SaysStatic = 64,
    /// An explicit specialisation, or a template that has one.
    Specialised = 128,
  };

  Id Function = 0;
  uint16_t Flags = 0;
  std::string Name;
  Span NameText;
  /// Empty, but in place, if there is none.
  Span Qualifier;
  /// From the first specifier to the last token, a semicolon aside.
  Span Text;
  /// What makes it a kernel.
  Span KernelMark;
  Span TemplateHead;
  Span FirstTemplateParameter;
  /// "T" or "Rest..."; empty where one has no name.
  std::vector<std::string> TemplateArguments;
  std::vector<Parameter> Parameters;
  Span Body;
  std::vector<StaticLocal> Statics;
  /// Why it cannot get a template parameter; may be empty.
  std::string Obstacle;

  bool has(Flag F) const { return (Flags & F) != 0; }
};

struct Mention {
  enum Flag : uint8_t {
    Called = 1,
    SeesDefinition = 2,
    InMacroBody = 4,
    /// Template arguments would need the word `template` here.
    NeedsKeyword = 8,
    /// In a template as it is written, where the callee is not yet known.
    Unresolved = 16,
    /// It goes to a call that asks for the kernel's attributes.
    Asked = 32,
  };

  Id Function = 0;
  uint8_t Flags = 0;
  /// Where it is spelled, if that can be edited.
  Span Name;
  Span Where;
  /// The `<` of its explicit template arguments.
  Span Angle;
  /// With its qualifier, its template arguments and any `&`.
  Span Text;
  /// The call that sets an attribute of the kernel, if it can be repeated.
  Span Setter;

  bool has(Flag F) const { return (Flags & F) != 0; }
};

/// What a launch passes for a knob.
struct Argument {
  Span Text;
  /// The type that it converts to, if it has another.
  std::string Cast;
  /// It can be evaluated twice, and ahead of the rest of the launch.
  bool IsPure = false;
  /// It can be evaluated once, ahead of the rest.
  bool CanGoFirst = false;

  bool operator==(const Argument &) const = default;
};

struct Launch {
  /// The kernel, or the class of the functor.
  Id Target = 0;
  /// The launch, or the statement that it serves. Empty within a macro.
  Span Text;
  Span Where;
  /// The kernel's name, or the functor.
  Span Callee;
  /// One for each knob, if the definition is in sight.
  std::vector<Argument> Arguments;
  /// It cannot move into a generic lambda.
  bool ResistsLambda = false;
  /// The functor binds as tightly as a member access.
  bool IsPostfix = false;
  // For a kernel: `<<<`, `>>>`, and how many values stand between them.
  Span Open;
  Span Close;
  unsigned Configured = 0;
  // For a library's macro that takes the kernel, those values and the
  // arguments: its name, and the text between the kernel and the values.
  Span MacroHead;
  Span MacroGap;
  /// Why it cannot become a call; may be empty.
  std::string Obstacle;
};

/// A dispatch that an earlier run wrote.
struct Dispatched {
  Span Text;
  /// The function whose whole body it is, if any.
  Id Function = 0;
  // For each value: the name that it gets, and its `among<...>`.
  std::vector<std::string> Names;
  std::vector<Span> Lists;
};

// How a value gets from a kernel into its helpers.

/// A function that has the value, as a parameter or within one, in `this`, or
/// in a global.
struct Carrier {
  Id Node = 0;
  Id Instance = 0;
  Id Function = 0;
  unsigned Knob = 0;
  /// Set if the value is that whole parameter.
  int Parameter = -1;
  bool IsWritten = false;
  /// The compiler would not bring a constant argument in by itself.
  bool StaysACall = false;
  std::vector<Span> Reads;
};

struct Handover {
  Id From = 0;
  Id Instance = 0;
  Id To = 0;
  /// The callee's name at the call.
  Span Call;
  bool ByReference = false;
};

// How a divisor gets to its divisions.

/// A variable, parameter or field whose type could become a divisor.
struct Holder {
  Id Node = 0;
  Span Name;
  Span Type;
  // For a parameter.
  Id Function = 0;
  int Parameter = -1;
  /// For a field.
  TypeId Record = 0;
  bool IsDependent = false;
  /// Its declaration declares other fields too.
  bool SharesType = false;
};

struct HolderUse {
  enum Kind : uint8_t {
    Divides,
    /// It initialises another holder.
    Flows,
    /// A divisor's conversion to its number gives the same.
    Converts,
    NeedsNumber,
    /// It may change the number in another way than by assignment to a field.
    Writes,
    /// An earlier run made a divisor from it.
    Done,
  };

  Id Node = 0;
  Kind Is = Divides;
  Span Text;
  Span Where;
  /// The size of a division's type, if that is wider than the holder's.
  unsigned WiderBytes = 0;
  Id To = 0;
  Span Call;
};

// Variables outside functions.

struct Global {
  Id Variable = 0;
  Span Where;
  /// Without the semicolon. Empty unless it declares nothing else.
  Span Text;
  Span Type;
  Span Initializer;
  bool IsConst = false;
  bool IsConstexpr = false;
  bool IsExtern = false;
  /// A file that does not declare it could write it.
  bool IsLinked = false;
};

struct GlobalWrite {
  enum Kind : uint8_t { Symbol, SymbolAsync, Bytes, Assignment, Unknown };

  Id Variable = 0;
  Kind How = Unknown;
  Span Where;
  /// The callee, or the whole assignment.
  Span Text;
  /// The `=`.
  Span Operator;
};

// What the request names.

enum class Form : uint8_t { Kernel, Function, Functor, Lambda };
enum class Origin : uint8_t { Parameter, Member, Capture, Global };

/// A knob, as one body has it.
struct Subject {
  Origin From = Origin::Parameter;
  int Parameter = -1;
  /// Root and Path spell it together: "params" and ".n".
  std::string Root;
  std::string Path;
  /// What new names are made from.
  std::string Stem;
  std::string Type;
  /// As C++.
  std::vector<std::string> Values;
  /// Its carrier or its holder.
  Id Node = 0;
  Id Variable = 0;
  /// The body has it by a reference or a pointer.
  bool IsLent = false;
  /// An earlier run made it a divisor.
  bool IsDone = false;
};

/// What only a lambda's edits need.
struct LambdaText {
  /// The parentheses of its parameters.
  Span Parameters;
  bool CapturesByReference = false;

  /// For each knob: its explicit capture, if it has one.
  std::vector<Span> Captures;
  /// The statement that makes it, without a semicolon.
  Span Statement;
  bool NeedsBraces = false;
};

/// One body of what --kernel names.
struct Target {
  Form Is = Form::Kernel;
  std::string Name;
  /// The function, or the class of a functor or lambda.
  Id Owner = 0;
  Span Where;
  /// The function, the class or the lambda.
  Span Text;
  /// The function, or each call operator of a functor.
  std::vector<Id> Functions;
  std::string ReturnType;
  /// The parameters that a `return` moves from, as no lambda's would.
  std::vector<Span> Moved;
  LambdaText Closure;
  /// If set, the request does not fit this body, and nothing below is known.
  std::string Error;
  /// The error is that the body has no such value.
  bool LacksValue = false;
  std::vector<Subject> Subjects;
  std::vector<Carrier> Carriers;
  std::vector<Handover> Handovers;
  /// These hold only if it gets versions.
  std::vector<Objection> Objections;
};

/// Something that --kernel could have named.
struct Candidate {
  std::string Name;
  Span Where;
  bool IsKernel = false;
};

struct SurveyResult {
  std::vector<Candidate> Candidates;
  std::vector<Target> Targets;
  std::vector<Signature> Signatures;
  std::vector<Mention> Mentions;
  std::vector<Launch> Launches;
  std::vector<Dispatched> Dispatches;
  std::vector<Holder> Holders;
  std::vector<HolderUse> HolderUses;
  std::vector<Global> Globals;
  std::vector<GlobalWrite> Writes;
  /// Resets of the device that may come between a write and a launch.
  std::vector<Span> Resets;
  /// Calls that give a captured launch other arguments.
  std::vector<Span> GraphEdits;
  /// The fields whose address may be kept.
  std::vector<Id> ExposedFields;
  /// The OpenMP clauses that were read.
  std::vector<Span> Clauses;
};

} // namespace kerf::specialize

#endif // KERF_PASSES_SPECIALIZE_SURVEYEDCODE_H
