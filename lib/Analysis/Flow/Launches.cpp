#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf {

constexpr unsigned Axes = 3;

const Node *rangeOf(const Node &Launch) {
  const Node *Outer = Launch.parent()->parent();
  return Outer && Outer->is(Op::Loop) &&
                 Outer->detail<LoopKind>() == LoopKind::Range &&
                 Outer->Text == Launch.Text
             ? Outer
             : nullptr;
}

const Node &statementOf(const Node &Launch) {
  const Node *Range = rangeOf(Launch);
  return *(Range ? Range : &Launch)->parent();
}

static const Node *partOf(const Node &Launch, Op Kind) {
  for (const Node &Part : statementOf(Launch).children())
    if (Part.is(Kind))
      return &Part;
  return nullptr;
}

const Node *configurationOf(const Node &Launch) {
  return partOf(Launch, Op::Configure);
}

const Node *labelOf(const Node &Launch) { return partOf(Launch, Op::Label); }

const Node *libraryQueueOf(const Node &Launch) {
  const Node &Own = statementOf(Launch);
  if (!Own.is(BlockKind::Task))
    return partOf(Launch, Op::Queue);
  const Node &Last = Own.parent()->lastChild();
  return Last.is(Op::Queue) ? &Last : nullptr;
}

bool isWrittenOut(const Node &Configure) {
  const Node &Shape = Configure.child(0);
  return Shape.is(Op::Aggregate) && Shape.numChildren() == 2 &&
         Shape.child(0).Ref == FirstPart;
}

bool showsShape(const Node &N) {
  const Node *Configure = N.is(Op::Launch) ? configurationOf(N) : nullptr;
  return Configure && isWrittenOut(*Configure);
}

const Node &sizeNodeOf(const Node &Launch, ShapePart Part) {
  return configurationOf(Launch)->child(0).child(Part - FirstPart).child(0);
}

std::optional<int64_t> fixedSizeOf(const Analyses &A, const Node &Launch,
                                   ShapePart Part, unsigned Axis) {
  if (!showsShape(Launch))
    return std::nullopt;
  const Node &Size = sizeNodeOf(Launch, Part);
  const Record *Vector = A.P.record(Size.Type);
  std::optional<Number> Always;
  if (isInteger(Size.Repr)) {
    Always = Axis == 0 ? A.Flow.constantOf(Size) : Number::ofInteger(1);
  } else if (!Vector || Vector->Fields.size() != Axes) {
    return std::nullopt;
  } else if (Size.is(Op::Aggregate)) {
    Always = A.Flow.constantOf(Size.child(Axis).child(0));
  } else if (const auto Cells = Size.is(Op::Load)
                                    ? A.Flow.cellsOf(Size.child(0))
                                    : SmallVector<const Cell *, 2>();
             Cells.size() == 1) {
    for (const Cell *Field : Cells[0]->Fields)
      if (Field->Declared->Symbol == Vector->Fields[Axis].Symbol)
        Always = Field->Held.Constant;
  }
  return Always && Always->asInteger() > 0 ? std::optional(Always->asInteger())
                                           : std::nullopt;
}

std::optional<int64_t> fixedSizeOf(const Analyses &A, const Node &Launch,
                                   ShapePart Part) {
  int64_t All = 1;
  for (unsigned Axis = 0; Axis != Axes; ++Axis) {
    const std::optional<int64_t> Along = fixedSizeOf(A, Launch, Part, Axis);
    if (!Along || llvm::MulOverflow(All, *Along, All))
      return std::nullopt;
  }
  return All;
}

bool launchesFunctor(const Analyses &A, const Node &N) {
  return N.is(Op::Launch) && any_of(A.Flow.calleesOf(N), [](const Function *F) {
           return F->has(Function::Method) || F->has(Function::Lambda);
         });
}

SmallVector<const Node *, 1> launchesOf(const Analyses &A, Kernel K) {
  return filter_to_vector<1>(A.Flow.callersOf(*K.Body), [](const Node *Call) {
    return Call->is(Op::Launch);
  });
}

static bool hasOneThread(const Analyses &A, const Node &Launch) {
  const Node *Range = rangeOf(Launch);
  if (!Range)
    return fixedSizeOf(A, Launch, FirstPart) == 1 &&
           fixedSizeOf(A, Launch, SecondPart) == 1;
  const std::optional<CountedLoop> Counted = asCountedLoop(*Range);
  const std::optional<Number> End =
      Counted ? A.Flow.constantOf(*Counted->Bound) : std::nullopt;
  return End && End->asInteger() == 1;
}

bool runsInOneThread(const Analyses &A, Kernel K) {
  const auto Launches = launchesOf(A, K);
  return !Launches.empty() && all_of(Launches, [&](const Node *Launch) {
    return hasOneThread(A, *Launch);
  });
}

bool runsOnGpu(const Analyses &A, Kernel K) {
  const auto Launches = launchesOf(A, K);
  return K.RunsOn == CudaDevice &&
         (Launches.empty() || any_of(Launches, [](const Node *Launch) {
            return !Launch->has(Node::OnHost);
          }));
}

SetVector<const Function *>
functionsReaching(const Analyses &A,
                  function_ref<bool(const Function &)> Test) {
  SetVector<const Function *> Reaching;
  for (const Function &F : A.P.functions())
    if (Test(F))
      Reaching.insert(&F);
  for (size_t Next = 0; Next != Reaching.size(); ++Next)
    for (const Node *Call : A.Flow.callersOf(*Reaching[Next]))
      Reaching.insert(&A.P.functionOf(*Call));
  return Reaching;
}

Target hostSideOf(const Function &F) {
  return F.Targets & CudaHost     ? CudaHost
         : F.Targets & CudaDevice ? CudaDevice
                                  : Cpu;
}

} // namespace kerf
