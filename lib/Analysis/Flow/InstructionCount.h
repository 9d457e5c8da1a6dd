// A rough count of the instructions that one call of a function runs. It only
// has to tell a few operations from a few hundred.

#ifndef KERF_LIB_ANALYSIS_FLOW_INSTRUCTIONCOUNT_H
#define KERF_LIB_ANALYSIS_FLOW_INSTRUCTIONCOUNT_H

#include "lib/Analysis/Analyses.h"

namespace kerf {

/// A guess where the bounds are not constants.
double tripsOf(const Node &Loop);

class WorkEstimate {
public:
  explicit WorkEstimate(const Analyses &A) : A(A) {}

  /// Whether the cost of calling \p F is lost in that of running it.
  bool dwarfsCall(const Function &F, Target On);
  /// Whether \p Count divisions or atomics make a noticeable part of a trip of
  /// \p Loop.
  bool standOut(size_t Count, const Node &Loop, Target On);

  /// Instructions that a change saves, each time that a node runs.
  using Savings = DenseMap<const Node *, double>;
  /// Whether they make a noticeable part of all that \p In runs.
  bool standOut(Savings Saved, Kernel In);

private:
  double of(const Function &F, Target On);
  double of(const Node &N, Target On);
  double countOf(const Node &N, Target On);

  const Analyses &A;
  Savings Extra;
  DenseMap<const Function *, double> Known;
};

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_INSTRUCTIONCOUNT_H
