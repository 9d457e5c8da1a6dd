// How libraries hold arrays, and what in kerf's runtime stands for each.

#ifndef KERF_LIB_DIALECT_STORAGE_H
#define KERF_LIB_DIALECT_STORAGE_H

#include "lib/Dialect/Contracts.h"
#include "clang/AST/DeclCXX.h"

namespace kerf {

struct Container {
  enum Form : uint8_t {
    None,
    /// Its template's first argument is the element.
    Vector,
    /// The same, with a length for the second.
    Array,
    /// The first argument is `Element[]`.
    UniqueArray,
    /// The first argument is the element or `Element[]`, and the second the
    /// user's deleter.
    UniqueStorage,
    /// Its one argument is the element, and it owns nothing.
    Span,
    /// The first argument is `Element *`, with more for each further rank.
    View,
    /// Points into one of the others.
    Iterator,
    /// Points to an element that the host cannot touch.
    DeviceIterator,
    /// Stands for such an element.
    DeviceReference,
  };

  Form Kind = None;
  clang::QualType Element;
  /// Of a View.
  unsigned Rank = 0;
  /// The runtime's template, and its header if that is not aosoa.hpp.
  StringRef Replacement;
  StringRef Header;
  /// Its allocator or its traits do what the runtime's template would not.
  bool IsSpecial = false;
  /// The deleter's parameter.
  const clang::ParmVarDecl *Freed = nullptr;

  bool isStorage() const { return Kind >= Vector && Kind <= View; }
};

Container containerOf(clang::QualType Type);

/// Whether \p D is a part of kerf's runtime.
bool isRuntimeDecl(const clang::Decl &D);
/// Neither a library's nor the runtime's.
bool isUsersDecl(const clang::Decl &D);

} // namespace kerf

#endif // KERF_LIB_DIALECT_STORAGE_H
