#include "passes/compare/Outliner.h"
#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/KernelSites.h"
#include "passes/compare/OutlineCode.h"

namespace kerf::compare {

/// The function that \p F leaves all its work to; null if there is none.
static const Function *soleCalleeOf(const Workspace &W, Kernel K,
                                    const Function &F) {
  const Function *Largest = nullptr;
  for (const Node &N : F.Nodes)
    if (N.is(Op::Call))
      for (const Function *Callee : W.Device.calleesOf(N, K.RunsOn))
        if (!Largest || Callee->Nodes.size() > Largest->Nodes.size())
          Largest = Callee;
  const bool HasOwnWork = any_of(F.Nodes, [](const Node &N) {
    return N.is(Op::Assign) || N.is(Op::Atomic);
  });
  return HasOwnWork ? nullptr : Largest;
}

static Outline::HostLoop hostLoopAround(const Workspace &W,
                                        const Node &Launch) {
  const std::optional<Repetition> By = repetitionOf(W, statementOf(Launch));
  if (!By || !By->Loop->Text)
    return {};
  Outline::HostLoop Made{W.Source.rangeOf(By->Loop->Text.start())};
  std::set<Span> Seen;
  for (const auto &[At, IsInKernel] :
       effectsOf(W, *By->Loop, /*IsInKernel=*/false).Operations) {
    const bool IsTransfer = (At->is(Op::Copy) || At->is(Op::Fill)) &&
                            At->detail<Ordering>() != Ordering::None;
    if (IsInKernel || !At->Text || !Seen.insert(At->Text).second)
      continue;
    if (IsTransfer)
      (At->is(Op::Copy) ? Made.Copies : Made.Fills)
          .push_back(W.Source.rangeOf(At->Text));
    else if (At->is(Op::Allocate) && At->detail<Memory>() == Memory::Device)
      Made.Allocations.push_back(W.Source.rangeOf(At->Text));
    else if (At->is(Purpose::DeviceWait) || At->is(Purpose::QueueWait) ||
             At->is(Purpose::EventWait))
      Made.Waits.push_back(W.Source.rangeOf(At->Text));
  }
  return Made;
}

static void addLaunches(const Workspace &W, Kernel K, Outline &Into) {
  Outline::Launches &Made = Into.Launched;
  Made.HasOneThread = runsInOneThread(W, K);
  for (const auto [Index, Launch] : enumerate(launchesOf(W, K))) {
    if (Launch->Text)
      Made.Places.push_back(W.Source.rangeOf(Launch->Text));
    const std::optional<int64_t> Threads = fixedSizeOf(W, *Launch, SecondPart);
    Made.Threads =
        Index == 0 || Threads == Made.Threads ? Threads : std::nullopt;
    if (Made.Repeated.Where.File.empty())
      Made.Repeated = hostLoopAround(W, *Launch);
    if (std::string Label = literalLabelOf(W, *Launch); !Label.empty())
      Into.Names.push_back(std::move(Label));
    if (const Function &Host = W.P.functionOf(*Launch);
        !K.Work &&
        count_if(Host.Nodes, [](const Node &N) { return N.is(Op::Launch); }) ==
            1 &&
        !Host.has(Function::Main))
      Into.Names.push_back(Host.Qualifier + Host.Name);
  }
  Made.Reduces =
      any_of(drop_begin(K.Body->Parameters, K.Body->firstDeclaredParameter()),
             [&](Id Symbol) {
               const Variable &V = *W.P.variable(Symbol);
               return V.has(Variable::Reference) &&
                      any_of(W.Uses.of(Symbol), [](const Node *Use) {
                        const Node *Object = Use->parent()->parent();
                        return Object && Object->is(Op::Element) &&
                               isNumber(Object->Repr) && !isOnlyRead(*Object);
                      });
             });
}

static Outline outlineKernel(const Workspace &W, Kernel K) {
  const Function &Written = K.written();
  Outline Made{.Title = K.describe(),
               .Where = W.Source.rangeOf(Written.NameText),
               .Body = W.Source.rangeOf(Written.body().Text),
               .IsKernel = true,
               .IsOnGpu = runsOnGpu(W, K),
               .Job = K.Body->GpuJob.value_or(K.Body->Jobs.front())};
  if (!K.Body->Label.empty())
    Made.Names.push_back(K.Body->Label);
  if (const Function *Callee = soleCalleeOf(W, K, Written);
      Callee && !Callee->has(Function::Lambda))
    Made.Names.push_back(Callee->Qualifier + Callee->Name);
  Made.Names.push_back(Written.Qualifier + Written.Name);
  addLaunches(W, K, Made);
  outlineCode(W, K, K.Body->body(), Made);
  return Made;
}

static bool isPlainLoop(const Node &N) {
  return N.is(Op::Loop) && N.Text && !LoopParts(N).Condition.is(Op::Constant);
}

/// The function as a whole, and each loop that stands beside other work.
static void outlineHostCode(const Workspace &W, const Function &F,
                            std::vector<Outline> &All) {
  const auto Add = [&](const Node &Region, const Twine &Title, Span Where) {
    Outline Made{.Title = Title.str(),
                 .Names = {F.Qualifier + F.Name},
                 .Where = W.Source.rangeOf(Where),
                 .Body = W.Source.rangeOf(Region.Text),
                 .Job = F.Jobs.front()};
    outlineCode(W, {&F, Cpu}, Region, Made);
    if (!Made.Steps.empty() || !Made.Loops.empty())
      All.push_back(std::move(Made));
  };
  Add(F.body(), "function " + inQuotes(F.Name), F.NameText);
  const auto Loops = count_if(F.Nodes, isPlainLoop);
  for (const Node &N : F.Nodes)
    if (isPlainLoop(N) &&
        (F.has(Function::Main) || count_if(N.subtree(), isPlainLoop) != Loops))
      Add(N, "the loop in " + inQuotes(F.Name), N.Text.start());
}

std::vector<Outline> outlineAll(const Workspace &W) {
  constexpr unsigned MostInstances = 8;
  std::map<Span, unsigned> Instances;
  const auto IsWanted = [&](const Function &F) {
    return F.NameText && F.body().Text && !F.has(Function::Damaged) &&
           ++Instances[F.NameText] <= MostInstances;
  };
  std::vector<Outline> All;
  for (const Kernel &K : W.Device.all())
    if (IsWanted(K.written()))
      All.push_back(outlineKernel(W, K));
  if (!All.empty())
    return All;
  for (const Function &F : W.P.functions())
    if (F.Targets & Cpu && !F.has(Function::Initializer) && IsWanted(F))
      outlineHostCode(W, F, All);
  return All;
}

} // namespace kerf::compare
