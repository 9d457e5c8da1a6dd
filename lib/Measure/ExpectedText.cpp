#include "lib/Measure/ExpectedText.h"
#include <cmath>

namespace kerf {

std::vector<ExpectedText::Part> ExpectedText::partsOf(StringRef Line) {
  std::vector<Part> Parts;
  // Columns are padded to the width of their numbers.
  while (!(Line = Line.ltrim()).empty()) {
    const StringRef Whole = Line;
    const std::optional<double> Number = takeNumber(Line);
    // Digits after a letter belong to a name or a hash.
    if (!Number)
      Line = llvm::isAlpha(Line.front()) ? Line.drop_while(llvm::isAlnum)
                                         : Line.drop_front();
    Parts.push_back({Whole.drop_back(Line.size()), Number});
  }
  return Parts;
}

ExpectedText::Pattern ExpectedText::learn(ArrayRef<StringRef> Versions) {
  Pattern Learnt{Versions.front(), !llvm::all_equal(Versions)};
  if (!Learnt.Varies)
    return Learnt;
  Learnt.Parts = partsOf(Learnt.Text);
  for (const StringRef Line : Versions.drop_front()) {
    const std::vector<Part> Others = partsOf(Line);
    if (Others.size() != Learnt.Parts.size())
      return {Learnt.Text, true};
    for (auto [Own, Other] : zip(Learnt.Parts, Others)) {
      // Nothing rounds a count, or the number of a process.
      if (Own.Number && Other.Number &&
          (Own.Text.contains('.') || Other.Text.contains('.'))) {
        Own.Spread =
            std::max(Own.Spread, std::abs(*Own.Number - *Other.Number));
        Own.IsFree |= Own.Spread > RoundingShare * std::abs(*Own.Number);
      } else {
        Own.IsFree |= Own.Text != Other.Text;
      }
    }
  }
  return Learnt;
}

/// Whether a line of \p Other stands elsewhere in \p First.
static bool isShuffled(const Lines &First, const Lines &Other) {
  if (First.size() != Other.size())
    return true;
  DenseSet<StringRef> Displaced;
  for (const auto [Own, Theirs] : zip(First, Other))
    if (Own != Theirs)
      Displaced.insert(Own);
  // Timings can meet by chance, but hardly all of them.
  return !Displaced.empty() && 2 * count_if(zip(First, Other),
                                            [&](const auto &Pair) {
                                              const auto &[Own, Theirs] = Pair;
                                              return Own != Theirs &&
                                                     Displaced.contains(Theirs);
                                            }) >=
                                   std::ssize(Displaced);
}

static DenseMap<StringRef, size_t> countsOf(const Lines &All) {
  DenseMap<StringRef, size_t> Counts;
  for (const StringRef Line : All)
    ++Counts[Line];
  return Counts;
}

static bool takeOne(DenseMap<StringRef, size_t> &Counts, StringRef Line) {
  size_t &Left = Counts[Line];
  return std::exchange(Left, Left == 0 ? 0 : Left - 1) != 0;
}

void ExpectedText::learnUnordered(ArrayRef<Lines> Runs) {
  for (const StringRef Line : Runs.front())
    Patterns.push_back({Line});
  for (const Lines &Other : Runs.drop_front()) {
    DenseMap<StringRef, size_t> Counts = countsOf(Other);
    for (Pattern &Each : Patterns)
      Each.Varies = Each.Varies || !takeOne(Counts, Each.Text);
  }
}

ExpectedText::ExpectedText(ArrayRef<Lines> Runs, Tolerance Allowed)
    : Allowed(Allowed),
      IsUnordered(any_of(Runs.drop_front(), [&](const Lines &Other) {
        return isShuffled(Runs.front(), Other);
      })) {
  if (IsUnordered) {
    learnUnordered(Runs);
    return;
  }
  for (const size_t Index : seq(Runs.front().size()))
    Patterns.push_back(learn(
        map_to_vector(Runs, [&](const Lines &Run) { return Run[Index]; })));
}

/// A program may choose the unit by the size of the time.
static bool isUnitOfTime(StringRef Word) {
  return is_contained({"ns", "us", "ms", "s"}, Word);
}

bool ExpectedText::fits(const Pattern &Wanted, StringRef Line) const {
  if (Wanted.Text == Line || (Wanted.Varies && Wanted.Parts.empty()))
    return true;
  if (!Wanted.Varies && !Allowed)
    return false;
  const std::vector<Part> Own =
      Wanted.Varies ? Wanted.Parts : partsOf(Wanted.Text);
  const std::vector<Part> Got = partsOf(Line);
  if (Own.size() != Got.size())
    return false;
  bool FollowsFree = false;
  return all_of(zip(Own, Got), [&](const auto &Pair) {
    const auto &[A, B] = Pair;
    const bool MayBeUnit = std::exchange(FollowsFree, A.IsFree);
    if (A.IsFree || A.Text == B.Text)
      return true;
    if (MayBeUnit && isUnitOfTime(A.Text))
      return isUnitOfTime(B.Text);
    // Long integers can differ in digits that no double holds.
    return A.Number && B.Number && (Allowed || A.Spread != 0) &&
           std::abs(*A.Number - *B.Number) <=
               std::max(RoundingMargin * A.Spread,
                        Allowed.Absolute +
                            Allowed.Share * std::max(std::abs(*A.Number),
                                                     std::abs(*B.Number)));
  });
}

static std::string contrast(std::optional<StringRef> Wanted,
                            std::optional<StringRef> Got) {
  constexpr size_t LongestShown = 100;
  constexpr size_t ShownBefore = 60;
  const size_t Same =
      Wanted && Got ? std::ranges::mismatch(*Wanted, *Got).in1 - Wanted->begin()
                    : 0;
  const auto Show = [&](std::optional<StringRef> Line) -> std::string {
    return Line ? "'" +
                      Line->substr(Same - std::min(Same, ShownBefore),
                                   LongestShown)
                          .str() +
                      "'"
                : "nothing";
  };
  return Show(Got) + " in place of " + Show(Wanted);
}

std::optional<std::string> ExpectedText::difference(const Lines &Actual) const {
  if (IsUnordered) {
    DenseMap<StringRef, size_t> Counts = countsOf(Actual);
    for (const Pattern &Each : Patterns)
      if (!Each.Varies && !takeOne(Counts, Each.Text))
        return contrast(Each.Text, std::nullopt);
    return std::nullopt;
  }
  // A program may sort its lines by the times in them.
  constexpr size_t Farthest = 32;
  Lines Left = Actual;
  const size_t Common = std::min(Patterns.size(), Left.size());
  for (const size_t Index : seq(Common)) {
    const Pattern &Wanted = Patterns[Index];
    size_t At = Index;
    for (; !fits(Wanted, Left[At]); ++At)
      if (!Wanted.Varies || At + 1 == std::min(Common, Index + Farthest) ||
          !Patterns[At + 1].Varies)
        return contrast(Wanted.Text, Left[Index]);
    std::swap(Left[Index], Left[At]);
  }
  if (Patterns.size() > Actual.size())
    return contrast(Patterns[Actual.size()].Text, std::nullopt);
  if (Patterns.size() < Actual.size())
    return contrast(std::nullopt, Actual[Patterns.size()]);
  return std::nullopt;
}

std::vector<std::string> ExpectedText::varyingLines() const {
  std::vector<std::string> All;
  for (const Pattern &Each : Patterns) {
    if (!Each.Varies)
      continue;
    std::string &Shown = All.emplace_back();
    const char *From = Each.Text.begin();
    for (const Part &Own : Each.Parts)
      if (Own.IsFree || Own.Spread != 0) {
        Shown.append(From, Own.Text.begin()).append(Own.IsFree ? "*" : "~");
        From = Own.IsFree ? Own.Text.end() : Own.Text.begin();
      }
    Shown.append(From, Each.Text.end());
  }
  return All;
}

bool ExpectedText::hasRounding() const {
  return any_of(Patterns, [](const Pattern &Each) {
    return any_of(Each.Parts, [](const Part &Own) {
      return !Own.IsFree && Own.Spread != 0;
    });
  });
}

size_t ExpectedText::countCompared() const {
  return count_if(Patterns, [](const Pattern &Each) {
    return Each.Varies ? any_of(Each.Parts,
                                [](const Part &Own) {
                                  return Own.Number && !Own.IsFree;
                                })
                       : !Each.Text.trim().empty();
  });
}

} // namespace kerf
