// CUDA's fast intrinsics in place of the division and the functions of floats,
// an expression at a time. Only a tolerance allows them.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Refactor/Expressions.h"
#include "passes/launch/TunedKernel.h"
#include <cmath>

namespace kerf::launch {

static bool isApproximable(const Node &N) {
  return N.Repr == Scalar::Float && !N.has(Node::InMacro) &&
         all_of(N.children(),
                [](const Node &Each) { return Each.Repr == Scalar::Float; }) &&
         (N.is(Operator::Divide) ||
          is_contained({Math::Pow, Math::Exp, Math::Log, Math::Circular},
                       N.math()));
}

static bool isNeverNegative(const Workspace &W, const Node &Value,
                            unsigned Depth = 0) {
  constexpr unsigned Deepest = 6;
  const auto Holds = [&](const Node &Part) {
    return isNeverNegative(W, Part, Depth + 1);
  };
  if (const std::optional<Number> Always = W.Flow.constantOf(Value))
    return Always->asDouble() >= 0;
  if (Depth == Deepest)
    return false;
  if (const Node *Definition =
          loadedVariable(Value)
              ? W.Uses.definitionOf(loadedVariable(Value), Value)
              : nullptr)
    return isFloating(Definition->Repr) && Holds(*Definition);
  if (Value.is(Op::Binary) && isFloating(Value.Repr) &&
      !Value.is(Operator::Subtract))
    return (Value.is(Operator::Multiply) &&
            isSameExpression(Value.child(0), Value.child(1))) ||
           all_of(Value.children(), Holds);
  return is_contained({Math::Abs, Math::Sqrt, Math::Exp}, Value.math());
}

/// The name of the function that \p Call spells, with any `std::`; empty for a
/// library's own wrapper.
static Span nameOf(const Workspace &W, const Node &Call) {
  const RawToken Open = W.Source.before(Call.child(0).Text);
  Span Name = W.Source.before(Open.Text).Text;
  if (!Call.isSpelled() || !Call.child(0).isSpelled() ||
      !Open.is(clang::tok::l_paren) || !Call.Text.contains(Name) ||
      !W.P.macrosUsedAt(Name).empty())
    return {};
  while (Call.Text.contains(W.Source.before(Name).Text) &&
         !W.Source.before(Name).is(clang::tok::l_paren))
    Name.Begin = W.Source.before(Name).Text.Begin;
  return is_contained(
             {"", "::", "std::"},
             W.Source.of(Name).substr(0, W.Source.of(Name).rfind(':') + 1))
             ? Name
             : Span();
}

namespace {

/// Collects the edits of one line. Those at one place nest, so they are joined
/// here.
class Approximator {
public:
  explicit Approximator(const Workspace &W) : W(W), Out(W) {}

  void add(const Node &N);
  void offer(TunedKernel &Of, Span Where) &&;

private:
  void addCall(const Node &Call);
  void addDivision(const Node &Division);

  const Workspace &W;
  FixBuilder Out;
  std::map<Span, std::string> Insertions;
  std::set<std::string> Names;
  std::set<Span> Done;
};

} // namespace

void Approximator::addCall(const Node &Call) {
  const Span Name = nameOf(W, Call);
  StringRef Plain = W.Source.of(Name).substr(W.Source.of(Name).rfind(':') + 1);
  const bool NamesFloat = Plain.consume_back("f");
  // The intrinsic has no value for a negative base, where the function has one
  // for a whole exponent.
  const auto IsFraction = [](const Node &N) {
    return N.is(Op::Constant) &&
           std::trunc(Number::of(N).asDouble()) != Number::of(N).asDouble();
  };
  if (!Name || (!NamesFloat && !staysFloat(W, Call).isProved()) ||
      (Call.math() == Math::Pow && !IsFraction(Call.child(1)) &&
       !isNeverNegative(W, Call.child(0))))
    return;
  Out.replace(Name, *Names.insert(("__" + Plain + "f").str()).first);
}

void Approximator::addDivision(const Node &Division) {
  const Node &Left = Division.child(0), &Right = Division.child(1);
  const Span Sign = W.Source.before(Right.Text).Text;
  if (!Left.isSpelled() || !Right.isSpelled() ||
      !is_contained({"/", "/="}, W.Source.of(Sign)) ||
      !staysFloat(W, Division.is(Op::Update) ? Left : Division).isProved())
    return;
  if (const Span Root =
          Right.math() == Math::Sqrt && Right.child(0).Repr == Scalar::Float
              ? nameOf(W, Right)
              : Span()) {
    Out.replace(Sign, Division.is(Op::Update) ? "*=" : "*");
    Out.replace(Root, *Names.insert("rsqrtf").first);
    return;
  }
  if (Division.is(Op::Update) && (!isPure(Left) || !Left.is(Op::Variable)))
    return;
  Names.insert("__fdividef");
  if (Division.is(Op::Update)) {
    Out.replace(Sign, "=");
    Insertions[Right.Text.start()].insert(
        0, "__fdividef(" + W.Source.flattened(Left.Text) + ", ");
  } else {
    Insertions[Left.Text.start()] += "__fdividef(";
    Out.replace(
        W.Source.of(between(Left.Text, Right.Text)).trim() == "/" &&
                !W.Source.of(between(Left.Text, Right.Text)).contains('\n')
            ? between(Left.Text, Right.Text)
            : Sign,
        ", ");
  }
  Insertions[Right.Text.end()] += ")";
}

void Approximator::add(const Node &N) {
  const Proof InAll = joinTwins(W, N, [&](const Node &Twin) {
    return Verdict::provedIf(isApproximable(Twin) &&
                                 (Twin.math() != Math::Pow ||
                                  Twin.child(1).is(Op::Constant) ||
                                  isNeverNegative(W, Twin.child(0))),
                             "an instance has other types");
  });
  if (InAll.verdict().isProved() && Done.insert(N.Text).second)
    N.is(Op::Opaque) ? addCall(N) : addDivision(N);
}

void Approximator::offer(TunedKernel &Of, Span Where) && {
  for (const auto &[Place, Text] : Insertions)
    Out.replace(Place, Text);
  Of.offer({Tuning::Knob::Math, W.Source.rangeOf(Where)}, std::move(Out),
           "use " + join(Names, " and "),
           [](const Instance &) { return Verdict::rounds("this line"); });
}

void tuneMath(TunedKernel &Of) {
  constexpr size_t MostLines = 12;
  const Workspace &W = Of.W;
  if (Of.K.RunsOn != CudaDevice || usesFastMath(W, Of.K))
    return;
  // By the whole expression that each is a part of, whose edits must not cross.
  MapVector<const Node *, std::vector<const Node *>> Lines;
  for (const WarmPlace &Place : findWarm(W, Of.K, isApproximable)) {
    const Node *Whole = Place.At;
    while (Whole->parent()->Kind > Op::Declare)
      Whole = Whole->parent();
    if (W.P.file(Whole->Text.File).IsInProject &&
        isOnlyDeviceCode(W, W.P.functionOf(*Whole)) &&
        (Lines.size() != MostLines || Lines.contains(Whole)))
      Lines[Whole].push_back(Place.At);
  }
  for (auto &[Whole, Places] : Lines) {
    sort(Places);
    Approximator Line(W);
    for (const Node *N : Places)
      Line.add(*N);
    std::move(Line).offer(Of, Whole->Text);
  }
}

} // namespace kerf::launch
