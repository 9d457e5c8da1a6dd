#include "passes/checks/handwritten-scan/BlockInterpreter.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Model/Hash.h"
#include <bit>

namespace kerf {

constexpr uint64_t MostCells = uint64_t(1) << 24;

uint64_t sizeOf(Scalar Type) {
  return isNumber(Type) ? llvm::divideCeil(bitWidth(Type), 8) : sizeof(void *);
}

BlockInterpreter::BlockInterpreter(const Analyses &A, const Node &Start,
                                   const CallPath &Path,
                                   const std::map<Id, int64_t> &Samples)
    : A(A), Start(Start), Own(A.P.functionOf(Start)), Path(Path),
      Samples(Samples), Active(1, true) {
  Block.Threads.fill({1});
  // A source that nvcc reads alike on both sides may be parsed for only one.
  if (!Own.has(Function::ForDevice) && Path.empty())
    Block.Sides = hostSideOf(Own) | (Own.Targets & Cpu);
  if (!Own.has(Function::OnlyForDevice) && Path.empty())
    return;
  const Node *Launch =
      !Path.empty() && showsShape(*Path.back()) ? Path.back() : nullptr;
  Block.Threads = shapeAround(Launch, SecondPart);
  Block.Blocks = shapeAround(Launch, FirstPart);
  for (const auto [Axis, Count] : enumerate(Block.Blocks))
    if (Count.IsData || Count.IsSampled || Count.Bits != 1)
      Block.Index[Axis] =
          unset(bufferFor({hashOf("block", Axis), Buffer::Role::BlockIndex}), 0,
                Scalar::UInt32);
  beginBlock();
}

void BlockInterpreter::stop(Status Why, uint32_t For) {
  if (!isRunning())
    return;
  Now = Why == Status::Wants && For == 0 ? Status::Unsupported : Why;
  Wanted = For;
}

bool BlockInterpreter::settles(const Word &Value) {
  if (Value.IsData)
    stop(Status::Wants, Value.Buffer);
  return isRunning();
}

void BlockInterpreter::restore(const State &Earlier) {
  Memory = Earlier;
  Memory.resize(Buffers.size());
  Now = Status::Running;
}

uint32_t BlockInterpreter::bufferFor(const Buffer &Like) {
  const auto [Entry, IsNew] =
      BuffersByKey.try_emplace(Like.Key, Buffers.size() + 1);
  if (IsNew) {
    Buffers.push_back(Like);
    Memory.emplace_back();
  }
  return Entry->second;
}

Word BlockInterpreter::unset(uint32_t Number, uint64_t Index, Scalar Repr) {
  const Buffer From = buffer(Number);
  if (Repr == Scalar::Pointer) {
    // Each thread's copy of a pointer leads to the same array.
    const Id Key = hashOf(From.Key, From.Stride ? 0 : Index, "pointee");
    const auto Sample = Samples.find(Key);
    if (Sample != Samples.end() && Sample->second == 0)
      return {.IsAddress = true};
    return {0, bufferFor({Key, Buffer::Role::Pointee, From.Named, From.Holder}),
            true};
  }
  if (const auto Sample = Samples.find(From.Key); Sample != Samples.end()) {
    const uint64_t Cell = From.Stride ? 0 : Index;
    if (SampledCells.try_emplace(Number, Cell).first->second != Cell ||
        !isInteger(Repr))
      stop(Status::Unsupported);
    return converted(
        {.Bits = static_cast<uint64_t>(Sample->second), .IsSampled = true},
        Scalar::Int64, Repr);
  }
  const Word Random{
      .Bits = hashOf(From.Key, Index), .Buffer = Number, .IsData = true};
  return isFloating(Repr) ? Random : converted(Random, Scalar::UInt64, Repr);
}

Word BlockInterpreter::read(const Word &Address, Scalar Repr) {
  if (!Address.IsAddress || !isRunning() || Repr <= Scalar::Record)
    stop(Status::Unsupported);
  else if (!Address.Buffer || Address.asInteger() < 0)
    stop(Status::Impossible);
  if (!isRunning())
    return {};
  Buffer &In = Buffers[Address.Buffer - 1];
  if (In.Repr != Repr && std::exchange(In.Repr, Repr) != Scalar::None)
    stop(Status::Unsupported);
  if (In.Bytes && Address.Bits >= In.Bytes)
    stop(Status::Impossible);
  const uint64_t Index = Address.Bits / sizeOf(Repr);
  const std::vector<Word> &Cells = Memory[Address.Buffer - 1].Cells;
  return Index < Cells.size() && Cells[Index].IsSet
             ? Cells[Index]
             : unset(Address.Buffer, Index, Repr);
}

void BlockInterpreter::write(const Word &Address, const Word &Value,
                             Scalar Repr) {
  const uint64_t Index = Address.Bits / sizeOf(Repr);
  const bool IsFamiliar = Address.IsAddress && Address.Buffer &&
                          buffer(Address.Buffer).Repr == Repr &&
                          Index < Memory[Address.Buffer - 1].Cells.size();
  if (!IsFamiliar)
    read(Address, Repr);
  if (Index >= MostCells)
    stop(Status::Unsupported);
  if (!isRunning())
    return;
  Contents &To = Memory[Address.Buffer - 1];
  if (Index >= To.Cells.size())
    To.Cells.resize(Index + 1, {.IsSet = false});
  To.Cells[Index] = Value;
  To.IsWritten |= !IsBinding;
}

bool BlockInterpreter::agrees(uint32_t Number, const State &Other) {
  const Contents Nothing;
  const std::vector<Word> &Theirs =
      (Number <= Other.size() ? Other[Number - 1] : Nothing).Cells;
  const Scalar Repr = buffer(Number).Repr;
  const size_t Count = std::max(Theirs.size(), Memory[Number - 1].Cells.size());
  for (size_t Index = 0; Index != Count; ++Index)
    if (read({Index * sizeOf(Repr), Number, true}, Repr) !=
        (Index < Theirs.size() && Theirs[Index].IsSet
             ? Theirs[Index]
             : unset(Number, Index, Repr)))
      return false;
  return isRunning();
}

Words BlockInterpreter::load(const Words &Address, Scalar Repr) {
  return each(Address, Address,
              [&](const Word &At, const Word &) { return read(At, Repr); });
}

void BlockInterpreter::store(const Words &Address, const Words &Value,
                             Scalar Repr) {
  for (const unsigned Thread : Active.set_bits())
    write(wordOf(Address, Thread), wordOf(Value, Thread), Repr);
}

Words BlockInterpreter::field(const Words &Object, Id Field) {
  return each(Object, Object, [&](Word At, const Word &) {
    if (!At.IsAddress || !At.Buffer) {
      stop(Status::Unsupported);
      return At;
    }
    Buffer Part = buffer(At.Buffer);
    Part.Key = hashOf(Part.Key, Field);
    Part.Repr = Scalar::None;
    if (const Variable *Declared = A.P.variable(Field);
        Declared && Declared->Repr == Scalar::Pointer)
      Part.Holder = Declared;
    At.Buffer = bufferFor(Part);
    return At;
  });
}

void BlockInterpreter::copy(const Words &To, const Words &From, TypeId Type) {
  const Word Source = wordOf(From, Active.find_first());
  if (!Source.IsAddress || !Source.Buffer)
    return stop(Status::Unsupported);
  bool IsShape = false;
  for (const ShapePart Part : {FirstPart, SecondPart, ThirdPart})
    if (BuffersByKey.contains(hashOf(buffer(Source.Buffer).Key, Id(Part)))) {
      store(field(To, Part), load(field(From, Part), Scalar::Int64),
            Scalar::Int64);
      IsShape = true;
    }
  const Record *Class = A.P.record(Type);
  if (IsShape || !Class)
    return;
  for (const Variable &Part : Class->Fields) {
    const Words Into = field(To, Part.Symbol);
    if (!isRunning())
      return;
    // An array is not copied, and so cannot be read either.
    if (Part.Length || Part.Repr == Scalar::None)
      Buffers[wordOf(Into, Active.find_first()).Buffer - 1].Repr =
          Scalar::Record;
    else if (Part.Repr == Scalar::Record)
      copy(Into, field(From, Part.Symbol), Part.Type);
    else
      store(Into, load(field(From, Part.Symbol), Part.Repr), Part.Repr);
  }
}

void BlockInterpreter::initialize(const Words &To, const Node &N, Scalar Repr) {
  if (!isRunning() || Active.none())
    return;
  if (N.is(Op::Aggregate)) {
    for (const Node &Part : N.children()) {
      if (!Part.is(Op::Member))
        return stop(Status::Unsupported);
      if (Part.Ref <= ThirdPart)
        store(field(To, Part.Ref), value(Part.child(0)), Scalar::Int64);
      else
        initialize(field(To, Part.Ref), Part.child(0), Part.Repr);
    }
  } else if (Repr != Scalar::Record) {
    store(To, value(N), N.Repr);
  } else if (N.is(Op::Block)) {
    initialize(To, runUpToResult(N), Repr);
  } else if (N.is(Op::Load) && N.Repr == Scalar::Record) {
    copy(To, place(N.child(0)), N.Type);
  } else if ((N.is(Op::Call) && N.Repr == Scalar::Record) ||
             N.is(Op::Construct)) {
    call(N, To);
  } else if (N.is(Op::Closure)) {
    // Its body names the variables themselves, which must stay as they are.
    const bool IsLaunched = N.parent()->is(Op::Temporary) &&
                            N.parent()->parent()->parent()->is(Op::Launch);
    if (!all_of(N.children(), [&](const Node &Taken) {
          return Taken.is(Op::Load) &&
                 (IsLaunched || A.Uses.isSetOnce(Taken.child(0).Ref));
        }))
      stop(Status::Unsupported);
  } else if (N.is(Op::Zero)) {
    if (const Record *Class = A.P.record(N.Type);
        Class && !Class->Fields.empty())
      stop(Status::Unsupported);
  } else {
    // A library's vector of one size.
    store(field(To, FirstPart), value(N), Scalar::Int64);
  }
}

Words BlockInterpreter::addressesIn(uint32_t Number) const {
  const uint64_t Stride = buffer(Number).Stride;
  Words Address(Stride ? Active.size() : 1);
  for (auto [Thread, At] : enumerate(Address))
    At = {Thread * Stride, Number, true};
  return Address;
}

static Id keyOf(const Node &N) { return hashOf(std::bit_cast<uintptr_t>(&N)); }

/// Any field fits a whole number of times.
static uint64_t strideFor(uint64_t Bytes) {
  return llvm::alignTo(std::max<uint64_t>(Bytes, 1), sizeof(int64_t));
}

Words BlockInterpreter::temporary(const Node &N) {
  if (N.detail<kerf::Memory>() != kerf::Memory::Ordinary ||
      !(isOnlyRead(N) || N.parent()->is(Op::AddressOf)))
    stop(Status::Unsupported);
  const Words Address = addressesIn(bufferFor(
      {.Key = keyOf(N), .Stride = strideFor(0), .IsTemporary = true}));
  initialize(Address, N.child(0), N.Repr);
  return Address;
}

Words BlockInterpreter::sharedMemory(const Node &N) {
  const auto Space = N.detail<kerf::Memory>();
  // One with a size takes the next part of the block's, each time that it runs.
  if (Space < kerf::Memory::Shared || !Block.IsLaunched ||
      (N.Size > 1 && !Block.Carved.insert(&N).second))
    stop(Status::Unsupported);
  return addressesIn(bufferFor(
      {.Key = Space == kerf::Memory::Shared ? keyOf(N) : hashOf("dynamic"),
       .IsTransient = true}));
}

Words BlockInterpreter::extent(const Node &N) {
  const std::optional<Word> Base = uniform(N.child(0));
  if (!Base || !Base->Buffer || Base->Bits != 0 || N.Ref != 0 ||
      buffer(Base->Buffer).Is != Buffer::Role::Pointee) {
    stop(Status::Unsupported);
    return {{}};
  }
  return {unset(bufferFor({.Key = hashOf(buffer(Base->Buffer).Key, "extent")}),
                0, N.Repr)};
}

bool BlockInterpreter::isRunningIn(Id Function) const {
  return any_of(Frames, [&](const Frame &Each) {
    return Each.Callee->Symbol == Function;
  });
}

Words BlockInterpreter::variable(Id Symbol, bool IsNew) {
  const Variable *V = A.P.variable(Symbol);
  if (!V) {
    stop(Status::Unsupported);
    return {{}};
  }
  const bool IsShared = V->Space >= kerf::Memory::Shared;
  const bool IsOwned = V->Kind != Storage::Static && !IsShared;
  const auto Owners = A.P.bodies(V->Owner);
  const Function *Owner = Owners.empty() ? nullptr : Owners.front();
  const bool IsOnHost =
      Owner && !isRunningIn(V->Owner) &&
      !(Owner->has(Function::ForDevice) && Own.has(Function::ForDevice));
  // The threads cannot differ in a kernel's parameter that none of them sets.
  const bool IsCommon = Owner && Owner->has(Function::Kernel) &&
                        V->Kind == Storage::Parameter &&
                        A.Uses.isSetOnce(Symbol);
  const uint64_t Bytes =
      V->has(Variable::Reference) ? sizeof(void *) : V->Bytes;
  const uint64_t Stride =
      IsOwned && !IsOnHost && !IsCommon ? strideFor(Bytes) : 0;
  const uint32_t Number = bufferFor(
      {.Key =
           V->Space == kerf::Memory::DynamicShared ? hashOf("dynamic") : Symbol,
       .Named = V,
       .Stride = Stride,
       .Bytes = IsOwned ? 0 : Bytes,
       .IsTransient =
           IsShared ? Block.IsLaunched : IsOwned && isRunningIn(V->Owner)});

  const Words Address = addressesIn(Number);
  if (!std::exchange(Memory[Number - 1].IsBound, true) && !IsNew &&
      !buffer(Number).IsTransient) {
    const SaveAndRestore All(
        Active, llvm::BitVector(IsOnHost ? 1 : Active.size(), true));
    const SaveAndRestore Quietly(IsBinding, true);
    bindFromContext(*V, Address);
  }
  return Address;
}

} // namespace kerf
