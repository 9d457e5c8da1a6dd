// Lowers one function's AST to nodes. Whatever has no better form becomes an
// Opaque node that lets its operands escape, so that nothing is overlooked.
//
// Each group of methods below has a file of its own, and each method emits
// exactly one subtree.

#ifndef KERF_LIB_MODEL_LOWERING_H
#define KERF_LIB_MODEL_LOWERING_H

#include "lib/Dialect/Dialect.h"
#include "lib/Model/Collector.h"
#include "lib/Model/Describe.h"
#include "clang/AST/StmtCXX.h"

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace kerf {

Function lowerFunction(const clang::FunctionDecl &F, Collector &Unit);
/// The function that gives a variable of static storage its first value.
Function lowerInitializer(const clang::VarDecl &V, Collector &Unit);

class Lowering {
public:
  /// \p Source is null for an initialiser.
  Lowering(Function &Out, const clang::FunctionDecl *Source, Collector &Unit)
      : Out(Out), Source(Source), Unit(Unit), Context(Unit.Context) {}

  void functionBody();
  void declaration(const clang::VarDecl &V);

private:
  /// A node under construction: what is emitted while it lives is below it.
  class Open {
  public:
    Open(Lowering &Owner, Op Kind, clang::SourceRange Text,
         clang::QualType Type);
    Open(const Open &) = delete;
    Open &operator=(const Open &) = delete;
    ~Open();

    /// Valid until the next node is emitted.
    Node *operator->() const { return &Nodes[Index]; }
    template <typename Enum> void setDetail(Enum Value) const {
      Nodes[Index].Detail = static_cast<uint8_t>(Value);
    }

  private:
    std::vector<Node> &Nodes;
    size_t Index;
  };

  Open open(Op Kind, clang::SourceRange Text = {}, clang::QualType Type = {}) {
    return {*this, Kind, Text, Type};
  }
  Open open(Op Kind, const clang::Expr &E) {
    return open(Kind, rangeOf(E), E.getType());
  }
  clang::SourceRange rangeOf(const clang::Expr &E);
  void setText(Node &N, clang::SourceRange Text);
  void variable(Id Symbol, clang::QualType Type, clang::SourceRange Text = {});
  void loadVariable(Id Symbol, clang::QualType Type);
  void number(uint64_t Bits, clang::QualType Type);
  void unknown(clang::QualType Type);
  /// Lets an Opaque node write through and keep its operands, and no more.
  static void usesOperands(const Open &Unseen);

  // Statements.
  void statement(const clang::Stmt *S);
  void branch(const clang::IfStmt &S);
  void loop(const clang::Stmt &S, LoopKind Kind);
  void rangeFor(const clang::CXXForRangeStmt &S);
  void cases(const clang::SwitchStmt &S);
  void attributed(const clang::AttributedStmt &S);
  void assembly(const clang::AsmStmt &S);
  void condition(const clang::Expr *E, const clang::DeclStmt *Variable);
  void memberInitializer(const clang::CXXCtorInitializer &Initializer);
  /// \p Holder, unless it is 0, is a variable whose parts are the bounds.
  void rangeLoop(const IndexRange &Range, Id Holder, clang::QualType Counter,
                 clang::SourceRange Text, function_ref<void(Id)> Body);
  /// A variable that the source does not declare.
  Id hiddenVariable(clang::QualType Type);
  void bareDeclaration(const clang::VarDecl &V);
  void addVariable(const clang::VarDecl &V);

  // Implicit code.
  using Emitter = function_ref<void()>;
  static bool endsInCode(const clang::VarDecl &V);
  static bool hasTemporaryThatEndsInCode(const clang::Stmt &S);
  /// What runs when \p V goes out of scope.
  void endOf(const clang::VarDecl &V);
  /// \p Place emits the object.
  void destroy(clang::QualType Type, Emitter Place);
  void destroyParts(const clang::CXXRecordDecl &Class, Emitter Place);
  void parallelRegion(const clang::OMPExecutableDirective &Directive);

  // Expressions.
  /// Steps over what changes neither the value nor the place.
  static const clang::Expr &unwrapped(const clang::Expr &E);
  /// Whether \p E stands for text that is written elsewhere.
  static bool isDefaulted(const clang::Expr &E);
  /// The value of \p Written, loaded if it is a place.
  void value(const clang::Expr &Written);
  /// The value, or the address if \p E is a place that a reference binds to.
  void bound(const clang::Expr &E);
  void load(const clang::Expr &E);
  void unfoldedValue(const clang::Expr &E);
  void conversion(const clang::CastExpr &E);
  void unary(const clang::UnaryOperator &E);
  void binary(const clang::BinaryOperator &E);
  void aggregate(const clang::Expr &E, ArrayRef<const clang::Expr *> Values);
  void closure(const clang::LambdaExpr &E);
  void allocation(const clang::CXXNewExpr &E);
  void thisPointer(clang::SourceRange Text, clang::QualType Type);
  void opaque(const clang::Expr &E);

  // Constants.
  /// Replaces the subtree at \p Start if every compiler knows its value.
  void fold(const clang::Expr &E, size_t Start);
  std::optional<uint64_t> evaluateOnce(const clang::Expr &E,
                                       const Node &Lowered);

  // Places.
  void place(const clang::Expr &Written);
  void address(const clang::Expr &Written);
  void named(const clang::ValueDecl &D, const clang::Expr &E);
  void member(const clang::MemberExpr &E);
  void base(const clang::CastExpr &E, unsigned Depth);
  void pointee(const clang::Expr &Pointer, clang::QualType Type);

  // Calls.
  /// Whether \p F copies an object by copying each of its fields as it is.
  static bool isMemberwise(const clang::FunctionDecl *F);
  void call(const clang::CallExpr &E);
  void construct(const clang::CXXConstructExpr &E);
  void zeroUninitialized(clang::QualType Type);
  void libraryCall(const clang::CallExpr &E);
  /// Lets the call that is being emitted at that index write every operand.
  void distrustConst(size_t Call);
  void argument(const clang::Expr &E);
  void callee(const clang::Expr &E, const Open &Call);
  void meaning(const Meaning &Meant, const clang::Expr &E);
  void primitive(const Primitive &Word, const clang::Expr &E);
  void dispatch(const Dispatch &Run, const clang::Expr &E);
  void run(const Dispatch &Run, const clang::FunctionDecl *Body,
           const clang::Expr &E, Id Counter);
  void passed(const Dispatch &Run, const clang::Expr &Argument,
              clang::QualType Parameter);
  void isFirstThread();
  void container(const ZeroedContainer &Made, const clang::Expr &E);
  void configuration(const clang::CallExpr &Config);
  void queue(const NamedQueue &Named);
  void shape(const Shape &Parts, clang::SourceRange Text, clang::QualType Type);
  void unseen(const ExprList &Arguments);
  void stream(const clang::Expr &Queue);
  void label(const clang::Expr &Text, LabelForm Form);

  Function &Out;
  const clang::FunctionDecl *Source;
  Collector &Unit;
  const clang::ASTContext &Context;
  DenseMap<const clang::Expr *, clang::SourceRange> OperatorRanges;
  /// The variable whose initialiser is being lowered.
  const clang::VarDecl *Initialized = nullptr;
  /// In a default member initialiser of an aggregate, `this` is not Source's.
  bool InAggregateDefault = false;
  /// In the size of a copy or an allocation, `sizeof` follows the layout.
  bool InByteCount = false;
};

} // namespace kerf

#endif // KERF_LIB_MODEL_LOWERING_H
