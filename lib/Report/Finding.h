// One finding type feeds every output format.

#ifndef KERF_LIB_REPORT_FINDING_H
#define KERF_LIB_REPORT_FINDING_H

#include "lib/Edit/Fix.h"
#include "lib/Report/Evidence.h"

namespace kerf {

enum class Level { Warning, Advice };

/// What timing a finding's fix could show.
enum class Prospect : uint8_t {
  Open,
  /// The compiled code stays the same.
  Nothing,
  /// No more than the time that the libraries take to fill memory.
  InFills,
  /// A loop repeats just what the fix removes, as one does that times it.
  DroppedRepeats,
};

/// What the compiled code must show, if a finding is right.
enum class Symptom : uint8_t {
  None,
  Call,
  DoublePrecision,
  LocalMemory,
  /// Only the compiled code tells of these, so the finding is a mere question
  /// to it.
  Spills,
};

/// Advice with one cause is shown together, and the heaviest first.
struct AdviceGroup {
  /// Empty for a finding that stands alone.
  std::string Cause;
  /// How often a thread pays for it, as a rough rank.
  unsigned Weight = 0;
};

struct Note {
  FileRange Where;
  std::string Message;
};

/// Knows a finding again in another checkout, and after lines have moved or
/// were formatted anew.
struct Identity {
  std::string Check;
  /// From the project's root.
  std::string File;
  /// Empty outside any function.
  std::string Function;
  /// The first tokens that it stands on; for a whole file, its message.
  std::string Code;
  /// A hash of its statement and message. It only tells twins apart.
  std::string Context;
  bool IsAdvice = false;

  auto operator<=>(const Identity &) const = default;
};

/// A value of a kernel that only a run can tell.
struct VaryingInput {
  std::string Name;
  /// What a command for versions begins with, up to the list of values. It is
  /// empty where there can be none.
  std::vector<std::string> Command;
  unsigned MostVersions = 0;
};

struct Finding {
  std::string Check;
  Level Severity = Level::Warning;
  FileRange Where;
  /// Empty, until the work units are reconciled, for one that abstains.
  std::string Message;
  /// The chain of cause, in order. Without a fix, the last says what to do.
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  /// The arguments of a rewrite that would mend it, without the build's. The
  /// driver ends the last note with the whole command.
  std::vector<std::string> Command;
  std::optional<VaryingInput> Varying;
  /// Further places at which a NOLINT comment silences this finding, such as
  /// the definition of the macro that it stands in.
  std::vector<FileRange> AlsoSilencedAt;

  Prospect Gain = Prospect::Open;
  Symptom Shows = Symptom::None;
  AdviceGroup Group;
  /// What all work units must agree on, if the check needs Rule::AllUses.
  std::string Claim;

  /// For evidence: the functions whose compiled code is at stake, and jobs that
  /// compile a kernel with them for a GPU.
  std::set<FileRange> DeviceCode;
  std::set<unsigned> GpuJobs;
  /// Set if the fix saves trips of a loop, which no count of code shows.
  std::string GainInTrips;
  /// With --evidence, the greatest effect first.
  std::vector<KernelEvidence> Measured;
  std::vector<std::string> EvidenceNotes;
  /// With --profile, the part of all kernel time that its kernels take.
  std::optional<double> Share;

  /// The checks set its function, and the driver the rest.
  Identity Id;
  /// Id as a hash that no other finding of the run has.
  std::string Fingerprint;

  bool concernsWholeFile() const { return Where.End == 0; }
  /// \p Other is the same fault, reached through another file or instantiation.
  void alsoArises(const Finding &Other) {
    Severity = std::min(Severity, Other.Severity);
    if (Gain == Prospect::Nothing || Other.Gain == Prospect::DroppedRepeats)
      Gain = Other.Gain;
    for (const FileRange &Place : Other.AlsoSilencedAt)
      if (!is_contained(AlsoSilencedAt, Place))
        AlsoSilencedAt.push_back(Place);
    DeviceCode.insert(Other.DeviceCode.begin(), Other.DeviceCode.end());
    GpuJobs.insert(Other.GpuJobs.begin(), Other.GpuJobs.end());
  }
};

} // namespace kerf

#endif // KERF_LIB_REPORT_FINDING_H
