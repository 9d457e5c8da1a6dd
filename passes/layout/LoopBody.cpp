#include "passes/layout/LoopBody.h"
#include "lib/Dialect/Spelling.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf::layout {

const ValueDecl *namedBy(const Expr &E) {
  const Expr *Bare = E.IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare))
    return dyn_cast<VarDecl>(Name->getDecl()->getCanonicalDecl());
  const auto *Member = dyn_cast<MemberExpr>(Bare);
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? dyn_cast<FieldDecl>(Member->getMemberDecl())
             : nullptr;
}

bool anyIn(const Stmt *S, function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyIn(Child, Test);
               }));
}

std::optional<std::pair<const Expr *, const Expr *>>
asSubscript(const Recorder &R, const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  if (!E || R.Types.of(*E) != Shape::Reference)
    return std::nullopt;
  if (const auto *Plain = dyn_cast<ArraySubscriptExpr>(E))
    return std::pair(Plain->getBase(), Plain->getIdx());
  const auto *Own = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Own || Own->getNumArgs() != 2 ||
      !is_contained({OO_Subscript, OO_Call}, Own->getOperator()))
    return std::nullopt;
  if (is_contained({Container::Vector, Container::View},
                   containerOf(Own->getArg(0)->getType()).Kind))
    return std::pair(Own->getArg(0), Own->getArg(1));
  return std::nullopt;
}

const Expr *measuredBy(const Stmt &S) {
  const auto *Asked = dyn_cast<CXXMemberCallExpr>(&S);
  return Asked && Asked->getMethodDecl() &&
                 nameOf(Asked->getMethodDecl()) == "size" &&
                 containerOf(Asked->getObjectType()).Kind == Container::Vector
             ? Asked->getImplicitObjectArgument()
             : nullptr;
}

bool isMathematical(const Call &Made) {
  return Made.Callee && Made.isOfLibrary() && !Made.Object &&
         !Made.Callee->isVariadic() && !Made.Callee->param_empty() &&
         all_of(Made.Callee->parameters(), [](const ParmVarDecl *P) {
           const QualType Type = P->getType().getNonReferenceType();
           return Type->isArithmeticType() &&
                  (Type.isConstQualified() || !P->getType()->isReferenceType());
         });
}

const FunctionDecl *definitionOf(const Call &Made) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Made.Callee);
  const FunctionDecl *Definition = nullptr;
  return Made.Callee && !Made.isOfLibrary() &&
                 !(Method && Method->isVirtual()) &&
                 Made.Callee->hasBody(Definition) && !Definition->isWeak()
             ? Definition
             : nullptr;
}

bool hasDirectiveIn(const Recorder &R, const Stmt &S) {
  const SourceManager &Sources = R.Context.getSourceManager();
  return Lexer::getSourceText(Sources.getExpansionRange(S.getSourceRange()),
                              Sources, R.Context.getLangOpts())
      .contains('#');
}

bool isBufferElement(const Stmt &S) {
  const auto *E = dyn_cast<CallExpr>(&S);
  const std::optional<Meaning> Meant = E ? meaningOf(*E) : std::nullopt;
  const auto *Word = Meant ? std::get_if<Primitive>(&*Meant) : nullptr;
  return Word && Word->Kind == Op::Element;
}

bool LoopBody::visit(const Stmt &S, const Stmt &Parent, Position At) {
  if (isa<GotoStmt, IndirectGotoStmt, LabelStmt, CoreturnStmt,
          CoroutineSuspendExpr, PredefinedExpr, SourceLocExpr, VAArgExpr,
          AsmStmt, LambdaExpr, CUDAKernelCallExpr, OMPExecutableDirective,
          WhileStmt, CXXForRangeStmt>(S) ||
      (isa<ReturnStmt>(S) && !IsLambda) ||
      (isa<BreakStmt, SwitchCase>(S) && !At.TakesBreak))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return !isa<BindingDecl>(Name->getDecl()) &&
           !Name->getType()->isVariablyModifiedType();
  // Beside printing, or any other work of a library, the indexing is free.
  if (const std::optional<Call> Made =
          isa<CallExpr>(S) ? callOf(S) : std::nullopt;
      Made && (!Made->Callee || Made->isOfLibrary()) && !measuredBy(S) &&
      !isTrivialCopy(*Made) && !isBufferElement(S) &&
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
  if (isa<ReturnStmt>(S) || (isa<ContinueStmt>(S) && !At.TakesContinue))
    Continues.push_back(&S);
  if (const auto Subscript = asSubscript(R, S);
      Subscript && namedBy(*Subscript->second) == &Counter &&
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

bool LoopBody::anyRun(function_ref<bool(const Stmt &)> Test) const {
  constexpr unsigned MostNodes = 4000;
  unsigned Nodes = 0;
  SetVector<const Stmt *> Bodies;
  Bodies.insert(&Body);
  for (size_t Next = 0; Next != Bodies.size(); ++Next)
    if (anyIn(Bodies[Next], [&](const Stmt &S) {
          const std::optional<Call> Made = callOf(S);
          if (const FunctionDecl *Run = Made ? definitionOf(*Made) : nullptr)
            Bodies.insert(Run->getBody());
          return ++Nodes > MostNodes || Test(S);
        }))
      return true;
  return false;
}

namespace {

/// Follows elements through variables and parameters, to the fields that are
/// named. It is an estimate, on which only speed depends.
struct FieldUses {
  ArrayRef<const Expr *> Elements;
  DenseSet<const Decl *> Aliases;
  FieldSet Used = 0;

  bool isElement(const Expr *E) const {
    const auto *Copy =
        dyn_cast_if_present<CXXConstructExpr>(E ? E->IgnoreImplicit() : E);
    if (Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
      E = Copy->getArg(0);
    return E && (is_contained(Elements, E->IgnoreParenImpCasts()) ||
                 Aliases.contains(namedBy(*E)));
  }

  void scan(const Stmt *S) {
    const auto *Member = dyn_cast_if_present<MemberExpr>(S);
    if (const auto *Field =
            Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
        Field && isElement(Member->getBase())) {
      Used |= fieldBit(Field->getFieldIndex());
      return;
    }
    if (isElement(dyn_cast_if_present<Expr>(S)))
      Used = AllFields;
    if (!S || Used == AllFields)
      return;
    SmallVector<const Stmt *> Followed;
    if (const auto *Declared = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declared->decls())
        if (const auto *V = dyn_cast<VarDecl>(D);
            V && isElement(V->getInit())) {
          Aliases.insert(V);
          Followed.push_back(V->getInit());
        }
    const std::optional<Call> Made = callOf(*S);
    if (const FunctionDecl *Run = Made ? definitionOf(*Made) : nullptr)
      for (const auto [Parameter, Argument] :
           zip(Run->parameters(), Made->Arguments))
        if (isElement(Argument)) {
          Followed.push_back(Argument);
          if (Aliases.insert(Parameter).second)
            scan(Run->getBody());
        }
    for (const Stmt *Child : S->children())
      if (!is_contained(Followed, Child))
        scan(Child);
  }
};

} // namespace

/// Fetching all fields ahead pays from about half of them on.
bool LoopBody::gainsByPrefetch(const Array &Own) const {
  // The hardware sees one stream in the blocks of a smaller struct.
  constexpr uint64_t SmallestPrefetched = 32;
  // A loop over pairs comes round again while the array is in a cache.
  if (anyIn(&Body, [&](const Stmt &S) {
        const auto Other = asSubscript(R, S);
        const ValueDecl *Index = Other ? namedBy(*Other->second) : nullptr;
        return Index && namedBy(*Other->first) == namedBy(*Own.Text) &&
               R.Context.getSourceManager().isBeforeInTranslationUnit(
                   Index->getLocation(), Body.getBeginLoc()) &&
               Index != &Counter;
      }))
    return false;
  FieldUses Uses{Own.Elements};
  Uses.scan(&Body);
  uint64_t Bytes = 0;
  for (const FieldDecl *Field : R.Types.Record->fields())
    if (Uses.Used & fieldBit(Field->getFieldIndex()))
      Bytes += R.sizeOf(Field->getType());
  return 2 * Bytes >= R.Types.Size && R.Types.Size >= SmallestPrefetched;
}

std::string LoopBody::nameFor(const ValueDecl &D) const {
  return D.getName().rtrim('_').str() + "_" + Counter.getName().str();
}

LoopBody::Taken
LoopBody::take(function_ref<bool(const ValueDecl &)> IsFixed) const {
  constexpr size_t MostArrays = 4;
  Taken Result;
  for (const auto &[Named, Own] : Arrays)
    if (Own.IsAlwaysUsed && Result.size() != MostArrays &&
        R.Context.Idents.find(nameFor(*Named)) == R.Context.Idents.end() &&
        IsFixed(*Named) && none_of(Result, [&](const auto &Other) {
          return nameFor(*Other.first) == nameFor(*Named);
        }))
      Result.emplace_back(Named, &Own);
  return Result;
}

std::string LoopBody::counterDeclarator(const Taken &From) const {
  const bool IsUsed = anyIn(&Body, [&](const Stmt &S) {
    return !isa<ImplicitCastExpr, ParenExpr>(S) &&
           any_of(S.children(),
                  [&](const Stmt *Child) {
                    return isa_and_present<Expr>(Child) &&
                           namedBy(*cast<Expr>(Child)) == &Counter;
                  }) &&
           none_of(From, [&](const auto &Each) {
             return is_contained(Each.second->Elements, &S);
           });
  });
  if (IsUsed)
    return Counter.getName().str();

  // A macro may drop its argument in this build alone, as `assert` does.
  const SourceManager &Sources = R.Context.getSourceManager();
  const CharSourceRange Text = Sources.getExpansionRange(Body.getSourceRange());
  size_t Mentions = 0, Subscripts = 0;
  for (std::optional<Token> Next = Lexer::findNextToken(
           Text.getBegin(), Sources, R.Context.getLangOpts());
       Next && Next->isNot(tok::eof) && Next->getLocation() <= Text.getEnd();
       Next = Lexer::findNextToken(Next->getLocation(), Sources,
                                   R.Context.getLangOpts()))
    Mentions += Next->is(tok::raw_identifier) &&
                Next->getRawIdentifier() == Counter.getName();
  for (const Array *Own : make_second_range(From))
    Subscripts += Own->Elements.size();
  return Mentions > Subscripts ? Counter.getName().str() + " [[maybe_unused]]"
                               : "";
}

Condition LoopBody::conditionFor(const Taken &From) const {
  Condition When{laned(R.nodeOf(*From.front().first))};
  // A library's View need not be contiguous.
  for (const auto &[Named, Own] : From)
    When.push_back(containerOf(Own->Text->getType()).Kind == Container::View
                       ? laned(R.nodeOf(*Named))
                       : !Term{R.nodeOf(*Named), Trait::OnDevice});
  return When;
}

std::string LoopBody::replaceSubscripts(const Taken &From,
                                        const Condition &When) const {
  std::string Arguments;
  for (const auto &[Named, Own] : From) {
    const std::string Text = R.textOf(*Own->Text).str();
    Arguments += gainsByPrefetch(*Own) ? ", kerf::prefetched(" + Text + ")"
                                       : ", " + Text;
    for (const Expr *Element : Own->Elements)
      R.replace(Element->getSourceRange(), nameFor(*Named), When);
  }
  return Arguments;
}

} // namespace kerf::layout
