// What a build needs once its source has been rewritten onto the runtime.

#ifndef KERF_LIB_REFACTOR_RUNTIME_H
#define KERF_LIB_REFACTOR_RUNTIME_H

#include "lib/Build/Build.h"
#include "lib/Parse/Parse.h"

namespace kerf {

/// For the parse alone.
void addArgument(CompileJob &Job, const std::string &Argument);

/// A program may use the runtime before its build knows of it.
void offerRuntime(Build &TheBuild, const std::string &IncludeFolder);

/// The runtime needs C++17. Yields whether the job had asked for less.
bool raiseStandard(CompileJob &Job);

/// Adds the errors that only a build with the macro \p Switch has, if one is
/// given.
void addErrorsUnder(const std::string &Switch, CompileJob Job,
                    const Overlay &Edited, std::vector<ParseProblem> &Errors);

void printNeeds(raw_ostream &Log, const std::string &IncludeFolder,
                bool NeedsNewerStandard);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_RUNTIME_H
