// What the code around a Launch says of it, without running anything.

#ifndef KERF_LIB_ANALYSIS_FLOW_LAUNCHES_H
#define KERF_LIB_ANALYSIS_FLOW_LAUNCHES_H

#include "lib/Analysis/Analyses.h"

namespace kerf {

/// Its Configure node; null for a launch over a range.
const Node *configurationOf(const Node &Launch);
/// Whether the blocks and the threads are operands of it, as in `<<<>>>`.
bool isWrittenOut(const Node &Configure);
/// Whether \p N is a launch with such a configuration.
bool showsShape(const Node &N);
/// The blocks (FirstPart) or threads of such a launch.
const Node &sizeNodeOf(const Node &Launch, ShapePart Part);
/// Its Label; null if it has none.
const Node *labelOf(const Node &Launch);
/// Its Queue, whose parent is all that the source has of the launch. Null
/// unless a library runs it at once, in a queue that kerf knows.
const Node *libraryQueueOf(const Node &Launch);
/// The launch as the source has it, with its configuration and its range.
const Node &statementOf(const Node &Launch);
/// The loop that stands for the range of the launch; null if there is none.
const Node *rangeOf(const Node &Launch);

/// The blocks (FirstPart) or threads along an axis, if always the same.
std::optional<int64_t> fixedSizeOf(const Analyses &A, const Node &Launch,
                                   ShapePart Part, unsigned Axis);
/// The same over all axes.
std::optional<int64_t> fixedSizeOf(const Analyses &A, const Node &Launch,
                                   ShapePart Part);

/// Whether \p N is a launch that a library makes.
bool launchesFunctor(const Analyses &A, const Node &N);
SmallVector<const Node *, 1> launchesOf(const Analyses &A, Kernel K);
/// Whether it has launches, and each has one thread or one iteration.
bool runsInOneThread(const Analyses &A, Kernel K);
/// False also where every launch names a back end for CPUs.
bool runsOnGpu(const Analyses &A, Kernel K);

/// The functions that satisfy \p Test, and all that call or launch them.
SetVector<const Function *>
functionsReaching(const Analyses &A, function_ref<bool(const Function &)> Test);

/// The side on which to trace the host function \p F.
Target hostSideOf(const Function &F);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_LAUNCHES_H
