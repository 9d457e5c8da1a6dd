#include "passes/layout/Loops.h"
#include "passes/layout/LoopBody.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf::layout {

/// Null unless \p S assigns or steps something.
static const Expr *targetOf(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
      Binary && Binary->isAssignmentOp())
    return Binary->getLHS();
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

namespace {

class LoopWalker {
public:
  LoopWalker(Recorder &R, const FunctionDecl &In, const ForStmt &Loop)
      : R(R), In(In), Loop(Loop) {}

  bool readHead();
  bool readBody() { return Trips->read() && !assigns(*Counter); }
  void write() const;

private:
  bool isPrivate(const ValueDecl &D) const;
  bool assigns(const ValueDecl &D) const;
  bool onlyComputes() const;
  bool staysTheSame(const ValueDecl &D) const;
  bool staysTheSame(const Expr &Bound) const;

  Recorder &R;
  const FunctionDecl &In;
  const ForStmt &Loop;
  const VarDecl *Counter = nullptr;
  const Expr *First = nullptr, *Last = nullptr;
  std::optional<LoopBody> Trips;
};

} // namespace

/// A local that nothing reaches but by its name.
bool LoopWalker::isPrivate(const ValueDecl &D) const {
  const auto *V = dyn_cast<VarDecl>(&D);
  if (!V || !V->hasLocalStorage() || V->getType()->isReferenceType() ||
      V->getType().isVolatileQualified() || V->getDeclContext() != &In)
    return false;
  return !anyIn(In.getBody(), [&](const Stmt &S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
    if (isa<LambdaExpr>(S))
      return anyIn(&S, [&](const Stmt &Part) {
        return isa<DeclRefExpr>(Part) && cast<DeclRefExpr>(Part).getDecl() == V;
      });
    if ((Cast && Cast->getCastKind() == CK_LValueToRValue) ||
        asSubscript(R, S) || (Cast && Cast->getType().isConstQualified()))
      return false;
    return any_of(S.children(), [&](const Stmt *Child) {
      return isa_and_present<DeclRefExpr>(Child) &&
             cast<DeclRefExpr>(Child)->getDecl() == V && Child != targetOf(S);
    });
  });
}

bool LoopWalker::assigns(const ValueDecl &D) const {
  return Trips->anyRun([&](const Stmt &S) {
    return targetOf(S) && namedBy(*targetOf(S)) == &D;
  });
}

bool LoopWalker::staysTheSame(const ValueDecl &D) const {
  // It may be another name for a variable, or a field, that the body writes.
  if (D.getType()->isReferenceType() &&
      D.getType()->getPointeeType()->isScalarType())
    return false;
  if (D.getType()->isConstantArrayType() ||
      (D.getType().isConstQualified() && D.getType()->isScalarType()))
    return true;
  if (assigns(D) || D.getType().getNonReferenceType().isVolatileQualified())
    return false;
  return isPrivate(D) || onlyComputes();
}

/// Whether the body, with the free functions that it calls, writes only floats,
/// variables by their names, and fields of elements.
bool LoopWalker::onlyComputes() const {
  const auto IsFollowed = [&](const Call &Made) {
    const FunctionDecl *Run = definitionOf(Made);
    return Run && !isa<CXXMethodDecl>(Run) &&
           !hasDirectiveIn(R, *Run->getBody());
  };
  return !Trips->anyRun([&](const Stmt &S) {
    if (const Expr *Target = targetOf(S)) {
      const auto *Own = dyn_cast_if_present<VarDecl>(namedBy(*Target));
      const auto *Field = dyn_cast<MemberExpr>(Target->IgnoreParens());
      return !Target->getType()->isFloatingType() &&
             !(Own && !Own->getType()->isReferenceType()) &&
             !(Field &&
               asSubscript(R, *Field->getBase()->IgnoreParenImpCasts()));
    }
    // No node shows a destructor.
    if (const auto *Declared = dyn_cast<DeclStmt>(&S))
      return any_of(Declared->decls(), [&](const Decl *D) {
        const auto *V = dyn_cast<VarDecl>(D);
        return V && (V->needsDestruction(R.Context) != QualType::DK_none ||
                     V->hasAttr<CleanupAttr>());
      });
    const std::optional<Call> Made = callOf(S);
    // Nor does any show a constructor's initialisers, or a default argument.
    return isa<CXXDeleteExpr, CXXNewExpr, AtomicExpr, CXXBindTemporaryExpr,
               CXXDefaultArgExpr, CXXDefaultInitExpr, AsmStmt,
               OMPExecutableDirective>(S) ||
           (Made && !asSubscript(R, S) && !measuredBy(S) &&
            !IsFollowed(*Made) && !isTrivialCopy(*Made) &&
            !isMathematical(*Made)) ||
           (Made && isTrivialCopy(*Made) && Made->Object &&
            R.Types.of(*Made->Object) != Shape::Reference);
  });
}

bool LoopWalker::staysTheSame(const Expr &Bound) const {
  const Expr &E = *Bound.IgnoreParenCasts();
  if (R.constantOf(E))
    return true;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E);
      Binary && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp()))
    return staysTheSame(*Binary->getLHS()) && staysTheSame(*Binary->getRHS());
  if (const auto *Member = dyn_cast<MemberExpr>(&E);
      Member && namedBy(*Member->getBase()))
    return isa<FieldDecl>(Member->getMemberDecl()) &&
           !R.Types.mayAddressField(R.Context.getPointerType(
               Member->isArrow()
                   ? Member->getBase()->getType()->getPointeeType()
                   : Member->getBase()->getType())) &&
           E.getType()->isIntegerType() && !E.getType().isVolatileQualified() &&
           Member->getMemberDecl()->getDeclContext() != R.Types.Record &&
           !assigns(*namedBy(*Member->getBase())) && onlyComputes() &&
           staysTheSame(*namedBy(*Member->getBase()));
  const ValueDecl *Named = namedBy(measuredBy(E) ? *measuredBy(E) : E);
  return Named && Named != Counter &&
         (measuredBy(E) || E.getType()->isIntegerType()) &&
         staysTheSame(*Named);
}

bool LoopWalker::readHead() {
  if (const auto *Declared = dyn_cast_if_present<DeclStmt>(Loop.getInit());
      Declared && Declared->isSingleDecl()) {
    Counter = dyn_cast<VarDecl>(Declared->getSingleDecl());
    First = Counter && Counter->getInitStyle() == VarDecl::CInit
                ? Counter->getInit()
                : nullptr;
  } else if (const auto *Set =
                 dyn_cast_if_present<BinaryOperator>(Loop.getInit());
             Set && Set->getOpcode() == BO_Assign) {
    Counter = dyn_cast_if_present<VarDecl>(namedBy(*Set->getLHS()));
    First = Set->getRHS();
  }
  const auto *Test = dyn_cast_if_present<BinaryOperator>(Loop.getCond());
  const auto *Step = dyn_cast_if_present<UnaryOperator>(Loop.getInc());
  if (!Counter || !First || !Test || Test->getOpcode() != BO_LT || !Step ||
      !Step->isIncrementOp())
    return false;
  Last = Test->getRHS();
  Trips.emplace(R, *Loop.getBody(), *Counter, /*IsLambda=*/false);
  const QualType Type = Counter->getType();
  return Type->isBuiltinType() && Type->isIntegerType() &&
         R.sizeOf(Type) >= sizeof(int) && !Type->getContainedAutoType() &&
         Last->IgnoreImpCasts()->getType()->isIntegerType() &&
         First->IgnoreImpCasts()->getType()->isIntegerType() &&
         !isa<InitListExpr>(First->IgnoreImpCasts()) &&
         !First->HasSideEffects(R.Context) &&
         namedBy(*Test->getLHS()) == Counter &&
         namedBy(*Step->getSubExpr()) == Counter && isPrivate(*Counter) &&
         staysTheSame(*Last);
}

void LoopWalker::write() const {
  const SourceManager &Sources = R.Context.getSourceManager();
  const LoopBody::Taken Taken = Trips->take([&](const ValueDecl &Array) {
    return staysTheSame(Array) &&
           (isa<FieldDecl>(Array) ||
            Sources.isBeforeInTranslationUnit(Array.getLocation(),
                                              Loop.getBeginLoc()));
  });

  // A statement that is no block ends at its semicolon.
  const Stmt &Body = *Loop.getBody();
  const bool IsBlock = isa<CompoundStmt>(Body);
  const std::optional<Token> Next =
      Lexer::findNextToken(Body.getEndLoc(), Sources, R.Context.getLangOpts());
  const SourceLocation End = isa<Expr>(Body) && Next && Next->is(tok::semi)
                                 ? Next->getLocation()
                                 : Body.getEndLoc();
  const bool IsDeclared = isa<DeclStmt>(Loop.getInit());
  const std::string Own = Counter->getName().str(),
                    Index = IsDeclared ? Own : Own + "_now";
  const Site Sites[] = {R.upTo(Loop.getForLoc(), First->getBeginLoc()),
                        R.siteOf(First->getSourceRange()),
                        R.siteOf(Last->getSourceRange()),
                        R.after(Last->getEndLoc(), Loop.getRParenLoc()),
                        R.siteOf({Body.getBeginLoc(), End})};
  if (Taken.empty() || !(IsBlock || End != Body.getEndLoc()) ||
      (!IsDeclared && R.Context.Idents.find(Index) != R.Context.Idents.end()) ||
      any_of(Sites,
             [](const Site &Each) { return Each.InMacro || !Each.Text; }) ||
      any_of(Trips->Continues,
             [](const Stmt *S) { return S->getBeginLoc().isMacroID(); }))
    return;

  const Condition When = Trips->conditionFor(Taken);
  const std::string Type = Counter->getType().getUnqualifiedType().getAsString(
      R.Context.getPrintingPolicy());
  const std::string Declarator =
      IsDeclared ? Trips->counterDeclarator(Taken) : Index;
  std::string Parameters = Declarator.empty() ? Type : Type + " " + Declarator;
  for (const ValueDecl *Named : make_first_range(Taken))
    Parameters += ", auto &&" + Trips->nameFor(*Named);
  const std::string Arguments = Trips->replaceSubscripts(Taken, When);
  for (const Stmt *Each : Trips->Continues)
    R.replace(Each->getBeginLoc(), "return", When);
  R.replace(Sites[0],
            (IsDeclared ? "" : Own + " = ") + "kerf::for_each_index<" + Type +
                ">(",
            When);
  const Span Between{Sites[1].Text.File, Sites[1].Text.End,
                     Sites[2].Text.Begin};
  R.replace(Site{Between, Between}, ", ", When);
  const std::string Update = IsDeclared ? "" : " " + Own + " = " + Index + ";";
  R.replace(Sites[3],
            ", [&](" + Parameters + ")" +
                (IsBlock ? " __attribute__((always_inline))" : " {" + Update),
            When);
  if (IsBlock && !IsDeclared)
    R.replace(Body.getBeginLoc(), "{" + Update, When);
  R.replace(End, (IsBlock ? "}" : "; }") + Arguments + ");", When);
}

/// Whether a directive or a macro may stand before \p Loop, or a directive in
/// it.
static bool mayHaveDirective(const Recorder &R, const Stmt &Loop,
                             bool LooksInside) {
  const SourceManager &Sources = R.Context.getSourceManager();
  const LangOptions &Language = R.Context.getLangOpts();
  const std::optional<Token> Before =
      Loop.getBeginLoc().isMacroID()
          ? std::nullopt
          : Lexer::findPreviousToken(Loop.getBeginLoc(), Sources, Language,
                                     /*IncludeComments=*/false);
  if (!Before)
    return true;
  const StringRef Lead =
      Sources.getBufferData(Sources.getFileID(Before->getLocation()))
          .take_front(Sources.getFileOffset(Before->getEndLoc()));
  const StringRef Line = Lead.substr(Lead.rfind('\n') + 1);
  return Line.contains('#') || Line.contains("_Pragma") ||
         !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                          tok::r_paren) ||
         (LooksInside && hasDirectiveIn(R, Loop));
}

void walkByBlocks(Recorder &R, const FunctionDecl &In, ArrayRef<Ancestor> Here,
                  const ForStmt &Loop) {
  if (R.isFlat() || In.isTemplateInstantiation() || In.isConstexpr() ||
      isLambdaCallOperator(&In) || R.isElementMethod(In) ||
      In.hasAttr<CUDADeviceAttr>() || In.hasAttr<CUDAGlobalAttr>() ||
      In.hasAttr<OMPDeclareTargetDeclAttr>() ||
      !anyIn(Loop.getBody(),
             [&](const Stmt &S) { return asSubscript(R, S).has_value(); }))
    return;
  for (const Ancestor Next : Here)
    if (const auto *S = dyn_cast<const Stmt *>(Next);
        S && (isa<OMPExecutableDirective, AttributedStmt, CXXTryStmt>(S) ||
              (isa<ForStmt>(S) && mayHaveDirective(R, *S, S == &Loop))))
      return;
  if (LoopWalker Walker(R, In, Loop); Walker.readHead() && Walker.readBody())
    Walker.write();
}

} // namespace kerf::layout
