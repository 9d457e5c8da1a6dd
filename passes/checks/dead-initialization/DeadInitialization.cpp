// kerf-dead-initialization: a clear is overwritten before anything reads it.

#include "lib/Refactor/DeadClears.h"
#include "passes/checks/Check.h"

namespace kerf {

/// Other bytes than zeros are mostly there to show up what a kernel misses.
static bool isPoison(const Node &Clear) {
  return Clear.is(Op::Fill) && Clear.has(Node::InBytes) &&
         (!Clear.child(1).is(Op::Constant) || Clear.child(1).Ref != 0);
}

static std::string messageFor(const DeadClear &Clear) {
  const StringRef How = Clear.At->is(Op::Allocate)
                            ? "is set to zero as it is allocated"
                        : Clear.At->is(Op::Launch) ? "is cleared by this launch"
                                                   : "is cleared here";
  return formatv("{0} {1}, but what is read of it is overwritten first",
                 Clear.Buffer && !Clear.Buffer->Name.empty()
                     ? inQuotes(Clear.Buffer->Name)
                     : "this buffer",
                 How);
}

/// Whether a loop of the host gives the device no other work than \p Clear, or
/// than a call of the function that has no other.
static bool isRepeatedAlone(const Workspace &W, const Node &Clear,
                            unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  const Node *Around = &Clear;
  while (Around->parent() && (!Around->is(Op::Loop) ||
                              Around->detail<LoopKind>() == LoopKind::Range))
    Around = Around->parent();
  const bool IsAlone = none_of(Around->subtree(), [&](const Node &N) {
    return &N != &Clear &&
           (N.is(Op::Launch) || N.is(Op::Fill) || N.is(Op::Copy) ||
            (N.is(Op::Call) &&
             any_of(W.Flow.calleesOf(N), [](const Function *Callee) {
               return any_of(Callee->Nodes, [](const Node &Own) {
                 return Own.is(Op::Launch);
               });
             })));
  });
  return IsAlone && (Around->is(Op::Loop) ||
                     (Depth != Deepest &&
                      any_of(W.Flow.callersOf(W.P.functionOf(Clear)),
                             [&](const Node *Call) {
                               return isRepeatedAlone(W, *Call, Depth + 1);
                             })));
}

static void run(const Workspace &W, Reporter &Out) {
  for (const DeadClear &Clear : findDeadClears(W)) {
    const Node &At = *Clear.At;
    Out.report(isPoison(At) ? Level::Advice : Level::Warning, At.Text,
               messageFor(Clear));
    for (const Node *Write : Clear.Writes)
      Out.note(Write->Text, "it is overwritten here");
    for (const Node *Read : Clear.AssumedReads)
      Out.note(Read->Text, "this read has an index that comes from data");

    const Function &In = W.P.functionOf(At);
    if (W.Device.runsInKernel(In.Symbol)) {
      Out.concerns(In);
      for (const Function *Root : Clear.Traced)
        if (W.Device.isKernel(Root->Symbol))
          Out.runsIn({Root});
    } else if (!Clear.Loop && isRepeatedAlone(W, At)) {
      Out.expect(Prospect::DroppedRepeats);
    } else if (At.is(Op::Fill) || At.is(Op::Allocate)) {
      Out.expect(Prospect::InFills);
    }
    if (Clear.Loop)
      Out.alsoSilencedAt(Clear.Loop->Text.start());
    Out.fixOr(dropClear(W, Clear),
              !At.is(Op::Allocate) ? "remove the clear"
              : At.lastChild().is(Op::Label)
                  ? "allocate it with Kokkos::WithoutInitializing"
                  : "construct it with thrust::no_init (CCCL 3.1), or with an "
                    "allocator that constructs nothing");
  }
}

const Check DeadInitializationCheck{
    .Name = "kerf-dead-initialization",
    .Summary = "a clear that is overwritten before any read",
    .Run = run,
    .Needs = Rule::AllUses};

} // namespace kerf
