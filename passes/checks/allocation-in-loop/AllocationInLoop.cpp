// kerf-allocation-in-loop: a device's memory that each trip of a loop allocates
// and frees.

#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/OtherTargets.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/Check.h"

namespace kerf {

/// One in a stream comes from a pool.
static bool isAllocation(const Node &N) {
  return N.is(Op::Allocate) && N.detail<Memory>() == Memory::Device &&
         N.Size > 1 && !N.stream();
}

/// The declaration of the local handle or container that frees the buffer at
/// its end; null if there is none.
static const Node *ownerOf(const Workspace &W, const Node &Allocate) {
  const Node *Declare = Allocate.parent();
  while (Declare->is(Op::Member) || Declare->is(Op::Aggregate) ||
         (Declare->is(Op::Block) && Declare->Repr != Scalar::None))
    Declare = Declare->parent();
  const Variable *V = Declare->is(Op::Declare) && !Allocate.has(Node::InBytes)
                          ? W.P.variable(Declare->Ref)
                          : nullptr;
  // A handle that is stored or returned keeps the buffer alive.
  const auto IsKept = [](const Node *Use) {
    const Node *User =
        Use->parent()->is(Op::Load) || Use->parent()->is(Op::AddressOf)
            ? Use->parent()->parent()
            : Use->parent();
    return Use->isPlace() &&
           (User->is(Op::Assign) || User->is(Op::Return) ||
            User->is(Op::Member) || User->is(Op::Construct) ||
            (User->has(Keeps) && User->child(0).is(Op::AddressOf) &&
             !User->child(0).has(Node::ReadOnly) &&
             !User->child(0).contains(*Use)));
  };
  return V && V->Kind == Storage::Local &&
                 none_of(W.Uses.seenFrom(Allocate, V->Symbol), IsKept)
             ? Declare
             : nullptr;
}

static const Node *releaseOf(const Workspace &W, const RepeatedPlace &Place) {
  const auto Buffer = W.Flow.targetsOf(*Place.At);
  return Place.In->Does.findOnHost([&](const Node &N) {
    return N.is(Op::Release) && Buffer.size() == 1 &&
           is_contained(W.Flow.addressesOf(N.child(0)).Targets, Buffer.front());
  });
}

static Verdict hasOneSize(const HostLoop &In, const Node &Allocate) {
  Verdict All = Verdict::proved();
  for (const Node &Size : Allocate.children())
    All &= In.keeps(Size, Allocate);
  return All;
}

/// A buffer that stays is also there while the rest of a trip allocates others.
static Verdict addsNoMemory(const HostLoop &In, const Node &Allocate,
                            const Node &End) {
  const Node *Other = In.Does.findOnHost([&](const Node &N) {
    return N.is(Op::Allocate) && N.detail<Memory>() == Memory::Device &&
           !(In.Loop.contains(N) && &N < &End &&
             N.Text.Begin >= Allocate.Text.Begin) &&
           !(In.Loop.contains(N) && &N < &Allocate &&
             none_of(
                 llvm::make_range(&N, &Allocate),
                 [](const Node &Between) { return Between.is(Op::Release); }) &&
             &regionOf(N) == &regionOf(Allocate));
  });
  return Other ? Verdict::assumes(
                     "the device has room for it beside the buffer from " +
                     In.W.Source.placeOf(Other->Text))
               : Verdict::proved();
}

/// It is allocated where it was, but only once, so a loop with no trip
/// allocates nothing.
static std::optional<Fix> keepPointer(const Workspace &W,
                                      const RepeatedPlace &Place,
                                      const Node &Release) {
  const Node &Allocate = *Place.At, &Loop = *Place.By.Loop,
             &Store = *Allocate.parent();
  const Variable *Pointer = Store.is(Op::Assign)
                                ? W.P.variable(loadedVariable(Release.child(0)))
                                : nullptr;
  if (!Pointer || baseOf(W, Store.child(0)) != Pointer ||
      !Loop.Text.contains(Pointer->NameText) ||
      !runsOnEachTrip(Release, Loop) || &Release < &Allocate)
    return std::nullopt;
  const auto Mentions = W.Uses.seenFrom(Loop, Pointer->Symbol);
  const Node &Declare =
      **find_if(Mentions, [](const Node *Use) { return Use->is(Op::Declare); });
  const StatementSite Site = siteOf(W, Loop), Declared = siteOf(W, Declare);
  const Span Allocation = statementAround(W, Store),
             Freeing = statementThatIs(W, Release);
  const auto IsOtherUse = [&](const Node *Use) {
    return Use != &Declare && !Store.contains(*Use) &&
           (!isOnlyRead(*Use) || !Loop.contains(*Use) || Use < &Store ||
            Use > &Release + Release.Size);
  };
  const Node *Whole = &Store;
  while (Whole->parent() != &LoopParts(Loop).Body && Whole->parent())
    Whole = Whole->parent();
  if (!Site || !Declared || !Allocation || !Freeing || !Release.isSpelled() ||
      any_of(Mentions, IsOtherUse) || isLeftByReturn(W, Loop) ||
      Whole->is(Op::Declare) ||
      (Whole->isSpelled() && W.P.macrosUsedAt(Whole->Text).empty() &&
       !Whole->is(Op::Call) && Whole != Store.parent()) ||
      (Declare.Size > 1 && !Declare.child(0).is(Op::Zero)) ||
      W.Source.find(spanning(W.P.functionOf(Loop).NameText, Loop.Text.start()),
                    Pointer->Name) ||
      W.Source.find(spanning(Loop.Text.end(), W.P.functionOf(Loop).body().Text),
                    Pointer->Name))
    return std::nullopt;
  FixBuilder Out(W);
  Out.removeStatement(Declared.Text);
  // A macro for error checks may be more than one statement.
  const std::string Break = W.Source.breakAt(Allocation),
                    Inside =
                        Break +
                        (Break == " " ? "" : W.Source.levelIn(Loop.Text.File));
  const bool NeedsBraces = !W.P.macrosUsedAt(Allocation).empty();
  Out.replace(Allocation.start(), "if (" + Pointer->Name + " == nullptr)" +
                                      (NeedsBraces ? " {" : "") + Inside);
  if (NeedsBraces)
    Out.replace(W.Source.endOfLine(Allocation), Break + "}");
  surround(
      Site,
      {W.Source.flattened(spanning(Pointer->Text.start(), Pointer->NameText)) +
       " = nullptr;"},
      {W.Source.flattened(Freeing)}, Out);
  // Freeing waits for the device. kerf-needless-sync judges that wait.
  Out.replace(Release.Text,
              runtimeNameFor(W, Release.Text, "DeviceSynchronize()"));
  Place.In->requireSeen(Out);
  Out.require(addsNoMemory(*Place.In, Allocate, Release));
  return std::move(Out).finish(
      "allocate it on the first trip, and free it after the loop",
      Place.join(hasOneSize));
}

static std::optional<Fix>
hoistView(const Workspace &W, const RepeatedPlace &Place, const Node &Declare) {
  const SourceText &Source = W.Source;
  const Node &Allocate = *Place.At, &Loop = *Place.By.Loop;
  const Variable &View = *W.P.variable(Declare.Ref);
  const StatementSite Site = siteOf(W, Loop), Declared = siteOf(W, Declare);
  const auto Mentions = W.Uses.seenFrom(Loop, View.Symbol);
  const bool IsZeroed = Allocate.lastChild().is(Op::Label);
  // Other elements have constructors, and a View in doubt is taken to be
  // zeroed.
  const bool HoldsNumbers = any_of(Mentions, [](const Node *Use) {
    return Use->isPlace() && Use->parent()->parent()->is(Op::Element) &&
           Use->parent()->parent()->detail<Indexing>() != Indexing::Plain &&
           isNumber(Use->parent()->parent()->Repr);
  });
  const Span Lines = Declared ? Source.ownLinesOf(Declared.Text) : Span();
  if (!Site || Site.Owner || !Lines || !HoldsNumbers ||
      Allocate.parent() != &Declare || !W.Uses.isSetOnce(View.Symbol) ||
      !Source.startsLine(Site.Text) ||
      (!IsZeroed && !Source.find(Declared.Text, "WithoutInitializing")) ||
      Source.find(spanning(Site.Text, Declared.Text.start()), View.Name))
    return std::nullopt;
  FixBuilder Out(W);
  // The braces end it before Kokkos::finalize may run.
  const std::string Margin = Source.indentOf(Site.Text).str(),
                    Level = Source.levelIn(Loop.Text.File);
  Out.replace(Site.Text.start(), "{\n" + Margin + Level +
                                     Source.flattened(Declared.Text) + "\n" +
                                     Margin + Level);
  for (const Span Line : Source.indentableLinesIn(Site.Text))
    if (Line.Begin != Site.Text.Begin &&
        (Line.Begin < (IsZeroed ? Declared.Text.Begin + 1 : Lines.Begin) ||
         Line.Begin >= Lines.End))
      Out.replace(Line, Level);
  Out.replace(Source.endOfLine(Site.Text), "\n" + Margin + "}");
  Out.replace(IsZeroed ? Declared.Text : Lines,
              IsZeroed ? "Kokkos::deep_copy(" + View.Name + ", 0);" : "");
  if (!isEntered(Loop))
    Out.assume("the View can be allocated also where the loop has no trip");
  if (any_of(Mentions, [](const Node *Use) {
        const Node *User = Use->isPlace() ? Use->parent()->parent() : nullptr;
        return User && (User->is(Op::Call) || User->is(Op::Declare) ||
                        (User->is(Op::Opaque) && !User->is(Effect::None)));
      }))
    Out.assume("no copy of " + inQuotes(View.Name) + " outlives its trip");
  Place.In->requireSeen(Out);
  Out.require(addsNoMemory(*Place.In, Allocate, Loop.subtree().back()));
  return std::move(Out).finish(
      "allocate it before the loop",
      Place.join([&](const HostLoop &In, const Node &Twin) {
        return hasOneSize(In, Twin) &=
               In.canDoWithout(Twin).isUnknown()
                   ? Verdict::assumes(
                         "nothing relies on the fence with which the View ends")
                   : Verdict::proved();
      }));
}

static void run(const Workspace &W, Reporter &Out) {
  for (const RepeatedPlace &Place : findRepeated(W, isAllocation)) {
    const Node &Allocate = *Place.At;
    const Node *Owner = ownerOf(W, Allocate),
               *Release = Owner ? nullptr : releaseOf(W, Place);
    const bool IsSame =
        Place.isDirect() ? !hasOneSize(*Place.In, Allocate).isUnknown()
                         : all_of(Allocate.children(), [&](const Node &Size) {
                             return seemsInvariant(W, Size, *Place.By.Loop);
                           });
    if ((!Owner && !Release) || !IsSame || !Out.isFirstAt(Allocate.Text))
      continue;
    const Variable *Named =
        Owner ? W.P.variable(Owner->Ref)
              : W.P.variable(loadedVariable(Release->child(0)));
    Out.report(Level::Warning, Allocate.Text,
               (Named ? inQuotes(Named->Name) : "this buffer") +
                   " is allocated and freed on each trip, with the same size");
    if (Release)
      Out.note(Release->Text, "it is freed here");
    Out.repeatedBy(Place);
    Out.fixOr(!Place.isDirect() ? std::nullopt
              : Owner           ? hoistView(W, Place, *Owner)
                                : keepPointer(W, Place, *Release),
              "allocate it once, before the loop, and hand it in");
  }
}

const Check AllocationInLoopCheck{
    .Name = "kerf-allocation-in-loop",
    .Summary = "a device's memory that each trip of a loop allocates and frees",
    .Run = run};

} // namespace kerf
