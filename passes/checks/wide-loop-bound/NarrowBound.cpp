// Makes a loop or fill stop at a count, and never later than it did before.

#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Slice.h"
#include "passes/checks/wide-loop-bound/WideSweeps.h"

namespace kerf {
namespace {

/// An integer expression that can stand on either side of a comparison.
struct Operand {
  std::string Text;
  Scalar Repr = Scalar::None;
  /// A constant that is not negative, which compares with any type.
  bool IsNatural = false;

  std::string as(Scalar Type) const;
  Operand plus(int64_t Offset) const {
    return {Offset ? formatv("{0} + {1}", Text, Offset).str() : Text, Repr};
  }
};

} // namespace

/// The type that it has in arithmetic.
static Scalar promoted(Scalar S) {
  return bitWidth(S) < bitWidth(Scalar::Int32) ? Scalar::Int32 : S;
}

static Scalar integerOf(bool Signed, Scalar One, Scalar Other) {
  if (std::max(bitWidth(One), bitWidth(Other)) > bitWidth(Scalar::Int32))
    return Signed ? Scalar::Int64 : Scalar::UInt64;
  return Signed ? Scalar::Int32 : Scalar::UInt32;
}

std::string Operand::as(Scalar Type) const {
  if (isSigned(promoted(Repr)) == isSigned(Type) || IsNatural)
    return Text;
  return formatv("static_cast<{0}>({1})", typeNameOf(Type), Text);
}

static Operand operandOf(const Workspace &W, const Node &N) {
  return {operandText(W.Source, N.Text), N.unconverted().Repr,
          N.is(Op::Constant) && Number::of(N).asInteger() >= 0};
}

/// Adds a test of the count to the loop's own.
static bool narrowCondition(const WideSweep &Wide, const Operand &Count,
                            FixBuilder &Out) {
  const CountedLoop Loop = *asCountedLoop(*Wide.Sweep);
  if (Wide.Sweep->detail<LoopKind>() == LoopKind::Range ||
      !Loop.Test->isSpelled() || !Loop.Tested->isSpelled())
    return false;
  const Operand Counter = operandOf(Out.W, *Loop.Tested);
  // The counter fits either type; the count may not fit the counter's.
  const bool IsUnsigned = Wide.Count.IsComparedUnsigned;
  const Scalar Type = integerOf(isSigned(promoted(Count.Repr)) && !IsUnsigned,
                                Count.Repr, Counter.Repr);
  // The largest count, with something added, would wrap.
  const int64_t Offset = Wide.Count.Offset;
  std::string Test = Counter.as(Type);
  if (Offset == 1)
    Test += " <= " + Count.as(Type);
  else if (Offset == 0 || Wide.IsWithinBound)
    Test += " < " + Count.plus(Offset).as(Type);
  else if (isSigned(Type))
    Test += formatv(" - {0} < {1}", Offset, Count.as(Type));
  else
    return false;
  if (Wide.IsWithinBound && !IsUnsigned)
    Out.replace(Loop.Test->Text, Test);
  else
    Out.replace(Loop.Test->Text.start(), Test + " && ");
  return true;
}

/// The size of one element of what a fill of bytes writes.
static std::optional<std::string> elementSizeOf(const Workspace &W,
                                                const WideSweep &Wide) {
  const Node &To = Wide.Sweep->child(0).unconverted();
  const Node &Named = To.Size == 2 ? To.child(0) : To;
  if (!Named.is(Op::Variable) || !Named.isSpelled() ||
      W.Source.tokensIn(Named.Text).size() != 1 || Wide.Sweep->Ref == 0)
    return std::nullopt;
  return ("sizeof(*" + W.Source.of(Named.Text) + ")").str();
}

/// Puts the lesser of the count and the bound in the bound's place.
static bool narrowValue(const WideSweep &Wide, Operand Base, FixBuilder &Out) {
  const Workspace &W = Out.W;
  const Node &Bound = *Wide.Bound;
  // A macro may use its argument for more than the bound.
  const bool IsShared = any_of(W.P.functionOf(Bound).Nodes, [&](const Node &N) {
    return N.Text == Bound.Text && N.isSpelled() && !Bound.contains(N) &&
           !N.contains(Bound);
  });
  if (!Bound.isSpelled() || !isPure(Bound) || IsShared)
    return false;
  const bool IsReference = Bound.Repr == Scalar::Pointer;
  Operand Old = operandOf(W, IsReference ? Bound.subtree().back() : Bound);
  Operand Count = Base.plus(Wide.Count.Offset);
  if (Wide.Sweep->has(Node::InBytes) && Wide.Site == Wide.Sweep) {
    const std::optional<std::string> Size = elementSizeOf(W, Wide);
    if (!Size)
      return false;
    for (Operand *Each : {&Base, &Count}) {
      const bool IsSum = Each->Text.find_first_of("+-") != std::string::npos;
      *Each = {(IsSum ? "(" + Each->Text + ")" : Each->Text) + " * " + *Size,
               Scalar::UInt64};
    }
  }
  // A negative count is no range; as an unsigned one, it leaves the old bound.
  const Scalar Compared = integerOf(false, Count.Repr, Old.Repr);
  const Scalar Result = promoted(Old.Repr);
  if (Old.IsNatural && Count.Repr == Scalar::UInt64)
    Old.Repr = Count.Repr;
  auto IsLess = [&](const Operand &Each) {
    return Each.as(Compared) + " < " + Old.as(Compared);
  };
  // The sum is only made of a count that leaves room for it.
  std::string Test = IsLess(Base);
  if (Wide.Count.Offset > 1)
    Test += " && " + IsLess(Count);
  const std::string Least =
      formatv("{0} ? {1} : {2}", Test,
              Count.Repr == Old.Repr ? Count.Text : Count.as(Result), Old.Text);
  const bool IsCompared = Wide.Site->is(Op::Loop) &&
                          Wide.Site->detail<LoopKind>() != LoopKind::Range;
  Out.replace(Bound.Text, Wide.Site->has(Node::InMacro) || IsCompared
                              ? "(" + Least + ")"
                              : Least);
  return true;
}

static void addConditions(const WideSweep &Wide, FixBuilder &Out) {
  SetVector<const Function *> Traced = Wide.Roots;
  for (const Node *N : Wide.Accesses)
    Traced.insert(&Out.W.P.functionOf(*N));
  requireSliceSeen({Wide.Accesses.getArrayRef(), Traced.getArrayRef()}, Out);
  for (const Function *F : Wide.NeedsAllCallsOf)
    requireAllCallsSeen(*F, Out);
  for (const Variable *Buffer : Wide.Buffers)
    requireAllUsesSeen(*Buffer, Out);
  const Span Body = Out.W.P.functionOf(*Wide.Site).body().Text;
  if (Wide.Count.Name)
    requireNoUnseenUse(
        Wide.Count.Name->Name, [&](Span Use) { return Body.contains(Use); },
        Out);
}

std::optional<Fix> narrowBound(const Workspace &W, const WideSweep &Wide) {
  if (!Wide.Bound || Wide.IsCountOutOfReach)
    return std::nullopt;
  CountText Bare = Wide.Count;
  Bare.Offset = 0;
  const Operand Count{textOf(W, Bare), Bare.Repr};
  FixBuilder Out(W);
  const bool IsOwnLoop = Wide.Site == Wide.Sweep && Wide.Sweep->is(Op::Loop);
  if (!(IsOwnLoop && narrowCondition(Wide, Count, Out)) &&
      !narrowValue(Wide, Count, Out))
    return std::nullopt;
  addConditions(Wide, Out);
  return std::move(Out).finish("stop at " + inQuotes(textOf(W, Wide.Count)),
                               Wide.Grounds);
}

} // namespace kerf
