#include "passes/layout/Rows.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace kerf::layout {

const ExplicitCastExpr *rowsCastOf(const Recorder &R, const Decl &D) {
  const auto *V = dyn_cast<VarDecl>(&D);
  if (!R.isFlat() || !V || !V->isLocalVarDecl() || !V->getInit() ||
      V->getInitStyle() != VarDecl::CInit || !V->getType()->isPointerType())
    return nullptr;
  const QualType Row = V->getType()->getPointeeType();
  const auto *Cast = dyn_cast<ExplicitCastExpr>(V->getInit()->IgnoreImplicit());
  return isa_and_present<CStyleCastExpr, CXXReinterpretCastExpr>(Cast) &&
                 Row->isConstantArrayType() &&
                 R.Types.isElement(R.Context.getBaseElementType(Row)) &&
                 R.Types.of(*Cast->getSubExpr()) == Shape::Pointer
             ? Cast
             : nullptr;
}

bool isRowOfFlat(const Recorder &R, const Expr &E) {
  const Expr *Root = E.IgnoreParenImpCasts();
  while (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Root))
    Root = Subscript->getBase()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Root);
  return Name && rowsCastOf(R, *Name->getDecl());
}

/// The other factor of the first product with a constant, among the terms of \p
/// Sum.
static const Expr *rowIn(const Recorder &R, const Expr &Sum) {
  const auto *Binary = dyn_cast<BinaryOperator>(Sum.IgnoreParenImpCasts());
  // The runtime computes in 64 bits, where a narrower unsigned number would not
  // wrap.
  if (!Binary || !Binary->getType()->isIntegerType() || R.constantOf(*Binary) ||
      (Binary->getType()->isUnsignedIntegerType() &&
       R.sizeOf(Binary->getType()) < sizeof(int64_t)))
    return nullptr;
  for (const auto &[One, Other] :
       {std::pair(Binary->getLHS(), Binary->getRHS()),
        std::pair(Binary->getRHS(), Binary->getLHS())}) {
    if (!One->IgnoreParenImpCasts()
             ->getType()
             ->isIntegralOrUnscopedEnumerationType() ||
        !Other->IgnoreParenImpCasts()
             ->getType()
             ->isIntegralOrUnscopedEnumerationType())
      return nullptr;
    if (Binary->getOpcode() == BO_Mul && R.constantOf(*Other) > 1)
      return One;
    if (const Expr *Row =
            Binary->getOpcode() == BO_Add ? rowIn(R, *One) : nullptr)
      return Row;
  }
  return nullptr;
}

void markRow(Recorder &R, Id Array, const Expr &Index) {
  if (const Expr *Row = R.isFlat() ? rowIn(R, Index) : nullptr;
      Row && !Row->getBeginLoc().isMacroID() && !Row->getEndLoc().isMacroID())
    R.apply("row", *Row, {laned(Array)});
}

void declareRows(Recorder &R, const VarDecl &V, bool StandsAlone) {
  const ExplicitCastExpr &Cast = *rowsCastOf(R, V);
  const Id Node = R.nodeOf(V);
  const Condition When{laned(Node)};
  R.mark(Node, Trait::Walked);
  R.Out.Rows.push_back({Node,
                        R.sizeOf(V.getType()->getPointeeType()) / R.Types.Size,
                        false, R.spanOf(Cast.getSourceRange())});
  if (!StandsAlone || V.isStaticLocal())
    R.refuse(Node, V.getLocation(),
             "'" + V.getName() + "' sees the array in rows",
             "declare it by itself, and without 'static'");

  R.replace(R.upTo(V.getBeginLoc(), Cast.getBeginLoc()),
            "auto " + V.getName() + " = ", When);
  const auto *CStyle = dyn_cast<CStyleCastExpr>(&Cast);
  if (!CStyle)
    return R.replace(Cast.getBeginLoc(), "kerf::rows_cast", When);
  const Expr &Source = *Cast.getSubExprAsWritten();
  R.replace(CStyle->getLParenLoc(), "kerf::rows_cast<", When);
  R.replace(R.upTo(CStyle->getRParenLoc(), Source.getBeginLoc()), ">", When);
  if (!isa<ParenExpr>(Source))
    R.wrap(Source, "(", ")", When);
}

void useRows(Recorder &R, ArrayRef<Ancestor> Here, const ValueDecl &V) {
  for (const Ancestor Next : reverse(Here.drop_back())) {
    const auto *E = dyn_cast_if_present<Expr>(dyn_cast<const Stmt *>(Next));
    if (!isa_and_present<ParenExpr, ImplicitCastExpr, ArraySubscriptExpr>(E) ||
        !isRowOfFlat(R, *E))
      break;
    if (R.Types.of(*E) == Shape::Pointer)
      return;
  }
  R.refuse(R.nodeOf(V), cast<const Stmt *>(Here.back())->getSourceRange(),
           "this takes whole rows of '" + V.getName() +
               "', which will not lie in one piece",
           "give it all its subscripts");
}

} // namespace kerf::layout
