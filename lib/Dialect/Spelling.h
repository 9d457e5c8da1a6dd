// Small questions about declarations and calls that several dialects ask.

#ifndef KERF_LIB_DIALECT_SPELLING_H
#define KERF_LIB_DIALECT_SPELLING_H

#include "lib/Dialect/Dialect.h"

namespace kerf {

/// Empty for null, and for what has no plain identifier.
StringRef nameOf(const clang::NamedDecl *D);
StringRef classNameOf(clang::QualType Type);
/// The definition of the class, or of that of an array's elements; may be null.
const clang::CXXRecordDecl *definedClassOf(clang::QualType Type);
/// Empty in the global namespace.
StringRef outermostNamespace(const clang::Decl &D);

inline bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

/// \p E without added qualifiers and conversions to a base class.
const clang::Expr *withoutAdjustments(const clang::Expr *E);
/// The expression that makes the object: \p E without temporaries and copies.
const clang::Expr *makerOf(const clang::Expr *E);

/// The type arguments of a class template's specialisation, packs flattened.
SmallVector<clang::QualType> typeArgumentsOf(clang::QualType Type);

/// The typedef \p Name of the class or of a base; null if there is none.
clang::QualType memberTypeOf(clang::QualType Class, StringRef Name);

/// The value of an integer constant expression.
std::optional<int64_t> constantOf(const clang::Expr &E, const LibraryCall &In);

/// The arguments of \p Call that are not among \p Taken.
ExprList argumentsBut(const LibraryCall &Call,
                      ArrayRef<const clang::Expr *> Taken);

/// The value at \p Position is that of a lane as far below as the next says.
std::optional<Meaning> shuffleUp(const LibraryCall &Call, unsigned Position);

/// The call operators of a functor, its bases' if it has none. For a template,
/// these are the specialisations that the file uses.
FunctionList callOperatorsOf(clang::QualType Functor);

/// Whether the type is a lambda's or a functor's of the user's.
bool isUsersFunctor(clang::QualType Type);

/// Runs those of \p Arguments that are the user's functors as one kernel;
/// nothing if there is none.
std::optional<Dispatch>
launchOfFunctors(ArrayRef<const clang::Expr *> Arguments);

/// The Axes of a body whose first index runs fastest.
inline SmallVector<uint8_t, 4> fromFastest() { return {0, 1, 2, 2, 2, 2}; }

bool isLabel(clang::QualType Type);
/// The text of a label that is a plain string literal; else empty.
StringRef literalOf(const clang::Expr *Label);

/// The element that a handle's call operator yields for its indices.
Primitive elementOf(const LibraryCall &Call, Indexing Order);

/// From the one or two integers among \p Arguments.
IndexRange rangeFrom(ArrayRef<const clang::Expr *> Arguments);

/// \p Name, or if that is of HIP's runtime, the name that CUDA has for it.
StringRef cudaNameOf(StringRef Name, const clang::ASTContext &Context);

/// Which function of <cmath> has this name, in any precision.
Math mathNamed(StringRef Name);

/// An atomic operation on what the argument at \p Address points to.
std::optional<Meaning> atomicOn(const LibraryCall &Call, unsigned Address);

} // namespace kerf

#endif // KERF_LIB_DIALECT_SPELLING_H
