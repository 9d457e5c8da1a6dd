#include "lib/Dialect/Forwarding.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace kerf {

constexpr unsigned DeepestWrapper = 6;

QualType withoutVersions(QualType Functor) {
  Functor = Functor.getNonReferenceType();
  while (Functor->isRecordType() &&
         isRuntimeDecl(*Functor->getAsRecordDecl()) &&
         !typeArgumentsOf(Functor).empty())
    Functor = typeArgumentsOf(Functor).front();
  return Functor;
}

static bool isLambda(QualType Type) {
  const CXXRecordDecl *Class = withoutVersions(Type)->getAsCXXRecordDecl();
  return Class && Class->isLambda() && !isLibraryDecl(*Class);
}

bool takesFunctor(const ParmVarDecl &P) {
  const auto *F = dyn_cast<FunctionDecl>(P.getDeclContext());
  const FunctionDecl *Pattern = F && F->getPrimaryTemplate()
                                    ? F->getTemplateInstantiationPattern()
                                    : nullptr;
  if (!Pattern || Pattern->param_empty() ||
      !isUsersFunctor(withoutVersions(P.getType())))
    return false;
  const unsigned Index =
      std::min(P.getFunctionScopeIndex(), Pattern->getNumParams() - 1);
  return Pattern->getParamDecl(Index)
      ->getType()
      .getNonPackExpansionType()
      .getNonReferenceType()
      ->isTemplateTypeParmType();
}

/// Whether \p S is \p P or a lambda that captures it, at once or through local
/// variables.
static bool carries(const Stmt *S, const ParmVarDecl &P, unsigned Depth = 0) {
  if (!S)
    return false;
  const auto *Use = dyn_cast<DeclRefExpr>(S);
  const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  if (V)
    return V == &P || (V->isLocalVarDecl() && Depth < DeepestWrapper &&
                       carries(V->getInit(), P, Depth + 1));
  return any_of(S->children(),
                [&](const Stmt *Child) { return carries(Child, P, Depth); });
}

static std::optional<ForwardedLaunch> forwardedBy(const CallExpr &Call,
                                                  unsigned Depth);

/// The launch of \p P that \p Call makes, if any.
static std::optional<ForwardedLaunch>
launchOf(const CallExpr &Call, const ParmVarDecl &P, unsigned Depth) {
  const bool IsKernel =
      P.getType().getNonReferenceType()->isFunctionPointerType() ||
      P.getType().getNonReferenceType()->isFunctionType();
  // Any other functor that a kernel gets is an operation of that kernel's.
  const auto IsAmong = [&](auto Arguments) {
    return isLambda(P.getType()) && any_of(Arguments, [&](const Expr *Each) {
             return carries(Each, P);
           });
  };
  if (isa<CUDAKernelCallExpr>(Call))
    return (IsKernel ? carries(Call.getCallee(), P) : IsAmong(Call.arguments()))
               ? std::optional(ForwardedLaunch())
               : std::nullopt;
  const std::optional<Meaning> Meant = meaningOf(Call);
  if (const auto *Run = Meant ? std::get_if<Dispatch>(&*Meant) : nullptr) {
    const bool Runs = (carries(Run->Callee, P) &&
                       IsKernel != Run->Callee->getType()->isRecordType()) ||
                      IsAmong(Run->Arguments);
    return Runs && Run->How == Dispatch::Mode::Launch
               ? std::optional(ForwardedLaunch{.Label = Run->Label})
               : std::nullopt;
  }
  const std::optional<ForwardedLaunch> Inner = forwardedBy(Call, Depth + 1);
  return Inner && carries(Inner->Work, P) ? Inner : std::nullopt;
}

static void findLaunch(const Stmt *S, const ParmVarDecl &P, unsigned Depth,
                       std::optional<ForwardedLaunch> &Found,
                       bool &KeepsState) {
  if (!S)
    return;
  if (const auto *Declared = dyn_cast<DeclStmt>(S))
    KeepsState |= any_of(Declared->decls(), [](const Decl *D) {
      const auto *V = dyn_cast<VarDecl>(D);
      return V && V->isStaticLocal() && !V->isConstexpr();
    });
  if (const auto *Call = dyn_cast<CallExpr>(S);
      Call && !Found && !Call->isInstantiationDependent())
    Found = launchOf(*Call, P, Depth);
  for (const Stmt *Child : S->children())
    findLaunch(Child, P, Depth, Found, KeepsState);
}

static std::optional<ForwardedLaunch> forwardedBy(const CallExpr &Call,
                                                  unsigned Depth) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  Callee = Callee ? Callee->getDefinition() : nullptr;
  if (!Callee || Depth == DeepestWrapper ||
      isa<CUDAKernelCallExpr, CXXOperatorCallExpr>(Call) ||
      isLibraryDecl(*Callee))
    return std::nullopt;
  for (const auto [P, Argument] : zip(Callee->parameters(), Call.arguments())) {
    const auto *Named = dyn_cast_if_present<FunctionDecl>(
        Argument->getReferencedDeclOfCallee());
    if (!takesFunctor(*P) && !(Named && isKernel(*Named)))
      continue;
    std::optional<ForwardedLaunch> Found;
    bool KeepsState = false;
    findLaunch(Callee->getBody(), *P, Depth, Found, KeepsState);
    if (!Found)
      continue;
    ForwardedLaunch Result{.Work = Argument,
                           .KeepsState = KeepsState || Found->KeepsState};
    const auto *Label = dyn_cast_if_present<DeclRefExpr>(
        Found->Label ? Found->Label->IgnoreUnlessSpelledInSource() : nullptr);
    if (const auto *Given =
            Label ? dyn_cast<ParmVarDecl>(Label->getDecl()) : nullptr;
        Given && Given->getDeclContext() == Callee)
      Result.Label = Call.getArg(Given->getFunctionScopeIndex());
    return Result;
  }
  return std::nullopt;
}

std::optional<ForwardedLaunch> forwardedLaunchOf(const CallExpr &Call) {
  return forwardedBy(Call, 0);
}

const FunctionDecl *workOf(const FunctionDecl &Kernel) {
  SmallVector<const ParmVarDecl *> Given;
  if (Kernel.hasAttr<CUDAGlobalAttr>()) {
    copy_if(Kernel.parameters(), std::back_inserter(Given),
            [](const ParmVarDecl *P) { return isLambda(P->getType()); });
  } else if (isLambdaCallOperator(&Kernel)) {
    for (const LambdaCapture &Capture :
         cast<CXXMethodDecl>(Kernel).getParent()->captures())
      if (const auto *P = dyn_cast_if_present<ParmVarDecl>(
              Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr);
          P && takesFunctor(*P))
        Given.push_back(P);
  }
  const FunctionList Bodies =
      Given.size() == 1
          ? callOperatorsOf(withoutVersions(Given.front()->getType()))
          : FunctionList();
  if (Bodies.empty())
    return nullptr;
  const FunctionDecl *Inner = workOf(*Bodies.front());
  return Inner ? Inner : Bodies.front();
}

} // namespace kerf
