#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Model/Hash.h"

namespace kerf {

using Owner = Object::Owner;

bool Object::overlaps(const Object &Other) const {
  auto IsWithin = [](const Object *Inner, const Object *Outer) {
    while (Inner && Inner != Outer)
      Inner = Inner->Parent;
    return Inner != nullptr;
  };
  return IsWithin(this, &Other) || IsWithin(&Other, this);
}

const Variable *Object::named() const { return Declared ? Declared : Holder; }

const Variable *variableOf(const Object &O) {
  const Unknown *Pointer = O.Address ? O.Address->bare() : nullptr;
  const Variable *Held =
      Pointer && Pointer->Made.From ? variableOf(*Pointer->Made.From) : nullptr;
  return Held && !Held->Name.empty() ? Held : O.named();
}

bool isWithin(const Iteration *Inner, const Iteration *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Outer;
  return Inner == Outer;
}

Tracer::Tracer(const Analyses &A, const Function &Root, Target RunsOn,
               bool IsKernel, const Node *Launch)
    : A(A), RunsOn(RunsOn), Launched(IsKernel) {
  // What a launch hands a kernel by reference is that kernel's own copy.
  for (const Id Symbol : Root.Parameters) {
    const Variable &Parameter = *A.P.variable(Symbol);
    const bool IsThis =
        Root.has(Function::Method) && Symbol == Root.Parameters[0];
    if (IsKernel && (IsThis || Parameter.has(Variable::Reference)))
      set(variable(Symbol),
          {.Target = &object(hashOf(Symbol, "referent"),
                             {.Belongs = Owner::Thread,
                              .Holder = IsThis ? nullptr : &Parameter})});
  }
  if (IsKernel)
    Here.In = &beginRun(Launch, Root);
  if (Launch)
    bindIndices(Root, *Launch);
  Result.IsComplete =
      !Root.has(Function::Unstructured) && !Root.has(Function::Damaged);
  Frames.push_back({&Root, &object(hashOf("result"), {}), true, 0});
  value(Root.body(), /*IsUsed=*/false);
}

Linear Tracer::valueAt(const Sweep &S, const Variable &V) {
  const SaveAndRestore Quiet(IsMuted, true);
  Now = S.AtEntry;
  const Node Like{.Repr = Scalar::Int64, .Type = V.Type};
  Symbolic Address{.Target = &variable(V.Symbol)};
  if (V.has(Variable::Reference))
    Address = contentsOf(Now, *Address.Target, Scalar::Pointer);
  return wrapped(load(Address, Like).Value, V.Repr);
}

Linear Tracer::fresh(Traits Is, Origin Made) {
  Is.Since = ++Clock;
  const auto Serial = static_cast<unsigned>(Unknowns.size());
  return Linear::of(
      Unknowns.emplace_back(Unknown{Serial, Is, std::move(Made)}));
}

Linear Tracer::named(uint64_t Key, Traits Is, Origin Made) {
  const Unknown *&Known = UnknownsByKey[Key];
  if (!Known) {
    const auto Serial = static_cast<unsigned>(Unknowns.size());
    Known = &Unknowns.emplace_back(Unknown{Serial, Is, std::move(Made)});
  }
  return Linear::of(*Known);
}

Symbolic Tracer::asValueOf(const Linear &Identity, Scalar Repr) {
  if (Repr != Scalar::Pointer)
    return {Identity};
  return {.Target = &object(hashOf(Identity.hash(), "pointee"),
                            {.Address = Identity, .Is = traitsOf(Identity)})};
}

Symbolic Tracer::anything(const Node &N) {
  return asValueOf(fresh({.VariesByThread = Launched != 0}), N.Repr);
}

Object &Tracer::object(uint64_t Key, const Object &Like) {
  Object *&Known = ObjectsByKey[Key];
  if (!Known) {
    Known = &Objects.emplace_back(Like);
    Known->Serial = Objects.size() - 1;
    DeclaredAt.push_back(0);
  }
  return *Known;
}

static std::optional<Linear> lengthOf(const Variable *V) {
  if (!V || V->Length == 0 || V->Length == Variable::UnknownLength)
    return std::nullopt;
  return Linear::of(V->Length);
}

static std::optional<Linear> bytesOf(const Variable *V) {
  return V && V->Bytes ? std::optional(Linear::of(V->Bytes)) : std::nullopt;
}

Object &Tracer::variable(Id Symbol) {
  const Variable *V = A.P.variable(Symbol);
  Owner Belongs = Owner::World;
  if (V && V->Space >= Memory::Shared)
    Belongs = Owner::Block;
  else if (V && V->Kind != Storage::Static && !V->has(Variable::Unstable))
    Belongs = Owner::Thread;
  // All names of the dynamic shared memory begin at the same address.
  const bool IsDynamic = V && V->Space == Memory::DynamicShared;
  return object(IsDynamic ? hashOf("dynamic") : Symbol, {.Belongs = Belongs,
                                                         .Declared = V,
                                                         .Extent = lengthOf(V),
                                                         .Bytes = bytesOf(V)});
}

static bool isBase(const Object &O) {
  return O.Parent && O.Declared && O.Declared->has(Variable::Base) &&
         O.Declared->Repr == Scalar::Record;
}

Object &Tracer::field(Object &Of, Id Field) {
  const Variable *V = A.P.variable(Field);
  // A cast has led from a base class down to the object around it.
  if (V && isBase(Of) && V->Owner != Of.Declared->Type)
    return field(*Of.Parent, Field);
  const size_t Known = Objects.size();
  Object &Part = object(hashOf(Of.Serial, Field), {.Belongs = Of.Belongs,
                                                   .Parent = &Of,
                                                   .Declared = V,
                                                   .Extent = lengthOf(V),
                                                   .Bytes = bytesOf(V),
                                                   .Part = Field,
                                                   .Is = Of.Is,
                                                   .Escaped = Of.Escaped});
  if (Objects.size() != Known)
    Of.Fields.push_back(&Part);
  return Part;
}

Object &Tracer::temporary(const Node &N) {
  uint64_t Key = hashOf(reinterpret_cast<uintptr_t>(&N), "temporary");
  // An object on the heap outlives the call that makes it.
  if (N.is(Op::Temporary) && N.detail<Memory>() == Memory::Device)
    for (const Node *Call : Calls)
      Key = hashOf(Key, reinterpret_cast<uintptr_t>(Call));
  Object &Made = object(Key, {.Belongs = Owner::Thread});
  DeclaredAt[Made.Serial] = ++Clock;
  return Made;
}

/// The value of a thread's scalar; for all else, a stamp of the contents. What
/// was never set itself derives from the last change of the object around it.
Symbolic Tracer::contentsOf(const TraceState &In, const Object &O,
                            Scalar Repr) {
  if (const Content *Held = In.find(O.Serial))
    return Repr == Scalar::Pointer && !Held->Target
               ? asValueOf(Held->Value, Repr)
               : Symbolic(*Held);
  const Linear Outer =
      O.Parent ? contentsOf(In, *O.Parent, Scalar::Record).Value : Linear();
  // A part of a copy is that part of the original.
  const Unknown *Source = Outer.bare();
  Origin Made{.Is = Origin::Input, .From = &O};
  if (O.Parent && !(Source && Source->is(Origin::Input)))
    Made = {.Is = Origin::Operation, .Operands = {Outer}, .From = &O};
  return asValueOf(
      named(hashOf(O.Serial, Outer.hash()), traitsOf(Outer), std::move(Made)),
      Repr);
}

/// False if it is out of scope there, or not yet initialised: what an earlier
/// trip or call left in a variable is not its value.
bool Tracer::isDefined(const TraceState &In, const Object &O) const {
  const Object &Whole = O.whole();
  const unsigned Declared = DeclaredAt[Whole.Serial];
  for (const Object *Part = &O; Part; Part = Part->Parent)
    if (const Content *Held = In.find(Part->Serial);
        Held && (Held->Since >= Declared || Whole.IsCapturedByCopy))
      return true;
  return !Declared;
}

void Tracer::set(Object &O, const Symbolic &Value) {
  if (Changing)
    Changing->push_back(O.Serial);
  Now.set(O.Serial, Contents.emplace_back(Content{Value, Clock}));
}

Event *Tracer::note(Action Does, const Symbolic &Address, const Node &At) {
  if (!isRecording())
    return nullptr;
  const unsigned Declared = DeclaredAt[Address.Target->whole().Serial];
  Event &Added = Result.Events.emplace_back(Event{
      Does, Address.Target, {}, &At, Now.Path, Declared, Here, Address.Offset});
  if (Address.IsElement)
    Added.Index = Address.Value;
  Added.Indexed = Address.Indexed;
  return &Added;
}

/// The same for an access of one object of the type of \p At.
Event *Tracer::noteAccess(Action Does, const Symbolic &Address,
                          const Node &At) {
  Event *Added = note(Does, Address, At);
  if (!Added || At.is(Op::Atomic) || At.is(Op::Aggregate))
    return Added;
  if (isNumber(At.Repr))
    Added->Size = Linear::of(llvm::divideCeil(bitWidth(At.Repr), 8));
  else if (const Record *Class = A.P.record(At.Type);
           Class && Class->Bytes && At.Repr == Scalar::Record)
    Added->Size = Linear::of(Class->Bytes);
  return Added;
}

void Tracer::noteOperand(const Node &Of, const Linear &Value) {
  if (isRecording() && !Value.isConstant())
    Result.Operands.push_back({&Of, Value, Here});
}

void Tracer::noteOther(const Node &At, unsigned Scope, Action Does) {
  if (isRecording())
    Result.Events.push_back({.Does = Does,
                             .At = &At,
                             .Path = Now.Path,
                             .Scope = Scope,
                             .Where = Here});
}

Symbolic Tracer::load(const Symbolic &Address, const Node &At) {
  const Object &O = *Address.Target;
  const bool IsOwnScalar = O.Belongs == Owner::Thread && !Address.IsElement;
  if (!IsOwnScalar || O.Extent)
    noteAccess(Action::Read, Address, At);
  Origin Made;
  if (!IsOwnScalar) {
    Made = {.Is = Origin::Loaded,
            .At = &At,
            .Operands = {Address.Offset},
            .From = &O};
    if (O.whole().Address)
      Made.Tests.push_back(*O.whole().Address);
    if (O.Belongs == Owner::Thread)
      Made.Tests.push_back(contentsOf(Now, O, Scalar::None).Value);
  }
  if (O.Escaped || At.has(Node::Volatile) || Address.IsInside)
    return asValueOf(
        fresh({.VariesByThread = Launched != 0, .IsData = !IsOwnScalar},
              std::move(Made)),
        At.Repr);
  if (IsOwnScalar) {
    const Symbolic Held = contentsOf(Now, O, At.Repr);
    const Unknown *Source = Held.Target && Held.Target->Address
                                ? Held.Target->Address->bare()
                                : Held.Value.bare();
    if (Source && Source->is(Origin::Input) && !Source->Made.At &&
        At.is(Op::Load))
      Unknowns[Source->Serial].Made.At = &At;
    return Held;
  }

  // Two reads agree if nothing that may be this memory changed between them.
  Linear Stamp = contentsOf(Now, O, Scalar::None).Value;
  if (O.Belongs == Owner::World)
    for (const uint64_t Kind : {uint64_t(At.Type), uint64_t(0)})
      Stamp =
          Stamp +
          contentsOf(Now, object(hashOf("any", Kind), {}), Scalar::None).Value;
  if (O.Belongs == Owner::World && Address.IsElement)
    Stamp =
        Stamp +
        contentsOf(Now, object(hashOf("any element"), {}), Scalar::None).Value;
  Traits Is = traitsOf(Stamp);
  Is.add(traitsOf(Address.Value));
  Is.add(O.Is);
  Is.IsData = true;
  Is.IsGeometry = false;
  return asValueOf(
      named(hashOf(O.Serial, Stamp.hash(), Address.Value.hash(), At.Type), Is,
            std::move(Made)),
      At.Repr);
}

void Tracer::clobber(Object &O) {
  set(O, {fresh({.VariesByThread = Launched != 0})});
  for (Object *Part : O.Fields)
    clobber(*Part);
}

void Tracer::store(const Symbolic &Address, const Symbolic &Value,
                   const Node &At, Action Does) {
  Object &O = *Address.Target;
  // A bit-field keeps only some of the value, in only some of its bytes.
  if (Address.IsBitField) {
    note(Does, Address, At);
    return clobber(O);
  }
  if (Event *Added = noteAccess(Does, Address, At); Added && !Value.Target)
    Added->Stored = Value.Value;
  // The lambda keeps the old value, under the same name.
  if (O.IsCapturedByCopy)
    escape(Address, At);
  if (O.Belongs == Owner::Thread && !Address.IsElement && !O.Escaped) {
    if (Value.Target && !Value.Target->named())
      Value.Target->Holder =
          O.Part == FirstPart ? O.whole().Declared : O.Declared;
    return set(O, Value);
  }
  escape(Value, At);
  clobber(O);
  const bool IsTyped = At.Repr != Scalar::Record && At.Repr != Scalar::None &&
                       bitWidth(At.Repr) != 8 && !At.is(Op::Copy) &&
                       !At.is(Op::Fill);
  if (O.Belongs == Owner::World)
    clobber(object(hashOf("any", IsTyped ? At.Type : 0), {}));
}

void Tracer::copy(const Symbolic &To, const Symbolic &From, const Node &At) {
  Object &Target = *To.Target, &Source = *From.Target;
  const bool IsOwn = Target.Belongs == Owner::Thread && !To.IsElement &&
                     Source.Belongs == Owner::Thread && !From.IsElement &&
                     !Source.Escaped && !Target.Escaped;
  if (!IsOwn) {
    lend(From, At);
    store(To, load(From, At), At);
    for (Object *Part : Target.Fields)
      clobber(*Part);
    return;
  }
  note(Action::Read, From, At);
  store(To, contentsOf(Now, Source, Scalar::Record), At);
  const Record *Class = A.P.record(At.Type);
  if (!Class)
    for (Object *Part : Target.Fields)
      clobber(*Part);
  for (const ShapePart Part : {FirstPart, SecondPart, ThirdPart})
    if (any_of(Source.Fields,
               [&](const Object *Each) { return Each->Part == Part; }))
      set(field(Target, Part),
          contentsOf(Now, field(Source, Part), Scalar::None));
  if (!Class)
    return;
  for (const Variable &Field : Class->Fields) {
    const Node Like{.Repr = Field.Repr, .Type = Field.Type, .Text = At.Text};
    Object &Into = field(Target, Field.Symbol);
    Object &Part = field(Source, Field.Symbol);
    if (Field.Repr == Scalar::Record && Field.Length == 0) {
      const SaveAndRestore Quiet(IsMuted, true);
      copy({.Target = &Into}, {.Target = &Part}, Like);
    } else {
      set(Into, contentsOf(Now, Part, Field.Repr));
    }
  }
}

/// The ShapeParts that stand for what a library's class holds, where \p O may
/// be a base of that class.
static SmallVector<Object *, 2> partsBeside(const Object &O) {
  if (!O.Parent || O.Part <= ThirdPart)
    return {};
  return filter_to_vector<2>(O.Parent->Fields, [](const Object *Each) {
    return Each->Part <= ThirdPart;
  });
}

/// Unseen code reads the object, and may keep the addresses that it holds.
void Tracer::lend(const Symbolic &Value, const Node &At) {
  if (!Value.Target)
    return;
  if (const Content *Held = Now.find(Value.Target->Serial))
    escape(*Held, At);
  for (Object *Part : Value.Target->Fields)
    lend({.Target = Part}, At);
  for (Object *Part : partsBeside(*Value.Target))
    lend({.Target = Part}, At);
}

void Tracer::escape(const Symbolic &Value, const Node &At) {
  Object *O = Value.Target;
  if (O && (O->Belongs == Owner::World || O->Escaped))
    note(Action::Read, {.Target = O}, At);
  if (!O || O->Belongs == Owner::World || std::exchange(O->Escaped, true))
    return;
  // This holds for the whole trace, even if it is found on a trial run.
  Result.Events.push_back({Action::Escape, O, {}, &At, Now.Path, 0, Here});
  if (O->MadeAt && O->MadeAt->is(Op::Closure))
    escapeCaptures(*O->MadeAt, At);
  if (const Content *Held = Now.find(O->Serial))
    escape(*Held, At);
  for (Object *Part : O->Fields)
    escape({.Target = Part}, At);
  if (isBase(*O) || !partsBeside(*O).empty())
    escape({.Target = O->Parent}, At);
}

/// Unseen code may run the lambda, whose body names what it captures.
void Tracer::escapeCaptures(const Node &Closure, const Node &At) {
  for (const Function *Body : A.Uses.bodiesOf(Closure))
    for (const Node &N : Body->Nodes) {
      if (N.is(Op::Closure))
        escapeCaptures(N, At);
      const Variable *V = N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
      if (V && V->Owner != Body->Symbol &&
          !(isNumber(V->Repr) && V->Length == 0 && A.Uses.isSetOnce(V->Symbol)))
        escape({.Target = &variable(N.Ref)}, At);
    }
}

/// The path on from \p Base, which some may have left by a jump.
const Fact *Tracer::afterExits(const Fact *Base) {
  std::optional<Fact> Rest;
  auto Consider = [&](const Exits &All) {
    for (const TraceState &Exit : All) {
      if (!extends(Exit.Path, Base))
        continue;
      if (!Rest)
        Rest = {.Previous = Base};
      for (const Fact *F = Exit.Path; F != Base; F = F->Previous)
        Rest->VariesByThread |= F->VariesByThread;
    }
  };
  Consider(Frames.back().Returns);
  for (const Breakable &Outer : Breakables)
    Consider(Outer.Leaving);
  return Rest ? &Facts.emplace_back(*Rest) : Base;
}

/// After a barrier, all threads of a block see the same memory.
void Tracer::synchronize() {
  for (const auto [Serial, Held] : enumerate(Now.Contents))
    if (Held && Objects[Serial].Belongs != Owner::Thread &&
        traitsOf(Held->Value).VariesByThread)
      set(Objects[Serial], {fresh({})});
}

Symbolic Tracer::mergeValues(ArrayRef<std::pair<Symbolic, const Fact *>> Each,
                             const Fact *Base, const Node &At) {
  const Symbolic &First = Each.front().first;
  if (all_of(Each, [&](const auto &One) { return One.first == First; }))
    return First;
  Traits Is;
  Origin Made{.Is = Origin::Merged}, OfOffset = Made;
  bool IsOneTarget = true;
  SmallPtrSet<const Fact *, 8> Passed;
  for (const auto &[Value, Path] : Each) {
    Is.add(traitsOf(Value.Value));
    Made.Operands.push_back(Value.Value);
    OfOffset.Operands.push_back(Value.Offset);
    for (const Fact *F = Path; F && F != Base; F = F->Previous) {
      Is.VariesByThread |= F->VariesByThread;
      if (F->Test
              ? Passed.insert(F).second && !is_contained(Made.Tests, *F->Test)
              : F->VariesByThread)
        Made.Tests.push_back(F->Test ? *F->Test
                                     : fresh({.VariesByThread = true}));
    }
    IsOneTarget &= Value.Target == First.Target && !Value.IsInside;
  }
  OfOffset.Tests = Made.Tests;
  const Linear Offset =
      First.Target ? fresh(Is, std::move(OfOffset)) : Linear();
  const Linear Merged = fresh(Is, IsOneTarget ? std::move(Made) : Origin());
  if (!IsOneTarget) {
    for (const auto &One : Each)
      escape(One.first, At);
    return {Merged};
  }
  // This is what finds a minimum, however it is written.
  for (const auto &[Limit, Unused] : Each)
    if (all_of(Each, [&](const auto &One) {
          return isAtMost(One.first.Value, Limit.Value, One.second);
        }))
      Unknowns.back().Limits.push_back(Limit.Value);
  return {.Value = Merged,
          .Target = First.Target,
          .IsElement = First.Target != nullptr,
          .Offset = Offset,
          .Indexed = First.Indexed};
}

void Tracer::merge(Exits States, const Fact *Base, const Node &At) {
  llvm::erase_if(States, [](const TraceState &S) { return !S.IsReachable; });
  if (States.size() <= 1) {
    if (States.empty())
      Now.IsReachable = false;
    else
      Now = std::move(States.front());
    return;
  }
  TraceState Merged{.Path = afterExits(Base)};
  for (const TraceState &S : States) {
    Effort += S.NumSet;
    for (const auto [Serial, Held] : enumerate(S.Contents)) {
      if (!Held || Merged.find(Serial))
        continue;
      const Object &O = Objects[Serial];
      // Most contents are untouched since the paths parted.
      if (Held->Since >= DeclaredAt[O.whole().Serial] &&
          all_of(States, [&](const TraceState &Other) {
            return Other.find(Serial) == Held;
          })) {
        Merged.set(Serial, *Held);
        continue;
      }
      if (!isDefined(S, O))
        continue;
      SmallVector<std::pair<Symbolic, const Fact *>, 2> Each;
      for (const TraceState &Other : States)
        if (isDefined(Other, O))
          Each.emplace_back(
              contentsOf(Other, O,
                         Held->Target ? Scalar::Pointer : Scalar::None),
              Other.Path);
      Merged.set(Serial, Contents.emplace_back(
                             Content{mergeValues(Each, Base, At), Clock}));
    }
  }
  Now = std::move(Merged);
}

} // namespace kerf
