#include "lib/Build/Architecture.h"
#include "clang/Basic/OffloadArch.h"

using namespace llvm;

namespace kerf {

std::string Architecture::name() const {
  return "sm_" + utostr(Number) +
         (Scope == Features::Chip     ? "a"
          : Scope == Features::Family ? "f"
                                      : "");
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
      if (Name == "a" || Name == "f")
        Arch.Scope = Name == "a" ? Architecture::Features::Chip
                                 : Architecture::Features::Family;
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
  return createStringError(
      "--arch: '" + Given +
      "' is not an architecture; write it like sm_80 or gfx90a");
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

std::vector<Architecture> allArchitectures(unsigned CudaMajor,
                                           unsigned CudaMinor) {
  // The releases that have each, as 1108 for 11.8.
  struct Lifetime {
    unsigned Number;
    unsigned First = 0;
    unsigned Last = ~0U;
  };
  static constexpr Lifetime Known[] = {{35},
                                       {37},
                                       {50},
                                       {52},
                                       {53},
                                       {60},
                                       {61},
                                       {62},
                                       {70},
                                       {72},
                                       {75},
                                       {80, 1100},
                                       {86, 1101},
                                       {87, 1104},
                                       {88, 1300},
                                       {89, 1108},
                                       {90, 1108},
                                       {100, 1208},
                                       {101, 1208, 1299},
                                       {103, 1209},
                                       {110, 1300},
                                       {120, 1208},
                                       {121, 1209}};
  const unsigned Release = (CudaMajor * 100) + CudaMinor;
  std::vector<Architecture> All;
  for (const auto &[Number, First, Last] : Known)
    if (Number >= oldestSupported(CudaMajor) && First <= Release &&
        Release <= Last)
      All.push_back({.Number = Number});
  return All;
}

Architecture nearestSupported(Architecture Wanted, unsigned CudaMajor) {
  auto IsKnown = [](Architecture Arch) {
    if (Arch.Scope == Architecture::Features::Family)
      Arch.Scope = Architecture::Features::Portable;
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
