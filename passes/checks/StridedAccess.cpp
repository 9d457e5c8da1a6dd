// kerf-strided-access: neighbouring GPU threads touch memory that lies far
// apart.

#include "passes/checks/Checks.h"
#include "passes/checks/Reporter.h"
#include "passes/rewrites/Commands.h"

using namespace llvm;

namespace kerf {

/// Up to here, a row that is used in full comes from the cache at little cost.
constexpr int64_t LargestCheapStride = 24;
constexpr double LeastWaste = 0.25;

static bool isUsedInFull(const StridedArray &Array) {
  return Array.Apart.Bytes &&
         Array.BytesUsed.value_or(*Array.Apart.Bytes) * 2 > *Array.Apart.Bytes;
}

/// An aligned struct of up to 16 bytes is loaded as one vector.
static bool isVector(const Workspace &W, const StridedArray &Array) {
  const Record *Element = W.P.record(Array.Indexed->Type);
  return Element && Array.Apart.Bytes &&
         std::cmp_equal(Element->Alignment, *Array.Apart.Bytes) &&
         Element->Alignment <= 16;
}

static Level levelOf(const Workspace &W, const StridedArray &Array) {
  const bool IsCheap =
      isVector(W, Array) ||
      (isUsedInFull(Array) && Array.Apart.Bytes <= LargestCheapStride);
  // With no rows, the distance may be meant, and another layout would not help.
  const bool HasRemedy = Array.Apart.Bytes || Array.HasRows;
  return Array.Waste >= LeastWaste && !IsCheap && HasRemedy ? Level::Warning
                                                            : Level::Advice;
}

static std::string distanceOf(const Stride &Apart) {
  if (Apart.Bytes)
    return formatv("{0} bytes", *Apart.Bytes);
  if (!Apart.Scale)
    return Apart.Extent == 0U ? "a whole column" : "a whole row";
  return formatv(Apart.IsExact ? "'{0}' elements"
                               : "a distance that grows with '{0}'",
                 Apart.Scale->Name);
}

/// An eighth is common enough to deserve its decimal.
static std::string percentOf(double Share) {
  const std::string Text = formatv("{0:F1}", Share * 100);
  return StringRef(Text).rtrim('0').rtrim('.').str();
}

static void advise(const Workspace &W, const StridedArray &Array,
                   Reporter &Out) {
  const Node &Indexed = *Array.Indexed;
  const Record *Element = W.P.record(Indexed.Type);
  if (Indexed.is(Op::Element) && Indexed.numChildren() > 2)
    return Out.fixOr(std::nullopt,
                     Indexed.detail<Indexing>() == Indexing::LastFastest
                         ? "give the View Kokkos::LayoutLeft, or make the "
                           "threads' index its last"
                         : "give the View Kokkos::LayoutRight, or make the "
                           "threads' index its first");
  if (Element)
    Out.note(Element->NameText,
             formatv("'{0}' has {1} bytes", Element->Name, Element->Bytes));
  Out.suggest(layoutCommandFor(W, Array),
              "to give neighbouring threads neighbouring memory",
              Element && Array.Apart.Bytes
                  ? "store each field in an array of its own"
                  : "let neighbouring threads take neighbouring elements, or "
                    "store the array transposed");
}

static void report(const Workspace &W, const StridedArray &Array,
                   Reporter &Out) {
  constexpr size_t MostShown = 3;
  const Span Where = Array.Accesses.front()->Text;
  Out.report(levelOf(W, Array), Where,
             formatv("neighbouring threads of {0} {1} {2} {3} apart, and use "
                     "{4}% of the bytes that this fetches",
                     Array.In.describe(), Array.IsWritten ? "write" : "read",
                     Array.Name && !Array.Name->Name.empty()
                         ? quoted(Array.Name->Name)
                         : "this array",
                     distanceOf(Array.Apart), percentOf(Array.ShareUsed)));
  if (!Where.contains(Array.Indexed->Text)) {
    Out.note(Array.Indexed->Text, "the address is computed here");
    Out.alsoSilencedAt(Array.Indexed->Text);
  }
  for (const Node *Other :
       ArrayRef(Array.Accesses).drop_front().take_front(MostShown))
    if (Other->Text != Where)
      Out.note(Other->Text, "this access has the same stride");
  if (Array.BytesUsed && Array.BytesUsed != Array.Apart.Bytes)
    Out.note(Where, formatv("all in all, the kernel uses {0} of each {1} bytes",
                            *Array.BytesUsed, *Array.Apart.Bytes));
  Out.runsIn(Array.In);
  Out.concerns(W.P.functionOf(*Array.Accesses.front()));
  advise(W, Array, Out);
}

void checkStridedAccess(const Workspace &W, Reporter &Out) {
  const std::vector<StridedArray> Arrays = findInKernels(W, findStridedArrays);
  std::map<Span, const StridedArray *> Worst;
  auto WeightOf = [&](const StridedArray &Array) {
    return std::pair(levelOf(W, Array) == Level::Warning, Array.Waste);
  };
  for (const StridedArray &Array : Arrays) {
    // A distance that nothing shows to be large may well be one element.
    if ((isVector(W, Array) && isUsedInFull(Array)) ||
        (!Array.Apart.Bytes && !Array.HasRows && !Array.Apart.Extent))
      continue;
    const StridedArray *&Known = Worst[Array.Indexed->Text];
    if (!Known || WeightOf(*Known) < WeightOf(Array))
      Known = &Array;
  }
  for (const StridedArray *Array : make_second_range(Worst))
    report(W, *Array, Out);
}

} // namespace kerf
