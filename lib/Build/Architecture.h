// A CUDA file is read for one GPU architecture, however many it is built for.

#ifndef KERF_LIB_BUILD_ARCHITECTURE_H
#define KERF_LIB_BUILD_ARCHITECTURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace kerf {

struct Architecture {
  /// 90 for sm_90 and sm_90a.
  unsigned Number = 0;
  /// With the features of that chip alone, as in sm_90a.
  bool Specific = false;

  [[nodiscard]] std::string name() const;
  auto operator<=>(const Architecture &) const = default;
};

/// The newest one that \p Values name, as "sm_80" or within "arch=compute_80".
std::optional<Architecture>
newestArchitecture(llvm::ArrayRef<std::string> Values);

/// What nvcc of that version builds for when it is not told.
Architecture defaultArchitecture(unsigned CudaMajor);

/// The nearest to \p Wanted that both the toolkit and Clang know.
Architecture nearestSupported(Architecture Wanted, unsigned CudaMajor);

} // namespace kerf

#endif // KERF_LIB_BUILD_ARCHITECTURE_H
