// Knows a kernel of the source again in a profile, also after a rewrite has
// changed its signature. All instances of a template go by one name:
//
//   void sim::smooth<float, 7>(float const*, int)   is   sim::smooth

#ifndef KERF_LIB_MEASURE_PROFILE_KERNELNAMES_H
#define KERF_LIB_MEASURE_PROFILE_KERNELNAMES_H

#include "lib/Measure/Json.h"

namespace kerf {

struct KernelName {
  enum class Form : uint8_t { Function, Functor, Lambda };

  Form Is = Form::Function;
  /// With its namespaces. For a lambda, the function around it.
  std::string Name;
  /// The literal labels of its launches.
  std::set<std::string> Labels;
  /// For a wrapper's kernel, the names of those that it runs.
  std::set<std::string> Runs;

  auto operator<=>(const KernelName &) const = default;
};

inline ArrayRef<llvm::StringLiteral> namesOf(KernelName::Form) {
  static constexpr llvm::StringLiteral Names[] = {"function", "functor",
                                                  "lambda"};
  return Names;
}

void describe(KernelName &Of, auto Field) {
  Field("form", Of.Is);
  Field("name", Of.Name);
  Field("labels", Of.Labels);
  Field("runs", Of.Runs);
}

/// Demangles the name of a function or a type. A label stays as it is.
std::string readableName(StringRef Recorded);

/// Without the return type, template arguments and parameters of a function.
std::string withoutSignature(StringRef Profiled);

/// The label or the name of the one of \p Known that a profile means; nothing
/// if it means none.
std::optional<std::string> matchKernel(StringRef Profiled,
                                       ArrayRef<KernelName> Known);

/// Whether a library launches it by itself, to make, fill, copy or end an
/// array.
bool isArrayUpkeep(StringRef Profiled);

/// Names that familyOf gives.
using Families = std::set<std::string>;

/// The same, but any other kernel goes by its own name.
std::string familyOf(StringRef Profiled, ArrayRef<KernelName> Known);

} // namespace kerf

#endif // KERF_LIB_MEASURE_PROFILE_KERNELNAMES_H
