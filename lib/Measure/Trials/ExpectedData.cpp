#include "lib/Measure/Trials/ExpectedData.h"
#include "lib/Measure/ExpectedText.h"
#include <cmath>
#include <cstring>

namespace kerf::trials {

constexpr double Infinity = std::numeric_limits<double>::infinity();

template <typename Number>
static std::vector<Number> numbersOf(const Data &Some) {
  const auto File = MemoryBuffer::getFile(Some.File, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  const StringRef Bytes =
      File ? (*File)->getBuffer().substr(Some.Offset, Some.Summary.Kept) : "";
  std::vector<Number> All(Bytes.size() / sizeof(Number));
  std::copy_n(Bytes.data(), All.size() * sizeof(Number),
              reinterpret_cast<char *>(All.data()));
  return All;
}

/// The median size of those that are not 0. What cancels to almost nothing is
/// measured against it.
template <typename Real> static double typicalOf(ArrayRef<Real> All) {
  constexpr size_t MostLookedAt = 4095;
  std::vector<Real> Sizes;
  for (size_t At = 0; At < All.size(); At += All.size() / MostLookedAt | 1)
    if (All[At] != 0 && std::isfinite(All[At]))
      Sizes.push_back(std::abs(All[At]));
  sort(Sizes);
  return Sizes.empty() ? 0 : Sizes[(Sizes.size() - 1) / 2];
}

/// The greatest difference between two numbers, as a share of their size.
template <typename Real>
static double distanceAs(const Data &Wanted, const Data &Actual,
                         bool IsRearranged) {
  using Bits =
      std::conditional_t<sizeof(Real) == sizeof(uint32_t), uint32_t, uint64_t>;
  std::vector<Real> Left = numbersOf<Real>(Wanted),
                    Right = numbersOf<Real>(Actual);
  if (IsRearranged)
    for (std::vector<Real> *Each : {&Left, &Right}) {
      std::erase(*Each, Real{0});
      std::ranges::sort(*Each, {},
                        [](Real Value) { return std::bit_cast<Bits>(Value); });
    }
  const bool AreAlike = IsRearranged
                            ? Left.size() == Right.size()
                            : Wanted.Summary.Bytes == Actual.Summary.Bytes;
  if (!AreAlike || Left.empty() || Right.empty() ||
      Wanted.Summary.Bytes % sizeof(Real) != 0)
    return Infinity;
  const double Typical = typicalOf<Real>(Left);
  double Greatest = 0;
  for (const auto [A, B] : zip(Left, Right)) {
    if (A == B || std::bit_cast<Bits>(A) == std::bit_cast<Bits>(B))
      continue;
    if (!std::isfinite(A) || !std::isfinite(B))
      return Infinity;
    Greatest = std::max(
        Greatest, std::abs(double{A} - B) /
                      std::max<double>({std::abs(A), std::abs(B), Typical}));
  }
  return Greatest;
}

/// Floats that are read as doubles would hide every other one. The low half of
/// a double is noise, and often no float of a likely size.
static bool holdsFloats(const Data &Some) {
  constexpr size_t Fewest = 16;
  constexpr float Least = 1e-18F, Most = 1e18F;
  const std::vector<float> All = numbersOf<float>(Some);
  size_t Halves = 0, Unlikely = 0;
  for (size_t At = 0; At < All.size(); At += 2) {
    Halves += All[At] != 0;
    Unlikely += !(std::abs(All[At]) < Most) ||
                (std::isnormal(All[At]) && std::abs(All[At]) < Least);
  }
  return Halves >= Fewest && Unlikely * Fewest < Halves;
}

static double distance(const Data &Wanted, const Data &Actual,
                       bool IsRearranged = false) {
  return std::min(distanceAs<float>(Wanted, Actual, IsRearranged),
                  holdsFloats(Wanted)
                      ? Infinity
                      : distanceAs<double>(Wanted, Actual, IsRearranged));
}

ExpectedData::ExpectedData(ArrayRef<Data> Runs) : First(Runs.front()) {
  // The worst of many numbers lies further off than a printed sum does.
  constexpr double WidestRounding = 100 * RoundingShare;
  const auto AllAgreeIn = [&](uint64_t Digest::*Field) {
    return all_of(Runs, [&](const Data &Each) {
      return Each.Summary.*Field == First.Summary.*Field;
    });
  };
  if (AllAgreeIn(&Digest::Hash))
    return;
  How = Match::AnyOrder;
  if (AllAgreeIn(&Digest::Sums))
    return;
  for (const Data &Each : Runs.drop_front())
    Spread = std::max(Spread, distance(First, Each));
  // With no spread, they differ in a part that was not kept.
  How = Spread <= WidestRounding ? Match::Rounded : Match::Free;
}

bool ExpectedData::accepts(const Data &Actual, double Tolerance,
                           bool IsRearranged) const {
  if (How == Match::Free || Actual.Summary.Hash == First.Summary.Hash ||
      ((IsRearranged || How == Match::AnyOrder) &&
       Actual.Summary.Sums == First.Summary.Sums))
    return true;
  return (How == Match::Rounded || Tolerance != 0) &&
         distance(First, Actual, IsRearranged || How == Match::AnyOrder) <=
             std::max(Tolerance, RoundingMargin * Spread);
}

} // namespace kerf::trials
