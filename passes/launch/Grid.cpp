// More blocks for a grid-stride loop whose trips are independent.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/Indices.h"

namespace kerf::launch {

/// The loop `for (i = global index; i < n; i += total)`, if nothing else in the
/// kernel reads either.
static const Node *strideLoopOf(const Workspace &W, const Instance &Of) {
  for (const Node &Loop : Of.Body->body().children()) {
    const std::optional<CountedLoop> Counted =
        Loop.is(Op::Loop) && !Loop.is(LoopKind::TestsLast) ? asCountedLoop(Loop)
                                                           : std::nullopt;
    if (!Counted || !Counted->Start || Counted->Comparison != Operator::Less ||
        Counted->Test != &LoopParts(Loop).Condition ||
        Counted->Step != &LoopParts(Loop).Step ||
        !Counted->Step->is(Operator::Add) ||
        indexOf(W, *Counted->Start).Is != Index::Global ||
        indexOf(W, Counted->Step->child(1)).Is != Index::Total)
      continue;
    const auto IsOtherUse = [&](const Node &N) {
      return indexOf(W, N).Is != Index::None &&
             (LoopParts(Loop).Body.contains(N) || Counted->Test->contains(N) ||
              (!Loop.contains(N) && !N.parent()->is(Op::Declare) &&
               indexOf(W, *N.parent()).Is == Index::None));
    };
    return none_of(Of.Body->Nodes, IsOtherUse) &&
                   all_of(geometryOf(Of),
                          [&](const Node *N) {
                            return Of.Body->body().contains(*N);
                          })
               ? &Loop
               : nullptr;
  }
  return nullptr;
}

/// Whether \p Write touches bytes that no other trip of \p Pass does.
static bool isOwnElement(const Event &Write, const Iteration &Pass) {
  const Unknown &Counter = *Pass.Carried.front();
  const auto *Term = find_if(Write.Offset.Terms, [&](const Linear::Term &Each) {
    return Each.Of == &Counter;
  });
  if (Term == Write.Offset.Terms.end() || !Write.Size ||
      !Write.Size->isConstant() || Term->Times < Write.Size->Constant)
    return false;
  const Traits Rest =
      traitsOf(Write.Offset - Linear::of(Counter) * Term->Times +
               Write.On->whole().Address.value_or(Linear()));
  return !Rest.VariesByThread && Rest.Since < Pass.Number->Is.Since;
}

/// That it does not matter which thread takes which trip.
static Verdict hasIndependentTrips(const Workspace &W, const Instance &Of) {
  Verdict Depends = Verdict::unknown("a trip may depend on another");
  const Node *Loop = strideLoopOf(W, Of);
  if (!Loop)
    return Depends;
  const Tracer Run(W, *Of.Body, CudaDevice, /*IsKernel=*/true);
  const Trace *T = Run.trace();
  if (!T || T->Trips.empty() || T->Trips.front()->Loop != Loop)
    return Depends;
  const Iteration &Pass = *T->Trips.front();
  // The tracer does not list a pointer that a trip aims at another object.
  const bool CarriesMore =
      any_of(LoopParts(*Loop).Body.subtree(), [&](const Node &N) {
        const Variable *V = N.is(Op::Variable) && !isOnlyRead(N)
                                ? W.P.variable(N.Ref)
                                : nullptr;
        return V && !LoopParts(*Loop).Body.Text.contains(V->NameText);
      });
  if (Pass.EndsEarly || Pass.Carried.size() != 1 || CarriesMore)
    return Depends;
  for (const Event &E : T->Events) {
    if (!E.On || E.On->Belongs == Object::Owner::Thread ||
        E.Does == Event::Action::Read)
      continue;
    if (!isWithin(E.Where.Loop, &Pass) || !isOwnElement(E, Pass) ||
        any_of(T->Events, [&](const Event &Other) {
          return Other.On && Other.On->overlaps(*E.On) &&
                 (Other.Offset != E.Offset || Other.Size != E.Size ||
                  !isWithin(Other.Where.Loop, &Pass));
        }))
      return Depends;
  }
  for (const Access &Write : Of.Does.Accesses)
    for (const Access &Other : Of.Does.Accesses)
      if (const Variable *Base = baseOf(W, *Write.Through);
          Write.Writes &&
          (!Base || Base != baseOf(W, *Other.Through) ||
           !W.Uses.isSetOnce(Base->Symbol)) &&
          overlapOf(W, *Write.Through, *Other.Through) != Overlap::None)
        return Depends;
  const CountedLoop Counted = *asCountedLoop(*Loop);
  constexpr int64_t SafeBound = 1 << 30;
  const std::optional<Number> Bound = W.Flow.constantOf(*Counted.Bound);
  return bitWidth(Counted.Step->Repr) > 32 ||
                 (Bound && Bound->asInteger() <= SafeBound)
             ? Verdict::proved()
             : Verdict::assumes(
                   "the counter does not overflow with the longer stride");
}

void tuneGrid(TunedKernel &Of) {
  constexpr int64_t MostThreads = 1 << 20;
  const std::optional<GlobalUse> Use = globalUseOf(Of);
  if (!Use || Use->Indices != 1 || Use->Totals != 1 ||
      Of.does([](const Node &) { return true; }) ||
      !all_of(Of.Launches, [&](const Node *Launch) {
        const auto Blocks = fixedSizeOf(Of.W, *Launch, FirstPart),
                   Threads = fixedSizeOf(Of.W, *Launch, SecondPart);
        return Blocks && Threads && *Blocks * *Threads <= MostThreads &&
               Blocks == fixedSizeOf(Of.W, *Launch, FirstPart, 0) &&
               Threads == fixedSizeOf(Of.W, *Launch, SecondPart, 0);
      }))
    return;
  for (const unsigned Blocks : {2048, 8192}) {
    FixBuilder Out(Of.W);
    const auto Name = defineFor(Of.F, "blocks", "unsigned", Twine(Blocks),
                                Of.launchTexts(), Out);
    if (!Name)
      return;
    for (const Node *Launch : Of.Launches) {
      const Span Grid = sizeNodeOf(*Launch, FirstPart).Text;
      Out.replace(Grid, *Name);
      dropUnusedVariables(Of.W.P.functionOf(*Launch), {Grid}, "",
                          /*OnlyMarks=*/false, Out);
    }
    Of.requireSeen(Out);
    Of.requireSizesSeen(FirstPart, Out);
    Of.requireSizesSeen(SecondPart, Out);
    requireClosedProgram(Of.F, Out);
    Of.offer(
        {.Turns = Tuning::Knob::Grid, .When = Tuning::Need::FewBlocks},
        std::move(Out),
        formatv("let {0} blocks share the loop of '{1}'", Blocks, Of.F.Name),
        std::bind_front(hasIndependentTrips, std::cref(Of.W)));
  }
}

} // namespace kerf::launch
