// kerf-redundant-copy: a transfer that a loop repeats with the same contents,
// or that nothing reads.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/DeadClears.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/Check.h"

namespace kerf {

static bool isTransfer(const Node &N) {
  return N.is(Op::Copy) && N.detail<Ordering>() != Ordering::None;
}

/// That neither end of \p Copy changes in the loop, other than by it.
static Verdict changesNothing(const HostLoop &In, const Node &Copy) {
  Verdict All = Verdict::proved();
  for (const Node &Operand : Copy.children())
    if (!All.isUnknown())
      All &= In.Loop.contains(Copy)
                 ? In.keeps(Operand, Copy)
                 : Verdict::provedIf(seemsInvariant(In.W, Operand, In.Loop),
                                     "it varies");
  for (const unsigned End : {0, 1})
    if (!All.isUnknown())
      All &= In.leavesAlone(Copy.child(End), Copy);
  // Within one buffer, the copy changes its own source.
  const auto To = In.W.Flow.targetsOf(Copy.child(0)),
             From = In.W.Flow.targetsOf(Copy.child(1));
  All &= Verdict::provedIf(
      none_of(To, [&](const Cell *C) { return is_contained(From, C); }),
      "it varies");
  return All;
}

/// It stays in its place, so what comes before it on the first trip, and a loop
/// with no trip, see what they did.
static std::optional<Fix> copyOnFirstTrip(const Workspace &W,
                                          const RepeatedPlace &Place) {
  const Node &Copy = *Place.At, &Loop = *Place.By.Loop;
  const Span Statement = Place.isDirect() ? statementThatIs(W, Copy) : Span();
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Statement || !Counted || !Counted->Start ||
      !Counted->Start->isSpelled() || !Counted->Start->is(Op::Constant) ||
      Counted->Step != &LoopParts(Loop).Step ||
      !isInteger(Counted->Tested->Repr) ||
      W.Uses.isAddressTaken(*W.P.variable(Counted->Counter)))
    return std::nullopt;
  FixBuilder Out(W);
  const std::string Break = W.Source.breakAt(Statement);
  const bool NeedsBraces = !W.P.macrosUsedAt(Statement).empty();
  Out.replace(
      Statement.start(),
      formatv("if ({0} == {1}){2}{3}{4}", W.P.variable(Counted->Counter)->Name,
              operandText(W, *Counted->Start), NeedsBraces ? " {" : "", Break,
              Break == " " ? "" : W.Source.levelIn(Statement.File)));
  if (NeedsBraces)
    Out.replace(W.Source.endOfLine(Statement), Break + "}");
  Place.In->requireSeen(Out);
  return std::move(Out).finish(
      "copy on the first trip only",
      Place.join([](const HostLoop &In, const Node &Twin) {
        const Verdict OnWait = Twin.detail<Ordering>() == Ordering::Queued
                                   ? Verdict::proved()
                                   : In.canDoWithout(Twin);
        return changesNothing(In, Twin) &=
               OnWait.isUnknown()
                   ? Verdict::assumes("nothing in the loop needs the wait that "
                                      "the copy implies")
                   : OnWait;
      }));
}

/// Whether the whole program has no read of what \p Copy writes.
static bool isNeverRead(const Workspace &W, const Node &Copy) {
  const auto Targets = W.Flow.targetsOf(Copy.child(0));
  const auto IsUnread = [](const auto &Self, const Cell *C) -> bool {
    return !C->Escaped && !C->IsExposed && C->Reads.empty() &&
           all_of(C->Fields,
                  [&](const Cell *Part) { return Self(Self, Part); });
  };
  return !Targets.empty() && all_of(Targets, [&](const Cell *C) {
    return C->Kind == Cell::Origin::Heap && IsUnread(IsUnread, C);
  });
}

static std::vector<DeadClear> findUnread(const Workspace &W) {
  std::vector<DeadClear> All = findDeadCopies(W);
  for (const Function &F : W.P.functions())
    for (const Node &N : F.Nodes)
      if (isTransfer(N) && W.Device.sidesOf(F) & Kernels::OnHost &&
          all_of(F.Jobs,
                 [&](unsigned Job) {
                   return W.P.unit(Job).OpenBecause.empty();
                 }) &&
          isNeverRead(W, N))
        All.push_back({.At = &N,
                       .Buffer = baseOf(W, N.child(0)),
                       .Grounds = joinTwins(W, N, [&](const Node &Twin) {
                         return Verdict::provedIf(isNeverRead(W, Twin),
                                                  "an instance reads it");
                       })});
  std::erase_if(All,
                [](const DeadClear &Each) { return Each.Grounds.isUnknown(); });
  return All;
}

static void run(const Workspace &W, Reporter &Out) {
  for (const DeadClear &Dead : findUnread(W)) {
    if (!Out.isFirstAt(Dead.At->Text))
      continue;
    const std::optional<Repetition> By = repetitionOf(W, *Dead.At);
    // A loop with nothing else in it measures the transfer.
    if (By && !HostLoop(W, *By->Loop).launches())
      continue;
    Out.report(By && !Dead.Writes.empty() ? Level::Warning : Level::Advice,
               Dead.At->Text,
               formatv("nothing reads what this copies to {0}{1}",
                       Dead.Buffer && !Dead.Buffer->Name.empty()
                           ? inQuotes(Dead.Buffer->Name)
                           : "the buffer",
                       Dead.Writes.empty() ? "" : " before it is overwritten"));
    for (const Node *Write : Dead.Writes)
      Out.note(Write->Text, "it is overwritten here");
    // No trace has looked for the readers that another build may have.
    Out.fixOr(Dead.Writes.empty() ? std::nullopt : dropClear(W, Dead),
              "remove the copy, or use its result");
    if (!By || HostLoop(W, *By->Loop).isTimedRepetition())
      Out.expect(By ? Prospect::DroppedRepeats : Prospect::InFills);
  }
  for (const RepeatedPlace &Place : findRepeated(W, isTransfer)) {
    if (changesNothing(*Place.In, *Place.At).isUnknown() ||
        !Out.isFirstAt(Place.At->Text))
      continue;
    Out.report(Level::Warning, Place.At->Text,
               "each trip copies the same contents again");
    Out.repeatedBy(Place);
    Out.fixOr(copyOnFirstTrip(W, Place), "copy once, before the loop");
  }
}

const Check RedundantCopyCheck{.Name = "kerf-redundant-copy",
                               .Summary =
                                   "a transfer that a loop repeats with the "
                                   "same contents, or that nothing reads",
                               .Run = run,
                               .Needs = Rule::AllUses};

} // namespace kerf
