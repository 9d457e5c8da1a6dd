// Keeps the summary of each job between runs, with all that its parse read.
//
// An entry is written whole or not at all, and carries a checksum. Whatever
// goes wrong with it only costs a parse, so nothing here reports an error.

#ifndef KERF_LIB_DRIVER_CACHE_H
#define KERF_LIB_DRIVER_CACHE_H

#include "lib/Build/Build.h"
#include "lib/Parse/Probes.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace kerf {

/// Differs between two builds of kerf whose summaries may differ.
llvm::StringRef summaryVersion();

class Cache {
public:
  /// With an empty \p Folder, nothing is ever found or kept.
  explicit Cache(std::string Folder) : Folder(std::move(Folder)) {}

  /// $KERF_CACHE_DIR, or else a folder in the user's cache.
  static std::string defaultFolder();

  std::optional<std::string> find(const CompileJob &Job);
  void keep(const CompileJob &Job, const Probes &Read,
            llvm::StringRef Result) const;
  /// Removes the least recently used entries, down to the limit of size.
  void prune() const;

private:
  std::string pathOf(const CompileJob &Job) const;
  bool stillHolds(llvm::StringRef Path, uint64_t Fingerprint);

  std::string Folder;
  /// Jobs share most of their headers.
  llvm::StringMap<uint64_t> Fingerprints;
  llvm::StringMap<bool> Existence;
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_CACHE_H
