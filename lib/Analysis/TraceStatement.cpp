#include "lib/Analysis/Structure.h"
#include "lib/Analysis/Tracer.h"
#include "lib/Model/Hash.h"
#include "llvm/Support/SaveAndRestore.h"

namespace kerf {

Traits Tracer::test(const Node &Condition) {
  const Symbolic Outcome = value(Condition);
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
  Effort += Now.Contents.size();
  Exits States(2, Now);
  for (const bool Outcome : {true, false}) {
    std::swap(Now, States[!Outcome]);
    assume(N.child(0), Outcome, Is);
    value(N.child(Outcome ? 1 : 2), /*IsUsed=*/false);
    std::swap(Now, States[!Outcome]);
  }
  merge(std::move(States), Base, N);
}

void Tracer::cases(const Node &N) {
  const Fact *Base = Now.Path;
  const Traits Is = test(N.child(0));
  assume(N, true, Is);
  const TraceState Before = Now;
  Breakables.push_back({false, ++Clock, {Before}});
  Now.IsReachable = false;
  for (const Node &Case : llvm::drop_begin(N.children())) {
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
    noteOther(N, Frames.back().Began);
    Frames.back().Returns.push_back(Now);
  } else if (const auto Left = llvm::find_if(llvm::reverse(Breakables),
                                             [&](const Breakable &B) {
                                               return B.IsLoop ||
                                                      N.is(Op::Break);
                                             });
             Left != Breakables.rend()) {
    if (N.is(Op::Break))
      noteOther(N, Left->Began);
    Left->Leaving.push_back(Now);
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
                    const TraceState &After, const Node &At) {
  for (const unsigned Serial : Changed) {
    const auto Old = Now.Contents.find(Serial);
    const auto New = After.Contents.find(Serial);
    Object *Before = Old == Now.Contents.end() ? nullptr : Old->second.Target;
    Object *Later = New == After.Contents.end() ? nullptr : New->second.Target;
    const Linear Any = fresh({.VariesByThread = Launched != 0});
    const bool IsCarried =
        DeclaredAt[Objects[Serial].whole().Serial] < Breakables.back().Began;
    if (Before != Later && IsCarried) {
      escape({.Target = Before}, At);
      escape({.Target = Later}, At);
    }
    set(Objects[Serial], Before == Later
                             ? Symbolic{Any, Before, Before != nullptr}
                             : Symbolic{Any});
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
  Breakables.push_back({true, Began});
  if (TestsLast && Parts.Condition.is(Op::Constant) && !Parts.Condition.Ref) {
    runTrip(N, Base);
    Breakables.pop_back();
    return;
  }

  // A trial run tells what the loop changes.
  Sweep Pass{&N, Calls, Now, Began};
  std::vector<unsigned> Changed;
  {
    const llvm::SaveAndRestore Trial(Changing, &Changed);
    const size_t Returns = Frames.back().Returns.size();
    Breakables.back().Began = ++Clock;
    value(Parts.Condition);
    runTrip(N, Base);
    Frames.back().Returns.resize(Returns);
  }
  llvm::sort(Changed);
  Changed.erase(llvm::unique(Changed), Changed.end());
  const TraceState AfterTrial = std::exchange(Now, Pass.AtEntry);
  Effort += Now.Contents.size();
  forget(Changed, AfterTrial, N);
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
          Fact{Now.Path,
               Counter - contentsOf(Pass.AtEntry, Held, Scalar::None).Value,
               Counted->Start});
    if (isDeadAfter(N, A.Uses.of(Counted->Counter)))
      Pass.Spent = &Held;
  }
  Pass.FirstEvent = Result.Events.size();
  const Traits Is = test(Parts.Condition);
  assume(TestsLast ? N : Parts.Condition, true, Is);
  if (Counted && !TestsLast && stepsUpToBound(*Counted))
    Now.Path = &Facts.emplace_back(
        Fact{Now.Path,
             Counter - Linear::of(Number::of(*Counted->Bound).asInteger()) + 1,
             Counted->Bound});
  if (Counted && countsUp(*Counted) && !TestsLast && Now.Path->NotPositive &&
      Counted->Test == &Parts.Condition && Counter.Terms.size() == 1 &&
      Now.Path->NotPositive->has(*Counter.Terms[0].Of)) {
    Pass.Counter = Counter.Terms[0].Of;
    Pass.End = Counter - *Now.Path->NotPositive + 1;
  }
  // Leaving the loop early is an effect that concerns the loop itself.
  Breakables.back().Began = Began - 1;
  runTrip(N, Now.Path);
  Pass.EndEvent = Result.Events.size();
  if (!IsMuted)
    Result.Sweeps.push_back(std::move(Pass));

  Now = AtAnyTrip;
  Breakables.back().Began = Began;
  forget(Changed, AtAnyTrip, N);
  Breakables.pop_back();
}

/// Yields the address of the result.
Symbolic Tracer::call(const Node &N, bool IsUsed, const Symbolic &Constructed) {
  constexpr size_t DeepestCall = 32;
  const Target On =
      N.is(Op::Launch) && RunsOn == CudaHost ? CudaDevice : RunsOn;
  const auto Callees = A.Device.calleesOf(N, On);
  const Function *Callee = Callees.size() == 1 ? Callees.front() : nullptr;
  const bool IsFollowed =
      Callee && !Callee->has(Function::Unstructured) &&
      !Callee->has(Function::Damaged) && Frames.size() < DeepestCall &&
      llvm::none_of(
          Frames, [&](const Frame &F) { return F.Body == Callee; }) &&
      llvm::range_size(argumentsOf(N)) + N.is(Op::Construct) ==
          Callee->Parameters.size();
  Object &Returned = temporary(N);
  if (!IsFollowed) {
    // A lambda reaches buffers that no argument names, and so may a kernel.
    GaveUp |= llvm::any_of(Callees, [&](const Function *F) {
      return F->has(Function::Lambda) || llvm::any_of(F->Nodes, [&](auto &Use) {
               const Variable *V =
                   Use.is(Op::Variable) ? A.P.variable(Use.Ref) : nullptr;
               return V && V->Space >= Memory::Shared;
             });
    });
    escape(Constructed, N);
    for (const Node &Operand : N.children())
      escape(value(Operand), N);
    clobber(object(hashOf("any", 0), {}));
    clobber(Returned);
    noteOther(N);
    return {.Target = &Returned};
  }

  // All arguments are evaluated before any parameter is set: one may be a call
  // of the same function.
  llvm::SmallVector<std::pair<Symbolic, const Node *>> Passed;
  if (N.is(Op::Construct))
    Passed.emplace_back(Constructed, nullptr);
  for (const Node &Argument : argumentsOf(N))
    if (Argument.Repr == Scalar::Record) {
      Passed.emplace_back(Symbolic{.Target = &temporary(Argument)}, &Argument);
      initialize(Passed.back().first, Argument);
    } else {
      Passed.emplace_back(value(Argument), nullptr);
    }
  for (const auto &[Symbol, Argument] : llvm::zip(Callee->Parameters, Passed)) {
    Object &Parameter = variable(Symbol);
    DeclaredAt[Parameter.Serial] = ++Clock;
    Parameter.IsCapturedByCopy = false;
    if (Argument.second)
      copy({.Target = &Parameter}, Argument.first, *Argument.second);
    else
      set(Parameter, Argument.first);
  }

  const Fact *Base = Now.Path;
  const llvm::SaveAndRestore InKernel(Launched,
                                      N.is(Op::Launch) ? ++Clock : Launched);
  const llvm::SaveAndRestore OnDevice(RunsOn, On);
  const llvm::SaveAndRestore OwnLoops(Breakables, {});
  Calls.push_back(&N);
  Frames.push_back({Callee, &Returned, IsUsed, ++Clock});
  value(Callee->body(), /*IsUsed=*/false);
  Exits States = std::move(Frames.back().Returns);
  Frames.pop_back();
  Calls.pop_back();
  States.push_back(std::move(Now));
  merge(std::move(States), Base, N);
  if (N.is(Op::Launch)) {
    Now.Path = Base;
    Now.IsReachable = true;
    synchronize();
  }
  return {.Target = &Returned};
}

} // namespace kerf
