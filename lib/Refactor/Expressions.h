// Spells expressions and names for the code that a fix writes.

#ifndef KERF_LIB_REFACTOR_EXPRESSIONS_H
#define KERF_LIB_REFACTOR_EXPRESSIONS_H

#include "lib/Refactor/FixBuilder.h"

namespace kerf {

/// The text of \p Value, in parentheses unless it binds as tightly as a name.
std::string operandText(const Workspace &W, const Node &Value);

/// \p Wanted, with a number added if the file of \p Near has that name already.
std::string localName(const Workspace &W, Span Near, const Twine &Wanted);

/// The type of a number as the declaration of its variable, or of its array,
/// names it: "float", or an alias such as "Real". Empty if no name in reach
/// does.
StringRef spelledTypeOf(const Workspace &W, const Node &Value);

/// That \p Value, a float, is one in the builds that no command names, too.
Verdict staysFloat(const Workspace &W, const Node &Value);

/// Whether only CUDA's device compiler reads the body of \p F, so that it can
/// have that compiler's pragmas and intrinsics.
bool isOnlyDeviceCode(const Workspace &W, const Function &F);

/// Whether the build of \p In approximates the division and the functions of
/// floats.
bool usesFastMath(const Workspace &W, Kernel In);

} // namespace kerf

#endif // KERF_LIB_REFACTOR_EXPRESSIONS_H
