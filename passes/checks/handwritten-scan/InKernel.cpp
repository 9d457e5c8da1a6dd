// A scan in device code must fit in every instance, and along every path from a
// launch.

#include "lib/Analysis/Flow/Contexts.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Analysis/Flow/Uniformity.h"
#include "lib/Refactor/Statements.h"
#include "passes/checks/handwritten-scan/Site.h"

namespace kerf::scan {

const Node &statementWith(const Workspace &W, const Node &N) {
  const Node *Statement = &N;
  for (const Node &Each : bracesAround(W, N).children())
    if (Each.contains(N))
      Statement = &Each;
  return *Statement;
}

static const Node *previousOf(const Node &Statement) {
  const unsigned Position = Statement.position();
  return Position ? &Statement.parent()->child(Position - 1) : nullptr;
}

static const Node *nextOf(const Node &Statement) {
  return Statement.parent()->findChild(Statement.position() + 1);
}

/// The scan's own statements, in the body that holds \p At.
static std::optional<Statements> codeOf(const Workspace &W, const Scan &Found,
                                        const Node &At) {
  const Node *First = &statementWith(W, At);
  if (Found.Form == ScanForm::Serial)
    for (const Node *Outer = &At; Outer; Outer = Outer->parent())
      if (Outer->is(Op::If) && !isUniform(W, Outer->child(0)))
        First = &statementWith(W, *Outer);
  // An unrolled round may stand under its own test.
  while (!At.is(Op::Loop) && First->parent() && First->parent()->parent() &&
         First->parent()->parent()->is(Op::If) &&
         First->parent()->numChildren() <= 2)
    First = &statementWith(W, *First->parent());
  if (!First->parent())
    return std::nullopt;
  if (Found.Form != ScanForm::Sweeps)
    return Statements{First, First};
  for (const Node *Last = First; Last; Last = nextOf(*Last))
    if (Last->Text.contains(Found.Then->Text))
      return Statements{First, Last};
  return std::nullopt;
}

/// With as few of its neighbours as will do.
static std::vector<Match> matchesFor(const Workspace &W, Excerpt In,
                                     ArrayRef<Call> Guesses) {
  constexpr unsigned MostBefore = 8, MostAfter = 3;
  std::vector<Match> Best;
  In.Around = In.Code;
  for (unsigned After = 0; After <= MostAfter && In.Around.Last; ++After) {
    In.Around.First = In.Code.First;
    for (unsigned Before = 0; Before <= MostBefore && In.Around.First;
         ++Before) {
      std::vector<Match> Found = tryCalls(W, In, Guesses);
      if (!Found.empty() && Found.front().Misfits == 0)
        return Found;
      if (!Found.empty() &&
          (Best.empty() || Found.front().Misfits < Best.front().Misfits))
        Best = std::move(Found);
      In.Around.First = previousOf(*In.Around.First);
    }
    if (!Best.empty())
      break;
    In.Around.Last = nextOf(*In.Around.Last);
  }
  return Best;
}

namespace {

class SiteFinder {
public:
  SiteFinder(const Workspace &W, const Scan &Found)
      : W(W), Found(Found),
        Over(Found.Form == ScanForm::Shuffles ? Call::Lanes
                                              : Call::BlockRange) {}

  /// For the scan's statements with that many more before and after them.
  Expected<Site> with(unsigned Earlier, unsigned Later);

private:
  Error tryPath(const Excerpt &In);
  Error tryFrom(const Node &At, ArrayRef<const Node *> Calls, unsigned Earlier,
                unsigned Later);

  const Workspace &W;
  const Scan &Found;
  Call::Shape Over;
  Site Result;
  /// The calls that have fitted wherever they were tried, by their text.
  std::vector<std::pair<std::vector<std::string>, Match>> Fitting;
};

} // namespace

Error SiteFinder::tryPath(const Excerpt &In) {
  const Function *Root = &W.P.functionOf(*In.Code.First);
  bool IsTogether = isReachedTogether(W, *In.Code.First);
  Result.Callees.insert(Root);
  for (const Node *Call : In.Path)
    if (!Call->is(Op::Launch)) {
      IsTogether &= isReachedTogether(W, *Call);
      Result.Callees.insert(&W.P.functionOf(*Call));
    }
  if (Over != Call::Lanes && !IsTogether)
    return createStringError(
        "not all threads of a block are sure to come here");

  const bool IsFirst = Fitting.empty();
  std::vector<Call> Guesses = guessCalls(W, In.Code, Over);
  DenseMap<const Node *, bool> Uniform;
  std::erase_if(Guesses, [&](const Call &Guess) {
    return any_of(Guess.sharedOperands(),
                  [&](const Node *N) {
                    const auto [Known, IsNew] = Uniform.try_emplace(N);
                    return !(IsNew ? Known->second = isUniform(W, *N)
                                   : Known->second);
                  }) ||
           (!IsFirst &&
            !is_contained(make_first_range(Fitting), spell(W, Guess)));
  });
  auto Earlier = std::exchange(Fitting, {});
  for (Match &Each : matchesFor(W, In, Guesses)) {
    std::vector<std::string> Lines = spell(W, Each.Made);
    for (const auto &[Text, Before] : Earlier)
      if (Text == Lines) {
        Each.Assumptions.insert(Before.Assumptions.begin(),
                                Before.Assumptions.end());
        Each.ReliesOn.insert_range(Before.ReliesOn);
        Each.Misfits = std::max(Each.Misfits, Before.Misfits);
      }
    if (In.Path.empty() || !showsShape(*In.Path.back()))
      Each.Assumptions.insert("the kernel's blocks have one dimension");
    Fitting.emplace_back(std::move(Lines), std::move(Each));
  }
  return Fitting.empty() ? noMatch() : Error::success();
}

Error SiteFinder::tryFrom(const Node &At, ArrayRef<const Node *> Calls,
                          unsigned Earlier, unsigned Later) {
  std::optional<Statements> Code = codeOf(W, Found, At);
  for (; Code && Code->First && Earlier != 0; --Earlier)
    Code->First = previousOf(*Code->First);
  for (; Code && Code->Last && Later != 0; --Later)
    Code->Last = nextOf(*Code->Last);
  if (!Code || !Code->First || !Code->Last ||
      (Over == Call::Lanes &&
       any_of(Code->nodes(), [](const Node &N) { return N.is(Op::Barrier); })))
    return noMatch();
  Result.Code = *Code;
  return tryPath({.Code = *Code, .Path = CallPath(Calls)});
}

Expected<Site> SiteFinder::with(unsigned Earlier, unsigned Later) {
  Fitting.clear();
  Result.Grounds = joinTwins(W, *Found.At, [&](const Node &At) {
    const Function &Own = W.P.functionOf(At);
    if (!(Own.Targets & CudaDevice) ||
        (Over != Call::Lanes && !Own.has(Function::OnlyForDevice)))
      return Verdict::unknown("a CPU may run this code too");
    auto Judge = [&](const Function &Root,
                     ArrayRef<const Node *> Calls) -> std::optional<Verdict> {
      const bool IsTop =
          (!Calls.empty() && Calls.back()->is(Op::Launch)) ||
          (Root.has(Function::Kernel) && W.Flow.callersOf(Root).empty());
      if (!IsTop)
        return std::nullopt;
      if (!Calls.empty() && launchesFunctor(W, *Calls.back()))
        return Verdict::unknown("a library may run this kernel on a CPU too");
      return verdictOf(tryFrom(At, Calls, Earlier, Later));
    };
    return alongCallPaths(W, At, Judge, Result.Callees);
  });
  if (Result.Grounds.isUnknown())
    return createStringError(Result.Grounds.verdict().reason());
  if (Fitting.empty())
    return noMatch();
  std::tie(Result.Lines, Result.Found) = *std::ranges::min_element(
      Fitting, {}, [](auto &Each) { return Each.second.Assumptions.size(); });
  Result.Grounds.require(Result.Found.verdict());
  return Result;
}

/// Whether \p N may belong to the rounds of an unrolled scan.
static bool isRound(const Node &N) {
  return none_of(N.subtree(), [](const Node &Part) {
    return Part.is(Op::Loop) || Part.is(Op::Return) || Part.is(Op::Call);
  });
}

Expected<Site> siteInKernel(const Workspace &W, const Scan &Found) {
  constexpr unsigned LongestUnrolled = 48;
  SiteFinder Finder(W, Found);
  Expected<Site> Plain = Finder.with(0, 0);
  const std::optional<Statements> Code = codeOf(W, Found, *Found.At);
  if (!Code || Found.At->is(Op::Loop))
    return Plain;
  // A round may begin with a read and a barrier, and nothing marks the last.
  // The first few alone are a scan too, of fewer elements.
  std::optional<Site> Best;
  for (const unsigned Earlier : {2, 1, 0}) {
    const Node *Last = nextOf(*Code->Last);
    for (unsigned Later = 1;
         Later <= LongestUnrolled && Last && isRound(*Last) &&
         !(Best && Best->Found.Misfits == 0);
         ++Later, Last = nextOf(*Last))
      if (std::optional<Site> Longer =
              expectedToOptional(Finder.with(Earlier, Later));
          Longer && (!Best || Longer->Found.Misfits < Best->Found.Misfits))
        Best = std::move(Longer);
  }
  if (!Best)
    return Plain;
  consumeError(Plain.takeError());
  return std::move(*Best);
}

} // namespace kerf::scan
