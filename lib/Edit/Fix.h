// A fix is plain data: byte ranges of files, and what replaces them.

#ifndef KERF_LIB_EDIT_FIX_H
#define KERF_LIB_EDIT_FIX_H

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace kerf {

/// The bytes [Begin, End) of a file, which is named by its real path.
struct FileRange {
  std::string File;
  unsigned Begin = 0;
  unsigned End = 0;

  auto operator<=>(const FileRange &) const = default;
};

/// An edit at offset 0 of a file that does not exist creates that file.
struct Edit {
  FileRange Range;
  /// Each "\n" becomes the line end that the file uses.
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// Applies wholly or not at all.
struct Fix {
  /// What it does, in the imperative: "make 'width' a template argument".
  std::string Description;
  std::vector<Edit> Edits;
  /// What could not be proved. Each completes "this assumes that ...".
  std::vector<std::string> Assumptions;
  /// What the fix changes or leans on. Of two fixes that share a subject, the
  /// second waits until it has been proved again on the result of the first.
  std::vector<uint64_t> Subjects;
  /// The result includes the runtime's headers.
  bool NeedsRuntime = false;

  bool isSafe() const { return Assumptions.empty(); }
};

} // namespace kerf

#endif // KERF_LIB_EDIT_FIX_H
