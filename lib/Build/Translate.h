// Restates a compiler's command for Clang's driver, so that Clang sees the
// headers and macros that the real compiler sees.

#ifndef KERF_LIB_BUILD_TRANSLATE_H
#define KERF_LIB_BUILD_TRANSLATE_H

#include "lib/Build/Architecture.h"
#include "lib/Build/Build.h"
#include "lib/Build/LoadBuild.h"
#include "lib/Build/Toolchain.h"

namespace kerf {

class Translator {
public:
  static Expected<Translator> create(const BuildOptions &Options,
                                     raw_ostream &Notes);

  /// Fills in what \p Job says of Clang. Its file is in the language \p Lang.
  Error translate(const Invocation &Call, Language Lang, CompileJob &Job);

private:
  Translator(const BuildOptions &Options, std::string ResourceFolder,
             raw_ostream &Notes);

  void addCuda(const Invocation &Call, const CudaToolkit &Toolkit,
               std::vector<std::string> &Arguments);
  void addHip(const Invocation &Call, CompileJob &Job);
  Architecture chooseArchitecture(const Invocation &Call,
                                  const CudaToolkit &Toolkit);
  DeviceCompiler deviceCompiler(const Invocation &Call,
                                const CudaToolkit &Toolkit,
                                StringRef Directory);
  bool isLibraryFolder(StringRef Folder);
  void noteOnce(const Twine &Note);

  Toolchain Tools;
  std::string ResourceFolder;
  /// The value of --arch, which is for one maker's cards.
  std::optional<Architecture> Chosen;
  std::string ChosenForHip;
  StringMap<bool> LibraryFolders;
  raw_ostream &Notes;
  StringSet<> Noted;
};

/// The first is \p Chosen, the value of --arch, or else the newest.
std::vector<DevicePass> devicePassesOf(const Invocation &Call,
                                       const CudaToolkit &Toolkit,
                                       std::optional<Architecture> Chosen);

} // namespace kerf

#endif // KERF_LIB_BUILD_TRANSLATE_H
