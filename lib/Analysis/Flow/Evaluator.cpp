#include "lib/Analysis/Flow/Evaluator.h"
#include "lib/Model/Hash.h"

namespace kerf {

Evaluator::Evaluator(const Program &P) : Memory(P), P(P) {
  for (const Function &F : P.functions()) {
    addStatements(F.body(), F);
    if (P.isCallback(F) ||
        (P.has(RebindsLaunches) && F.has(Function::Kernel)) ||
        F.has(Function::CalledImplicitly) || P.isNamedInDamagedCode(F))
      Memory.EscapedFunctions.push_back(F.Symbol);
    if (F.has(Function::Damaged)) {
      for (const Variable &V : F.Variables)
        Memory.escape(*Memory.variable(V.Symbol));
      Memory.escape(Memory.unnamed(Cell::Origin::Temporary, resultKey(F),
                                   F.Symbol, nullptr));
    }
  }
  IsQueued.resize(Statements.size());
  for (uint32_t Index = 0; Index != Statements.size(); ++Index)
    Memory.Woken.push_back(Index);
  drain();
  // What nothing is seen to call may be called with anything.
  for (const Function &F : P.functions())
    if (!Called.contains(F.Symbol))
      callFromOutside(F);
  drain();

  Memory.IsRecording = true;
  for (uint32_t Index = 0; Index != Statements.size(); ++Index)
    run(Index);
  Memory.IsRecording = false;
}

void Evaluator::finish(function_ref<bool(const Cell &)> IsNeverRead) {
  Memory.admitInitialValues(IsNeverRead);
  drain();
  Memory.Current = Store::NoStatement;
}

void Evaluator::addStatements(const Node &N, const Function &F) {
  if (N.Kind > Op::Switch)
    Statements.push_back({&N, &F});
  else
    for (const Node &Child : N.children())
      addStatements(Child, F);
}

void Evaluator::run(uint32_t Index) {
  Memory.Current = Index;
  In = Statements[Index].In;
  value(*Statements[Index].Root);
}

void Evaluator::drain() {
  std::deque<uint32_t> Queue;
  while (true) {
    while (!Memory.EscapedFunctions.empty())
      for (const Id Symbol : std::exchange(Memory.EscapedFunctions, {}))
        for (const Function *F : P.bodies(Symbol)) {
          CalledUnseen.insert(F->Symbol);
          callFromOutside(*F);
        }
    for (const uint32_t Index : Memory.Woken)
      if (!IsQueued[Index]) {
        IsQueued[Index] = true;
        Queue.push_back(Index);
      }
    Memory.Woken.clear();
    if (Queue.empty())
      return;
    const uint32_t Next = Queue.front();
    Queue.pop_front();
    IsQueued[Next] = false;
    run(Next);
  }
}

void Evaluator::callFromOutside(const Function &F) {
  for (const Id Parameter : F.Parameters)
    Memory.fill(*Memory.variable(Parameter), /*WithZero=*/false,
                {.At = &F.body()});
  // The caller may keep an address that it is handed.
  const bool IsExported =
      F.has(Function::External) && !F.has(Function::Inline) &&
      any_of(F.Jobs,
             [&](unsigned Job) { return !P.unit(Job).OpenBecause.empty(); });
  if (IsExported || CalledUnseen.contains(F.Symbol))
    Memory.escape(Memory.unnamed(Cell::Origin::Temporary, resultKey(F),
                                 F.Symbol, nullptr));
}

Id Evaluator::resultKey(const Function &F) {
  return hashOf(F.Symbol, "result");
}

Id Evaluator::codeKey(Id Function) { return hashOf(Function, "address"); }

Value Evaluator::query(const Node &N) {
  In = &P.functionOf(N);
  return N.isPlace() ? place(N) : value(N);
}

Cell &Evaluator::temporary(const Node &N, Cell::Origin Kind, const Node *Like) {
  const Id Key = hashOf(In->Symbol, &N - &In->body(), N.Type);
  return Memory.unnamed(Kind, Key, In->Symbol, Like);
}

Value Evaluator::accessed(const Value &Address, const Node &As) {
  Value Result{.Varies = Address.Varies};
  for (Cell *Target : Address.Targets) {
    Cell *Found = Memory.accessedAs(*Target, As.Type, As.Repr);
    Result.join(Found ? Value::addressOf(*Found) : Value::unknown());
  }
  return Result;
}

Value Evaluator::fieldsOf(const Value &Objects, Id Field) {
  Value Result{.Varies = Objects.Varies};
  for (Cell *Object : Objects.Targets) {
    Cell *Found = Memory.field(*Object, Field);
    Result.join(Found ? Value::addressOf(*Found) : Value::unknown());
  }
  return Result;
}

/// A pointer that moves off a field may land on any other.
void Evaluator::offset(const Value &Pointer) {
  for (Cell *Target : Pointer.Targets)
    if (Target->Parent && Target->Declared->Length == 0 &&
        !Target->Declared->has(Variable::Base))
      Memory.escape(Target->root());
}

Value Evaluator::element(const Node &N) {
  const Value Pointer = value(N.child(0));
  for (const Node &Index : drop_begin(N.children())) {
    value(Index);
    if (!Index.is(Op::Constant) || Index.Ref != 0)
      offset(Pointer);
  }
  // Where only the address is wanted, the type may be incomplete or unknown.
  return N.Type ? accessed(Pointer, N) : Pointer;
}

Value Evaluator::place(const Node &N) {
  switch (N.Kind) {
  case Op::Variable: {
    Cell *Found = Memory.variable(N.Ref);
    return Found ? Value::addressOf(*Found) : Value::unknown();
  }
  case Op::Field:
    return fieldsOf(place(N.child(0)), N.Ref);
  case Op::Temporary: {
    const bool OnHeap = N.detail<kerf::Memory>() == kerf::Memory::Device;
    const Value Address = Value::addressOf(temporary(
        N, OnHeap ? Cell::Origin::Heap : Cell::Origin::Temporary, &N));
    initialize(Address, N.child(0), {.At = &N});
    return Address;
  }
  default:
    return element(N);
  }
}

Value Evaluator::load(const Node &N) {
  const Value Address = place(N.child(0));
  Value Result{.Varies = Address.Varies || N.has(Node::Volatile)};
  for (Cell *Target : Address.Targets)
    Result.join(Memory.load(*Target, N));
  return Result;
}

Value Evaluator::unary(const Node &N) {
  Value Operand = value(N.child(0));
  if (N.Repr == Scalar::Pointer)
    return Operand;
  if (!Operand.Constant)
    return {.Varies = !Operand.isEmpty() || !isNumber(N.child(0).Repr)};
  return Value::of(N.is(Op::Unary) ? apply(N.op(), *Operand.Constant, N.Repr)
                                   : convert(*Operand.Constant, N.Repr));
}

Value Evaluator::binary(const Node &N) {
  Value Left = value(N.child(0));
  const Value Right = value(N.child(1));
  if (N.Repr == Scalar::Pointer) {
    offset(Left);
    return Left;
  }
  if (Left.Varies || Right.Varies || !isNumber(N.child(0).Repr) ||
      !isNumber(N.child(1).Repr))
    return Value::unknown();
  if (!Left.Constant || !Right.Constant)
    return {};
  return Value::of(apply(N.op(), *Left.Constant, *Right.Constant, N.Repr));
}

Value Evaluator::select(const Node &N) {
  const Value Condition = value(N.child(0));
  Value Then = value(N.child(1));
  const Value Else = value(N.child(2));
  if (Condition.Constant && isNumber(N.Repr))
    return Condition.Constant->isZero() ? Else : Then;
  if (Condition.isEmpty() && isNumber(N.Repr))
    return {};
  Then.join(Else);
  return Then;
}

void Evaluator::storeAll(const Value &To, const Value &V, Write How) {
  How.IsCertain &= !To.Varies && To.Targets.size() == 1;
  if (To.Varies)
    Memory.escapeTargets(V);
  for (Cell *Target : To.Targets)
    Memory.store(*Target, V, How);
}

void Evaluator::copyAll(const Value &To, const Value &From, Write How) {
  How.IsCertain &= !To.Varies && To.Targets.size() == 1;
  for (Cell *Source : From.Targets) {
    if (To.Varies)
      Memory.expose(*Source, *How.At);
    for (Cell *Target : To.Targets)
      Memory.copy(*Target, *Source, How);
  }
  if (From.Varies)
    for (Cell *Target : To.Targets)
      Memory.fill(*Target, /*WithZero=*/false, How);
}

void Evaluator::initializeRecord(const Value &To, const Node &N, Write How) {
  switch (N.Kind) {
  case Op::Load:
    return copyAll(To, place(N.child(0)), How);
  case Op::Call:
    return copyAll(To, invoke(N), How);
  case Op::Construct:
    invoke(N, To);
    return;
  case Op::Convert:
  case Op::Select:
  case Op::Block:
    for (const Node &Child : N.children())
      if (N.is(Op::Select) ? &Child != &N.child(0) : &Child == &N.lastChild())
        initialize(To, Child, How);
      else
        value(Child);
    return;
  case Op::Assign:
    assign(N);
    return copyAll(To, place(N.child(0)), How);
  case Op::Closure:
    value(N);
    return;
  default:
    // A library's result may hold the addresses that it was given.
    Memory.escapeTargets(value(N));
    copyAll(To, Value::unknown(), How);
  }
}

Value Evaluator::initialize(const Value &To, const Node &N, Write How) {
  if (N.is(Op::Aggregate)) {
    for (const Node &Part : N.children()) {
      if (!Part.is(Op::Member)) {
        initialize(To, Part, How);
        continue;
      }
      Write OfMember = How;
      OfMember.At = &Part;
      initialize(fieldsOf(To, Part.Ref), Part.child(0), OfMember);
    }
    return {};
  }
  if (N.is(Op::Zero) && !isNumber(N.Repr)) {
    for (Cell *Target : To.Targets)
      Memory.fill(*Target, /*WithZero=*/true, How);
    return {};
  }
  if (N.Repr == Scalar::Record || N.is(Op::Construct)) {
    initializeRecord(To, N, How);
    return {};
  }
  Value V = value(N);
  How.Stored = &N;
  // What kerf takes for a record, a library may make from a scalar.
  if (any_of(To.Targets,
             [](const Cell *C) { return C->Repr == Scalar::Record; })) {
    Memory.escapeTargets(V);
    copyAll(To, Value::unknown(), How);
  } else {
    storeAll(To, V, How);
  }
  return V;
}

Value Evaluator::assign(const Node &N) {
  const Value To = place(N.child(0));
  const Node &Assigned = N.child(1);
  const Write How{
      .At = &N, .IsInitial = N.has(Node::Initializes), .IsCertain = true};
  if (N.is(Op::Update)) {
    value(Assigned);
    Value Old{.Varies = To.Varies || N.Repr != Scalar::Pointer};
    for (Cell *Target : To.Targets)
      Old.join(Memory.load(*Target, N));
    offset(Old);
    storeAll(To, Old, {.At = &N});
    return Old;
  }
  if (How.IsInitial || Assigned.Repr != Scalar::Record || Assigned.is(Op::Load))
    return initialize(To, Assigned, How);
  // The new object is complete before it is assigned.
  const Value Made =
      Value::addressOf(temporary(N, Cell::Origin::Temporary, &Assigned));
  initialize(Made, Assigned, {.At = &N});
  copyAll(To, Made, How);
  return {};
}

/// Whether \p Bytes at the address of \p C cover it exactly. If they may run
/// into the next field, nothing more is known of the object.
bool Evaluator::staysWithin(Cell &C, const Node &Bytes) {
  const uint64_t Size = C.Declared ? C.Declared->Bytes : 0;
  const bool IsKnown = Bytes.is(Op::Constant);
  if (C.Parent && (IsKnown ? Bytes.Ref > Size : C.Declared->Length == 0))
    Memory.escape(C.root());
  return IsKnown && Bytes.Ref == Size;
}

void Evaluator::copyBytes(const Node &N) {
  const Value To = value(N.child(0)), From = value(N.child(1));
  bool IsWhole = false;
  if (const Node *Bytes = N.count()) {
    value(*Bytes);
    for (Cell *Target : To.Targets)
      IsWhole = staysWithin(*Target, *Bytes);
  }
  copyAll(To, From, {.At = &N, .IsCertain = IsWhole});
}

void Evaluator::fillBytes(const Node &N) {
  const Value To = value(N.child(0));
  const Node &Filler = N.child(1);
  Memory.escapeTargets(value(Filler));
  const Node *Count = N.count();
  if (Count)
    value(*Count);
  for (Cell *Target : To.Targets) {
    if (Count && N.has(Node::InBytes))
      staysWithin(*Target, *Count);
    else
      offset(To);
    Memory.fill(*Target, Filler.is(Op::Constant) && Filler.Ref == 0,
                {.At = &N});
  }
}

Value Evaluator::value(const Node &N) {
  if (N.is(Op::Construct) || N.is(Op::Aggregate) ||
      (N.Repr == Scalar::Record && (N.is(Op::Load) || N.is(Op::Select)))) {
    // An object by value that goes to unseen code, or nowhere.
    initialize(Value::unknown(), N, {.At = &N});
    return Value::unknown();
  }
  switch (N.Kind) {
  case Op::Constant:
    return Value::of(Number::of(N));
  case Op::Zero:
    return isNumber(N.Repr) ? Value::of(Number{N.Repr, 0}) : Value();
  case Op::Load:
    return load(N);
  case Op::AddressOf:
  case Op::Decay:
    return place(N.child(0));
  case Op::FunctionAddress:
    return Value::addressOf(
        Memory.unnamed(Cell::Origin::Function, codeKey(N.Ref), N.Ref, nullptr));
  case Op::Unary:
  case Op::Convert:
  case Op::Expect:
  case Op::Wrap:
    return unary(N);
  case Op::Binary:
    return binary(N);
  case Op::Select:
    return select(N);
  case Op::Assign:
  case Op::Update:
    return assign(N);
  case Op::Declare:
    if (Cell *Declared = Memory.variable(N.Ref); Declared && N.Size > 1)
      initialize(Value::addressOf(*Declared), N.child(0),
                 {.At = &N, .IsInitial = true});
    return {};
  case Op::Return:
    if (const Node *Result = N.findChild(0))
      initialize(
          Value::addressOf(Memory.unnamed(Cell::Origin::Temporary,
                                          resultKey(*In), In->Symbol, Result)),
          *Result, {.At = &N});
    return {};
  case Op::Call:
  case Op::Launch: {
    const Value Results = invoke(N);
    Value Result{.Varies = Results.Varies};
    for (Cell *Returned : Results.Targets)
      if (N.Repr == Scalar::Record)
        Memory.expose(*Returned, N);
      else
        Result.join(Memory.load(*Returned, N));
    return Result;
  }
  case Op::Opaque:
  case Op::Atomic:
    return opaque(N);
  case Op::Copy:
  case Op::Fill: {
    N.is(Op::Copy) ? copyBytes(N) : fillBytes(N);
    if (const Node *Queue = N.stream())
      value(*Queue);
    // The C library hands the address back.
    Value Result = Value::unknown();
    if (N.Repr == Scalar::Pointer && !N.parent()->is(Op::Block))
      Result.join(value(N.child(0)));
    return Result;
  }
  default:
    break;
  }
  if (N.isPlace())
    return place(N);
  Value Last;
  for (const Node &Child : N.children())
    // A lambda's body names what it captures, so the copy goes nowhere.
    if (N.is(Op::Closure) && Child.is(Op::Load))
      readCaptured(Child);
    else
      Last = value(Child);
  if (N.is(Op::Allocate)) {
    Cell &Buffer = temporary(N, Cell::Origin::Heap, nullptr);
    if (!N.has(Node::InBytes))
      Memory.escape(Buffer);
    return Value::addressOf(Buffer);
  }
  return N.is(Op::Block) && N.Size > 1 ? Last : Value::unknown();
}

void Evaluator::readCaptured(const Node &Load) {
  if (Cell *Captured = Memory.variable(Load.child(0).Ref))
    Memory.readWhole(*Captured, Load);
}

} // namespace kerf
