// Finds the text of whole statements, to remove them or to put one before.

#ifndef KERF_PASSES_REWRITES_STATEMENTS_H
#define KERF_PASSES_REWRITES_STATEMENTS_H

#include "passes/rewrites/Workspace.h"

namespace kerf {

/// The statement in braces, or the global declaration, that evaluates \p N each
/// time that it runs. Empty if there is none.
Span statementAround(const Workspace &W, const Node &N);

/// The same, provided that it does nothing but \p Effect and, at most, tests
/// whether that has failed.
Span statementThatIs(const Workspace &W, const Node &Effect);

} // namespace kerf

#endif // KERF_PASSES_REWRITES_STATEMENTS_H
