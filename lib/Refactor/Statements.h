// Finds the text of whole statements, to remove them or to put one before.

#ifndef KERF_LIB_REFACTOR_STATEMENTS_H
#define KERF_LIB_REFACTOR_STATEMENTS_H

#include "lib/Refactor/FixBuilder.h"

namespace kerf {

/// The statement in braces, or the global declaration, that evaluates \p N each
/// time that it runs. Empty if there is none.
Span statementAround(const Workspace &W, const Node &N);

/// The same, also if it evaluates \p N only at times, or many times.
Span statementHolding(const Workspace &W, const Node &N);
/// The block in which that statement stands.
const Node &bracesAround(const Workspace &W, const Node &N);

/// As statementAround, provided that it does nothing but \p Effect and, at
/// most, tests whether that has failed.
Span statementThatIs(const Workspace &W, const Node &Effect);

/// A whole statement, with its semicolon and its `#pragma unroll`.
struct StatementSite {
  Span Text;
  /// If it is the body of another, or follows a label, the text of what it
  /// belongs to.
  Span Owner;

  explicit operator bool() const { return static_cast<bool>(Text); }
};

/// Empty where no other statement can be put beside \p Statement.
StatementSite siteOf(const Workspace &W, const Node &Statement);

/// Puts lines before and after it, and braces around them all where those are
/// needed.
void surround(StatementSite Site, ArrayRef<std::string> Before,
              ArrayRef<std::string> After, FixBuilder &Out);

/// Removes the variables of \p In that lose their last use with \p Gone, unless
/// \p Added names them. Those that cannot go, or all with \p OnlyMarks, are
/// marked as unused.
void dropUnusedVariables(const Function &In, std::vector<Span> Gone,
                         StringRef Added, bool OnlyMarks, FixBuilder &Out);

/// Whether evaluating \p N changes nothing but the variables of its callees.
bool isHarmless(const Workspace &W, const Node &N, unsigned Depth = 0);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_STATEMENTS_H
