#include "passes/specialize/Divisions.h"

using namespace clang;

namespace kerf::specialize {
namespace {

class Follower {
public:
  explicit Follower(Survey &S) : S(S) {}

  Id addHolder(const DeclaratorDecl &D);
  /// Records the uses of \p V in \p Scope, and of all that it flows into.
  void follow(const VarDecl &V, const Stmt &Scope);
  void record(Id Node, Trail At);

private:
  void classify(Trail At, HolderUse &Use);

  Survey &S;
  DenseSet<const VarDecl *> Seen;
};

} // namespace

Id Follower::addHolder(const DeclaratorDecl &D) {
  Holder New{.Node = S.placeOf(D),
             .Name = S.Places.covering(D.getLocation()),
             .Type = S.typeTextOf(D),
             .IsDependent =
                 D.getType()
                     .getNonReferenceType()
                     ->getAs<SubstTemplateTypeParmType>() != nullptr};
  // The type must be this declaration's alone, and in sight.
  const auto SharesType = [&](const Decl *Other) {
    const auto *Sibling = dyn_cast<DeclaratorDecl>(Other);
    return Sibling && Sibling != &D &&
           Sibling->getTypeSpecStartLoc() == D.getTypeSpecStartLoc();
  };
  const auto *Field = dyn_cast<FieldDecl>(&D);
  New.SharesType = any_of(D.getDeclContext()->decls(), SharesType);
  if ((New.SharesType && (!Field || Field->getType().hasQualifiers() ||
                          Field->isMutable() || Field->hasAttrs())) ||
      (Field && Field->isBitField()) ||
      (D.getType()->getContainedAutoType() && !isa<ParmVarDecl>(D)))
    New.Type = {};
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&D)) {
    const auto &Owner = *cast<FunctionDecl>(D.getDeclContext());
    New.Function = S.keyOf(Owner);
    New.Parameter = Parameter->getFunctionScopeIndex();
    S.want(Owner);
  } else if (Field) {
    New.Record =
        S.Names.Names.of(S.Context.getCanonicalTagType(Field->getParent()));
  }
  S.Out.Holders.push_back(New);
  return New.Node;
}

void Follower::follow(const VarDecl &V, const Stmt &Scope) {
  if (!Seen.insert(&V).second)
    return;
  const Id Node = addHolder(V);
  walk(&Scope, [&](Trail At) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(At.back());
        Use && Use->getDecl() == &V)
      record(Node, At);
  });
}

static Trail withConversions(Trail At) {
  while (isa_and_present<ImplicitCastExpr, ParenExpr>(parentIn(At)))
    At = At.drop_back();
  return At;
}

void Follower::classify(Trail At, HolderUse &Use) {
  const Trail Place = withAdjustments(At);
  const QualType Type = cast<Expr>(At.back())->getType();
  if (const auto *Assignment =
          dyn_cast_if_present<BinaryOperator>(parentIn(Place));
      Assignment && Assignment->getOpcode() == BO_Assign &&
      isa<MemberExpr>(At.back())) {
    Use.Is = HolderUse::Converts;
    return;
  }
  Use.Is = isOnlyRead(At) ? HolderUse::NeedsNumber : HolderUse::Writes;
  if (loadOf(At).size() + 1 != Place.size())
    return;

  const Trail Operand = withConversions(At);
  if (const auto *Made =
          dyn_cast_if_present<CXXConstructExpr>(parentIn(Operand));
      Made && isDivisor(Made->getType())) {
    Use.Is = HolderUse::Done;
    return;
  }
  if (const auto *Binary =
          dyn_cast_if_present<BinaryOperator>(parentIn(Operand))) {
    const bool IsRight = Binary->getRHS() == Operand.back();
    const Expr *Other =
        (IsRight ? Binary->getLHS() : Binary->getRHS())->IgnoreImpCasts();
    const BinaryOperatorKind Operator = Binary->getOpcode();
    const bool Divides =
        is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign}, Operator);
    const QualType Dividend = Other->getType();
    if (Divides && IsRight && Dividend->isBuiltinType() &&
        Dividend->isIntegerType() && !Dividend.isVolatileQualified() &&
        !Other->refersToBitField()) {
      Use.Is = HolderUse::Divides;
      if (S.Context.getTypeSize(Dividend) > S.Context.getTypeSize(Type))
        Use.WiderBytes = S.Context.getTypeSizeInChars(Dividend).getQuantity();
    } else if (!Divides && Dividend->isBuiltinType() && Operator != BO_Comma) {
      Use.Is = HolderUse::Converts;
    }
    return;
  }

  const Trail Load = withAdjustments(loadOf(At));
  const Receiver To = receiverOf(Load);
  const VarDecl *Copy =
      To.Body ? To.Body->getParamDecl(To.Parameter) : initialisedBy(Load);
  if (!Copy || !Copy->hasLocalStorage() ||
      !S.Context.hasSameUnqualifiedType(Copy->getType(), Type))
    return;
  Use.Is = HolderUse::Flows;
  Use.To = S.placeOf(*Copy);
  if (To.Body)
    Use.Call = S.Places.covering(To.Call->getSourceRange());
  follow(*Copy, To.Body ? *To.Body->getBody() : *At.front());
}

void Follower::record(Id Node, Trail At) {
  const SourceRange Tokens = At.back()->getSourceRange();
  HolderUse Use{.Node = Node,
                .Text = S.Places.exact(Tokens),
                .Where = S.Places.covering(Tokens)};
  classify(At, Use);
  S.Out.HolderUses.push_back(Use);
}

Id followDivisor(const Value &Start, const FunctionDecl &Body, Survey &S) {
  if (Start.Path.empty()) {
    Follower(S).follow(*cast<VarDecl>(Start.Root), *Body.getBody());
    return S.placeOf(*Start.Root);
  }
  const Id Node = Follower(S).addHolder(*Start.Path.back().Field);
  S.Keys.Wanted.insert(Node);
  return Node;
}

void recordFields(Survey &S) {
  if (none_of(S.Asked.Knobs,
              [](const Knob &Each) { return Each.For == Knob::Divisor; }))
    return;
  Follower Uses(S);
  S.forAllCode([&](const FunctionDecl *In, Trail At) {
    if (In && In->isTemplated())
      return;
    const ValueDecl *Named = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(At.back()))
      Named = Member->getMemberDecl();
    else if (const auto *Pointer = dyn_cast<DeclRefExpr>(At.back()))
      Named = Pointer->getDecl();
    if (isa_and_present<FieldDecl>(Named) &&
        Named->getType()->isIntegerType() && S.Keys.wants(S.placeOf(*Named)))
      Uses.record(S.placeOf(*Named), At);
  });
}

} // namespace kerf::specialize
