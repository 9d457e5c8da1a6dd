// Ends `kerf optimize`: writes or prints the patch that was confirmed, and
// reports.

#ifndef KERF_LIB_DRIVER_CONCLUSION_H
#define KERF_LIB_DRIVER_CONCLUSION_H

#include "lib/Edit/Project.h"

namespace kerf {

struct ConclusionOptions {
  enum class Format : uint8_t { Text, Json, Html };

  Format As = Format::Text;
  /// Write nothing. With text, the patch is the output and the report goes to
  /// the log.
  bool Diff = false;
  std::string IncludeFolder;
};

/// From the trials in \p Folder. An error means that no file was changed.
Error conclude(StringRef Folder, const Project &Tree,
               const ConclusionOptions &Options, raw_ostream &Out,
               raw_ostream &Log);

/// The same for a folder that was timed elsewhere. \p Root may be empty.
Error takeResults(StringRef Folder, StringRef Root,
                  const ConclusionOptions &Options, raw_ostream &Out,
                  raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_CONCLUSION_H
