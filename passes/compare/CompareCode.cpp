// The differences in what two twins compute and write.

#include "lib/Report/Printable.h"
#include "passes/compare/Alignment.h"
#include "passes/compare/Differences.h"
#include "passes/compare/Likeness.h"

namespace kerf::compare {

namespace {

using Step = Outline::Step;
using Quantity = Outline::Quantity;

class CodeComparer {
public:
  explicit CodeComparer(Differences &Out)
      : Out(Out), More(Out.More.Code), Less(Out.Less.Code), Twins(More, Less) {}

  void run();

private:
  void compareBounds(unsigned Index);
  void compareClear(const Step &Clear);
  void compareTwin(const Step &Own, const Step &Twin);
  void compareStore(const Step &Own);
  void compareDivisors();
  void comparePrecision();
  void compareBarriers();
  bool writeAlike() const;
  const Outline::Array &arrayOf(const Step &Own) const {
    return More.Arrays[Own.Target - 1];
  }

  Differences &Out;
  const Outline &More, &Less;
  const Alignment Twins;
};

} // namespace

static std::string textOf(const Quantity &Of) {
  return Of.Value && Of.IsKnownToCompiler ? std::to_string(*Of.Value)
         : Of.Text.empty()                ? "a count"
                                          : "'" + Of.Text + "'";
}

void CodeComparer::compareBounds(unsigned Index) {
  constexpr int64_t MostUnrolled = 64;
  const Outline::Loop &Own = More.Loops[Index],
                      &Twin = Less.Loops[Twins.Loops[Index] - 1];
  const Quantity &Bound = Own.Bound, &Other = Twin.Bound;
  const auto IsHotInside = [&](const Step &Each) {
    return Each.Within == Index + 1 && Each.IsHot;
  };
  if (Bound.Where.File.empty() || Other.Where.File.empty() ||
      none_of(More.Steps, IsHotInside))
    return;
  // The same write must show that the shorter loop does the whole job.
  const bool IsWide =
      Bound.Value > MostUnrolled &&
      any_of(zip(More.Steps, Twins.Steps), [&](const auto &Both) {
        const auto &[Write, Match] = Both;
        if (Write.Within != Index + 1 || !Write.Target || !Match ||
            !Twins.Arrays[Write.Target - 1])
          return false;
        const Step &Same = Less.Steps[Match - 1];
        const bool IsCapacity = std::cmp_equal(
            Less.Arrays[Twins.Arrays[Write.Target - 1] - 1].Capacity,
            *Bound.Value);
        const bool IsShorter =
            Other.Value ? IsCapacity && 2 * *Other.Value <= *Bound.Value
                        : IsCapacity || Other.IsFromData;
        return Same.Within == Twins.Loops[Index] &&
               Same.Target == Twins.Arrays[Write.Target - 1] &&
               Same.Does == Write.Does && likenessOf(Write, Same) == 1 &&
               IsShorter;
      });
  if (IsWide)
    Out.add(Bound.Where, formatv("runs this loop to {0}", *Bound.Value),
            Other.Where, "stops at " + textOf(Other));
  else if (Other.IsKnownToCompiler && Other.Value <= MostUnrolled &&
           !Bound.IsKnownToCompiler && !Bound.IsFromData &&
           (!Bound.Value || Bound.Value == Other.Value) && !Own.SharesWorkOut &&
           !Twin.SharesWorkOut)
    Out.add(Bound.Where,
            "learns the trip count " + textOf(Bound) + " only at run time",
            Other.Where,
            "has the constant " + textOf(Other) + ", and can be unrolled");
}

void CodeComparer::compareClear(const Step &Clear) {
  const unsigned Twin = Twins.Arrays[Clear.Target - 1];
  const auto First = std::ranges::find(Less.Steps, Twin, &Step::Target);
  // What adds to an array needs it cleared, if only by other code.
  if (Twin && First->Does == Step::Assign &&
      none_of(Less.Steps,
              [&](const Step &Each) {
                return Each.Target == Twin && Each.Does == Step::Clear;
              }) &&
      &Clear == &*std::ranges::find(More.Steps, Clear.Target, &Step::Target))
    Out.add(Clear.Where, "clears '" + arrayOf(Clear).Name + "'", First->Where,
            "writes '" + Less.Arrays[Twin - 1].Name + "' with no clear before");
}

void CodeComparer::compareTwin(const Step &Own, const Step &Twin) {
  if (Own.Does == Step::Atomic && Twin.Does != Step::Atomic && Less.IsKernel &&
      !Less.Launched.Reduces && Twin.Target)
    Out.add(Own.Where, "writes '" + arrayOf(Own).Name + "' by an atomic",
            Twin.Where, "needs none");
  else if (Own.Does >= Step::Accumulate && Own.Target &&
           !arrayOf(Own).IsScratch && !Twin.Target && Twin.Within &&
           Own.RepeatsAddress && !More.Loops[Own.Within - 1].SharesWorkOut)
    Out.add(Own.Where,
            "updates '" + arrayOf(Own).Name + "' in memory on each trip",
            Twin.Where, "keeps the sum in a variable");
  else if (Own.Does == Step::Atomic && !Twin.Target && Less.Launched.Reduces &&
           !arrayOf(Own).IsScratch)
    Out.add(Own.Where,
            "adds each term to '" + arrayOf(Own).Name + "' by an atomic",
            Twin.Where, "leaves that to a reduction");
}

/// Whether each write of the other's has a twin, so that both follow one
/// method.
bool CodeComparer::writeAlike() const {
  return all_of(enumerate(Less.Steps),
                [&](const auto &Each) {
                  return !Each.value().Target ||
                         is_contained(Twins.Steps, Each.index() + 1);
                }) &&
         std::ranges::any_of(Less.Steps, &Step::Target);
}

void CodeComparer::compareStore(const Step &Own) {
  if (Twins.Arrays[Own.Target - 1] || arrayOf(Own).IsScratch ||
      Own.Does != Step::Assign || Less.Launched.Reduces || !writeAlike() ||
      &Own != &*std::ranges::find(More.Steps, Own.Target, &Step::Target))
    return;
  // The other port may leave that to another kernel.
  for (const Routine &Each : Out.Less.In.Routines)
    if (const FileRange &Body = Each.first().Body;
        Each.first().IsKernel && Body != Less.Body &&
        any_of(Each.first().Steps, [&](const Step &Other) {
          return Other.Target && likenessOf(Own, Other) == 1 &&
                 keyOf(Each.first().Arrays[Other.Target - 1].Name) ==
                     keyOf(arrayOf(Own).Name);
        }))
      return;
  Out.add(Own.Where, "also writes '" + arrayOf(Own).Name + "'", Less.Where,
          "has no such store");
}

void CodeComparer::compareDivisors() {
  const auto IsKnown = std::mem_fn(&Quantity::IsKnownToCompiler);
  const auto IsOpen = [](const Quantity &Each) {
    return !Each.IsKnownToCompiler && !Each.IsFromData;
  };
  if (count_if(More.Hot.Divisors, IsOpen) <=
      count_if(Less.Hot.Divisors, std::not_fn(IsKnown)))
    return;
  // A constant of the other's that this side has too stands for none of its
  // values.
  std::vector<Quantity> Spare;
  copy_if(Less.Hot.Divisors, std::back_inserter(Spare),
          [&](const Quantity &Each) {
            return IsKnown(Each) && Each.Value > 1 &&
                   none_of(More.Hot.Divisors, [&](const Quantity &Own) {
                     return IsKnown(Own) && Own.Value == Each.Value;
                   });
          });
  std::set<std::string> Seen;
  for (const Quantity &Own :
       llvm::make_filter_range(More.Hot.Divisors, IsOpen)) {
    const auto Twin = find_if(Spare, [&](const Quantity &Each) {
      return !Own.Value || Each.Value == Own.Value;
    });
    if (Twin == Spare.end() ||
        any_of(Less.Hot.Divisors,
               [&](const Quantity &Each) {
                 return !IsKnown(Each) && keyOf(Each.Text) == keyOf(Own.Text);
               }) ||
        !Seen.insert(Own.Text).second)
      continue;
    Out.add(Own.Where,
            "divides by " + textOf(Own) + ", which it learns only at run time",
            Twin->Where, "divides by the constant " + textOf(*Twin));
    std::erase_if(Spare, [Taken = Twin->Value](const Quantity &Each) {
      return Each.Value == Taken;
    });
  }
}

void CodeComparer::comparePrecision() {
  const std::set<FileRange> Places(More.Hot.Doubles.begin(),
                                   More.Hot.Doubles.end());
  // A few doubles may lie in work that the twin leaves to another kernel.
  constexpr double Alike = 0.8;
  const bool IsSameWork = More.Hot.Doubles.size() >= More.Hot.Floats.size() ||
                          likenessOf(More.Operations, Less.Operations) >= Alike;
  if (!Places.empty() && Less.Hot.Doubles.empty() && !Less.Hot.Floats.empty() &&
      IsSameWork)
    Out.add(More.Hot.Doubles.front(),
            "computes in double, at " + counted(Places.size(), "place"),
            Less.Hot.Floats.front(), "stays in float");
}

void CodeComparer::compareBarriers() {
  const bool AllHaveTwins =
      all_of(zip(More.Steps, Twins.Steps), [](const auto &Each) {
        return !std::get<0>(Each).Target || std::get<1>(Each);
      });
  if (More.IsOnGpu && Less.IsOnGpu &&
      More.Hot.Barriers.size() > Less.Hot.Barriers.size() && AllHaveTwins &&
      writeAlike())
    Out.add(More.Hot.Barriers.back(),
            "waits at " + counted(More.Hot.Barriers.size(), "barrier"),
            Less.Hot.Barriers.empty() ? Less.Where : Less.Hot.Barriers.back(),
            "does the same work with " +
                counted(Less.Hot.Barriers.size(), "barrier"));
}

void CodeComparer::run() {
  for (const auto [Index, Twin] : enumerate(Twins.Loops))
    if (Twin)
      compareBounds(Index);
  for (const auto [Own, Twin] : zip(More.Steps, Twins.Steps)) {
    if (!Own.IsHot)
      continue;
    if (Twin)
      compareTwin(Own, Less.Steps[Twin - 1]);
    else if (Own.Does == Step::Clear)
      compareClear(Own);
    else if (Own.Target)
      compareStore(Own);
  }
  compareDivisors();
  comparePrecision();
  compareBarriers();
}

void compareCode(Differences &Out) { CodeComparer(Out).run(); }

} // namespace kerf::compare
