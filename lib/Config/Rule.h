// What the libraries know of the checks, which live above them.

#ifndef KERF_LIB_CONFIG_RULE_H
#define KERF_LIB_CONFIG_RULE_H

#include "lib/Basic/LLVM.h"
#include <functional>

namespace kerf {

/// A whole number that tunes a check.
/// The one rule that `kerf check` never runs.
inline constexpr llvm::StringLiteral PortDifference = "kerf-port-difference";

struct RuleOption {
  StringRef Name;
  unsigned Default = 0;
  unsigned Least = 0;
  unsigned Most = 0;
};

struct Rule {
  /// What a check must have seen, where a build has several work units.
  enum Scope : uint8_t {
    /// One use of the code is enough for a finding.
    AnyUse,
    /// A finding says what holds in every use of the code.
    AllUses,
    /// As AnyUse, but a check that was named needs the build in one unit.
    WholeBuildToFix,
  };

  StringRef Name;
  StringRef Summary;
  /// Its page of the manual, in Markdown.
  StringRef Page;
  ArrayRef<RuleOption> Options;
  Scope Needs = AnyUse;
};

/// What the user has asked of the checks.
struct CheckRequest {
  StringSet<> Enabled;
  /// Those that were named exactly, which alone may rewrite onto the runtime.
  StringSet<> Named;
  /// A macro under which a replaced scan stays selectable; may be empty.
  std::string Switch;
  /// What "CHECK.OPTION" is set to for a file, if it is. May be null.
  std::function<std::optional<unsigned>(StringRef Key, StringRef File)>
      OptionAt;
  /// The parts of the model and the analyses to print.
  std::vector<std::string> Dump;
  /// There is a profile to lay over them.
  bool ListsKernels = false;
  /// Timed runs will choose among ways to launch them.
  bool Tunes = false;
  /// Their compiled code will be looked at.
  bool HasEvidence = false;
};

} // namespace kerf

#endif // KERF_LIB_CONFIG_RULE_H
