#include "lib/Dialect/Wrappers.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace kerf {

void declareLaunchWrappers(ASTContext &Context, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    Context.getTranslationUnitDecl()->addAttr(
        AnnotateAttr::CreateImplicit(Context, Name, nullptr, 0));
}

static bool isCalled(const FunctionDecl &F, StringRef Name) {
  const bool FromTop = Name.consume_front("::");
  SmallVector<StringRef> Parts;
  Name.split(Parts, "::");
  if (Parts.pop_back_val() != nameOf(&F))
    return false;
  for (const DeclContext *Scope = F.getParent(); Scope;
       Scope = Scope->getParent()) {
    const StringRef Own = nameOf(dyn_cast<NamedDecl>(Scope));
    if (!Parts.empty() && Parts.back() == Own)
      Parts.pop_back();
    else if (!Own.empty() && !Scope->isInlineNamespace())
      return Parts.empty() && !FromTop;
  }
  return Parts.empty();
}

/// What `kerf layout` makes of a launch stays one.
static bool isRuntimesLaunch(const FunctionDecl &F) {
  return isCalled(F, launchOverElements(QueueForm::KokkosDefault)) &&
         isRuntimeDecl(F);
}

static bool isWrapper(const FunctionDecl &F) {
  return any_of(F.getASTContext()
                    .getTranslationUnitDecl()
                    ->specific_attrs<AnnotateAttr>(),
                [&](const AnnotateAttr *Name) {
                  return isCalled(F, Name->getAnnotation());
                });
}

/// The kernel's arguments are the last ones of the call.
static std::optional<Dispatch> launchOfKernel(const ExprList &Arguments) {
  for (const auto [Index, Argument] : enumerate(Arguments)) {
    const auto *Kernel = dyn_cast_if_present<FunctionDecl>(
        Argument->getReferencedDeclOfCallee());
    if (!Kernel || !isKernel(*Kernel) ||
        Index + Kernel->getNumParams() >= Arguments.size())
      continue;
    const ArrayRef All(Arguments);
    Dispatch Run{.Callee = Argument,
                 .Arguments = ExprList(All.take_back(Kernel->getNumParams())),
                 .Others = ExprList(All.drop_back(Kernel->getNumParams()))};
    llvm::erase(Run.Others, Argument);
    return Run;
  }
  return std::nullopt;
}

static std::optional<Dispatch> launchOfFunctor(const ExprList &Arguments) {
  const auto *Functor = find_if(Arguments, [](const Expr *Argument) {
    return isUsersFunctor(Argument->getType());
  });
  if (Functor == Arguments.end())
    return std::nullopt;
  Dispatch Run{.Callee = *Functor,
               .Bodies = callOperatorsOf((*Functor)->getType()),
               .Others = Arguments};
  llvm::erase(Run.Others, *Functor);

  // What the other arguments say about the range is the wrapper's secret.
  if (all_of(Run.Bodies, [](const FunctionDecl *Body) {
        return Body->getNumParams() == 1 && Body->getParamDecl(0)
                                                ->getType()
                                                .getNonReferenceType()
                                                ->isIntegerType();
      }))
    Run.Range.emplace();
  return Run;
}

std::optional<Meaning> wrappedLaunch(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !(isWrapper(*Callee) || isRuntimesLaunch(*Callee)))
    return std::nullopt;
  ExprList Arguments(Call->arguments());
  while (!Arguments.empty() && isa<CXXDefaultArgExpr>(Arguments.back()))
    Arguments.pop_back();
  std::optional<Dispatch> Run = launchOfKernel(Arguments);
  if (!Run)
    Run = launchOfFunctor(Arguments);
  if (!Run)
    return std::nullopt;
  Run->Kind = BlockKind::Wrapped;
  if (isRuntimesLaunch(*Callee)) {
    Run->Range.emplace();
    if (isLabel(Arguments.front()->getType()))
      Run->Label = Arguments.front();
  }
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    Run->Others.push_back(Member->getImplicitObjectArgument());
  return *Run;
}

} // namespace kerf
