#include "lib/Analysis/Flow/Store.h"
#include "lib/Model/Hash.h"

namespace kerf {

// These bound how often a cell can change, which keeps the analysis linear.
constexpr size_t MostTargets = 32;
constexpr unsigned DeepestField = 8;

bool Value::join(const Value &Other) {
  const size_t Known = Targets.size();
  for (Cell *Target : Other.Targets)
    if (!is_contained(Targets, Target))
      Targets.push_back(Target);
  bool Changed = Targets.size() != Known;
  if (Varies)
    return Changed;
  if (Other.Varies ||
      (Constant && Other.Constant && Constant != Other.Constant)) {
    Constant.reset();
    Changed = Varies = true;
  } else if (Other.Constant && !Constant) {
    Constant = Other.Constant;
    Changed = true;
  }
  return Changed;
}

Cell &Store::create(Cell C) {
  Cell &Made = Cells.emplace_back(std::move(C));
  ByKey[Made.Key] = &Made;
  if (const Variable *V = Made.Declared) {
    Made.Type = V->Type;
    Made.Repr = V->Repr;
    Made.IsMany |= V->Length > 1;
    if (V->has(Variable::Unstable) || V->has(Variable::Undefined) ||
        P.isNamedInDamagedCode(*V) ||
        (P.isNamedByLibrary(*V) && !V->has(Variable::Const)))
      escape(Made);
  }
  return Made;
}

Cell *Store::variable(Id Symbol) {
  if (Cell *Known = find(Symbol))
    return Known;
  const Variable *V = P.variable(Symbol);
  if (!V)
    return nullptr;
  return &create({.Kind = Cell::Origin::Variable,
                  .Key = Symbol,
                  .Declared = V,
                  .Owner = V->Kind == Storage::Static ? 0 : V->Owner});
}

Cell *Store::field(Cell &Object, Id Field) {
  const Id Key = hashOf(Object.Key, Field);
  if (Cell *Known = find(Key))
    return Known;
  const Variable *V = P.variable(Field);
  if (!V || Object.Depth == DeepestField) {
    escape(Object);
    return nullptr;
  }
  Cell &Made = create({.Kind = Cell::Origin::Field,
                       .Key = Key,
                       .Parent = &Object,
                       .Declared = V,
                       .Depth = static_cast<uint8_t>(Object.Depth + 1),
                       .IsMany = Object.IsMany});
  Object.Fields.push_back(&Made);
  if (Object.Escaped)
    escape(Made);
  return &Made;
}

Cell &Store::unnamed(Cell::Origin Kind, Id Key, Id Owner, const Node *Like) {
  if (Cell *Known = find(Key))
    return *Known;
  return create({.Kind = Kind,
                 .Key = Key,
                 .Owner = Owner,
                 .Type = Like ? Like->Type : 0,
                 .Repr = Like ? Like->Repr : Scalar::None,
                 .IsMany = Kind == Cell::Origin::Heap});
}

Cell *Store::accessedAs(Cell &C, TypeId Type, Scalar Repr) {
  if (C.Type == 0 && C.Kind == Cell::Origin::Heap) {
    C.Type = Type;
    C.Repr = Repr;
    wake(C);
  }
  // A cast may lead from a base class down to the object around it.
  for (Cell *Outer = &C; Outer; Outer = Outer->Parent) {
    if (Outer->Type == Type)
      return Outer;
    if (!Outer->Declared || !Outer->Declared->has(Variable::Base))
      break;
  }
  escape(C.root());
  return nullptr;
}

void Store::watch(Cell &C) {
  if (Current != NoStatement && !IsRecording && !C.Escaped)
    C.Watchers.insert(Current);
}

void Store::wake(Cell &C) { append_range(Woken, C.Watchers); }

Value Store::load(Cell &C, const Node &At) {
  watch(C);
  if (IsRecording)
    C.Reads.push_back(&At);
  return C.Held;
}

void Store::readWhole(Cell &C, const Node &At) {
  if (IsRecording)
    C.Reads.push_back(&At);
  for (Cell *Field : C.Fields)
    readWhole(*Field, At);
}

static bool mayBeOverwritten(const Cell &C) {
  return isNumber(C.Repr) && C.root().Kind == Cell::Origin::Variable &&
         (C.Parent || !C.Declared->has(Variable::Const));
}

void Store::admitInitialValues(function_ref<bool(const Cell &)> IsNeverRead) {
  for (Cell &C : Cells) {
    C.LacksInitial = C.LacksInitial && IsNeverRead(C);
    if (C.LacksInitial)
      llvm::erase_if(C.Writes, [](const Write &W) { return W.IsInitial; });
  }
  IsWithholding = false;
  append_range(Woken, std::exchange(Withheld, {}));
}

static bool isSeenByDestructor(const Cell &C) {
  return C.Parent && (C.Declared->has(Variable::SeenByDestructor) ||
                      isSeenByDestructor(*C.Parent));
}

void Store::store(Cell &C, const Value &V, Write How) {
  if (IsRecording) {
    How.IsCertain &= !C.IsMany;
    C.Writes.push_back(How);
  }
  if (How.IsInitial && IsWithholding && mayBeOverwritten(C)) {
    C.LacksInitial = true;
    if (Withheld.empty() || Withheld.back() != Current)
      Withheld.push_back(Current);
  }
  if (How.IsInitial && C.LacksInitial)
    return;
  if (C.Escaped || isSeenByDestructor(C))
    escapeTargets(V);
  if (C.Escaped)
    return;
  const bool Changed = C.Held.join(V.Constant && V.Constant->Repr != C.Repr
                                       ? Value::of(convert(*V.Constant, C.Repr))
                                       : V);
  if (C.Held.Targets.size() > MostTargets)
    escape(C);
  else if (Changed)
    wake(C);
}

void Store::fill(Cell &C, bool WithZero, Write How) {
  if (C.Repr == Scalar::Pointer)
    return store(C, WithZero ? Value() : Value::unknown(), How);
  if (isNumber(C.Repr))
    return store(C, WithZero ? Value::of(Number{C.Repr, 0}) : Value::unknown(),
                 How);
  // The statement runs again if an access tells the type.
  if (C.Type == 0 && C.Kind == Cell::Origin::Heap && !C.Escaped) {
    if (!std::exchange(C.HoldsBytes, true))
      wake(C);
    watch(C);
    return store(C, Value(), How);
  }
  const Record *Class = P.record(C.Type);
  if (!Class)
    return escape(C);
  for (const Variable &Field : Class->Fields)
    if (Cell *Part = field(C, Field.Symbol))
      fill(*Part, WithZero, How);
}

void Store::copy(Cell &To, Cell &From, Write How) {
  if (From.Type == 0 && !From.Escaped) {
    readWhole(From, *How.At);
    if (From.HoldsBytes)
      fill(To, /*WithZero=*/false, How);
    return watch(From);
  }
  if (From.Type == 0 || accessedAs(To, From.Type, From.Repr) != &To) {
    expose(From, *How.At);
    return escape(To);
  }
  if (From.Repr != Scalar::Record) {
    How.From = &From;
    return store(To, load(From, *How.At), How);
  }
  const Record *Class = P.record(From.Type);
  if (!Class) {
    expose(From, *How.At);
    return escape(To);
  }
  for (const Variable &Field : Class->Fields) {
    Cell *Target = field(To, Field.Symbol);
    Cell *Source = field(From, Field.Symbol);
    if (Target && Source)
      copy(*Target, *Source, How);
    else if (Target)
      escape(*Target);
    else if (Source)
      expose(*Source, *How.At);
  }
}

void Store::escape(Cell &First) {
  SmallVector<Cell *> Pending{&First};
  while (!Pending.empty()) {
    Cell &C = *Pending.pop_back_val();
    if (std::exchange(C.Escaped, true))
      continue;
    if (C.Kind == Cell::Origin::Function)
      EscapedFunctions.push_back(C.Owner);
    if (C.Declared && C.Declared->has(Variable::ExposesOwner))
      Pending.push_back(C.Parent);
    Pending.append(C.Fields);
    Pending.append(C.Held.Targets);
    C.Held = Value::unknown();
    wake(C);
    C.Watchers.clear();
  }
}

void Store::escapeTargets(const Value &V) {
  for (Cell *Target : V.Targets)
    escape(*Target);
}

void Store::expose(Cell &C, const Node &At) {
  C.IsExposed = true;
  if (C.Kind == Cell::Origin::Function)
    return escape(C);
  const Record *Class = C.Repr == Scalar::Record ? P.record(C.Type) : nullptr;
  if (!Class)
    return escapeTargets(load(C, At));
  for (const Variable &Field : Class->Fields)
    if (Cell *Part = field(C, Field.Symbol))
      expose(*Part, At);
}

} // namespace kerf
