// The interpreter's values and places.

#include "lib/Model/Hash.h"
#include "passes/checks/handwritten-scan/BlockInterpreter.h"
#include <bit>

namespace kerf {

/// What owes its value to both, with these bits.
static Word derived(uint64_t Bits, const Word &Left, const Word &Right) {
  return {.Bits = Bits,
          .Buffer = Left.IsData && Left.Buffer ? Left.Buffer
                    : Right.IsData             ? Right.Buffer
                                               : 0,
          .IsData = Left.IsData || Right.IsData,
          .IsSampled = Left.IsSampled || Right.IsSampled};
}

/// A floating-point number stands for a sum too: it is 64 bits that wrap.
static uint64_t wrapped(uint64_t Bits, Scalar Repr) {
  if (!isInteger(Repr) || Repr == Scalar::Bool)
    return Bits;
  const unsigned Width = bitWidth(Repr);
  return isSigned(Repr) ? llvm::SignExtend64(Bits, Width)
                        : Bits & llvm::maskTrailingOnes<uint64_t>(Width);
}

static Word scrambled(uint64_t How, const Word &Left, const Word &Right,
                      Scalar Repr) {
  Word Result =
      derived(wrapped(hashOf(How, Left.Bits, Right.Bits), Repr), Left, Right);
  Result.IsData = true;
  return Result;
}

Word BlockInterpreter::add(const Word &Left, const Word &Right, Scalar Repr) {
  return derived(wrapped(Left.Bits + Right.Bits, Repr), Left, Right);
}

Word BlockInterpreter::converted(Word Value, Scalar From, Scalar To) {
  if (From == To || (!Value.IsData && Value.Bits == 0))
    return Value;
  if (isFloating(From) || isFloating(To) ||
      (To == Scalar::Bool && Value.IsData))
    return scrambled(static_cast<uint64_t>(To), Value, {}, To);
  Value.Bits = To == Scalar::Bool ? 1 : wrapped(Value.Bits, To);
  return Value;
}

/// For a Binary or an Update.
Word BlockInterpreter::combine(const Node &N, const Word &Left,
                               const Word &Right) {
  const Scalar LeftRepr = N.child(0).Repr, RightRepr = N.child(1).Repr;
  const bool Subtracts = N.is(Operator::Subtract);
  if (N.Repr == Scalar::Pointer) {
    if (!settles(Right) || N.Ref == 0)
      stop(Status::Unsupported);
    return {Left.Bits + (Subtracts ? -Right.Bits : Right.Bits) * N.Ref,
            Left.Buffer, Left.IsAddress};
  }
  if (Left.IsAddress || Right.IsAddress) {
    if ((Left.Buffer && Right.Buffer) ||
        !(N.is(Operator::Equal) || N.is(Operator::NotEqual)))
      stop(Status::Unsupported);
    return {(isNull(Left) && isNull(Right)) == N.is(Operator::Equal)};
  }
  const bool IsReal = isFloating(LeftRepr) || isFloating(RightRepr);
  if ((N.is(Operator::Add) || Subtracts) && N.Repr != Scalar::Bool &&
      (!IsReal || LeftRepr == RightRepr))
    return add(Left, Subtracts ? derived(-Right.Bits, Right, {}) : Right,
               N.Repr);
  if (IsReal || Left.IsData || Right.IsData)
    return scrambled(N.Detail, Left, Right, N.Repr);

  const std::optional<Number> Result =
      apply(N.op(), {LeftRepr, Left.Bits}, {RightRepr, Right.Bits}, N.Repr);
  if (!Result) {
    stop(Status::Impossible);
    return {};
  }
  const bool Picks = N.is(Operator::Min) || N.is(Operator::Max);
  if ((Left.IsSampled || Right.IsSampled) && (Picks || isComparison(N.op())))
    Outcomes[&N] |= (Picks ? Result->Bits == Left.Bits : Result->Bits) ? 2 : 1;
  else if ((Left.IsSampled || Right.IsSampled) && !N.is(Operator::Multiply))
    Outcomes[&N] = 3;
  return derived(Result->Bits, Left, Right);
}

/// On the host, an array that a launch gets is taken to exist.
bool BlockInterpreter::isNull(const Word &Pointer) {
  if (Pointer.Buffer && Own.has(Function::ForDevice) &&
      buffer(Pointer.Buffer).Is == Buffer::Role::Pointee &&
      !Samples.contains(buffer(Pointer.Buffer).Key))
    stop(Status::Wants, Pointer.Buffer);
  return Pointer.Buffer == 0;
}

Words BlockInterpreter::binary(const Node &N) {
  const Words Left = value(N.child(0));
  return each(Left, value(N.child(1)), [&](const Word &One, const Word &Other) {
    return combine(N, One, Other);
  });
}

Words BlockInterpreter::unary(const Node &N) {
  const Scalar From = N.child(0).Repr;
  const Words Operand = value(N.child(0));
  return each(Operand, Operand, [&](Word Value, const Word &) {
    if (Value.IsAddress && N.Repr == Scalar::Bool)
      return Word{isNull(Value) == N.is(Operator::Not)};
    if (Value.IsAddress)
      return Value;
    if (Value.IsSampled && !Value.IsData &&
        (bitWidth(N.Repr) < bitWidth(Scalar::Int32) || N.is(Op::Unary)))
      Outcomes[&N] = 3;
    if (!N.is(Op::Unary))
      return converted(Value, From, N.Repr);
    if (Value.IsData || isFloating(From))
      return scrambled(N.Detail, Value, {}, N.Repr);
    const std::optional<Number> Result =
        apply(N.op(), {From, Value.Bits}, N.Repr);
    return derived(Result ? Result->Bits : 0, Value, {});
  });
}

/// For a Select, an And and an Or.
Words BlockInterpreter::choose(const Node &N) {
  const llvm::BitVector Entered = Active, Holds = holding(N.child(0));
  Words Result(Active.size());
  for (const bool Outcome : {true, false}) {
    Active = Entered;
    Outcome ? Active &= Holds : Active.reset(Holds);
    if (Active.none())
      continue;
    const Words Arm = N.is(Op::Select) ? value(N.child(Outcome ? 1 : 2))
                      : N.is(Operator::And) == Outcome ? value(N.child(1))
                                                       : Words{{Outcome}};
    for (const unsigned Thread : Active.set_bits())
      Result[Thread] = wordOf(Arm, Thread);
  }
  Active = Entered;
  return Result;
}

Words BlockInterpreter::update(const Node &N) {
  if (N.is(Op::Assign) && N.Repr == Scalar::Record) {
    initialize(place(N.child(0)), N.child(1), Scalar::Record);
    return {{}};
  }
  Words Value = value(N.child(1));
  const Words Address = place(N.child(0));
  const Scalar Repr = N.is(Op::Assign) ? N.child(1).Repr : N.Repr;
  if (N.is(Op::Assign)) {
    store(Address, Value, Repr);
    return Value;
  }
  Words Old = load(Address, Repr);
  Value = each(Old, Value, [&](const Word &Left, const Word &Right) {
    return combine(N, Left, Right);
  });
  store(Address, Value, Repr);
  return N.has(Node::Postfix) ? Old : Value;
}

/// The indices and sizes that a library makes of those of blocks and threads.
Words BlockInterpreter::derivedGeometry(const Node &N) {
  const auto Scope = N.detail<Among>();
  const bool IsSize = N.is(Op::LaunchSize);
  if (!Own.has(Function::ForDevice) && Frames.empty() &&
      Scope == Among::GridRange)
    return {{IsSize}};
  const auto Times = [](const Word &Left, const Word &Right) {
    return derived(Left.Bits * Right.Bits, Left, Right);
  };
  const Word &Threads = Block.Threads[0], All = Times(Block.Blocks[0], Threads);
  if (Scope == Among::Other && IsSize && Block.Elements && N.Ref <= InGrid)
    return {Times(*Block.Elements, N.Ref == InThread  ? Word{1}
                                   : N.Ref == InBlock ? Threads
                                                      : All)};
  // A team's first axis is that of its vector lanes. Which block gets an index
  // depends on the elements of a thread.
  const bool IsKnown =
      Block.Elements
          ? axisOf(N.Ref) == 0 && Scope != Among::Other &&
                (Scope != Among::GridRange ||
                 (!Block.Elements->IsData && Block.Elements->Bits == 1))
          : Scope == Among::BlockRange && axisOf(N.Ref) == 1;
  if (!IsKnown || !Block.IsLaunched || N.is(Op::BlockIndex)) {
    stop(Status::Unsupported);
    return {{}};
  }
  const bool IsOfBlock = Scope == Among::BlockRange;
  if (IsSize)
    return {IsOfBlock ? Threads : All};
  Words Indices(Active.size());
  for (auto [Thread, Index] : enumerate(Indices))
    Index.Bits = Thread + (IsOfBlock ? 0 : Block.Index[0].Bits * Threads.Bits);
  return Indices;
}

Words BlockInterpreter::geometry(const Node &N) {
  const auto Scope = N.detail<Among>();
  const unsigned Axis = axisOf(N.Ref);
  if (!is_contained({Among::Block, Among::FlatBlock, Among::Blocks}, Scope))
    return derivedGeometry(N);
  if (Axis == UnknownAxis) {
    stop(Status::Unsupported);
    return {{}};
  }
  if (N.is(Op::BlockIndex))
    return {Block.Index[Axis]};
  if (N.is(Op::LaunchSize) && Scope == Among::FlatBlock)
    return {{Active.size()}};
  if (N.is(Op::LaunchSize))
    return {(Scope == Among::Blocks ? Block.Blocks : Block.Threads)[Axis]};
  uint64_t Period = 1;
  for (unsigned Faster = 0; Faster != Axis; ++Faster)
    Period *= Block.Threads[Faster].Bits;
  Words Indices(Active.size());
  for (auto [Thread, Index] : enumerate(Indices))
    Index.Bits = Scope == Among::FlatBlock
                     ? Thread
                     : Thread / Period % Block.Threads[Axis].Bits;
  return Indices;
}

/// A warp's scan needs all its lanes. Where whole launches are compared, a mask
/// only says which reads are defined.
Words BlockInterpreter::shuffle(const Node &N) {
  const Words Sent = value(N.child(0)), Distance = value(N.child(1));
  const Node *Mask = N.findChild(2), *Width = N.findChild(3);
  auto Is = [&](const Node &Operand, uint32_t Expected) {
    const std::optional<Word> Value = uniform(Operand);
    return Value && static_cast<uint32_t>(Value->Bits) == Expected;
  };
  if (!Mask || (!Block.IsLaunched && !Is(*Mask, UINT32_MAX)) ||
      (Width && !Is(*Width, WarpSize)))
    stop(Status::Unsupported);
  Words Received(Active.size());
  for (const unsigned Thread : Active.set_bits()) {
    const Word &Back = wordOf(Distance, Thread);
    const unsigned From =
        Back.Bits <= Thread % WarpSize ? Thread - Back.Bits : Thread;
    if (!settles(Back) || !Active[From])
      stop(Status::Unsupported);
    Received[Thread] = wordOf(Sent, From);
  }
  return Received;
}

/// A function of numbers scrambles them. Threads run in step, and so need no
/// fence.
Words BlockInterpreter::opaque(const Node &N) {
  if (N.is(Effect::Trap))
    stop(Status::Impossible);
  // A size that a library chooses.
  if (N.is(Effect::Unrelated) && N.Size == 1 && N.has(Node::Implicit) &&
      isInteger(N.Repr))
    return {{.IsData = true}};
  const bool Votes = Block.IsLaunched && N.is(Purpose::Collective);
  if (!N.is(Effect::None) && !Votes &&
      !((N.is(Effect::Wait) || N.is(Effect::Operands)) &&
        N.Repr == Scalar::None))
    stop(Status::Unsupported);
  Words Result{{.IsData = true}};
  for (const Node &Operand : N.children()) {
    if (!isNumber(Operand.Repr))
      stop(Status::Unsupported);
    Result = each(Result, value(Operand), [&](auto &Left, auto &Right) {
      return scrambled(N.Ref, Left, Right, N.Repr);
    });
  }
  return Result;
}

Words BlockInterpreter::place(const Node &N) {
  if (N.is(Op::Variable))
    return variable(N.Ref);
  if (N.is(Op::Field))
    return field(place(N.child(0)), N.Ref);
  if (N.is(Op::Element) && N.numChildren() == 1)
    return value(N.child(0));
  if (N.is(Op::Temporary))
    return temporary(N);
  const auto How = N.detail<Indexing>();
  const uint64_t Bytes =
      How == Indexing::Plain ? N.Ref : std::bit_cast<ElementShape>(N.Ref).Bytes;
  if (!N.is(Op::Element) || N.numChildren() != 2 || Bytes == 0) {
    stop(Status::Unsupported);
    return {{}};
  }
  const Words Base = value(N.child(0));
  return each(Base, value(N.child(1)), [&](Word At, const Word &Index) {
    settles(Index);
    // The strides of a block's own memory make no difference outside it.
    if (How == Indexing::Unknown &&
        !(At.Buffer && buffer(At.Buffer).IsTransient))
      stop(Status::Unsupported);
    At.Bits += Index.Bits * Bytes;
    return At;
  });
}

std::optional<Word> BlockInterpreter::uniform(const Node &N) {
  const Words All = value(N);
  if (!isRunning() || Active.none())
    return std::nullopt;
  const Word &First = wordOf(All, Active.find_first());
  for (const unsigned Thread : Active.set_bits())
    if (wordOf(All, Thread) != First)
      return std::nullopt;
  return First;
}

Words BlockInterpreter::value(const Node &N) {
  constexpr uint64_t MostEffort = uint64_t(1) << 30;
  Effort += Active.size();
  if (Effort > MostEffort)
    stop(Status::Unsupported);
  if (!isRunning() || Active.none())
    return {{}};
  switch (N.Kind) {
  case Op::Constant:
    return {{.Bits = N.Ref, .IsData = isFloating(N.Repr) && N.Ref != 0}};
  case Op::Zero:
    return {{.IsAddress = N.Repr == Scalar::Pointer}};
  case Op::WarpSize:
    return {{WarpSize}};
  case Op::Load:
    if (N.Repr == Scalar::Record)
      return load(field(place(N.child(0)), FirstPart), Scalar::Int64);
    return load(place(N.child(0)), N.Repr);
  case Op::Block:
    return value(runUpToResult(N));
  case Op::Axis:
    if (N.Ref != 1)
      stop(Status::Unsupported);
    return value(N.child(0));
  case Op::Allocate:
    return sharedMemory(N);
  case Op::Extent:
    return extent(N);
  case Op::AddressOf:
  case Op::Decay:
    return place(N.child(0));
  case Op::Unary:
  case Op::Convert:
  case Op::Expect:
    return unary(N);
  case Op::Select:
    return choose(N);
  case Op::Binary:
    return N.is(Operator::And) || N.is(Operator::Or) ? choose(N) : binary(N);
  case Op::Assign:
  case Op::Update:
    return update(N);
  case Op::Call:
    return call(N);
  case Op::ThreadIndex:
  case Op::BlockIndex:
  case Op::LaunchSize:
    return geometry(N);
  case Op::ShuffleUp:
    return shuffle(N);
  case Op::Opaque:
    return opaque(N);
  default:
    stop(Status::Unsupported);
    return {{}};
  }
}

} // namespace kerf
