// Reads the user's code in one side of a job, and follows each value that could
// reach an array of elements from where it is made to where it is used.
//
// A use that is not understood is a refusal, should the value turn out to reach
// such an array.

#ifndef KERF_PASSES_LAYOUT_SURVEY_H
#define KERF_PASSES_LAYOUT_SURVEY_H

#include "lib/Dialect/Dialect.h"
#include "passes/layout/Addresses.h"
#include "passes/layout/Call.h"
#include "passes/layout/Recorder.h"
#include "passes/layout/Respell.h"
#include "llvm/ADT/ScopeExit.h"

namespace clang {
class OMPClause;
} // namespace clang

namespace kerf::layout {

/// Where a value goes.
struct Sink {
  Id Node = 0;
  clang::QualType Type;
  /// The value's own type decides a deduction or a choice among overloads, so
  /// no conversion can be left to the compiler.
  bool IsExact = false;
};

struct Operand {
  const clang::Expr *Text = nullptr;
  Id Node = 0;
};

/// A function that yields an Id gives the node of its expression: 0 if that is
/// null, or of no type that could change.
class Survey {
public:
  explicit Survey(Recorder &R) : R(R), Types(R.Types) {}

  void declaration(const clang::Decl &D);

private:
  // Declarations.cpp
  void function(const clang::FunctionDecl &F);
  void signature(const clang::FunctionDecl &F);
  void renameIfShared(const clang::FunctionDecl &F, clang::SourceLocation Name);
  void parameter(const clang::FunctionDecl &F, const clang::ParmVarDecl &P);
  void variable(const clang::VarDecl &V);
  void field(const clang::FieldDecl &Field);
  void declare(const clang::DeclaratorDecl &D, TypeRole Role);
  void ownStorage(const clang::VarDecl &V);
  void initialise(const clang::ValueDecl &D, const clang::Expr &Init,
                  bool IsExact = false);
  void spell(clang::TypeLoc Written, clang::QualType Actual, Id Node,
             TypeRole Role = TypeRole::Other);
  void nameElement(clang::TypeLoc Placeholder, Id Source);

  // Statements.cpp
  void statement(const clang::Stmt *S);
  void clause(const clang::OMPClause &Clause);
  void returned(const clang::Expr &Value);
  void rangeFor(const clang::CXXForRangeStmt &Loop);
  void lambda(const clang::LambdaExpr &Lambda);
  void capture(const clang::LambdaExpr &Lambda,
               const clang::LambdaCapture &Capture);

  // Expressions.cpp
  Id value(const clang::Expr *E);
  Id evaluate(const clang::Expr &E);
  Id named(const clang::Expr &E, const clang::ValueDecl &D);
  Id member(const clang::MemberExpr &Member);
  Id addressOf(const clang::UnaryOperator &Address);
  Id offset(const clang::Expr &Base, const clang::Expr &Index);
  Id binary(const clang::BinaryOperator &Binary);
  Id choice(const clang::ConditionalOperator &Choice);
  void measure(const clang::UnaryExprOrTypeTraitExpr &Size);
  Id initList(const clang::InitListExpr &List);
  void fillElements(const clang::InitListExpr &List, Id Node);
  Id unknown(const clang::Expr &E);

  // Conversions.cpp
  void bind(const clang::Expr &Source, const Sink &To);
  void connect(const Operand &From, const Sink &To);
  Id join(const clang::Expr &Whole, ArrayRef<Operand> Parts);
  void load(const Operand &Element);

  Id conversion(const clang::CastExpr &Cast);
  Id reinterpret(const clang::CastExpr &Cast);
  Id foreignSource(const clang::Expr &E);

  // Calls.cpp
  void noteHiddenCalls(const clang::Stmt &S);
  Id call(const Call &C);
  Id copy(const Call &C);
  Id userCall(const Call &C);
  Id elementMethod(const Call &C, Id Object);
  void pass(const Call &C, unsigned Index, Id Object);
  void needDefinition(const Call &C, const Operand &Argument);
  Id indirectCall(const Call &C);
  void escape(const clang::FunctionDecl &F, Id Holder);
  void handOver(const clang::Expr &Argument,
                ArrayRef<const clang::ParmVarDecl *> Parameters);

  // Library.cpp
  Id libraryCall(const Call &C);
  Id containerCall(const Call &C, Id Object, clang::QualType Type);
  void containerArgument(const Call &C, unsigned Index, Id Object,
                         clang::QualType Type);
  Id construction(const Call &C);
  Id transparent(const Call &C);
  Id algorithm(const Call &C);
  void callBack(const Call &C, const clang::FunctionDecl &F,
                ArrayRef<Id> Ranges);
  void invoke(const clang::Expr &Callable, const FunctionList &Bodies,
              ArrayRef<const clang::Expr *> Arguments);
  Id constructs(const Call &C, Id Object);
  Id onContainers(const Call &C);
  void opaqueArgument(const Call &C, unsigned Index);
  void useRuntime(const Call &C, Id Node);

  // Memory.cpp
  Id allocation(const clang::CastExpr &Cast, const Call &C);
  Id newExpression(const clang::CXXNewExpr &New);
  void deleteExpression(const clang::CXXDeleteExpr &Delete);
  Id memoryCall(const Call &C);
  void allocateInto(const Call &C, const Operand &Target);
  void moveBytes(const Call &C, ArrayRef<Operand> Ranges);
  void boundary(const Call &C, unsigned Index, const Operand &Range);
  void sizesOfTable(const Call &C, Id Table);
  Operand uncast(const clang::Expr &Argument);
  void keepOnly(const clang::Expr &Whole, const clang::Expr &Part, Id Node);

  [[nodiscard]] auto enter(Ancestor Next) {
    Here.push_back(Next);
    return llvm::scope_exit([this] { Here.pop_back(); });
  }
  /// What takes the current expression, past parentheses and temporaries.
  Ancestor consumer() const;
  template <typename T> const T *consumedBy() const {
    using Kind = std::conditional_t<std::is_base_of_v<clang::Decl, T>,
                                    const clang::Decl *, const clang::Stmt *>;
    return llvm::dyn_cast_if_present<T>(
        llvm::dyn_cast_if_present<Kind>(consumer()));
  }
  bool isTracked(const clang::Expr &E) const {
    return layout::isTracked(Types.of(E));
  }
  bool isTracked(clang::QualType Type) const {
    return layout::isTracked(Types.of(Type));
  }
  /// A reference to a number of a flat array stays what it is.
  bool changesType(const clang::Expr &E) const {
    return isTracked(E) && !(R.isFlat() && Types.of(E) == Shape::Reference);
  }

  Recorder &R;
  const Shapes &Types;
  SmallVector<Ancestor, 32> Here;
  const clang::FunctionDecl *Function = nullptr;
  /// What `this` is, in a member function of the element.
  Id This = Lone;
  /// The table of pointers whose size is being worked out, and whether `sizeof`
  /// has been seen in that.
  Id SizedTable = 0;
  bool IsTableMeasured = false;
  /// The references that the lambdas around have copied the elements of.
  SmallVector<const clang::ValueDecl *> CopiedCaptures;
};

/// The fields, at any depth, of what \p Type is or points to that could change.
SmallVector<const clang::FieldDecl *> trackedFieldsOf(clang::QualType Type,
                                                      const Shapes &Types);

void describeStruct(Recorder &R);

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_SURVEY_H
