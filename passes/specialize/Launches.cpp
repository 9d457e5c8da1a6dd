#include "lib/Dialect/Forwarding.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Parse/LaunchBrackets.h"
#include "passes/specialize/Survey.h"

using namespace clang;

namespace kerf::specialize {

std::optional<FunctorLaunch> asFunctorLaunch(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  if (!Call || Call->isInstantiationDependent())
    return std::nullopt;
  FunctorLaunch Found;
  const std::optional<Meaning> Means = meaningOf(*Call);
  if (const auto *Runs = Means ? std::get_if<Dispatch>(&*Means) : nullptr) {
    Found.Call = *Runs;
    if (!Runs->Further.empty())
      Found.Obstacle = "it runs several functors";
  } else if (const std::optional<ForwardedLaunch> Forwarded =
                 forwardedLaunchOf(*Call)) {
    Found.Call = {.Callee = Forwarded->Work,
                  .Bodies = callOperatorsOf(Forwarded->Work->getType()),
                  .Label = Forwarded->Label,
                  .Others = ExprList(Call->arguments())};
    llvm::erase(Found.Call.Others, Forwarded->Work);
    if (Forwarded->KeepsState)
      Found.Obstacle = "each version would have its own copy of the wrapper's "
                       "static variable";
  }
  if (!Found.Call.Callee || Found.Call.How != Dispatch::Mode::Launch)
    return std::nullopt;
  Found.Class =
      withoutVersions(Found.Call.Callee->getType())->getAsCXXRecordDecl();
  if (!Found.Class || isLibraryDecl(*Found.Class))
    return std::nullopt;
  Found.Label = literalOf(Found.Call.Label);
  return Found;
}

/// Whether the launch stands in a wrapper, whose caller chooses the version.
static bool passesOn(const FunctorLaunch &Found, const FunctionDecl *In) {
  const auto *Use = dyn_cast<DeclRefExpr>(makerOf(Found.Call.Callee));
  if (const auto *Forward = dyn_cast<CallExpr>(makerOf(Found.Call.Callee));
      Forward && Forward->getNumArgs() == 1)
    Use = dyn_cast<DeclRefExpr>(makerOf(Forward->getArg(0)));
  return Use && In && In->getPrimaryTemplate() &&
         isa<ParmVarDecl>(Use->getDecl()) &&
         takesFunctor(*cast<ParmVarDecl>(Use->getDecl()));
}

/// nvcc takes no device lambda within a generic one, and C++17 captures no
/// structured binding.
static bool resistsLambda(ArrayRef<const Expr *> Parts) {
  bool Found = false;
  for (const Expr *Part : Parts)
    walk(Part, [&](Trail At) {
      const auto *Use = dyn_cast<DeclRefExpr>(At.back());
      Found |= isa<LambdaExpr>(At.back()) ||
               (Use && isa<BindingDecl>(Use->getDecl()));
    });
  return Found;
}

static bool isPostfix(const Expr &E) {
  const Expr *Written = E.IgnoreUnlessSpelledInSource();
  return isa<DeclRefExpr, MemberExpr, LambdaExpr, CXXFunctionalCastExpr,
             CXXTemporaryObjectExpr, ArraySubscriptExpr>(Written) ||
         (isa<CallExpr>(Written) && !isa<CXXOperatorCallExpr>(Written));
}

/// What \p Passed, the last parameters of \p Body, hold of the knobs.
static std::vector<Argument> argumentsOf(const FunctionDecl &Body,
                                         ArrayRef<const Expr *> Passed,
                                         ArrayRef<const Expr *> Others,
                                         Survey &S) {
  std::vector<Argument> Found;
  for (const Value &V : S.Resolved.lookup(Body.getDefinition())) {
    Argument &Next = Found.emplace_back();
    if (V.From != Origin::Parameter)
      continue;
    const auto &Parameter = *cast<ParmVarDecl>(V.Root);
    const size_t FromEnd =
        Body.getNumParams() - Parameter.getFunctionScopeIndex();
    if (FromEnd > Passed.size() ||
        isa<CXXDefaultArgExpr>(Passed.end()[-FromEnd]))
      continue;
    const Expr *Given = Passed.end()[-FromEnd];
    const Expr &Written = *Given->IgnoreUnlessSpelledInSource();
    Next.Text = S.Places.exact(Given->getSourceRange());
    const QualType Type = Parameter.getType().getNonReferenceType();
    const bool IsSameType =
        S.Context.hasSameUnqualifiedType(Written.getType(), Type);
    if (!IsSameType)
      Next.Cast = S.spell(Type->isBuiltinType() &&
                                  Type->getAs<SubstTemplateTypeParmType>()
                              ? Type.getCanonicalType().getUnqualifiedType()
                              : Type.getUnqualifiedType());
    ExprList Rest(Others);
    copy_if(Passed, std::back_inserter(Rest),
            [&](const Expr *Other) { return Other != Given; });
    // A dependent type differs among instances that this build may not have.
    const bool IsSpelled =
        !isa<InitListExpr>(Written) &&
        (IsSameType || !Type->getAs<SubstTemplateTypeParmType>());
    const bool CanGoFirst = Next.Text && IsSpelled && !interfere(Given, Rest);
    Next.IsPure = CanGoFirst && !Written.HasSideEffects(S.Context) &&
                  (V.Path.empty() || (IsSameType && isPostfix(Written)));
    Next.CanGoFirst = Next.IsPure || (CanGoFirst && V.Path.empty());
  }
  return Found;
}

/// Recognises `LAUNCH(kernel, grid, block, bytes, stream, arguments...)`.
static void findLaunchMacro(const CUDAKernelCallExpr &Call,
                            const DeclRefExpr &Name, const ExprList &Sizes,
                            Survey &S, Launch &Into) {
  constexpr size_t AllSizes = 4;
  const SourceManager &Sources = S.Places.Sources;
  if (Sizes.size() != AllSizes || !Sources.isInSystemMacro(Call.getRParenLoc()))
    return;
  const CharSourceRange Use = Sources.getExpansionRange(Call.getRParenLoc());
  std::vector<Span> Parts = {S.Places.exact(Use.getBegin()),
                             S.Places.exact(Name.getSourceRange())};
  for (const Expr *Part : llvm::concat<const Expr *const>(
           Sizes, ArrayRef(Call.getArgs(), Call.getNumArgs())))
    if (!isa<CXXDefaultArgExpr>(Part)) {
      const Span Whole = S.Places.exact(Part->getSourceRange());
      Parts.push_back(Whole ? Whole
                            : S.Places.exact(Part->IgnoreUnlessSpelledInSource()
                                                 ->IgnoreParens()
                                                 ->getSourceRange()));
    }
  if (!all_of(Parts, [](Span Part) { return static_cast<bool>(Part); }) ||
      !llvm::is_sorted(Parts) || Name.hasQualifier())
    return;
  // Only punctuation may stand between the kernel and the first size.
  const StringRef Text =
      Sources.getBufferData(Sources.getFileID(Use.getBegin()));
  const size_t Comma = Text.find(',', Parts[1].End);
  if (!Text.slice(Parts[1].End, Comma).trim(" \t\r\n)").empty() ||
      !Text.slice(Parts[0].End, Parts[1].Begin).ltrim().starts_with("("))
    return;
  Into.MacroHead = Parts[0];
  Into.MacroGap = {
      Parts[1].File, Parts[1].End,
      static_cast<uint32_t>(Text.find_first_not_of(" \t", Comma + 1))};
}

static void recordKernelLaunch(const CUDAKernelCallExpr &Call,
                               const FunctionDecl *In, Survey &S) {
  const FunctionDecl *Kernel = Call.getDirectCallee();
  const auto *Name =
      dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  if (!Kernel || !Name || !S.Keys.wants(interestIn(*Kernel)))
    return;
  const CallExpr &Configuration = *Call.getConfig();
  const auto IsWritten = [](const Expr *E) {
    return !isa<CXXDefaultArgExpr>(E);
  };
  const ExprList Sizes = filter_to_vector<4>(
      ArrayRef(Configuration.getArgs(), Configuration.getNumArgs()), IsWritten);
  const ArrayRef<const Expr *> Passed(Call.getArgs(), Call.getNumArgs());
  const auto Bracket = [&](SourceLocation Loc) {
    return S.spelled(
        tokensOfLaunchBracket(Loc, S.Places.Sources, S.Places.Language));
  };
  Launch New{.Target = S.keyOf(*Kernel),
             .Text = S.Places.exact(Call.getSourceRange()),
             .Where = S.Places.covering(Name->getLocation()),
             .Callee = S.spelled(Name->getLocation()),
             .Arguments = argumentsOf(*Kernel, Passed, Sizes, S),
             .ResistsLambda = resistsLambda(Passed) || resistsLambda(Sizes),
             .Open = Bracket(Configuration.getBeginLoc()),
             .Close = Bracket(Configuration.getRParenLoc()),
             .Configured = static_cast<unsigned>(Sizes.size())};
  if (Call.getBeginLoc().isMacroID() && !New.Text.contains(New.Open))
    New.Text = {};
  findLaunchMacro(Call, *Name, Sizes, S, New);
  if (In && (In->hasAttr<CUDAGlobalAttr>() || In->hasAttr<CUDADeviceAttr>()) &&
      !In->hasAttr<CUDAHostAttr>())
    New.Obstacle = "it is made on the device";
  else if (!New.MacroHead && (!New.Callee || !New.Open || !New.Close ||
                              Name != Call.getCallee()->IgnoreImplicit() ||
                              !S.Places.exact(Name->getLocation()) !=
                                  !S.Places.exact(Configuration.getBeginLoc())))
    New.Obstacle = "a macro puts it together";
  else if (interfere(Sizes, Passed))
    New.Obstacle = "its size and its arguments must be evaluated in order";
  S.Out.Launches.push_back(std::move(New));
}

static void recordFunctorLaunch(const FunctorLaunch &Found, Trail At,
                                Survey &S) {
  const CXXRecordDecl *Pattern =
      Found.Class->isLambda() ? nullptr
                              : Found.Class->getTemplateInstantiationPattern();
  const Expr &Functor = *Found.Call.Callee;
  Launch New{.Target = S.placeOf(Pattern ? *Pattern : *Found.Class),
             .Where = S.Places.covering(At.back()->getBeginLoc()),
             .Callee = S.Places.exact(Functor.getSourceRange()),
             .ResistsLambda = resistsLambda(Found.Call.Others) ||
                              resistsLambda(Found.Call.Arguments),
             .IsPostfix = isPostfix(Functor)};
  ExprList Others = Found.Call.Others;
  Others.push_back(&Functor);
  for (const FunctionDecl *Body : Found.Call.Bodies)
    if (New.Arguments.empty() && Body->isDefined())
      New.Arguments = argumentsOf(*Body, Found.Call.Arguments, Others, S);
  // A task has the type of its version, so all that uses it is repeated.
  const auto IsVoid = [&] {
    return cast<Expr>(At.back())->getType()->isVoidType();
  };
  while (!IsVoid() && isa_and_present<Expr>(parentIn(At)))
    At = At.drop_back();
  if (!Found.Obstacle.empty())
    New.Obstacle = Found.Obstacle;
  else if (IsVoid())
    New.Text = S.Places.exact(At.back()->getSourceRange());
  else
    New.Obstacle = "its result is kept";
  if (New.Obstacle.empty() && !New.Text.contains(New.Callee))
    New.Obstacle = "a macro puts it together";
  S.Out.Launches.push_back(std::move(New));
}

/// `specialize(among<...>(a), ..., lambda)` and `versioned(...)` alike.
static void recordDispatch(const Expr &Whole, ArrayRef<const Expr *> Parts,
                           const FunctionDecl *In, Survey &S) {
  const auto *Lambda = dyn_cast_if_present<LambdaExpr>(
      Parts.empty() ? nullptr : makerOf(Parts.back()));
  if (!Lambda)
    return;
  Dispatched Found{.Text = S.Places.covering(Whole.getSourceRange())};
  for (const auto [Part, Choice] :
       zip(Parts.drop_back(), Lambda->getCallOperator()->parameters()))
    if (const auto *Among = dyn_cast<CallExpr>(makerOf(Part))) {
      Found.Names.push_back(Choice->getNameAsString());
      Found.Lists.push_back(
          S.Places.exact(Among->getCallee()->getSourceRange()));
    }
  const auto *First = dyn_cast_if_present<DeclStmt>(
      Lambda->getCompoundStmtBody()->body_front());
  if (In && First && isa<TypeAliasDecl>(*First->decl_begin()))
    Found.Function = S.keyOf(*In);
  S.Out.Dispatches.push_back(std::move(Found));
}

void recordLaunches(Survey &S) {
  S.forAllCode([&](const FunctionDecl *In, Trail At) {
    const auto *E = dyn_cast<Expr>(At.back());
    if (!E || (In && In->isTemplated()))
      return;
    if (const auto *Use = dyn_cast<DeclRefExpr>(E))
      if (const auto *F = dyn_cast<FunctionDecl>(Use->getDecl());
          F && (contractOf(*F).Traits & RebindsLaunches))
        S.Out.GraphEdits.push_back(S.Places.covering(Use->getSourceRange()));
    const auto *Call = dyn_cast<CallExpr>(E);
    const auto *Made = dyn_cast<CXXConstructExpr>(E);
    if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(E))
      recordKernelLaunch(*Chevrons, In, S);
    else if (const std::optional<FunctorLaunch> Found = asFunctorLaunch(*E);
             Found && !passesOn(*Found, In))
      recordFunctorLaunch(*Found, At, S);
    else if (Call &&
             any_of(ArrayRef<StringRef>{"specialize", "heaviest_version",
                                        "set_for_versions"},
                    [&](StringRef Name) {
                      return isRuntime(Call->getDirectCallee(), Name);
                    }))
      recordDispatch(*E, {Call->getArgs(), Call->getNumArgs()}, In, S);
    else if (Made &&
             isRuntime(Made->getConstructor()->getParent(), "versioned"))
      recordDispatch(*E, {Made->getArgs(), Made->getNumArgs()}, In, S);
  });
}

} // namespace kerf::specialize
