// The user's build, as kerf needs it: one job for each way in which a source
// file is compiled, already translated for Clang.

#ifndef KERF_LIB_BUILD_BUILD_H
#define KERF_LIB_BUILD_BUILD_H

#include "lib/Build/FileKinds.h"

namespace kerf {

/// What it takes to compile a file's device code as the build does.
struct DeviceCompiler {
  /// nvcc or Clang; empty if it is not installed.
  std::string Program;
  /// Its own options that shape the code.
  std::vector<std::string> Options;
  /// Those for the preprocessor and the language, as g++ spells them.
  std::vector<std::string> Flags;
  /// Those that it makes code for, in rising order.
  std::vector<std::string> Architectures;
};

/// One of the runs in which the compiler preprocesses a file for a device.
struct DevicePass {
  enum class Use : std::uint8_t {
    Read,
    /// The build makes it on some machines only, as under -arch=native.
    ReadIfValid,
    /// --arch asks for another, or the toolkit's headers no longer serve it.
    Compare,
  };

  /// Such as "sm_90a" or "gfx90a".
  std::string Name;
  /// What Clang's driver needs to define the macros of this run.
  std::vector<std::string> Arguments;
  Use Wanted = Use::Read;
  unsigned WarpLanes = 32;

  auto operator<=>(const DevicePass &) const = default;
};

/// The ways to write a kernel that a command turns on, and kerf does not read.
struct OtherModels {
  bool OpenMP = false;
  bool OpenAcc = false;
  /// The standard library's parallel algorithms run on a GPU.
  bool StandardParallelism = false;

  auto operator<=>(const OtherModels &) const = default;
};

/// What a command says about speed.
struct Optimization {
  /// Its last -O, unless that turns the host's optimiser off.
  std::string HostLevel;
  /// Nothing if it neither defines nor undefines NDEBUG.
  std::optional<bool> DropsAssertions;
  /// -G, with nothing that turns the device's optimiser back on.
  bool DebugsDevice = false;
};

struct CompileJob {
  /// Absolute, with symbolic links kept: a link's own name and folder decide
  /// the language and where quoted includes are found.
  std::string File;
  std::string Directory;
  /// The command as the user's build runs it, from the compiler's name on and
  /// with its options files read in.
  std::vector<std::string> Command;
  /// The same for Clang's driver, from its name to the file, but without the
  /// choice of a CUDA side and architecture.
  std::vector<std::string> ClangArguments;
  /// The executables and shared libraries that the object ends up in. Empty
  /// where the link commands are not known.
  std::vector<std::string> LinkTargets;
  /// The CMake target that compiles it, if there is one.
  std::string CMakeTarget;
  Optimization Speed;
  /// Why the file cannot be parsed at all, such as a stale entry; else empty.
  std::string Obstacle;
  /// Such as "12.2.0" where GCC compiles the host code; else empty.
  std::string GccVersion;
  /// The functions that launch the functor or kernel which they are given.
  std::vector<std::string> LaunchWrappers;
  /// Only for a file with two sides.
  DeviceCompiler Device;
  /// Likewise. The first is always read.
  std::vector<DevicePass> Passes;
  /// The real folders of the toolkit's, the compilers' and the system's
  /// headers, in that order.
  std::vector<std::string> StandardFolders;
  /// What must hold of the parts of the command that kerf could not follow.
  /// Each completes "this assumes that".
  std::vector<std::string> Assumptions;
  OtherModels Enabled;
  Language Lang = Language::Cxx;
  /// Compiled by nvcc, directly or through a wrapper, or by nvc++ as CUDA.
  bool IsNvcc = false;
  /// Compiled by nvc++ or nvc.
  bool IsNvhpc = false;
  bool IsFromFindCuda = false;
  bool RelocatableDeviceCode = false;
  bool DeviceLinkTimeOptimization = false;

  [[nodiscard]] bool isHip() const { return Lang == Language::Hip; }
  /// Whether it is compiled once for the host, and once for each device.
  [[nodiscard]] bool hasTwoSides() const {
    return Lang == Language::Cuda || isHip();
  }
};

struct Build {
  std::vector<CompileJob> Jobs;
  /// Entries that PATH or --exclude left out, or that are in a language which
  /// kerf does not read. They open the programs that they may belong to.
  std::vector<CompileJob> LeftOut;
  /// What CMake would give a C++ file of this build, if it is CMake's.
  std::optional<Optimization> CMakeDefaults;
  /// The options that name the whole of this build to kerf.
  std::vector<std::string> Arguments;
  /// The project's real folder. What kerf stores names paths from there.
  std::string Root;
  /// Nothing is known of the files that its jobs are linked with.
  bool IsFragment = false;
};

} // namespace kerf

#endif // KERF_LIB_BUILD_BUILD_H
