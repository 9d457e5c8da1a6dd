// All that kerf can do for the hot kernels of a program.

#ifndef KERF_PASSES_OPTIMIZE_PROPOSALS_H
#define KERF_PASSES_OPTIMIZE_PROPOSALS_H

#include "lib/Edit/Draft.h"
#include "lib/Jobs/Analysis.h"
#include "lib/Measure/Trials/Plan.h"
#include "passes/optimize/Versions.h"

namespace kerf::optimize {

/// A change, and how to make it. Places are those in the untouched source.
struct Proposal {
  trials::Change What;
  /// Of the finding, or of the kernel that gets versions.
  FileRange Where;
  /// For a fix.
  std::string Check;
  /// For a layout or a specialisation: the arguments of kerf's own command.
  std::vector<std::string> Command;
  /// For a tuning, which is also known by its place and its description.
  Tuning::Knob Turns = Tuning::Knob::Block;
  /// For versions.
  std::string Kernel;
  std::vector<Case> Cases;
};

struct Profiles {
  /// That of the runs in the private copy, and the user's. Each may be null.
  const Profile *Own = nullptr;
  const Profile *Given = nullptr;
};

struct Proposals {
  /// The hottest first. Without a profile, all kernels count as equal.
  std::vector<Proposal> All;
  /// A run of the original could add to them.
  bool WaitsForProfile = false;
};

/// What the user lets a change assume. A sum by atomics may always be
/// regrouped.
struct Licence {
  bool Unsafe = false;
  bool Rounds = false;

  bool covers(const Verdict &Holds) const {
    return Holds.isProvedUpTo(Unsafe   ? Bearing::Behaviour
                              : Rounds ? Bearing::Rounding
                                       : Bearing::OpenOrder);
  }
};

Proposals propose(const Analysis &Known, Profiles Times, const Draft &Files,
                  const Project &Tree, Licence Allowed);

/// See Change::Size.
uint64_t sizeOf(ArrayRef<Edit> Edits, const Draft &Files);

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_PROPOSALS_H
