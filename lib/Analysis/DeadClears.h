// Finds the clears that are overwritten before anything reads them, in every
// context in which they run.

#ifndef KERF_LIB_ANALYSIS_DEADCLEARS_H
#define KERF_LIB_ANALYSIS_DEADCLEARS_H

#include "lib/Analysis/Analyses.h"
#include "llvm/ADT/SetVector.h"

namespace kerf {

struct DeadClear {
  /// A Fill, an Allocate that zeroes, the Launch of a kernel that only clears,
  /// or an Assign in a loop that only clears.
  const Node *At = nullptr;
  /// For an Assign, the outermost such loop.
  const Node *Loop = nullptr;
  /// Null if no variable names it.
  const Variable *Buffer = nullptr;
  /// See Overwriting.
  llvm::SetVector<const Node *> Writes, AssumedReads, AssumedLaunches;
  /// The reads through other pointers that are taken to lead elsewhere.
  llvm::SetVector<const Node *> AssumedApart;
  /// The functions whose callers, all of them, the proof has followed.
  llvm::SetVector<const Function *> LeansOnCallersOf;
  /// All that the proof has traced from or through.
  llvm::SetVector<const Function *> Traced;
  /// The variables and fields through which those reach the buffer.
  llvm::SetVector<const Variable *> Names;
};

std::vector<DeadClear> findDeadClears(const Analyses &A);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_DEADCLEARS_H
