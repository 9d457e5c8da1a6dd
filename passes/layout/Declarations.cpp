// The survey of declarations.

#include "lib/Dialect/Spelling.h"
#include "lib/Refactor/Survey/HiddenCalls.h"
#include "passes/layout/Counts.h"
#include "passes/layout/NamedTargets.h"
#include "passes/layout/Rows.h"
#include "passes/layout/Survey.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace kerf::layout {

void Survey::spell(TypeLoc Written, QualType Actual, Id Node, TypeRole Role) {
  const auto Evaluate = [&](const Expr &E) { return value(&E); };
  respell(R, Written, Actual, {Node, Role, Evaluate});
}

/// `auto` would take the stand-in for an element, where it took a copy.
void Survey::nameElement(TypeLoc Placeholder, Id Source) {
  if (!R.isFlat())
    R.replace(baseOf(Placeholder).getSourceRange(), Types.Name,
              {laned(Source)});
}

static void noteExport(Recorder &R, const NamedDecl &D, Id Node) {
  if (D.isExternallyVisible())
    R.object(Weight::IfOpen, D.getLocation(),
             "no other code uses '" + D.getNameAsString() + "'", "",
             {laned(Node)});
}

static void noteDeclarator(Recorder &R, const Decl &D, TypeLoc Written,
                           bool CanSplit) {
  const TypeLoc Base = baseOf(Written);
  if (R.Types.isElement(Base.getType()) || Base.getAs<AutoTypeLoc>())
    if (const Span Text = R.Names.Places.exact(Base.getSourceRange()))
      R.Out.Declarators.push_back(
          {Text, R.spanOf(D.getSourceRange()), CanSplit});
}

void Survey::declare(const DeclaratorDecl &D, TypeRole Role) {
  const TypeSourceInfo *Written = D.getTypeSourceInfo();
  if (!Written)
    return;
  const auto *Around =
      Here.size() > 1 ? dyn_cast<const Stmt *>(Here.end()[-2]) : nullptr;
  const bool IsLocal =
      !Here.empty() &&
      isa_and_present<DeclStmt>(dyn_cast<const Stmt *>(Here.back()));
  noteDeclarator(R, D, Written->getTypeLoc(),
                 !IsLocal || isa_and_present<CompoundStmt>(Around));
  const bool IsTracked = isTracked(D.getType());
  spell(Written->getTypeLoc(), D.getType(), IsTracked ? R.nodeOf(D) : 0, Role);
  if (IsTracked &&
      (Role != TypeRole::Local || !converts(Types.of(D.getType()))))
    R.mark(R.nodeOf(D), Trait::Keeps);
}

void Survey::initialise(const ValueDecl &D, const Expr &Init, bool IsExact) {
  const auto Inside = enter(&D);
  bind(Init, {isTracked(D.getType()) ? R.nodeOf(D) : 0, D.getType(), IsExact});
  if (D.getType()->isIntegerType())
    assignCount(R, R.nodeOf(D), D.getType(), Init);
}

/// Why the array \p V cannot become an object of the runtime's; empty if it
/// can.
static StringRef obstacleOf(const VarDecl &V) {
  const bool IsOnDevice =
      V.hasAttr<CUDADeviceAttr>() || V.hasAttr<CUDASharedAttr>();
  const CXXRecordDecl *Element =
      V.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!V.getType()->isArrayType())
    return V.isConstexpr() ? "it is constexpr" : "";
  if (V.hasAttr<CUDASharedAttr>() && V.hasExternalStorage())
    return "the launch gives its size";
  if (V.hasAttr<CUDAConstantAttr>() ||
      V.getType().isConstant(V.getASTContext()))
    return "it is constant";
  if (IsOnDevice && (isa_and_present<InitListExpr>(V.getAnyInitializer()) ||
                     (Element && !Element->hasTrivialDefaultConstructor())))
    return "the device cannot run its initialiser";
  return "";
}

void Survey::ownStorage(const VarDecl &V) {
  const Id Node = R.nodeOf(V);
  R.mark(Node, Trait::Storage);
  if (V.hasAttr<CUDADeviceAttr>())
    R.mark(Node, Trait::OnDevice);
  const StringRef Obstacle = obstacleOf(V);
  if (Obstacle.empty())
    return;
  const std::string Name = "'" + V.getNameAsString() + "'";
  R.mark(Node, Trait::Fixed);
  R.refuse(Node, V.getLocation(),
           Name + " cannot change its layout, since " + Obstacle,
           "pass a pointer to it, in place of a reference to the array");
  if (!R.isFlat())
    R.object(Weight::Note, V.getLocation(),
             Name + " keeps its layout, since " + Obstacle, "",
             {laned(Anything)});
}

void Survey::variable(const VarDecl &V) {
  const QualType Type = V.getType();
  const Shape Form = Types.of(Type);
  if (const ExplicitCastExpr *Cast = rowsCastOf(R, V)) {
    const auto *Statement =
        dyn_cast_if_present<DeclStmt>(dyn_cast<const Stmt *>(Here.back()));
    const auto Inside = enter(Cast);
    R.flow(value(Cast->getSubExpr()), R.nodeOf(V));
    declareRows(R, V, Statement && Statement->isSingleDecl());
    return;
  }
  declare(V, V.isLocalVarDecl() && !V.isStaticLocal() ? TypeRole::Local
                                                      : TypeRole::Other);
  const Id Node = isTracked(Type) ? R.nodeOf(V) : 0;
  if (Types.ownsStorage(Type))
    ownStorage(V);
  if (Node && V.isFileVarDecl()) {
    noteExport(R, V, Node);
    if (V.isThisDeclarationADefinition() || V.hasAttr<CUDASharedAttr>())
      R.mark(Node, Trait::Defined);
    else
      R.object(Weight::Refusal, V.getLocation(),
               "'" + V.getNameAsString() +
                   "' has no definition among the files",
               "add the file that defines it to the build",
               {laned(Node), !Term{Node, Trait::Defined}});
  }
  const Expr *Init = V.getInit();
  if (!Init)
    return;
  // A local reference will be `auto &&`, which converts nothing.
  const bool IsDeduced =
      Type->getContainedAutoType() || Type->getAs<SubstTemplateTypeParmType>();
  initialise(V, *Init,
             Form != Shape::Reference &&
                 (IsDeduced || (Form == Shape::Element &&
                                V.getInitStyle() != VarDecl::CInit)));
  if (isa<DecompositionDecl>(V) && Form == Shape::Reference) {
    R.apply("members", *Init, {laned(Node)});
    R.access(Node, AllFields, Shapes::reachesConst(Type) ? 0 : AllFields);
  }
}

void Survey::field(const FieldDecl &Field) {
  declare(Field, TypeRole::Other);
  if (Types.ownsStorage(Field.getType()))
    R.mark(R.nodeOf(Field), Trait::Storage);
  if (Field.getParent()->isUnion() && isTracked(Field.getType()))
    R.refuse(R.nodeOf(Field), Field.getLocation(),
             "'" + Field.getName() +
                 "' shares its bytes with the other members of a union",
             "move it out of the union");
  if (const Expr *Init = Field.getInClassInitializer())
    initialise(Field, *Init);
}

/// Where \p P is packed, the body begins by making a reference or a view of it.
static void unpackArgument(Recorder &R, const FunctionDecl &F,
                           const ParmVarDecl &P) {
  const Id Node = R.nodeOf(P);
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const auto *Body = F.doesThisDeclarationHaveABody()
                         ? dyn_cast<CompoundStmt>(F.getBody())
                         : nullptr;
  const auto *Signature = F.getType()->getAs<FunctionProtoType>();
  const std::string Name = P.getName().str() + "_argument";
  const TypeLoc Written =
      P.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  const bool IsPointer = P.getType()->isPointerType();
  if (F.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
      !F.getIdentifier() || (Method && Method->isVirtual()) ||
      (IsPointer ? !Written.getAs<PointerTypeLoc>() || P.hasDefaultArg()
                 : !Written.getAs<ReferenceTypeLoc>()) ||
      P.getLocation().isMacroID() || !Signature ||
      Signature->hasTrailingReturn() || Signature->getNoexceptExpr() ||
      R.Context.Idents.find(Name) != R.Context.Idents.end() ||
      (F.doesThisDeclarationHaveABody() &&
       (!Body || Body->getLBracLoc().isMacroID())))
    return R.mark(Node, Trait::Exact);
  if (!Body || !P.isReferenced())
    return;
  if (IsPointer && P.getType().isRestrictQualified())
    R.mark(Node, Trait::Packable);
  const SourceManager &Sources = R.Context.getSourceManager();
  const SourceLocation First =
      Sources.getExpansionLoc(Body->body_front()->getBeginLoc());
  const bool HasOwnLine = Sources.getSpellingLineNumber(First) !=
                          Sources.getSpellingLineNumber(Body->getLBracLoc());
  R.replace(P.getLocation(), Name, packed(Node));
  R.Out.Changes.push_back(
      {Change::Wrap, R.siteOf(Body->getLBracLoc()), "",
       formatv(IsPointer ? "{0}auto {1} = kerf::unpack({2});"
                         : "{0}auto &&{1} = *{2};",
               HasOwnLine
                   ? "\n" + Lexer::getIndentationForLine(First, Sources).str()
                   : " ",
               P.getName(), Name),
       packed(Node)});
}

void Survey::parameter(const FunctionDecl &F, const ParmVarDecl &P) {
  const QualType Type = P.getType();
  if (P.hasDefaultArg() && !P.hasUninstantiatedDefaultArg() &&
      !P.hasUnparsedDefaultArg() && !P.hasInheritedDefaultArg())
    initialise(P, *P.getDefaultArg());
  if (!isTracked(Type))
    return;
  const Id Node = R.nodeOf(P);
  R.Out.Parameters.push_back({Node, R.nodeOf(F)});
  if (F.isThisDeclarationADefinition() && !F.isInlined() &&
      !F.isTemplateInstantiation())
    noteExport(R, F, Node);
  if (!R.isFlat() && (Types.of(Type) == Shape::Reference ||
                      (Types.of(Type) == Shape::Pointer &&
                       Type->isPointerType() && isKernel(F))))
    unpackArgument(R, F, P);
  if (!converts(Types.of(Type)))
    R.mark(Node, Trait::Keeps);
  else if (!R.isFlat() && Types.of(Type) == Shape::Reference &&
           (Types.isConstReference(Type) || R.isElementMethod(F)))
    R.mark(Node, Trait::Copyable);
}

/// The element's copy of a template that differs only in its result, as an
/// allocator's does, needs a name of its own.
void Survey::renameIfShared(const FunctionDecl &F, SourceLocation Name) {
  if (!F.getPrimaryTemplate() || !F.getIdentifier() ||
      any_of(F.parameters(),
             [&](const ParmVarDecl *P) { return isTracked(P->getType()); }))
    return;
  const FunctionDecl &Pattern = *F.getPrimaryTemplate()->getTemplatedDecl();
  const Id Template = R.nodeAt(Pattern.getCanonicalDecl()->getLocation());
  const QualType Result = Pattern.getReturnType();
  if (!Result->isDependentType() ||
      !(Result->isPointerType() || Result->getAs<TemplateSpecializationType>()))
    return;
  if (isTracked(F.getReturnType()))
    R.replace(Name, F.getName() + "_aosoa",
              {laned(R.resultOf(F)), {Template, Trait::Shared}});
  else
    R.mark(Template, Trait::Shared);
}

void Survey::signature(const FunctionDecl &F) {
  const Id Result = isTracked(F.getReturnType()) ? R.resultOf(F) : 0;
  if (R.isElementMethod(F) && F.getReturnType()->isReferenceType())
    R.mark(R.resultOf(F), Trait::MemberResult);
  else
    R.mark(Result, Trait::Keeps);
  if (Result)
    R.Out.Parameters.push_back({Result, R.nodeOf(F)});
  for (const ParmVarDecl *P : F.parameters())
    parameter(F, *P);

  if (F.getPrimaryTemplate() &&
      none_of(F.parameters(),
              [&](const ParmVarDecl *P) { return isTracked(P->getType()); }))
    R.mark(R.otherInstancesOf(*F.getPrimaryTemplate()), Trait::Shared);

  const auto Respell = [&](const FunctionDecl &Text) {
    if (const FunctionTypeLoc Written = Text.getFunctionTypeLoc())
      spell(Written.getReturnLoc(), F.getReturnType(), Result);
    for (const auto [Index, P] : enumerate(F.parameters()))
      if (const TypeSourceInfo *Written =
              Text.getNumParams()
                  ? Text.getParamDecl(
                            std::min<unsigned>(Index, Text.getNumParams() - 1))
                        ->getTypeSourceInfo()
                  : nullptr)
        spell(Written->getTypeLoc(), P->getType(),
              isTracked(P->getType()) ? R.nodeOf(*P) : 0, TypeRole::Parameter);
  };
  // An instance has the text of only one of its template's declarations.
  if (const FunctionDecl *Pattern = F.getTemplateInstantiationPattern())
    for (const FunctionDecl *Text : Pattern->redecls()) {
      Respell(*Text);
      renameIfShared(F, Text->getLocation());
      if (const FunctionTemplateDecl *Template =
              Text->getDescribedFunctionTemplate();
          Template && !isLambdaCallOperator(Text))
        R.Out.Templates.push_back(
            {R.nodeAt(Pattern->getCanonicalDecl()->getLocation()),
             R.Names.Places.exact(
                 {Text->getOuterLocStart() == Text->getInnerLocStart()
                      ? Template->getBeginLoc()
                      : Text->getOuterLocStart(),
                  Text->getEndLoc()})});
    }
  Respell(F);

  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Method)
    return;
  for (const CXXMethodDecl *Base : Method->overridden_methods()) {
    R.Out.Calls.push_back({R.nodeOf(*Base), R.nodeOf(F)});
    R.flow(Result, R.resultOf(*Base), Flow::Same);
    for (const auto [Own, Inherited] : zip(F.parameters(), Base->parameters()))
      if (isTracked(Own->getType()))
        R.flow(R.nodeOf(*Own), R.nodeOf(*Inherited), Flow::Same);
  }
}

void Survey::function(const FunctionDecl &F) {
  const Id Node = R.nodeOf(F);
  const SaveAndRestore Outer(Function, &F);
  const SaveAndRestore Caller(R.Function, Node);
  const SaveAndRestore Object(This, R.isElementMethod(F)       ? R.thisOf(F)
                                    : isLambdaCallOperator(&F) ? This
                                                               : Lone);
  signature(F);
  if (F.isThisDeclarationADefinition() || F.isPureVirtual())
    R.mark(Node, Trait::Defined);
  if (R.isElementMethod(F)) {
    R.mark(This, Trait::MustCopy);
    R.Out.Parameters.push_back({This, Node});
  }
  if (!F.doesThisDeclarationHaveABody() || F.isDefaulted())
    return;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (Init->isWritten() && Init->getAnyMember())
        initialise(*Init->getAnyMember(), *Init->getInit());
      else if (Init->isWritten())
        value(Init->getInit());
    }
  statement(F.getBody());
}

void Survey::declaration(const Decl &D) {
  if (D.isInvalidDecl())
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    function(*F);
  } else if (const auto *V = dyn_cast<VarDecl>(&D)) {
    variable(*V);
  } else if (const auto *Field = dyn_cast<FieldDecl>(&D)) {
    field(*Field);
  } else if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D)) {
    const TypeLoc Written = Alias->getTypeSourceInfo()->getTypeLoc();
    noteDeclarator(R, D, Written, /*CanSplit=*/true);
    spell(Written, Alias->getUnderlyingType(),
          R.nodeAt(Alias->getCanonicalDecl()->getLocation()));
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&D);
             Class && Class->isThisDeclarationADefinition()) {
    if (Class->isLocalClass() && Function)
      forUserDecls(*Class, [&](const Decl &Member) { declaration(Member); });
    // Its objects are used through a conversion that has no node of its own.
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (isTracked(Base.getType()) && !R.isFlat())
        R.refuse(Anything, Base.getSourceRange(),
                 "'" + Class->getName() +
                     "' derives from a type that must change",
                 "make the base a member");
  }
}

} // namespace kerf::layout
