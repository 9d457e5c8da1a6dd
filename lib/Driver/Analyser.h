// Takes a build from jobs to findings: parse in child processes, link, check,
// select. After an edit, only the jobs that read the edited files parse again.

#ifndef KERF_LIB_DRIVER_ANALYSER_H
#define KERF_LIB_DRIVER_ANALYSER_H

#include "lib/Build/Build.h"
#include "lib/Driver/Analysis.h"
#include "lib/Driver/Children.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "lib/Edit/Replace.h"
#include "lib/Model/Program.h"
#include "llvm/Support/GlobPattern.h"

namespace kerf {

/// The checks live above this library, so the tool hands them in.
using CheckRunner =
    llvm::function_ref<std::vector<Finding>(const Program &, TextSource)>;

struct AnalysisOptions {
  ChildLimits Limits;
  bool Advice = false;
  std::vector<llvm::GlobPattern> Excludes;
  /// Empty for no cache.
  std::string CacheFolder;
  /// Edited files must also parse with this macro; may be empty.
  std::string Switch;
  /// Advice is kept where it has a fix onto the runtime.
  bool WillRewrite = false;
};

class Analyser {
public:
  Analyser(const Build &TheBuild, const Project &Tree, AnalysisOptions Options,
           CheckRunner RunChecks, Spill Store, llvm::raw_ostream &Log);

  llvm::Expected<Analysis> analyse(const Draft &Files);
  /// \p Before, brought up to date with \p Files by parsing \p Jobs again.
  llvm::Expected<Analysis> update(const Analysis &Before, const Draft &Files,
                                  llvm::ArrayRef<unsigned> Jobs);

private:
  llvm::Error parse(llvm::ArrayRef<unsigned> Jobs, const Draft &Files,
                    std::vector<ParsedJob> &Results);

  const Build &TheBuild;
  const Project &Tree;
  AnalysisOptions Options;
  CheckRunner RunChecks;
  Spill Store;
  llvm::raw_ostream &Log;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_ANALYSER_H
