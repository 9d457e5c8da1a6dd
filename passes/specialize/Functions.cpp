#include "lib/Dialect/Spelling.h"
#include "passes/specialize/Survey.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace kerf::specialize {

static bool isSpecialised(const FunctionDecl &F) {
  if (F.getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
    return true;
  const FunctionTemplateDecl *Template = F.getDescribedFunctionTemplate();
  return Template &&
         any_of(Template->specializations(), [](const FunctionDecl *Each) {
           return Each->getTemplateSpecializationKind() >
                  TSK_ImplicitInstantiation;
         });
}

/// Its calls could then choose another overload.
static bool rivalsATemplate(const FunctionDecl &F) {
  return any_of(F.getDeclContext()->getRedeclContext()->lookup(F.getDeclName()),
                [&](const NamedDecl *Other) {
                  return isa<FunctionTemplateDecl>(
                             Other->getUnderlyingDecl()) &&
                         !declaresSameEntity(Other->getAsFunction(), &F);
                });
}

static StringRef obstacleToTemplate(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const bool IsCallOperator = F.getOverloadedOperator() == OO_Call;
  const FunctionTemplateDecl *Template = F.getDescribedFunctionTemplate();
  if (F.getLocation().isMacroID())
    return "a macro declares it";
  if (F.isExternC())
    return "it is extern \"C\"";
  if (Method && Method->isVirtual())
    return "it is virtual";
  if (nameOf(&F).empty() && !IsCallOperator)
    return "it has no plain name";
  if (F.getFriendObjectKind() != Decl::FOK_None)
    return "it is declared as a friend";
  if (Template && Template->isAbbreviated())
    return "it has an auto parameter";
  if (isSpecialised(F))
    return "it is explicitly specialised or instantiated";
  if (const auto *Bounds = F.getAttr<CUDALaunchBoundsAttr>();
      Bounds && Bounds->isInherited())
    return "only an earlier declaration has its launch bounds";
  if (!IsCallOperator && !F.hasAttr<CUDAGlobalAttr>() && rivalsATemplate(F))
    return "a template has the same name";
  return "";
}

static bool startsConstant(const VarDecl &V) {
  if (!V.hasInit() || !V.isTemplated())
    return !V.hasInit() || V.hasConstantInitialization();
  // Nothing in a template is evaluated yet.
  bool IsPlain = true;
  walk(V.getInit(), [&](Trail At) {
    const auto *Use = dyn_cast<DeclRefExpr>(At.back());
    const auto *Made = dyn_cast<CXXConstructExpr>(At.back());
    IsPlain &= !isa<CallExpr, CXXNewExpr, CXXThisExpr>(At.back()) &&
               !(Made && !Made->getConstructor()->isTrivial()) &&
               !(Use && isa<VarDecl>(Use->getDecl()) &&
                 Use->isNonOdrUse() == NOUR_None);
  });
  return IsPlain;
}

static StringRef obstacleToMoving(const VarDecl &V, Trail At) {
  if (!cast<DeclStmt>(At.back())->isSingleDecl())
    return "it shares its declaration";
  if (any_of(At, llvm::IsaPred<LambdaExpr>))
    return "it belongs to a lambda";
  if (!startsConstant(V))
    return "it is initialised at run time";
  const Type *Element = V.getType()->getBaseElementTypeUnsafe();
  const auto *Alias = Element->getAs<TypedefType>();
  bool UsesLocal = (Alias && Alias->getDecl()->getParentFunctionOrMethod()) ||
                   (Element->getAsTagDecl() &&
                    Element->getAsTagDecl()->getParentFunctionOrMethod());
  walk(V.getInit(), [&](Trail Part) {
    const auto *Use = dyn_cast<DeclRefExpr>(Part.back());
    UsesLocal |= Use && !Use->getDecl()->isTemplateParameter() &&
                 Use->getDecl()->getParentFunctionOrMethod();
  });
  return UsesLocal ? "its declaration uses a local name" : "";
}

static std::vector<StaticLocal> staticsOf(const FunctionDecl &F, Survey &S) {
  std::vector<StaticLocal> Found;
  walk(F, [&](Trail At) {
    const auto *Statement = dyn_cast<DeclStmt>(At.back());
    if (!Statement)
      return;
    for (const Decl *D : Statement->decls()) {
      const auto *V = dyn_cast<VarDecl>(D);
      // Copies of a constant do no harm, and each launch has its shared memory.
      if (!V || !V->isStaticLocal() || memoryOf(*V) == Memory::Shared ||
          (V->getType().isConstant(S.Context) &&
           (V->isConstexpr() || startsConstant(*V))))
        continue;
      const Span Text = S.Places.exact(Statement->getSourceRange());
      Found.push_back({Text, S.Places.covering(V->getLocation()),
                       memoryOf(*V) == Memory::Device,
                       V->getLocation().isMacroID() || !Text
                           ? "a macro declares it"
                           : obstacleToMoving(*V, At).str()});
    }
  });
  return Found;
}

static Parameter describe(const ParmVarDecl &P, Survey &S) {
  Parameter Result{.Text = S.wholeOf(P),
                   .Type = S.typeTextOf(P),
                   .Name = P.getIdentifier() ? S.Places.exact(P.getLocation())
                                             : S.Places.at(P.getLocation()),
                   .IsPack = P.isParameterPack(),
                   .IsConst =
                       P.getType().getNonReferenceType().isConstQualified(),
                   .Qualifiers = P.getType().getCVRQualifiers()};
  if (P.hasInheritedDefaultArg())
    Result.Text.End = S.Places.covering(P.DeclaratorDecl::getSourceRange()).End;
  if (const auto *Mark = P.getAttr<CUDAGridConstantAttr>();
      Mark && !Mark->isInherited())
    Result.KernelOnly = S.Places.covering(Mark->getRange());
  return Result;
}

static uint16_t flagsOf(const FunctionDecl &F, Survey &S) {
  const bool IsInline = F.isInlined() || F.isTemplated();
  // Without -rdc, a device function is its file's own.
  const bool IsFileBound = F.hasAttr<CUDADeviceAttr>() &&
                           !F.hasAttr<CUDAHostAttr>() &&
                           !S.Context.getLangOpts().GPURelocatableDeviceCode;
  const auto Flag = [](bool Holds, Signature::Flag Bit) {
    return Holds ? Bit : 0;
  };
  return Flag(F.isFirstDecl(), Signature::First) |
         Flag(F.hasAttr<CUDAGlobalAttr>(), Signature::Kernel) |
         Flag(F.isStatic() && !isa<CXXMethodDecl>(F), Signature::Static) |
         Flag(F.getStorageClass() == SC_Static, Signature::SaysStatic) |
         Flag(F.isInlined(), Signature::Inline) |
         Flag(isSpecialised(F), Signature::Specialised) |
         Flag(F.isExternallyVisible() && !IsInline && !IsFileBound,
              Signature::Linked) |
         Flag(S.Places.Sources.isInMainFile(F.getLocation()),
              Signature::InMainFile);
}

static Signature describe(const FunctionDecl &F, Survey &S) {
  const Span Name = S.Places.covering(F.getLocation());
  Signature Result{
      .Function = S.keyOf(F),
      .Flags = flagsOf(F, S),
      .Name = F.getNameAsString(),
      .NameText = Name,
      .Qualifier = F.getQualifierLoc()
                       ? S.Places.covering(F.getQualifierLoc().getSourceRange())
                       : Name.start(),
      .Text = S.wholeOf(F),
      .Obstacle = obstacleToTemplate(F).str()};
  if (const auto *Mark = F.getAttr<CUDAGlobalAttr>();
      Mark && !Mark->isInherited())
    Result.KernelMark = S.Places.covering(Mark->getRange());
  if (const FunctionTemplateDecl *Template = F.getDescribedFunctionTemplate()) {
    const TemplateParameterList &List = *Template->getTemplateParameters();
    Result.TemplateHead = S.Places.exact(List.getSourceRange());
    Result.FirstTemplateParameter = S.Places.exact(List.getLAngleLoc()).end();
    if (!Result.TemplateHead && Result.Obstacle.empty())
      Result.Obstacle = "a macro declares it";
    for (const NamedDecl *Each : List)
      Result.TemplateArguments.push_back(
          nameOf(Each).empty()
              ? ""
              : (nameOf(Each) + (Each->isParameterPack() ? "..." : "")).str());
  }
  for (const ParmVarDecl *P : F.parameters())
    Result.Parameters.push_back(describe(*P, S));
  if (F.doesThisDeclarationHaveABody() && F.getBody()) {
    Result.Body = S.Places.exact(F.getBody()->getSourceRange());
    Result.Statics = staticsOf(F, S);
  }
  return Result;
}

static void addMention(const FunctionDecl &F, SourceLocation Name,
                       SourceLocation Angle, uint8_t Flags, Survey &S) {
  if (isLibraryDecl(F) || !S.Keys.wants(interestIn(F)))
    return;
  if (patternOf(F).isDefined())
    Flags |= Mention::SeesDefinition;
  if (!S.Places.exact(Name))
    Flags |= Mention::InMacroBody;
  S.Out.Mentions.push_back({S.keyOf(F), Flags, S.spelled(Name),
                            S.Places.covering(Name),
                            Angle.isValid() ? S.spelled(Angle) : Span()});
}

static bool isCallee(Trail At) {
  while (isa_and_present<ImplicitCastExpr, ParenExpr>(parentIn(At)))
    At = At.drop_back();
  const auto *Call = dyn_cast_if_present<CallExpr>(parentIn(At));
  return Call && Call->getCallee() == At.back();
}

/// Completes a mention that is an argument of a call about a kernel's
/// attributes.
static void noteQuery(Trail At, Survey &S, Mention &Into) {
  const auto IsAddress = [](const Stmt *Outer) {
    const auto *Unary = dyn_cast_if_present<UnaryOperator>(Outer);
    return Unary && Unary->getOpcode() == UO_AddrOf;
  };
  if (IsAddress(parentIn(At)))
    At = At.drop_back();
  Into.Text = S.Places.exact(At.back()->getSourceRange());
  while (isa_and_present<CastExpr, ParenExpr>(parentIn(At)))
    At = At.drop_back();
  const auto *Call = dyn_cast_if_present<CallExpr>(parentIn(At));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (const auto *Set =
          Call ? dyn_cast<OverloadExpr>(Call->getCallee()) : nullptr;
      Set && Set->getNumDecls() != 0)
    Callee = (*Set->decls_begin())->getUnderlyingDecl()->getAsFunction();
  const KernelQuery Query =
      Callee && Into.Text ? kernelQueryOf(*Callee) : KernelQuery::None;
  if (Query == KernelQuery::Asks)
    Into.Flags |= Mention::Asked;
  else if (Query == KernelQuery::Sets &&
           none_of(Call->arguments(), [&](const Expr *Each) {
             return !Each->isInstantiationDependent() &&
                    Each->HasSideEffects(S.Context);
           }))
    Into.Setter = S.Places.exact(Call->getSourceRange());
}

static void recordMention(const FunctionDecl *In, Trail At, Survey &S) {
  const bool IsWritten = In && In->isTemplated();
  const auto Named = [&](const auto &Use, const ValueDecl *D,
                         SourceLocation Name, bool MayDepend) {
    const auto *F = dyn_cast<FunctionDecl>(D);
    if (!F)
      return;
    const bool NeedsKeyword = MayDepend && In &&
                              In->isTemplateInstantiation() &&
                              !Use.hasTemplateKeyword();
    addMention(*F, Name, Use.getLAngleLoc(),
               (isCallee(At) ? Mention::Called : 0) |
                   (NeedsKeyword ? Mention::NeedsKeyword : 0) |
                   (IsWritten ? Mention::Unresolved : 0),
               S);
  };
  if (const auto *Use = dyn_cast<DeclRefExpr>(At.back())) {
    Named(*Use, Use->getDecl(), Use->getLocation(),
          Use->hasQualifier() && isa<CXXMethodDecl>(Use->getDecl()));
  } else if (const auto *Member = dyn_cast<MemberExpr>(At.back())) {
    Named(*Member, Member->getMemberDecl(), Member->getMemberLoc(),
          !Member->isImplicitAccess() || Member->hasQualifier());
  } else if (const auto *Set = dyn_cast<OverloadExpr>(At.back());
             Set && Set->getNumDecls() == 1) {
    // No instance may have this call, yet its template arguments must fit.
    if (const FunctionDecl *F =
            (*Set->decls_begin())->getUnderlyingDecl()->getAsFunction())
      addMention(*F, Set->getNameLoc(), Set->getLAngleLoc(),
                 Mention::Unresolved | (isCallee(At) ? Mention::Called : 0), S);
  }
}

void recordFunctions(Survey &S) {
  for (const FunctionDecl *F : S.Functions)
    if (!F->isTemplateInstantiation() && !F->isImplicit() &&
        S.Keys.wants(interestIn(*F)))
      S.Out.Signatures.push_back(describe(*F, S));
  S.forAllCode([&](const FunctionDecl *In, Trail At) {
    const size_t Before = S.Out.Mentions.size();
    recordMention(In, At, S);
    if (S.Out.Mentions.size() != Before && !isCallee(At))
      noteQuery(At, S, S.Out.Mentions.back());
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(At.back()))
      for (const OMPClause *Clause : Directive->clauses())
        if (!Clause->isImplicit())
          S.Out.Clauses.push_back(
              S.Places.covering({Clause->getBeginLoc(), Clause->getEndLoc()}));
  });
}

} // namespace kerf::specialize
