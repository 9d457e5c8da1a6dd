// The differences in how two twins are launched on a GPU, and in what the host
// does between their launches.

#include "passes/compare/Differences.h"

namespace kerf::compare {

static void compareShapes(Differences &Out) {
  constexpr int64_t NarrowestWarp = 32;
  const Outline &More = Out.More.Code, &Less = Out.Less.Code;
  const Outline::Launches &Own = More.Launched, &Other = Less.Launched;
  if (Own.HasOneThread && !Other.HasOneThread && !More.Loops.empty()) {
    Out.add(Own.Places.front(), "runs in one thread", Other.Places.front(),
            "shares the work out");
  } else if (Own.Threads && Own.Threads != Other.Threads && !Own.HasOneThread &&
             !Other.HasOneThread) {
    const bool WastesLanes = *Own.Threads % NarrowestWarp != 0 &&
                             *Own.Threads < 2 * NarrowestWarp &&
                             Other.Threads.value_or(0) % NarrowestWarp == 0;
    // Only a run can tell which of two usual sizes is better.
    if (WastesLanes || Own.Threads < Other.Threads)
      Out.add(Own.Places.front(),
              formatv("runs in blocks of {0} threads{1}", *Own.Threads,
                      WastesLanes ? ", which leaves lanes of a warp idle" : ""),
              Other.Places.front(),
              Other.Threads ? formatv("has {0}", *Other.Threads).str()
                            : "has its size chosen at run time",
              WastesLanes ? Level::Warning : Level::Advice);
  }
}

static void compareHostLoops(Differences &Out) {
  using HostLoop = Outline::HostLoop;
  const HostLoop &Own = Out.More.Code.Launched.Repeated,
                 &Other = Out.Less.Code.Launched.Repeated;
  if (Own.Where.File.empty() || Other.Where.File.empty())
    return;
  // A library's reduction clears its result, copies it back and waits.
  const size_t Reductions =
      count_if(Out.Less.In.Routines, [&](const Routine &Each) {
        return Each.first().Launched.Reduces &&
               Each.first().Launched.Repeated.Where == Other.Where;
      });
  const auto Add = [&](const FileRange &Where, const Twine &Does,
                       const Twine &Instead) {
    Finding &Made = Out.add(Where, "", Other.Where, "");
    // The loop is the same for all its kernels.
    Made.Message = ("on each trip of its loop, the host " + Does).str();
    Made.Notes.front().Message =
        ("in the other port, this loop " + Instead).str();
  };
  for (const auto &[Kind, Noun] : {std::pair(&HostLoop::Copies, "copies"),
                                   {&HostLoop::Fills, "fills"},
                                   {&HostLoop::Allocations, "allocations"}})
    if ((Own.*Kind).size() >
        (Other.*Kind).size() +
            (Kind == &HostLoop::Allocations ? 0 : Reductions))
      Add((Own.*Kind).back(),
          formatv("makes more {0}: {1}", Noun, (Own.*Kind).size()),
          formatv("makes {0}", (Other.*Kind).size()));
  if (!Own.Waits.empty() && Other.Waits.empty() && Other.Copies.empty() &&
      Other.Allocations.empty() && Reductions == 0)
    Add(Own.Waits.front(), "waits for the device", "never waits");
}

void compareLaunches(Differences &Out) {
  for (const Side &Each : {Out.More, Out.Less})
    if (!Each.Code.IsOnGpu || Each.Code.Launched.Places.empty())
      return;
  compareShapes(Out);
  compareHostLoops(Out);
}

} // namespace kerf::compare
