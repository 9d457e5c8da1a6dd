// Takes a dead clear away, and leaves whatever ordering it gave.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/DeadClears.h"
#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/Slice.h"
#include "lib/Refactor/Statements.h"

namespace kerf {

static bool hasHarmlessOperands(const Workspace &W, const Node &N) {
  return all_of(N.children(),
                [&](const Node &Operand) { return isHarmless(W, Operand); });
}

/// Whether some work of the program goes to a stream other than the default.
static bool usesStreams(const Workspace &W) {
  return W.P.has(MakesStream) || W.P.has(NamesStream);
}

static const Node *streamOf(const Node &N) {
  const Node *Configure = N.is(Op::Launch) ? configurationOf(N) : nullptr;
  return (Configure ? *Configure : N).stream();
}

/// Work that a graph captures does not run where it stands.
static bool mayRunApart(const Workspace &W, const DeadClear &Clear) {
  const Node *Own = streamOf(*Clear.At);
  return W.P.has(UsesGraph) && !Clear.Loop &&
         any_of(Clear.Accesses, [&](const Node *N) {
           const Node *Other = streamOf(*N);
           return Other && (!Own || !isSameExpression(*Own, *Other));
         });
}

static std::string skipZeroing(const Node &Allocate, FixBuilder &Out) {
  const Node &Label = Allocate.lastChild();
  if (!Label.is(Op::Label) || !Label.isSpelled())
    return {};
  const auto Form = Label.detail<LabelForm>();
  const std::string Property = "Kokkos::WithoutInitializing, ";
  if (Form == LabelForm::Property) {
    Out.replace(Label.Text.start(), Property);
  } else {
    const bool NeedsString = Form == LabelForm::Pointer;
    Out.replace(Label.Text.start(), "Kokkos::view_alloc(" + Property +
                                        (NeedsString ? "std::string(" : ""));
    Out.replace(Label.Text.end(), NeedsString ? "))" : ")");
  }
  return "allocate it without initialising";
}

static std::string dropFill(const DeadClear &Clear, FixBuilder &Out) {
  const Node &Fill = *Clear.At;
  const auto Orders = Fill.detail<Ordering>();
  const bool Waits = Clear.MayBeOnHost || Fill.is(Op::Copy);
  if (!hasHarmlessOperands(Out.W, Fill))
    return {};
  if (Orders == Ordering::Fence ||
      (Orders == Ordering::DefaultQueue && (Waits || usesStreams(Out.W)))) {
    if (!Fill.isSpelled())
      return {};
    Out.replace(Fill.Text,
                Orders == Ordering::Fence
                    ? "Kokkos::fence()"
                    : runtimeNameFor(Out.W, Fill.Text, "StreamSynchronize(0)"));
    return Orders == Ordering::Fence ? "keep only its fence"
           : Waits ? "keep only its wait"
                   : "keep only the order that it gives to the streams";
  }
  const Span Statement = statementThatIs(Out.W, Fill);
  if (!Statement)
    return {};
  Out.removeStatement(Statement);
  return Fill.is(Op::Copy) ? "remove the copy" : "remove the clear";
}

/// Removes \p N, which is a statement by itself.
static bool dropStatement(const Node &N, FixBuilder &Out) {
  const Span Statement = N.isSpelled() ? statementAround(Out.W, N) : Span();
  if (!Statement || Statement.Begin != N.Text.Begin ||
      Out.W.Source.hasDirective(Statement) ||
      Out.W.Source.before(Statement).IsInDirective)
    return false;
  Out.removeStatement(Statement);
  return true;
}

static std::string dropLaunch(const Node &Launch, FixBuilder &Out) {
  const Node *Configure = configurationOf(Launch);
  if (!hasHarmlessOperands(Out.W, Launch) ||
      (Configure && !hasHarmlessOperands(Out.W, *Configure)) ||
      !dropStatement(statementOf(Launch), Out))
    return {};
  if (Configure && isWrittenOut(*Configure) && !Configure->Ref &&
      usesStreams(Out.W))
    Out.assume(
        "no other stream relies on this launch to wait for the default stream");
  return "remove the launch";
}

/// The stores in \p N, and in the bodies of the ranges there.
static unsigned storesIn(const Workspace &W, const Node &N) {
  unsigned Count = 0;
  for (const Node &Part : N.subtree()) {
    Count += Part.is(Op::Assign) && !Part.child(0).is(Op::Variable);
    for (const Function *Body : W.Flow.calleesOf(Part))
      Count += storesIn(W, Body->body());
  }
  return Count;
}

static std::string dropStore(const DeadClear &Clear, FixBuilder &Out) {
  const Node *Loop = Clear.Loop;
  if (Loop->detail<LoopKind>() == LoopKind::Range &&
      Loop->parent()->Text == Loop->Text)
    Loop = Loop->parent();
  if (storesIn(Out.W, *Loop) == 1)
    return dropStatement(*Loop, Out) ? "remove the loop" : "";
  return dropStatement(*Clear.At, Out) ? "remove the store" : "";
}

static void addConditions(const DeadClear &Clear, FixBuilder &Out) {
  if (mayRunApart(Out.W, Clear))
    Out.assume("the work that overwrites the clear is not captured in a graph "
               "without it");
  for (const Function *F : Clear.NeedsAllCallsOf)
    requireAllCallsSeen(*F, Out);
  requireSliceSeen({.Nodes = Clear.Accesses.getArrayRef(),
                    .Traced = Clear.Traced.getArrayRef()},
                   Out);
  // Two clears of one buffer must not be each other's reason to go.
  for (const Node *N :
       concat<const Node *const>(Clear.Writes, ArrayRef(Clear.At)))
    Out.addSubject(N->Text);
  if (Clear.Loop)
    Out.addSubject(Clear.Loop->Text);
  if (Clear.Buffer)
    Out.addSubject(Clear.Buffer->NameText);
}

std::optional<Fix> dropClear(const Workspace &W, const DeadClear &Clear) {
  FixBuilder Out(W);
  const Node &At = *Clear.At;
  const std::string Done = At.is(Op::Allocate) ? skipZeroing(At, Out)
                           : At.is(Op::Fill) || At.is(Op::Copy)
                               ? dropFill(Clear, Out)
                           : At.is(Op::Launch) ? dropLaunch(At, Out)
                                               : dropStore(Clear, Out);
  if (Done.empty())
    return std::nullopt;
  addConditions(Clear, Out);
  return std::move(Out).finish(Done, Clear.Grounds);
}

} // namespace kerf
