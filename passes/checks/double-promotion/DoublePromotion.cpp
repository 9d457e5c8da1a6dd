// kerf-double-promotion: arithmetic on floats that is done in double, and
// narrowed again.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Expressions.h"
#include "passes/checks/Check.h"
#include <cmath>

namespace kerf {

namespace {

/// The operations in double below a narrowing, and what they start from.
struct Promotion {
  SmallVector<const Node *> Floats, Constants;
  /// Those that become the argument of a function, or the only operands of an
  /// operator.
  SmallVector<const Node *> Integers;
  SmallVector<const Node *> Operations;
  /// A double of the program's own, or a cast, shows that the precision is
  /// wanted.
  bool IsWanted = false;

  void add(const Node &N);
  bool hasExactConstants() const {
    return all_of(Constants, [](const Node *N) {
      const double Value = Number::of(*N).asDouble();
      return static_cast<float>(Value) == Value;
    });
  }
};

} // namespace

static bool isImplicitCast(const Node &N) {
  return N.is(Op::Convert) && N.Text == N.child(0).Text;
}

void Promotion::add(const Node &N) {
  if (N.Repr == Scalar::Float) {
    Floats.push_back(&N);
  } else if (N.is(Op::Constant) && N.Repr == Scalar::Double) {
    const double Value = Number::of(N).asDouble();
    IsWanted |= Value != 0 && !std::isnormal(static_cast<float>(Value));
    Constants.push_back(&N);
  } else if (isInteger(N.Repr) ||
             (isImplicitCast(N) && isInteger(N.child(0).Repr))) {
    Integers.push_back(&N);
  } else if (isImplicitCast(N)) {
    add(N.child(0));
  } else if (N.Repr == Scalar::Double &&
             (N.is(Op::Binary) || N.is(Op::Unary) || N.is(Op::Select) ||
              N.math() != Math::None)) {
    if (!N.is(Op::Unary))
      Operations.push_back(&N);
    for (const Node &Operand : drop_begin(N.children(), N.is(Op::Select)))
      add(Operand);
  } else {
    IsWanted = true;
  }
}

static bool narrows(const Node &N) {
  return N.Repr == Scalar::Float && (N.is(Op::Convert) || N.is(Op::Update)) &&
         N.lastChild().Repr == Scalar::Double;
}

static Promotion promotionAt(const Node &Narrowing) {
  Promotion Found;
  if (Narrowing.is(Op::Update))
    Found.Operations.push_back(&Narrowing);
  for (const Node &Operand : Narrowing.children())
    Found.add(Operand);
  return Found;
}

static bool rounds(const Node *Operation) {
  return !Operation->is(Op::Select) && Operation->math() != Math::Abs &&
         Operation->math() != Math::Exact;
}

/// A compiler does a single operator, or choice, in float by itself.
static bool isNarrowedAnyway(const Promotion &Found) {
  return Found.hasExactConstants() && Found.Integers.empty() &&
         (Found.Operations.empty() ||
          (Found.Operations.size() == 1 &&
           Found.Operations[0]->math() == Math::None));
}

/// Whether \p Value may be a product, which a sum in float could be fused with.
static bool mayBeProduct(const Workspace &W, const Node &Value) {
  const Node &Place = Value.unconverted().is(Op::Load)
                          ? Value.unconverted().child(0)
                          : Value.unconverted();
  if (!Place.is(Op::Variable))
    return !Place.is(Op::Select) && !Place.is(Op::Constant) &&
           Place.math() != Math::Exact;
  const Variable *V = W.P.variable(Place.Ref);
  return !V || V->Kind != Storage::Local ||
         any_of(W.Uses.of(Place.Ref), [](const Node *Use) {
           return Use->is(Op::Declare)
                      ? Use->Size > 1 && !Use->child(0).is(Op::Constant)
                      : !isOnlyRead(*Use) &&
                            !Use->parent()->is(Operator::Add) &&
                            !Use->parent()->is(Operator::Subtract);
         });
}

/// A double holds the sum of two floats so closely that rounding twice is
/// rounding once.
static bool keepsBits(const Workspace &W, const Promotion &Found) {
  const Node &Last = *Found.Operations.front();
  const bool IsLoneSum =
      (Last.is(Operator::Add) || Last.is(Operator::Subtract)) &&
      none_of(Last.children(),
              [&](const Node &Each) { return mayBeProduct(W, Each); });
  return Found.hasExactConstants() && Found.Integers.empty() &&
         none_of(drop_begin(Found.Operations, IsLoneSum), rounds);
}

static bool isFloatingLiteral(const Workspace &W, const Node &Constant) {
  const ArrayRef<RawToken> Tokens = W.Source.tokensIn(Constant.Text);
  return Constant.detail<Spelling>() == Spelling::Literal &&
         Tokens.size() <= 2 && Tokens.back().is(clang::tok::numeric_constant) &&
         W.Source.of(Tokens.back().Text).find_first_of(".eE") !=
             StringRef::npos &&
         W.Source.of(Tokens.back().Text).find_first_of("xXfFlL") ==
             StringRef::npos;
}

/// Whether \p Operand, which only its neighbour makes a double, is a float once
/// that is.
static bool followsNeighbour(const Workspace &W, const Node &Operand) {
  if (Operand.parent()->math() != Math::None)
    return false;
  if (!Operand.is(Op::Constant))
    return true;
  const StringRef Text = W.Source.of(Operand.Text);
  return Operand.Size > 1 ? Operand.child(0).Repr != Scalar::Double
                          : Operand.detail<Spelling>() == Spelling::Literal &&
                                W.Source.tokensIn(Operand.Text).size() <= 2 &&
                                (Text.find_first_of(".eE") == StringRef::npos ||
                                 Text.ends_with_insensitive("f"));
}

static std::optional<Fix> keepInFloat(const Workspace &W,
                                      const Promotion &Found) {
  StringRef Type;
  for (const Node *Float : Found.Floats)
    if (const StringRef Name = spelledTypeOf(W, *Float);
        Type.empty() || (Type == "float" && !Name.empty()))
      Type = Name;
  FixBuilder Out(W);
  const bool IsAlias = !Type.empty() && Type != "float";
  if (Type.empty())
    Out.require(staysFloat(W, *Found.Floats.front()));
  bool IsChanged = false;
  for (const Node *Operand :
       llvm::concat<const Node *const>(Found.Constants, Found.Integers)) {
    if (followsNeighbour(W, *Operand))
      continue;
    if (!Operand->isSpelled())
      return std::nullopt;
    IsChanged = true;
    const bool HasParentheses = W.Source.isParenthesized(Operand->Text);
    if (!IsAlias && Operand->is(Op::Constant) &&
        isFloatingLiteral(W, *Operand)) {
      Out.replace(Operand->Text.end(), "f");
      continue;
    }
    Out.replace(Operand->Text.start(),
                (IsAlias ? Type : "float") + (HasParentheses ? "" : "("));
    if (!HasParentheses)
      Out.replace(Operand->Text.end(), ")");
  }
  if (!IsChanged)
    return std::nullopt;
  // Each instance is judged by the types that its operands have there.
  const Proof Grounds = Proof::join(Found.Floats, [&](const Node *Float) {
    return joinTwins(W, *Float,
                     [&](const Node &Twin) {
                       return Verdict::provedIf(
                           Twin.Repr == Scalar::Float ||
                               (IsAlias && Twin.Repr == Scalar::Double) ||
                               !Twin.isSpelled(),
                           "not every instance has floats here");
                     })
        .verdict();
  });
  if (!keepsBits(W, Found))
    Out.require(Verdict::rounds("this expression"));
  return std::move(Out).finish(
      "compute it in " + (IsAlias ? inQuotes(Type) : "float"), Grounds);
}

static void run(const Workspace &W, Reporter &Out) {
  for (const WarmPlace &Place : findWarm(W, narrows)) {
    const Promotion Found = promotionAt(*Place.At);
    // kerf-slow-math has the better cure for a constant power.
    const auto IsPower = [](const Node *N) {
      return N->math() == Math::Pow && N->child(1).is(Op::Constant) &&
             isSmallExponent(Number::of(N->child(1)));
    };
    if (Found.IsWanted ||
        all_of(Found.Floats,
               [&](const Node *N) { return isLocalConstant(W, *N); }) ||
        Found.Operations.empty() || isNarrowedAnyway(Found) ||
        any_of(Found.Operations, IsPower) || !Out.isFirstAt(Place.At->Text))
      continue;
    const bool IsDear = any_of(Found.Operations, [](const Node *N) {
      return N->is(Operator::Divide) || N->math() >= Math::Sqrt;
    });
    const bool IsOnGpu = runsOnGpu(W, Place.In);
    if (!IsOnGpu && !IsDear && !Place.isRepeated())
      continue;
    Out.report(
        IsOnGpu && (Place.isRepeated() ||
                    (IsDear && Place.How >= Heat::EveryThread))
            ? Level::Warning
            : Level::Advice,
        Place.At->Text,
        "these floats are lifted to double, and the result is narrowed again");
    for (const Node *Cause :
         llvm::concat<const Node *const>(Found.Constants, Found.Integers))
      if (!followsNeighbour(W, *Cause)) {
        Out.note(Cause->Text,
                 Cause->is(Op::Constant) && Cause->Repr == Scalar::Double
                     ? "this constant is a double"
                     : "this integer chooses the function for doubles");
        break;
      }
    Out.runsAt(Place);
    Out.groupBy(W.P.functionOf(*Place.At).Name);
    Out.expect(Symptom::DoublePrecision);
    Out.fixOr(keepInFloat(W, Found),
              "give the constants the type of the values");
  }
}

const Check DoublePromotionCheck{
    .Name = "kerf-double-promotion",
    .Summary =
        "arithmetic on floats that is done in double, and narrowed again",
    .Run = run};

} // namespace kerf
