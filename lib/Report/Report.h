// What a run of the checks came to, and the formats that it is printed in.

#ifndef KERF_LIB_REPORT_REPORT_H
#define KERF_LIB_REPORT_REPORT_H

#include "lib/Config/Rule.h"
#include "lib/Edit/Draft.h"
#include "lib/Edit/Project.h"
#include "lib/Edit/Replace.h"
#include "lib/Model/DeviceSite.h"
#include "lib/Parse/Parse.h"
#include "lib/Report/EffortLimit.h"
#include "lib/Report/Finding.h"
#include "llvm/Support/JSON.h"

namespace kerf {

/// How many of the kernels or launches that the user wrote kerf has read.
struct Tally {
  unsigned Read = 0;
  unsigned Total = 0;
};

/// "kernel", "launch" or "device function".
std::string nameOf(DeviceSite::Kind What);
/// "could not read a launch in 'main': ...".
std::string describeUnread(const DeviceSite &Site);

struct AppliedFix {
  std::string Check;
  FileRange Where;
  std::string Description;
  std::vector<std::string> Assumptions;
  std::vector<KernelEvidence> Measured;
  std::vector<std::string> EvidenceNotes;
  bool NeedsRuntime = false;
};

/// The findings that the user is to see, and what became of the others.
struct Selection {
  /// In order of place, and each only once.
  std::vector<Finding> Findings;
  unsigned HiddenAdvice = 0;
  unsigned OutsideProject = 0;
  unsigned ThirdParty = 0;
  unsigned InBaseline = 0;
  /// Neither caused nor touched by the changes that were asked about.
  unsigned Unchanged = 0;
  /// The check of each finding that a comment silenced, with each place at
  /// which the comment may stand.
  std::vector<std::pair<std::string, FileRange>> Silenced;
  /// NOLINTBEGIN and NOLINTEND comments that do not pair up, in words.
  std::vector<std::string> Complaints;
};

struct UnparsedFile {
  std::string File;
  ParseProblem Cause;
};

/// Every range is one in the text of Files.
struct Report {
  Draft Files;
  /// Those that remain, in order.
  std::vector<Finding> Findings;
  std::vector<AppliedFix> Fixed;
  /// The number of source files that were read with success.
  unsigned Analysed = 0;
  std::vector<UnparsedFile> Unparsed;
  /// Errors that were kept to one function or declaration.
  std::vector<ParseProblem> Contained;
  ArrayRef<Rule> Rules;
  /// Unsafe fixes may stand where another tool would apply them.
  bool OffersUnsafeFixes = false;
  Tally Kernels;
  Tally Launches;
  /// Those in files that were analysed, in order of place.
  std::vector<DeviceSite> Unread;
  /// By limit, and then by place.
  std::vector<ReachedLimit> Limits;

  /// Whether all files, kernels, launches and device functions were read.
  bool isComplete() const { return Unparsed.empty() && Unread.empty(); }
};

/// Takes the fix from \p Found, and leaves a note at \p Where that says why.
void refuseFix(Finding &Found, const FileRange &Where, StringRef Reason);

/// Nothing if the edits do not fit \p Files.
FileReplacements replacementsOf(const Fix &Remedy, const Draft &Files);
/// "safe fix: ..." or "unsafe fix: ...", with its assumptions.
std::string describe(const Fix &Remedy);

/// Prints the fixes and findings as Clang prints diagnostics.
void printText(raw_ostream &OS, const Report &Result, const Project &Tree);

/// Prints why a rewrite was refused, as errors, and then its notes.
void printRemarks(raw_ostream &OS, ArrayRef<Remark> Refusals,
                  ArrayRef<Remark> Notes, const Draft &Files,
                  const Project &Tree);

// docs/output.md describes these.
/// \p More has the fields that a command adds.
void printJson(raw_ostream &OS, const Report &Result, const Project &Tree,
               const llvm::json::Object &More = {});
void printSarif(raw_ostream &OS, const Report &Result, const Project &Tree);
void printCodeQuality(raw_ostream &OS, const Report &Result,
                      const Project &Tree);
void printHtml(raw_ostream &OS, const Report &Result, const Project &Tree);
void printTidyFixes(raw_ostream &OS, const Report &Result, const Project &Tree);

} // namespace kerf

#endif // KERF_LIB_REPORT_REPORT_H
