// Runs Clang on one job, and hands each side's AST to a callback.

#ifndef KERF_LIB_PARSE_PARSE_H
#define KERF_LIB_PARSE_PARSE_H

#include "lib/Build/Build.h"
#include "lib/Parse/Probes.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class Preprocessor;
class SourceRange;
} // namespace clang

namespace kerf {

/// Contents that stand in for files on disk, by real path. A file need not
/// exist, and its contents are seen through every symbolic link to it.
using Overlay = std::map<std::string, std::string>;

enum class Side { Host, Device };

struct ParsedSide {
  clang::ASTContext &Context;
  clang::Preprocessor &Preprocessor;
  Side Which;
  /// The conditional branches outside system headers that this side skipped.
  const std::vector<clang::SourceRange> &Skipped;
  /// The name of each macro expansion outside system headers, as the range
  /// from the name at its use (begin) to the name in its definition (end).
  const std::vector<clang::SourceRange> &MacroUses;
  /// The functions, and other declarations outside any function, whose AST may
  /// be incomplete because of an error. A template stands for its instances.
  const std::vector<const clang::Decl *> &Damaged;
};

struct ParseProblem {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  std::string Message;
  /// The function that the error was kept to, if any.
  std::string Function;
  /// The file cannot count as analysed: a header is missing, or a device
  /// function's body could not be read at all.
  bool Fatal = false;

  bool operator==(const ParseProblem &) const = default;
};

/// Calls \p Visit for the device side of a CUDA file, and then for the host
/// side if that can differ; for any other file, for the host side alone.
std::vector<ParseProblem>
parseJob(const CompileJob &Job, const Overlay &Files,
         llvm::function_ref<void(const ParsedSide &)> Visit,
         Probes *Read = nullptr);

} // namespace kerf

#endif // KERF_LIB_PARSE_PARSE_H
