// Takes a build from jobs to findings: parse, thin link, check each work
// unit, reconcile, select. After an edit, only the jobs that read the edited
// files parse again.

#ifndef KERF_LIB_DRIVER_ANALYSER_H
#define KERF_LIB_DRIVER_ANALYSER_H

#include "lib/Build/Build.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "lib/Edit/Replace.h"
#include "lib/Jobs/Analysis.h"
#include "lib/Jobs/CheckSuite.h"
#include "lib/Jobs/Children.h"
#include "lib/Model/ThinLink.h"
#include "lib/Suppress/Select.h"
#include "llvm/Support/GlobPattern.h"

namespace kerf {

struct AnalysisOptions {
  ChildLimits Limits;
  std::vector<llvm::GlobPattern> Excludes;
  /// Empty for no cache.
  std::string CacheFolder;
  /// Edited files must also parse with this macro; may be empty.
  std::string Switch;
  /// Advice is kept where it has a fix onto the runtime.
  bool WillRewrite = false;
  /// The real paths that PATH named.
  std::vector<std::string> Named;
  uint64_t UnitSize = DefaultUnitSize;
  /// See CheckRequest::Dump.
  std::vector<std::string> Dump;
  /// Kernels are listed, and advice is kept where a profile can complete it.
  bool HasProfile = false;
  /// See CheckRequest.
  bool Tunes = false;
  bool HasEvidence = false;
};

class Analyser {
public:
  Analyser(const Build &TheBuild, const Project &Tree, AnalysisOptions Options,
           const CheckSuite &Checks, Configuration &Config, SummaryStore &Store,
           raw_ostream &Log);

  /// Sets the entries of \p Results that \p Jobs names.
  Error parse(ArrayRef<unsigned> Jobs, const Draft &Files,
              std::vector<ParsedJob> &Results);
  Expected<Analysis> analyse(const Draft &Files);
  /// \p Before, brought up to date with \p Files by parsing \p Jobs again.
  Expected<Analysis> update(const Analysis &Before, const Draft &Files,
                            ArrayRef<unsigned> Jobs);

  Scope scopeOf(const Analysis &Known) const;

private:
  Expected<CheckRequest> requestFor(ArrayRef<SourceFile> Files);
  uint64_t unitSize() const;
  Expected<std::vector<Finding>> check(Analysis &Known, const Draft &Files);

  const Build &TheBuild;
  const Project &Tree;
  AnalysisOptions Options;
  CheckSuite Checks;
  Configuration &Config;
  SummaryStore &Store;
  raw_ostream &Log;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_ANALYSER_H
