#include "passes/specialize/Carriers.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Model/Hash.h"

using namespace clang;

namespace kerf::specialize {
namespace {

/// Where one function has the value.
struct Slot {
  const FunctionDecl *Function;
  /// Null for `this`.
  const ValueDecl *Root;
  ArrayRef<Step> Path;
};

class Follower {
public:
  Follower(unsigned Knob, Survey &S, Target &Into)
      : Knob(Knob), S(S), Into(Into) {}

  Id reach(Slot Next);
  void finish();

private:
  Id nodeOf(const Slot &Of);
  void scan(const Slot &Here);
  void use(Trail At, ArrayRef<Step> Path, bool IsAddress);
  void useWhole(Trail At, ArrayRef<Step> Path, bool IsAddress);
  void useNumber(Trail At);
  void passNumber(Trail Load);
  void handOver(const CallExpr &Call, Slot To, bool ByReference);

  unsigned Knob;
  Survey &S;
  Target &Into;
  std::vector<Slot> Pending;
  DenseSet<std::pair<const FunctionDecl *, Id>> Seen;
  // Of the function in hand.
  Carrier Current;
  DenseSet<const ValueDecl *> Copies;
};

} // namespace

/// A function of more nodes than this is not sure to be inlined.
constexpr unsigned LargestInlined = 400;

static const ParmVarDecl *asOwnParameter(const Slot &Of) {
  const auto *Parameter = dyn_cast_if_present<ParmVarDecl>(Of.Root);
  return Parameter && Parameter->getDeclContext() == Of.Function ? Parameter
                                                                 : nullptr;
}

Id Follower::nodeOf(const Slot &Of) {
  const ParmVarDecl *Parameter = asOwnParameter(Of);
  // All instances and both sides agree on the text of a parameter.
  Id Node = hashOf(Knob, S.placeOf(patternOf(*Of.Function)),
                   Parameter ? S.placeOf(*Parameter) : Of.Root != nullptr);
  for (const Step &Next : Of.Path)
    Node = hashOf(Node, nameOf(Next.Field), Next.Index);
  return Node;
}

Id Follower::reach(Slot Next) {
  const Id Node = nodeOf(Next);
  if (Seen.insert({Next.Function, Node}).second)
    Pending.push_back(Next);
  return Node;
}

void Follower::finish() {
  while (!Pending.empty()) {
    const Slot Next = Pending.back();
    Pending.pop_back();
    scan(Next);
  }
}

void Follower::handOver(const CallExpr &Call, Slot To, bool ByReference) {
  const Expr *Callee = Call.getCallee()->IgnoreImplicit();
  const bool IsNamed =
      isa<DeclRefExpr, MemberExpr>(Callee) && !isa<CXXOperatorCallExpr>(Call);
  const auto *Use = dyn_cast<DeclRefExpr>(Callee);
  Into.Handovers.push_back(
      {Current.Node, Current.Instance, reach(To),
       IsNamed ? S.Places.exact(Use ? Use->getLocation() : Callee->getExprLoc())
               : Span(),
       ByReference});
}

void Follower::passNumber(Trail Load) {
  Load = withAdjustments(Load);
  const QualType Type = cast<Expr>(Load.back())->getType();
  const auto IsSameType = [&](const VarDecl &V) {
    return S.Context.hasSameUnqualifiedType(V.getType(), Type);
  };
  if (const VarDecl *Copy = initialisedBy(Load)) {
    if (Copy->hasLocalStorage() && Copy->getType().isConstQualified() &&
        IsSameType(*Copy))
      Copies.insert(Copy);
  } else if (const Receiver To = receiverOf(Load); To.Body) {
    if (const ParmVarDecl *Parameter = To.Body->getParamDecl(To.Parameter);
        IsSameType(*Parameter) && Parameter->isReferenced() &&
        !any_of(patternOf(*To.Body).parameters(),
                std::mem_fn(&ParmVarDecl::isParameterPack)))
      handOver(*To.Call, {To.Body, Parameter, {}}, /*ByReference=*/false);
  }
}

/// `std::min(n, 4)` takes a reference, which does not outlive the expression.
static bool isLentBriefly(Trail At) {
  At = withAdjustments(At);
  const Receiver To = receiverOf(At);
  const FunctionDecl *Callee = To.Call ? To.Call->getDirectCallee() : nullptr;
  return Callee && isLibraryDecl(*Callee) && isOnlyRead(At) &&
         To.Call->getType()->isArithmeticType() &&
         (To.Call->isPRValue() || !loadOf(At.drop_back()).empty());
}

void Follower::useNumber(Trail At) {
  const Trail Load = loadOf(At);
  if (!Load.empty() || isLentBriefly(At))
    if (const Span Text = S.Places.exact(At.back()->getSourceRange()))
      Current.Reads.push_back(Text);
  if (Load.size() + 1 == withAdjustments(At).size())
    passNumber(Load);
  Current.IsWritten |= !isOnlyRead(At);
}

/// \p At is an object that holds the value, or its address.
void Follower::useWhole(Trail At, ArrayRef<Step> Path, bool IsAddress) {
  bool IsCopy = false;
  if (const auto *Copy = dyn_cast_if_present<CXXConstructExpr>(parentIn(At));
      Copy && Copy->getConstructor()->isCopyConstructor() &&
      Copy->getConstructor()->isDefaulted()) {
    IsCopy = true;
    do
      At = At.drop_back();
    while (isa_and_present<CXXBindTemporaryExpr>(parentIn(At)));
  }
  if (const Receiver To = receiverOf(At); To.Body) {
    const ParmVarDecl *Parameter = To.Body->getParamDecl(To.Parameter);
    if (!IsAddress || Parameter->getType()->isPointerType())
      return handOver(*To.Call, {To.Body, Parameter, Path}, !IsCopy);
  }
  Current.IsWritten |= !IsCopy && !isOnlyRead(At);
}

void Follower::use(Trail At, ArrayRef<Step> Path, bool IsAddress) {
  if (Path.empty() && !IsAddress)
    return useNumber(At);
  At = withAdjustments(At);
  const Stmt *Parent = parentIn(At);
  const Trail Up = At.drop_back();
  if (const auto *Member = dyn_cast_if_present<MemberExpr>(Parent)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
    const auto *Call = dyn_cast_if_present<CallExpr>(parentIn(Up));
    if (Call && userBodyOf(Method) && Method->isInstance())
      handOver(*Call, {userBodyOf(Method), nullptr, Path},
               /*ByReference=*/true);
    else if (Method)
      Current.IsWritten |= Method->isInstance() && !Method->isConst();
    else if (Member->getMemberDecl() == Path.front().Field)
      use(Up, Path.drop_front(), /*IsAddress=*/false);
    return;
  }
  if (const auto *Unary = dyn_cast_if_present<UnaryOperator>(Parent);
      Unary && Unary->getOpcode() == (IsAddress ? UO_Deref : UO_AddrOf))
    return use(Up, Path, !IsAddress);
  if (const auto *Decay = dyn_cast_if_present<ImplicitCastExpr>(Parent);
      Decay && Decay->getCastKind() == CK_ArrayToPointerDecay) {
    const auto *Element = dyn_cast_if_present<ArraySubscriptExpr>(parentIn(Up));
    const std::optional<llvm::APSInt> Index =
        Element && !Element->getIdx()->isValueDependent()
            ? Element->getIdx()->getIntegerConstantExpr(S.Context)
            : std::nullopt;
    if (Index && Index->getLimitedValue() == Path.front().Index)
      use(Up.drop_back(), Path.drop_front(), /*IsAddress=*/false);
    else if (!Index)
      Current.IsWritten |= !isOnlyRead(Element ? Up.drop_back() : Up);
    return;
  }
  useWhole(At, Path, IsAddress);
}

void Follower::scan(const Slot &Here) {
  const FunctionDecl &F = *Here.Function;
  const ParmVarDecl *Parameter = asOwnParameter(Here);
  const auto *Variable = dyn_cast_if_present<VarDecl>(Here.Root);
  const bool IsGlobal = Variable && Variable->isFileVarDecl();
  Current = {.Node = nodeOf(Here),
             .Instance = hashOf(S.Names.Names.of(F),
                                static_cast<uint64_t>(S.Side.Which)),
             .Function = S.keyOf(F),
             .Knob = Knob};
  Copies.clear();
  unsigned Size = 0;
  walk(F, [&](Trail At) {
    ++Size;
    if (const auto *Call = dyn_cast<CallExpr>(At.back()); Call && IsGlobal)
      if (const FunctionDecl *Callee = userBodyOf(Call->getDirectCallee()))
        handOver(*Call, {Callee, Here.Root, Here.Path}, /*ByReference=*/false);
    // In a local class, `this` is another object.
    if (const auto *This = dyn_cast<CXXThisExpr>(At.back());
        This && !Here.Root &&
        This->getType()->getPointeeCXXRecordDecl()->getDeclContext() != &F)
      return use(At, Here.Path, /*IsAddress=*/true);
    const auto *Use = dyn_cast<DeclRefExpr>(At.back());
    if (!Use)
      return;
    const Trail Load = loadOf(At);
    if (Copies.contains(Use->getDecl()) &&
        Load.size() + 1 == withAdjustments(At).size())
      return passNumber(Load);
    if (!declaresSameEntity(Use->getDecl(), Here.Root))
      return;
    if (!Use->getType()->isPointerType())
      use(At, Here.Path, /*IsAddress=*/false);
    else if (Load.size() + 1 == withAdjustments(At).size())
      use(Load, Here.Path, /*IsAddress=*/true);
    else
      Current.IsWritten = true;
  });
  // Device code cannot write constant memory.
  Current.IsWritten &= !IsGlobal;
  if (Parameter && Here.Path.empty()) {
    Current.Parameter = Parameter->getFunctionScopeIndex();
    Current.StaysACall =
        F.hasAttr<NoInlineAttr>() ||
        (Size > LargestInlined && !F.hasAttr<AlwaysInlineAttr>());
    Current.Reads.clear();
  }
  S.want(F);
  Into.Carriers.push_back(std::move(Current));
}

Id followValue(const Value &Start, unsigned Knob, const FunctionDecl &Body,
               Survey &S, Target &Into) {
  Follower Steps(Knob, S, Into);
  const Id Node = Steps.reach({&Body, Start.Root, Start.Path});
  Steps.finish();
  return Node;
}

} // namespace kerf::specialize
