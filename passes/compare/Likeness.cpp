#include "passes/compare/Likeness.h"

namespace kerf::compare {

std::string keyOf(StringRef Name) {
  constexpr StringRef Fillers[] = {
      "kernel", "kern",   "functor", "impl",   "launch", "gpu", "cpu",
      "device", "dev",    "host",    "serial", "cuda",   "hip", "kokkos",
      "raja",   "alpaka", "omp",     "d",      "h",      "k",   "m"};
  const std::string Parted =
      llvm::convertToSnakeFromCamelCase(Name.substr(Name.rfind(':') + 1));
  SmallVector<StringRef> Words;
  llvm::SplitString(Parted, Words, "_- ./");
  const auto Telling = filter_to_vector(
      Words, [&](StringRef Word) { return !is_contained(Fillers, Word); });
  return join(Telling.empty() ? Words : Telling, "");
}

unsigned sizeOf(const Terms &All) {
  return llvm::sum_of(make_second_range(All));
}

unsigned sharedBy(const Terms &One, const Terms &Other) {
  unsigned Shared = 0;
  for (const auto &[Term, Count] : One)
    if (const auto Same = Other.find(Term); Same != Other.end())
      Shared += std::min(Count, Same->second);
  return Shared;
}

double likenessOf(const Terms &One, const Terms &Other) {
  const unsigned Shared = sharedBy(One, Other),
                 All = sizeOf(One) + sizeOf(Other) - Shared;
  return All == 0 ? 1 : static_cast<double>(Shared) / All;
}

} // namespace kerf::compare
