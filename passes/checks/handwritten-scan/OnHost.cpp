// Of the statements around a scan's launches, only those go. Waits, tests for
// errors, allocations and frees stay where they are.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "passes/checks/handwritten-scan/Site.h"

namespace kerf::scan {

static bool hasLaunch(const Node &N) {
  return any_of(N.subtree(), [](auto &Part) { return Part.is(Op::Launch); });
}

namespace {

class Sorter {
public:
  Sorter(const Workspace &W, Site &Out);

  /// False if a statement can neither stay nor go.
  bool sort(const Node &Statement);

private:
  void addNames(const Node &N);
  bool isAside(const Node &N) const;

  const Workspace &W;
  Site &Out;
  SetVector<const Function *> TouchingDevice;
  /// The variables that the launches name.
  DenseSet<Id> Launched;
};

} // namespace

/// The host itself may reach the arrays, on a CPU or in managed memory.
static bool touchesDevice(const Node &N) {
  return N.is(Op::Launch) || N.is(Op::Copy) || N.is(Op::Fill) ||
         (N.is(Op::Element) && (N.numChildren() > 1 || isNumber(N.Repr))) ||
         N.is(Effect::Scan) || N.is(Effect::Replay);
}

Sorter::Sorter(const Workspace &W, Site &Out)
    : W(W), Out(Out), TouchingDevice(functionsReaching(W, [](auto &F) {
        return any_of(F.Nodes, touchesDevice);
      })) {
  for (const Node &N : Out.Code.nodes())
    if (N.is(Op::Launch))
      addNames(libraryQueueOf(N) ? *libraryQueueOf(N)->parent() : N);
}

void Sorter::addNames(const Node &N) {
  for (const Node &Part : N.subtree())
    if (Part.is(Op::Variable))
      Launched.insert(Part.Ref);
    else if (Part.is(Op::Closure))
      for (const Function *Body : W.Uses.bodiesOf(Part))
        addNames(Body->body());
}

bool Sorter::isAside(const Node &N) const {
  if (N.is(Op::Release) || N.is(Effect::Wait) ||
      (N.is(Op::Assign) && N.child(1).is(Op::Allocate)))
    return true;
  if (touchesDevice(N) || (N.is(Op::Variable) && Launched.contains(N.Ref) &&
                           (N.Repr == Scalar::Pointer || !isOnlyRead(N))))
    return false;
  return none_of(
             W.Flow.calleesOf(N),
             [&](const Function *F) { return TouchingDevice.contains(F); }) &&
         all_of(N.children(), [&](const Node &Part) { return isAside(Part); });
}

bool Sorter::sort(const Node &Statement) {
  auto Sort = [&](const Node &Part) { return sort(Part); };
  if (!hasLaunch(Statement)) {
    if (Statement.is(Op::Declare) &&
        (Statement.Size == 1 || isPure(Statement.child(0))))
      return true;
    Out.Aside.insert(&Statement);
    return isAside(Statement);
  }
  if (is_contained(map_range(Statement.children(), std::mem_fn(&Node::Kind)),
                   Op::Queue))
    return Statement.isSpelled();
  if (Statement.is(Op::If))
    return isPure(Statement.child(0)) &&
           all_of(drop_begin(Statement.children()), Sort);
  if (Statement.is(Op::Loop))
    return sort(LoopParts(Statement).Body);
  if (!Statement.is(Op::Block))
    return false;
  const Node &Last = Statement.lastChild();
  return Last.is(Op::Launch) ? Statement.isSpelled() && isPure(Last.lastChild())
                             : all_of(Statement.children(), Sort);
}

/// Whether a library's launch is sure to run where its Queue says, and the text
/// of that means the same where \p Code begins.
static bool isSettled(const Workspace &W, Statements Code, const Node &Queue) {
  if (Queue.detail<QueueForm>() == QueueForm::Alpaka)
    return isUsableBefore(W, Code,
                          Queue.parent()->is(Op::Opaque)
                              ? Queue.parent()->child(0)
                              : Queue.parent()->child(0).child(0));
  // The space may have been read off a policy's definition.
  return !Queue.has(Node::InMacro) &&
         (!Queue.Ref || W.Uses.isSetOnce(Queue.Ref)) &&
         all_of(Queue.parent()->children(), [&](const Node &Part) {
           const Id Policy = Part.is(Op::Configure) || Part.is(Op::Declare)
                                 ? loadedVariable(Part.child(0))
                                 : 0;
           return !Policy || W.Uses.isSetOnce(Policy);
         });
}

/// The one stream or queue that all the launches use.
static Expected<RuntimeQueue> queueOf(const Workspace &W, Statements Code) {
  std::map<std::pair<TypeId, std::string>, RuntimeQueue> Queues;
  bool IsKnown = true;
  for (const Node &N : Code.nodes()) {
    if (!N.is(Op::Launch))
      continue;
    if (const Node *Queue = libraryQueueOf(N)) {
      const auto Form = Queue->detail<QueueForm>();
      const std::string Text = W.Source.flattened(Queue->Text);
      IsKnown &= isSettled(W, Code, *Queue);
      Queues.try_emplace({Queue->Type, isDefaultInstance(Form) ? "" : Text},
                         runtimeQueueFor(Form, Text));
      continue;
    }
    if (!showsShape(N) || launchesFunctor(W, N))
      return createStringError(
          "kerf cannot tell where and when the library runs these launches");
    const Node *Stream = configurationOf(N)->stream();
    const std::string Text = Stream ? W.Source.flattened(Stream->Text) : "";
    IsKnown &= !Stream || isUsableBefore(W, Code, *Stream);
    Queues.try_emplace({0, Text}, Text);
  }
  if (!IsKnown || Queues.size() != 1)
    return createStringError("the launches may use several streams");
  return Queues.begin()->second;
}

/// The old code would then have done only a part of the scan.
static void assumeNoEarlyExit(const Workspace &W, Site &At) {
  const auto Throws = [](const Node &N) { return N.has(CallTrait::Throws); };
  const SetVector<const Function *> Throwing = functionsReaching(
      W, [&](const Function &F) { return any_of(F.Nodes, Throws); });
  const auto Leaves = [&](const Node &N) {
    return N.is(Op::Return) || N.is(Op::Break) || N.is(Op::Continue) ||
           (Throws(N) && !N.is(Effect::Wait)) ||
           any_of(W.Flow.calleesOf(N),
                  [&](const Function *F) { return Throwing.contains(F); });
  };
  for (const Node *Statement : At.Aside)
    if (any_of(Statement->subtree(), Leaves))
      At.Found.Assumptions.insert(
          "nothing reads the arrays if the statement at " +
          W.Source.placeOf(Statement->Text) + " leaves between the launches");
}

static Expected<Site> siteIn(const Workspace &W, const Node &First, Span Last,
                             Call::Shape Over) {
  const Node *Opening = &statementWith(W, First);
  while (Opening->parent() && !Opening->parent()->Text.contains(Last))
    Opening = &statementWith(W, *Opening->parent());
  if (!Opening->parent() || W.P.functionOf(First).has(Function::ForDevice))
    return noMatch();
  Site Result{{Opening, Opening}};
  for (const Node &Each : Opening->parent()->children())
    if (Each.Text.contains(Last) && &Each > Opening)
      Result.Code.Last = &Each;
  Expected<RuntimeQueue> Queue = queueOf(W, Result.Code);
  if (!Queue)
    return Queue.takeError();
  if (!Queue->Header.empty() && Over == Call::Rows)
    return createStringError("the runtime scans rows only in CUDA's streams");
  Sorter Statements(W, Result);
  for (const Node &Each : Result.Code.each())
    if (!Statements.sort(Each))
      return createStringError("other work on these arrays stands between the "
                               "launches");
  std::vector<Match> Fitting =
      tryCalls(W, {Result.Code, Result.Code, {}, Result.Aside},
               guessCalls(W, Result.Code, Over));
  if (Fitting.empty())
    return noMatch();
  Result.Found = std::move(Fitting.front());
  assumeNoEarlyExit(W, Result);
  Result.Lines = spell(W, Result.Found.Made, *Queue);
  if (!Queue->Header.empty())
    Result.Header = Queue->Header;
  if (!Queue->BackEnds.empty())
    Result.Found.Assumptions.insert("the code is only built for " +
                                    Queue->BackEnds.str());
  return Result;
}

Expected<Site> siteOnHost(const Workspace &W, const Node &First,
                          const Node &Last, Call::Shape Over) {
  std::optional<Site> Agreed;
  Proof Grounds = joinTwins(W, First, [&](const Node &Twin) {
    Expected<Site> Own = siteIn(W, Twin, Last.Text, Over);
    if (!Own)
      return verdictOf(Own.takeError());
    if (Agreed && Agreed->Lines != Own->Lines)
      return verdictOf(noMatch());
    if (Agreed)
      Own->Found.ReliesOn.insert_range(Agreed->Found.ReliesOn);
    Agreed = std::move(*Own);
    return Agreed->Found.verdict();
  });
  if (Grounds.isUnknown())
    return createStringError(Grounds.verdict().reason());
  if (!Agreed)
    return noMatch();
  Agreed->Grounds = std::move(Grounds);
  if (W.P.has(UsesGraph) && Over == Call::DeviceRange)
    Agreed->Grounds.require(Verdict::assumes(
        "a scan as large has run on the stream before one is captured in a "
        "graph"));
  return std::move(*Agreed);
}

} // namespace kerf::scan
