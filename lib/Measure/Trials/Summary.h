// The report of `kerf optimize`. docs/optimize.md has its fields.

#ifndef KERF_LIB_MEASURE_TRIALS_SUMMARY_H
#define KERF_LIB_MEASURE_TRIALS_SUMMARY_H

#include "lib/Measure/Profile/Profile.h"
#include "lib/Measure/Trials/Measurements.h"

namespace kerf::trials {

/// "1.41x faster", "no gain", or why the trial failed.
std::string summarize(const TrialResult &Result);

struct KernelRow {
  std::string Name;
  Estimate Before;
  /// Nothing unless a patch was confirmed.
  std::optional<Estimate> After, Ratio;
};

struct ChangeRow {
  Change::Kind Is = Change::Kind::Fix;
  std::string Place, Description;
};

struct CandidateRow {
  std::vector<ChangeRow> Changes;
  /// A verdict, "not-confirmed", "failed" or "not-tried".
  std::string Outcome;
  std::string Detail;
  std::optional<Estimate> Ratio;
};

struct Summary {
  static Summary of(const Plan &What, const Measurements &Made,
                    const Profile &Original, std::optional<unsigned> Kept);

  std::string Host, Device;
  unsigned Builds = 0;
  /// The pairs of whole runs that confirmed the patch.
  unsigned Pairs = 0;
  std::vector<KernelRow> Kernels;
  std::optional<KernelRow> AllKernels, Wall;
  std::vector<CandidateRow> Kept, Lost;
  std::vector<std::string> Compared, LeftOut, Assumptions;
  bool NeedsRuntime = false;
  std::string Patch;
};

/// "1.41x (1.39 to 1.42)"
std::string formatRatio(const Estimate &Ratio);

void printText(raw_ostream &OS, const Summary &Of);
void printJson(raw_ostream &OS, const Summary &Of);
void printHtml(raw_ostream &OS, const Summary &Of, StringRef Project);

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_SUMMARY_H
