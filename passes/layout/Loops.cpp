#include "passes/layout/Loops.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "passes/layout/Call.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf::layout {

/// A variable, or a field of `this`.
static const ValueDecl *namedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare))
    return dyn_cast<VarDecl>(Name->getDecl());
  const auto *Member = dyn_cast<MemberExpr>(Bare);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? dyn_cast<FieldDecl>(Member->getMemberDecl())
             : nullptr;
}

/// Null unless \p S assigns or steps something.
static const Expr *targetOf(const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
      Binary && Binary->isAssignmentOp())
    return Binary->getLHS();
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  return Unary && Unary->isIncrementDecrementOp() ? Unary->getSubExpr()
                                                  : nullptr;
}

static bool anyIn(const Stmt *S, function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyIn(Child, Test);
               }));
}

/// The array and the index, if \p S is a subscript that yields an element.
static std::optional<std::pair<const Expr *, const Expr *>>
asSubscript(const Recorder &R, const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  if (!E || R.Types.of(*E) != Shape::Reference)
    return std::nullopt;
  if (const auto *Plain = dyn_cast<ArraySubscriptExpr>(E))
    return std::pair(Plain->getBase(), Plain->getIdx());
  const auto *Own = dyn_cast<CXXOperatorCallExpr>(E);
  if (Own && Own->getOperator() == OO_Subscript && Own->getNumArgs() == 2 &&
      containerOf(Own->getArg(0)->getType()).Kind == Container::Vector)
    return std::pair(Own->getArg(0), Own->getArg(1));
  return std::nullopt;
}

/// The vector, if \p S asks for the size of one.
static const Expr *measuredBy(const Stmt &S) {
  const auto *Asked = dyn_cast<CXXMemberCallExpr>(&S);
  return Asked && Asked->getMethodDecl() &&
                 nameOf(Asked->getMethodDecl()) == "size" &&
                 containerOf(Asked->getObjectType()).Kind == Container::Vector
             ? Asked->getImplicitObjectArgument()
             : nullptr;
}

/// A library's function that takes numbers, and nothing else.
static bool isMathematical(const Call &Made) {
  return Made.Callee && Made.isOfLibrary() && !Made.Object &&
         !Made.Callee->isVariadic() && !Made.Callee->param_empty() &&
         all_of(Made.Callee->parameters(), [](const ParmVarDecl *P) {
           const QualType Type = P->getType().getNonReferenceType();
           return Type->isArithmeticType() &&
                  (Type.isConstQualified() || !P->getType()->isReferenceType());
         });
}

namespace {

class LoopWalker {
public:
  LoopWalker(Recorder &R, const FunctionDecl &In, const ForStmt &Loop)
      : R(R), In(In), Loop(Loop) {}

  bool readHead();
  bool readBody() {
    return visit(*Loop.getBody(), Loop, {}) && !assigns(*Counter);
  }
  void write() const;

private:
  struct Position {
    bool MayBeSkipped = false;
    bool TakesBreak = false;
    bool TakesContinue = false;
  };
  struct Array {
    const Expr *Text;
    /// Each trip uses its element, which so exists.
    bool IsAlwaysUsed = false;
    SmallVector<const Expr *> Elements;
  };

  bool visit(const Stmt &S, const Stmt &Parent, Position At);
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
  MapVector<const ValueDecl *, Array> Arrays;
  SmallVector<const Stmt *> Continues;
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
  return anyIn(Loop.getBody(), [&](const Stmt &S) {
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

/// Whether the body writes only floats, variables by their names, and fields of
/// elements.
bool LoopWalker::onlyComputes() const {
  return !anyIn(Loop.getBody(), [&](const Stmt &S) {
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
    return isa<CXXDeleteExpr, CXXNewExpr, AtomicExpr, CXXBindTemporaryExpr>(
               S) ||
           (Made && !asSubscript(R, S) && !measuredBy(S) &&
            !isTrivialCopy(*Made) && !isMathematical(*Made)) ||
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

/// False if \p S would mean something else in a lambda, or the loop would gain
/// nothing.
bool LoopWalker::visit(const Stmt &S, const Stmt &Parent, Position At) {
  if (isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt, CoreturnStmt,
          CoroutineSuspendExpr, PredefinedExpr, SourceLocExpr, VAArgExpr,
          AsmStmt, LambdaExpr, CUDAKernelCallExpr, OMPExecutableDirective,
          WhileStmt, CXXForRangeStmt>(S) ||
      (isa<BreakStmt, SwitchCase>(S) && !At.TakesBreak))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return !isa<BindingDecl>(Name->getDecl()) &&
           !Name->getType()->isVariablyModifiedType();
  // Beside printing, or any other work of a library, the indexing is free.
  if (const std::optional<Call> Made =
          isa<CallExpr>(S) ? callOf(S) : std::nullopt;
      Made && (!Made->Callee || Made->isOfLibrary()) && !measuredBy(S) &&
      !isTrivialCopy(*Made) &&
      !(Made->Callee &&
        Made->Callee->getOverloadedOperator() == OO_Subscript) &&
      !(isMathematical(*Made) && !Made->Whole.getType()->isPointerType()))
    return false;
  if (const auto *Inner = dyn_cast<ForStmt>(&S)) {
    const auto *Test = dyn_cast_if_present<BinaryOperator>(Inner->getCond());
    constexpr int64_t LongestField = 16;
    if (!Test ||
        R.constantOf(*Test->getRHS()).value_or(INT64_MAX) > LongestField)
      return false;
  }
  if (isa<ContinueStmt>(S) && !At.TakesContinue)
    Continues.push_back(&S);
  if (const auto Subscript = asSubscript(R, S);
      Subscript && namedBy(*Subscript->second) == Counter &&
      namedBy(*Subscript->first) &&
      isa<MemberExpr, CallExpr, DeclStmt, CXXConstructExpr>(Parent) &&
      R.Names.Places.exact(S.getSourceRange()) &&
      !S.getBeginLoc().isMacroID()) {
    Array &Own =
        Arrays.try_emplace(namedBy(*Subscript->first), Array{Subscript->first})
            .first->second;
    Own.IsAlwaysUsed |= !At.MayBeSkipped && Continues.empty();
    Own.Elements.push_back(cast<Expr>(&S));
    return true;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  const auto *Branch = dyn_cast<IfStmt>(&S);
  At.TakesContinue |= isa<ForStmt, DoStmt>(S);
  At.TakesBreak |= isa<ForStmt, DoStmt, SwitchStmt>(S);
  return isa<UnaryExprOrTypeTraitExpr>(S) ||
         all_of(S.children(), [&](const Stmt *Child) {
           Position Inside = At;
           Inside.MayBeSkipped |=
               isa<AbstractConditionalOperator, SwitchStmt, CXXTryStmt>(S) ||
               (Binary && Binary->isLogicalOp()) ||
               (Branch && Child != Branch->getCond());
           return !Child ||
                  visit(*Child,
                        isa<ImplicitCastExpr, ParenExpr>(S) ? Parent : S,
                        Inside);
         });
}

void LoopWalker::write() const {
  constexpr size_t MostArrays = 4;
  const SourceManager &Sources = R.Context.getSourceManager();
  const auto IsTaken = [&](const std::string &Name) {
    return R.Context.Idents.find(Name) != R.Context.Idents.end();
  };
  const auto NameOf = [&](const ValueDecl &D) {
    return D.getName().rtrim('_').str() + "_" + Counter->getName().str();
  };
  SmallVector<std::pair<const ValueDecl *, const Array *>> Taken;
  for (const auto &[Named, Own] : Arrays)
    if (Own.IsAlwaysUsed && Taken.size() != MostArrays &&
        !IsTaken(NameOf(*Named)) && staysTheSame(*Named) &&
        (isa<FieldDecl>(Named) ||
         Sources.isBeforeInTranslationUnit(Named->getLocation(),
                                           Loop.getBeginLoc())) &&
        none_of(Taken, [&](const auto &Other) {
          return NameOf(*Other.first) == NameOf(*Named);
        }))
      Taken.emplace_back(Named, &Own);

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
      (!IsDeclared && IsTaken(Index)) ||
      any_of(Sites,
             [](const Site &Each) { return Each.InMacro || !Each.Text; }) ||
      any_of(Continues,
             [](const Stmt *S) { return S->getBeginLoc().isMacroID(); }))
    return;

  Condition When{laned(R.nodeOf(*Taken.front().first))};
  for (const ValueDecl *Named : make_first_range(Taken))
    When.push_back(!Term{R.nodeOf(*Named), Trait::OnDevice});
  const std::string Type = Counter->getType().getUnqualifiedType().getAsString(
      R.Context.getPrintingPolicy());
  std::string Parameters =
                  (IsDeclared &&
                   !anyIn(&Body,
                          [&](const Stmt &S) {
                            // The subscripts that go are its only uses.
                            return any_of(S.children(), [&](const Stmt *Child) {
                              return isa_and_present<Expr>(Child) &&
                                     !isa<ImplicitCastExpr, ParenExpr>(S) &&
                                     namedBy(*cast<Expr>(Child)) == Counter &&
                                     none_of(Taken, [&](const auto &Each) {
                                       return is_contained(
                                           Each.second->Elements, &S);
                                     });
                            });
                          }))
                      ? Type
                      : Type + " " + Index,
              Arguments;
  for (const auto &[Named, Used] : Taken) {
    Parameters += ", auto &&" + NameOf(*Named);
    Arguments += ", " + R.textOf(*Used->Text).str();
    for (const Expr *Element : Used->Elements)
      R.replace(Element->getSourceRange(), NameOf(*Named), When);
  }
  for (const Stmt *Each : Continues)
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
         (LooksInside &&
          Lexer::getSourceText(Sources.getExpansionRange(Loop.getSourceRange()),
                               Sources, Language)
              .contains('#'));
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
