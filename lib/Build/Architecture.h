// A CUDA file is read for one GPU architecture, however many it is built for.

#ifndef KERF_LIB_BUILD_ARCHITECTURE_H
#define KERF_LIB_BUILD_ARCHITECTURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <set>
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

/// Those that \p Values name, as "sm_80" or within "arch=compute_80".
std::set<Architecture> architecturesIn(llvm::ArrayRef<std::string> Values);
std::optional<Architecture>
newestArchitecture(llvm::ArrayRef<std::string> Values);

/// The value of --arch.
llvm::Expected<Architecture> parseArchitecture(const std::string &Given);

/// What nvcc of that version builds for when it is not told.
Architecture defaultArchitecture(unsigned CudaMajor);

/// The nearest to \p Wanted that both the toolkit and Clang know.
Architecture nearestSupported(Architecture Wanted, unsigned CudaMajor);

} // namespace kerf

#endif // KERF_LIB_BUILD_ARCHITECTURE_H
