// What a run must print, write and bring back from the device, learnt from runs
// of the original.

#ifndef KERF_LIB_MEASURE_TRIALS_EXPECTEDRESULTS_H
#define KERF_LIB_MEASURE_TRIALS_EXPECTEDRESULTS_H

#include "lib/Measure/ExpectedText.h"
#include "lib/Measure/Trials/ExpectedData.h"

namespace kerf::trials {

// What the folder of a run holds.
constexpr llvm::StringLiteral OutputName = "/output";
constexpr llvm::StringLiteral ErrorsName = "/errors";
constexpr llvm::StringLiteral FilesName = "/files";
constexpr llvm::StringLiteral PartsName = "/parts";

/// The results of one run, by names such as "standard output".
struct Observation {
  static Expected<Observation> read(StringRef Folder,
                                    std::optional<std::vector<Data>> Returned);

  std::map<std::string, std::string> Texts;
  /// Those that are no text, or a long one.
  std::map<std::string, Data> Files;
  /// Nothing for a run that was only timed.
  std::optional<std::vector<Data>> Returned;
};

class ExpectedResults {
public:
  /// The first run has its returned data. All must outlive this.
  ExpectedResults(ArrayRef<Observation> Runs, const LineFilter &Ignored,
                  double Tolerance);

  /// Fails if too little stays the same to tell a wrong result by.
  Error checkComparable() const;
  /// Completes "its results differ: ".
  std::optional<std::string> difference(const Observation &Actual,
                                        bool IsRearranged) const;
  /// Whether the original's numbers were seen to vary, its times aside.
  bool isInexact() const;
  /// Whether digests of the returned data are not enough.
  bool needsBytes() const;

  std::vector<std::string> compared() const;
  std::vector<std::string> leftOut() const;

private:
  void learnReturned(ArrayRef<Observation> Runs);
  std::optional<std::string> differenceInReturned(std::vector<Data> Actual,
                                                  bool IsRearranged) const;

  const LineFilter &Ignored;
  double Tolerance;
  std::map<std::string, ExpectedText> Texts;
  std::map<std::string, ExpectedData> Files;
  /// The files that only some runs write.
  std::set<std::string> Erratic;
  std::vector<ExpectedData> Returned;
  /// The copies come in another order each time, or in another number.
  bool IsShuffled = false;
  bool VariesInNumber = false;
};

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_EXPECTEDRESULTS_H
