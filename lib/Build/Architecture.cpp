#include "lib/Build/Architecture.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;

namespace kerf {

std::string Architecture::name() const {
  return "sm_" + utostr(Number) + (Specific ? "a" : "");
}

std::set<Architecture> architecturesIn(ArrayRef<std::string> Values) {
  std::set<Architecture> Named;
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
      Named.insert(Arch);
    }
  }
  return Named;
}

std::optional<Architecture> newestArchitecture(ArrayRef<std::string> Values) {
  const std::set<Architecture> Named = architecturesIn(Values);
  return Named.empty() ? std::nullopt : std::optional(*Named.rbegin());
}

Expected<Architecture> parseArchitecture(const std::string &Given) {
  if (const std::optional<Architecture> Named = newestArchitecture(Given))
    return *Named;
  return createStringError("--arch: '" + Given +
                           "' is not an architecture; write it like sm_80");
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
