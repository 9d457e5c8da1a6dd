#include "passes/compare/Pairing.h"
#include "lib/Model/Hash.h"
#include "passes/compare/Likeness.h"

namespace kerf::compare {

static Terms shapeOf(const Outline &Code) {
  Terms All = Code.Operations;
  for (const Outline::Step &Each : Code.Steps)
    if (Each.Target)
      ++All[hashOf(Each.Does >= Outline::Step::Accumulate)];
  return All;
}

double likenessOf(const Outline &One, const Outline &Other) {
  const Terms Left = shapeOf(One), Right = shapeOf(Other);
  double Shape = likenessOf(Left, Right);
  // Threads that meet at barriers stage or sum up besides, which a library or a
  // single thread need not.
  if (const Terms &Alone = One.Hot.Barriers.empty() ? Left : Right;
      One.Hot.Barriers.empty() != Other.Hot.Barriers.empty() && !Alone.empty())
    Shape = (Shape + 1.0 * sharedBy(Left, Right) / sizeOf(Alone)) / 2;
  // Names that agree are a hint; those that differ are none.
  return Shape + (1 - Shape) * likenessOf(One.Words, Other.Words) * Shape;
}

namespace {

struct Candidate {
  Pair Both;
  double Likeness = 0;
  /// 2 if they share their most telling name, 1 if another, and else 0.
  unsigned Naming = 0;

  double score() const { return Likeness + 0.25 * Naming; }
};

} // namespace

static unsigned namingOf(const Outline &One, const Outline &Other) {
  unsigned Best = 0;
  for (const auto [Rank, Name] : enumerate(One.Names))
    for (const auto [OtherRank, OtherName] : enumerate(Other.Names))
      if (keyOf(Name) == keyOf(OtherName) && Name != "main")
        Best = std::max(Best, Rank == 0 && OtherRank == 0 ? 2U : 1U);
  return Best;
}

static bool isCalled(const Routine &Each, StringRef Name, const Draft &Files) {
  const Outline &Code = Each.first();
  const auto [File, Line] = Name.rsplit(':');
  if (unsigned Number = 0; !Line.getAsInteger(10, Number))
    return StringRef(Code.Where.File)
               .ends_with(("/" + File.ltrim("./")).str()) &&
           Files.textOf(Code.Where.File)
                       .take_front(Code.Where.Begin)
                       .count('\n') +
                   1 ==
               Number;
  // A loop goes by its place.
  return (Code.IsKernel ||
          Code.Where !=
              FileRange{Code.Body.File, Code.Body.Begin, Code.Body.Begin}) &&
         any_of(Code.Names, [&](StringRef Own) {
           return Own == Name || Own.ends_with(("::" + Name).str());
         });
}

static Expected<const Routine *> routineCalled(const Port &In, StringRef Name,
                                               StringRef Side) {
  SmallVector<const Routine *> Found;
  for (const Routine &Each : In.Routines)
    if (isCalled(Each, Name, In.Of.Files))
      Found.push_back(&Each);
  if (Found.size() == 1)
    return Found.front();
  return createStringError("--pair: the " + Side + " port has " +
                           (Found.empty() ? "no kernel '" + Name + "'"
                                          : "several kernels '" + Name +
                                                "'; name one as FILE:LINE"));
}

static std::vector<Candidate> candidatesOf(const Port &Left,
                                           const Port &Right) {
  constexpr double LeastIfNamed = 0.2, Least = 0.6;
  std::vector<Candidate> All;
  for (const Routine &One : Left.Routines)
    for (const Routine &Other : Right.Routines) {
      const Candidate Each{{&One, &Other},
                           likenessOf(One.first(), Other.first()),
                           namingOf(One.first(), Other.first())};
      // Among many, chance makes twins of the smallest.
      constexpr size_t Few = 16, LeastTerms = 3;
      const bool IsTelling =
          Left.Routines.size() + Right.Routines.size() <= Few ||
          sizeOf(shapeOf(One.first())) >= LeastTerms;
      if (Each.Naming != 0 ? Each.Likeness >= LeastIfNamed
                           : Each.Likeness >= Least && IsTelling)
        All.push_back(Each);
    }
  std::ranges::stable_sort(All, std::greater(), &Candidate::score);
  return All;
}

/// Whether one is a loop within the other.
static bool overlap(const Routine &One, const Routine &Other) {
  const FileRange &A = One.first().Body, &B = Other.first().Body;
  return &One == &Other || (!One.first().IsKernel && A.File == B.File &&
                            A.Begin < B.End && B.Begin < A.End);
}

Expected<std::vector<Pair>> pairRoutines(const Port &Left, const Port &Right,
                                         ArrayRef<std::string> Given) {
  std::vector<Pair> Pairs;
  for (const StringRef Text : Given) {
    const auto [One, Other] = Text.split('=');
    if (One.empty() || Other.empty())
      return createStringError("--pair takes LEFT=RIGHT, not '" + Text + "'");
    Pair &Both = Pairs.emplace_back();
    if (Error Failure =
            joinErrors(routineCalled(Left, One, "left").moveInto(Both[0]),
                       routineCalled(Right, Other, "right").moveInto(Both[1])))
      return Failure;
  }
  const auto IsTaken = [&](const Candidate &Each, unsigned Side) {
    return any_of(Pairs, [&](const Pair &Both) {
      return overlap(*Both[Side], *Each.Both[Side]);
    });
  };
  const std::vector<Candidate> All = candidatesOf(Left, Right);
  for (const Candidate &Each : All)
    if (Each.Naming != 0 && !IsTaken(Each, 0) && !IsTaken(Each, 1))
      Pairs.push_back(Each.Both);
  // Several kernels of one port may run what is one function in the other.
  constexpr double LeastIfShared = 0.6;
  for (const Candidate &Each : All)
    for (const unsigned Side : {0, 1})
      if (Each.Naming != 0 && Each.Likeness >= LeastIfShared &&
          Each.Both[Side]->first().IsKernel && !IsTaken(Each, Side))
        Pairs.push_back(Each.Both);
  // Without a name, the code must single one out.
  for (const Candidate &Each : All) {
    constexpr double Margin = 0.05;
    const auto IsRival = [&](const Candidate &Other) {
      return Other.score() > Each.score() - Margin &&
             overlap(*Other.Both[0], *Each.Both[0]) !=
                 overlap(*Other.Both[1], *Each.Both[1]) &&
             !IsTaken(Other, 0) && !IsTaken(Other, 1);
    };
    if (!IsTaken(Each, 0) && !IsTaken(Each, 1) && none_of(All, IsRival))
      Pairs.push_back(Each.Both);
  }
  std::ranges::sort(Pairs);
  return Pairs;
}

} // namespace kerf::compare
