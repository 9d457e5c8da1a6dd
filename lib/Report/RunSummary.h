// Prints the summary of a run: what kerf could not read and what to do about
// it, then the totals.

#ifndef KERF_LIB_REPORT_RUNSUMMARY_H
#define KERF_LIB_REPORT_RUNSUMMARY_H

#include "lib/Report/Printable.h"
#include "lib/Report/Report.h"

namespace kerf {

void printContained(raw_ostream &OS, ArrayRef<ParseProblem> Problems,
                    const Project &Tree);
/// The files, kernels, launches and device functions that were not read.
void printUnread(raw_ostream &OS, const Report &Result, const Project &Tree,
                 bool AllowUnparsed, bool WouldChange);
/// "read 2 of 3 kernels and 4 of 4 launches".
void printCoverage(raw_ostream &OS, const Report &Result);

struct RunOptions {
  bool Advice = false;
  bool AllowUnparsed = false;
  bool WouldChange = false;
  /// The fixes are printed, and not written.
  bool IsPatch = false;
};

void printRunSummary(raw_ostream &OS, const Report &Result,
                     const Selection &Selected, const Project &Tree,
                     RunOptions Options);

} // namespace kerf

#endif // KERF_LIB_REPORT_RUNSUMMARY_H
