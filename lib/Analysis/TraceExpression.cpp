#include "lib/Analysis/Structure.h"
#include "lib/Analysis/Tracer.h"
#include "lib/Model/Hash.h"
#include "llvm/Support/SaveAndRestore.h"

namespace kerf {

using Owner = Object::Owner;

Symbolic Tracer::advance(Symbolic Pointer, const Linear &Steps, TypeId Unit) {
  Object &Target = *Pointer.Target;
  if (!Target.Unit)
    Target.Unit = Unit;
  // In other units, or from inside an element, it may land on any element.
  const bool IsLost =
      Pointer.IsInside ? Steps != Linear() : Target.Unit != Unit;
  if (IsLost)
    return {fresh({.VariesByThread = true}), &Target, true};
  Pointer.Value = Pointer.Value + Steps;
  Pointer.IsElement = true;
  return Pointer;
}

Symbolic Tracer::place(const Node &N) {
  if (N.is(Op::Variable))
    return {.Target = &variable(N.Ref)};
  if (N.is(Op::Temporary)) {
    const Symbolic Made{.Target = &temporary(N)};
    initialize(Made, N.child(0));
    return Made;
  }
  if (N.is(Op::Field)) {
    Symbolic Outer = place(N.child(0));
    if (!Outer.IsElement)
      return {.Target = &field(*Outer.Target, N.Ref)};
    Outer.IsInside = true;
    return Outer;
  }

  const Node &Base = N.child(0);
  // An array inside an element is indexed without leaving that element.
  Symbolic Pointer = value(Base);
  if (!Pointer.Target)
    Pointer = asValueOf(Pointer.Value, Scalar::Pointer);
  const bool StaysInside = Base.is(Op::Decay) && Pointer.IsInside;
  for (const Node &Index : llvm::drop_begin(N.children())) {
    const Linear Steps = value(Index).Value;
    if (Index.position() == 1 && !StaysInside)
      Pointer = advance(Pointer, Steps, N.Type);
    else
      Pointer.IsInside = true;
  }
  if (N.numChildren() == 1 && Pointer.IsElement && !Pointer.IsInside)
    return advance(Pointer, {}, N.Type);
  return Pointer;
}

Linear Tracer::arithmetic(Operator O, const Linear &Left, const Linear &Right) {
  if (O == Operator::Add)
    return Left + Right;
  if (O == Operator::Subtract)
    return Left - Right;
  if (O == Operator::Multiply && (Left.isConstant() || Right.isConstant()))
    return Left.isConstant() ? Right * Left.Constant : Left * Right.Constant;

  Traits Is = traitsOf(Left);
  Is.add(traitsOf(Right));
  const size_t Known = Unknowns.size();
  Linear Result =
      named(hashOf(static_cast<unsigned>(O), Left.hash(), Right.hash()), Is);
  if (Unknowns.size() == Known)
    return Result;
  auto &Limits = Unknowns.back().Limits;
  if (O == Operator::Min)
    Limits = {Left, Right};
  else if (O == Operator::Remainder)
    Limits = {Right + -1};
  else if (O == Operator::BitAnd && Right.isConstant() && Right.Constant >= 0)
    Limits = {Right};
  return Result;
}

Symbolic Tracer::binary(const Node &N) {
  if (N.is(Operator::And) || N.is(Operator::Or)) {
    // The right operand runs only if the left one leaves the outcome open.
    const Fact *Base = Now.Path;
    Traits Is = test(N.child(0));
    TraceState Skipped = Now;
    assume(N.child(0), N.is(Operator::And), Is);
    Is.add(test(N.child(1)));
    merge({std::move(Skipped), std::move(Now)}, Base, N);
    return {fresh(Is)};
  }
  const Symbolic Left = value(N.child(0)), Right = value(N.child(1));
  if (N.Repr == Scalar::Pointer && Left.Target)
    return advance(Left, N.is(Operator::Add) ? Right.Value : Right.Value * -1,
                   N.Type);
  if (Left.Target || Right.Target)
    return anything(N);
  if (isComparison(N.op()) && isInteger(N.child(0).Repr))
    Compared[&N] = {Left.Value, Right.Value};
  return {arithmetic(isInteger(N.Repr) ? N.op() : Operator::None, Left.Value,
                     Right.Value)};
}

/// Something that its operands alone decide.
Symbolic Tracer::pure(const Node &N) {
  Traits Is;
  uint64_t Key = hashOf(static_cast<unsigned>(N.Kind), N.Detail, N.Ref, N.Type);
  for (const Node &Operand : N.children()) {
    const Symbolic Part = value(Operand);
    Is.add(traitsOf(Part.Value));
    Key =
        hashOf(Key, Part.Value.hash(), Part.Target ? Part.Target->Serial : -1);
  }
  if (N.Kind >= Op::ThreadIndex && N.Kind <= Op::WarpSize) {
    Is = {.VariesByThread = N.is(Op::ThreadIndex),
          .IsGeometry = true,
          .Since = Launched};
    Key = hashOf(Key, Launched);
  }
  return asValueOf(named(Key, Is), N.Repr);
}

Symbolic Tracer::select(const Node &N) {
  const Fact *Base = Now.Path;
  const Traits Is = test(N.child(0));
  const TraceState Before = Now;
  Exits States;
  llvm::SmallVector<std::pair<Symbolic, const Fact *>, 2> Values;
  for (const bool Outcome : {true, false}) {
    const Node &Arm = N.child(Outcome ? 1 : 2);
    if (&Arm == deadBranchOf(N))
      continue;
    Now = Before;
    assume(N.child(0), Outcome, Is);
    const Symbolic Value = value(Arm);
    Values.emplace_back(Value, Now.Path);
    States.push_back(std::move(Now));
  }
  // What an assertion says is not relied on: another build leaves it out.
  const bool IsAssertion =
      reportsFailure(N.child(1)) || reportsFailure(N.child(2));
  merge(std::move(States), Base, N);
  if (IsAssertion)
    Now.Path = Base;
  return mergeValues(Values, Base, N);
}

void Tracer::initialize(const Symbolic &To, const Node &N) {
  if (N.is(Op::Construct)) {
    call(N, /*IsUsed=*/false, To);
  } else if (N.is(Op::Aggregate)) {
    store(To, {fresh({})}, N);
    const bool IsArray = To.IsElement || To.Target->Extent;
    for (const Node &Part : N.children())
      if (IsArray)
        escape(value(Part.is(Op::Member) ? Part.child(0) : Part), N);
      else if (Part.is(Op::Member))
        initialize({.Target = &field(*To.Target, Part.Ref)}, Part.child(0));
      else
        initialize(To, Part);
  } else if (N.Repr == Scalar::Record && N.is(Op::Load)) {
    copy(To, place(N.child(0)), N);
  } else if (N.Repr == Scalar::Record && N.is(Op::Call)) {
    copy(To, call(N, /*IsUsed=*/true), N);
  } else {
    const Symbolic Value = value(N);
    if (N.Repr == Scalar::Record)
      clobber(*To.Target);
    store(To, Value, N);
  }
}

Symbolic Tracer::assign(const Node &N, bool IsUsed) {
  const Node &Operand = N.child(1);
  if (N.is(Op::Assign) && Operand.Repr == Scalar::Record) {
    initialize(place(N.child(0)), Operand);
    return anything(N);
  }
  Symbolic New = value(Operand);
  const Symbolic To = place(N.child(0));
  if (N.is(Op::Assign)) {
    store(To, New, N);
    return New;
  }
  const bool Accumulates = !IsUsed && To.IsElement;
  const Symbolic Old = Accumulates ? anything(N) : load(To, N);
  if (Old.Target)
    New = {fresh({.VariesByThread = true}), Old.Target, true};
  else
    New = {arithmetic(
        isInteger(N.Repr) && isInteger(Operand.Repr) ? N.op() : Operator::None,
        Old.Value, New.Value)};
  store(To, New, N, Accumulates ? Action::Accumulate : Action::Write);
  return N.has(Node::Postfix) ? Old : New;
}

Symbolic Tracer::atomic(const Node &N, bool IsUsed) {
  const Symbolic Address = value(N.child(0));
  for (const Node &Operand : llvm::drop_begin(N.children()))
    if (const Symbolic Passed = value(Operand);
        Operand.has(Node::ReadOnly) && Passed.Target)
      load(Passed, Operand);
    else
      escape(Passed, N);
  if (Address.Target) {
    if (IsUsed)
      note(Action::Read, Address, N);
    store(Address, anything(N), N, Action::Accumulate);
  }
  return {fresh({.VariesByThread = true, .IsData = true})};
}

Symbolic Tracer::allocate(const Node &N) {
  const auto Space = N.detail<Memory>();
  std::optional<Linear> Extent;
  if (const Node *Size = N.findChild(0))
    Extent = value(*Size).Value;
  for (const Node &Further : N.children())
    if (&Further != N.findChild(0))
      value(Further);
  const Owner Belongs = Space >= Memory::Shared                ? Owner::Block
                        : Space == Memory::Device && !Launched ? Owner::Host
                                                               : Owner::World;
  // Each pass through one place allocates anew, but is taken for the same.
  Object &Buffer =
      object(Space == Memory::DynamicShared ? hashOf("dynamic")
                                            : reinterpret_cast<uintptr_t>(&N),
             {.Belongs = Belongs});
  Buffer.Extent = Extent;
  Buffer.IsExtentInBytes = N.has(Node::InBytes);
  clobber(Buffer);
  return {.Target = &Buffer};
}

Symbolic Tracer::opaque(const Node &N) {
  if (N.is(Effect::None) || N.is(Effect::TestFinite))
    return pure(N);
  bool MayWrite = false;
  for (const Node &Operand : N.children()) {
    const Symbolic Passed = value(Operand);
    if (!Passed.Target || N.is(Effect::Unrelated))
      continue;
    const bool IsLent = Operand.has(Node::ReadOnly) || !N.is(Effect::Any);
    MayWrite |= !IsLent;
    if (!IsLent) {
      escape(Passed, N);
      continue;
    }
    note(Action::Read, {.Target = Passed.Target}, N);
    lend(Passed, N);
    if (!isNumber(N.Repr) && Passed.Target->Belongs != Owner::Thread)
      escape(Passed, N);
  }
  if (MayWrite)
    clobber(object(hashOf("any", 0), {}));
  if (N.Size > 1 || !N.is(Effect::Unrelated))
    noteOther(N);
  if (N.is(Effect::Trap))
    Now.IsReachable = false;
  return anything(N);
}

/// Notes an access of as many elements from \p Start as the node \p N counts.
void Tracer::touchRange(const Node &N, const Symbolic &Start, Action Does) {
  if (!Start.Target)
    return;
  Object &Target = *Start.Target;
  std::optional<Linear> Count = Target.Extent;
  if (const Node *Size = N.findChild(2)) {
    const llvm::SaveAndRestore Quiet(IsMuted, true);
    Count = value(*Size).Value;
    if (N.has(Node::InBytes))
      Count = Count->dividedBy(N.Ref);
  } else if (Does == Action::Read) {
    Count.reset();
  }
  const bool IsBuffer = Target.Extent || Target.Belongs != Owner::Thread;
  const bool IsCounted =
      Count && IsBuffer && !Start.IsInside && Start.Value == Linear() &&
      (!N.Type || advance(Start, {}, N.Type).Value == Linear());
  if (!IsCounted) {
    note(Does, {.Target = &Target}, N);
    return;
  }
  Sweep Pass{&N, Calls, Now, ++Clock, Result.Events.size()};
  const Linear Counter = fresh({.VariesByThread = true});
  const llvm::SaveAndRestore<const Fact *> Inside(
      Now.Path, &Facts.emplace_back(
                    Fact{Now.Path, Counter - *Count + 1, N.findChild(2)}));
  note(Does, {Counter, &Target, true}, N);
  if (N.is(Op::Fill) && !IsMuted && !Changing && Now.IsReachable) {
    Pass.EndEvent = Result.Events.size();
    Pass.Counter = Counter.Terms.front().Of;
    Pass.End = *Count;
    Result.Sweeps.push_back(std::move(Pass));
  }
}

void Tracer::transfer(const Node &N) {
  const Symbolic To = value(N.child(0)), From = value(N.child(1));
  if (const Node *Size = N.findChild(2))
    value(*Size);
  if (N.is(Op::Copy)) {
    touchRange(N, From, Action::Read);
    lend(From, N);
  } else {
    escape(From, N);
  }
  touchRange(N, To, Action::Write);
  if (!To.Target)
    return;
  clobber(*To.Target);
  if (To.Target->Belongs == Owner::World)
    clobber(object(hashOf("any", 0), {}));
}

Symbolic Tracer::value(const Node &N, bool IsUsed) {
  // A kernel that needs more than this has no plain fill to find.
  constexpr size_t MostEffort = 400'000;
  GaveUp |= !IsMuted && ++Effort > MostEffort;
  if (GaveUp)
    return anything(N);
  switch (N.Kind) {
  case Op::Block: {
    Symbolic Last;
    for (const Node &Part : N.children())
      if (Now.IsReachable)
        Last = value(Part, IsUsed && !N.contains(*(&Part + Part.Size)));
    return Last;
  }
  case Op::If:
    branch(N);
    return {};
  case Op::Switch:
    cases(N);
    return {};
  case Op::Loop:
    loop(N);
    return {};
  case Op::Return:
  case Op::Break:
  case Op::Continue:
    jump(N);
    return {};
  case Op::Declare: {
    Object &Declared = variable(N.Ref);
    if (Declared.Belongs != Owner::Thread)
      return {};
    DeclaredAt[Declared.Serial] = ++Clock;
    Declared.IsCapturedByCopy = false;
    clobber(Declared);
    if (const Node *Initial = N.findChild(0))
      initialize({.Target = &Declared}, *Initial);
    return {};
  }
  case Op::Constant:
    return isInteger(N.Repr) ? Symbolic{Linear::of(Number::of(N).asInteger())}
                             : Symbolic{named(hashOf("real", N.Ref), {})};
  case Op::Load: {
    const Symbolic Address = place(N.child(0));
    if (N.Repr == Scalar::Record)
      lend(Address, N);
    return load(Address, N);
  }
  case Op::AddressOf:
    return place(N.child(0));
  case Op::Decay: {
    Symbolic Array = place(N.child(0));
    Array.IsInside = Array.IsElement;
    Array.IsElement = true;
    return Array;
  }
  case Op::Convert: {
    const Scalar From = N.child(0).Repr;
    const bool KeepsValue =
        N.Repr == From || (isInteger(From) && isInteger(N.Repr) &&
                           bitWidth(N.Repr) >= std::min(bitWidth(From), 32U));
    return KeepsValue ? value(N.child(0)) : pure(N);
  }
  case Op::Expect:
    return value(N.child(0));
  case Op::Binary:
    return binary(N);
  case Op::Select:
    return select(N);
  case Op::Assign:
  case Op::Update:
    return assign(N, IsUsed);
  case Op::Aggregate:
  case Op::Construct: {
    const Symbolic Made{.Target = &temporary(N)};
    initialize(Made, N);
    lend(Made, N);
    return anything(N);
  }
  case Op::Closure:
    for (const Node &Capture : N.children())
      if (Capture.is(Op::Load))
        variable(Capture.child(0).Ref).IsCapturedByCopy = true;
      else
        value(Capture);
    return anything(N);
  case Op::Call:
  case Op::Launch: {
    const Symbolic Returned = call(N, IsUsed);
    if (N.Repr == Scalar::Record)
      lend(Returned, N);
    return IsUsed && N.Repr != Scalar::None ? load(Returned, N) : Symbolic();
  }
  case Op::Opaque:
    return opaque(N);
  case Op::Barrier:
    noteOther(N);
    synchronize();
    return {};
  case Op::Allocate:
    return allocate(N);
  case Op::Extent:
    if (const Object *Buffer = value(N.child(0)).Target;
        Buffer && Buffer->Extent && !Buffer->IsExtentInBytes)
      return {*Buffer->Extent};
    return pure(N);
  case Op::Atomic:
    return atomic(N, IsUsed);
  case Op::Copy:
  case Op::Fill:
    transfer(N);
    return anything(N);
  default:
    return N.isPlace() ? place(N) : pure(N);
  }
}

} // namespace kerf
