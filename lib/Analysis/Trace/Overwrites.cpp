#include "lib/Analysis/Trace/Overwrites.h"
#include "lib/Analysis/Trace/Footprint.h"

namespace kerf {

using Action = Event::Action;

namespace {

struct Written {
  /// One write, or several that together act as one.
  Event Access;
  size_t Moment;
};

class Follower {
public:
  Follower(const Trace &T, const Event &Clear, const Iteration *Around,
           const Fact *Path)
      : T(T), Clear(Clear), Around(Around), Path(Path) {}

  Overwriting run();

private:
  void addWrite(Event Access, size_t Moment);
  ThreadScope crowdOf(const Written &W, size_t Moment) const;
  bool isOver(const Written &W, const Iteration *Fixed, size_t Moment) const;
  bool chain(ArrayRef<std::pair<Footprint, const Written *>> Covers,
             const Polynomial &Begin,
             function_ref<bool(const Polynomial &)> IsFarEnough);
  bool isAllOverwritten(size_t Moment);
  bool isOverwritten(const Event &Read, size_t Moment);
  bool isReadInLaterTrip() const;
  bool isReadAfter(const Catcher &Try) const;
  bool mayAlias(const Event &Read) const;
  void use(const Written &W) {
    if (!is_contained(Result.Writes, W.Access.At))
      Result.Writes.push_back(W.Access.At);
  }

  const Trace &T;
  const Event &Clear;
  const Iteration *Around;
  const Fact *Path;
  std::vector<Written> Writes;
  Overwriting Result;
};

} // namespace

/// The branch whose arm \p Path ends in, and the path before that branch.
static std::pair<const Fact *, const Fact *> lastChoiceOf(const Fact *Path) {
  while (Path && Path->IsCertain)
    Path = Path->Previous;
  const Fact *Before = Path;
  while (Before && Before->Choice != 0 && Before->Choice == Path->Choice)
    Before = Before->Previous;
  return {Before != Path ? Path : nullptr, Before};
}

/// Joins the writes of both arms of a branch, and those of adjacent bytes.
void Follower::addWrite(Event Access, size_t Moment) {
  const auto [Arm, Before] = lastChoiceOf(Access.Path);
  Writes.push_back({Access, Moment});
  for (const Written &Earlier : reverse(ArrayRef(Writes).drop_back())) {
    const Event &Other = Earlier.Access;
    if (Other.Where.Loop != Access.Where.Loop ||
        Other.Where.In != Access.Where.In || !Other.Size || !Access.Size)
      continue;
    const Fact *OtherArm = lastChoiceOf(Other.Path).first;
    if (Arm && OtherArm && Arm->Choice == OtherArm->Choice &&
        Arm->IsElse != OtherArm->IsElse && Other.Offset == Access.Offset &&
        Other.Size == Access.Size) {
      Access.Path = Before;
      return addWrite(Access, Moment);
    }
    const bool Follows = Other.Offset + *Other.Size == Access.Offset;
    if (Other.Path == Access.Path &&
        (Follows || Access.Offset + *Access.Size == Other.Offset) &&
        Other.Size->Constant > 0) {
      Access.Offset = Follows ? Other.Offset : Access.Offset;
      Access.Size = *Access.Size + *Other.Size;
      return addWrite(Access, Moment);
    }
  }
}

/// Who is certain to have made the write by then.
ThreadScope Follower::crowdOf(const Written &W, size_t Moment) const {
  const Run *In = W.Access.Where.In;
  if (!In)
    return ThreadScope::OneThread;
  if (Moment >= std::min(In->EndEvent, T.Events.size()))
    return In == Clear.Where.In ? ThreadScope::Block : ThreadScope::Grid;
  const bool Meets =
      any_of(ArrayRef(T.Events).slice(W.Moment, Moment - W.Moment),
             [&](const Event &E) {
               return E.Does == Action::Barrier &&
                      extends(T.Events[Moment].Path, E.Path);
             });
  return Meets ? ThreadScope::Block : ThreadScope::OneThread;
}

/// Whether the loops around the write, short of \p Fixed, have ended.
bool Follower::isOver(const Written &W, const Iteration *Fixed,
                      size_t Moment) const {
  for (const Iteration *Loop = W.Access.Where.Loop; Loop != Fixed;
       Loop = Loop->Outer)
    if (Loop->EndEvent > Moment)
      return false;
  return true;
}

/// Lays covers end to end from \p Begin, and keeps them if they reach.
bool Follower::chain(ArrayRef<std::pair<Footprint, const Written *>> Covers,
                     const Polynomial &Begin,
                     function_ref<bool(const Polynomial &)> IsFarEnough) {
  constexpr size_t LongestChain = 3;
  SmallVector<size_t> Links;
  auto Extend = [&](auto &Self, const Polynomial &Reach) -> bool {
    for (const auto [Index, Cover] : enumerate(make_first_range(Covers))) {
      if (Links.size() == LongestChain || !isAtLeast(Reach, Cover.Begin) ||
          isAtLeast(Reach, Cover.End) || is_contained(Links, Index))
        continue;
      Links.push_back(Index);
      if (IsFarEnough(Cover.End) || Self(Self, Cover.End))
        return true;
      Links.pop_back();
    }
    return false;
  };
  if (!Extend(Extend, Begin))
    return false;
  for (const size_t Link : Links) {
    use(*Covers[Link].second);
    if (const Run *Assumed = Covers[Link].first.AssumesEnoughThreads)
      Result.AssumedLaunches.push_back(Assumed->Launch);
  }
  return true;
}

bool Follower::isAllOverwritten(size_t Moment) {
  std::vector<std::pair<Footprint, const Written *>> Covers;
  ThreadScope Over = ThreadScope::OneThread;
  for (const Written &W : Writes) {
    const Viewpoint From = viewFrom(Around, Path, W.Access, crowdOf(W, Moment));
    if (!isOver(W, From.Loop, Moment))
      continue;
    const bool IsCertain = From.Loop == W.Access.Where.Loop && [&] {
      const Fact *F = W.Access.Path;
      while (F != From.Path && F->IsCertain)
        F = F->Previous;
      return F == From.Path;
    }();
    if ((W.Access.IsWhole && IsCertain) || isRepeatedBy(Clear, W.Access)) {
      use(W);
      return true;
    }
    // A later trip of a loop that only the clear is in may clear other bytes.
    if (std::optional<Footprint> Cover =
            From.Loop == Around ? coverOf(W.Access, From) : std::nullopt) {
      Covers.emplace_back(std::move(*Cover), &W);
      Over = std::max(Over, W.Access.Where.In == Clear.Where.In
                                ? From.Over
                                : ThreadScope::Grid);
    }
  }
  if (Covers.empty())
    return false;
  SmallVector<Footprint, 2> Hulls;
  if (Clear.On->Bytes)
    Hulls.push_back({{}, Polynomial::of(*Clear.On->Bytes)});
  if (const std::optional<Footprint> Hull = hullOf(Clear, {Around, Path, Over}))
    Hulls.push_back(*Hull);
  return any_of(Hulls, [&](const Footprint &Hull) {
    return chain(Covers, Hull.Begin, [&](const Polynomial &End) {
      return isAtLeast(End, Hull.End);
    });
  });
}

/// Whether an index may be anywhere, for all that the code says.
static bool comesFromData(const Event &Read) {
  const Unknown *Index = Read.Index ? Read.Index->bare() : nullptr;
  return Index && Index->is(Origin::Loaded) &&
         upperBoundsOf(*Read.Index, Read.Path).size() == 1;
}

bool Follower::isOverwritten(const Event &Read, size_t Moment) {
  std::vector<std::pair<Footprint, const Written *>> Covers;
  std::optional<Viewpoint> Widest;
  for (const Written &W : reverse(Writes)) {
    const Viewpoint From =
        viewFrom(Read.Where.Loop, Read.Path, W.Access, crowdOf(W, Moment));
    if (isRepeatedBy(Read, W.Access)) {
      use(W);
      return true;
    }
    if (std::optional<Footprint> Cover = coverOf(W.Access, From)) {
      Covers.emplace_back(std::move(*Cover), &W);
      Widest = From;
    }
  }
  if (Covers.empty() || !Read.Size)
    return false;

  // An index is taken not to be negative: it would be out of bounds.
  SmallVector<Polynomial> Ends;
  for (const UpperBound &Bound :
       upperBoundsOf(Read.Offset + *Read.Size, Read.Path))
    Ends.push_back(Polynomial::of(Bound.Value));
  const bool IsOwnLaunch =
      Read.Where.In == Covers.back().second->Access.Where.In;
  Widest->Over = IsOwnLaunch ? Widest->Over : ThreadScope::Grid;
  const std::optional<Footprint> Hull = hullOf(Read, *Widest);
  if (Hull)
    Ends.push_back(Hull->End);
  auto Reaches = [&](const Polynomial &End) {
    return any_of(
        Ends, [&](const Polynomial &Needed) { return isAtLeast(End, Needed); });
  };
  if (chain(Covers, {}, Reaches) ||
      (Hull && chain(Covers, Hull->Begin, Reaches)))
    return true;

  // A constant part of a larger table is no count that data would keep to.
  if (!comesFromData(Read) || Read.Does != Action::Read ||
      !chain(Covers, {}, [](const Polynomial &End) { return !End.constant(); }))
    return false;
  Result.AssumedReads.push_back(Read.At);
  return true;
}

static bool reads(const Event &E) {
  return E.Does == Action::Read || E.Does == Action::Accumulate ||
         E.Does == Action::Escape;
}

bool Follower::isReadInLaterTrip() const {
  const Iteration *Outermost = Around;
  while (Outermost && Outermost->Outer)
    Outermost = Outermost->Outer;
  return Outermost && std::any_of(&T.Events[Outermost->FirstEvent], &Clear,
                                  [&](const Event &E) {
                                    return E.On && reads(E) &&
                                           E.On->overlaps(*Clear.On);
                                  });
}

/// By a handler, by what follows, or in a later trip of a loop around it.
bool Follower::isReadAfter(const Catcher &Try) const {
  const Iteration *Outermost = Try.Within;
  while (Outermost && Outermost->Outer)
    Outermost = Outermost->Outer;
  const size_t First = Outermost ? Outermost->FirstEvent : Try.EndEvent;
  return !T.IsComplete ||
         any_of(drop_begin(T.Events, First), [&](const Event &E) {
           return E.On && reads(E) && E.On->overlaps(*Clear.On);
         });
}

/// Whether \p Read, of another object, may be of the shared buffer too.
bool Follower::mayAlias(const Event &Read) const {
  auto IsIdentified = [](const Object &O) {
    return O.whole().MadeAt || O.whole().Declared;
  };
  const Object &Other = *Read.On;
  if (Other.Belongs != Object::Owner::World ||
      (IsIdentified(Other) && IsIdentified(*Clear.On)) || Other.whole().MadeAt)
    return false;
  if (Read.Index || (!Read.Size && !Read.At->is(Op::Load)) ||
      Read.At->Repr == Scalar::Record)
    return true;
  if (Read.At->Repr == Scalar::Pointer && !Other.Parent)
    return false;
  // A field is only in a buffer of such structs.
  const bool ClearsStructs =
      Clear.At->is(Op::Assign) &&
      (Clear.At->Repr == Scalar::Record || Clear.At->child(0).is(Op::Field));
  const Variable *Field = Other.Parent ? Other.Declared : nullptr;
  return !Field || ClearsStructs || Field->Owner == Clear.At->Type ||
         Field->Owner == Clear.On->Unit;
}

Overwriting Follower::run() {
  // Past this, the buffer is too busy for a plain clear to be dead.
  constexpr size_t MostPairs = 2048;
  const Object &Buffer = *Clear.On;
  const size_t Start = &Clear - T.Events.data();
  auto IsEscaped = [&](const Object &O, size_t Moment) {
    return O.Belongs == Object::Owner::World ||
           (O.Escaped &&
            any_of(ArrayRef(T.Events).take_front(Moment), [&](const Event &E) {
              return E.Does == Action::Escape && E.On->overlaps(O);
            }));
  };
  const bool IsShared = IsEscaped(Buffer, Start);
  // A library that has had its address may use that in any later call.
  const bool IsKept = std::any_of(T.Events.data(), &Clear, [&](const Event &E) {
    return E.On && reads(E) && E.At->has(Keeps) && E.On->overlaps(Buffer);
  });
  auto Dead = [&] {
    Result.Is = Overwriting::Dead;
    return Result;
  };

  size_t Pairs = 0, Tried = 0;
  for (size_t Moment = Start + 1; Moment != T.Events.size(); ++Moment) {
    const Event &E = T.Events[Moment];
    const bool IsOnBuffer = E.On && E.On->overlaps(Buffer);
    if (IsOnBuffer && E.Does == Action::Write) {
      if (E.On == &Buffer && E.At != Clear.At && (E.Size || E.IsWhole))
        addWrite(E, Moment);
      Pairs += Writes.size();
      if (Pairs > MostPairs)
        return {Overwriting::TooBusy};
      continue;
    }
    const bool IsUnseenCall =
        (E.Does == Action::Unseen && (IsShared || E.At->is(Effect::Replay))) ||
        (IsKept && !E.On &&
         (E.Does == Action::Unseen || E.At->writesOperands()));
    const bool Unwinds =
        E.Does == Action::Unwind &&
        (IsShared || IsKept || (E.Where.Try && isReadAfter(*E.Where.Try)));
    const bool MayAlias =
        IsShared && !IsOnBuffer && E.On && reads(E) && mayAlias(E);
    if (!(IsOnBuffer && reads(E)) && !IsUnseenCall && !Unwinds && !MayAlias)
      continue;

    // What a write covers only changes when a loop, barrier or launch is past.
    const Event &Previous = T.Events[Tried];
    const bool IsNews =
        !Writes.empty() && (Writes.back().Moment > Tried || !MayAlias ||
                            Previous.Where.Loop != E.Where.Loop ||
                            Previous.Where.In != E.Where.In);
    Tried = Moment;
    if (IsNews)
      Pairs += Writes.size();
    if (Pairs > MostPairs)
      return {Overwriting::TooBusy};
    if (IsNews && isAllOverwritten(Moment))
      return Dead();
    if (MayAlias)
      Result.MayAlias.push_back(&E);
    else if (Unwinds && !E.Where.Try)
      Result.Unwinds = E.At;
    // The callers may know that no unseen code has the buffer's address.
    else if ((E.Does == Action::Escape && E.At->is(Op::Assign)) ||
             (E.Does == Action::Unseen && !Buffer.Escaped && Buffer.Address))
      return {Overwriting::Outlasts};
    else if (E.On != &Buffer || !isOverwritten(E, Moment))
      return {};
  }
  if (!T.IsComplete)
    return !T.Events.empty() && isAllOverwritten(T.Events.size() - 1)
               ? Dead()
               : Overwriting();
  if (isAllOverwritten(T.Events.size()))
    return Dead();
  if (IsShared || IsKept)
    return {Overwriting::Outlasts};
  return Result.Writes.empty() || isReadInLaterTrip() ? Overwriting() : Dead();
}

Overwriting fateOf(const Trace &T, const Event &Clear, const Iteration *Around,
                   const Fact *Path) {
  return Follower(T, Clear, Around, Path).run();
}

} // namespace kerf
