// Works out how to build a project, and prepares the folder that holds its copy
// and its trials.

#ifndef KERF_PASSES_OPTIMIZE_WORKPLACE_H
#define KERF_PASSES_OPTIMIZE_WORKPLACE_H

#include "passes/optimize/Optimize.h"

namespace kerf::optimize {

/// Whether the compile commands can only come from what --build prints.
bool needsBuildLog(const Options &Asked, const Project &Tree);

/// The CMake folder that the jobs are compiled in, or else one that \p Command
/// names; empty if there is none.
std::string cmakeFolderOf(const Build &TheBuild, StringRef Command,
                          const Project &Tree);

/// \p TheBuild has no jobs if needsBuildLog holds.
Expected<trials::Request> makeRequest(const Options &Asked, const Project &Tree,
                                      const Build &TheBuild, StringRef Version);

/// Only one run at a time has it.
class Workplace {
public:
  /// Takes over the plan in the folder if that is for the same request.
  static Expected<std::unique_ptr<Workplace>>
  open(const Options &Asked, trials::Request Wanted, raw_ostream &Log);
  ~Workplace();

  std::string Folder;
  trials::Plan What;
  /// The folder stays, for a later run to go on from.
  bool IsKept = false;

private:
  int Lock = -1;
};

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_WORKPLACE_H
