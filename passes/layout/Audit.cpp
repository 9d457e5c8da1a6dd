// A last look at the rewritten program, for the one mistake that would compile:
// a stand-in for an element that is kept where the program kept a copy.

#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "lib/Parse/ErrorRecovery.h"
#include "passes/layout/Choices.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace kerf::layout {

static bool isStandIn(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && isRuntimeDecl(*Class) &&
         isOneOf(nameOf(Class), {"element_reference", "indexed_element",
                                 "nested_element", "array_reference"});
}

static bool isDeducedStandIn(QualType Type) {
  const auto *Written = Type->getAs<TemplateSpecializationType>();
  const bool IsNamed =
      Written && !Written->isTypeAlias() && !Type->getAs<AutoType>() &&
      !Type->getAs<SubstTemplateTypeParmType>() && !Type->getAs<DecltypeType>();
  return isStandIn(Type) && !IsNamed;
}

/// What the runtime's macros declare in the user's code.
static bool isListOfMembers(const Decl &D) {
  return isOneOf(nameOf(dyn_cast<NamedDecl>(&D)),
                 {"kerf_fields", "kerf_methods"});
}

namespace {

class Auditor : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Auditor(const SourceManager &Sources) : Sources(Sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || (!isa<TranslationUnitDecl>(D) &&
               (!isUsersDecl(*D) || isListOfMembers(*D))))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitDeclaratorDecl(const DeclaratorDecl *D) override {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const auto *Variable = dyn_cast<VarDecl>(D);
    const QualType Type = Function ? Function->getReturnType() : D->getType();
    const AutoType *Deduced = Type->getAs<AutoType>();
    if (!D->isImplicit() && isDeducedStandIn(Type) &&
        !(Deduced && Deduced->isDecltypeAuto()) &&
        !(Variable && Variable->isInitCapture()))
      report(D->getLocation());
    const Expr *Init =
        Variable && Variable->getInit()
            ? Variable->getInit()->IgnoreImplicit()->IgnoreParens()
            : nullptr;
    if (Type->isReferenceType() && isStandIn(Type.getNonReferenceType()) &&
        isa_and_present<CallExpr>(Init) && Init->isGLValue())
      Found.push_back(problemAt(
          Sources, D->getLocation(),
          "this reference would outlive what stands for its element"));
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    for (const LambdaCapture &Capture : Lambda->captures())
      if (Capture.getCaptureKind() == LCK_ByCopy &&
          !Lambda->isInitCapture(&Capture) &&
          isStandIn(Capture.getCapturedVar()->getType().getNonReferenceType()))
        report(Capture.getLocation());
    return true;
  }

  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *Size) override {
    if (isStandIn(Size->getTypeOfArgument().getNonReferenceType()))
      Found.push_back(
          problemAt(Sources, Size->getExprLoc(),
                    "this would measure what stands for the element"));
    return true;
  }

  /// A library's template may keep a stand-in too, as std::swap would.
  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    Callee = Callee ? Callee->getDefinition() : nullptr;
    if (Callee && isLibraryDecl(*Callee) && !isRuntimeDecl(*Callee) &&
        any_of(Callee->decls(), [](const Decl *D) {
          const auto *Local = dyn_cast<VarDecl>(D);
          return Local && Local->isLocalVarDecl() &&
                 isStandIn(Local->getType());
        }))
      Found.push_back(problemAt(
          Sources, Call->getExprLoc(),
          "'" + Callee->getNameAsString() +
              "' would keep a reference to the element where it kept a copy"));
    return true;
  }

  std::vector<ParseProblem> Found;

private:
  void report(SourceLocation Where) {
    Found.push_back(problemAt(
        Sources, Where,
        "this was a copy, and would become a reference to the element"));
  }

  const SourceManager &Sources;
};

} // namespace

std::vector<ParseProblem> findKeptStandIns(const ParsedSide &Side) {
  Auditor Search(Side.Context.getSourceManager());
  Search.TraverseDecl(Side.Context.getTranslationUnitDecl());
  return std::move(Search.Found);
}

} // namespace kerf::layout
