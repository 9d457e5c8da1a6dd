// The interpreter's control flow, calls and launches.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Model/Hash.h"
#include "passes/checks/handwritten-scan/BlockInterpreter.h"

namespace kerf {

using llvm::BitVector;

BitVector BlockInterpreter::holding(const Node &Condition) {
  const Words Outcome = value(Condition);
  BitVector Holds(Active.size());
  for (const unsigned Thread : Active.set_bits())
    Holds[Thread] =
        settles(wordOf(Outcome, Thread)) && wordOf(Outcome, Thread).Bits != 0;
  return Holds;
}

void BlockInterpreter::narrow(const Node &Condition, bool Outcome) {
  const SaveAndRestore Unnoted(Outcomes);
  if (!isRunning() || any_of(Condition.subtree(), [&](const Node &N) {
        return N.is(Op::Variable) ? !A.Uses.isSetOnce(N.Ref)
                                  : N.is(Op::Element) || N.is(Op::Call);
      }))
    return;
  const BitVector Holds = holding(Condition);
  if (std::exchange(Now, Status::Running) != Status::Running)
    return;
  Outcome ? Active &= Holds : Active.reset(Holds);
  if (Active.none())
    stop(Status::Impossible);
}

void BlockInterpreter::loop(const Node &N) {
  const LoopParts Parts(N);
  const BitVector Nobody(Active.size());
  run(Parts.Init);
  Loops.push_back({Nobody, Nobody});
  for (bool Tests = N.detail<LoopKind>() != LoopKind::TestsLast;
       isRunning() && Active.any(); Tests = true) {
    if (Tests) {
      const BitVector Holds = holding(Parts.Condition);
      Loops.back().Broken |= Active.reset(Holds);
      Active = Holds;
    }
    run(Parts.Body);
    Active |= std::exchange(Loops.back().Continued, Nobody);
    run(Parts.Step);
  }
  Active = Loops.back().Broken;
  Loops.pop_back();
}

bool onlyConfigures(const Node &N) {
  return N.is(Effect::Operands) && N.has(Node::Implicit) &&
         none_of(N.subtree(), [](const Node &Part) {
           return Part.isInvocation() || Part.is(Op::Assign) ||
                  Part.is(Op::Update);
         });
}

void BlockInterpreter::run(const Node &N) {
  if (!isRunning() || Active.none() || Skipped.contains(&N))
    return;
  switch (N.Kind) {
  case Op::Block:
    for (const Node &Statement : N.children())
      run(Statement);
    return;
  case Op::If: {
    BitVector Others = Active;
    Active = holding(N.child(0));
    Others.reset(Active);
    run(N.child(1));
    std::swap(Active, Others);
    run(N.child(2));
    Active |= Others;
    return;
  }
  case Op::Loop:
    return loop(N);
  case Op::Break:
  case Op::Continue:
    if (Loops.empty())
      return stop(Status::Unsupported);
    (N.is(Op::Break) ? Loops.back().Broken : Loops.back().Continued) |= Active;
    Active.reset();
    return;
  case Op::Return: {
    if (Frames.empty())
      return stop(Status::Unsupported);
    if (N.Size > 1 && Frames.back().YieldsRecord) {
      initialize(Words(Frames.back().Result), N.child(0), Scalar::Record);
    } else if (N.Size > 1) {
      const Words Result = value(N.child(0));
      for (const unsigned Thread : Active.set_bits())
        Frames.back().Result[Thread] = wordOf(Result, Thread);
    }
    Active.reset();
    return;
  }
  case Op::Declare:
    return declare(N);
  case Op::Launch:
    return launch(N);
  // The threads are in step, and a launch reads its own shape.
  case Op::Barrier:
  case Op::Configure:
  case Op::Label:
  case Op::Queue:
    return;
  default:
    if (N.is(Op::Opaque) && N.Size > 1 && N.lastChild().is(Op::Queue))
      run(N.child(1));
    else if (!onlyConfigures(N))
      value(N);
  }
}

const Node &BlockInterpreter::runUpToResult(const Node &Block) {
  if (Block.Size == 1) {
    stop(Status::Unsupported);
    return *Block.parent();
  }
  const Node &Result = Block.lastChild();
  for (const Node &Part : Block.children())
    if (&Part != &Result)
      run(Part);
  return Result;
}

void BlockInterpreter::declare(const Node &N) {
  const Variable *V = A.P.variable(N.Ref);
  if (V && V->Kind == Storage::Static)
    return;
  const Words Address = variable(N.Ref, /*IsNew=*/true);
  if (N.Size > 1)
    initialize(Address, N.child(0), N.Repr);
  else if (isRunning() && N.Repr != Scalar::Record)
    Memory[Address[0].Buffer - 1].Cells.clear();
}

const Function *BlockInterpreter::calleeOf(const Node &Invocation) {
  const auto Callees =
      A.Device.calleesOf(Invocation, static_cast<Target>(Block.Sides));
  // All threads share the parameters of a kernel.
  if (Callees.size() == 1 && !Callees[0]->has(Function::Unstructured) &&
      !Callees[0]->has(Function::Damaged) && Callees[0] != &Own &&
      (Invocation.is(Op::Launch) || !Callees[0]->has(Function::Kernel)) &&
      !isRunningIn(Callees[0]->Symbol))
    return Callees[0];
  stop(Status::Unsupported);
  return nullptr;
}

/// Leaves a frame, which the caller takes off.
void BlockInterpreter::enter(Frame Callee, const Node &Invocation) {
  const Function &F = *Callee.Callee;
  SmallVector<Words> Arguments;
  for (const Node &Argument : argumentsOf(Invocation))
    // What the library hands a kernel only answers the dialect's questions.
    Arguments.push_back(Argument.Repr == Scalar::Record ? Words()
                        : Invocation.is(Op::Launch) &&
                                Argument.is(Op::Opaque) &&
                                Argument.has(Node::Implicit)
                            ? addressesIn(bufferFor({.Key = hashOf("supplied"),
                                                     .IsTransient = true}))
                            : value(Argument));
  const Words Object = Callee.Result;
  Frames.push_back(std::move(Callee));
  ArrayRef<Id> Parameters = F.Parameters;
  if (Invocation.is(Op::Construct))
    store(variable(Parameters.consume_front()), Object, Scalar::Pointer);
  for (const auto [Symbol, Argument, Value] :
       zip(Parameters, argumentsOf(Invocation), Arguments)) {
    const Variable *Parameter = A.P.variable(Symbol);
    if (Value.empty()) {
      if (!Argument.has(Node::Implicit) || !Argument.is(Op::Opaque))
        initialize(variable(Symbol), Argument, Scalar::Record);
    } else if (Parameter && Parameter->Repr == Scalar::Record) {
      store(field(variable(Symbol), FirstPart), Value, Scalar::Int64);
    } else if (Parameter && Parameter->Repr != Argument.Repr &&
               !Parameter->has(Variable::Reference) &&
               isNumber(Argument.Repr) && isNumber(Parameter->Repr)) {
      // A library converts the arguments where no node shows it.
      store(variable(Symbol),
            each(Value, Value,
                 [&](const Word &One, const Word &) {
                   return converted(One, Argument.Repr, Parameter->Repr);
                 }),
            Parameter->Repr);
    } else {
      store(variable(Symbol), Value, Argument.Repr);
    }
  }
  const SaveAndRestore Entered(Active);
  const SaveAndRestore Outside(Loops, {});
  run(F.body());
}

Words BlockInterpreter::call(const Node &N, const Words &Record) {
  if (Record.empty() && N.Repr == Scalar::Record) {
    const Words Held = addressesIn(bufferFor({.Key = hashOf("result", N.Ref),
                                              .Stride = sizeof(int64_t),
                                              .IsTemporary = true}));
    call(N, Held);
    return load(field(Held, FirstPart), Scalar::Int64);
  }
  const Function *Callee = calleeOf(N);
  if (!Callee)
    return {{}};
  enter(
      {Callee, Record.empty() ? Words(Active.size()) : Record, !Record.empty()},
      N);
  Words Result = std::move(Frames.back().Result);
  Frames.pop_back();
  return Result;
}

BlockInterpreter::Triple BlockInterpreter::shapeOf(const Node &Launch,
                                                   ShapePart Part) {
  Triple Sizes;
  Sizes.fill({1});
  if (!showsShape(Launch)) {
    stop(Status::Unsupported);
    return Sizes;
  }
  const Node &Size = sizeNodeOf(Launch, Part);
  const Record *Vector = A.P.record(Size.Type);
  if (!Vector) {
    Sizes[0] = value(Size)[0];
    return Sizes;
  }
  const Words Held{
      {0, bufferFor({.Key = hashOf("shape"), .IsTransient = true}), true}};
  initialize(Held, Size, Scalar::Record);
  for (auto [Along, Axis] : zip(Sizes, Vector->Fields))
    Along = load(field(Held, Axis.Symbol), Axis.Repr)[0];
  return Sizes;
}

/// Of the launch that the run begins in. What that does not tell is unknown,
/// but a block without a launch is taken to have one dimension.
BlockInterpreter::Triple BlockInterpreter::shapeAround(const Node *Launch,
                                                       ShapePart Part) {
  if (!isRunning())
    return Block.Threads;
  Triple Sizes = Launch ? shapeOf(*Launch, Part) : Triple();
  const bool IsKnown =
      Launch && std::exchange(Now, Status::Running) == Status::Running;
  for (auto [Axis, Along] : enumerate(Sizes)) {
    const std::optional<int64_t> Fixed =
        Launch                            ? fixedSizeOf(A, *Launch, Part, Axis)
        : Part == SecondPart && Axis != 0 ? std::optional<int64_t>(1)
                                          : std::nullopt;
    if (IsKnown && (!Along.IsData || (Along.Buffer && !Fixed)))
      continue;
    Along = Fixed ? Word{static_cast<uint64_t>(*Fixed)}
                  : unset(bufferFor({hashOf("size", Axis + Part * UnknownAxis),
                                     Buffer::Role::LaunchSize}),
                          0, Scalar::UInt32);
  }
  return Sizes;
}

void BlockInterpreter::beginBlock() {
  constexpr uint64_t MostThreads = 1024;
  uint64_t Count = 1;
  for (const Word &Along : Block.Threads)
    Count = settles(Along) ? llvm::SaturatingMultiply(Count, Along.Bits) : 1;
  if (Count == 0 || Count > MostThreads)
    stop(Status::Impossible);
  if (!isRunning())
    Block.Threads.fill({1});
  Active = BitVector(isRunning() ? Count : 1, true);
}

/// The loop around a launch over a range runs its trips one by one.
void BlockInterpreter::takeShape(const Node &Launch) {
  Block.Threads.fill({1});
  Block.Blocks.fill({1});
  const Node *Configure = configurationOf(Launch);
  if (!libraryQueueOf(Launch)) {
    Block.Threads = shapeOf(Launch, SecondPart);
    Block.Blocks = shapeOf(Launch, FirstPart);
  } else if (Configure) {
    const Id Key = hashOf("shape", Launch.Text.Begin);
    const Words Held =
        addressesIn(bufferFor({.Key = Key, .IsTemporary = true}));
    initialize(Held, Configure->child(0), Scalar::Record);
    if (!BuffersByKey.contains(hashOf(Key, Id(SecondPart))))
      return stop(Status::Unsupported);
    Block.Blocks[0] = load(field(Held, FirstPart), Scalar::Int64)[0];
    Word &Threads = Block.Threads[0];
    Threads = load(field(Held, SecondPart), Scalar::Int64)[0];
    if (BuffersByKey.contains(hashOf(Key, Id(ThirdPart))))
      Block.Elements = load(field(Held, ThirdPart), Scalar::Int64)[0];
    // The library chooses, and for each kernel anew.
    if (Threads.IsData && !Threads.Buffer)
      Threads = unset(bufferFor({Key + 1, Buffer::Role::LaunchSize}), 0,
                      Scalar::UInt32);
  } else if (!rangeOf(Launch)) {
    stop(Status::Unsupported);
  }
}

void BlockInterpreter::launch(const Node &N) {
  if (Own.has(Function::ForDevice) || !Frames.empty())
    return stop(Status::Unsupported);
  const SaveAndRestore Host(Active);
  const SaveAndRestore Outside(Block);
  takeShape(N);
  Block.IsLaunched = true;
  if (!N.has(Node::OnHost) && Block.Sides != Cpu)
    Block.Sides = CudaDevice;
  const Function *Kernel = calleeOf(N);
  if (!all_of(Block.Blocks, [&](const Word &W) { return settles(W); }))
    return;
  const auto &[X, Y, Z] = Block.Blocks;
  for (uint64_t Next = 0; Next < X.Bits * Y.Bits * Z.Bits && isRunning();
       ++Next) {
    Block.Index = {
        {{Next % X.Bits}, {Next / X.Bits % Y.Bits}, {Next / X.Bits / Y.Bits}}};
    // A block finds nothing in shared memory.
    for (auto [Kind, Held] : zip(Buffers, Memory))
      if (Kind.IsTransient)
        Held.Cells.clear();
    Block.Carved.clear();
    beginBlock();
    enter({Kernel, Words(Active.size())}, N);
    Frames.pop_back();
  }
}

} // namespace kerf
