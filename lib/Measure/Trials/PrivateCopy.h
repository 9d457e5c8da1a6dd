// The copy of the project in which users' commands run. Every build and every
// run takes place at one path, since build tools and programs remember where
// they were made. A build is kept as the files in which it differs from the
// original's:
//
//   FOLDER/tree/home/me/sim/...     where the commands run
//   FOLDER/builds/0/home/me/sim/... all files, after the original's build
//   FOLDER/builds/1/home/me/sim/... those that the first trial changed

#ifndef KERF_LIB_MEASURE_TRIALS_PRIVATECOPY_H
#define KERF_LIB_MEASURE_TRIALS_PRIVATECOPY_H

#include "lib/Measure/Script.h"
#include "lib/Measure/Trials/Plan.h"
#include <filesystem>

namespace kerf::trials {

/// Files are named by their real paths in the project.
class PrivateCopy {
public:
  /// \p Task tells the trees of one job array apart; it may be empty.
  PrivateCopy(const Plan &What, StringRef Folder, StringRef Task = "");
  PrivateCopy(const PrivateCopy &) = delete;
  PrivateCopy &operator=(const PrivateCopy &) = delete;
  /// Removes the tree.
  ~PrivateCopy();

  /// Makes the tree of the project as it is now.
  Error copyProject();
  /// Keeps the tree as the build of \p Trial.
  Error keep(unsigned Trial);
  /// Makes the tree what it was as that was kept.
  Error restore(unsigned Trial);
  /// The files that are new or changed since then, or since it was copied.
  Expected<std::vector<std::string>> changedFiles() const;

  std::string pathOf(StringRef File) const { return Tree + File.str(); }
  /// Makes the file newer than all that was built from it.
  void touch(StringRef File) const;
  /// \p Script, to run at the root of the copy. Where it names the project, it
  /// gets the copy.
  ShellCommand command(StringRef Script) const;

  struct Entry {
    std::filesystem::file_type Type = {};
    uintmax_t Bytes = 0;
    std::filesystem::file_time_type Time;
    /// Of a symbolic link.
    std::string Target;

    bool operator==(const Entry &) const = default;
  };
  using Listing = std::map<std::string, Entry>;

private:
  std::string buildOf(unsigned Trial) const;
  Expected<Listing> list(StringRef Below) const;
  Error relocateCMakeCache(const std::string &File) const;
  void linkNeighbours() const;

  const Plan &What;
  std::string Folder;
  std::string Tree;
  /// The tree, as it was last copied or restored.
  Listing Laid;
};

/// Hashes the sources, headers and build files of the project, and the data
/// that the run names.
Expected<InputHashes> hashSources(const Request &Asked);

} // namespace kerf::trials

#endif // KERF_LIB_MEASURE_TRIALS_PRIVATECOPY_H
