// Keeps an output option from replacing a file that it did not write, as when
// `--export-fixes main.cu` is taken for a flag and a source file.

#ifndef KERF_LIB_REPORT_OUTPUTFILE_H
#define KERF_LIB_REPORT_OUTPUTFILE_H

#include "lib/Basic/LLVM.h"

namespace kerf {

enum class OutputKind {
  Baseline,
  Fixes,
  Facts,
  Database,
  Record,
  Plot,
  Times,
  Profile
};

/// Marks each command of a database as one that `kerf db` translated.
constexpr llvm::StringLiteral DatabaseMark = "-D__KERF_DB";
/// Begins the facts of a shard.
constexpr llvm::StringLiteral FactsMagic = "kerf facts ";

/// Fails unless \p Path is free, holds that kind of output, or is an empty file
/// that is not named like a source file. An empty path asks for no output.
Error checkReplaceable(StringRef Path, OutputKind Kind);

} // namespace kerf

#endif // KERF_LIB_REPORT_OUTPUTFILE_H
