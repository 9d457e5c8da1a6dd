// Builds the original and each trial in the private copy, with the user's
// command.

#ifndef KERF_PASSES_OPTIMIZE_BUILDER_H
#define KERF_PASSES_OPTIMIZE_BUILDER_H

#include "lib/Build/Build.h"
#include "lib/Edit/Draft.h"
#include "lib/Measure/Trials/Budget.h"
#include "lib/Measure/Trials/PrivateCopy.h"

namespace kerf::optimize {

/// A build that the budget cuts short adds no trial to the plan.
class Builder {
public:
  Builder(trials::Plan &What, StringRef Folder, trials::PrivateCopy &Copy,
          trials::Budget &Time, bool &IsInterrupted)
      : What(What), Folder(Folder), Copy(Copy), Time(Time),
        IsInterrupted(IsInterrupted) {}

  /// The copy of \p CMakeFolder, if that is not empty, is configured first.
  /// Fails if the project does not build.
  Error buildOriginal(StringRef CMakeFolder);
  /// What that printed, as if it had run in the project itself.
  std::string logPath() const { return Folder + "/build.log"; }

  /// Lets the jobs find the headers that it generated, and the project lacks.
  void offerGenerated(Build &TheBuild) const;

  /// \p Readers are the sources that read the changed \p Files.
  Error buildTrial(trials::Trial Next, const Draft &Files,
                   ArrayRef<std::string> Readers, StringRef IncludeFolder);

private:
  std::string generatedPath(StringRef File) const {
    return (Folder + "/builds/generated" + File).str();
  }

  trials::Plan &What;
  std::string Folder;
  trials::PrivateCopy &Copy;
  trials::Budget &Time;
  bool &IsInterrupted;
};

} // namespace kerf::optimize

#endif // KERF_PASSES_OPTIMIZE_BUILDER_H
