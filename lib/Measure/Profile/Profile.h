// Where the time of a run went. docs/profile.md has the format.

#ifndef KERF_LIB_MEASURE_PROFILE_PROFILE_H
#define KERF_LIB_MEASURE_PROFILE_PROFILE_H

#include "lib/Measure/Json.h"

namespace kerf {

/// The launches of a kernel that had the same sizes and arguments.
struct LaunchShape {
  /// Along x, y and z; 0 where it varies.
  std::vector<unsigned> Grid;
  std::vector<unsigned> Block;
  /// The bytes of each in hexadecimal, with "??" for a byte that varies.
  std::vector<std::string> Arguments;
  uint64_t Launches = 0;
  double Seconds = 0;
};

struct Activity {
  uint64_t Count = 0;
  double Seconds = 0;

  void operator+=(const Activity &More) {
    Count += More.Count;
    Seconds += More.Seconds;
  }
};

struct KernelProfile {
  /// Its Kokkos label, or else its C++ name.
  std::string Name;
  Activity Launches;
  unsigned Registers = 0;
  std::vector<LaunchShape> Shapes;
};

/// The name under which the time of cudaMemset and its like is listed.
constexpr llvm::StringLiteral FillsName = "[fills]";

struct Profile {
  /// Empty if no GPU was used.
  std::string Device;
  unsigned Processes = 0;
  /// The wall time; 0 if it is not known.
  double Seconds = 0;
  Activity Waits, Copies, Allocations;
  /// The most time first.
  std::vector<KernelProfile> Kernels;

  double kernelSeconds() const;
  /// Takes in the profile of another process.
  void add(const Profile &Part);
};

void describe(LaunchShape &Of, auto Field) {
  Field("grid", Of.Grid);
  Field("block", Of.Block);
  Field("arguments", Of.Arguments);
  Field("launches", Of.Launches);
  Field("seconds", Of.Seconds);
}

void describe(Activity &Of, auto Field) {
  Field("count", Of.Count);
  Field("seconds", Of.Seconds);
}

void describe(KernelProfile &Of, auto Field) {
  Field("name", Of.Name);
  Field("launches", Of.Launches.Count);
  Field("seconds", Of.Launches.Seconds);
  Field("registers", Of.Registers);
  Field("shapes", Of.Shapes);
}

void describe(Profile &Of, auto Field) {
  Field("device", Of.Device);
  Field("processes", Of.Processes);
  Field("seconds", Of.Seconds);
  Field("waits", Of.Waits);
  Field("copies", Of.Copies);
  Field("allocations", Of.Allocations);
  Field("kernels", Of.Kernels);
}

constexpr FileFormat ProfileFormat = {"kerf-profile", 1, "a profile"};

/// The files PATH.0, PATH.1 and so on, which the ranks of a job write.
std::map<unsigned, std::string> rankFilesOf(StringRef Path);

/// Reads a profile, those of all ranks, or a summary from Nsight Systems.
Expected<Profile> readProfile(StringRef Path);

/// The hottest kernels, and the other activities, as a table.
void printProfile(raw_ostream &OS, const Profile &Of);

} // namespace kerf

#endif // KERF_LIB_MEASURE_PROFILE_PROFILE_H
