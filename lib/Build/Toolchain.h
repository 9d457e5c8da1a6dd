// What the parse needs from this machine: the headers of CUDA, of the host
// compiler and of Clang itself. Each is looked for once.

#ifndef KERF_LIB_BUILD_TOOLCHAIN_H
#define KERF_LIB_BUILD_TOOLCHAIN_H

#include "lib/Build/Architecture.h"
#include "lib/Build/Invocation.h"

namespace kerf {

struct CudaToolkit {
  std::string Root;
  std::string Include;
  unsigned Major = 0;
  unsigned Minor = 0;
};

struct HostCompiler {
  /// GCC's folder for this target and version; empty for another compiler.
  std::string GccInstallation;
  /// Such as "12.2.0"; empty for another compiler.
  std::string GccVersion;
  /// As GCC does before 11, and nvcc with it.
  bool DefaultsToCxx14 = false;
  /// Where it looks for <headers> unasked, which for mpicxx includes MPI's.
  std::vector<std::string> IncludeFolders;
  /// Set if no compiler answered, and a wheel's own headers serve: the program
  /// that preprocesses with them for nvcc.
  std::string StandIn;
};

/// Clang's flags for the standard headers of a wheel.
std::vector<std::string> bundledHeaderFlags();

class Toolchain {
public:
  /// \p CudaPath is --cuda-path, or empty.
  explicit Toolchain(std::string CudaPath) : CudaPath(std::move(CudaPath)) {}

  Expected<CudaToolkit> cuda(const Invocation &Call, StringRef Directory);

  /// Runs the compiler to ask it, or the machine's default if it is not here.
  const HostCompiler &host(const Invocation &Call, StringRef Directory);

private:
  const std::optional<CudaToolkit> &toolkitAt(StringRef Root);

  std::string CudaPath;
  StringMap<std::optional<CudaToolkit>> Toolkits;
  StringMap<HostCompiler> Hosts;
};

/// The one that \p Call names; empty if it names none that is installed.
std::string findHostCompiler(const Invocation &Call, StringRef Directory);

/// Each is empty if it is not installed.
struct CudaTools {
  std::string Ptxas;
  std::string Cuobjdump;
  std::string Nvdisasm;
  /// The oldest that ptxas assembles for.
  Architecture Oldest;
};

/// \p CudaPath is --cuda-path, or empty.
Expected<CudaTools> findCudaTools(StringRef CudaPath);

/// The folder of Clang's own headers.
Expected<std::string> findResourceFolder();

/// A path below the prefix of this program. A build folder is laid out like
/// one.
std::string installedPath(StringRef Part);

/// Puts the toolkit of NVIDIA's wheels, if they lie beside kerf's, last on the
/// PATH of this process and its children.
void offerWheelToolkit();

} // namespace kerf

#endif // KERF_LIB_BUILD_TOOLCHAIN_H
