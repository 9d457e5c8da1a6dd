// kerf-wide-loop-bound: a loop or fill runs to a capacity, although only the
// part below a count is ever observed.

#include "passes/checks/Check.h"
#include "passes/checks/wide-loop-bound/WideSweeps.h"

namespace kerf {

/// "'a'", "'a' and 'b'", "'a', 'b' and 'c'".
static std::string listOf(ArrayRef<const Variable *> Buffers) {
  std::string List;
  for (const auto [Index, Buffer] : enumerate(Buffers)) {
    if (Index != 0)
      List += Index + 1 == Buffers.size() ? " and " : ", ";
    List += inQuotes(Buffer->Name);
  }
  return List;
}

static std::string extentOf(const WideSweep &Wide) {
  return Wide.Capacity ? std::to_string(*Wide.Capacity) : "the whole capacity";
}

static std::string messageFor(const WideSweep &Wide, StringRef Count) {
  const StringRef What = Wide.Site != Wide.Sweep    ? "call"
                         : Wide.Sweep->is(Op::Fill) ? "fill"
                                                    : "loop";
  const std::string Extent = extentOf(Wide);
  if (Wide.Buffers.empty())
    return formatv("this {0} runs to {1}, but has no effect from '{2}' on",
                   What, Extent, Count);
  return formatv("this {0} runs to {1}, but {2} {3} only read below '{4}'",
                 What, Extent, listOf(Wide.Buffers),
                 Wide.Buffers.size() == 1 ? "is" : "are", Count);
}

static void explain(const WideSweep &Wide, StringRef Count, Reporter &Out) {
  if (Wide.Site != Wide.Sweep)
    Out.note(Wide.Sweep->Text.start(), "the argument bounds this loop");
  if (Wide.Count.Name)
    Out.note(Wide.Count.Name->NameText, "the count is declared here");
  // One access of each buffer shows the kind; all those that are assumed count.
  SmallPtrSet<const Variable *, 4> Shown;
  for (const auto &[At, Buffer] : Wide.Proved)
    if (Shown.insert(Buffer).second)
      Out.note(At->Text,
               Buffer ? formatv("'{0}' is read below '{1}' here", Buffer->Name,
                                Count)
                            .str()
                      : formatv("this only runs below '{0}'", Count).str());
  for (const BufferAccess &Read : Wide.Assumed)
    Out.note(Read.At->Text, "this read has an index that comes from data");
}

static void run(const Workspace &W, Reporter &Out) {
  for (const WideSweep &Wide : findWideSweeps(W)) {
    const std::string Count = textOf(W, Wide.Count);
    const bool HasOwnText = Wide.Bound && Wide.Bound->isSpelled();
    Out.report(Level::Warning, HasOwnText ? Wide.Bound->Text : Wide.Site->Text,
               messageFor(Wide, Count));
    Out.claim(Count);
    Out.alsoSilencedAt(Wide.Site->Text.start());
    explain(Wide, Count, Out);
    for (const Function *Root : Wide.Roots)
      Out.runsIn({Root});
    Out.concerns(W.P.functionOf(*Wide.Sweep));
    Out.savesTrips("the bound goes from " + extentOf(Wide) + " to " +
                   inQuotes(Count));
    Out.fixOr(narrowBound(W, Wide),
              Wide.IsCountOutOfReach
                  ? "pass " + inQuotes(Count) + " down to here, and stop there"
                  : "fill only the elements below " + inQuotes(Count));
  }
}

const Check WideLoopBoundCheck{
    .Name = "kerf-wide-loop-bound",
    .Summary = "a loop or fill over a capacity, where only a count is used",
    .Run = run,
    .Needs = Rule::AllUses};

} // namespace kerf
