// What a summary says of declarations: variables, records and prototypes.

#ifndef KERF_LIB_MODEL_DESCRIBE_H
#define KERF_LIB_MODEL_DESCRIBE_H

#include "lib/Model/Symbols.h"

namespace kerf {

Variable describeVariable(const clang::VarDecl &V, Symbols &Names,
                          SourceMap &Places);
Record describeRecord(const clang::RecordDecl &Class, Symbols &Names,
                      SourceMap &Places);
/// One for each declaration of \p F in this job, or of its template.
std::vector<Declaration> describeDeclarations(const clang::FunctionDecl &F,
                                              Symbols &Names,
                                              SourceMap &Places);
/// All but its variables and nodes.
Function describeFunction(const clang::FunctionDecl &F, Symbols &Names,
                          SourceMap &Places);

} // namespace kerf

#endif // KERF_LIB_MODEL_DESCRIBE_H
