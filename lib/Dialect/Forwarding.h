// A project's own functions that launch what they are given, found by their
// bodies.
//
//   template <class F> void each(const char *name, int n, F f) {
//     Kokkos::parallel_for(name, n, KOKKOS_LAMBDA(int i) { f(i); });
//   }
//   each("scale", n, lambda);   // a launch of lambda, labelled "scale"

#ifndef KERF_LIB_DIALECT_FORWARDING_H
#define KERF_LIB_DIALECT_FORWARDING_H

#include "lib/Dialect/Dialect.h"

namespace kerf {

struct ForwardedLaunch {
  /// The argument that is launched: a functor, or a kernel.
  const clang::Expr *Work = nullptr;
  /// The one that names the launch; may be null.
  const clang::Expr *Label = nullptr;
  /// A wrapper on the way has a static variable, so each of its instances has
  /// its own.
  bool KeepsState = false;
};

std::optional<ForwardedLaunch> forwardedLaunchOf(const clang::CallExpr &Call);

/// Whether a parameter of a template takes any functor that its caller likes.
bool takesFunctor(const clang::ParmVarDecl &P);

/// \p Functor, without the wrappers by which the runtime makes a version of it.
clang::QualType withoutVersions(clang::QualType Functor);

/// The call operator that a wrapper's kernel is there to run; null for a kernel
/// in its own right.
const clang::FunctionDecl *workOf(const clang::FunctionDecl &Kernel);

} // namespace kerf

#endif // KERF_LIB_DIALECT_FORWARDING_H
