// What makes a fix unsafe although its proof holds for all that kerf has seen:
// an open world, a branch that no parse took, and code that could not be read.

#ifndef KERF_LIB_REFACTOR_ASSUMPTIONS_H
#define KERF_LIB_REFACTOR_ASSUMPTIONS_H

#include "lib/Refactor/FixBuilder.h"
#include "lib/Report/Finding.h"

namespace kerf {

/// The fix changes \p V, or needs every use of it to have been seen.
void requireAllUsesSeen(const Variable &V, FixBuilder &Out);
/// The fix changes the signature of \p F, or needs all its calls.
void requireAllCallsSeen(const Function &F, FixBuilder &Out);
/// The fix changes the size and the initialisers of the class of \p Field.
void requireClassUsesSeen(const Variable &Field, FixBuilder &Out);
/// The fix relies on \p Name, wherever \p IsInScope holds.
void requireNoUnseenUse(StringRef Name, function_ref<bool(Span)> IsInScope,
                        FixBuilder &Out);
/// The fix relies on what the macros in \p Text expand to.
void requireMacrosSeen(Span Text, FixBuilder &Out);
/// The fix relies on all that \p Code and the functions that it has \p Reached
/// do: no branch there that no parse took, and no other definition of a macro
/// there, may have a token for which \p Matters holds.
void requireCodeSeen(Span Code, ArrayRef<const Function *> Reached,
                     function_ref<bool(const RawToken &)> Matters,
                     FixBuilder &Out);

/// The fix relies on ValueFlow to tell the buffers in \p F apart.
void requireClosedProgram(const Function &F, FixBuilder &Out);

/// The fix relies on \p Call, which may be a launch wrapper's, to be what it
/// seems.
void assumePlainLaunch(const Node &Call, FixBuilder &Out);

/// \p Command, with --unsafe-fixes if unseen code might use \p Name or the
/// signature of \p Kernel, which the rewrite changes.
std::vector<std::string> withAssumptions(const Workspace &W,
                                         const Function &Kernel, StringRef Name,
                                         std::vector<std::string> Command);

/// Adds to each fix what the unseen branches of the whole build make it assume.
void allowForOtherUnits(const Program &Outline, SourceText::Reader TextOf,
                        MutableArrayRef<Finding> Findings);

/// Whether some job reads both files.
bool areReadTogether(const Program &P, FileId One, FileId Other);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_ASSUMPTIONS_H
