#include "lib/Analysis/Flow/HotCalls.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Provenance.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Model/Hash.h"

namespace kerf {
namespace {

class CallFinder {
public:
  explicit CallFinder(const Analyses &A) : A(A), Effort(A) {}

  void searchKernel(Kernel K) {
    In = K;
    PartialEvaluator Context(A, K);
    search(*K.Body, Context, Heat());
  }

  std::vector<HotCall> Calls;

private:
  void search(const Function &F, PartialEvaluator &Context, Heat AtEntry);
  void inspect(const Node &Call, Heat Here, PartialEvaluator &Context);
  std::optional<Obstacle> obstacleOf(const Node &Call, const Function *Callee);
  bool isInOtherFile(const Node &Call, const Function *Callee) const;
  bool isSettledInKernel(const Node &Pointer, size_t Depth,
                         unsigned Steps = 0) const;
  std::vector<HiddenConstant> hiddenBy(const Node &Call, const Function &Callee,
                                       PartialEvaluator &Context) const;

  const Analyses &A;
  WorkEstimate Effort;
  Kernel In;
  std::vector<const Node *> Path;
  /// The functions that are being searched, with the heat of their entries.
  DenseMap<const Function *, Heat> Active;
  DenseSet<uint64_t> Searched;
  DenseMap<const Function *, unsigned> Contexts;
};

} // namespace

/// Whether nothing is left to do after \p Call but what a loop can do as well:
/// return its result, or fold it into an integer sum or product.
static bool isTailCall(const Node &Call) {
  const Node *Last = &Call;
  bool Accumulates = false;
  for (const Node *Outer = Last->parent(); Outer;
       Last = Outer, Outer = Outer->parent()) {
    if (Outer->is(Op::Return))
      return true;
    if ((Outer->is(Operator::Add) || Outer->is(Operator::Multiply)) &&
        Outer->is(Op::Binary) && isInteger(Outer->Repr) &&
        !std::exchange(Accumulates, true) &&
        isPure(Outer->child(1 - Last->position())))
      continue;
    const bool IsBranch =
        (Outer->is(Op::If) || Outer->is(Op::Select)) && Last->position() != 0;
    const Node *Next = Last + Last->Size;
    const bool EndsBlock = Outer->is(Op::Block) && !Outer->contains(*Next);
    if (Outer->is(Op::Block) && !EndsBlock)
      return Next->is(Op::Return) && Next->Size == 1;
    if (!IsBranch && !EndsBlock)
      return false;
  }
  return true;
}

/// Whether the compiler sees every write of \p C when it compiles the kernel.
static bool isSetInKernel(const Analyses &A, const Cell &C,
                          unsigned Depth = 0) {
  constexpr unsigned LongestChain = 4;
  const Cell &Root = C.root();
  if (Root.Declared && Root.Declared->Kind == Storage::Static)
    return Root.Declared->has(Variable::Const);
  if (Root.Kind == Cell::Origin::Heap || !A.Device.runsInKernel(Root.Owner) ||
      Depth > LongestChain)
    return false;
  return all_of(C.Writes, [&](const Write &W) {
    if (W.At->is(Op::Launch))
      return false;
    const auto From = W.Stored && !W.Stored->is(Op::Constant)
                          ? cellsCopiedBy(A, *W.Stored)
                          : SmallVector<const Cell *, 2>();
    return (!W.From || isSetInKernel(A, *W.From, Depth + 1)) &&
           all_of(From, [&](const Cell *Source) {
             return isSetInKernel(A, *Source, Depth + 1);
           });
  });
}

/// Whether the compiler sees which function or object \p Pointer leads to, once
/// the first \p Depth calls of the path are inlined.
bool CallFinder::isSettledInKernel(const Node &Pointer, size_t Depth,
                                   unsigned Steps) const {
  constexpr unsigned MostSteps = 16;
  const Node &N = Pointer.unconverted();
  if (N.is(Op::FunctionAddress))
    return true;
  if (Steps > MostSteps)
    return false;
  if (N.is(Op::AddressOf) || N.is(Op::Field) ||
      (N.is(Op::Element) && N.numChildren() == 1))
    return isSettledInKernel(N.child(0), Depth, Steps + 1);
  if (N.is(Op::Variable) || N.is(Op::Temporary)) {
    // An object whose own declaration tells its class.
    return N.Repr == Scalar::Record &&
           (N.is(Op::Variable) || N.detail<Memory>() != Memory::Device);
  }
  const Variable *V = A.P.variable(loadedVariable(N));
  if (!V) {
    // A field or a table entry that only ever holds one function, set here.
    const auto Cells = N.is(Op::Load) ? A.Flow.cellsOf(N.child(0))
                                      : SmallVector<const Cell *, 2>();
    return Cells.size() == 1 && !Cells[0]->Held.Varies &&
           Cells[0]->Held.Targets.size() == 1 && isSetInKernel(A, *Cells[0]);
  }
  if (V->Kind == Storage::Static && !V->has(Variable::Const))
    return false;
  if (const Node *Definition = A.Uses.definitionOf(V->Symbol, N))
    return (V->Kind == Storage::Static || A.Device.runsInKernel(V->Owner)) &&
           isSettledInKernel(*Definition, Depth, Steps + 1);
  if (V->Kind != Storage::Parameter || Depth == 0 ||
      !A.Uses.isSetOnce(V->Symbol))
    return false;
  const Function &F = A.P.functionOf(N);
  const Node &Call = *Path[Depth - 1];
  for (const auto [Symbol, Argument] :
       zip(drop_begin(F.Parameters, Call.is(Op::Construct)), argumentsOf(Call)))
    if (Symbol == V->Symbol)
      return isSettledInKernel(Argument, Depth - 1, Steps);
  return false;
}

bool CallFinder::isInOtherFile(const Node &Call, const Function *Callee) const {
  if (In.RunsOn != CudaDevice ||
      (Callee ? Callee->has(Function::Inline) : !A.P.undefined(Call.Ref)))
    return false;
  return any_of(A.P.functionOf(Call).Jobs, [&](unsigned Job) {
    // An error may have cost a function of this file its body.
    return A.P.unit(Job).CallsAcrossFiles &&
           (Callee || !A.P.unit(Job).HasDamagedCode) &&
           !A.P.isDefinedIn(Call.Ref, Job);
  });
}

std::optional<Obstacle> CallFinder::obstacleOf(const Node &Call,
                                               const Function *Callee) {
  const CallKind How = Call.detail<CallKind>();
  if (How != CallKind::Direct && !isSettledInKernel(Call.child(0), Path.size()))
    return How == CallKind::Virtual ? Obstacle::VirtualCall
                                    : Obstacle::FunctionPointer;
  if (Callee && Callee->has(Function::NoInline))
    return Obstacle::Attribute;
  if (Callee && Active.contains(Callee)) {
    // The compiler makes a loop of a function that only ends in itself.
    const auto Cycle = reverse(Path);
    const bool BecomesLoop =
        isTailCall(Call) &&
        std::all_of(Cycle.begin(),
                    find_if(Cycle,
                            [&](const Node *Outer) {
                              return is_contained(A.Flow.calleesOf(*Outer),
                                                  Callee);
                            }),
                    [](const Node *Outer) { return isTailCall(*Outer); });
    return BecomesLoop ? std::nullopt : std::optional(Obstacle::Recursion);
  }
  if (How == CallKind::Direct && isInOtherFile(Call, Callee))
    return Obstacle::OtherFile;
  return std::nullopt;
}

std::vector<HiddenConstant>
CallFinder::hiddenBy(const Node &Call, const Function &Callee,
                     PartialEvaluator &Context) const {
  std::vector<HiddenConstant> Hidden;
  for (const auto [Symbol, Argument] :
       zip(drop_begin(Callee.Parameters, Call.is(Op::Construct)),
           argumentsOf(Call))) {
    const Variable &Parameter = *A.P.variable(Symbol);
    const bool IsValue =
        isNumber(Parameter.Repr) ||
        (Parameter.has(Variable::Reference) && Argument.has(Node::ReadOnly));
    if (A.Uses.of(Symbol).empty())
      continue;
    if (const Folded Passed =
            IsValue ? Context.foldArgument(Argument) : Folded();
        Passed.isKnownToCompiler())
      Hidden.push_back({Parameter.Name, *Passed.Value});
    SmallVector<const Cell *, 2> Objects;
    if (Argument.Repr == Scalar::Pointer)
      Objects = A.Flow.targetsOf(Argument);
    else if (Argument.Repr == Scalar::Record)
      Objects = Argument.is(Op::Load)
                    ? A.Flow.cellsOf(Argument.child(0))
                    : SmallVector<const Cell *, 2>{A.Flow.cellOf(Parameter)};
    if (Objects.size() != 1 || !Objects[0])
      continue;
    for (const Cell *Field : Objects[0]->Fields)
      if (Field->Held.Constant && isSetInKernel(A, *Field))
        Hidden.push_back({Parameter.Name + "." + Field->Declared->Name,
                          *Field->Held.Constant});
  }
  return Hidden;
}

/// Whether the call keeps a long function of <cmath> out of one of the many
/// cases of a switch, whose others would pay for its code and its registers.
static bool keepsSwitchSmall(const Node &Call, const Function &Callee) {
  constexpr unsigned LeastCases = 4;
  const Node *Outer = Call.parent();
  while (Outer && !Outer->is(Op::Switch) && !Outer->is(Op::Loop))
    Outer = Outer->parent();
  return Outer && Outer->is(Op::Switch) && Outer->numChildren() > LeastCases &&
         any_of(Callee.Nodes,
                [](const Node &N) { return N.math() >= Math::Pow; });
}

void CallFinder::inspect(const Node &Call, Heat Here,
                         PartialEvaluator &Context) {
  SmallVector<const Function *, 1> Callees =
      A.Device.calleesOf(Call, In.RunsOn);
  if (!Callees.empty() &&
      all_of(Callees, [](const Function *F) { return isReporter(*F); }))
    return;
  const Function *Callee = Callees.empty() ? nullptr : Callees.front();
  const std::optional<Obstacle> Why = obstacleOf(Call, Callee);
  // A recursive call is conditional by nature, and repeats like a loop.
  const Heat Reported = Why == Obstacle::Recursion && !Here.isHot()
                            ? Active.lookup(Callee)
                            : Here;
  // That is how objects with virtual methods are set up and taken down.
  const bool IsSetup = Why == Obstacle::VirtualCall &&
                       Here.How != Heat::InLoop && runsInOneThread(A, In);
  if (Why && Reported.isHot() && !IsSetup) {
    HotCall &Found =
        Calls.emplace_back(HotCall{&Call, Callee, *Why, Reported, In, Path});
    if (Callee && Why != Obstacle::Recursion) {
      Found.Hidden = hiddenBy(Call, *Callee, Context);
      Found.IsAmortized = all_of(Callees, [&](const Function *F) {
        return Effort.dwarfsCall(*F, In.RunsOn) || keepsSwitchSmall(Call, *F);
      });
    }
  }
  Path.push_back(&Call);
  for (const Function *Body : Callees) {
    PartialEvaluator Inner(Context, Call, *Body);
    search(*Body, Inner, Here);
  }
  Path.pop_back();
}

void CallFinder::search(const Function &F, PartialEvaluator &Context,
                        Heat AtEntry) {
  constexpr unsigned MostContexts = 64;
  // Each call site of a function that takes a pointer may settle it.
  const bool CallsIndirectly = any_of(F.Nodes, [](const Node &N) {
    return N.is(Op::Call) && N.detail<CallKind>() != CallKind::Direct;
  });
  const uint64_t Key = hashOf(Context.hashOfContext(), AtEntry.How,
                              CallsIndirectly && !Path.empty()
                                  ? reinterpret_cast<uintptr_t>(Path.back())
                                  : 0);
  if (Active.contains(&F) || !Searched.insert(Key).second ||
      ++Contexts[&F] > MostContexts)
    return;
  Active[&F] = AtEntry;
  forEachWarmNode(A, F, AtEntry, [&](const Node &N, Heat Here) {
    if (N.is(Op::Call) || N.is(Op::Construct))
      inspect(N, Here, Context);
  });
  Active.erase(&F);
}

std::vector<HotCall> findHotCalls(const Analyses &A) {
  CallFinder Finder(A);
  for (const Kernel &K : A.Device.all())
    Finder.searchKernel(K);
  return std::move(Finder.Calls);
}

} // namespace kerf
