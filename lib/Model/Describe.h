// What a summary says of declarations: variables, records and prototypes.

#ifndef KERF_LIB_MODEL_DESCRIBE_H
#define KERF_LIB_MODEL_DESCRIBE_H

#include "lib/Model/SourceMap.h"
#include "lib/Model/Symbols.h"

namespace kerf {

/// 0 where it is not known.
uint64_t bytesOf(clang::QualType Type, const clang::ASTContext &Context);
/// Whether \p S draws on a value that Clang knows and nvcc does not.
bool usesRunTimeBuiltin(const clang::Stmt &S, unsigned Depth = 0);

Variable describeVariable(const clang::VarDecl &V, Symbols &Names,
                          SourceMap &Places);
Record describeRecord(const clang::RecordDecl &Class, Symbols &Names,
                      SourceMap &Places);
/// One for each declaration of \p F in this job, or of its template.
std::vector<Declaration> describeDeclarations(const clang::FunctionDecl &F,
                                              Symbols &Names,
                                              SourceMap &Places);
/// All but its variables and nodes.
/// A kernel goes by its functor's name, and a lambda by its function's.
std::string displayNameOf(const clang::FunctionDecl &F);
Function describeFunction(const clang::FunctionDecl &F, Symbols &Names,
                          SourceMap &Places);

AttributeText describeAttribute(const clang::Attr &Attribute,
                                SourceMap &Places);

} // namespace kerf

#endif // KERF_LIB_MODEL_DESCRIBE_H
