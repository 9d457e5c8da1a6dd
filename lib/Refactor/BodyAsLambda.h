// Moves the body of a kernel into a local lambda, which the kernel can then
// call in several places. It captures by reference and is no template, so there
// is still one of each parameter, static and __shared__ variable.

#ifndef KERF_LIB_REFACTOR_BODYASLAMBDA_H
#define KERF_LIB_REFACTOR_BODYASLAMBDA_H

#include "lib/Jobs/KernelSite.h"
#include "lib/Refactor/Workspace.h"

namespace kerf {

class LambdaMaker {
public:
  explicit LambdaMaker(const Workspace &W);

  /// Nothing if the text would then mean something else, in any configuration.
  std::optional<BodyAsLambda> wrap(const Function &Kernel,
                                   StringRef Parameters = "") const;

  /// Whether no configuration makes a plain function of it, which would have no
  /// blockDim.
  bool isOnlyCuda(const Function &Kernel) const;

private:
  const Workspace &W;
  /// The words that give the name of the function around them, and the macros
  /// that lead to one.
  StringSet<> OwnNames = {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__",
                          "__builtin_FUNCTION", "source_location"};
  bool RedefinesMark = false;
};

} // namespace kerf

#endif // KERF_LIB_REFACTOR_BODYASLAMBDA_H
