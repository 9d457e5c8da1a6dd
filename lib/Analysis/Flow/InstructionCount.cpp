#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Structure.h"
#include <cmath>

namespace kerf {

// In simple instructions. A call saves and restores registers, and passes each
// argument; it counts as cheap below a twentieth of the callee's work.
constexpr double CallCost = 10;
constexpr double ArgumentCost = 1;
constexpr double NegligibleShare = 0.05;
constexpr double NoticeableShare = 0.1;
constexpr double DivisionCost = 15;
constexpr double LibraryCallCost = 20;
constexpr double AssumedTrips = 32;

double tripsOf(const Node &Loop) {
  const Node &Condition = LoopParts(Loop).Condition;
  if (Condition.is(Op::Constant) && Condition.Ref == 0)
    return 1;
  const std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted || !Counted->Start || !Counted->Start->is(Op::Constant) ||
      !Counted->Bound->is(Op::Constant))
    return AssumedTrips;
  const double Distance = std::abs(Number::of(*Counted->Bound).asDouble() -
                                   Number::of(*Counted->Start).asDouble());
  const Node &Stride = Counted->Step->child(1);
  if (!Counted->Step->is(Operator::Add) &&
      !Counted->Step->is(Operator::Subtract))
    return std::log2(Distance + 2);
  return Stride.is(Op::Constant) && Stride.Ref != 0
             ? Distance / std::abs(Number::of(Stride).asDouble())
             : AssumedTrips;
}

double WorkEstimate::of(const Node &N, Target On) {
  return countOf(N, On) + Extra.lookup(&N);
}

double WorkEstimate::countOf(const Node &N, Target On) {
  if (N.is(Op::If) || N.is(Op::Select)) {
    if (const Node *Dead = deadBranchOf(N))
      return of(N.child(3 - Dead->position()), On);
    return 1 + of(N.child(0), On) +
           (of(N.child(1), On) + of(N.child(2), On)) / 2;
  }
  if (N.is(Effect::Print) || N.is(Effect::Trap) || N.is(Op::Constant))
    return 0;
  double Below = 0;
  for (const Node &Child : N.children())
    Below += of(Child, On);
  if (N.is(Op::Loop))
    return Below * tripsOf(N);
  if (N.is(Op::Switch))
    return 1 + Below / N.numChildren();
  if (N.isInvocation()) {
    const auto Callees = A.Device.calleesOf(N, On);
    return Below + (Callees.empty() ? LibraryCallCost : of(*Callees[0], On));
  }
  if (N.is(Operator::Divide) || N.is(Operator::Remainder))
    return Below + (N.child(1).is(Op::Constant) ? 2 : DivisionCost);
  if (N.is(Op::Atomic) || (N.is(Effect::None) && isFloating(N.Repr)))
    return Below + LibraryCallCost;
  const bool IsInstruction = N.is(Op::Binary) || N.is(Op::Unary) ||
                             N.is(Op::Update) || N.is(Op::Opaque) ||
                             (N.is(Op::Element) && N.numChildren() > 1);
  return Below + (IsInstruction ? 1 : 0);
}

double WorkEstimate::of(const Function &F, Target On) {
  // A recursive call finds the 0 that is entered here.
  if (const auto [Entry, IsNew] = Known.try_emplace(&F, 0); !IsNew)
    return Entry->second;
  const double Work = of(F.body(), On);
  return Known[&F] = Work;
}

bool WorkEstimate::dwarfsCall(const Function &F, Target On) {
  return CallCost + ArgumentCost * F.Parameters.size() <
         NegligibleShare * of(F, On);
}

bool WorkEstimate::standOut(size_t Count, const Node &Loop, Target On) {
  return Count * LibraryCallCost >=
         NoticeableShare * of(LoopParts(Loop).Body, On);
}

bool WorkEstimate::standOut(Savings Saved, Kernel In) {
  WorkEstimate Dearer(A);
  Dearer.Extra = std::move(Saved);
  return Dearer.of(*In.Body, In.RunsOn) >=
         (1 + NoticeableShare) * of(*In.Body, In.RunsOn);
}

} // namespace kerf
