#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Model/Hash.h"

namespace kerf {

Traits Tracer::test(const Node &Condition) {
  const Symbolic Outcome = value(Condition);
  Outcomes[&Condition] = Outcome.Value;
  return Outcome.Target ? Outcome.Target->Is : traitsOf(Outcome.Value);
}

/// Extends the path by a condition that has just been evaluated.
void Tracer::assume(const Node &Written, bool Outcome, const Traits &Is) {
  const Node &Condition = Written.unconverted();
  if (Condition.is(Operator::Not) || Condition.is(Op::Expect))
    return assume(Condition.child(0), Outcome == Condition.is(Op::Expect), Is);
  if (Condition.is(Outcome ? Operator::And : Operator::Or)) {
    for (const Node &Part : Condition.children())
      assume(Part, Outcome, Is);
    return;
  }
  Fact &Next = Facts.emplace_back(
      Fact{.Previous = Now.Path, .VariesByThread = Is.VariesByThread});
  Now.Path = &Next;
  Next.Outcome = Outcome;
  if (const auto Found = Outcomes.find(&Written);
      Found != Outcomes.end() && isInteger(Written.Repr))
    Next.Test = Found->second;
  const auto Operands = Compared.find(&Condition);
  if (Operands == Compared.end() || !isOrdering(Condition.op()))
    return;
  const bool IsLess =
      Condition.is(Operator::Less) || Condition.is(Operator::LessEqual);
  const bool IsStrict =
      Condition.is(Operator::Less) || Condition.is(Operator::Greater);
  const bool LeftIsLower = IsLess == Outcome;
  const auto &[Left, Right] = Operands->second;
  Next.NotPositive =
      (LeftIsLower ? Left - Right : Right - Left) + (IsStrict == Outcome);
  Next.Limit = &Condition.child(LeftIsLower ? 1 : 0);
}

void Tracer::branch(const Node &N) {
  if (const Node *Dead = deadBranchOf(N)) {
    value(N.child(0));
    value(N.child(3 - Dead->position()), /*IsUsed=*/false);
    return;
  }
  const Fact *Base = Now.Path;
  const Traits Is = test(N.child(0));
  if (!reportsFailure(N.child(1)) && !reportsFailure(N.child(2)))
    noteOperand(N, Outcomes[&N.child(0)]);
  Effort += Now.NumSet;
  Exits States(2, Now);
  const unsigned Choice = ++Clock;
  SmallVector<Fact *> Assumed;
  for (const bool Outcome : {true, false}) {
    std::swap(Now, States[!Outcome]);
    const size_t Known = Facts.size();
    assume(N.child(0), Outcome, Is);
    for (Fact &Added : drop_begin(Facts, Known)) {
      Added.Choice = Choice;
      Added.IsElse = !Outcome;
      Assumed.push_back(&Added);
    }
    value(N.child(Outcome ? 1 : 2), /*IsUsed=*/false);
    std::swap(Now, States[!Outcome]);
  }
  // An arm that ends with no jump has ended the program.
  if (States[0].IsReachable != States[1].IsReachable &&
      afterExits(Base) == Base)
    for (Fact *Added : Assumed)
      Added->IsCertain = States[Added->IsElse].IsReachable;
  merge(std::move(States), Base, N);
}

void Tracer::cases(const Node &N) {
  const Fact *Base = Now.Path;
  const Traits Is = test(N.child(0));
  noteOperand(N, Outcomes[&N.child(0)]);
  assume(N, true, Is);
  const TraceState Before = Now;
  Breakables.push_back({false, ++Clock, {Before}, nullptr, Destructors.size()});
  Now.IsReachable = false;
  for (const Node &Case : drop_begin(N.children())) {
    merge({Before, std::move(Now)}, Before.Path, N);
    assume(N, true, Is);
    value(Case, /*IsUsed=*/false);
  }
  Exits States = std::move(Breakables.back().Leaving);
  Breakables.pop_back();
  States.push_back(std::move(Now));
  merge(std::move(States), Base, N);
}

void Tracer::jump(const Node &N) {
  if (N.is(Op::Return)) {
    const Symbolic Returned{.Target = Frames.back().Returned};
    if (const Node *Result = N.findChild(0);
        Result && Frames.back().IsResultUsed)
      initialize(Returned, *Result);
    else if (Result)
      value(*Result, /*IsUsed=*/false);
    runDestructors(Frames.back().Destructors);
    noteOther(N, Frames.back().Began);
    for (const Breakable &Outer : Breakables)
      if (Outer.Pass)
        Outer.Pass->EndsEarly = true;
    Frames.back().Returns.push_back(Now);
  } else if (const auto Left = find_if(reverse(Breakables),
                                       [&](const Breakable &B) {
                                         return B.IsLoop || N.is(Op::Break);
                                       });
             Left != Breakables.rend()) {
    const size_t Position = &*Left - Breakables.data();
    runDestructors(Left->Destructors);
    Breakable &Target = Breakables[Position];
    if (N.is(Op::Break))
      noteOther(N, Target.Began);
    if (N.is(Op::Break) && Target.Pass)
      Target.Pass->EndsEarly = true;
    Target.Leaving.push_back(Now);
  }
  Now.IsReachable = false;
}

/// Runs the body and the step. A `break` is taken to go on to the next trip,
/// which only adds to what that trip may start from.
void Tracer::runTrip(const Node &N, const Fact *Base) {
  const LoopParts Parts(N);
  value(Parts.Body, /*IsUsed=*/false);
  Exits States = std::exchange(Breakables.back().Leaving, {});
  States.push_back(std::move(Now));
  merge(std::move(States), Base, N);
  if (Now.IsReachable)
    value(Parts.Step, /*IsUsed=*/false);
}

/// Makes unknown what a loop changes, given the state \p After one trip.
void Tracer::forget(const std::vector<unsigned> &Changed,
                    const TraceState &After, const Node &At, Iteration *Pass) {
  for (const unsigned Serial : Changed) {
    const Object &Held = Objects[Serial];
    const Content *New = After.find(Serial);
    Object *Later = New ? New->Target : nullptr;
    const bool IsCarried =
        DeclaredAt[Held.whole().Serial] < Breakables.back().Began;
    const Symbolic Old =
        IsCarried || Now.find(Serial)
            ? contentsOf(Now, Held, Later ? Scalar::Pointer : Scalar::None)
            : Symbolic();
    Object *Before = Old.Target;
    Origin Made;
    if (Pass && IsCarried && Before == Later &&
        Held.Belongs == Object::Owner::Thread)
      Made = {.Is = Origin::Carried,
              .Operands = {Before ? Old.Offset : Old.Value},
              .From = &Held,
              .Loop = Pass};
    const Linear Any =
        fresh({.VariesByThread = Launched != 0}, std::move(Made));
    if (Any.bare()->is(Origin::Carried))
      Pass->Carried.push_back(Any.bare());
    if (Before != Later && IsCarried) {
      escape({.Target = Before}, At);
      escape({.Target = Later}, At);
    }
    if (Before && Before == Later)
      set(Objects[Serial], {.Value = fresh({.VariesByThread = Launched != 0}),
                            .Target = Before,
                            .IsElement = true,
                            .Offset = Any,
                            .Indexed = New->Indexed});
    else
      set(Objects[Serial], {Any});
  }
}

/// Tells what a trip has begun with how the next one begins.
void Tracer::carryOver(const Iteration &Pass) {
  for (const Unknown *Carried : Pass.Carried) {
    const Symbolic Next = contentsOf(Now, *Carried->Made.From, Scalar::None);
    Unknowns[Carried->Serial].Made.Operands.push_back(
        !Now.IsReachable ? Linear::of(*Carried)
        : Next.Target    ? Next.Offset
                         : Next.Value);
  }
}

/// Whether `!=` ends the loop just as `<` would.
static bool stepsUpToBound(const CountedLoop &Loop) {
  auto ValueOf = [](const Node *N) {
    return N && N->is(Op::Constant) ? std::optional(Number::of(*N).asInteger())
                                    : std::nullopt;
  };
  return Loop.Comparison == Operator::NotEqual &&
         Loop.Step->is(Operator::Add) && ValueOf(&Loop.Step->child(1)) == 1 &&
         ValueOf(Loop.Start) && ValueOf(Loop.Start) <= ValueOf(Loop.Bound);
}

/// Whether each trip raises the counter.
static bool countsUp(const CountedLoop &Loop) {
  const Node &Operand = Loop.Step->child(1).unconverted();
  const bool Adds = Loop.Step->is(Op::Assign)
                        ? Operand.is(Operator::Add) &&
                              loadedVariable(Operand.child(0)) == Loop.Counter
                        : Loop.Step->is(Operator::Add);
  // With `<`, a stride that is not positive would never end the loop.
  return Adds &&
         (Loop.Comparison == Operator::Less ||
          Loop.Comparison == Operator::LessEqual || stepsUpToBound(Loop));
}

static bool countsDown(const CountedLoop &Loop) {
  return Loop.Step->is(Operator::Subtract) &&
         Loop.Step->child(1).is(Op::Constant) &&
         Number::of(Loop.Step->child(1)).asInteger() > 0;
}

void Tracer::loop(const Node &N) {
  const LoopParts Parts(N);
  const bool TestsLast = N.detail<LoopKind>() == LoopKind::TestsLast;
  const unsigned Began = ++Clock;
  value(Parts.Init, /*IsUsed=*/false);
  const Fact *Base = Now.Path;
  Breakables.push_back({true, Began, {}, nullptr, Destructors.size()});
  if (TestsLast && Parts.Condition.is(Op::Constant) && !Parts.Condition.Ref) {
    runTrip(N, Base);
    Breakables.pop_back();
    return;
  }

  // A trial run tells what the loop changes.
  Sweep Pass{&N, Calls, Now, Began};
  std::vector<unsigned> Changed;
  {
    const SaveAndRestore Trial(Changing, &Changed);
    const size_t Returns = Frames.back().Returns.size();
    Breakables.back().Began = ++Clock;
    value(Parts.Condition);
    runTrip(N, Base);
    Frames.back().Returns.resize(Returns);
  }
  sort(Changed);
  Changed.erase(llvm::unique(Changed), Changed.end());
  const TraceState AfterTrial = std::exchange(Now, Pass.AtEntry);
  Effort += Now.NumSet;
  Iteration *Each =
      Changing ? nullptr
               : &Trips.emplace_back(Iteration{&N, Here.Loop, Here.In, Base});
  if (Each)
    Each->Number = fresh({}, {.Is = Origin::TripNumber, .Loop = Each}).bare();
  forget(Changed, AfterTrial, N, Each);
  const TraceState AtAnyTrip = Now;
  if (Changing) {
    Breakables.pop_back();
    return;
  }

  const std::optional<CountedLoop> Counted = asCountedLoop(N);
  Linear Counter;
  if (Counted) {
    const Object &Held = variable(Counted->Counter);
    Counter = contentsOf(Now, Held, Scalar::None).Value;
    if (countsDown(*Counted))
      Now.Path = &Facts.emplace_back(
          Fact{.Previous = Now.Path,
               .NotPositive =
                   Counter - contentsOf(Pass.AtEntry, Held, Scalar::None).Value,
               .Limit = Counted->Start,
               .IsCertain = true});
    if (isDeadAfter(N, A.Uses.seenFrom(N, Counted->Counter)))
      Pass.Spent = &Held;
  }
  Each->FirstEvent = Pass.FirstEvent = Result.Events.size();
  if (isRecording())
    Result.Trips.push_back(Each);
  const SaveAndRestore<const Iteration *> Inside(Here.Loop, Each);
  Breakables.back().Pass = Each;
  const Traits Is = test(Parts.Condition);
  assume(TestsLast ? N : Parts.Condition, true, Is);
  if (Counted && !TestsLast && stepsUpToBound(*Counted))
    Now.Path = &Facts.emplace_back(Fact{
        .Previous = Now.Path,
        .NotPositive =
            Counter - Linear::of(Number::of(*Counted->Bound).asInteger()) + 1,
        .Limit = Counted->Bound,
        .IsCertain = true});
  if (Counted && countsUp(*Counted) && !TestsLast && Now.Path->NotPositive &&
      Counted->Test == &Parts.Condition && Counter.Terms.size() == 1 &&
      Now.Path->NotPositive->has(*Counter.Terms[0].Of)) {
    Pass.Counter = Counter.Terms[0].Of;
    Pass.End = Counter - *Now.Path->NotPositive + 1;
  }
  // Leaving the loop early is an effect that concerns the loop itself.
  Breakables.back().Began = Began - 1;
  Each->Entered = Now.Path;
  runTrip(N, Now.Path);
  carryOver(*Each);
  Each->EndsEarly |= !Result.IsComplete || !Now.IsReachable;
  Each->EndEvent = Pass.EndEvent = Result.Events.size();
  if (!IsMuted)
    Result.Sweeps.push_back(std::move(Pass));

  Now = AtAnyTrip;
  Breakables.back().Began = Began;
  forget(Changed, AtAnyTrip, N);
  Breakables.pop_back();
  Now.Path = afterExits(Now.Path);
}

/// Whether the task that \p Launch is a part of runs once, and straight away.
static bool isEnqueuedAtOnce(const Analyses &A, const Node &Launch) {
  const Node *Made = Launch.parent();
  if (!Made->is(BlockKind::Task))
    return true;
  const Node *User = Made->parent();
  while (User->is(Op::Temporary) || User->is(Op::AddressOf))
    User = User->parent();
  if (!User->is(Op::Declare) || !User->parent())
    return User->is(Effect::Unrelated);
  const Node *Next = User->parent()->findChild(User->position() + 1);
  const auto Uses = A.Uses.seenFrom(*User, User->Ref);
  return Next && Next->is(Effect::Replay) && Uses.size() == 2 &&
         Next->contains(*Uses.back());
}

/// Null unless the one function that \p N runs can be written out here.
const Function *Tracer::followedBy(const Node &N, Target On) {
  constexpr size_t DeepestCall = 32;
  const auto Callees = A.Device.calleesOf(N, On);
  if (Callees.size() != 1 || A.Flow.hasUnseenCallees(N) ||
      (N.is(Op::Launch) && !isEnqueuedAtOnce(A, N)))
    return nullptr;
  const Function &Callee = *Callees.front();
  if (N.detail<CallKind>() == CallKind::Virtual &&
      !A.P.unit(Callee.Jobs.front()).OpenBecause.empty())
    return nullptr;
  if (Frames.size() >= DeepestCall) {
    A.Effort.reached(EffortLimit::CallDepth, N.Text);
    return nullptr;
  }
  const bool CanFollow =
      !Callee.has(Function::Unstructured) && !Callee.has(Function::Damaged) &&
      none_of(Frames, [&](const Frame &F) { return F.Body == &Callee; }) &&
      llvm::range_size(argumentsOf(N)) + N.is(Op::Construct) ==
          Callee.Parameters.size();
  return CanFollow ? &Callee : nullptr;
}

/// A lambda reaches buffers that no argument names, and so does code that names
/// shared memory.
static bool reachesUnnamed(const Analyses &A, const Node &Call) {
  SetVector<const Function *> Reached(llvm::from_range, A.Flow.calleesOf(Call));
  if (any_of(Reached,
             [](const Function *F) { return F->has(Function::Lambda); }))
    return true;
  // Each launch has shared memory of its own.
  if (Call.is(Op::Launch) ||
      !A.Device.runsInKernel(A.P.functionOf(Call).Symbol))
    return false;
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (const Node &N : Reached[Next]->Nodes) {
      const Variable *V = N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
      if ((V && V->Space >= Memory::Shared) ||
          (N.is(Op::Allocate) && N.detail<Memory>() >= Memory::Shared))
        return true;
      if (N.isInvocation())
        Reached.insert_range(A.Flow.calleesOf(N));
    }
  return false;
}

/// Whether \p O holds a lambda.
static bool holdsClosure(const TraceState &In, const Object &O) {
  const Content *Held = In.find(O.Serial);
  const Object *Target = Held ? Held->Target : nullptr;
  return (Target && Target->MadeAt && Target->MadeAt->is(Op::Closure)) ||
         any_of(O.Fields,
                [&](const Object *Part) { return holdsClosure(In, *Part); });
}

/// Yields the address of the result.
Symbolic Tracer::call(const Node &N, bool IsUsed, const Symbolic &Constructed) {
  const Target On =
      N.is(Op::Launch) && RunsOn == CudaHost ? CudaDevice : RunsOn;
  const Function *Callee = followedBy(N, On);
  Object &Returned = temporary(N);
  if (!Callee) {
    Result.IsComplete &= !reachesUnnamed(A, N);
    escape(Constructed, N);
    for (const Node &Operand : N.children())
      escape(value(Operand), N);
    clobber(Returned);
    runUnseen(N);
    if (!N.is(Op::Launch))
      unwind(N);
    return {.Target = &Returned};
  }

  // All arguments are evaluated before any parameter is set: one may be a call
  // of the same function.
  const size_t KnownBefore = Unknowns.size();
  SmallVector<std::pair<Symbolic, const Node *>> Passed;
  if (N.is(Op::Construct))
    Passed.emplace_back(Constructed, nullptr);
  for (const Node &Argument : argumentsOf(N))
    if (Argument.Repr == Scalar::Record) {
      Passed.emplace_back(Symbolic{.Target = &temporary(Argument)}, &Argument);
      initialize(Passed.back().first, Argument);
    } else {
      Passed.emplace_back(value(Argument), nullptr);
    }
  for (const auto &[Symbol, Argument] : zip(Callee->Parameters, Passed)) {
    Object &Parameter = variable(Symbol);
    DeclaredAt[Parameter.Serial] = ++Clock;
    Parameter.IsCapturedByCopy = false;
    if (Argument.second)
      copy({.Target = &Parameter}, Argument.first, *Argument.second);
    else
      set(Parameter, Argument.first);
  }

  const Fact *Base = Now.Path;
  const SaveAndRestore InKernel(Launched,
                                N.is(Op::Launch) ? ++Clock : Launched);
  const SaveAndRestore OnDevice(RunsOn, On);
  const SaveAndRestore OwnLoops(Breakables, {});
  const SaveAndRestore Outside(Here);
  Run *Started = N.is(Op::Launch) ? &beginRun(&N, *Callee) : nullptr;
  if (Started) {
    Here.In = Started;
    for (const Unknown &Index : drop_begin(Unknowns, KnownBefore))
      if (Index.is(Op::ThreadIndex) && Index.scope() == Among::Dimension)
        Started->Dimensions.push_back(&Index);
  }
  if (isRecording())
    Here.Call = &Inlines.emplace_back(Inlined{&N, Here.Call});
  Calls.push_back(&N);
  Frames.push_back(
      {Callee, &Returned, IsUsed, ++Clock, {}, Destructors.size()});
  value(Callee->body(), /*IsUsed=*/false);
  Exits States = std::move(Frames.back().Returns);
  Frames.pop_back();
  Calls.pop_back();
  States.push_back(std::move(Now));
  merge(std::move(States), Base, N);
  // A lambda names its maker's variables, which a second call sets anew.
  if (holdsClosure(Now, Returned)) {
    const uint64_t Path =
        hashOf(static_cast<uint64_t>(llvm::hash_combine_range(Calls)),
               reinterpret_cast<uintptr_t>(&N));
    Result.IsComplete &=
        ClosureMakers.try_emplace(Callee, Path).first->second == Path;
  }
  if (Started) {
    if (Result.IsComplete)
      Started->EndEvent = Result.Events.size();
    Now.Path = Base;
    Now.IsReachable = true;
    synchronize();
  }
  return {.Target = &Returned};
}

} // namespace kerf
