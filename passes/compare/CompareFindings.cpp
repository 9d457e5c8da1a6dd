// What a check finds in one twin, and not in the other.

#include "passes/compare/Differences.h"

namespace kerf::compare {

namespace {

struct Fault {
  StringRef Check;
  StringRef Instead;
  /// It costs nothing on a CPU, so a twin there cannot have it.
  bool IsOfGpu = false;
  /// The twin shows that the fault is needless, so advice becomes a warning.
  bool IsConfirmed = false;
};

} // namespace

constexpr Fault Faults[] = {
    {"kerf-strided-access", "has no such stride", true},
    {"kerf-local-memory", "keeps no such array in local memory", true},
    {"kerf-contended-atomic", "has no such atomic", true},
    {"kerf-noinline-device-call", "makes no call that stays a call"},
    {"kerf-device-allocation", "does not allocate"},
    {"kerf-slow-math", "has no such operation"},
    {"kerf-wide-loop-bound", "has no such loop"},
    {"kerf-dead-initialization", "has no such clear"},
    {"kerf-oversized-launch", "starts no such idle work", false, true}};

void compareFindings(Differences &Out) {
  for (const Fault &Each : Faults) {
    const auto IsSuch = [&](const Finding *Found) {
      return Found->Check == Each.Check;
    };
    // The checks look only at kernels, so of a function they can say nothing.
    const bool WouldShow = Out.Less.Code.IsKernel
                               ? Out.Less.Code.IsOnGpu || !Each.IsOfGpu
                               : Each.IsConfirmed;
    if (!WouldShow || any_of(Out.Less.Whole.Findings, IsSuch))
      continue;
    for (const Finding *Found :
         llvm::make_filter_range(Out.More.Whole.Findings, IsSuch))
      if (!Out.covers(Found->Where)) {
        Finding &Made =
            Out.add(Found->Where, "", Out.Less.Code.Where, Each.Instead,
                    Each.IsConfirmed ? Level::Warning : Found->Severity);
        Made.Message = Found->Message;
        Made.Notes.push_back(
            {Found->Where, "'kerf check' says more of it, as " + Found->Check});
      }
  }
}

} // namespace kerf::compare
