#include "lib/Analysis/Flow/WarmCode.h"
#include "lib/Analysis/Flow/InstructionCount.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"

namespace kerf {

static bool hasLaunchSize(const Analyses &A, const Node &Value,
                          unsigned Depth = 0) {
  constexpr unsigned Deepest = 4;
  return any_of(Value.subtree(), [&](const Node &N) {
    const Node *Definition = N.is(Op::Variable) && Depth != Deepest
                                 ? A.Uses.definitionOf(N.Ref, N)
                                 : nullptr;
    return N.is(Op::LaunchSize) ||
           (Definition && hasLaunchSize(A, *Definition, Depth + 1));
  });
}

bool sharesWorkOut(const Analyses &A, const Node &Loop) {
  return Loop.is(LoopKind::Range) || hasLaunchSize(A, LoopParts(Loop).Step);
}

namespace {

class WarmWalker {
public:
  WarmWalker(const Analyses &A, function_ref<bool(const Node &)> IsWanted,
             function_ref<bool(const Function &)> LeadsThere)
      : A(A), IsWanted(IsWanted), LeadsThere(LeadsThere) {}

  void walk(const Function &F, const WarmPlace &Entry);
  std::vector<WarmPlace> take() &&;

private:
  WarmPlace placeOf(const Node &N, Heat Here, WarmPlace Entry) const;

  const Analyses &A;
  function_ref<bool(const Node &)> IsWanted;
  function_ref<bool(const Function &)> LeadsThere;
  DenseMap<const Function *, unsigned> Heaviest;
  MapVector<const Node *, WarmPlace> Found;
};

} // namespace

WarmPlace WarmWalker::placeOf(const Node &N, Heat Here, WarmPlace Entry) const {
  const Node *Innermost = nullptr;
  for (const Node *Inner = &N; const Node *Outer = Inner->parent();
       Inner = Outer)
    if (Outer->is(Op::Loop) && Inner != &LoopParts(*Outer).Init &&
        tripsOf(*Outer) > 1 && !sharesWorkOut(A, *Outer)) {
      Innermost = Innermost ? Innermost : Outer;
      Entry.Trips *= tripsOf(*Outer);
    }
  return {&N, Entry.In, Here.How, Innermost ? Innermost : Entry.Loop,
          Entry.Trips};
}

void WarmWalker::walk(const Function &F, const WarmPlace &Entry) {
  // A CPU's kernel counts for less, so that a GPU's can still take its place.
  const unsigned Weight = 2 * Entry.weight() + runsOnGpu(A, Entry.In);
  if (!LeadsThere(F) || Heaviest[&F] >= Weight)
    return;
  Heaviest[&F] = Weight;
  forEachWarmNode(A, F, {Entry.How}, [&](const Node &N, Heat Here) {
    if (IsWanted(N))
      Found[&N] = placeOf(N, Here, Entry);
    if (N.is(Op::Call) || N.is(Op::Construct))
      for (const Function *Callee : A.Device.calleesOf(N, Entry.In.RunsOn))
        if (LeadsThere(*Callee) && !isReporter(*Callee))
          walk(*Callee, placeOf(N, Here, Entry));
  });
}

std::vector<WarmPlace> WarmWalker::take() && {
  std::vector<WarmPlace> All;
  append_range(All, make_second_range(Found));
  std::ranges::stable_sort(All, std::greater(), &WarmPlace::weight);
  return All;
}

std::vector<WarmPlace> findWarm(const Analyses &A,
                                function_ref<bool(const Node &)> IsWanted) {
  const auto Reaching = functionsReaching(A, [&](const Function &F) {
    return A.Device.runsInKernel(F.Symbol) && any_of(F.Nodes, IsWanted);
  });
  const auto LeadsThere = [&](const Function &F) {
    return Reaching.contains(&F);
  };
  WarmWalker Walker(A, IsWanted, LeadsThere);
  for (const Kernel &K : A.Device.all())
    if (LeadsThere(*K.Body) && !runsInOneThread(A, K))
      Walker.walk(*K.Body, {.In = K});
  return std::move(Walker).take();
}

std::vector<WarmPlace> findWarm(const Analyses &A, Kernel In,
                                function_ref<bool(const Node &)> IsWanted) {
  const auto Always = [](const Function &) { return true; };
  WarmWalker Walker(A, IsWanted, Always);
  Walker.walk(*In.Body, {.In = In});
  return std::move(Walker).take();
}

} // namespace kerf
