// Finds the places in device code that threads pass often, through all the
// calls that lead there.
//
//   for (int k = 0; k < 64; ++k) sum += f(x[k]);   // all of f runs in this
//   loop

#ifndef KERF_LIB_ANALYSIS_FLOW_WARMCODE_H
#define KERF_LIB_ANALYSIS_FLOW_WARMCODE_H

#include "lib/Analysis/Flow/Heat.h"

namespace kerf {

struct WarmPlace {
  const Node *At = nullptr;
  /// The kernel that passes it most often.
  Kernel In;
  Heat::Level How = Heat::EveryThread;
  /// The innermost loop around it, here or in a caller, that does more than
  /// share work out.
  const Node *Loop = nullptr;
  /// A guess at how often such loops repeat it.
  double Trips = 1;

  bool isRepeated() const {
    constexpr double LeastTrips = 8;
    return How == Heat::InLoop && Trips >= LeastTrips;
  }
  unsigned weight() const { return How + isRepeated(); }
};

/// The heaviest first. A node comes once, but each of its twins does.
std::vector<WarmPlace> findWarm(const Analyses &A,
                                function_ref<bool(const Node &)> IsWanted);

/// The same in the code of one kernel.
std::vector<WarmPlace> findWarm(const Analyses &A, Kernel In,
                                function_ref<bool(const Node &)> IsWanted);

/// Whether \p Loop is a dialect's range, or steps by a size of the launch.
bool sharesWorkOut(const Analyses &A, const Node &Loop);

} // namespace kerf

#endif // KERF_LIB_ANALYSIS_FLOW_WARMCODE_H
