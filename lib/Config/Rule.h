// What the libraries know of the checks, which live above them.

#ifndef KERF_LIB_CONFIG_RULE_H
#define KERF_LIB_CONFIG_RULE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace kerf {

/// A whole number that tunes a check.
struct RuleOption {
  llvm::StringRef Name;
  unsigned Default = 0;
  unsigned Least = 0;
  unsigned Most = 0;
};

struct Rule {
  llvm::StringRef Name;
  llvm::StringRef Summary;
  /// Its page of the manual, in Markdown.
  llvm::StringRef Page;
  llvm::ArrayRef<RuleOption> Options;
};

/// What the user has asked of the checks.
struct CheckRequest {
  llvm::StringSet<> Enabled;
  /// Those that were named exactly, which alone may rewrite onto the runtime.
  llvm::StringSet<> Named;
  /// A macro under which a replaced scan stays selectable; may be empty.
  std::string Switch;
  /// What "CHECK.OPTION" is set to for a file, if it is. May be null.
  std::function<std::optional<unsigned>(llvm::StringRef Key,
                                        llvm::StringRef File)>
      OptionAt;
};

} // namespace kerf

#endif // KERF_LIB_CONFIG_RULE_H
