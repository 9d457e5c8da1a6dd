#include "passes/rewrites/layout/Audit.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "lib/Parse/Damage.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace kerf::layout {

static bool isStandIn(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && isRuntimeDecl(*Class) &&
         isOneOf(nameOf(Class), {"element_reference", "array_reference"});
}

static bool isDeducedStandIn(QualType Type) {
  return isStandIn(Type) &&
         (Type->getAs<AutoType>() || Type->getAs<SubstTemplateTypeParmType>() ||
          Type->getAs<DecltypeType>());
}

namespace {

class Auditor : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Auditor(const SourceManager &Sources) : Sources(Sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || (!isa<TranslationUnitDecl>(D) &&
               (isLibraryDecl(*D) || isRuntimeDecl(*D))))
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
