// Several elements for each thread of an element-wise kernel, with their loads
// first, or as vectors.

#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/BodyAsLambda.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/Indices.h"

namespace kerf::launch {

namespace {

/// `const int i = global index; if (i < n) ...`, or the same with an early
/// return.
struct ElementWise {
  const Node *Declare = nullptr;
  const Node *Bound = nullptr;
};

} // namespace

static bool isFixed(const Workspace &W, const Node &Value) {
  return Value.is(Op::Constant)
             ? Value.Size == 1 || !W.P.variable(Value.child(0).child(0).Ref) ||
                   !W.P.variable(Value.child(0).child(0).Ref)->Owner
             : W.P.variable(loadedVariable(Value)) &&
                   W.P.variable(loadedVariable(Value))->Kind ==
                       Storage::Parameter &&
                   isInteger(Value.unconverted().Repr) &&
                   Value.Text == Value.unconverted().Text;
}

static std::optional<ElementWise> asElementWise(const Workspace &W,
                                                const Instance &Of) {
  const Function &F = *Of.Body;
  ElementWise Found;
  for (const Node &Statement : F.body().children()) {
    if (Statement.is(Op::Declare) && Statement.Size > 1 &&
        indexOf(W, Statement.child(0)).Is == Index::Global)
      Found.Declare = &Statement;
    if (!Found.Declare || !Statement.is(Op::If))
      continue;
    const Node &Test = Statement.child(0);
    if ((Test.is(Operator::Less) || Test.is(Operator::GreaterEqual)) &&
        loadedVariable(Test.child(0)) == Found.Declare->Ref &&
        isFixed(W, Test.child(1)) && Test.child(1).isSpelled())
      Found.Bound = &Test.child(1);
    break;
  }
  // Each element needs the parameters as the launch gave them.
  const bool Fits =
      Found.Bound &&
      all_of(geometryOf(Of),
             [&](const Node *N) { return Found.Declare->contains(*N); }) &&
      all_of(F.Parameters,
             [&](Id Symbol) { return W.Uses.isSetOnce(Symbol); }) &&
      W.P.variable(Found.Declare->Ref)->has(Variable::StandsAlone) &&
      !W.P.variable(Found.Declare->Ref)->has(Variable::Reference);
  return Fits ? std::optional(Found) : std::nullopt;
}

/// Whether all that an instance does stands behind its test of the bound, so
/// that an index beyond that can be left out.
static bool stopsAtBound(const Workspace &W, const Instance &Of) {
  const Node &Test = *asElementWise(W, Of)->Bound->parent(),
             &Guard = *Test.parent();
  const Node &Then = Guard.child(1), &Else = Guard.child(2);
  const auto IsBehind = [&](const Node &N) {
    return Test.is(Operator::Less) ? Then.contains(N)
                                   : &N > &Then.subtree().back();
  };
  const bool Leaves = Test.is(Operator::Less)
                          ? Else.Size == 1 && Else.is(Op::Block)
                          : leaves(Then);
  return Leaves && W.Uses.isSetOnce(asElementWise(W, Of)->Declare->Ref) &&
         all_of(Of.Body->Nodes, [&](const Node &N) {
           return IsBehind(N) || N.is(Op::Block) || N.is(Op::Declare) ||
                  N.is(Op::If) || N.is(Op::Return) || isPure(N) ||
                  ((N.is(Op::Assign) || N.is(Op::Update)) &&
                   N.child(0).is(Op::Variable) && baseOf(W, N.child(0)) &&
                   baseOf(W, N.child(0))->Kind == Storage::Local);
         });
}

/// The pointers that every instance only indexes by the element, and whose
/// elements fit a vector.
static std::vector<std::string> streamsOf(const TunedKernel &Of) {
  const Workspace &W = Of.W;
  std::vector<std::string> Names;
  for (const auto [Position, Symbol] : enumerate(Of.F.Parameters)) {
    const bool IsStream = all_of(Of.Instances, [&](const Instance &Each) {
      const auto Uses =
          W.Uses.seenFrom(Each.Body->body(), Each.Body->Parameters[Position]);
      return !Uses.empty() && all_of(Uses, [&](const Node *Use) {
        const Node &Element = *Use->parent()->parent();
        return Use->parent()->is(Op::Load) && Element.is(Op::Element) &&
               Element.numChildren() == 2 && Use->parent()->position() == 0 &&
               indexOf(W, Element.child(1)).Is == Index::Global &&
               llvm::isPowerOf2_64(Element.Ref) &&
               Element.Ref <= sizeof(double);
      });
    });
    if (IsStream && !W.P.variable(Symbol)->has(Variable::Const))
      Names.push_back(W.P.variable(Symbol)->Name);
  }
  return Names;
}

/// With no \p Streams, the elements of a thread lie a block apart. Otherwise
/// they are neighbours.
static std::vector<std::string>
callsFor(const Workspace &W, const BodyAsLambda &Body, const ElementWise &Form,
         StringRef Type, StringRef Count, ArrayRef<std::string> Streams) {
  const Span Near = Form.Declare->Text;
  const std::string First = localName(W, Near, "first"),
                    Each = localName(W, Near, "e"),
                    Bound = operandText(W, *Form.Bound), Level = Body.Level;
  const std::string Step = Streams.empty() ? " * blockDim.x" : "",
                    Own = W.P.variable(Form.Declare->Ref)->Name;
  std::vector<std::string> Lines = {
      formatv(Streams.empty() ? "const long long {0} = 1ll * blockIdx.x * "
                                "blockDim.x * {1} + threadIdx.x;"
                              : "const long long {0} = (1ll * blockIdx.x * "
                                "blockDim.x + threadIdx.x) * {1};",
              First, Count),
      Streams.empty() ? "// With no test between the elements, all their loads "
                        "can come first."
                      : "// Whole, aligned groups of elements are loaded and "
                        "stored as vectors.",
      formatv("if ({0} + ({1} - 1){2} < {3}", First, Count, Step, Bound)};
  for (const std::string &Name : Streams) {
    Lines.back() += " &&";
    Lines.push_back(
        formatv("    reinterpret_cast<size_t>({0}) % ({1} * sizeof *{0}) == 0",
                Name, Count));
  }
  Lines.back() += ") {";
  for (const std::string &Name : Streams)
    Lines.push_back(formatv(
        "{2}{0} = static_cast<decltype(+{0})>(__builtin_assume_aligned({0}, "
        "{1} * sizeof *{0}));",
        Name, Count, Level));
  const std::string Loop = formatv("for (int {0} = 0; {0} < {1}", Each, Count);
  llvm::append_values(
      Lines, Level + "#pragma unroll", Level + Loop + "; ++" + Each + ") {",
      formatv("{0}{0}const {1} {2} = static_cast<{1}>({3}) + {4}{5};", Level,
              Type, Own, First, Each, Step),
      formatv("{0}{0}__builtin_assume({1} < {2});", Level, Own, Bound),
      Level + Level + Body.Name + "(" + Own + ");", Level + "}", "} else {",
      Level + "#pragma unroll 1",
      formatv("{0}{1} && {2} + {3}{4} < {5}; ++{3})", Level, Loop, First, Each,
              Step, Bound),
      formatv("{0}{0}{1}(static_cast<{2}>({3} + {4}{5}));", Level, Body.Name,
              Type, First, Each, Step),
      "}");
  return Lines;
}

void tuneElements(TunedKernel &Of) {
  const Workspace &W = Of.W;
  const std::optional<GlobalUse> Use = globalUseOf(Of);
  if (!Use || Use->Indices != 1 || Use->Totals != 0 ||
      !all_of(Of.Instances,
              [&](const Instance &Each) { return asElementWise(W, Each); }))
    return;
  const ElementWise Form = *asElementWise(W, Of.Instances.front());
  const Variable &Own = *W.P.variable(Form.Declare->Ref);
  const Span Declared = statementAround(W, *Form.Declare),
             Lines = Declared ? W.Source.ownLinesOf(Declared) : Span();
  const std::string Type = Own.has(Variable::Deduced)
                               ? Own.TypeName
                               : W.Source.flattened(Own.TypeText);
  std::optional<BodyAsLambda> Body =
      Lines ? LambdaMaker(W).wrap(
                  Of.F, formatv("const {0} {1}", Type, Own.Name).str())
            : std::nullopt;
  FixBuilder Base(W);
  Of.requireSeen(Base);
  Verdict Holds = Body ? ignoresExtraThreads(Of, 1, Base) : Verdict();
  if (Holds.isUnknown())
    return;
  FixBuilder Restricted = Base;
  const bool IsRestricted =
      (addRestrict(Of, Restricted) &= Restricted.conditions()).isProved();
  const std::vector<std::string> Streams =
      IsRestricted ? streamsOf(Of) : std::vector<std::string>();
  const FileRange Gone = W.Source.rangeOf(Lines);
  std::erase_if(Body->Edits, [&](const Edit &Each) {
    return Gone.Begin <= Each.Range.Begin && Each.Range.Begin < Gone.End;
  });
  constexpr std::pair<unsigned, bool> Choices[] = {
      {4, true}, {4, false}, {8, true}, {2, false}, {8, false}};
  for (const auto &[Count, AsVector] : Choices) {
    FixBuilder Out = IsRestricted ? Restricted : Base;
    std::vector<Span> Uses = Of.launchTexts();
    Uses.insert(Uses.begin(), Of.F.NameText);
    const auto Name = Of.define("elements", "int", Twine(Count), Uses, Out);
    if (!Name || (AsVector && Streams.empty()))
      continue;
    for (const Node *Launch : Of.Launches)
      divideGrid(*Launch, 0, *Name, Out);
    Out.replace(Lines, "");
    Out.add(Body->closedBy(
        callsFor(W, *Body, Form, Type, *Name,
                 AsVector ? Streams : std::vector<std::string>())));
    Of.offer(
        {.Turns = Tuning::Knob::Elements, .When = Tuning::Need::ShortBlocks},
        std::move(Out),
        formatv("give each thread of '{0}' {1} elements{2}", Of.F.Name, Count,
                AsVector ? ", as vectors" : ""),
        [&](const Instance &Each) {
          return Verdict(Holds) &=
                 Verdict::provedIf(stopsAtBound(W, Each),
                                   "a thread beyond the bound does something");
        });
  }
}

} // namespace kerf::launch
