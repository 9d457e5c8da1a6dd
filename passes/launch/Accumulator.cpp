// Keeps an element in a register across a loop that updates it on each trip.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/TunedKernel.h"

namespace kerf::launch {

static bool storesElement(const Node &N) {
  return (N.is(Op::Update) || N.is(Op::Assign)) && N.child(0).is(Op::Element) &&
         N.child(0).numChildren() > 1 && isNumber(N.Repr) &&
         bitWidth(N.Repr) >= 32;
}

/// The places in \p Loop that are the element of \p Store. None unless the loop
/// reads it, and nothing else there can tell where it is kept.
static std::vector<const Node *> usesOf(const Workspace &W, const Node &Store,
                                        const Node &Loop) {
  const Node &Element = Store.child(0);
  if (!storesElement(Store) || !isHoistable(W, Element, Loop) ||
      !runsOnEachTrip(Store, Loop) || isLeftByReturn(W, Loop) ||
      std::any_of(&Loop, &Store, [&](const Node &N) {
        return N.is(Op::Break) && targetOf(N) == &Loop;
      }))
    return {};
  const Effects Does = effectsOf(W, Loop, /*IsInKernel=*/true);
  if (Does.Unfollowed ||
      Does.find([](const Node &N) { return !N.is(Purpose::Local); }))
    return {};
  std::vector<const Node *> Uses;
  bool IsRead = false;
  for (const Access &Each : Does.Accesses) {
    if (Each.At->has(Node::Volatile))
      return {};
    if (LoopParts(Loop).Body.contains(*Each.At) &&
        isSameExpression(*Each.Through, Element) && Each.Through->isSpelled() &&
        Each.Through->Type == Element.Type)
      Uses.push_back(Each.Through);
    else if (overlapOf(W, *Each.Through, Element) != Overlap::None)
      return {};
    IsRead |= !Uses.empty() && Uses.back() == Each.Through &&
              !Each.At->is(Op::Assign);
  }
  const Variable *Base = baseOf(W, Element);
  return IsRead && Base && !Base->has(Variable::Unstable) &&
                 !W.Source.find(Base->Text, "volatile")
             ? Uses
             : std::vector<const Node *>();
}

/// The test that \p Loop has a first trip: empty if it always has, and nothing
/// if that cannot be spelled.
static std::optional<std::string> entryTestOf(const Workspace &W,
                                              const Node &Loop) {
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted || !Counted->Start ||
      Counted->Test != &LoopParts(Loop).Condition ||
      !Loop.contains(*Counted->Start) || !Counted->Start->isSpelled() ||
      !Counted->Test->isSpelled() || !Counted->Tested->isSpelled() ||
      !isHoistable(W, *Counted->Start, Loop) ||
      !isHoistable(W, *Counted->Bound, Loop))
    return std::nullopt;
  if (isEntered(Loop) &&
      Counted->Start->detail<Spelling>() == Spelling::Literal &&
      Counted->Bound->detail<Spelling>() == Spelling::Literal)
    return "";
  // Without the counter, the comparison must still be made in a type of the
  // same sign.
  const Node &Start = Counted->Start->unconverted();
  const bool IsSmall = Start.is(Op::Constant) && Start.Ref <= INT32_MAX;
  if (isSigned(Counted->Bound->unconverted().Repr) !=
          isSigned(Counted->Bound->Repr) ||
      (!IsSmall && Start.Repr != Counted->Tested->unconverted().Repr))
    return std::nullopt;
  const Span Test = Counted->Test->Text, Counter = Counted->Tested->Text;
  return (W.Source.of(between(Test.start(), Counter)) +
          operandText(W, *Counted->Start) +
          W.Source.of(between(Counter, Test.end())))
      .str();
}

void tuneAccumulators(TunedKernel &Of) {
  const Workspace &W = Of.W;
  std::set<Span> Taken;
  for (const WarmPlace &Place : findWarm(W, Of.K, storesElement)) {
    const Node &Store = *Place.At, &Element = Store.child(0);
    const Node *Loop = Store.parent();
    while (Loop && !Loop->is(Op::Loop))
      Loop = Loop->parent();
    const Variable *Base = baseOf(W, Element);
    // The compiler does it by itself for a restricted pointer, and for a
    // thread's own array.
    if (!Loop || !Base || Base->has(Variable::Restrict) ||
        (Base->Length != 0 && Base->Kind == Storage::Local &&
         Base->Space == Memory::Ordinary) ||
        Taken.contains(Element.Text))
      continue;
    const std::vector<const Node *> Uses = usesOf(W, Store, *Loop);
    const StatementSite Site = siteOf(W, *Loop);
    const std::optional<std::string> Test =
        Uses.empty() || !Site ? std::nullopt : entryTestOf(W, *Loop);
    if (!Test)
      continue;
    FixBuilder Out(W);
    const std::string Name = localName(
                          W, Loop->Text,
                          Base->Name + "_value" +
                              (Taken.empty()
                                   ? ""
                                   : "_" + std::to_string(Of.Found.size()))),
                      Text = W.Source.flattened(Element.Text);
    for (const Node *Use : Uses) {
      Out.replace(Use->Text, Name);
      Taken.insert(Use->Text);
    }
    surround(Site,
             {"auto " + Name + " = " +
              (Test->empty() ? Text : *Test + " ? " + Text + " : 0") + ";"},
             {(Test->empty() ? "" : "if (" + *Test + ") ") + Text + " = " +
              Name + ";"},
             Out);
    requireClosedProgram(Of.F, Out);
    requireCodeSeen(
        Loop->Text, effectsOf(W, *Loop, true).Reached.getArrayRef(),
        [](const RawToken &Each) {
          return Each.is(clang::tok::semi) || Each.is(clang::tok::l_square);
        },
        Out);
    const Proof Grounds = joinTwins(W, Store, [&](const Node &Twin) {
      const Node *Around = twinAround(Twin, *Loop);
      return Verdict::provedIf(
          Around && usesOf(W, Twin, *Around).size() == Uses.size() &&
              entryTestOf(W, *Around) == Test,
          "the instances differ");
    });
    Of.offer({Tuning::Knob::Accumulator, W.Source.rangeOf(Element.Text)},
             std::move(Out),
             formatv("keep '{0}' in a register during its loop", Text),
             [&](const Instance &) { return Grounds.verdict(); });
  }
}

} // namespace kerf::launch
