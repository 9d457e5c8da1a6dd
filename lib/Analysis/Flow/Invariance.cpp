#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf {

std::optional<Repetition> repetitionOf(const Analyses &A, const Node &N) {
  constexpr size_t MostPlaces = 256;
  constexpr double LeastTrips = 8;
  // Each place with the one that it calls, so that the nearest loop is found
  // first.
  std::vector<std::pair<const Node *, size_t>> Places = {{&N, 0}};
  DenseSet<const Function *> Seen;
  for (size_t Next = 0; Next != Places.size() && Next != MostPlaces; ++Next) {
    const Node &At = *Places[Next].first;
    const Node *Inner = &At;
    for (; const Node *Outer = Inner->parent(); Inner = Outer) {
      if (deadBranchOf(*Outer) == Inner ||
          (Outer->is(Op::If) && Inner->position() != 0 &&
           reportsFailure(*Inner) && leaves(*Inner)))
        break;
      if (!Outer->is(Op::Loop) || Outer->is(LoopKind::Range) ||
          Inner == &LoopParts(*Outer).Init || tripsOf(*Outer) < LeastTrips)
        continue;
      Repetition Found{Outer};
      for (size_t Step = Next; Step != 0; Step = Places[Step].second)
        Found.Calls.insert(Found.Calls.begin(), Places[Step].first);
      return Found;
    }
    if (const Function &In = A.P.functionOf(At);
        !Inner->parent() && Seen.insert(&In).second)
      for (const Node *Call : A.Flow.callersOf(In))
        if (!Call->is(Op::Launch))
          Places.emplace_back(Call, Next);
  }
  return std::nullopt;
}

namespace {

class InvarianceGuess {
public:
  InvarianceGuess(const Analyses &A, const Node &Loop)
      : A(A), Loop(Loop), Owner(A.P.functionOf(Loop)) {}

  bool on(const Node &Value);

private:
  bool on(const Variable &V, const Node &Use);
  bool isInside(const Node &N, unsigned Depth = 0) const;
  bool isStoredInside(Id Symbol, bool ThroughIt) const;

  const Analyses &A;
  const Node &Loop;
  const Function &Owner;
  DenseSet<const Variable *> Asked;
};

} // namespace

/// Whether the loop runs \p N, itself or through a few calls.
bool InvarianceGuess::isInside(const Node &N, unsigned Depth) const {
  constexpr unsigned Deepest = 3;
  const Function &In = A.P.functionOf(N);
  if (In.Symbol == Owner.Symbol)
    return Loop.contains(N);
  return Depth != Deepest &&
         any_of(A.Flow.callersOf(In),
                [&](const Node *Call) { return isInside(*Call, Depth + 1); });
}

bool InvarianceGuess::isStoredInside(Id Symbol, bool ThroughIt) const {
  return any_of(A.Uses.of(Symbol), [&](const Node *Use) {
    if (!Use->isPlace())
      return false;
    const Node *User = Use->parent();
    const bool IsIndexed = ThroughIt && User->is(Op::Load) &&
                           User->parent()->is(Op::Element) &&
                           User->position() == 0;
    return (!isOnlyRead(*Use) || (IsIndexed && !isOnlyRead(*User->parent()) &&
                                  !User->parent()->parent()->is(Op::Field))) &&
           isInside(*Use);
  });
}

bool InvarianceGuess::on(const Variable &V, const Node &Use) {
  if (!Asked.insert(&V).second)
    return true;
  if (isStoredInside(V.Symbol, !V.has(Variable::Reference) ||
                                   isNumber(Use.parent()->parent()->Repr)))
    return false;
  if (V.Kind == Storage::Parameter && V.Owner != Owner.Symbol)
    return all_of(A.P.bodies(V.Owner), [&](const Function *F) {
      const size_t Position =
          llvm::find(F->Parameters, V.Symbol) - F->Parameters.begin();
      return all_of(A.Flow.callersOf(*F), [&](const Node *Call) {
        const Node *Argument =
            Call->is(Op::Launch)
                ? nullptr
                : Call->findChild(Position - Call->is(Op::Construct));
        return !isInside(*Call) || (Argument && on(*Argument));
      });
    });
  return all_of(A.Uses.seenFrom(Use, V.Symbol), [&](const Node *Each) {
    return !Each->is(Op::Declare) || V.Kind == Storage::Static ||
           !isInside(*Each) || (Each->Size > 1 && on(Each->child(0)));
  });
}

bool InvarianceGuess::on(const Node &Value) {
  if (Value.is(Op::Constant) || Value.is(Op::Closure))
    return true;
  if (Value.is(Op::Variable))
    return A.P.variable(Value.Ref) && on(*A.P.variable(Value.Ref), Value);
  if (Value.is(Op::Field) && isNumber(Value.Repr) &&
      isStoredInside(Value.Ref, false))
    return false;
  // A library's getter, such as a size.
  const bool IsQuery =
      Value.is(Effect::Operands) && Value.Size > 1 &&
      !Value.is(Purpose::Collective) &&
      all_of(Value.children(),
             [](const Node &Each) {
               return Each.has(Node::ReadOnly) || isNumber(Each.Repr);
             }) &&
      any_of(Value.children(),
             [](const Node &Each) { return Each.has(Node::ReadOnly); });
  const bool IsEffect =
      Value.isInvocation() ||
      (Value.is(Op::Opaque) && !Value.is(Effect::None) && !IsQuery) ||
      Value.has(Node::Volatile) ||
      is_contained(
          {Op::Assign, Op::Update, Op::Atomic, Op::ShuffleUp, Op::Allocate},
          Value.Kind);
  return !IsEffect &&
         all_of(Value.children(), [&](const Node &Part) { return on(Part); });
}

bool seemsInvariant(const Analyses &A, const Node &Value, const Node &Loop) {
  return InvarianceGuess(A, Loop).on(Value);
}

bool isLocalConstant(const Analyses &A, const Node &Value, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  if (Value.is(Op::Constant))
    return true;
  if (Value.is(Op::Binary) || Value.is(Op::Unary) || Value.is(Op::Convert) ||
      Value.math() != Math::None)
    return all_of(Value.children(), [&](const Node &Part) {
      return isLocalConstant(A, Part, Depth);
    });
  const Variable *V = A.P.variable(loadedVariable(Value));
  if (!V || V->Kind != Storage::Local || V->Space >= Memory::Shared ||
      Depth == Deepest)
    return false;
  const auto Stores =
      filter_to_vector(A.Uses.seenFrom(Value, V->Symbol), [](const Node *Use) {
        return Use->is(Op::Declare) ? Use->Size > 1 : !isOnlyRead(*Use);
      });
  const Node *Store = Stores.size() != 1           ? nullptr
                      : Stores[0]->is(Op::Declare) ? Stores[0]
                                                   : Stores[0]->parent();
  return Store && (Store->is(Op::Declare) || Store->is(Op::Assign)) &&
         isLocalConstant(A, Store->lastChild(), Depth + 1);
}

static bool keepsValue(const Analyses &A, const Variable &V, const Node &Loop) {
  if (Loop.Text.contains(V.NameText) || V.has(Variable::Unstable) ||
      V.Space >= Memory::Shared)
    return false;
  if (V.isConstant())
    return true;
  // A lambda may change what it names, wherever it is called.
  const Node &Body = A.P.functionOf(Loop).body();
  return V.Kind != Storage::Static && !A.Uses.isAddressTaken(V) &&
         all_of(A.Uses.seenFrom(Loop, V.Symbol), [&](const Node *Use) {
           return Use->is(Op::Declare) || isOnlyRead(*Use) ||
                  (Body.contains(*Use) && !Loop.contains(*Use));
         });
}

bool isHoistable(const Analyses &A, const Node &Value, const Node &Loop) {
  if (!Loop.contains(Value) || Value.has(Node::Volatile))
    return false;
  const auto Operands = [&] {
    return all_of(Value.children(),
                  [&](const Node &Part) { return isHoistable(A, Part, Loop); });
  };
  switch (Value.Kind) {
  case Op::Constant:
    // A name that the loop declares leaves no node once it is folded.
    return Value.detail<Spelling>() == Spelling::Literal ||
           (Value.Size > 1 ? Operands()
                           : none_of(Loop.subtree(), [&](const Node &N) {
                               const Variable *V = N.is(Op::Declare)
                                                       ? A.P.variable(N.Ref)
                                                       : nullptr;
                               return V && V->isConstant() && N.Size > 1 &&
                                      N.child(0).is(Op::Constant);
                             }));
  case Op::Variable: {
    const Variable *V = A.P.variable(Value.Ref);
    return V && keepsValue(A, *V, Loop);
  }
  case Op::Load: {
    const Node *Whole = &Value.child(0);
    while (Whole->is(Op::Field))
      Whole = &Whole->child(0);
    return Whole->is(Op::Variable) && Operands();
  }
  case Op::Decay:
    // A shared or static array has one address, whatever is stored in it.
    return Value.child(0).is(Op::Variable)
               ? baseOf(A, Value) &&
                     !Loop.Text.contains(baseOf(A, Value)->NameText)
               : Operands();
  case Op::Binary:
    return (!isInteger(Value.Repr) ||
            (!Value.is(Operator::Divide) && !Value.is(Operator::Remainder)) ||
            Value.child(1).is(Op::Constant)) &&
           Operands();
  case Op::ThreadIndex:
  case Op::BlockIndex:
  case Op::LaunchSize:
  case Op::WarpSize:
    return true;
  default:
    return (Value.is(Effect::None) ||
            is_contained({Op::Element, Op::Field, Op::AddressOf, Op::Unary,
                          Op::Convert, Op::Select, Op::Extent},
                         Value.Kind)) &&
           Operands();
  }
}

const Node *targetOf(const Node &Jump) {
  const Node *Around = Jump.is(Op::Return) ? nullptr : Jump.parent();
  while (Around && !Around->is(Op::Loop) &&
         !(Around->is(Op::Switch) && Jump.is(Op::Break)))
    Around = Around->parent();
  return Around;
}

bool isLeftByReturn(const Analyses &A, const Node &Loop) {
  return A.P.functionOf(Loop).has(Function::Unstructured) ||
         any_of(Loop.subtree(), [](const Node &N) { return N.is(Op::Return); });
}

bool runsOnEachTrip(const Node &N, const Node &Loop) {
  const Node &Body = LoopParts(Loop).Body;
  return &regionOf(N) == &Body &&
         std::none_of(&Body, &N, [&](const Node &Jump) {
           return Jump.is(Op::Continue) && targetOf(Jump) == &Loop;
         });
}

bool isEntered(const Node &Loop) {
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (Loop.is(LoopKind::TestsLast))
    return true;
  if (!Counted || !Counted->Start ||
      Counted->Test != &LoopParts(Loop).Condition ||
      !Counted->Start->is(Op::Constant) || !Counted->Bound->is(Op::Constant))
    return false;
  const std::optional<Number> First =
      convert(Number::of(*Counted->Start), Counted->Bound->Repr);
  const std::optional<Number> Holds =
      First ? apply(Counted->Comparison, *First, Number::of(*Counted->Bound),
                    Scalar::Bool)
            : std::nullopt;
  return Holds && !Holds->isZero();
}

} // namespace kerf
