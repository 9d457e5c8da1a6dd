// A loop of the host's that gives a device work, and what a fix may take out of
// it.
//
//   for (...) { step<<<g, b>>>(x); cudaDeviceSynchronize(); }   // nothing in
//   it needs the wait

#ifndef KERF_LIB_REFACTOR_HOSTLOOP_H
#define KERF_LIB_REFACTOR_HOSTLOOP_H

#include "lib/Analysis/Flow/Effects.h"
#include "lib/Analysis/Flow/Invariance.h"
#include "lib/Refactor/FixBuilder.h"

namespace kerf {

class HostLoop {
public:
  HostLoop(const Workspace &W, const Node &Loop);

  /// That nothing in the loop can tell whether \p Wait, or an operation that
  /// implies a wait, has blocked.
  Verdict canDoWithout(const Node &Wait) const;
  /// That nothing in the loop but \p Except changes the memory which a place
  /// is, or a pointer leads to.
  Verdict leavesAlone(const Node &PlaceOrPointer, const Node &Except) const;
  /// That \p Value, which stands in the loop itself, is the same on each trip.
  Verdict keeps(const Node &Value, const Node &Except) const;

  bool launches() const;
  bool launchesOnGpu() const;
  /// Whether a clock is read around it, and all trips are alike.
  bool isTimedRepetition() const;
  /// The fix relies on all that the loop does.
  void requireSeen(FixBuilder &Out) const;

  const Workspace &W;
  const Node &Loop;
  const Effects Does;

private:
  Verdict onMemory() const;
  Verdict onQueues(const Node &Wait) const;

  mutable std::optional<Verdict> OnMemory;
};

struct RepeatedPlace {
  const Node *At;
  Repetition By;
  std::shared_ptr<const HostLoop> In;

  bool isDirect() const { return By.Calls.empty(); }
  /// Judges each twin of a place that stands in its loop, with the twin of that
  /// loop.
  Proof
  join(function_ref<Verdict(const HostLoop &, const Node &Twin)> Judge) const;
};

/// The wanted nodes of host code that every trip of a loop with a launch runs.
std::vector<RepeatedPlace>
findRepeated(const Workspace &W, function_ref<bool(const Node &)> IsWanted);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_HOSTLOOP_H
