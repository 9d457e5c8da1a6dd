// The survey of statements and lambdas.

#include "lib/Dialect/Spelling.h"
#include "lib/Refactor/Survey/HiddenCalls.h"
#include "passes/layout/Counts.h"
#include "passes/layout/Loops.h"
#include "passes/layout/Survey.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace kerf::layout {

void Survey::returned(const Expr &Value) {
  const QualType Type = Function->getReturnType();
  const auto Inside = enter(Function);
  bind(Value, {isTracked(Type) ? R.resultOf(*Function) : 0, Type,
               Function->getDeclaredReturnType()->getContainedAutoType() &&
                   Types.of(Type) != Shape::Reference});
  assignCount(R, R.resultOf(*Function), Type, Value);
}

/// The user's function that \p Implicit calls, if it calls one.
static const FunctionDecl *userCalleeOf(const Expr *Implicit) {
  const std::optional<Call> C =
      Implicit ? callOf(*makerOf(Implicit)->IgnoreImplicit()) : std::nullopt;
  return C && !C->isOfLibrary() && !isTrivialCopy(*C) ? C->Callee : nullptr;
}

void Survey::rangeFor(const CXXForRangeStmt &Loop) {
  statement(Loop.getInit());
  Id Source = value(Loop.getRangeInit());
  const VarDecl &Item = *Loop.getLoopVariable();
  const auto ResultIn = [&](const Expr *Implicit) {
    const FunctionDecl *Callee = userCalleeOf(Implicit);
    if (Callee)
      R.Out.Calls.push_back({R.Function, R.nodeOf(*Callee)});
    return Callee && isTracked(Callee->getReturnType()) ? R.resultOf(*Callee)
                                                        : 0;
  };
  const auto InitOf = [](const DeclStmt *S) {
    return S ? cast<VarDecl>(S->getSingleDecl())->getInit() : nullptr;
  };
  const Id Begin = ResultIn(InitOf(Loop.getBeginStmt()));
  R.flow(Begin, ResultIn(InitOf(Loop.getEndStmt())), Flow::Same);
  if (const Id Dereferenced = ResultIn(Item.getInit()); Dereferenced || Begin)
    Source = Dereferenced ? Dereferenced : Begin;
  R.mark(Begin ? Begin : Source, Trait::Walked);

  const Shape Form = Types.of(Item.getType());
  declare(Item, TypeRole::Local);
  if (Form == Shape::Element) {
    R.access(Source, AllFields, 0);
    if (isa<DecompositionDecl>(Item))
      R.refuse(Source, Item.getLocation(), "this loop takes each element apart",
               "name the element, and bind its fields in the body");
    else if (Item.getType()->getContainedAutoType())
      nameElement(Item.getTypeSourceInfo()->getTypeLoc(), Source);
  } else if (layout::isTracked(Form)) {
    R.flow(Source ? Source : Lone, R.nodeOf(Item),
           Form == Shape::Reference ? Flow::Refers
           : Form == Shape::Pointer ? Flow::Into
                                    : Flow::Same);
    if (isa<DecompositionDecl>(Item) && Form == Shape::Reference)
      R.refuse(R.nodeOf(Item), Item.getLocation(),
               "this loop takes each element apart",
               "name the element, and bind its fields in the body");
  }
  statement(Loop.getBody());
}

/// Threads may share any variable, and have their own copy of a pointer or a
/// container. Every other clause takes the array for a run of bytes.
void Survey::clause(const OMPClause &Clause) {
  if (!Clause.isImplicit())
    R.Out.Clauses.push_back(
        R.spanOf({Clause.getBeginLoc(), Clause.getEndLoc()}));
  const bool IsShared = isa<OMPSharedClause>(Clause);
  const bool IsPrivate =
      isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
          OMPCopyprivateClause>(Clause);
  for (const Expr *Item : operandsOf(Clause)) {
    const Id Node = value(Item);
    if (!Node || IsShared || !changesType(*Item) ||
        (IsPrivate && Types.of(*Item) != Shape::Reference))
      continue;
    R.refuse(Node, Item->getSourceRange(),
             "the clause '" +
                 llvm::omp::getOpenMPClauseName(Clause.getClauseKind()) +
                 (IsPrivate
                      ? "' would copy a reference, where it copied the element"
                      : "' needs the array in its old layout"),
             IsPrivate ? "copy the element into a variable, and name that"
                       : "take the array out of the clause");
  }
}

void Survey::statement(const Stmt *S) {
  if (!S)
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    value(E);
    return;
  }
  const auto Inside = enter(S);
  noteHiddenCalls(*S);
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S)) {
    // All but a vector loop may let other threads' writes be seen.
    if (!isa<OMPSimdDirective>(S))
      R.Out.Calls.push_back({R.Function, Synchronisation});
    for (const OMPClause *Next : Directive->clauses())
      clause(*Next);
  }
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      declaration(*D);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S);
             Return && Return->getRetValue() && Function) {
    returned(*Return->getRetValue());
  } else if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
    rangeFor(*Loop);
  } else if (const auto *Region = dyn_cast<CapturedStmt>(S)) {
    statement(Region->getCapturedStmt());
  } else {
    for (const Stmt *Child : S->children())
      statement(Child);
    if (const auto *Loop = dyn_cast<ForStmt>(S); Loop && Function)
      walkByBlocks(R, *Function, Here, *Loop);
    if (const auto *Assembly = dyn_cast<AsmStmt>(S))
      for (const Expr *Input : Assembly->inputs())
        if (changesType(*Input))
          R.refuse(value(Input), Input->getSourceRange(),
                   "assembly code takes this as an address",
                   "pass the address of one field");
  }
}

void Survey::capture(const LambdaExpr &Lambda, const LambdaCapture &Capture) {
  const ValueDecl &Variable = *Capture.getCapturedVar();
  if (Lambda.isInitCapture(&Capture)) {
    const auto &V = cast<VarDecl>(Variable);
    initialise(V, *V.getInit(), /*IsExact=*/true);
    if (Types.of(V.getType()) == Shape::Reference && !R.isFlat())
      R.replace(R.upTo(V.getLocation().getLocWithOffset(-1), V.getLocation()),
                "", {laned(R.nodeOf(V))});
    return;
  }
  if (Types.of(Variable.getType()) != Shape::Reference || R.isFlat())
    return;
  const Id Node = R.nodeOf(Variable);
  const std::string Name = Variable.getName().str();
  if (Capture.getCaptureKind() == LCK_ByCopy) {
    const std::string Copy = Name + " = kerf::load(" + Name + ")";
    R.access(Node, AllFields, 0);
    if (const auto *Reference = dyn_cast<VarDecl>(&Variable);
        Reference && Reference->isUsableInConstantExpressions(R.Context))
      R.refuse(Node, Capture.getLocation(),
               "compilers differ on whether this copies the element",
               "capture a copy by name: [x = " + Name + "]");
    if (Capture.isExplicit())
      R.replace(Capture.getLocation(), Copy, {laned(Node)});
    else
      R.Out.Changes.push_back({Change::Wrap,
                               R.siteOf(Lambda.getCaptureDefaultLoc()),
                               "",
                               ", " + Copy,
                               {laned(Node)}});
    CopiedCaptures.push_back(&Variable);
    return;
  }
  // The stand-in is a variable, and ends sooner than the element.
  const auto *Holder = consumedBy<VarDecl>();
  const std::optional<Call> Taker =
      consumedBy<CallExpr>() ? callOf(*consumedBy<CallExpr>()) : std::nullopt;
  const bool IsUsedAtOnce = Taker &&
                            (!Taker->Object || !Taker->isOfLibrary()) &&
                            Taker->routine().Does != Contract::Invokes;
  if (!IsUsedAtOnce && !(Holder && Holder->hasLocalStorage()))
    R.refuse(Node, Capture.getLocation(),
             "this lambda may outlive the reference '" + Name + "'",
             "capture a pointer to the element");
}

void Survey::lambda(const LambdaExpr &Lambda) {
  const size_t Outer = CopiedCaptures.size();
  for (const LambdaCapture &Capture : Lambda.captures())
    if (Capture.capturesVariable())
      capture(Lambda, Capture);
  for (const FunctionDecl *Body : callOperatorsOf(Lambda.getType())) {
    R.Out.Calls.push_back({R.Function, R.nodeOf(*Body)});
    function(*Body);
  }
  CopiedCaptures.resize(Outer);
}

} // namespace kerf::layout
