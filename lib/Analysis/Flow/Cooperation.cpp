#include "lib/Analysis/Flow/Cooperation.h"
#include "lib/Analysis/Flow/Structure.h"
#include "lib/Analysis/Flow/Uniformity.h"

namespace kerf {

bool isMeeting(const Node &N) {
  return N.is(Op::Barrier) || N.is(Op::ShuffleUp) || N.is(Purpose::Collective);
}

/// \p Region, and the bodies of its callees.
static SmallVector<const Node *> codeOf(const Node &Region,
                                        const Effects &Does) {
  SmallVector<const Node *> All = {&Region};
  for (const Function *F : Does.Reached)
    All.push_back(&F->body());
  return All;
}

bool meetsTogether(const Analyses &A, const Function &Kernel) {
  const Effects Does = effectsOf(A, Kernel.body(), /*IsInKernel=*/true);
  if (Does.Unfollowed || Does.find([](const Node &N) {
        return N.is(Purpose::Other) && !N.is(Effect::Print) &&
               !N.is(Effect::Trap) && !N.is(Effect::Deferred);
      }))
    return false;
  SetVector<const Node *> Meetings;
  for (const Operation &Each : Does.Operations)
    if (isMeeting(*Each.At))
      Meetings.insert(Each.At);
  for (size_t Next = 0; Next != Meetings.size(); ++Next) {
    if (!isReachedTogether(A, *Meetings[Next]))
      return false;
    for (const Node *Call : A.Flow.callersOf(A.P.functionOf(*Meetings[Next])))
      if (const Function &Caller = A.P.functionOf(*Call);
          &Caller == &Kernel || Does.Reached.contains(&Caller))
        Meetings.insert(Call);
  }
  return true;
}

bool mayWaitForOthers(const Analyses &A, const Node &Region) {
  const auto Listens = [&](const Node &Loop) {
    const Effects Does = effectsOf(A, Loop, /*IsInKernel=*/true);
    return Does.find([](const Node &N) {
      return (N.is(Op::Atomic) && isUsed(N)) || N.is(Purpose::MemoryFence);
    }) || any_of(Does.Accesses, [](const Access &Each) {
             return Each.At->has(Node::Volatile) ||
                    (Each.At->is(Op::Opaque) && Each.Writes);
           });
  };
  const Effects Does = effectsOf(A, Region, /*IsInKernel=*/true);
  return any_of(Does.Reached,
                [](const Function *F) {
                  return F->has(Function::Unstructured);
                }) ||
         any_of(codeOf(Region, Does), [&](const Node *Code) {
           return any_of(Code->subtree(), [&](const Node &N) {
             const std::optional<CountedLoop> Counted =
                 N.is(Op::Loop) ? asCountedLoop(N) : std::nullopt;
             const bool RunsOnce = N.is(LoopKind::TestsLast) &&
                                   LoopParts(N).Condition.is(Op::Constant) &&
                                   LoopParts(N).Condition.Ref == 0;
             return N.is(Op::Loop) && !RunsOnce &&
                    !(Counted && Counted->Step->is(Op::Update) &&
                      isPure(*Counted->Bound) &&
                      isPure(Counted->Step->child(1))) &&
                    Listens(N);
           });
         });
}

std::optional<uint64_t> sharedBytesOf(const Analyses &A,
                                      const Function &Kernel) {
  DenseSet<const Variable *> Shared;
  for (const Node *Code :
       codeOf(Kernel.body(), effectsOf(A, Kernel.body(), /*IsInKernel=*/true)))
    for (const Node &N : Code->subtree())
      if (const Variable *V =
              N.is(Op::Variable) ? A.P.variable(N.Ref) : nullptr;
          V && V->Space >= Memory::Shared)
        Shared.insert(V);
  uint64_t Bytes = 0;
  for (const Variable *V : Shared) {
    if (V->Space == Memory::DynamicShared)
      return std::nullopt;
    Bytes += V->Bytes;
  }
  return Bytes;
}

} // namespace kerf
