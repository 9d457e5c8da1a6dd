#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf {

const Node *Effects::find(function_ref<bool(const Node &)> Test) const {
  const auto Found = find_if(
      Operations, [&](const Operation &Each) { return Test(*Each.At); });
  return Found == Operations.end() ? nullptr : Found->At;
}

const Node *Effects::findOnHost(function_ref<bool(const Node &)> Test) const {
  const auto Found = find_if(Operations, [&](const Operation &Each) {
    return !Each.IsInKernel && Test(*Each.At);
  });
  return Found == Operations.end() ? nullptr : Found->At;
}

/// The variable or the element of a pointer that \p Place lies in.
static const Node &objectAround(const Node &Place) {
  const Node *At = &Place;
  while (At->is(Op::Field) ||
         (At->is(Op::Element) && At->child(0).is(Op::Decay)))
    At = At->is(Op::Field) ? &At->child(0) : &At->child(0).child(0);
  return *At;
}

const Variable *baseOf(const Analyses &A, const Node &N) {
  if (N.is(Op::Variable))
    return A.P.variable(N.Ref);
  if (N.is(Op::Load))
    return N.child(0).is(Op::Variable) ? baseOf(A, N.child(0)) : nullptr;
  const bool LeadsOn = N.is(Op::Field) || N.is(Op::Element) ||
                       N.is(Op::Decay) || N.is(Op::AddressOf) ||
                       (N.is(Op::Binary) && N.Repr == Scalar::Pointer);
  return LeadsOn ? baseOf(A, N.child(0)) : nullptr;
}

bool isUsed(const Node &N) {
  const Node *User = N.parent();
  if (!User)
    return false;
  if (User->is(Op::Block))
    return User->Repr != Scalar::None && &N == &User->lastChild() &&
           isUsed(*User);
  if (User->is(Op::Loop))
    return &N == &LoopParts(*User).Condition;
  return !User->is(Op::If) || N.position() == 0;
}

namespace {

class Collector {
public:
  explicit Collector(const Analyses &A) : A(A) {}

  Effects run(const Node &Region, bool IsInKernel) &&;

private:
  void add(const Node &N, bool IsInKernel);
  void addCallees(const Node &Invocation, bool IsInKernel);
  bool isPrivate(const Node &Place) const;

  const Analyses &A;
  Effects All;
  SetVector<std::pair<const Function *, unsigned>> Pending;
};

} // namespace

bool Collector::isPrivate(const Node &Place) const {
  const Node &Whole = objectAround(Place);
  const Variable *V =
      Whole.is(Op::Variable) ? A.P.variable(Whole.Ref) : nullptr;
  return Whole.is(Op::Temporary) ||
         (V && V->Kind != Storage::Static && V->Space == Memory::Ordinary &&
          !A.Uses.isAddressTaken(*V));
}

void Collector::addCallees(const Node &Invocation, bool IsInKernel) {
  const bool OnDevice = IsInKernel || Invocation.is(Op::Launch);
  if (A.Flow.calleesOf(Invocation).empty() ||
      A.Flow.hasUnseenCallees(Invocation))
    All.Unfollowed = &Invocation;
  for (const Function *Callee : A.Flow.calleesOf(Invocation)) {
    if (Callee->has(Function::Damaged))
      All.Unfollowed = &Invocation;
    Pending.insert({Callee, OnDevice});
  }
}

void Collector::add(const Node &N, bool IsInKernel) {
  const auto Touch = [&](const Node &Through, bool Writes) {
    if (!Through.isPlace() || !isPrivate(Through))
      All.Accesses.push_back({&N, &Through, Writes, IsInKernel});
  };
  if (N.is(Op::Load) || N.is(Op::Assign) || N.is(Op::Update))
    return Touch(N.child(0), !N.is(Op::Load));
  if (N.isInvocation())
    addCallees(N, IsInKernel);
  // No node shows the destructors of temporaries.
  if (N.is(Effect::Deferred) && N.Size == 1)
    All.Unfollowed = &N;
  if (N.is(Op::Copy))
    Touch(N.child(1), false);
  if (N.is(Op::Copy) || N.is(Op::Fill) || N.is(Op::Atomic) || N.is(Op::Release))
    Touch(N.child(0), true);
  // A string or another value that kerf does not follow is no operation.
  const bool IsCode = N.is(Op::Opaque) && !N.is(Effect::None) &&
                      !N.is(Effect::TestFinite) &&
                      !(N.is(Effect::Unrelated) && N.Size == 1 && N.Ref == 0);
  if (IsCode && !N.is(Effect::Wait) && !N.is(Effect::Deferred) &&
      !N.is(Purpose::Bookkeeping))
    for (const Node &Operand : N.children())
      if (Operand.Repr == Scalar::Pointer && !Operand.is(Effect::Unrelated) &&
          !(Operand.is(Op::AddressOf) && Operand.child(0).is(Op::Temporary) &&
            isNumber(Operand.child(0).Repr)))
        Touch(Operand, N.writesOperands() && !Operand.has(Node::ReadOnly));
  if (IsCode || is_contained({Op::Launch, Op::Barrier, Op::Allocate, Op::Atomic,
                              Op::Copy, Op::Fill, Op::ShuffleUp, Op::Release},
                             N.Kind))
    All.Operations.push_back({&N, IsInKernel});
}

Effects Collector::run(const Node &Region, bool IsInKernel) && {
  const auto AddAll = [&](const Node &Root, bool OnDevice) {
    for (const Node *N = &Root; Root.contains(*N);)
      if (N->parent() && deadBranchOf(*N->parent()) == N)
        N += N->Size;
      else
        add(*N++, OnDevice);
  };
  AddAll(Region, IsInKernel);
  // The list grows on the way.
  size_t Next = 0;
  while (Next != Pending.size()) {
    const auto [Callee, OnDevice] = Pending[Next++];
    All.Reached.insert(Callee);
    AddAll(Callee->body(), OnDevice);
  }
  return std::move(All);
}

Effects effectsOf(const Analyses &A, const Node &Region, bool IsInKernel) {
  return Collector(A).run(Region, IsInKernel);
}

/// Whether they are elements of one parameter, at two constant subscripts.
static bool areSiblings(const Analyses &A, const Node &Place,
                        const Node &Another) {
  // Any other operation on an address may reach beyond the element.
  const auto ElementOf = [](const Node &N) {
    const bool IsOneElement =
        N.is(Op::AddressOf) && N.parent()->is(Op::Atomic) &&
        isNumber(N.parent()->Repr) &&
        bitWidth(N.parent()->Repr) <= bitWidth(N.child(0).Repr);
    return IsOneElement ? &N.child(0) : &N;
  };
  const Node &One = *ElementOf(Place), &Other = *ElementOf(Another);
  if (!One.is(Op::Element) || !Other.is(Op::Element) || !isNumber(One.Repr) ||
      One.Type != Other.Type)
    return false;
  const Variable *Base = baseOf(A, One);
  if (!Base || Base->Kind != Storage::Parameter ||
      !A.Uses.isSetOnce(Base->Symbol) ||
      !isSameExpression(One.child(0), Other.child(0)) ||
      loadedVariable(One.child(0)) != Base->Symbol)
    return false;
  return One.numChildren() == 2 && Other.numChildren() == 2 &&
         One.child(1).is(Op::Constant) && Other.child(1).is(Op::Constant) &&
         One.child(1).Ref != Other.child(1).Ref;
}

/// Whether the two go through different parameters of one function, one of them
/// restricted.
static bool areRestricted(const Analyses &A, const Node &One,
                          const Node &Other) {
  const Variable *Left = baseOf(A, One), *Right = baseOf(A, Other);
  const auto IsFixed = [&](const Variable *V) {
    return V && V->Kind == Storage::Parameter && A.Uses.isSetOnce(V->Symbol);
  };
  return IsFixed(Left) && IsFixed(Right) && Left != Right &&
         Left->Owner == Right->Owner &&
         (Left->has(Variable::Restrict) || Right->has(Variable::Restrict));
}

bool areDeclaredApart(const Analyses &A, const Node &One, const Node &Other) {
  return areRestricted(A, One, Other) || areSiblings(A, One, Other);
}

Value objectsOf(const Analyses &A, const Node &PlaceOrPointer) {
  // The pointer still tells the object where the type of the access does not
  // fit it.
  const Node &Whole = objectAround(PlaceOrPointer);
  return A.Flow.addressesOf(Whole.is(Op::Element) ? Whole.child(0) : Whole);
}

Overlap overlapOf(const Analyses &A, const Node &One, const Node &Other) {
  if (areDeclaredApart(A, One, Other))
    return Overlap::None;
  const Value Left = objectsOf(A, One), Right = objectsOf(A, Other);
  // Nothing at all reaches the parameters of a function that no seen code
  // calls.
  if (Left.isEmpty() || Right.isEmpty() || (Left.Varies && Right.Varies))
    return Overlap::Possible;
  Overlap Worst = Overlap::None;
  for (const auto &[Known, Against] :
       {std::pair(&Left, &Right), {&Right, &Left}})
    for (const Cell *Target : Known->Targets) {
      const Cell &Whole = Target->root();
      const bool IsDynamic =
          Whole.Declared && Whole.Declared->Space == Memory::DynamicShared;
      if (any_of(Against->Targets, [&](const Cell *Each) {
            const Variable *V = Each->root().Declared;
            return &Each->root() == &Whole ||
                   (IsDynamic && V && V->Space == Memory::DynamicShared);
          }))
        return Overlap::Possible;
      if (Against->Varies && (Target->Escaped || Whole.Escaped))
        Worst = std::max(Worst, Whole.Kind == Cell::Origin::Heap
                                    ? Overlap::Unlikely
                                    : Overlap::Possible);
    }
  return Worst;
}

} // namespace kerf
