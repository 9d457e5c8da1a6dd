// kerf-slow-math: a constant power, or a division that a loop repeats by one
// value.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Model/Hash.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/Check.h"
#include <cmath>

namespace kerf {

static bool isSmallPower(const Node &N) {
  return N.math() == Math::Pow && N.numChildren() == 2 &&
         N.child(1).is(Op::Constant) && !N.child(0).is(Op::Constant) &&
         isSmallExponent(Number::of(N.child(1)));
}

static bool isDivision(const Node &N) {
  if (!N.is(Operator::Divide) || !isFloating(N.Repr))
    return false;
  // A compiler multiplies in place of dividing by a power of two.
  int Exponent = 0;
  return !N.child(1).is(Op::Constant) ||
         std::abs(std::frexp(Number::of(N.child(1)).asDouble(), &Exponent)) !=
             0.5;
}

/// The operand without the conversion that the callee asks for.
static const Node &writtenOf(const Node &Operand) {
  const bool IsImplicit =
      Operand.is(Op::Convert) && Operand.Text == Operand.child(0).Text;
  return *(IsImplicit ? &Operand.child(0) : &Operand);
}

/// The name of the root that goes with the power that \p Call names, with its
/// namespace, and any accelerator.
static std::string rootLike(const Workspace &W, const Node &Call) {
  std::string Head =
      W.Source.flattened(between(Call.Text.start(), Call.child(0).Text));
  const size_t Name = Head.rfind("pow");
  return Name == std::string::npos || W.Source.isParenthesized(Call.Text)
             ? ""
             : Head.replace(Name, 3, "sqrt") + (Head.back() == ',' ? " " : "");
}

static std::optional<Fix> multiplyOut(const Workspace &W, const Node &Call) {
  constexpr size_t LongestRepeated = 24;
  const Node &Base = Call.child(0);
  const double Exponent = Number::of(Call.child(1)).asDouble();
  const auto Factors = static_cast<size_t>(std::abs(Exponent));
  // A named exponent may be edited later.
  if (Call.child(1).detail<Spelling>() != Spelling::Literal ||
      !Call.isSpelled() || !Base.isSpelled() || !isPure(Base) ||
      W.Source.hasDirective(Call.Text))
    return std::nullopt;
  FixBuilder Out(W);
  std::string Factor = operandText(W, Base);
  // Nothing that the statement does before the call may change the base.
  const Span Statement = statementAround(W, Call);
  const Node *Whole = &Call;
  while (Statement && Whole->parent() &&
         Statement.contains(Whole->parent()->Text) &&
         !Whole->parent()->is(Op::Block))
    Whole = Whole->parent();
  if (Factors > 1 && Factor.size() > LongestRepeated && Statement &&
      (Whole->is(Op::Declare) || Whole->is(Op::Assign) ||
       Whole->is(Op::Update) || Whole->is(Op::Return)) &&
      Statement.Begin == Whole->Text.Begin &&
      !Whole->parent()->has(Node::Implicit) &&
      all_of(Whole->children(), isPure)) {
    Factor = localName(W, Call.Text, "base");
    Out.insertBefore(Statement, formatv("const auto {0} = {1};", Factor,
                                        W.Source.flattened(Base.Text)));
    Out.addSubject(hashOf(Factor));
  }
  // The product must have the type that the call has, unless it is narrowed at
  // once.
  const Node &User = *Call.parent();
  const Scalar Own = writtenOf(Base).Repr;
  const bool IsNarrowed = Own == Scalar::Float && User.Repr == Scalar::Float &&
                          (User.is(Op::Convert) || User.is(Op::Update));
  const std::string First =
      Own == Call.Repr || IsNarrowed
          ? Factor
          : formatv("{0}({1})", typeNameOf(Call.Repr), Factor).str();
  std::string Text = First;
  for (size_t Done = 1; Done < Factors; ++Done)
    Text += " * " + Factor;
  if (Factors == 0) {
    const std::string Root = rootLike(W, Call);
    if (Root.empty())
      return std::nullopt;
    Text =
        Root + (First == Factor ? W.Source.flattened(Base.Text) : First) + ")";
  }
  if (Exponent < 0)
    Text = Factors > 1 ? "1 / (" + Text + ")" : "1 / " + Text;
  const RawToken Before = W.Source.before(Call.Text),
                 After = W.Source.after(Call.Text);
  using enum clang::tok::TokenKind;
  const bool StandsFree =
      is_contained({equal, plusequal, minusequal, starequal, slashequal,
                    l_paren, comma, plus, minus},
                   Before.Kind) ||
      W.Source.of(Before.Text) == "return";
  const bool IsPrimary = Exponent > 0 && Factors <= 1;
  Out.replace(Call.Text, (IsPrimary || (StandsFree && !User.is(Op::Unary) &&
                                        !After.is(period))) &&
                                 !W.Source.isParenthesized(Call.Text)
                             ? Text
                             : "(" + Text + ")");
  Out.require(Verdict::rounds("this power"));
  const Proof Grounds = joinTwins(W, Call, [&](const Node &Twin) {
    return Verdict::provedIf(
        isSmallPower(Twin) &&
            Number::of(Twin.child(1)).asDouble() == Exponent &&
            isPure(Twin.child(0)) &&
            (First == Factor ? isFloating(writtenOf(Twin.child(0)).Repr)
                             : Twin.Repr == Call.Repr),
        "its exponent or its type differs between instances");
  });
  return std::move(Out).finish(
      Factors == 0 ? "take the square root" : "multiply it out", Grounds);
}

static void reportPower(const Workspace &W, const WarmPlace &Place,
                        Reporter &Out) {
  const Node &Call = *Place.At;
  const double PowerCost = Call.Repr == Scalar::Float ? 60 : 200;
  const bool IsOnGpu = runsOnGpu(W, Place.In);
  // Compilers for CPUs multiply a square out.
  if (IsOnGpu ? Call.Repr == Scalar::Float && usesFastMath(W, Place.In)
              : is_contained({-1.0, 1.0, 2.0},
                             Number::of(Call.child(1)).asDouble()))
    return;
  if (!Out.isFirstAt(Call.Text))
    return;
  Out.report(Place.How >= Heat::EveryThread &&
                     WorkEstimate(W).standOut({{&Call, PowerCost}}, Place.In)
                 ? Level::Warning
                 : Level::Advice,
             Call.Text,
             formatv("this power has the constant exponent {0}, but runs the "
                     "code for any exponent",
                     W.Source.flattened(Call.child(1).Text)));
  Out.runsAt(Place);
  Out.groupBy("powers in " + W.P.functionOf(Call).Name);
  Out.fixOr(multiplyOut(W, Call), "write it with products, or with sqrt");
}

/// Mends all of \p Divisions, which have one divisor, and stand in \p Loop.
static std::optional<Fix> hoistReciprocal(const Workspace &W,
                                          ArrayRef<const Node *> Divisions,
                                          const Node &Loop) {
  const Node &Divisor = Divisions.front()->child(1);
  const StatementSite Site = siteOf(W, Loop);
  if (!Site || !Divisor.isSpelled() || !isHoistable(W, Divisor, Loop))
    return std::nullopt;
  const Variable *Named = W.P.variable(loadedVariable(Divisor));
  const std::string Name =
      localName(W, Loop.Text, Named ? "inv_" + Named->Name : "reciprocal");
  const Scalar Type =
      Divisions.front()->is(Op::Update) && isFloating(Divisor.Repr)
          ? Divisor.Repr
          : Divisions.front()->Repr;
  const bool HasType =
      Divisor.is(Op::Constant)
          ? W.Source.of(Divisor.Text).contains('.') &&
                (Type == Scalar::Float) ==
                    W.Source.of(Divisor.Text).ends_with_insensitive("f")
          : writtenOf(Divisor).Repr == Type;
  FixBuilder Out(W);
  surround(Site,
           {formatv("const auto {0} = {1} / {2};", Name,
                    HasType                 ? "1"
                    : Type == Scalar::Float ? "1.0f"
                                            : "1.0",
                    operandText(W, Divisor))},
           {}, Out);
  for (const Node *Each : Divisions) {
    const RawToken Sign = W.Source.before(Each->child(1).Text);
    if (!Each->child(1).isSpelled() ||
        !is_contained({"/", "/="}, W.Source.of(Sign.Text)))
      return std::nullopt;
    Out.replace(Sign.Text, Each->is(Op::Update) ? "*=" : "*");
    Out.replace(Each->child(1).Text, Name);
  }
  Out.addSubject(hashOf(Name));
  Out.require(Verdict::rounds("this quotient"));
  requireCodeSeen(
      Loop.Text, {},
      [&](const RawToken &Each) {
        return Each.is(clang::tok::raw_identifier) &&
               W.Source.find(Divisor.Text, W.Source.of(Each.Text));
      },
      Out);
  const Proof Grounds = Proof::join(Divisions, [&](const Node *Each) {
    return joinTwins(W, *Each,
                     [&](const Node &Twin) {
                       const Node *Around = twinAround(Twin, Loop);
                       return Verdict::provedIf(
                           Around && isFloating(Twin.Repr) &&
                               isHoistable(W, Twin.child(1), *Around) &&
                               (HasType
                                    ? isFloating(writtenOf(Twin.child(1)).Repr)
                                    : Twin.Repr == Each->Repr),
                           "the instances differ in its type");
                     })
        .verdict();
  });
  return std::move(Out).finish("multiply by the reciprocal", Grounds);
}

static bool readsMemory(const Node &Value) {
  return any_of(Value.subtree(), [](const Node &N) {
    return N.is(Op::Element) && (N.numChildren() > 1 || isNumber(N.Repr));
  });
}

/// The loop that repeats the division, if only its dividend changes from trip
/// to trip.
static const Node *loopRepeating(const Workspace &W, const WarmPlace &Place) {
  const Node &Division = *Place.At;
  const Node *Loop = Place.Loop;
  // The lanes of a team's range each take several trips.
  for (const Node *Call : W.Flow.callersOf(W.P.functionOf(Division)))
    if (!Loop && Call->is(Op::Call) && Call->parent())
      Loop = rangeOf(*Call);
  // A loop around a compare-and-swap seldom has a second trip.
  if (Loop && any_of(LoopParts(*Loop).Body.subtree(), [](const Node &N) {
        return N.is(Op::Atomic) && isUsed(N);
      }))
    return nullptr;
  return Loop && seemsInvariant(W, Division.child(1), *Loop) &&
                 (Division.is(Op::Update) ||
                  !seemsInvariant(W, Division.child(0), *Loop))
             ? Loop
             : nullptr;
}

static void run(const Workspace &W, Reporter &Out) {
  MapVector<std::pair<const Node *, std::string>, std::vector<WarmPlace>,
            std::map<std::pair<const Node *, std::string>, unsigned>>
      ByDivisor;
  for (const WarmPlace &Place : findWarm(
           W, [](const Node &N) { return isSmallPower(N) || isDivision(N); })) {
    if (all_of(Place.At->children(),
               [&](const Node &Each) { return isLocalConstant(W, Each); }))
      continue;
    if (isSmallPower(*Place.At))
      reportPower(W, Place, Out);
    else if (Place.How == Heat::InLoop &&
             !(Place.At->Repr == Scalar::Float && usesFastMath(W, Place.In)))
      if (const Node *Loop = loopRepeating(W, Place);
          Loop && Out.isFirstAt(Place.At->Text))
        ByDivisor[{Loop, W.Source.flattened(Place.At->child(1).Text)}]
            .push_back(Place);
  }
  WorkEstimate Work(W);
  for (const auto &[Key, Places] : ByDivisor) {
    const auto &[Loop, Divisor] = Key;
    const WarmPlace &First = Places.front();
    std::vector<const Node *> Divisions;
    for (const WarmPlace &Each : Places)
      if (isSameExpression(Each.At->child(1), First.At->child(1)) &&
          Each.At->Repr == First.At->Repr)
        Divisions.push_back(Each.At);
    const bool IsSure = First.isRepeated() && runsOnGpu(W, First.In) &&
                        !readsMemory(First.At->child(1)) &&
                        Work.standOut(Places.size(), *Loop, First.In.RunsOn);
    Out.report(IsSure ? Level::Warning : Level::Advice, First.At->Text,
               First.At->child(1).isSpelled()
                   ? formatv("each trip of the loop divides by '{0}', which "
                             "stays the same",
                             Divisor)
                         .str()
                   : "each trip of the loop divides by the same value");
    for (const Node *Other : drop_begin(Divisions))
      Out.note(Other->Text, "and here");
    Out.runsAt(First);
    Out.groupBy("divisions in " + W.P.functionOf(*First.At).Name);
    Out.fixOr(all_of(Divisions,
                     [&](const Node *Each) { return Loop->contains(*Each); })
                  ? hoistReciprocal(W, Divisions, *Loop)
                  : std::nullopt,
              "compute the reciprocal once, and multiply by it");
  }
}

const Check SlowMathCheck{
    .Name = "kerf-slow-math",
    .Summary =
        "a constant power, or a division that a loop repeats by one value",
    .Run = run};

} // namespace kerf
