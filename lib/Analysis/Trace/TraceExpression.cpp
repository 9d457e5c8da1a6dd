#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Model/Hash.h"

namespace kerf {

using Owner = Object::Owner;

/// The result of an operation on integers, where it is linear in them.
static std::optional<Linear> linearResult(Operator O, const Linear &Left,
                                          const Linear &Right) {
  constexpr int64_t WidestShift = 30;
  if (O == Operator::Add)
    return Left + Right;
  if (O == Operator::Subtract)
    return Left - Right;
  if (O == Operator::Multiply && (Left.isConstant() || Right.isConstant()))
    return Left.isConstant() ? Right * Left.Constant : Left * Right.Constant;
  if (!Right.isConstant() || Right.Constant < 0)
    return std::nullopt;
  if (O == Operator::ShiftLeft && Right.Constant <= WidestShift)
    return Left * (int64_t(1) << Right.Constant);
  if (!Left.isConstant() || Left.Constant < 0)
    return std::nullopt;
  const std::optional<Number> Folded =
      apply(O, Number::ofInteger(Left.Constant),
            Number::ofInteger(Right.Constant), Scalar::Int64);
  return Folded ? std::optional(Linear::of(Folded->asInteger())) : std::nullopt;
}

Linear Tracer::arithmetic(Operator O, const Linear &Left, const Linear &Right,
                          bool IsReal) {
  if (std::optional<Linear> Exact =
          IsReal ? std::nullopt : linearResult(O, Left, Right))
    return *Exact;

  Traits Is = traitsOf(Left);
  Is.add(traitsOf(Right));
  const size_t Known = Unknowns.size();
  Linear Result = named(
      hashOf(static_cast<unsigned>(O), Left.hash(), Right.hash(), IsReal), Is,
      {.Is = Origin::Operation,
       .Operands = {Left, Right},
       .Does = O,
       .IsReal = IsReal});
  if (Unknowns.size() == Known || IsReal)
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

/// What \p Value is as a \p Repr. A difference below zero is a large number.
Linear Tracer::wrapped(const Linear &Value, Scalar Repr) {
  const bool Subtracts =
      Value.Constant < 0 ||
      any_of(Value.Terms, [](const Linear::Term &T) { return T.Times < 0; });
  if (!isInteger(Repr) || isSigned(Repr) || !Subtracts ||
      (!Value.isConstant() && isAtMost({}, Value, Now.Path)))
    return Value;
  return named(hashOf("wrapped", Value.hash(), bitWidth(Repr)), traitsOf(Value),
               {.Is = Origin::Operation, .Operands = {Value}});
}

/// The type in which \p N may have wrapped before it was widened.
static Scalar wrappingTypeOf(const Node &N) {
  const Scalar Inner = N.unconverted().Repr;
  return isInteger(Inner) && !isSigned(Inner) &&
                 bitWidth(Inner) < bitWidth(N.Repr)
             ? Inner
             : N.Repr;
}

Linear Tracer::valueAt(const Sweep &S, const Node &Expression) {
  const SaveAndRestore Quiet(IsMuted, true);
  Now = S.AtEntry;
  return wrapped(value(Expression).Value, wrappingTypeOf(Expression));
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
    return {
        fresh(Is, {.Is = Origin::Operation,
                   .Operands = {Outcomes[&N.child(0)], Outcomes[&N.child(1)]},
                   .Does = N.op()})};
  }
  Symbolic Left = value(N.child(0)), Right = value(N.child(1));
  if (N.Repr == Scalar::Pointer && Left.Target) {
    const Linear Steps = N.is(Operator::Add) ? Right.Value : Right.Value * -1;
    Symbolic Moved = advance(Left, Steps, N.Type);
    move(Moved, Steps, N);
    return Moved;
  }
  if (Left.Target || Right.Target)
    return anything(N);
  if (isComparison(N.op()) && isInteger(N.child(0).Repr)) {
    Left.Value = wrapped(Left.Value, wrappingTypeOf(N.child(0)));
    Right.Value = wrapped(Right.Value, wrappingTypeOf(N.child(1)));
    Compared[&N] = {Left.Value, Right.Value};
  }
  if (N.is(Operator::Min) || N.is(Operator::Max)) {
    Left.Value = wrapped(Left.Value, N.Repr);
    Right.Value = wrapped(Right.Value, N.Repr);
  }
  const bool IsReal = !isInteger(N.Repr) || !isInteger(N.child(0).Repr);
  if (!IsReal && (N.is(Operator::Divide) || N.is(Operator::Remainder)))
    noteOperand(N, Right.Value);
  return {arithmetic(N.op(), Left.Value, Right.Value, IsReal)};
}

/// An operator or a conversion.
Symbolic Tracer::unary(const Node &N) {
  const Scalar From = N.child(0).Repr;
  const bool IsOnIntegers = isInteger(From) && isInteger(N.Repr);
  if (N.is(Op::Convert) &&
      (N.Repr == From ||
       (IsOnIntegers && bitWidth(N.Repr) >= std::min(bitWidth(From), 32U))))
    return value(N.child(0));
  if (IsOnIntegers && N.is(Operator::Negate) && isSigned(N.Repr))
    return {value(N.child(0)).Value * -1};
  if (IsOnIntegers && N.Repr == Scalar::Bool)
    return {
        arithmetic(N.is(Operator::Not) ? Operator::Equal : Operator::NotEqual,
                   value(N.child(0)).Value, {})};
  return pure(N);
}

/// Something that its operands alone decide.
Symbolic Tracer::pure(const Node &N) {
  Traits Is;
  Origin Made{.Is = Origin::Operation, .At = &N};
  uint64_t Key = hashOf(static_cast<unsigned>(N.Kind), N.Detail, N.Ref, N.Type);
  for (const Node &Operand : N.children()) {
    const Symbolic Part = value(Operand);
    Is.add(traitsOf(Part.Value));
    Key =
        hashOf(Key, Part.Value.hash(), Part.Target ? Part.Target->Serial : -1);
    Made.Operands.push_back(Part.Value);
    if (Part.Target && Part.Target->Address)
      Made.Tests.push_back(*Part.Target->Address);
  }
  return asValueOf(named(Key, Is, std::move(Made)), N.Repr);
}

Symbolic Tracer::select(const Node &N) {
  const Fact *Base = Now.Path;
  const Traits Is = test(N.child(0));
  if (!reportsFailure(N.child(1)) && !reportsFailure(N.child(2)))
    noteOperand(N, Outcomes[&N.child(0)]);
  const TraceState Before = Now;
  Exits States;
  SmallVector<std::pair<Symbolic, const Fact *>, 2> Values;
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

Symbolic Tracer::value(const Node &N, bool IsUsed) {
  // A kernel that needs more than this has no plain fill to find.
  constexpr size_t MostEffort = 400'000;
  if (Result.IsComplete && !IsMuted && ++Effort > MostEffort) {
    A.Effort.reached(EffortLimit::TraceLength, Frames.front().Body->NameText);
    Result.IsComplete = false;
  }
  const size_t Waiting = Destructors.size();
  Symbolic Yielded = Result.IsComplete ? evaluate(N, IsUsed) : anything(N);
  leaveScope(N, Waiting);
  if (N.Repr == Scalar::Bool)
    Outcomes[&N] = Yielded.Value;
  return Yielded;
}

Symbolic Tracer::evaluate(const Node &N, bool IsUsed) {
  switch (N.Kind) {
  case Op::Block: {
    Symbolic Last;
    if (N.is(BlockKind::Guarded)) {
      guarded(N);
      return Last;
    }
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
    if (Declared.Belongs != Owner::Thread) {
      if (N.Size > 1 && !N.child(0).is(Op::Constant) &&
          !N.child(0).is(Op::Zero))
        perhaps(N.child(0));
      return {};
    }
    DeclaredAt[Declared.Serial] = ++Clock;
    Declared.IsCapturedByCopy = false;
    clobber(Declared);
    if (const Node *Initial = N.findChild(0))
      initialize({.Target = &Declared}, *Initial);
    return {};
  }
  case Op::Constant:
    return isInteger(N.Repr)
               ? Symbolic{Linear::of(Number::of(N).asInteger())}
               : Symbolic{named(hashOf("real", N.Ref), {},
                                {.Is = Origin::Operation, .At = &N})};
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
  case Op::Convert:
  case Op::Unary:
    return unary(N);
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
  case Op::Closure: {
    for (const Node &Capture : N.children())
      if (Capture.is(Op::Load))
        variable(Capture.child(0).Ref).IsCapturedByCopy = true;
      else
        value(Capture);
    Object &Made = temporary(N);
    Made.MadeAt = &N;
    return {.Target = &Made};
  }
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
    noteOther(N, 0, Action::Barrier);
    synchronize();
    return {};
  case Op::Allocate:
    return allocate(N);
  case Op::Extent: {
    const Symbolic Handle = value(N.child(0));
    // A handle that wraps raw memory has an extent of its own.
    return Handle.Target && !Handle.IsElement && !Handle.Target->IsExtentInBytes
               ? Symbolic{extentOf(*Handle.Target, N.Ref)}
               : pure(N);
  }
  case Op::Wrap: {
    Symbolic Handle = value(N.child(0));
    Handle.IsElement = true;
    return Handle;
  }
  case Op::ThreadIndex:
    return {(N.Size > 1 ? value(N.child(0)).Value : Linear()) +
            geometry(N.Kind, N, axisOf(N.Ref))};
  case Op::BlockIndex:
  case Op::LaunchSize:
  case Op::WarpSize:
    return {geometry(N.Kind, N, axisOf(N.Ref))};
  case Op::Axis:
    return component(N);
  case Op::ShuffleUp:
    return shuffle(N);
  case Op::LastPass:
    return {fresh({}, {.Is = Origin::LastPass})};
  case Op::Configure:
    initialize({.Target = &temporary(N)}, N.child(0));
    for (const Node &Further : drop_begin(N.children()))
      value(Further);
    return {};
  case Op::Release:
    // An opaque operand stands for the destructor.
    for (const Node &Passed : N.children())
      if (const Symbolic Freed = value(Passed); N.lastChild().is(Effect::Any))
        lend(Freed, N);
    noteOther(N);
    return anything(N);
  case Op::Atomic:
    return atomic(N, IsUsed);
  case Op::Copy:
  case Op::Fill:
    transfer(N);
    // The C library hands the address back.
    if (IsUsed && N.Repr == Scalar::Pointer)
      escape(value(N.child(0)), N);
    return anything(N);
  default:
    return N.isPlace() ? place(N) : pure(N);
  }
}

} // namespace kerf
