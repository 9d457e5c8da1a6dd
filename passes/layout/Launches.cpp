// A launch on a CPU, whose lambda then takes the elements as parameters.

#include "lib/Dialect/Spelling.h"
#include "passes/layout/LoopBody.h"
#include "passes/layout/Loops.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf::layout {

/// The lambda, if \p Launch has one written in place that takes an index and
/// copies what it uses.
static const LambdaExpr *lambdaOf(const Dispatch &Launch) {
  const auto *Lambda = dyn_cast<LambdaExpr>(Launch.Callee->IgnoreImplicit());
  if (!Lambda || Lambda->isGenericLambda() || Lambda->isMutable() ||
      Lambda->getCaptureDefault() != LCD_ByCopy ||
      Lambda->getCallOperator()->getNumParams() != 1)
    return nullptr;
  const ParmVarDecl &Index = *Lambda->getCallOperator()->getParamDecl(0);
  const QualType Type = Index.getType().getNonReferenceType();
  return Type->isBuiltinType() && Type->isIntegerType() &&
                 Lambda->getCallOperator()->getASTContext().getIntWidth(Type) >=
                     32 &&
                 Index.getIdentifier() && !Index.hasDefaultArg()
             ? Lambda
             : nullptr;
}

/// Whether \p Counter is only ever read.
static bool isOnlyRead(const VarDecl &Counter, const Stmt &Body) {
  return Counter.getType().getNonReferenceType().isConstQualified() ||
         !anyIn(&Body, [&](const Stmt &S) {
           const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
           return !(Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                             Cast->getType().isConstQualified())) &&
                  !isBufferElement(S) &&
                  any_of(S.children(), [&](const Stmt *Child) {
                    return isa_and_present<DeclRefExpr>(Child) &&
                           cast<DeclRefExpr>(Child)->getDecl() == &Counter;
                  });
         });
}

void launchByBlocks(Recorder &R, const FunctionDecl &In, const Expr &Whole,
                    const Dispatch &Launch) {
  const auto *Made = dyn_cast<CallExpr>(&Whole);
  const LambdaExpr *Lambda = lambdaOf(Launch);
  if (!Made || !Lambda || R.isFlat() || In.isTemplateInstantiation() ||
      !Launch.OnHost || !Launch.Range || !Launch.Queue ||
      launchOverElements(Launch.Queue->Form).empty() ||
      any_of(Launch.Others,
             [&](const Expr *Other) { return Other != Launch.Label; }))
    return;
  const auto *Callee =
      dyn_cast<DeclRefExpr>(Made->getCallee()->IgnoreImpCasts());
  const ParmVarDecl &Counter = *Lambda->getCallOperator()->getParamDecl(0);
  LoopBody Trips(R, *Lambda->getBody(), Counter, /*IsLambda=*/true);
  // The runtime inlines all that the body calls, so that must be little.
  if (!Callee || Callee->hasExplicitTemplateArgs() || !Trips.read() ||
      !isOnlyRead(Counter, *Lambda->getBody()) ||
      Trips.anyRun([](const Stmt &) { return false; }))
    return;

  const LoopBody::Taken Taken = Trips.take([&](const ValueDecl &Array) {
    return containerOf(Array.getType().getNonReferenceType()).Kind ==
               Container::View &&
           any_of(Lambda->implicit_captures(), [&](const LambdaCapture &Each) {
             return Each.capturesVariable() && Each.getCapturedVar() == &Array;
           });
  });
  const Site Name = R.siteOf(Callee->getSourceRange()),
             Index = R.siteOf(Counter.getLocation()),
             End = R.siteOf(Lambda->getEndLoc());
  const std::optional<Token> Before = Lexer::findPreviousToken(
      Counter.getLocation(), R.Context.getSourceManager(),
      R.Context.getLangOpts(), /*IncludeComments=*/true);
  if (Taken.empty() || !Before || Before->is(tok::l_paren) ||
      any_of(std::array{Name, Index, End},
             [](const Site &Each) { return Each.InMacro || !Each.Text; }) ||
      Made->getRParenLoc().isMacroID() || hasDirectiveIn(R, *Lambda->getBody()))
    return;

  const Condition When = Trips.conditionFor(Taken);
  std::string Parameters = Trips.counterDeclarator(Taken);
  // nvcc takes no `auto` in a lambda for both sides.
  for (const auto &[Named, Own] : Taken)
    Parameters +=
        (Twine(", kerf::element_reference<") +
         (Own->Elements.front()->getType().isConstQualified() ? "const " : "") +
         spellingOf(R.Types.Element, R.Context) + ", " + Twine(LayoutMark) +
         "> " + Trips.nameFor(*Named))
            .str();
  R.replace(Name, launchOverElements(Launch.Queue->Form), When);
  R.replace(Parameters.starts_with(',')
                ? R.after(Before->getLocation(), Counter.getLocation())
                : Index,
            Parameters, When);
  R.replace(End, "}" + Trips.replaceSubscripts(Taken, When), When);
}

} // namespace kerf::layout
