#include "lib/Build/Architecture.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;

namespace kerf {

std::string Architecture::name() const {
  return "sm_" + utostr(Number) + (Specific ? "a" : "");
}

std::optional<Architecture> newestArchitecture(ArrayRef<std::string> Values) {
  std::optional<Architecture> Newest;
  for (StringRef Value : Values) {
    SmallVector<StringRef> Names;
    SplitString(Value, Names, "=,[]\"' ");
    for (StringRef Name : Names) {
      Architecture Arch;
      if ((!Name.consume_front("sm_") && !Name.consume_front("compute_") &&
           !Name.consume_front("lto_")) ||
          Name.consumeInteger(10, Arch.Number))
        continue;
      Arch.Specific = Name == "a";
      Newest = std::max(Newest, std::optional(Arch));
    }
  }
  return Newest;
}

static unsigned oldestSupported(unsigned CudaMajor) {
  if (CudaMajor >= 13)
    return 75;
  if (CudaMajor == 12)
    return 50;
  return CudaMajor == 11 ? 35 : 30;
}

Architecture defaultArchitecture(unsigned CudaMajor) {
  return {.Number = std::max(52U, oldestSupported(CudaMajor))};
}

Architecture nearestSupported(Architecture Wanted, unsigned CudaMajor) {
  auto IsKnown = [](Architecture Arch) {
    return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Arch.name()));
  };
  unsigned Oldest = oldestSupported(CudaMajor);
  if (Wanted.Number >= Oldest && IsKnown(Wanted))
    return Wanted;
  constexpr unsigned AboveAll = 999;
  Architecture Nearest{.Number = std::clamp(Wanted.Number, Oldest, AboveAll)};
  while (!IsKnown(Nearest))
    --Nearest.Number;
  return Nearest;
}

} // namespace kerf
