// A profile, laid over the source's kernels: which are hot, and what they were
// given.

#ifndef KERF_LIB_EVIDENCE_PROFILEDKERNELS_H
#define KERF_LIB_EVIDENCE_PROFILEDKERNELS_H

#include "lib/Jobs/KernelSite.h"
#include "lib/Measure/Profile/Profile.h"
#include "lib/Report/Finding.h"

namespace kerf {

/// A kernel with a smaller share of the kernel time is cold.
constexpr double HotShare = 0.01;

struct SeenValue {
  KernelInput Of;
  /// As C++.
  std::string Literal;
};

/// The inputs that some launches had in common, by name.
struct SeenLaunches {
  std::map<std::string, SeenValue> Values;
  /// Their part of the kernel's time.
  double Share = 0;
};

/// The launches of a kernel that took most of its time.
struct TypicalLaunch {
  /// See LaunchShape.
  std::vector<unsigned> Grid, Block;
  double Seconds = 0;
  unsigned Registers = 0;
};

std::vector<KernelName> namesOf(ArrayRef<KernelSite> Sites);

/// Both must outlive it.
class ProfiledKernels {
public:
  ProfiledKernels(ArrayRef<KernelSite> Sites, const Profile &Times);

  /// Fails if the profile shows that it is of other source. Only \p IsWhole
  /// build must have one of its kernels.
  Error checkFit(bool IsWhole) const;

  /// Those in the profile.
  Families familiesOf(const KernelSite &Site) const;
  double shareOf(const Families &Some) const;
  /// That of the libraries' fills and copies, against the kernel time.
  double shareOfFills() const;
  /// The kernels whose code the finding is about, or its fix changes.
  std::vector<const KernelSite *> sitesOf(const Finding &Found) const;
  std::vector<SeenLaunches> launchesOf(const KernelSite &Site) const;
  std::optional<TypicalLaunch> typicalLaunchOf(const KernelSite &Site) const;

private:
  std::vector<const KernelProfile *> membersOf(const KernelSite &Site) const;

  ArrayRef<KernelSite> Sites;
  const Profile &Times;
  std::map<std::string, std::vector<const KernelProfile *>> Members;
  /// Those that are no kernel of the source by their name, nor a library's.
  Families Unclaimed;
  bool HasMatch = false;
};

} // namespace kerf

#endif // KERF_LIB_EVIDENCE_PROFILEDKERNELS_H
