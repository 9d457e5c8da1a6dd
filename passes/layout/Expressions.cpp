// The survey of the language's own operators.

#include "lib/Dialect/Spelling.h"
#include "passes/layout/Counts.h"
#include "passes/layout/Rows.h"
#include "passes/layout/Survey.h"
#include "clang/Basic/Stack.h"

using namespace clang;

namespace kerf::layout {

/// The operand of an expression that does nothing to its value.
static const Expr *innerOf(const Expr &E) {
  if (isa<ParenExpr, FullExpr, CXXBindTemporaryExpr, MaterializeTemporaryExpr,
          CXXStdInitializerListExpr, SubstNonTypeTemplateParmExpr>(E))
    return cast<Expr>(*E.child_begin());
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  const auto *List = dyn_cast<InitListExpr>(&E);
  return List && List->isSemanticForm() && List->isTransparent()
             ? List->getInit(0)
             : nullptr;
}

Ancestor Survey::consumer() const {
  for (const Ancestor Next : reverse(ArrayRef(Here).drop_back())) {
    const auto *E = dyn_cast_if_present<Expr>(dyn_cast<const Stmt *>(Next));
    const auto *Cast = dyn_cast_if_present<ImplicitCastExpr>(E);
    const auto *Copy = dyn_cast_if_present<CXXConstructExpr>(E);
    if (!E || !(innerOf(*E) || (Cast && Cast->getCastKind() == CK_NoOp) ||
                (Copy && Copy->isElidable())))
      return Next;
  }
  return nullptr;
}

Id Survey::named(const Expr &E, const ValueDecl &D) {
  const QualType Type = D.getType();
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (isLibraryDecl(*F))
      return 0;
    escape(*F, R.nodeOf(*F));
    return R.nodeOf(*F);
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(&D);
      Binding && isTracked(E)) {
    const ValueDecl &Whole = *Binding->getDecomposedDecl();
    if (!converts(Types.of(Whole.getType())) && isTracked(Whole.getType()))
      return R.nodeOf(Whole);
    const auto *Part = dyn_cast_if_present<MemberExpr>(Binding->getBinding());
    return Part && isTracked(Part->getMemberDecl()->getType())
               ? R.nodeOf(*Part->getMemberDecl())
               : Lone;
  }
  if (!isa<VarDecl, FieldDecl>(D))
    return 0;
  if (rowsCastOf(R, D))
    useRows(R, Here, D);
  if (Type->isIntegerType())
    followCount(R, Here, R.nodeOf(D));
  if (Types.mayAddressField(Type)) {
    followAddress(R, Here, R.nodeOf(D));
    if (!isa<VarDecl>(D) || !cast<VarDecl>(D).hasLocalStorage())
      R.mark(R.nodeOf(D), Trait::Keeps);
  }
  if (Types.isElement(Type) || is_contained(CopiedCaptures, &D))
    return Lone;
  return !isTracked(Type)   ? 0
         : isLibraryDecl(D) ? foreignSource(E)
                            : R.nodeOf(D);
}

Id Survey::member(const MemberExpr &Member) {
  const Expr &Base = *Member.getBase();
  const ValueDecl &D = *Member.getMemberDecl();
  const QualType Owner =
      Member.isArrow() ? Base.getType()->getPointeeType() : Base.getType();
  const Id Object = value(&Base);
  if (Types.isElement(Owner) && Object % 2 != 0) {
    if (isa<FieldDecl>(D))
      followField(R, Here, Object);
    else
      R.applyToObject("load", Member, {laned(Object)});
  }
  // The parts of a pair or a tuple.
  if (isTracked(Owner) && isLibraryDecl(D) && isTracked(D.getType()))
    return Object;
  return named(Member, D);
}

Id Survey::addressOf(const UnaryOperator &Address) {
  const Expr &Target = *Address.getSubExpr()->IgnoreParens();
  const Id Node = value(Address.getSubExpr());
  if (Address.getType()->isMemberPointerType())
    return 0;
  if (changesType(Target) || Node % 2 == 0 || !isTracked(Target))
    return Node;
  // One number of a flat array has a plain address, until that is walked.
  const Id Place = R.nodeAt(Address);
  R.flow(Node, Place);
  R.mark(Place, Trait::Optional);
  const Expr *Base = nullptr;
  const Expr *Index = nullptr;
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&Target))
    std::tie(Base, Index) = std::pair(Subscript->getLHS(), Subscript->getRHS());
  else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Target);
           Operator && Operator->getOperator() == OO_Subscript)
    std::tie(Base, Index) = std::pair(Operator->getArg(0), Operator->getArg(1));
  if (!Base || &Target != Address.getSubExpr()) {
    R.refuse(Place, Address.getSourceRange(), "this address is used to walk on",
             "add the index to the array's pointer");
    return Place;
  }
  const QualType Held = Base->IgnoreImpCasts()->getType();
  const StringRef Start =
      Types.of(Held) != Shape::Storage || isRowOfFlat(R, *Base) ? ""
      : is_contained({Container::UniqueArray, Container::UniqueStorage},
                     containerOf(Held).Kind)
          ? ".get()"
          : ".data()";
  const Condition When{laned(Place)};
  const bool IsFirst = R.constantOf(*Index) == 0;
  const bool Stands =
      consumedBy<VarDecl>() || consumedBy<CallExpr>() || IsFirst;
  const auto *Sum = dyn_cast<BinaryOperator>(Index->IgnoreImpCasts());
  const bool IsTight =
      isPostfix(*Index) ||
      (Sum && (Sum->isAdditiveOp() || Sum->isMultiplicativeOp()) &&
       Index->getType()->isSignedIntegerType());
  R.replace(Address.getOperatorLoc(), Stands ? "" : "(", When);
  if (IsFirst) {
    R.replace(R.after(Base->getEndLoc(), Address.getEndLoc()), Start, When);
    return Place;
  }
  Site Bracket = R.after(Base->getEndLoc(), Index->getBeginLoc());
  Bracket.Text.End = R.siteOf(Index->getSourceRange()).Text.Begin;
  R.replace(Bracket, Start + (IsTight ? " + " : " + ("), When);
  R.replace(Address.getEndLoc(),
            Twine(IsTight ? "" : ")") + (Stands ? "" : ")"), When);
  return Place;
}

Id Survey::offset(const Expr &Base, const Expr &Index) {
  const Id Node = value(&Base);
  value(&Index);
  if (Types.of(Base) == Shape::Pointer && Node % 2 != 0) {
    if (R.constantOf(Index) != 0)
      R.mark(Node, Trait::Walked);
    noteIndex(R, Node, Index);
    if (const auto *Taker = consumedBy<UnaryOperator>();
        isa<ArraySubscriptExpr>(cast<const Stmt *>(Here.back())) &&
        !(Taker && Taker->getOpcode() == UO_AddrOf) && !isRowOfFlat(R, Base))
      markRow(R, Node, Index);
  }
  return Node;
}

Id Survey::binary(const BinaryOperator &Binary) {
  const Expr &Left = *Binary.getLHS();
  const Expr &Right = *Binary.getRHS();
  if (Binary.isCommaOp()) {
    value(&Left);
    return value(&Right);
  }
  if (Binary.getOpcode() == BO_Assign) {
    const Id Target = value(&Left);
    bind(Right, {Target, Left.getType()});
    return Target;
  }
  if (Binary.isPtrMemOp()) {
    R.refuse(value(&Left), Binary.getSourceRange(),
             "this picks a field by its offset",
             "name the field, or use the view's slice()");
    value(&Right);
    return foreignSource(Binary);
  }
  const bool LeftPoints = Left.getType()->isPointerType();
  if (LeftPoints != Right.getType()->isPointerType() && !Binary.isLogicalOp())
    return LeftPoints ? offset(Left, Right) : offset(Right, Left);
  const Operand Parts[] = {{&Left, value(&Left)}, {&Right, value(&Right)}};
  if (!LeftPoints || !isTracked(Left))
    return Binary.isGLValue() ? Parts[0].Node : 0;
  if (Parts[0].Node && Parts[1].Node) {
    const Id Both = join(Binary, Parts);
    // The runtime keeps an element that is passed to its own method the same.
    if (Parts[0].Node != This && Parts[1].Node != This)
      R.mark(Both, Trait::Keeps);
  }
  return 0;
}

Id Survey::choice(const ConditionalOperator &Choice) {
  value(Choice.getCond());
  const Operand Parts[] = {
      {Choice.getTrueExpr(), value(Choice.getTrueExpr())},
      {Choice.getFalseExpr(), value(Choice.getFalseExpr())}};
  return isTracked(Choice) ? join(Choice, Parts) : 0;
}

void Survey::measure(const UnaryExprOrTypeTraitExpr &Size) {
  const QualType Type = Size.getTypeOfArgument();
  const bool SizesTable = SizedTable && isTracked(Type);
  IsTableMeasured |= SizesTable;
  if (Size.isArgumentType()) {
    if (SizesTable)
      spell(Size.getArgumentTypeInfo()->getTypeLoc(), Type, SizedTable);
    return;
  }
  const Expr &Measured = *Size.getArgumentExpr();
  const Id Node = value(&Measured);
  if (SizesTable || !changesType(Measured))
    return;
  const bool IsFixed =
      Type->isConstantArrayType() || containerOf(Type).Kind == Container::Array;
  if (Types.of(Measured) == Shape::Reference ||
      (IsFixed && Types.of(Measured) == Shape::Storage))
    R.apply("plain", *Measured.IgnoreParens(), {laned(Node)});
  else if ((IsFixed || Type->isArrayType()) && Types.ownsStorage(Type))
    R.refuse(
        Node, Size.getSourceRange(),
        "the size of this array would include the padding of its last block",
        "multiply its length by sizeof(" + Types.Name + ")");
}

static bool hasBraces(const InitListExpr &List) {
  return List.getSyntacticForm() != nullptr;
}

/// The runtime's array takes a list of whole elements.
void Survey::fillElements(const InitListExpr &List, Id Node) {
  const InitListExpr &Written =
      List.getSyntacticForm() ? *List.getSyntacticForm() : List;
  if (Written.getNumInits() == 0)
    return;
  const Expr *Only = Written.getNumInits() == 1 ? Written.getInit(0) : nullptr;
  while (const auto *Inner = dyn_cast_if_present<InitListExpr>(Only))
    Only = Inner->getNumInits() == 1 ? Inner->getInit(0) : nullptr;
  const auto *Record = dyn_cast_if_present<CXXRecordDecl>(Types.Record);
  if (Only && R.constantOf(*Only) == 0 &&
      (!Record || Record->hasTrivialDefaultConstructor()))
    return R.replace(Written.getSourceRange(), "{}", {laned(Node)});
  const InitListExpr *Items = &List;
  if (List.getType()->isRecordType() && List.getNumInits() == 1 &&
      isa<InitListExpr>(List.getInit(0))) {
    Items = cast<InitListExpr>(List.getInit(0));
    if (hasBraces(*Items))
      for (const SourceLocation Brace :
           {Items->getLBraceLoc(), Items->getRBraceLoc()})
        R.replace(Brace, "", {laned(Node)});
  }
  for (const Expr *Item : Items->inits())
    if (const auto *Fields = dyn_cast<InitListExpr>(Item);
        Fields && !hasBraces(*Fields) && Fields->getBeginLoc().isValid())
      R.refuse(Node, Fields->getBeginLoc(),
               "this element's values have no braces of their own",
               "put braces around each element");
}

Id Survey::initList(const InitListExpr &List) {
  const QualType Type = List.getType();
  const Id Node = isTracked(Type) ? R.nodeAt(List) : 0;
  const RecordDecl *Record = Type->getAsRecordDecl();
  const auto *Outer = consumedBy<InitListExpr>();
  if (Types.of(Type) == Shape::Storage && hasBraces(List) &&
      !(Outer && Types.of(*Outer) == Shape::Storage))
    fillElements(List, Node);
  if (!Record || (Node && isLibraryDecl(*Record))) {
    for (const Expr *Item : List.inits())
      bind(*Item, {Node, Item->getType(),
                   /*IsExact=*/Types.isElement(Item->getType())});
    return Node;
  }
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  const unsigned Bases =
      std::min(Class ? Class->getNumBases() : 0, List.getNumInits());
  for (const Expr *Base : List.inits().take_front(Bases))
    value(Base);
  SmallVector<const FieldDecl *> Fields;
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField() &&
        (!Record->isUnion() || Field == List.getInitializedFieldInUnion()))
      Fields.push_back(Field);
  for (const auto [Field, Item] : zip(Fields, List.inits().drop_front(Bases)))
    initialise(*Field, *Item, Types.isElement(Field->getType()));
  return Node;
}

Id Survey::unknown(const Expr &E) {
  for (const Stmt *Child : E.children()) {
    const auto *Part = dyn_cast_if_present<Expr>(Child);
    if (!Part)
      statement(Child);
    else if (const Id Node = value(Part); changesType(*Part))
      R.refuse(Node, E.getSourceRange(),
               "kerf cannot follow the array through this expression",
               "use a plain variable here");
  }
  return foreignSource(E);
}

Id Survey::evaluate(const Expr &E) {
  if (const Expr *Inner = innerOf(E)) {
    const Id Node = value(Inner);
    return Types.of(*Inner) == Shape::Element && E.isGLValue() ? Lone : Node;
  }
  if (const std::optional<Call> C = callOf(E))
    return call(*C);
  switch (E.getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return named(E, *cast<DeclRefExpr>(E).getDecl());
  case Stmt::MemberExprClass:
    return member(cast<MemberExpr>(E));
  case Stmt::CXXThisExprClass:
    return Types.of(E) == Shape::Pointer ? This
           : isTracked(E)                ? R.nodeAt(E)
                                         : 0;
  case Stmt::ArraySubscriptExprClass:
    return offset(*cast<ArraySubscriptExpr>(E).getBase(),
                  *cast<ArraySubscriptExpr>(E).getIdx());
  case Stmt::UnaryOperatorClass: {
    const auto &Unary = cast<UnaryOperator>(E);
    if (Unary.getOpcode() == UO_AddrOf)
      return addressOf(Unary);
    const Id Node = value(Unary.getSubExpr());
    if (Unary.isIncrementDecrementOp() && Types.of(E) == Shape::Pointer)
      R.mark(Node, Trait::Walked);
    return Node;
  }
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return binary(cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
    return choice(cast<ConditionalOperator>(E));
  case Stmt::UnaryExprOrTypeTraitExprClass:
    measure(cast<UnaryExprOrTypeTraitExpr>(E));
    return 0;
  case Stmt::OffsetOfExprClass:
    if (Types.isElement(cast<OffsetOfExpr>(E).getTypeSourceInfo()->getType()))
      R.refuse(Anything, E.getSourceRange(),
               "offsetof gives a field's place in the old layout",
               "reach the field by its name");
    return 0;
  case Stmt::InitListExprClass:
    return initList(cast<InitListExpr>(E));
  case Stmt::LambdaExprClass:
    lambda(cast<LambdaExpr>(E));
    return 0;
  case Stmt::CXXNewExprClass:
    return newExpression(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    deleteExpression(cast<CXXDeleteExpr>(E));
    return 0;
  case Stmt::CXXDefaultArgExprClass:
  case Stmt::CXXDefaultInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::PseudoObjectExprClass:
  case Stmt::CXXNoexceptExprClass:
    return 0;
  default:
    return isa<CastExpr>(E) ? conversion(cast<CastExpr>(E)) : unknown(E);
  }
}

Id Survey::value(const Expr *E) {
  if (!E || E->isTypeDependent())
    return 0;
  const auto Inside = enter(E);
  noteHiddenCalls(*E);
  Id Node = 0;
  runWithSufficientStackSpace([] {}, [&] { Node = evaluate(*E); });
  // A library's base class stands for the container or iterator that has it.
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return isTracked(*E) || (Cast && isTracked(*withoutAdjustments(Cast))) ? Node
                                                                         : 0;
}

} // namespace kerf::layout
