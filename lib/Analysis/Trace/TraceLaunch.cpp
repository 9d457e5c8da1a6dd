// The tracer's launches, and the indices and sizes that they give a kernel.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Model/Hash.h"
#include "llvm/Support/TimeProfiler.h"

namespace kerf {

Run &Tracer::beginRun(const Node *Launch, const Function &Body) {
  Run &Started = Runs.emplace_back(Run{.Launch = Launch,
                                       .Body = &Body,
                                       .Within = Here.Loop,
                                       .Path = Now.Path,
                                       .FirstEvent = Result.Events.size()});
  if (isRecording())
    Result.Runs.push_back(&Started);
  const Node *Configure = Launch ? configurationOf(*Launch) : nullptr;
  if (!Configure)
    return Started;

  // A trace that starts in the kernel has not run the configuration.
  if (Frames.empty()) {
    if (fixedSizeOf(A, *Launch, SecondPart))
      for (unsigned Axis = 0; Axis != UnknownAxis; ++Axis)
        Started.Threads.push_back(
            Linear::of(*fixedSizeOf(A, *Launch, SecondPart, Axis)));
    return Started;
  }

  const Node &Shape = Configure->child(0);
  for (const ShapePart Part : {FirstPart, SecondPart}) {
    auto &Sizes = Part == FirstPart ? Started.Blocks : Started.Threads;
    Object &Held = field(temporary(*Configure), Part);
    const Record *Vector = isWrittenOut(*Configure)
                               ? A.P.record(Shape.child(Part - FirstPart).Type)
                               : nullptr;
    if (!Vector || !all_of(Vector->Fields, [](const Variable &Field) {
          return isInteger(Field.Repr) && Field.Length == 0;
        })) {
      Sizes.push_back(contentsOf(Now, Held, Scalar::None).Value);
      continue;
    }
    for (const Variable &Axis : Vector->Fields)
      Sizes.push_back(
          contentsOf(Now, field(Held, Axis.Symbol), Scalar::None).Value);
  }
  return Started;
}

/// The arguments that the library supplies are nodes that no text spells.
void Tracer::bindIndices(const Function &Kernel, const Node &Launch) {
  const Node *Range = rangeOf(Launch);
  for (const auto [Symbol, Argument] :
       zip(Kernel.Parameters, argumentsOf(Launch))) {
    const bool IsReference =
        Argument.is(Op::AddressOf) && Argument.child(0).is(Op::Temporary);
    const Node &Passed = IsReference ? Argument.child(0).child(0) : Argument;
    Symbolic Index;
    if (Range && loadedVariable(Passed) == LoopParts(*Range).Init.Ref)
      Index = value(LoopParts(*Range).Init.child(0).child(1));
    else if (Passed.is(Op::ThreadIndex) || Passed.is(Op::LastPass))
      Index = value(Passed);
    else
      continue;
    Object &Parameter = variable(Symbol);
    set(IsReference ? *contentsOf(Now, Parameter, Scalar::Pointer).Target
                    : Parameter,
        Index);
  }
}

Linear Tracer::geometry(Op What, const Node &N, unsigned Axis) {
  Origin Made{.Is = Origin::Geometry,
              .At = &N,
              .Axis = static_cast<uint8_t>(Axis),
              .What = What,
              .In = Here.In};
  const auto Scope = N.detail<Among>();
  if (What == Op::ThreadIndex || What == Op::BlockIndex) {
    Made.Count = geometry(Op::LaunchSize, N, Axis).bare();
  } else if (Scope == Among::Dimension) {
    const SaveAndRestore Quiet(IsMuted, true);
    Made.Operands = {value(N.child(1)).Value - value(N.child(0)).Value};
  } else if (What == Op::LaunchSize && Here.In) {
    const ArrayRef<Linear> Blocks = Here.In->Blocks, Threads = Here.In->Threads;
    SmallVector<Linear, 2> Factors;
    if (Scope == Among::FlatBlock)
      Factors.assign(Threads);
    else if (Scope == Among::Block && Axis < Threads.size())
      Factors = {Threads[Axis]};
    else if (Scope == Among::Blocks && Axis < Blocks.size())
      Factors = {Blocks[Axis]};
    else if (Scope == Among::Grid && Axis < Blocks.size())
      Factors = {Blocks[Axis], Threads[Axis]};
    for (const Linear &Factor : Factors)
      Made.Operands = {
          Made.Operands.empty()
              ? Factor
              : arithmetic(Operator::Multiply, Made.Operands[0], Factor)};
  }
  // The host makes these, before the launch has begun.
  const uint64_t Launch = Scope == Among::Dimension ? ++Clock : Launched;
  return named(
      hashOf(static_cast<unsigned>(What), N.Detail, N.Ref >> 2, Axis, Launch),
      {.VariesByThread = What == Op::ThreadIndex,
       .IsGeometry = true,
       .Since = Launched},
      std::move(Made));
}

/// A vector holds the unknown of its axis 0, which is its last component.
Symbolic Tracer::component(const Node &N) {
  const Linear Vector = value(N.child(0)).Value;
  const Linear Subscript = N.findChild(1) ? value(N.child(1)).Value : Linear();
  if (N.Ref == 1)
    return {Vector};
  const Unknown *Whole = Vector.bare();
  if (const uint64_t Axis = N.Ref - 1 - Subscript.Constant;
      Whole && Whole->is(Origin::Geometry) && Subscript.isConstant() &&
      Axis < UnknownAxis)
    return {geometry(Whole->Made.What, *Whole->Made.At, Axis)};
  return {arithmetic(Operator::None, Vector, Subscript, /*IsReal=*/true)};
}

Symbolic Tracer::shuffle(const Node &N) {
  Origin Made{.Is = Origin::Shuffled, .At = &N, .Loop = Here.Loop};
  for (const Node &Passed : N.children())
    Made.Operands.push_back(value(Passed).Value);
  Made.Operands.truncate(2);
  const Linear Received = fresh({.VariesByThread = true}, std::move(Made));
  noteOperand(N, Received);
  noteOther(N);
  return {Received};
}

void forEachKernelTrace(const Analyses &A,
                        function_ref<void(const KernelTrace &)> Visit) {
  const llvm::TimeTraceScope Phase("trace");
  for (const Kernel &K : A.Device.all()) {
    const auto Launches = launchesOf(A, K);
    const Tracer Run(A, *K.Body, K.RunsOn, /*IsKernel=*/true,
                     Launches.empty() ? nullptr : Launches.front());
    Visit({K, Run.partialTrace()});
  }
}

} // namespace kerf
