#include "lib/Analysis/Structure.h"
#include "lib/Analysis/Tracer.h"
#include "lib/Model/Hash.h"
#include "llvm/Support/SaveAndRestore.h"
#include <bit>

namespace kerf {

using Owner = Object::Owner;

Symbolic Tracer::advance(Symbolic Pointer, const Linear &Steps, TypeId Unit) {
  Object &Target = *Pointer.Target;
  if (!Target.Unit)
    Target.Unit = Unit;
  // In other units, or from inside an element, it may land on any element.
  const bool IsLost =
      Pointer.IsInside ? Steps != Linear() : Target.Unit != Unit;
  Pointer.Value =
      IsLost ? fresh({.VariesByThread = true}) : Pointer.Value + Steps;
  Pointer.IsInside &= !IsLost;
  Pointer.IsElement = true;
  return Pointer;
}

/// Adds to the offset as many elements of the size that \p At gives.
void Tracer::move(Symbolic &Pointer, const Linear &Steps, const Node &At) {
  Pointer.Offset = At.Ref ? Pointer.Offset + Steps * At.Ref
                          : fresh({.VariesByThread = true});
  if (!Pointer.Indexed && traitsOf(Steps).VariesByThread)
    Pointer.Indexed = &At;
}

Linear Tracer::extentOf(const Object &Buffer, unsigned Dimension) {
  if (Dimension == 0 && Buffer.Extent && !Buffer.IsExtentInBytes)
    return *Buffer.Extent;
  if (Dimension != 0 && Dimension <= Buffer.InnerExtents.size())
    return Buffer.InnerExtents[Dimension - 1];
  Origin Made{.Is = Origin::Operation,
              .Axis = static_cast<uint8_t>(Dimension),
              .From = &Buffer};
  if (Buffer.Address)
    Made.Operands.push_back(*Buffer.Address);
  return named(hashOf(Buffer.Serial, "extent", Dimension), Buffer.Is,
               std::move(Made));
}

/// Padding is left out, which no index reaches.
Linear Tracer::offsetInBuffer(const Node &Element, Object &Buffer,
                              llvm::ArrayRef<Linear> Indices) {
  const auto Shape = std::bit_cast<ElementShape>(Element.Ref);
  if (Shape.Bytes == 0)
    return fresh({.VariesByThread = true});
  Linear Offset, Stride = Linear::of(Shape.Bytes);
  for (size_t Step = 0; Step != Indices.size(); ++Step) {
    const size_t FromEnd = Element.detail<Indexing>() == Indexing::LastFastest
                               ? Step
                               : Indices.size() - 1 - Step;
    const size_t Dimension = Indices.size() - 1 - FromEnd;
    const bool IsFixed =
        FromEnd < std::size(Shape.Extents) && Shape.Extents[FromEnd];
    Offset =
        Offset + arithmetic(Operator::Multiply, Indices[Dimension], Stride);
    Stride = arithmetic(Operator::Multiply, Stride,
                        IsFixed ? Linear::of(Shape.Extents[FromEnd])
                                : extentOf(Buffer, Dimension));
  }

  if (!Buffer.Bytes && !Buffer.IsExtentInBytes)
    Buffer.Bytes = Stride;
  return Offset;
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
    const Variable *Field = A.P.variable(N.Ref);
    Outer.Offset = Outer.Offset + (Field && !Field->has(Variable::Base)
                                       ? Linear::of(Field->Offset)
                                       : named(hashOf("offset", N.Ref), {},
                                               {.Is = Origin::Operation}));
    return Outer;
  }
  return element(N);
}

Symbolic Tracer::element(const Node &N) {
  const Node &Base = N.child(0);
  // An array inside an element is indexed without leaving that element.
  Symbolic Pointer = value(Base);
  if (!Pointer.Target)
    Pointer = asValueOf(Pointer.Value, Scalar::Pointer);
  const bool StaysInside = Base.is(Op::Decay) && Pointer.IsInside;
  llvm::SmallVector<Linear, 2> Indices;
  for (const Node &Index : llvm::drop_begin(N.children())) {
    const Linear &Steps = Indices.emplace_back(value(Index).Value);
    if (Index.position() == 1 && !StaysInside)
      Pointer = advance(Pointer, Steps, N.Type);
    else
      Pointer.IsInside = true;
  }
  if (N.detail<Indexing>() != Indexing::Plain && !Indices.empty()) {
    Pointer.Offset =
        Pointer.Offset + offsetInBuffer(N, *Pointer.Target, Indices);
    Pointer.Indexed = &N;
  } else if (!Indices.empty()) {
    move(Pointer, Indices.front(), N);
  }
  if (N.numChildren() == 1 && Pointer.IsElement && !Pointer.IsInside)
    return advance(Pointer, {}, N.Type);
  return Pointer;
}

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
  const Symbolic Left = value(N.child(0)), Right = value(N.child(1));
  if (N.Repr == Scalar::Pointer && Left.Target) {
    const Linear Steps = N.is(Operator::Add) ? Right.Value : Right.Value * -1;
    Symbolic Moved = advance(Left, Steps, N.Type);
    move(Moved, Steps, N);
    return Moved;
  }
  if (Left.Target || Right.Target)
    return anything(N);
  if (isComparison(N.op()) && isInteger(N.child(0).Repr))
    Compared[&N] = {Left.Value, Right.Value};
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
  } else if (N.Repr == Scalar::Record && N.is(Op::Block) && N.Size > 1) {
    for (const Node &Part : N.children())
      if (&Part == &N.lastChild())
        initialize(To, Part);
      else
        value(Part, /*IsUsed=*/false);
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
  const Symbolic Old = [&] {
    const llvm::SaveAndRestore Quiet(IsMuted, IsMuted || Accumulates);
    return load(To, N);
  }();
  const bool IsReal = !isInteger(N.Repr) || !isInteger(Operand.Repr);
  if (!IsReal && (N.is(Operator::Divide) || N.is(Operator::Remainder)))
    noteOperand(N, New.Value);
  if (Old.Target) {
    const Linear Steps = N.is(Operator::Add) ? New.Value : New.Value * -1;
    New = {.Value = fresh({.VariesByThread = true}),
           .Target = Old.Target,
           .IsElement = true,
           .Offset = Old.Offset,
           .Indexed = Old.Indexed};
    move(New, Steps, N);
  } else {
    New = {arithmetic(N.op(), Old.Value, New.Value, IsReal)};
  }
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
  llvm::SmallVector<Linear, 2> Extents;
  for (const Node &Size : N.children())
    if (const Linear Value = value(Size).Value;
        isInteger(Size.Repr) || Extents.empty())
      Extents.push_back(Value);
  const Owner Belongs = Space >= Memory::Shared                ? Owner::Block
                        : Space == Memory::Device && !Launched ? Owner::Host
                                                               : Owner::World;
  // Each pass through one place allocates anew, but is taken for the same.
  Object &Buffer =
      object(Space == Memory::DynamicShared ? hashOf("dynamic")
                                            : reinterpret_cast<uintptr_t>(&N),
             {.Belongs = Belongs});
  Buffer.MadeAt = &N;
  Buffer.IsExtentInBytes = N.has(Node::InBytes);
  Buffer.Bytes.reset();
  if (!Extents.empty()) {
    Buffer.Extent = Extents.front();
    noteOperand(N, Extents.front());
    Buffer.InnerExtents.assign(llvm::ArrayRef(Extents).drop_front());
    if (Buffer.IsExtentInBytes || N.Ref)
      Buffer.Bytes = Extents.front() * (Buffer.IsExtentInBytes ? 1 : N.Ref);
  }
  clobber(Buffer);
  if (Event *Zeroing = N.has(Node::Initializes)
                           ? note(Action::Write, {.Target = &Buffer}, N)
                           : nullptr)
    Zeroing->IsWhole = true;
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
    const bool IsLent = Operand.has(Node::ReadOnly) || !N.keepsPointers();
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
  std::optional<Linear> Count = Target.Extent, Bytes;
  if (const Node *Size = N.findChild(2)) {
    const llvm::SaveAndRestore Quiet(IsMuted, true);
    Count = value(*Size).Value;
    if (N.has(Node::InBytes) || N.Ref)
      Bytes = *Count * (N.has(Node::InBytes) ? 1 : N.Ref);
    if (N.has(Node::InBytes))
      Count = Count->dividedBy(N.Ref);
  } else if (Does == Action::Read || Start.IsElement) {
    Count.reset();
  }
  const bool IsBuffer = Target.Extent || Target.Belongs != Owner::Thread;
  const bool IsCounted =
      Count && IsBuffer && !Start.IsInside && Start.Value == Linear() &&
      (!N.Type || advance(Start, {}, N.Type).Value == Linear());
  auto Note = [&](const Symbolic &Address) {
    Event *Added = note(Does, Address, N);
    if (!Added)
      return;
    Added->Offset = Start.Offset;
    Added->Size = Bytes;
    Added->IsWhole =
        !N.findChild(2) && !Start.IsElement && !Target.IsExtentInBytes;
  };
  if (!IsCounted)
    return Note({.Target = &Target});
  Sweep Pass{&N, Calls, Now, ++Clock, Result.Events.size()};
  const Linear Counter = fresh({.VariesByThread = true});
  const llvm::SaveAndRestore<const Fact *> Inside(
      Now.Path, &Facts.emplace_back(Fact{.Previous = Now.Path,
                                         .NotPositive = Counter - *Count + 1,
                                         .Limit = N.findChild(2),
                                         .IsCertain = true}));
  Note({Counter, &Target, true});
  if (N.is(Op::Fill) && isRecording()) {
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
  // What a queue fills is a buffer, and none of the host's objects.
  const bool IsBuffer =
      N.is(Op::Fill) && N.detail<Ordering>() != Ordering::None;
  if (To.Target->Belongs == Owner::World)
    clobber(object(IsBuffer ? hashOf("any element") : hashOf("any", 0), {}));
}

Symbolic Tracer::value(const Node &N, bool IsUsed) {
  // A kernel that needs more than this has no plain fill to find.
  constexpr size_t MostEffort = 400'000;
  Result.IsComplete &= IsMuted || ++Effort <= MostEffort;
  Symbolic Yielded = Result.IsComplete ? evaluate(N, IsUsed) : anything(N);
  if (N.Repr == Scalar::Bool)
    Outcomes[&N] = Yielded.Value;
  return Yielded;
}

Symbolic Tracer::evaluate(const Node &N, bool IsUsed) {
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
    for (const Node &Further : llvm::drop_begin(N.children()))
      value(Further);
    return {};
  case Op::Release:
    for (const Node &Passed : N.children())
      value(Passed);
    noteOther(N);
    return anything(N);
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
