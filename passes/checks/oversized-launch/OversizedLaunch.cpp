// kerf-oversized-launch: a launch is sized for a capacity, or for a GPU where a
// CPU runs it.

#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Structure.h"
#include "passes/checks/Check.h"
#include "passes/checks/oversized-launch/IdleLaunches.h"

namespace kerf {

static void reportCapacity(const Workspace &W, const IdleLaunch &Idle,
                           Reporter &Out) {
  const std::string Count = inQuotes(W.Source.flattened(Idle.Shown->Text));
  Out.report(Level::Advice, Idle.Launch->Text,
             formatv("{0} is launched {1}, but does nothing from {2} on",
                     Idle.In.describe(),
                     Idle.Blocks
                         ? formatv("with {0} blocks", *Idle.Blocks).str()
                         : "for a capacity",
                     Count));
  Out.note(Idle.Shown->Text, "the others leave at this test");
}

static void reportCpu(const IdleLaunch &Idle, Reporter &Out) {
  const std::string Size =
      Idle.Why == IdleLaunch::ManyThreadsOnCpu
          ? formatv("blocks of {0} threads", *Idle.Threads).str()
      : Idle.Blocks ? formatv("{0} blocks", *Idle.Blocks).str()
                    : "a block for each few elements";
  Out.report(
      Level::Advice, Idle.Launch->Text,
      formatv("{0} runs on a CPU, but is launched as for a GPU, with {1}",
              Idle.In.describe(), Size));
  if (Idle.Shown)
    Out.note(
        Idle.Shown->Text,
        "its blocks stride over the work, so any number of them does it all");
}

static StringRef adviceFor(const IdleLaunch &Idle) {
  if (Idle.Why == IdleLaunch::Capacity)
    return Idle.IsCountOnDevice
               ? "launch fewer blocks, and let them stride up to the count"
               : "size the launch by the count";
  return Idle.Why == IdleLaunch::ManyBlocksOnCpu
             ? "on this back end, launch about as many blocks as it has threads"
             : "on this back end, give a block one thread, and that thread "
               "more elements";
}

static void run(const Workspace &W, Reporter &Out) {
  std::set<Span> Reported;
  for (const IdleLaunch &Idle : findIdleLaunches(W)) {
    if (!Reported.insert(Idle.Launch->Text).second)
      continue;
    Idle.Why == IdleLaunch::Capacity ? reportCapacity(W, Idle, Out)
                                     : reportCpu(Idle, Out);
    const Node &Shape = configurationOf(*Idle.Launch)->child(0);
    if (const Node *Made = W.Uses.definitionOf(loadedVariable(Shape), Shape))
      Out.note(Made->Text, "the launch gets its size here");
    Out.fixOr(std::nullopt, adviceFor(Idle));
  }
}

const Check OversizedLaunchCheck{
    .Name = "kerf-oversized-launch",
    .Summary = "a launch sized for a capacity or a GPU, with most threads idle",
    .Run = run};

} // namespace kerf
