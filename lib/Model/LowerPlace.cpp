#include "lib/Model/Lowering.h"

using namespace clang;

namespace kerf {

void Lowering::address(const Expr &Written) {
  const Expr &E = unwrapped(Written);
  const size_t Start = Out.Nodes.size();
  const auto *Use = dyn_cast<DeclRefExpr>(&E);
  if (const auto *F = Use ? dyn_cast<FunctionDecl>(Use->getDecl()) : nullptr) {
    if (F->isTemplated())
      return unknown(Context.VoidPtrTy);
    open(Op::FunctionAddress, E.getSourceRange(), Context.VoidPtrTy)->Ref =
        isLibraryDecl(*F) ? Unit.Names.linkName(*F) : Unit.use(*F);
    return;
  }
  {
    const Open Address = open(Op::AddressOf, {}, Context.VoidPtrTy);
    place(E);
  }
  // &*P is P.
  if (const Node &Inner = Out.Nodes[Start + 1];
      Inner.is(Op::Element) && Inner.numChildren() == 1)
    Out.Nodes.erase(Out.Nodes.begin() + Start, Out.Nodes.begin() + Start + 2);
  if (!isDefaulted(Written))
    setText(Out.Nodes[Start], Written.getSourceRange());
}

void Lowering::pointee(const Expr &Pointer, QualType Type) {
  const Open Element = open(Op::Element, Pointer.getSourceRange(), Type);
  value(Pointer);
}

void Lowering::named(const ValueDecl &D, const Expr &E) {
  if (const auto *Binding = dyn_cast<BindingDecl>(&D);
      Binding && Binding->getBinding() && !Binding->getHoldingVar())
    return place(*Binding->getBinding());
  const auto *V = dyn_cast<VarDecl>(&D);
  if (!V) {
    const Open Element = open(Op::Element, E);
    // What a tuple-like binding names is reached by a call of `get`.
    const auto *Binding = dyn_cast<BindingDecl>(&D);
    const VarDecl *Holder = Binding ? Binding->getHoldingVar() : nullptr;
    if (Holder && Holder->hasInit() && Holder->getInit()->isGLValue())
      return address(*Holder->getInit());
    return unknown(Context.VoidPtrTy);
  }
  if (!V->getType()->isReferenceType())
    return variable(Unit.use(*V), V->getType(), E.getSourceRange());
  const Open Element = open(Op::Element, E);
  const Open Load = open(Op::Load, E.getSourceRange(), V->getType());
  variable(Unit.use(*V), V->getType(), E.getSourceRange());
}

void Lowering::member(const MemberExpr &E) {
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field)
    return named(*E.getMemberDecl(), E);
  const Expr &Object = *E.getBase();
  if (Field->getParent()->isUnion()) {
    const Open Element = open(Op::Element, E);
    const Open Overlap = open(Op::Opaque, {}, Context.VoidPtrTy);
    usesOperands(Overlap);
    return bound(Object);
  }
  std::optional<Open> Element, Load;
  if (Field->getType()->isReferenceType()) {
    Element.emplace(*this, Op::Element, E.getSourceRange(), E.getType());
    Load.emplace(*this, Op::Load, E.getSourceRange(), Field->getType());
  }
  const Open Member = open(Op::Field, E.getSourceRange(), Field->getType());
  Member->Ref = Unit.Names.of(*Field);
  if (E.isArrow())
    pointee(Object, Object.getType()->getPointeeType());
  else
    place(Object);
}

/// The base class that the first \p Depth steps of a cast's path lead to.
void Lowering::base(const CastExpr &E, unsigned Depth) {
  const Expr &Object = *E.getSubExpr();
  const bool IsPointer = Object.getType()->isPointerType();
  auto TypeAt = [&](unsigned Steps) {
    if (Steps != 0)
      return E.path_begin()[Steps - 1]->getType();
    return IsPointer ? Object.getType()->getPointeeType() : Object.getType();
  };
  if (Depth == 0)
    return IsPointer ? pointee(Object, TypeAt(0)) : place(Object);
  const Open Part = open(Op::Field, E.getSourceRange(), TypeAt(Depth));
  Part->Ref = Unit.Names.baseOf(TypeAt(Depth - 1), TypeAt(Depth));
  base(E, Depth - 1);
}

void Lowering::place(const Expr &Written) {
  const Expr &E = unwrapped(Written);
  const std::optional<Meaning> Meant = meaningOf(E);
  const auto *Same = Meant ? std::get_if<SameAs>(&*Meant) : nullptr;
  if (Same && Same->Others.empty() && E.isGLValue())
    return place(*Same->Operand);
  const auto *Word = Meant ? std::get_if<Primitive>(&*Meant) : nullptr;
  if (Word && Word->Kind == Op::Element)
    return primitive(*Word, E);
  if (Word && Word->Kind == Op::Allocate && E.isGLValue()) {
    const Open Object = open(Op::Element, E);
    return primitive(*Word, E);
  }
  // `const_cast<int &>(std::max(a, b))` is one of the two, and no copy.
  if (const auto *Call = dyn_cast<CallExpr>(&E);
      Call && Word && E.isGLValue() && E.getType().isConstQualified() &&
      !Written.getType().isConstQualified()) {
    const Open Object = open(Op::Element, E);
    const size_t Start = Out.Nodes.size();
    libraryCall(*Call);
    return distrustConst(Start);
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E);
      Temporary || Same || !E.isGLValue() ||
      (Word && E.getType().isConstQualified())) {
    const Open Object = open(Op::Temporary, E);
    return value(Temporary ? *Temporary->getSubExpr() : E);
  }
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
    return named(*Use->getDecl(), E);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Checked = dyn_cast<CXXDynamicCastExpr>(&E)) {
    const Open Object = open(Op::Element, E);
    const Open MayFail = open(Op::Opaque, {}, Context.VoidPtrTy);
    usesOperands(MayFail);
    MayFail->Ref |= Throws;
    return address(*Checked->getSubExpr());
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getCastKind() == CK_DerivedToBase ||
                   Cast->getCastKind() == CK_UncheckedDerivedToBase
               ? base(*Cast, Cast->path_size())
               : place(*Cast->getSubExpr());

  const Open Element = open(Op::Element, E);
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E);
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  if (Subscript && Subscript->getBase()->getType()->isPointerType()) {
    Element->Ref = bytesOf(E.getType(), Context);
    value(*Subscript->getBase());
    value(*Subscript->getIdx());
  } else if (Unary && Unary->getOpcode() == UO_Deref) {
    value(*Unary->getSubExpr());
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    call(*Call);
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    const Open Select = open(Op::Select, {}, Context.VoidPtrTy);
    value(*Choice->getCond());
    bound(*Choice->getTrueExpr());
    bound(*Choice->getFalseExpr());
  } else {
    opaque(E);
  }
}

} // namespace kerf
