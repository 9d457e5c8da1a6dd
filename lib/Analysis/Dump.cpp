#include "lib/Analysis/Dump.h"
#include "lib/Analysis/Flow/HotCalls.h"
#include "lib/Analysis/Flow/Uniformity.h"
#include "lib/Analysis/Trace/Tracer.h"
#include "lib/Analysis/Trace/Warp.h"
#include "lib/Model/Dump.h"

using namespace llvm;

namespace kerf {

static raw_ostream &lineOn(const Analyses &A, const Node &N, raw_ostream &OS) {
  return OS << A.P.functionOf(N).Name << ": " << dumpOf(A.P, N) << ": ";
}

static void dumpFiles(const Analyses &A, raw_ostream &OS) {
  for (const SourceFile &File : A.P.files())
    if (File.IsInProject)
      OS << File.Path << (File.IsShared ? " shared" : "")
         << (File.OpenBecause.empty() ? "" : " open: ") << File.OpenBecause
         << '\n';
}

static void dumpValues(const Analyses &A, raw_ostream &OS) {
  A.P.forEachVariable([&](const Variable &V) {
    const Cell *Own = A.Flow.cellOf(V);
    for (const Cell *C : Own ? ArrayRef(Own) : A.Flow.cellsOfField(V)) {
      OS << V.Qualifier << V.Name << ':'
         << (C->Escaped       ? " escapes"
             : C->Held.Varies ? " varies"
                              : "")
         << (C->Held.Constant ? " " + C->Held.Constant->str() : "");
      for (const Cell *Target : C->Held.Targets)
        OS << " &" << (Target->Declared ? Target->Declared->Name : "?");
      OS << '\n';
    }
  });
}

static void dumpKernels(const Analyses &A, raw_ostream &OS) {
  constexpr StringLiteral Sides[] = {"nowhere", "host", "gpu", "host and gpu"};
  for (const Function &F : A.P.functions())
    OS << F.Name << ": " << Sides[A.Device.sidesOf(F)]
       << (A.Device.isKernel(F.Symbol) ? ", kernel" : "") << '\n';
}

static void dumpHeat(const Analyses &A, raw_ostream &OS) {
  constexpr StringLiteral Levels[] = {"cold", "conditional", "every thread",
                                      "in a loop"};
  for (const Kernel &K : A.Device.all())
    forEachWarmNode(A, *K.Body, {}, [&](const Node &N, Heat Here) {
      if (N.is(Op::Assign) || N.is(Op::Call))
        lineOn(A, N, OS) << Levels[Here.How] << '\n';
    });
}

/// The initial value of each local variable of a kernel.
static void dumpLocals(const Analyses &A, raw_ostream &OS) {
  for (const Kernel &K : A.Device.all()) {
    PartialEvaluator Context(A, K);
    for (const Node &N : K.Body->Nodes)
      if (N.is(Op::Declare) && N.Size > 1) {
        const Folded Known = Context.fold(N.child(0));
        lineOn(A, N, OS) << (isUniform(A, N.child(0)) ? "uniform" : "divergent")
                         << (Known.Value ? ", " + Known.Value->str() : "")
                         << (Known.arrivesAtRunTime() ? " at run time" : "")
                         << '\n';
      }
  }
}

static void dumpCalls(const Analyses &A, raw_ostream &OS) {
  constexpr StringLiteral Obstacles[] = {"attribute", "recursion", "pointer",
                                         "virtual", "other file"};
  for (const HotCall &Each : findHotCalls(A))
    lineOn(A, *Each.Call, OS)
        << Obstacles[static_cast<size_t>(Each.Why)]
        << (Each.IsAmortized ? ", amortized" : "") << '\n';
}

static std::string textOf(const Linear &Value) {
  std::string Text;
  for (const auto &[U, Times] : Value.Terms) {
    const Variable *Held = U->Made.From ? U->Made.From->named() : nullptr;
    Text += (Times == 1 ? "" : itostr(Times) + " * ") +
            (U->is(Origin::Geometry) ? nameOf(U->Made.What).str()
             : Held                  ? Held->Name
                                     : "u" + utostr(U->Serial)) +
            " + ";
  }
  return Text + itostr(Value.Constant);
}

static void dumpTraces(const Analyses &A, raw_ostream &OS) {
  forEachKernelTrace(A, [&](const KernelTrace &Traced) {
    Warp Lanes(A, Traced.Steps);
    for (const Event &E : Traced.Steps.Events) {
      if (!E.Index || E.Does > Event::Action::Accumulate || !variableOf(*E.On))
        continue;
      OS << Traced.Of.Body->Name
         << (E.Does == Event::Action::Read ? ": reads " : ": writes ")
         << variableOf(*E.On)->Name << '[' << textOf(*E.Index) << ']';
      for (const Fact *F = E.Path; F; F = F->Previous)
        if (F->NotPositive)
          OS << ", " << textOf(*F->NotPositive) << " <= 0";
      if (const std::optional<Warp::Lanes> At = Lanes.of(E.Offset))
        OS << ", lanes " << (*At)[1] - (*At)[0] << " bytes apart";
      OS << '\n';
    }
  });
}

ArrayRef<DumpPart> dumpParts() {
  static constexpr DumpPart Parts[] = {
      {"files", dumpFiles},
      {TuningsPart, nullptr},
      {"model", [](const Analyses &A, raw_ostream &OS) { dumpModel(A.P, OS); }},
      {"values", dumpValues},
      {"kernels", dumpKernels},
      {"heat", dumpHeat},
      {"locals", dumpLocals},
      {"calls", dumpCalls},
      {"traces", dumpTraces}};
  return Parts;
}

} // namespace kerf
