// Nothing here has to be right: each guess is tried on the interpreter.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "passes/checks/handwritten-scan/ScanCall.h"

using namespace llvm;

namespace kerf::scan {

bool isUsableBefore(const Workspace &W, Statements Code, const Node &N) {
  const bool IsQuiet = all_of(N.subtree(), [](const Node &Part) {
    return Part.Kind >= Op::Variable &&
           (Part.Kind <= Op::Select || Part.is(Op::Extent) ||
            (Part.Kind >= Op::ThreadIndex && Part.Kind <= Op::WarpSize));
  });
  if (!N.Text && (N.is(Op::Load) || N.is(Op::Field)))
    return isUsableBefore(W, Code, N.child(0));
  // A folded constant shows its names only in its text.
  return N.isSpelled() && IsQuiet && none_of(Code.nodes(), [&](auto &Other) {
           const Variable *Inner =
               Other.is(Op::Declare) ? W.P.variable(Other.Ref) : nullptr;
           return Inner && W.Source.find(N.Text, Inner->Name);
         });
}

namespace {

class Guesser {
public:
  Guesser(const Workspace &W, Statements Code) : W(W), Code(Code) {}

  std::vector<Call> run(Call::Shape Widest) &&;

private:
  /// Adds it if it is usable, and spelled like none of the others.
  void offer(std::vector<const Node *> &To, const Node &N) const;
  void offerArray(const Array &New);
  void offerOffsets(const Node &Base, const Node &Index);
  void gather(const Node &N);
  void gatherStore(const Node &N);
  void offerValue(const Node &N);
  void offerFields(const Node &Object);
  void gatherKernel(const Function &Kernel, const Node &Launch);
  void gatherLaunch(const Node &N);
  std::vector<Count> lengths(bool InKernel) const;
  void addValueCalls(Call::Shape Over);
  void addVariants(Call Like);

  const Workspace &W;
  Statements Code;
  std::vector<const Node *> Bounds, Stored, Starts, Tested;
  std::vector<Array> Arrays;
  std::vector<Count> Products;
  std::vector<Total> Totals{{}};
  std::vector<Call> All;
  decltype(Call::Composed) Composed =
      std::make_shared<std::deque<std::vector<Node>>>();
};

} // namespace

void Guesser::offer(std::vector<const Node *> &To, const Node &N) const {
  if (isUsableBefore(W, Code, N) && none_of(To, [&](const Node *Had) {
        return textOf(W, *Had) == textOf(W, N);
      }))
    To.push_back(&N);
}

void Guesser::offerArray(const Array &New) {
  auto TextOf = [&](const Array &Each) {
    return std::pair(textOf(W, *Each.Base),
                     Each.Offset ? W.Source.of(Each.Offset->Text) : "");
  };
  if (isUsableBefore(W, Code, *New.Base) &&
      (!New.Offset || isUsableBefore(W, Code, *New.Offset)) &&
      none_of(Arrays, [&](auto &Had) { return TextOf(Had) == TextOf(New); }))
    Arrays.push_back(New);
}

void Guesser::offerOffsets(const Node &Base, const Node &Index) {
  const Node &Sum = Index.unconverted();
  if (!Sum.is(Operator::Add) && !Sum.is(Operator::Subtract))
    return;
  for (const Node &Addend : Sum.children()) {
    offerArray({&Base, &Addend});
    offerOffsets(Base, Addend);
  }
}

void Guesser::gatherStore(const Node &N) {
  const bool IsInLoop = any_of(Code.nodes(), [&](const Node &Outer) {
    return Outer.is(Op::Loop) && Outer.contains(N);
  });
  if (!N.is(Op::Declare))
    offer(Stored, N.child(0));
  if (N.is(Op::Update))
    return;
  if (const Node &Value = N.lastChild();
      !IsInLoop && !(Value.is(Op::Constant) && Value.Ref == 0) &&
      none_of(Value.subtree(), [](auto &Part) { return Part.is(Op::Element); }))
    offer(Starts, Value);
  if (N.is(Op::Declare) ? N.parent() == Code.First->parent()
                        : isUsableBefore(W, Code, N.child(0)))
    Totals.push_back({N.is(Op::Declare) ? &N : &N.child(0)});
}

/// What a pointer or a handle leads to may be the device's.
static bool staysOnHost(const Workspace &W, const Node &N) {
  return all_of(N.subtree(), [&](const Node &Part) {
    if (!Part.is(Op::Element))
      return true;
    const Variable *Base = W.P.variable(loadedVariable(Part.child(0)));
    const auto Owners =
        Base ? W.P.bodies(Base->Owner) : ArrayRef<const Function *>();
    return Part.numChildren() == 1 && Base &&
           (Base->has(Variable::Reference) ||
            (!Owners.empty() && Owners[0]->has(Function::Method) &&
             Owners[0]->Parameters.front() == Base->Symbol));
  });
}

void Guesser::offerValue(const Node &N) {
  if (N.isPlace() || (N.is(Op::AddressOf) && N.child(0).Repr == Scalar::Record))
    return;
  if (isInteger(N.Repr) && N.Repr != Scalar::Bool)
    offer(Bounds, N);
  else if (N.Repr == Scalar::Pointer)
    offerArray({&N});
}

/// Composes a read of each field of the place \p Object, however deep.
void Guesser::offerFields(const Node &Object) {
  const Record *Class = W.P.record(Object.Type);
  if (!Class || Object.Repr != Scalar::Record ||
      !isUsableBefore(W, Code, Object))
    return;
  for (const Variable &Field : Class->Fields) {
    if (Field.Length || Field.has(Variable::InLibrary))
      continue;
    std::vector<Node> &Read =
        Composed->emplace_back(2, Node{.Kind = Op::Load,
                                       .Repr = Field.Repr,
                                       .Size = Object.Size + 2,
                                       .Type = Field.Type});
    Read[1] = {.Kind = Op::Field,
               .Repr = Field.Repr,
               .Size = Object.Size + 1,
               .Ref = Field.Symbol,
               .Type = Field.Type,
               .Up = 1};
    append_range(Read, Object.subtree());
    Read[2].Up = 1;
    offerValue(Read[0]);
    offerFields(Read[1]);
  }
}

/// A kernel may take a size or an array from a name that the host knows too.
void Guesser::gatherKernel(const Function &Kernel, const Node &Launch) {
  const Id Host = W.P.functionOf(Launch).Symbol;
  const auto IsHosts = [&](const Node &N) {
    const Variable *Named = N.is(Op::Variable) ? W.P.variable(N.Ref) : nullptr;
    return Named
               ? Named->Owner == Host || (!Named->Owner && Named->isConstant())
               : N.Kind <= Op::Binary || N.is(Op::Extent);
  };
  for (const Node &Part : Kernel.Nodes) {
    if (Part.is(Op::Constant) &&
        (Part.Size > 2 ? all_of(Part.subtree(), IsHosts)
                       : !W.P.macrosUsedAt(Part.Text).empty()))
      offerValue(Part);
    if (Part.is(Op::Closure))
      for (const Function *Inner : W.Uses.bodiesOf(Part))
        gatherKernel(*Inner, Launch);
    if ((Part.is(Op::Load) || Part.is(Op::Extent)) &&
        all_of(Part.subtree(), IsHosts) && staysOnHost(W, Part))
      offerValue(Part);
  }
}

void Guesser::gatherLaunch(const Node &N) {
  for (const Node &Argument : argumentsOf(N)) {
    if (Argument.Repr != Scalar::Pointer && Argument.Repr != Scalar::Record) {
      offerValue(Argument);
      continue;
    }
    // An object that is made in place has its fields' values there.
    for (const Node &Part : Argument.subtree())
      if (Part.isPlace() && !Part.parent()->isPlace() && staysOnHost(W, Part))
        offerFields(Part);
      else if (Part.Repr == Scalar::Pointer || Part.parent()->is(Op::Member) ||
               Part.parent()->is(Op::Construct))
        offerValue(Part);
    if (Argument.Repr == Scalar::Pointer && isUsableBefore(W, Code, Argument))
      Totals.push_back({&Argument});
  }
  if (const Node *Range = rangeOf(N))
    offerValue(LoopParts(*Range).Condition.child(1));
  for (const Function *Kernel : W.Flow.calleesOf(N))
    gatherKernel(*Kernel, N);
  if (!showsShape(N))
    return;
  Count Product;
  for (const ShapePart Part : {FirstPart, SecondPart}) {
    const Node &Size = sizeNodeOf(N, Part);
    const Node &First =
        Size.is(Op::Aggregate) && Size.Size > 2 ? Size.child(0).child(0) : Size;
    if (!isInteger(First.Repr) || !isUsableBefore(W, Code, First))
      return;
    if (!First.is(Op::Constant) || First.Ref != 1)
      Product.Factors.push_back(&First);
  }
  Products.push_back(Product);
  Products.push_back({Product.Factors, 2});
}

void Guesser::gather(const Node &N) {
  if (N.is(Op::Launch))
    gatherLaunch(N);
  if ((N.is(Op::Assign) || N.is(Op::Update) ||
       (N.is(Op::Declare) && N.Size > 1)) &&
      isNumber(N.Repr))
    gatherStore(N);
  if (N.is(Op::Element) && N.numChildren() == 2) {
    offerArray({&N.child(0)});
    offerOffsets(N.child(0), N.child(1));
  }
  if (N.is(Op::Binary) && N.Repr == Scalar::Pointer)
    offerArray({&N.child(0)});
  const bool Tests = N.is(Op::Binary) && isComparison(N.op());
  if ((Tests || N.is(Op::Convert)) && N.child(0).Repr == Scalar::Pointer)
    offer(Tested, N.child(0));
  if (N.is(Op::Loop))
    for (const Node &Part : ArrayRef(&N, &LoopParts(N).Step))
      if (isInteger(Part.Repr) && Part.Repr != Scalar::Bool &&
          !Part.isPlace() && !(Part.is(Op::Constant) && Part.Ref <= 1))
        offer(Bounds, Part);
}

std::vector<Count> Guesser::lengths(bool InKernel) const {
  std::vector<Count> Lengths;
  for (const Node *Bound : Bounds)
    Lengths.push_back({{Bound}});
  append_range(Lengths, Products);
  for (const int64_t Scale : {1, 2})
    if (InKernel)
      Lengths.push_back({.Scale = Scale, .HasThreads = true});
  for (const Node *Bound : Bounds)
    if (InKernel)
      append_values(Lengths, Count{{Bound}, 2}, Count{{Bound}, 1, 1},
                    Count{{Bound}, 1, -1});
  return Lengths;
}

void Guesser::addValueCalls(Call::Shape Over) {
  for (const Node *Value : Stored) {
    All.push_back({Over, Value});
    for (const Node *Copy : Stored)
      if (Over == Call::Threads && Value->is(Op::Variable) && Copy != Value)
        All.push_back({Over, Value, Copy});
  }
}

void Guesser::addVariants(Call Like) {
  for (const Total &Sum : Totals)
    for (const bool IsExclusive : {false, true}) {
      Like.Sum = Sum;
      Like.IsExclusive = IsExclusive;
      Like.Start = nullptr;
      All.push_back(Like);
      for (const Node *Start : Starts)
        All.emplace_back(Like).Start = Start;
    }
}

std::vector<Call> Guesser::run(Call::Shape Widest) && {
  constexpr size_t MostCalls = 100000;
  for (const Node &N : Code.nodes())
    gather(N);
  const bool InKernel = Widest < Call::DeviceRange;
  if (InKernel)
    addValueCalls(std::min(Widest, Call::Threads));
  if (Widest == Call::Lanes)
    return std::move(All);

  // A running total may begin with what its variable holds.
  for (const Node &N : Code.nodes())
    if (N.is(Op::Load) && N.child(0).is(Op::Variable) &&
        any_of(Stored, [&](auto *Place) { return Place->Text == N.Text; }))
      offer(Starts, N);
  for (const Total &Sum : std::vector(Totals))
    for (const Node *Guard : Tested)
      if (Sum)
        Totals.push_back({Sum.To, Guard});
  Totals.push_back({.FollowsOutput = true});
  if (Widest == Call::Rows)
    Totals = {{}};
  const std::vector<Count> Lengths = lengths(InKernel);
  const std::vector<Count> RowCounts =
      Widest == Call::Rows ? Lengths : std::vector<Count>(1);
  for (const Count &Length : Lengths)
    for (const Count &RowCount : RowCounts)
      for (const Array &Out : Arrays)
        for (const Array &In : Arrays)
          // Two parts of one array might overlap.
          if (All.size() < MostCalls &&
              (In == Out || textOf(W, *In.Base) != textOf(W, *Out.Base)))
            addVariants({.Over = Widest,
                         .In = In,
                         .Out = Out,
                         .Length = Length,
                         .RowCount = RowCount,
                         .Composed = Composed});
  return std::move(All);
}

std::vector<Call> guessCalls(const Workspace &W, Statements Code,
                             Call::Shape Widest) {
  return Guesser(W, Code).run(Widest);
}

} // namespace kerf::scan
