// kerf-needless-sync: a wait that a loop repeats, although nothing on the host
// needs it.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/Check.h"

namespace kerf {

static bool isWait(const Node &N) {
  return N.is(Purpose::DeviceWait) || N.is(Purpose::QueueWait);
}

static bool isBlockingCopy(const Node &N) {
  return N.is(Op::Copy) && (N.detail<Ordering>() == Ordering::DefaultQueue ||
                            N.detail<Ordering>() == Ordering::Fence);
}

static std::optional<Fix> moveAfterLoop(const Workspace &W,
                                        const RepeatedPlace &Place) {
  const Node &Wait = *Place.At, &Loop = *Place.By.Loop;
  const Span Statement = Place.isDirect() ? statementThatIs(W, Wait) : Span();
  const StatementSite Site = siteOf(W, Loop);
  if (!Statement || !Site || isLeftByReturn(W, Loop) ||
      !Loop.Text.contains(Statement))
    return std::nullopt;
  FixBuilder Out(W);
  Out.removeStatement(Statement);
  // What follows the loop may need the device to be done.
  const Node *Next = Loop.parent()->is(Op::Block)
                         ? Loop.parent()->findChild(Loop.position() + 1)
                         : nullptr;
  if (!Next || !Next->is(Purpose::DeviceWait) || isUsed(Wait))
    surround(Site, {}, {W.Source.flattened(Statement)}, Out);
  for (const Node &Operand : Wait.children())
    Out.require(Place.In->keeps(Operand, Wait));
  Place.In->requireSeen(Out);
  return std::move(Out).finish(
      "wait once, after the loop",
      Place.join([](const HostLoop &In, const Node &Twin) {
        return In.canDoWithout(Twin);
      }));
}

/// Whether \p F does nothing but wait, and report a failure.
static bool isErrorCheck(const Function &F, const Node &Wait) {
  const auto IsStatus = [](const Node &N) { return N.is(Purpose::ErrorQuery); };
  const auto IsOtherWork = [&](const Node &N) {
    return &N != &Wait && !IsStatus(N) && !regionOf(N).parent() &&
           !N.is(Effect::Unrelated) &&
           (N.isInvocation() || N.Kind >= Op::Opaque);
  };
  return Wait.is(Purpose::DeviceWait) && !regionOf(Wait).parent() &&
         (isUsed(Wait) || any_of(F.Nodes, IsStatus)) &&
         any_of(F.Nodes, [](const Node &N) { return N.is(Op::If); }) &&
         none_of(F.Nodes, IsOtherWork);
}

static void reportErrorChecks(const Workspace &W, Reporter &Out) {
  constexpr size_t LeastCalls = 4;
  for (const Function &F : W.P.functions()) {
    const auto Wait = find_if(F.Nodes, isWait);
    if (Wait == F.Nodes.end() || !isErrorCheck(F, *Wait))
      continue;
    std::set<Span> Calls;
    for (const Function *Twin : W.Uses.twinsOf(F))
      for (const Node *Call : W.Flow.callersOf(*Twin))
        Calls.insert(Call->Text);
    if (Calls.size() < LeastCalls || !Out.isFirstAt(Wait->Text))
      continue;
    const std::optional<Repetition> By = repetitionOf(W, *Wait);
    Out.report(By ? Level::Warning : Level::Advice, Wait->Text,
               formatv("every error check by '{0}' waits for the whole device",
                       F.Name));
    Out.note(By && !By->Calls.empty() ? By->Calls.front()->Text
                                      : *Calls.begin(),
             "called here");
    if (By)
      Out.note(By->Loop->Text.start(), "in this loop");
    Out.fixOr(std::nullopt, "wait only in a build for debugging; a later call "
                            "still reports the error");
  }
}

/// A number that comes back between two launches leaves the device idle until
/// the second is queued.
static void reportRoundTrips(const Workspace &W, Reporter &Out) {
  const auto Launches = functionsReaching(
      W, [](const Function &F) { return any_of(F.Nodes, showsShape); });
  const auto Queues = [&](const Node &N) {
    return showsShape(N) || N.is(Effect::Scan) ||
           (N.is(Op::Call) &&
            any_of(W.Flow.calleesOf(N),
                   [&](const Function *F) { return Launches.contains(F); }));
  };
  for (const Function *F : Launches)
    for (const Node &N : F->Nodes) {
      const Variable *Number = isBlockingCopy(N) &&
                                       N.child(0).is(Op::AddressOf) &&
                                       N.child(0).child(0).is(Op::Variable)
                                   ? baseOf(W, N.child(0))
                                   : nullptr;
      if (!Number || Number->Kind != Storage::Local ||
          !isNumber(Number->Repr) || F->has(Function::Main) ||
          std::none_of(&F->body(), &N, Queues))
        continue;
      const Node *Next = std::find_if(&N, F->body().subtree().end(), Queues);
      if (Next == F->body().subtree().end() || !Out.isFirstAt(N.Text))
        continue;
      Out.report(
          Level::Advice, N.Text,
          formatv("this copy of '{0}' makes the host wait between two launches",
                  Number->Name));
      Out.note(Next->Text, "the device is idle until this is queued");
      Out.fixOr(std::nullopt, "let the later kernels read the value on the "
                              "device, and size them for an upper bound");
    }
}

static void run(const Workspace &W, Reporter &Out) {
  reportErrorChecks(W, Out);
  reportRoundTrips(W, Out);
  for (const RepeatedPlace &Place : findRepeated(W, isWait)) {
    if (Place.In->canDoWithout(*Place.At).isUnknown() ||
        !Out.isFirstAt(Place.At->Text))
      continue;
    // Where a copy drains the queue anyway, the wait adds little.
    const bool IsSoleWait = !Place.In->Does.findOnHost([](const Node &N) {
      return isBlockingCopy(N) ||
             (N.is(Op::Fill) && N.detail<Ordering>() == Ordering::Fence) ||
             N.is(Op::Release) || N.is(Purpose::EventWait);
    });
    Out.report(
        IsSoleWait && Place.In->launchesOnGpu() ? Level::Warning
                                                : Level::Advice,
        Place.At->Text,
        "the host waits here on each trip, but uses nothing that it waits for");
    Out.repeatedBy(Place);
    Out.groupBy(W.Source.placeOf(Place.By.Loop->Text));
    Out.fixOr(
        moveAfterLoop(W, Place),
        "wait once, after the loop; the queue keeps the launches in order");
  }
}

const Check NeedlessSyncCheck{
    .Name = "kerf-needless-sync",
    .Summary =
        "a wait that a loop repeats, although nothing on the host needs it",
    .Run = run};

} // namespace kerf
