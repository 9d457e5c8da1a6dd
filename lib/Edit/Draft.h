// The files as they would be after the edits so far. A draft is a value and
// lives in memory, so an edit can be tried and thrown away.

#ifndef KERF_LIB_EDIT_DRAFT_H
#define KERF_LIB_EDIT_DRAFT_H

#include "lib/Edit/Fix.h"
#include "clang/Tooling/Core/Replacement.h"
#include <memory>

namespace kerf {

struct ChangedFile {
  /// What was on disk; nothing for a new file.
  std::optional<StringRef> Before;
  std::string After;
  /// From Before to After.
  clang::tooling::Replacements Changes;
};

/// Files are named by real path.
class Draft {
public:
  using ChangedFiles = std::map<std::string, ChangedFile, std::less<>>;

  /// Empty if there is no such file, and always followed by a null byte. The
  /// disk is read once, on first use.
  StringRef textOf(StringRef Path) const;
  bool exists(StringRef Path) const;
  const ChangedFiles &changedFiles() const { return Changed; }

  /// This draft with all of \p Edits applied and formatted.
  Expected<Draft> with(ArrayRef<Edit> Edits) const;

  /// Makes just these \p Changes to a file that has none yet.
  Error apply(const std::string &Path,
              const clang::tooling::Replacements &Changes);
  /// Gives the file another text, which need not come from edits.
  void replace(const std::string &Path, std::string Text);
  /// Stands in for a file that the disk lacks.
  void supply(StringRef Path, StringRef Text);

  /// Where \p Range stands in the file on disk, widened over whatever replaced
  /// text it touches. Ranges of different drafts are compared this way.
  FileRange originOf(const FileRange &Range) const;
  /// The empty range in this draft at which \p Origin now begins.
  FileRange placeOf(const FileRange &Origin) const;

private:
  using Buffers = StringMap<std::unique_ptr<MemoryBuffer>>;

  std::optional<StringRef> onDisk(StringRef Path) const;

  /// Shared with the drafts made from this one, so all agree on the disk.
  std::shared_ptr<Buffers> Disk = std::make_shared<Buffers>();
  ChangedFiles Changed;
};

/// A copy of the file, which later writes do not show through; null if the
/// file cannot be read.
std::unique_ptr<MemoryBuffer> snapshot(StringRef Path);

} // namespace kerf

#endif // KERF_LIB_EDIT_DRAFT_H
