#include "passes/checks/handwritten-scan/LiveOut.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf {

static const Node *loopAround(const Node &N) {
  const Node *Outer = N.parent();
  while (Outer && !Outer->is(Op::Loop))
    Outer = Outer->parent();
  return Outer;
}

static bool isNamed(const Node &Place) {
  return Place.is(Op::Variable) || Place.is(Op::Field);
}

/// The Declare, Member or Assign that gives the variable a new value there, or
/// null.
static const Node *setterAt(const Node &Mention) {
  if (Mention.is(Op::Declare) || Mention.is(Op::Member))
    return &Mention;
  return Mention.parent()->is(Op::Assign) && Mention.position() == 0
             ? Mention.parent()
             : nullptr;
}

bool isValueReadAfter(const Analyses &A, Statements Run, const Variable &V) {
  const Node &Body = A.P.functionOf(*Run.First).body();
  const Node *Loop = loopAround(*Run.First);
  const auto Mentions = A.Uses.seenFrom(*Run.First, V.Symbol);
  return any_of(Mentions, [&](const Node *Use) {
    if (setterAt(*Use))
      return false;
    if (!Body.contains(*Use) ||
        !(Use->parent()->is(Op::Load) || Use->parent()->is(Op::Update)))
      return true;
    const bool IsLater = Use >= Run.end();
    return (IsLater || Loop) && none_of(Mentions, [&](const Node *Other) {
             const Node *Set = setterAt(*Other);
             return Set && Body.contains(*Set) && dominates(*Set, *Use) &&
                    (IsLater ? Set >= Run.end() : Loop->contains(*Set));
           });
  });
}

namespace {

/// Visits every pointer that may lead to the same elements.
class AliasWalk {
public:
  AliasWalk(const Analyses &A, Statements Run,
            SetVector<const Variable *> &Passed)
      : A(A), Run(Run), Passed(Passed) {}

  /// Each tells whether no later read is met.
  bool variable(Id Symbol);

private:
  bool mention(const Node &Use, const Variable &V);
  bool source(const Node &Pointer);
  bool use(const Node &Pointer);
  bool access(const Node &Place);
  bool callers(const Variable &Parameter);
  bool isWithinRun(const Node &N, unsigned Depth = 0);

  const Analyses &A;
  Statements Run;
  SetVector<const Variable *> &Passed;
  DenseSet<Id> Seen;
};

} // namespace

/// Also in another instance, and in a function that only the statements call.
bool AliasWalk::isWithinRun(const Node &N, unsigned Depth) {
  constexpr unsigned DeepestCall = 4;
  const Span First = Run.First->Text, Last = Run.Last->Text;
  if (Run.contains(N) ||
      (First && Last &&
       Span{First.File, First.Begin, Last.End}.contains(N.Text)))
    return true;
  const Function &In = A.P.functionOf(N);
  const auto Calls = A.Flow.callersOf(In);
  return Depth < DeepestCall && !Calls.empty() &&
         !A.Flow.hasUnseenCallers(In) &&
         all_of(
             Calls, [&](auto *Call) { return isWithinRun(*Call, Depth + 1); });
}

bool AliasWalk::access(const Node &Place) {
  const Node &User = *Place.parent();
  if (User.is(Op::AddressOf) || User.is(Op::Decay))
    return use(User);
  const bool IsEarlier =
      A.P.functionOf(*Run.First).body().contains(Place) && &Place < Run.First;
  return setterAt(Place) || (!loopAround(*Run.First) && IsEarlier) ||
         isWithinRun(Place);
}

bool AliasWalk::use(const Node &Pointer) {
  const Node &User = *Pointer.parent();
  switch (User.Kind) {
  case Op::Element:
    return access(User);
  case Op::Binary:
  case Op::Convert:
  case Op::Unary:
  case Op::Select:
    return User.Repr != Scalar::Pointer || use(User);
  case Op::Declare:
  case Op::Member:
    return variable(User.Ref);
  // A lambda's body names the variable itself.
  case Op::Closure:
  case Op::Extent:
    return true;
  case Op::Assign:
    return isNamed(User.child(0)) && variable(User.child(0).Ref);
  case Op::Construct:
    return !A.Flow.calleesOf(User).empty() &&
           all_of(A.Flow.calleesOf(User), [&](const Function *F) {
             return Pointer.position() + 1 < F->Parameters.size() &&
                    variable(F->Parameters[Pointer.position() + 1]);
           });
  case Op::Call:
  case Op::Launch:
    return Run.contains(User) ||
           (!A.Flow.calleesOf(User).empty() &&
            User.detail<CallKind>() == CallKind::Direct &&
            all_of(A.Flow.calleesOf(User), [&](const Function *F) {
              return Pointer.position() < F->Parameters.size() &&
                     variable(F->Parameters[Pointer.position()]);
            }));
  default:
    return User.is(Op::Release) || ((User.is(Op::Fill) || User.is(Op::Copy)) &&
                                    Pointer.position() == 0);
  }
}

bool AliasWalk::source(const Node &Pointer) {
  if (Pointer.is(Op::Select))
    return source(Pointer.child(1)) && source(Pointer.child(2));
  if (Pointer.is(Op::Load) || Pointer.is(Op::Variable)) {
    const Node &Named = Pointer.is(Op::Load) ? Pointer.child(0) : Pointer;
    return isNamed(Named) && variable(Named.Ref);
  }
  if (is_contained(
          {Op::Binary, Op::Convert, Op::AddressOf, Op::Decay, Op::Element},
          Pointer.Kind))
    return source(Pointer.child(0));
  return Pointer.is(Op::Allocate) || Pointer.is(Op::Zero);
}

bool AliasWalk::mention(const Node &Use, const Variable &V) {
  if (const Node *Set = setterAt(Use))
    return V.Length != 0 || Set->Size == 1 || source(Set->lastChild());
  const Node &User = *Use.parent();
  // `*&p = allocation`, where a call stores the address through its argument.
  if (User.is(Op::AddressOf))
    return User.parent()->is(Op::Element) && setterAt(*User.parent()) &&
           source(User.parent()->parent()->lastChild());
  return User.is(Op::Update) ||
         ((User.is(Op::Load) || User.is(Op::Decay)) && use(User));
}

bool AliasWalk::callers(const Variable &Parameter) {
  Passed.insert(&Parameter);
  return all_of(A.P.bodies(Parameter.Owner), [&](const Function *F) {
    const size_t Position =
        llvm::find(F->Parameters, Parameter.Symbol) - F->Parameters.begin();
    const auto Calls = A.Flow.callersOf(*F);
    return !Calls.empty() && !A.Flow.hasUnseenCallers(*F) &&
           all_of(Calls, [&](const Node *Call) {
             const Node *Argument =
                 Call->findChild(Position - Call->is(Op::Construct));
             return Call->detail<CallKind>() == CallKind::Direct && Argument &&
                    source(*Argument);
           });
  });
}

/// All arrays in dynamic shared memory begin at one address.
static bool isOnlyDynamicArray(const Analyses &A, const Variable &V,
                               const Function &In) {
  return In.has(Function::Kernel) && none_of(In.Nodes, [&](auto &N) {
           const Variable *Other =
               N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
           return Other && Other != &V && Other->Space == Memory::DynamicShared;
         });
}

bool AliasWalk::variable(Id Symbol) {
  const Variable *V = A.P.variable(Symbol);
  if (!Seen.insert(Symbol).second)
    return true;
  if (!V || (V->Kind == Storage::Static && V->Space < Memory::Shared) ||
      (V->Kind == Storage::Parameter && !callers(*V)))
    return false;
  // Any object's field is taken for this one's.
  if (V->Kind == Storage::Field)
    Passed.insert(V);
  const Function &Own = A.P.functionOf(*Run.First);
  if (V->Space == Memory::DynamicShared && !isOnlyDynamicArray(A, *V, Own))
    return false;
  return all_of(A.Uses.seenFrom(*Run.First, Symbol), [&](auto *Use) {
    // Another kernel has its own shared memory.
    const Function &In = A.P.functionOf(*Use);
    return (V->Space >= Memory::Shared && &In != &Own &&
            In.has(Function::Kernel) && Own.has(Function::Kernel)) ||
           mention(*Use, *V);
  });
}

bool areElementsReadAfter(const Analyses &A, Statements Run, const Variable &V,
                          SetVector<const Variable *> &Passed) {
  return !AliasWalk(A, Run, Passed).variable(V.Symbol);
}

} // namespace kerf
