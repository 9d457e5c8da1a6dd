// All that `kerf optimize` has proposed and built. It is plain data, so a
// machine without LLVM can measure it and decide what won.

#ifndef KERF_LIB_MEASURE_TRIALS_PLAN_H
#define KERF_LIB_MEASURE_TRIALS_PLAN_H

#include "lib/Measure/Inputs.h"
#include "lib/Measure/Profile/KernelNames.h"

namespace kerf::trials {

/// One thing that kerf can do to the source.
struct Change {
  enum class Kind : uint8_t { Fix, Layout, Specialization, Tuning, Versions };

  Kind Is = Kind::Fix;
  /// "file:line"
  std::string Place;
  /// In the imperative.
  std::string Description;
  /// Those whose time it can change. With none, that is the whole program's.
  Families Kernels;
  /// It is in the host's code, so its gain may only show in the wall time.
  bool IsOnHost = false;
  /// The part of the kernel time that it is aimed at.
  double Share = 0;
  /// Changes of one group are first tried together.
  std::string Group;
  /// Changes with one subject exclude each other; may be empty.
  std::string Subject;
  /// Unless it is 0, it is only tried in place of a winner with its subject.
  unsigned Variant = 0;
  /// The characters that it adds and removes, blanks aside.
  uint64_t Size = 0;
  /// Why it cannot be made; else empty.
  std::string Obstacle;
};

/// Changes that are judged together, by their places in the plan.
using Candidate = std::set<unsigned>;

struct Replacement {
  unsigned Offset = 0;
  unsigned Length = 0;
  /// In hexadecimal, since source need not be UTF-8.
  std::string Text;
};

struct FilePatch {
  /// Of the file that it applies to; empty for a new one.
  std::string Hash;
  std::vector<Replacement> Replacements;
};

/// One build. Its candidates are for different kernels.
struct Trial {
  std::vector<Candidate> Candidates;
  /// Why it was not built; else empty.
  std::string Failure;
  /// By path from the root.
  std::map<std::string, FilePatch> Patch;
  std::set<std::string> Assumptions;
  bool NeedsRuntime = false;

  Candidate changes() const;
};

/// Measurements only count for a request that is equal in all of this.
struct Request {
  /// The project's, and that of a CMake build outside it, as real paths.
  std::vector<std::string> Folders;
  std::string Build;
  std::string Run;
  double Tolerance = 0;
  std::vector<std::string> Ignore;
  /// A hash of the other options, and of kerf itself.
  std::string Options;
  /// By path from the root.
  InputHashes Sources;

  bool operator==(const Request &) const = default;
};

struct Plan {
  Request Asked;
  /// Where the folder was when the builds were made.
  std::string Home;
  std::string Toolkit;
  /// In seconds; 0 is none.
  unsigned Budget = 0;
  double BuildSeconds = 0;
  /// The programs and libraries that the build makes.
  std::vector<std::string> Products;
  std::vector<KernelName> Kernels;
  bool HasGpuKernels = false;
  /// The kernels whose blocks may be larger in another run.
  Families OpenBlocks;
  /// A run of the original could add to the changes.
  bool WaitsForProfile = false;
  std::vector<Change> Changes;
  /// The first is the original.
  std::vector<Trial> Trials;

  /// None for the whole program.
  Families kernelsOf(const Candidate &Some) const;
  uint64_t sizeOf(const Candidate &Some) const;
  bool anyOf(const Candidate &Some,
             function_ref<bool(const Change &)> Test) const;
};

constexpr llvm::StringLiteral PlanName = "/plan.json";
constexpr llvm::StringLiteral ProfileName = "/profile.json";

Expected<Plan> readPlan(StringRef Folder);
Error writePlan(const Plan &What, StringRef Folder);

ArrayRef<llvm::StringLiteral> namesOf(Change::Kind);

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_PLAN_H
