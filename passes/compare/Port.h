// One side of a comparison, read and checked.

#ifndef KERF_PASSES_COMPARE_PORT_H
#define KERF_PASSES_COMPARE_PORT_H

#include "lib/Driver/Check.h"
#include "lib/Jobs/LoadedProject.h"

namespace kerf::compare {

/// The instances of one kernel, function or loop.
struct Routine {
  std::vector<Outline> Instances;
  /// What the checks have found in its code, or at its launches.
  std::vector<const Finding *> Findings;
  /// With a profile that has it.
  std::optional<double> Seconds;

  const Outline &first() const { return Instances.front(); }
};

struct Port {
  /// \p Options name one path, and at most one profile. The code below \p Other
  /// is not this port's.
  static Expected<std::unique_ptr<Port>>
  read(const CheckOptions &Options, StringRef Other, raw_ostream &Log);

  const CompileJob &jobOf(const Outline &Code) const {
    return Of.TheBuild.Jobs[Code.Job];
  }

  LoadedProject Of;
  Analysis Known;
  /// What was read, and what was not.
  Report Coverage;
  /// Its kernels, or if it has none, its functions and loops. In order of
  /// place.
  std::vector<Routine> Routines;
};

} // namespace kerf::compare

#endif // KERF_PASSES_COMPARE_PORT_H
