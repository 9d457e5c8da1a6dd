#include "passes/compare/OutlineCode.h"
#include "lib/Analysis/Flow/Heat.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/PartialEvaluator.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Model/Hash.h"
#include "passes/compare/Likeness.h"

namespace kerf::compare {

namespace {

/// One function, in one chain of calls.
struct Frame {
  const Function &Code;
  PartialEvaluator &Known;
  const Frame *Caller = nullptr;
  const Node *Call = nullptr;
  std::map<const Node *, Heat> Warm;

  /// Null unless a call binds the parameter.
  const Node *argumentFor(Id Parameter) const {
    if (Call)
      for (const auto [Symbol, Argument] :
           zip(drop_begin(Code.Parameters, Call->is(Op::Construct)),
               argumentsOf(*Call)))
        if (Symbol == Parameter)
          return &Argument;
    return nullptr;
  }
  /// The frame that declares \p V, which a lambda may have captured.
  const Frame &ownerOf(const Variable &V) const {
    for (const Frame *Each = this; Each; Each = Each->Caller)
      if (Each->Code.Symbol == V.Owner)
        return *Each;
    return *this;
  }
};

/// What a place lies in.
struct Root {
  const Variable *Named = nullptr;
  bool IsIndexed = false;
  /// The innermost subscript or offset.
  const Node *Index = nullptr;
};

class CodeOutliner {
public:
  CodeOutliner(const Workspace &W, Kernel In, Outline &Into)
      : W(W), In(In), Into(Into) {}

  void walkFunction(Frame &F, const Node &Region, Heat AtEntry);

private:
  void walk(const Node &N, const Frame &F);
  void walkCall(const Node &Call, const Frame &F, Heat Here);
  void addLoop(const Node &N, const Frame &F);
  void addStep(const Node &Write, const Frame &F, bool IsHot);
  void addHotSite(const Node &N, const Frame &F);
  void addTerm(const Node &N, const Frame &F, Terms &To) const;
  void addValue(const Node &N, const Frame &F, Terms &To, unsigned Depth) const;
  unsigned arrayFor(const Variable &V, const Node &Use);
  Root rootOf(const Node &Place, const Frame &F) const;
  bool isFromData(const Node &Value, const Frame &F, unsigned Depth) const;
  Outline::Quantity quantityOf(const Node &Value, const Frame &F) const;
  FileRange placeOf(const Node &N) const;

  const Workspace &W;
  Kernel In;
  Outline &Into;
  DenseMap<Id, unsigned> Arrays;
  /// The innermost loop, and its index in the outline.
  std::pair<const Node *, unsigned> Loop;
  DenseSet<const Node *> Counting;
  size_t Visited = 0;
};

} // namespace

constexpr unsigned DeepestDefinition = 4;

FileRange CodeOutliner::placeOf(const Node &N) const {
  for (const Node *At = &N; At; At = At->parent())
    if (At->Text)
      return W.Source.rangeOf(At->Text);
  return Into.Where;
}

Root CodeOutliner::rootOf(const Node &Place, const Frame &F) const {
  constexpr unsigned MostSteps = 64;
  Root Found;
  const Frame *At = &F;
  const Node *N = &Place;
  for (unsigned Steps = 0; Steps != MostSteps && N; ++Steps) {
    const Variable *V = N->is(Op::Variable) || N->is(Op::Field)
                            ? W.P.variable(N->Ref)
                            : nullptr;
    if (V && N->is(Op::Field) && Found.IsIndexed && !V->has(Variable::Base) &&
        (V->Repr == Scalar::Pointer || V->Length != 0))
      return {V, true, Found.Index};
    if (V && N->is(Op::Variable)) {
      Found.Named = V;
      if (V->Repr != Scalar::Pointer || V->Length != 0)
        break;
      At = &At->ownerOf(*V);
      if (const Node *Argument = At->argumentFor(V->Symbol)) {
        N = Argument;
        At = At->Caller;
      } else {
        N = At->Code.Symbol == V->Owner ? W.Uses.definitionOf(V->Symbol, *N)
                                        : nullptr;
      }
      continue;
    }
    // An accessor's first operand is its object.
    const bool Subscripts = N->is(Op::Element) || N->is(Op::Binary) ||
                            N->is(Op::Call) || N->is(Purpose::Other);
    if (Subscripts && N->numChildren() > 1 && isInteger(N->child(1).Repr) &&
        !std::exchange(Found.IsIndexed, true))
      Found.Index = N;
    N = N->Size > 1 && !N->is(Op::Allocate) && !N->is(Op::Select) ? &N->child(0)
                                                                  : nullptr;
  }
  return Found;
}

unsigned CodeOutliner::arrayFor(const Variable &V, const Node &Use) {
  unsigned &Index = Arrays[V.Symbol];
  if (Index != 0)
    return Index;
  Outline::Array Made{V.Name,
                      V.Space >= Memory::Shared ||
                          (V.Kind == Storage::Local && V.Length != 0),
                      V.Length};
  if (const Node *First = W.Uses.definitionOf(V.Symbol, Use))
    for (const Node &Part : First->subtree())
      if (Part.is(Op::Allocate) && Part.detail<Memory>() >= Memory::Shared) {
        Made.IsScratch = true;
        if (Part.Size > 1 && Part.child(0).unconverted().is(Op::Constant) &&
            !Part.has(Node::InBytes))
          Made.Capacity = Part.child(0).unconverted().Ref;
      }
  Into.Arrays.push_back(std::move(Made));
  return Index = Into.Arrays.size();
}

bool CodeOutliner::isFromData(const Node &Value, const Frame &F,
                              unsigned Depth) const {
  return Depth != DeepestDefinition &&
         any_of(Value.subtree(), [&](const Node &N) {
           if (N.is(Op::Element)) {
             const Variable *Through = W.P.variable(loadedVariable(N.child(0)));
             return N.numChildren() > 1 ||
                    (isInteger(N.Repr) &&
                     !(Through && Through->has(Variable::Reference)));
           }
           const Variable *V =
               N.is(Op::Variable) ? W.P.variable(N.Ref) : nullptr;
           if (!V || !isInteger(V->Repr))
             return false;
           const Frame &Owner = F.ownerOf(*V);
           if (const Node *Argument = Owner.argumentFor(V->Symbol))
             return isFromData(*Argument, *Owner.Caller, Depth + 1);
           return Owner.Code.Symbol == V->Owner &&
                  any_of(W.Uses.of(V->Symbol), [&](const Node *Mention) {
                    return Mention->is(Op::Declare) && Mention->Size > 1 &&
                           isFromData(Mention->child(0), Owner, Depth + 1);
                  });
         });
}

Outline::Quantity CodeOutliner::quantityOf(const Node &Value,
                                           const Frame &F) const {
  const Folded Known = F.Known.fold(Value);
  const std::optional<Number> Always =
      Known.Value ? Known.Value : W.Flow.constantOf(Value);
  return {.Where = placeOf(Value),
          .Text = Value.isSpelled() ? W.Source.flattened(Value.Text) : "",
          .Value = Always ? std::optional(Always->asInteger()) : std::nullopt,
          // The host's compiler may inline a function into its callers.
          .IsKnownToCompiler =
              Known.isKnownToCompiler() || (Always && !Into.IsKernel),
          .IsFromData = isFromData(Value, F, 0)};
}

void CodeOutliner::addTerm(const Node &N, const Frame &F, Terms &To) const {
  enum Class : uint8_t { Real, Whole, Function, Literal, Read };
  const bool IsArithmetic = N.is(Op::Binary) || N.is(Op::Update);
  const Operator Does = N.is(Operator::Subtract) ? Operator::Add : N.op();
  // Sums, products and comparisons of integers mostly serve to index, which
  // each dialect does in its own way.
  if ((IsArithmetic || N.is(Op::Atomic)) && isFloating(N.Repr))
    ++To[hashOf(Real, static_cast<unsigned>(Does))];
  else if (N.is(Op::Binary) && isFloating(N.child(0).Repr))
    ++To[hashOf(Real, static_cast<unsigned>(Operator::Less))];
  else if (IsArithmetic && isInteger(N.Repr) && Does >= Operator::Divide &&
           Does <= Operator::BitXor)
    ++To[hashOf(Whole, static_cast<unsigned>(Does))];
  else if (N.math() != Math::None)
    ++To[hashOf(Function, static_cast<unsigned>(N.math()))];
  else if (N.is(Op::Constant) && isNumber(N.Repr) &&
           std::abs(Number::of(N).asDouble()) > 1)
    ++To[hashOf(Literal, std::bit_cast<uint32_t>(
                             static_cast<float>(Number::of(N).asDouble())))];
  else if (N.is(Op::Load) && N.Repr != Scalar::Pointer &&
           !N.child(0).is(Op::Variable) && rootOf(N.child(0), F).IsIndexed)
    ++To[hashOf(Read, isFloating(N.Repr))];
}

void CodeOutliner::addValue(const Node &N, const Frame &F, Terms &To,
                            unsigned Depth) const {
  addTerm(N, F, To);
  const Variable *V =
      N.is(Op::Load) ? W.P.variable(loadedVariable(N)) : nullptr;
  if (V && isNumber(V->Repr) && Depth != DeepestDefinition) {
    const Frame &Owner = F.ownerOf(*V);
    if (const Node *Argument = Owner.argumentFor(V->Symbol))
      addValue(*Argument, *Owner.Caller, To, Depth + 1);
    else if (const Node *Definition = Owner.Code.Symbol == V->Owner
                                          ? W.Uses.definitionOf(V->Symbol, N)
                                          : nullptr)
      addValue(*Definition, Owner, To, Depth + 1);
  }
  if (!N.is(Op::Load) && !N.is(Op::Constant))
    for (const Node &Part : N.children())
      if (!Part.isPlace())
        addValue(Part, F, To, Depth);
}

/// `a[i] = a[i] + x` is a sum too.
static const Node *addendOf(const Node &Assign) {
  const Node &Sum = Assign.child(1).unconverted();
  if (Sum.is(Op::Binary) &&
      (Sum.is(Operator::Add) || Sum.is(Operator::Subtract)))
    for (const unsigned Side : {0, 1})
      if (const Node &Term = Sum.child(Side).unconverted();
          Term.is(Op::Load) && isSameExpression(Term.child(0), Assign.child(0)))
        return &Sum.child(1 - Side);
  return nullptr;
}

void CodeOutliner::addStep(const Node &Write, const Frame &F, bool IsHot) {
  using Step = Outline::Step;
  if (Write.numChildren() < 2 || Write.Repr == Scalar::Pointer ||
      Counting.contains(&Write))
    return;
  const Root To = rootOf(Write.child(0), F);
  const bool IsWhole = Write.is(Op::Fill) || Write.is(Op::Copy);
  const Node *Addend = Write.is(Op::Assign) ? addendOf(Write) : nullptr;
  const Node *Value = Addend ? Addend : &Write.child(1).unconverted();
  while (Value->is(Op::Assign))
    Value = &Value->child(1).unconverted();
  const bool IsConstant = Value->is(Op::Constant) || Value->is(Op::Zero);
  Step Made{.Does = Write.is(Op::Atomic)             ? Step::Atomic
                    : Write.is(Op::Update) || Addend ? Step::Accumulate
                    : IsConstant && (IsWhole || !Loop.first ||
                                     !Loop.first->contains(Write) ||
                                     runsOnEachTrip(Write, *Loop.first))
                        ? Step::Clear
                        : Step::Assign,
            .Where = placeOf(Write),
            .Within = Loop.second,
            .IsHot = IsHot};
  const bool IsInMemory =
      To.Named && (To.IsIndexed || IsWhole || Write.is(Op::Atomic));
  if (!IsInMemory && (Made.Does != Step::Accumulate || !Loop.first))
    return;
  // A helper that only writes stands for its call.
  constexpr size_t SmallHelper = 48;
  for (const Frame *At = &F; At->Call && At->Code.Nodes.size() <= SmallHelper &&
                             !At->Code.has(Function::Lambda);
       At = At->Caller)
    Made.Where = placeOf(*At->Call);
  Made.Target = IsInMemory ? arrayFor(*To.Named, Write) : 0;
  Made.RepeatsAddress =
      To.Index && Loop.first && Loop.first->contains(*To.Index) &&
      all_of(drop_begin(To.Index->children()), [&](const Node &Index) {
        return seemsInvariant(W, Index, *Loop.first);
      });
  addValue(*Value, F, Made.Value, 0);
  Into.Steps.push_back(std::move(Made));
}

void CodeOutliner::addHotSite(const Node &N, const Frame &F) {
  Outline::Sites &Hot = Into.Hot;
  const bool Divides = N.is(Operator::Divide) || N.is(Operator::Remainder);
  if (Divides && isInteger(N.Repr))
    Hot.Divisors.push_back(quantityOf(N.child(1), F));
  if (N.is(Op::Barrier))
    Hot.Barriers.push_back(placeOf(N));
  if (!isFloating(N.Repr) ||
      !(N.is(Op::Binary) || N.is(Op::Update) || N.math() >= Math::Sqrt))
    return;
  (N.Repr == Scalar::Double ? Hot.Doubles : Hot.Floats).push_back(placeOf(N));
  // A GPU approximates only floats.
  if ((Divides || N.math() >= Math::Sqrt) &&
      (N.Repr == Scalar::Float || !Into.IsOnGpu))
    Hot.Approximable.push_back(placeOf(N));
}

void CodeOutliner::addLoop(const Node &N, const Frame &F) {
  Outline::Loop Made{.SharesWorkOut = sharesWorkOut(W, N)};
  if (const std::optional<CountedLoop> Counted = asCountedLoop(N)) {
    Made.Bound = quantityOf(*Counted->Bound, F);
    Counting.insert(Counted->Step);
  }
  Into.Loops.push_back(std::move(Made));
  Loop = {&N, Into.Loops.size()};
}

void CodeOutliner::walkCall(const Node &Call, const Frame &F, Heat Here) {
  const auto Callees = W.Device.calleesOf(Call, In.RunsOn);
  if (Callees.empty() || isReporter(*Callees.front()))
    return;
  const Function &Callee = *Callees.front();
  for (const Frame *Each = &F; Each; Each = Each->Caller)
    if (&Each->Code == &Callee)
      return;
  PartialEvaluator Known(F.Known, Call, Callee);
  Frame Inner{Callee, Known, &F, &Call};
  walkFunction(Inner, Callee.body(), Here);
}

void CodeOutliner::walk(const Node &N, const Frame &F) {
  constexpr size_t MostNodes = 100'000;
  if (N.is(Effect::Trap) && N.Text)
    Into.Hot.Assertions.push_back(placeOf(N));
  if (++Visited > MostNodes || N.is(Effect::Print) || N.is(Effect::Trap))
    return;
  const auto Warm = F.Warm.find(&N);
  const Heat Here = Warm == F.Warm.end() ? Heat{Heat::Cold} : Warm->second;
  addTerm(N, F, Into.Operations);
  if (const Variable *V = N.is(Op::Field) ? W.P.variable(N.Ref)
                          : N.is(Op::Element) && N.numChildren() > 1
                              ? rootOf(N, F).Named
                              : nullptr;
      V && !V->Name.empty())
    Into.Words[hashOf(keyOf(V->Name))] = 1;
  if (Here.isHot())
    addHotSite(N, F);
  if (N.is(Op::Assign) || N.is(Op::Update) || N.is(Op::Atomic) ||
      N.is(Op::Fill) || N.is(Op::Copy))
    addStep(N, F, Here.isHot());
  const SaveAndRestore Around(Loop);
  // `do ... while (0)` only groups statements.
  if (N.is(Op::Loop) && !(LoopParts(N).Condition.is(Op::Constant) &&
                          LoopParts(N).Condition.Ref == 0))
    addLoop(N, F);
  if (!N.is(Op::Constant))
    for (const Node &Part : N.children())
      if (deadBranchOf(N) != &Part)
        walk(Part, F);
  if (N.is(Op::Call) || N.is(Op::Construct))
    walkCall(N, F, Here);
}

void CodeOutliner::walkFunction(Frame &F, const Node &Region, Heat AtEntry) {
  if (Region.Text)
    Into.Code.insert(W.Source.rangeOf(Region.Text));
  forEachWarmNode(W, F.Code, AtEntry,
                  [&](const Node &N, Heat Here) { F.Warm[&N] = Here; });
  walk(Region, F);
}

void outlineCode(const Workspace &W, Kernel In, const Node &Region,
                 Outline &Into) {
  PartialEvaluator Known(W, In);
  Frame Top{*In.Body, Known};
  CodeOutliner(W, In, Into).walkFunction(Top, Region, Heat());
}

} // namespace kerf::compare
