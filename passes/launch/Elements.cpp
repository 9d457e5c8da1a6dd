// Several elements for each thread of an element-wise kernel, with their loads
// first, or as vectors.

#include "lib/Analysis/Flow/Structure.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/BodyAsLambda.h"
#include "lib/Refactor/Expressions.h"
#include "lib/Refactor/SharedConstant.h"
#include "lib/Refactor/Statements.h"
#include "passes/launch/Indices.h"
#include "passes/launch/Streams.h"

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

constexpr llvm::StringLiteral VectorHelpers =
    R"(// N neighbouring elements, which are loaded and stored at once.
template <typename T, int N> struct alignas(N * sizeof(T)) VectorOf { T at[N]; };
template <int N, typename T> __device__ inline VectorOf<T, N> loadVector(const T *first) {
  return *reinterpret_cast<const VectorOf<T, N> *>(first);
}
template <int N, typename T> __device__ inline void storeVector(T *first, const VectorOf<T, N> &values) {
  *reinterpret_cast<VectorOf<T, N> *>(first) = values;
}
)";

namespace {

/// Writes a kernel's body as a lambda for one element, and the calls of that.
/// With no streams, the elements of a thread lie a block apart. Otherwise they
/// are neighbours, and the lambda takes those of the streams by reference.
class ElementLoop {
public:
  ElementLoop(const TunedKernel &Of, ElementWise Form, ArrayRef<Stream> Streams)
      : Of(Of), W(Of.W), Form(Form), Streams(Streams),
        Own(*W.P.variable(Form.Declare->Ref)),
        Type(Own.has(Variable::Deduced) ? Own.TypeName
                                        : W.Source.flattened(Own.TypeText)) {}

  bool write(StringRef Count, FixBuilder &Out) const;

private:
  std::string local(const Twine &Stem) const {
    return localName(W, Form.Declare->Text, Stem.str());
  }
  std::string elementOf(const Stream &Each) const {
    return local(Each.Name + "_" + Own.Name);
  }
  std::string vectorOf(const Stream &Each) const {
    return local(Each.Name + "_vector");
  }
  std::vector<std::string> callsOf(const BodyAsLambda &Body,
                                   StringRef Count) const;

  const TunedKernel &Of;
  const Workspace &W;
  ElementWise Form;
  ArrayRef<Stream> Streams;
  const Variable &Own;
  std::string Type;
};

} // namespace

std::vector<std::string> ElementLoop::callsOf(const BodyAsLambda &Body,
                                              StringRef Count) const {
  const std::string First = local("first"), Each = local("e"),
                    Bound = operandText(W, *Form.Bound), Level = Body.Level,
                    Step = Streams.empty() ? " * blockDim.x" : "";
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
  std::string InVectors, InMemory;
  for (const Stream &Array : Streams) {
    Lines.back() += " &&";
    Lines.push_back(
        formatv("    reinterpret_cast<size_t>({0}) % ({1} * sizeof *{0}) == 0",
                Array.Name, Count));
    InVectors += formatv(", {0}.at[{1}]", vectorOf(Array), Each);
    InMemory += formatv(", {0}[{1} + {2}]", Array.Name, First, Each);
  }
  Lines.back() += ") {";
  for (const Stream &Array : Streams)
    Lines.push_back(formatv("{0}auto {1} = loadVector<{2}>({3} + {4});", Level,
                            vectorOf(Array), Count, Array.Name, First));
  const std::string Loop = formatv("for (int {0} = 0; {0} < {1}", Each, Count);
  llvm::append_values(
      Lines, Level + "#pragma unroll", Level + Loop + "; ++" + Each + ") {",
      formatv("{0}{0}const {1} {2} = static_cast<{1}>({3}) + {4}{5};", Level,
              Type, Own.Name, First, Each, Step),
      formatv("{0}{0}__builtin_assume({1} < {2});", Level, Own.Name, Bound),
      Level + Level + Body.Name + "(" + Own.Name + InVectors + ");",
      Level + "}");
  for (const Stream &Array : Streams)
    if (Array.IsWritten)
      Lines.push_back(formatv("{0}storeVector({1} + {2}, {3});", Level,
                              Array.Name, First, vectorOf(Array)));
  llvm::append_values(Lines, "} else {", Level + "#pragma unroll 1",
                      formatv("{0}{1} && {2} + {3}{4} < {5}; ++{3})", Level,
                              Loop, First, Each, Step, Bound),
                      formatv("{0}{0}{1}(static_cast<{2}>({3} + {4}{5}){6});",
                              Level, Body.Name, Type, First, Each, Step,
                              InMemory),
                      "}");
  return Lines;
}

bool ElementLoop::write(StringRef Count, FixBuilder &Out) const {
  std::string Parameters = formatv("const {0} {1}", Type, Own.Name);
  for (const Stream &Array : Streams) {
    Parameters += formatv(", decltype(*{0}) {1}", Array.Name, elementOf(Array));
    for (const Span Element : Array.Elements)
      Out.replace(Element, elementOf(Array));
    requireNoUnseenUse(
        Array.Name, [&](Span Use) { return Of.F.body().Text.contains(Use); },
        Out);
  }
  const Span Declared = statementAround(W, *Form.Declare),
             Lines = Declared ? W.Source.ownLinesOf(Declared) : Span();
  std::optional<BodyAsLambda> Body =
      Lines ? LambdaMaker(W).wrap(Of.F, Parameters) : std::nullopt;
  if (!Body || (!Streams.empty() &&
                !defineHelper("loadVector", VectorHelpers, Of.F.NameText, Out)))
    return false;
  const FileRange Gone = W.Source.rangeOf(Lines);
  std::erase_if(Body->Edits, [&](const Edit &Each) {
    return Gone.Begin <= Each.Range.Begin && Each.Range.Begin < Gone.End;
  });
  Out.replace(Lines, "");
  Out.add(Body->closedBy(callsOf(*Body, Count)));
  return true;
}

void tuneElements(TunedKernel &Of) {
  const Workspace &W = Of.W;
  const std::optional<GlobalUse> Use = globalUseOf(Of);
  if (!Use || Use->Indices != 1 || Use->Totals != 0 ||
      !all_of(Of.Instances,
              [&](const Instance &Each) { return asElementWise(W, Each); }))
    return;
  const ElementWise Form = *asElementWise(W, Of.Instances.front());
  FixBuilder Base(W);
  Of.requireSeen(Base);
  const Verdict Holds = ignoresExtraThreads(Of, 1, Base);
  if (Holds.isUnknown())
    return;
  FixBuilder Restricted = Base;
  const bool IsRestricted =
      (addRestrict(Of, Restricted) &= Restricted.conditions()).isProved();
  const std::vector<Stream> Streams =
      IsRestricted
          ? streamsOf(
                Of,
                [&](const Instance &Each) -> const Node & {
                  return *asElementWise(W, Each)->Bound->parent()->parent();
                })
          : std::vector<Stream>();
  constexpr std::pair<unsigned, bool> Choices[] = {
      {4, true}, {4, false}, {8, true}, {2, false}, {8, false}};
  for (const auto &[Count, AsVector] : Choices) {
    FixBuilder Out = IsRestricted ? Restricted : Base;
    std::vector<Span> Uses = Of.launchTexts();
    Uses.insert(Uses.begin(), Of.F.NameText);
    const auto Name =
        defineFor(Of.F, "elements", "int", Twine(Count), Uses, Out);
    if (!Name || (AsVector && Streams.empty()) ||
        !ElementLoop(Of, Form,
                     AsVector ? ArrayRef(Streams) : ArrayRef<Stream>())
             .write(*Name, Out))
      continue;
    for (const Node *Launch : Of.Launches)
      divideGrid(*Launch, 0, *Name, Out);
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
