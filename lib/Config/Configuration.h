// What holds for each file: the nearest .kerf.yaml above it, and over that the
// command line.

#ifndef KERF_LIB_CONFIG_CONFIGURATION_H
#define KERF_LIB_CONFIG_CONFIGURATION_H

#include "lib/Build/LoadBuild.h"
#include "lib/Config/ConfigFile.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/StringSaver.h"
#include <deque>

namespace kerf {

/// Globs for the files and folders below one folder.
struct PathGlobs {
  std::string Folder;
  std::vector<llvm::GlobPattern> Globs;

  bool matches(llvm::StringRef File) const;
};

struct Settings {
  /// The globs that Enabled comes from, before the command line's.
  std::string Checks = "*";
  llvm::StringSet<> Enabled;
  bool Advice = false;
  std::vector<PathGlobs> Excludes;
  /// Nothing for the default.
  std::optional<PathGlobs> ThirdParty;
  FileSettings ForBuild;
  OptionValues Options;

  bool excludes(llvm::StringRef File) const;
  bool isThirdParty(llvm::StringRef File, llvm::StringRef Root) const;
};

struct Overrides {
  /// Stands in for every .kerf.yaml; may be empty.
  std::string File;
  std::string Checks;
  /// The checks whose advice is shown in any file.
  llvm::StringSet<> Advised;
  OptionValues Options;
};

class Configuration {
public:
  /// A file with no .kerf.yaml above it goes by that of the folder \p Home.
  Configuration(llvm::ArrayRef<Rule> Rules, Overrides Given,
                llvm::StringRef Home);

  /// Reads what it has not read yet. \p File is absolute.
  llvm::Expected<const Settings &> load(llvm::StringRef File);
  /// For a file that was loaded; any other gets the defaults if loading fails.
  const Settings &at(llvm::StringRef File);
  bool showsAdvice(llvm::StringRef Check, llvm::StringRef File);
  llvm::Expected<FileSettings> settingsForBuild(llvm::StringRef File);

  llvm::ArrayRef<Rule> rules() const { return Rules; }
  const Overrides &overrides() const { return Given; }

private:
  llvm::Expected<const Settings *> ofFolder(llvm::StringRef Folder);
  llvm::Expected<const Settings *> read(llvm::StringRef Path,
                                        const Settings &Above);
  const Settings *keep(Settings Made);

  llvm::ArrayRef<Rule> Rules;
  Overrides Given;
  std::string Home;
  /// Holds the text of the globs.
  llvm::BumpPtrAllocator Memory;
  std::deque<Settings> Kept;
  const Settings *Defaults;
  llvm::StringMap<const Settings *> Folders;
};

} // namespace kerf

#endif // KERF_LIB_CONFIG_CONFIGURATION_H
