// Finds the clears that are overwritten before anything reads them, in every
// context in which they run.

#ifndef KERF_LIB_REFACTOR_DEADCLEARS_H
#define KERF_LIB_REFACTOR_DEADCLEARS_H

#include "lib/Refactor/Workspace.h"

namespace kerf {

struct DeadClear {
  /// A Fill, an Allocate that zeroes, the Launch of a kernel that only clears,
  /// or an Assign in a loop that only clears.
  const Node *At = nullptr;
  /// For an Assign, the outermost such loop.
  const Node *Loop = nullptr;
  /// Null if no variable names it.
  const Variable *Buffer = nullptr;
  Proof Grounds;
  /// See Overwriting.
  SetVector<const Node *> Writes, AssumedReads;
  /// The accesses of the buffer, and the calls and launches that lead to them.
  SetVector<const Node *> Accesses;
  /// The functions whose callers, all of them, the proof has followed.
  SetVector<const Function *> NeedsAllCallsOf;
  /// All that the proof has traced from or through.
  SetVector<const Function *> Traced;
  /// It may be memory of the host's, whose clear the host waits for.
  bool MayBeOnHost = false;
};

std::vector<DeadClear> findDeadClears(const Workspace &W);
/// The same for transfers, each of which stands as the clear of what it writes.
std::vector<DeadClear> findDeadCopies(const Workspace &W);

/// Nothing where a macro spells the clear, or its result is used.
std::optional<Fix> dropClear(const Workspace &W, const DeadClear &Clear);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_DEADCLEARS_H
