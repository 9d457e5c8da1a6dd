#include "lib/Dialect/Spelling.h"
#include "lib/Refactor/Survey/HiddenCalls.h"
#include "passes/specialize/Aliases.h"
#include "passes/specialize/Carriers.h"
#include "passes/specialize/Divisions.h"
#include "passes/specialize/Survey.h"
#include "passes/specialize/Values.h"

using namespace clang;

namespace kerf::specialize {

static bool runsOnDevice(const FunctionDecl &F) {
  const auto *Mark = F.getAttr<CUDADeviceAttr>();
  return Mark && !Mark->isImplicit();
}

/// The parameter of \p F that \p S returns, if that moves it.
static const Expr *movedParameterOf(const Stmt &S, const FunctionDecl &F) {
  const auto *Return = dyn_cast<ReturnStmt>(&S);
  if (!Return || !Return->getRetValue() || F.getReturnType()->isReferenceType())
    return nullptr;
  const auto *Use = dyn_cast<DeclRefExpr>(
      Return->getRetValue()->IgnoreUnlessSpelledInSource()->IgnoreParens());
  const auto *Parameter = Use ? dyn_cast<ParmVarDecl>(Use->getDecl()) : nullptr;
  if (!Parameter || Parameter->getDeclContext() != &F)
    return nullptr;
  const QualType Type = Parameter->getType();
  const bool IsOwned =
      !Type->isReferenceType() || (Type->isRValueReferenceType() &&
                                   F.getASTContext().getLangOpts().CPlusPlus20);
  return IsOwned && Type.getNonReferenceType()->isRecordType() &&
                 !Type.isConstQualified()
             ? Use
             : nullptr;
}

/// A plain function's body moves into a generic lambda.
static void objectToWrapping(const FunctionDecl &F, Survey &S, Target &Into) {
  const auto Refuse = [&](SourceRange Where, const Twine &Why,
                          StringRef Advice) {
    Into.Objections.push_back(
        {Weight::Refusal, S.Places.covering(Where), Why.str(), Advice.str()});
  };
  if (runsOnDevice(F))
    Refuse(F.getLocation(),
           "'" + Into.Name +
               "' runs on the device, where each thread would "
               "choose a version",
           "name the kernel that calls it: the constant reaches its helpers");
  if (isa<CXXConstructorDecl>(F) || F.isMain() || F.isVariadic() ||
      !isa<CompoundStmt>(F.getBody()))
    Refuse(F.getLocation(),
           "the body of '" + Into.Name + "' cannot be repeated",
           "move the work into a plain function, and name that");
  walk(F, [&](Trail At) {
    const auto *Lambda = dyn_cast<LambdaExpr>(At.back());
    if ((Lambda && runsOnDevice(*Lambda->getCallOperator())) ||
        asFunctorLaunch(*At.back()))
      Refuse(At.back()->getBeginLoc(), "this kernel would not see the constant",
             "name the launch by its label, or its functor");
    if (const Expr *Moved = movedParameterOf(*At.back(), F);
        Moved && none_of(At, llvm::IsaPred<LambdaExpr>)) {
      if (const Span Text = S.Places.exact(Moved->getSourceRange()))
        Into.Moved.push_back(Text);
      else
        Refuse(Moved->getSourceRange(),
               "this would copy the parameter that it moves",
               "return it through std::move");
    }
    // Within a lambda, compilers differ on what a private member is.
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(At.back()))
      for (const OMPClause *Clause : Directive->clauses())
        for (const Expr *Item : operandsOf(*Clause))
          if (isa<MemberExpr>(Item) && !isa<OMPSharedClause>(Clause))
            Refuse(Clause->getBeginLoc(),
                   "this clause names a member, and would move into a lambda",
                   "copy the member into a local variable, and name that");
    // An assertion's message may name the lambda.
    if (const auto *Own = dyn_cast<PredefinedExpr>(At.back());
        Own && !S.Places.Sources.isInSystemMacro(Own->getLocation()) &&
        none_of(At, llvm::IsaPred<LambdaExpr>))
      Refuse(Own->getLocation(), "this name of the function would change",
             "write the name as a string");
  });
}

/// A library finds its traits for a functor by the exact type.
static void objectToTraits(const CXXRecordDecl &Functor, Survey &S,
                           const DeclContext &Scope, Target &Into) {
  for (const Decl *D : Scope.decls()) {
    if (isa<NamespaceDecl>(D) && S.Places.covering(D->getLocation()))
      objectToTraits(Functor, S, *cast<DeclContext>(D), Into);
    const auto *Trait = dyn_cast<ClassTemplateSpecializationDecl>(D);
    if (!Trait || !Trait->isExplicitSpecialization() ||
        !isLibraryDecl(*Trait->getSpecializedTemplate()))
      continue;
    for (const TemplateArgument &Argument :
         Trait->getTemplateArgs().asArray()) {
      if (Argument.getKind() != TemplateArgument::Type)
        continue;
      const QualType Type = Argument.getAsType();
      const auto *Pattern = Type->getAs<TemplateSpecializationType>();
      const NamedDecl *Named = Type->getAsCXXRecordDecl();
      if (!Named && Pattern)
        Named = Pattern->getTemplateName().getAsTemplateDecl();
      if (Named && fullNameOf(*Named) == fullNameOf(Functor))
        Into.Objections.push_back(
            {Weight::Refusal, S.Places.covering(Trait->getLocation()),
             "this trait would not hold for the versions of '" + Into.Name +
                 "'",
             "make the value a template parameter of the functor by hand"});
    }
  }
}

static bool isLent(const Value &V) {
  return V.From == Origin::Member || V.Root->getType()->isReferenceType() ||
         (V.Root->getType()->isPointerType() && !V.Path.empty());
}

/// Which of the rewrites can serve a value of this origin.
static Error checkOrigin(const Knob &Asked, const Value &V, Form Is) {
  const auto Bad = [&](StringRef Why) {
    return createStringError("'" + Asked.Name + "' " + Why);
  };
  if (Asked.For == Knob::Versions && V.From == Origin::Global &&
      Is != Form::Kernel)
    return Bad("is in constant memory, which only a __global__ function can "
               "be specialised on");
  if (Asked.For == Knob::Divisor &&
      (V.Path.empty() ? V.From == Origin::Global || !isa<VarDecl>(V.Root)
                      : !V.Path.back().Field))
    return Bad("cannot be a divisor; pass it as a parameter, or as a field");
  return Error::success();
}

static Error resolveKnobs(const FunctionDecl &Body, Survey &S, Target &Into) {
  const std::vector<Value> Offered = valuesOf(Body, Into.Is);
  std::vector<Value> Found;
  for (const Knob &Asked : S.Asked.Knobs) {
    Expected<const Value *> Named = findValue(Asked, Offered);
    if (!Named)
      return Named.takeError();
    Into.LacksValue = !*Named;
    if (const std::string Others = listValues(Asked, Offered); !*Named)
      return createStringError(
          "'" + Into.Name + "' has no " +
          (Asked.For == Knob::Table ? "table" : "value") + " named '" +
          Asked.Name + "'" +
          (Others.empty() ? "" : "; the candidates are: " + Others));
    const Value &V = **Named;
    if (any_of(Found, [&](const Value &Earlier) {
          return Earlier.Root == V.Root && Earlier.PathText == V.PathText;
        }))
      return createStringError("'" + Asked.Name + "' is named twice");
    if (Error Failure =
            describe(Asked, V, S).moveInto(Into.Subjects.emplace_back()))
      return Failure;
    if (Error Failure = checkOrigin(Asked, V, Into.Is))
      return Failure;
    Found.push_back(V);
  }
  S.Resolved[&Body] = std::move(Found);
  return Error::success();
}

static void addTarget(Target New, const FunctionDecl &Body, Survey &S) {
  if (Error Failure = resolveKnobs(Body, S, New)) {
    New.Error = toString(std::move(Failure));
    return S.Out.Targets.push_back(std::move(New));
  }
  for (const auto [Index, Asked, Found, Named] :
       enumerate(S.Asked.Knobs, S.Resolved[&Body], New.Subjects)) {
    if (Found.From == Origin::Global) {
      Named.Variable = identityOf(*cast<VarDecl>(Found.Root), S);
      Named.Root = fullNameOf(*Found.Root);
      S.want(*Found.Root);
    }
    if (Asked.For == Knob::Divisor && !Named.IsDone)
      Named.Node = followDivisor(Found, Body, S);
    if (Asked.For != Knob::Versions)
      continue;
    Named.Node = followValue(Found, Index, Body, S, New);
    Named.IsLent = isLent(Found);
    if (New.Is == Form::Function && Named.IsLent)
      objectToAliases(Found, Body, S, New);
  }
  S.Out.Targets.push_back(std::move(New));
}

static void addFunction(const FunctionDecl &F, Survey &S) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : F;
  Target New{.Is = F.hasAttr<CUDAGlobalAttr>() ? Form::Kernel : Form::Function,
             .Name = fullNameOf(F),
             .Owner = S.keyOf(F),
             .Where = S.Places.covering(Written.getLocation()),
             .Text = S.Places.covering(Written.getSourceRange()),
             .Functions = {S.keyOf(F)},
             .ReturnType = S.spell(Written.getDeclaredReturnType())};
  if (New.Is == Form::Function)
    objectToWrapping(F, S, New);
  addTarget(std::move(New), F, S);
}

static void addFunctor(const CXXRecordDecl &Class, Survey &S) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : Class;
  Target New{.Is = Form::Functor,
             .Name = fullNameOf(Class),
             .Owner = S.placeOf(Written),
             .Where = S.Places.covering(Written.getLocation()),
             .Text = S.Places.covering(Written.getSourceRange())};
  S.want(Class);
  for (const Decl *Member : Written.decls())
    if (const FunctionDecl *F = Member->getAsFunction();
        F && F->getOverloadedOperator() == OO_Call)
      New.Functions.push_back(S.keyOf(*F));
  if (New.Functions.empty() || Class.isLocalClass())
    New.Objections.push_back(
        {Weight::Refusal, New.Where,
         "'" + New.Name + "' is a local class, or inherits its call operator",
         "give a class outside any function a call operator of its own"});
  objectToTraits(Class, S, *S.Context.getTranslationUnitDecl(), New);
  for (const FunctionDecl *Operator :
       callOperatorsOf(S.Context.getCanonicalTagType(&Class)))
    if (const FunctionDecl *Body = nullptr; Operator->hasBody(Body))
      addTarget(New, *Body, S);
}

static bool isBranchOf(const Stmt &Outer, const Stmt *Inner) {
  if (const auto *If = dyn_cast<IfStmt>(&Outer))
    return Inner == If->getThen() || Inner == If->getElse();
  if (const auto *Do = dyn_cast<DoStmt>(&Outer))
    return Inner == Do->getBody();
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchCase, LabelStmt>(
             Outer) &&
         Inner == to_vector(Outer.children()).back();
}

static LambdaText textOf(Trail At, Survey &S) {
  const auto &Lambda = *cast<LambdaExpr>(At.back());
  LambdaText Text{.CapturesByReference =
                      any_of(Lambda.captures(), [](const LambdaCapture &Each) {
                        return Each.getCaptureKind() == LCK_ByRef ||
                               Each.getCaptureKind() == LCK_This;
                      })};
  if (const FunctionTypeLoc Type =
          Lambda.getCallOperator()->getFunctionTypeLoc())
    Text.Parameters = S.Places.exact(Type.getParensRange());
  while (isa_and_present<Expr, DeclStmt>(parentIn(At)))
    At = At.drop_back();
  // No later case label may jump over a new variable.
  const Stmt *Outer = parentIn(At);
  const bool IsInBlock = isa_and_present<CompoundStmt>(Outer);
  Text.NeedsBraces =
      !IsInBlock || isa_and_present<SwitchStmt>(parentIn(At.drop_back()));
  if (!Text.NeedsBraces || (Outer && isa<Expr>(At.back()) &&
                            (IsInBlock || isBranchOf(*Outer, At.back()))))
    Text.Statement = S.Places.exact(At.back()->getSourceRange());
  return Text;
}

static void addLambda(Trail At, Survey &S) {
  const auto &Lambda = *cast<LambdaExpr>(At.back());
  Target New{.Is = Form::Lambda,
             .Name = S.Asked.Kernel,
             .Owner = S.placeOf(*Lambda.getLambdaClass()),
             .Where = S.Places.covering(Lambda.getBeginLoc()),
             .Text = S.Places.exact(Lambda.getSourceRange()),
             .Closure = textOf(At, S)};
  for (const Knob &Asked : S.Asked.Knobs) {
    Span &Text = New.Closure.Captures.emplace_back();
    for (const LambdaCapture &Capture : Lambda.explicit_captures())
      if (Capture.capturesVariable() &&
          nameOf(Capture.getCapturedVar()) == Asked.Name)
        Text = S.Places.exact(Capture.getLocation());
  }
  for (const FunctionDecl *Body : callOperatorsOf(Lambda.getType()))
    if (Body->hasBody())
      addTarget(New, *Body, S);
}

/// The class of the one lambda that \p F launches, if that has no label; else
/// null.
static const CXXRecordDecl *soleLambdaOf(const FunctionDecl &F, Survey &S) {
  SmallPtrSet<const CXXRecordDecl *, 1> All;
  // A launch that chooses a version stands in a generic lambda.
  S.forAllCode([&](const FunctionDecl *In, Trail At) {
    if (!In || !F.Encloses(In))
      return;
    if (const std::optional<FunctorLaunch> Found = asFunctorLaunch(*At.back()))
      All.insert(Found->Label.empty() && Found->Class->isLambda() &&
                         Found->Class->getDeclContext() == &F
                     ? Found->Class
                     : nullptr);
  });
  return All.size() == 1 ? *All.begin() : nullptr;
}

void findTargets(Survey &S) {
  const StringRef Wanted = S.Asked.Kernel;
  const auto Offer = [&](std::string Name, SourceLocation Where,
                         bool IsKernel) {
    S.Out.Candidates.push_back(
        {std::move(Name), S.Places.covering(Where), IsKernel});
  };
  SetVector<const CXXRecordDecl *> Chosen;
  for (const FunctionDecl *F : S.Functions) {
    if (nameOf(F).empty() || !F->doesThisDeclarationHaveABody())
      continue;
    if (!F->isTemplateInstantiation())
      Offer(fullNameOf(*F), F->getLocation(), F->hasAttr<CUDAGlobalAttr>());
    if (F->isTemplated() || !isNamed(*F, Wanted))
      continue;
    if (const CXXRecordDecl *Lambda = soleLambdaOf(*F, S))
      Chosen.insert(Lambda);
    else
      addFunction(*F, S);
  }

  for (const CXXRecordDecl *Class : S.Classes)
    if (isNamed(*Class, Wanted))
      Chosen.insert(Class);
  S.forAllCode([&](const FunctionDecl *, Trail At) {
    const std::optional<FunctorLaunch> Found = asFunctorLaunch(*At.back());
    if (!Found)
      return;
    if (!Found->Label.empty())
      Offer(Found->Label.str(), At.back()->getBeginLoc(), true);
    if (!Found->Class->isLambda())
      Offer(fullNameOf(*Found->Class), Found->Class->getLocation(), true);
    if (Found->Label == Wanted)
      Chosen.insert(Found->Class);
  });
  for (const CXXRecordDecl *Class : Chosen)
    if (!Class->isLambda())
      addFunctor(*Class, S);
  if (any_of(Chosen, std::mem_fn(&CXXRecordDecl::isLambda)))
    S.forAllCode([&](const FunctionDecl *, Trail At) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(At.back());
          Lambda && Chosen.contains(Lambda->getLambdaClass()))
        addLambda(At, S);
    });
}

} // namespace kerf::specialize
