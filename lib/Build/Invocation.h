// What one command asks of a compiler, linker or archiver, whichever launcher
// starts it and in whichever spelling.

#ifndef KERF_LIB_BUILD_INVOCATION_H
#define KERF_LIB_BUILD_INVOCATION_H

#include "lib/Build/Build.h"
#include "lib/Build/Command.h"
#include "lib/Build/FileKinds.h"
#include "llvm/Support/GlobPattern.h"

namespace kerf {

enum class Tool : std::uint8_t {
  Unknown,
  Nvcc,
  /// Takes the options of both nvcc and g++, and reads all C++ as CUDA.
  NvccWrapper,
  /// g++, or another compiler with its options.
  Host,
  Clang,
  /// nvc++ and its kin, which take most of g++'s options.
  Nvhpc,
  Archiver,
};

Tool toolNamed(StringRef Program);

struct Source {
  std::string Path;
  Language Lang = Language::Cxx;
};

/// Paths are absolute.
struct Invocation {
  /// `Archive` is any bundle of objects that is not yet a program.
  enum class Stage : std::uint8_t { Preprocess, Compile, Archive, Link };

  Tool Kind = Tool::Unknown;
  Stage Last = Stage::Link;
  std::string Compiler;
  /// The compiler whose standard library is used; empty for the default.
  std::string HostCompiler;
  std::string CudaPath;
  std::string HipPath;

  std::vector<Source> Sources;
  std::vector<std::string> Objects;
  std::vector<std::string> Libraries;
  std::vector<std::string> LibraryFolders;
  std::string Output;

  /// The options that bear on parsing, one word each, in Clang's spelling and
  /// in the order in which the preprocessor gets them.
  std::vector<std::string> Flags;
  /// Clang's -Xarch_device and -Xarch_host, each followed by its flag.
  std::vector<std::string> SideFlags;
  /// The values of -include-pch.
  std::vector<std::string> Precompiled;
  /// The others that shape device code, in the compiler's own spelling.
  std::vector<std::string> DeviceOptions;
  /// The values of -arch, -gencode and the like, as written.
  std::vector<std::string> Architectures;
  /// The one of them that is nvcc's -arch.
  std::string MainArchitecture;
  /// The others for which the source is preprocessed.
  std::vector<std::string> VirtualArchitectures;
  /// -code, -ptx or the like says what to make for MainArchitecture.
  bool NamesCode = false;
  OtherModels Enabled;
  /// nvc++'s -cuda.
  bool CompilesCuda = false;
  /// hipcc for AMD's cards, which reads all C++ and CUDA as HIP.
  bool IsHipcc = false;
  /// -mwavefrontsize64.
  bool WidensWarps = false;
  bool RelocatableDeviceCode = false;
  bool DeviceLinkTimeOptimization = false;

  /// The command from the compiler's name on, with its options files and the
  /// options from its environment read in.
  std::vector<std::string> Arguments;
  /// With the words that a shell would have expanded.
  std::vector<std::string> UnknownOptions;
  std::vector<std::string> MissingOptionsFiles;
};

/// --extra-arg and --remove-arg.
struct Adjustments {
  std::vector<std::string> Extra;
  std::vector<llvm::GlobPattern> Removed;
};

Invocation parseInvocation(const Command &Cmd, const Adjustments &Adjust = {});

/// The model of the kernels in \p File, such as "OpenCL"; empty if it has none.
StringRef modelOfForeignKernels(const Source &File, const Invocation &Call);

} // namespace kerf

#endif // KERF_LIB_BUILD_INVOCATION_H
