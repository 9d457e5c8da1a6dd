// The user's build, as kerf needs it: one job for each way in which a source
// file is compiled, already translated for Clang.

#ifndef KERF_LIB_BUILD_BUILD_H
#define KERF_LIB_BUILD_BUILD_H

#include <string>
#include <vector>

namespace kerf {

struct CompileJob {
  /// Absolute, with symbolic links kept: a link's own name and folder decide
  /// the language and where quoted includes are found.
  std::string File;
  std::string Directory;
  /// The command as the user's build runs it.
  std::vector<std::string> Command;
  /// The same for Clang's driver, without the choice of a CUDA side.
  std::vector<std::string> ClangArguments;
  /// The executables and shared libraries that the object ends up in. Empty
  /// where the link commands are not known.
  std::vector<std::string> LinkTargets;
  bool IsCuda = false;
  bool RelocatableDeviceCode = false;
  bool DeviceLinkTimeOptimization = false;
};

struct Build {
  std::vector<CompileJob> Jobs;
  /// Entries that PATH or --exclude left out, or that are in a language which
  /// kerf does not read. They open the programs that they may belong to.
  std::vector<CompileJob> LeftOut;
};

} // namespace kerf

#endif // KERF_LIB_BUILD_BUILD_H
