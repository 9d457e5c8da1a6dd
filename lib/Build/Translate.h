// Restates a compiler's command for Clang's driver, so that Clang sees the
// headers and macros that the real compiler sees.

#ifndef KERF_LIB_BUILD_TRANSLATE_H
#define KERF_LIB_BUILD_TRANSLATE_H

#include "lib/Build/Architecture.h"
#include "lib/Build/Build.h"
#include "lib/Build/LoadBuild.h"
#include "lib/Build/Toolchain.h"
#include "llvm/ADT/StringSet.h"

namespace kerf {

class Translator {
public:
  static llvm::Expected<Translator> create(const BuildOptions &Options,
                                           llvm::raw_ostream &Notes);

  /// Fills in what \p Job says of Clang. Its file is in the language \p Lang.
  llvm::Error translate(const Invocation &Call, Language Lang, CompileJob &Job);

private:
  Translator(const BuildOptions &Options, std::string ResourceFolder,
             llvm::raw_ostream &Notes);

  void addCuda(const Invocation &Call, const CudaToolkit &Toolkit,
               std::vector<std::string> &Arguments);
  Architecture chooseArchitecture(const Invocation &Call,
                                  const CudaToolkit &Toolkit);
  DeviceCompiler deviceCompiler(const Invocation &Call,
                                const CudaToolkit &Toolkit,
                                llvm::StringRef Directory);
  bool isLibraryFolder(llvm::StringRef Folder);
  void noteOnce(const llvm::Twine &Note);

  Toolchain Tools;
  std::string ResourceFolder;
  std::optional<Architecture> Chosen;
  llvm::StringMap<bool> LibraryFolders;
  llvm::raw_ostream &Notes;
  llvm::StringSet<> Noted;
};

} // namespace kerf

#endif // KERF_LIB_BUILD_TRANSLATE_H
