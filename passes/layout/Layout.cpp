#include "passes/layout/Layout.h"
#include "lib/Refactor/Survey/PlanEditor.h"
#include "lib/Refactor/Survey/Surveys.h"
#include "passes/layout/Choices.h"
#include "passes/layout/NamedTargets.h"
#include "passes/layout/Plan.h"
#include "passes/layout/Survey.h"

namespace kerf::layout {
namespace {

/// What a job says, apart from its facts.
struct Overview {
  std::vector<Candidate> Candidates;
  /// The types that it has arrays of or pointers to.
  std::vector<Id> Elements;
  /// The one that its facts are about, and its name.
  Id Surveyed = 0;
  std::string Spelling;
  std::vector<ChoiceGraph> Choices;
};

class LayoutRewrite : public Rewrite {
public:
  explicit LayoutRewrite(Request Wanted) : Wanted(std::move(Wanted)) {}

  StringRef keyword() const override {
    return StringRef(Wanted.Name).substr(Wanted.Name.rfind(':') + 1);
  }
  void survey(const ParsedSide &Side, Collector &Names) override;
  std::string encodeSurvey() override;
  Error receiveSurvey(unsigned Job, std::string Bytes) override;
  std::vector<unsigned> jobsToRepeat() override;
  Expected<RewritePlan> plan(const Program &P, const Project &Tree,
                             TextSource TextOf) override;
  std::vector<ParseProblem> audit(unsigned Job, const ParsedSide &Side,
                                  const Draft &Changed) const override;

private:
  void consider(ArrayRef<Candidate> Candidates);

  const Request Wanted;
  /// The element type of the best candidate so far.
  Id Element = 0;
  bool IsOfParameter = false;

  // In a child.
  Overview Own;
  SurveyResult Found;

  // In the parent.
  struct Received {
    std::string Bytes;
    std::vector<Id> Elements;
    Id Surveyed = 0;
  };
  std::map<unsigned, Received> Jobs;
  /// The plan does more than change the lanes.
  bool Converts = false;
};

} // namespace

/// A parameter is meant only if no other array has the name.
void LayoutRewrite::consider(ArrayRef<Candidate> Candidates) {
  for (const Candidate &Next : Candidates)
    if (Next.Matches && (!Element || (IsOfParameter && !Next.IsParameter))) {
      Element = Next.Element;
      IsOfParameter = Next.IsParameter;
    }
}

void LayoutRewrite::survey(const ParsedSide &Side, Collector &Names) {
  Subjects Seen = findSubjects(Wanted, Side, Names);
  if (!Own.Surveyed)
    consider(Seen.Candidates);
  append_range(Own.Candidates, Seen.Candidates);
  append_range(Own.Elements, make_first_range(Seen.Elements));
  if (const auto Type = Seen.Elements.find(Element);
      Type != Seen.Elements.end()) {
    Recorder R(Type->second, Names, Found);
    Own.Surveyed = Element;
    Own.Spelling = R.Types.Name;
    Own.Choices.push_back(recordChoices(Side));
    describeStruct(R);
    Survey Reader(R);
    forUserDecls(*Side.Context.getTranslationUnitDecl(),
                 [&](const clang::Decl &D) { Reader.declaration(D); });
  }
}

std::string LayoutRewrite::encodeSurvey() {
  ByteWriter Out;
  Out(Own, Found);
  return std::move(Out.Bytes);
}

Error LayoutRewrite::receiveSurvey(unsigned Job, std::string Bytes) {
  Overview Said;
  ByteReader In(Bytes);
  In(Said);
  if (In.Failed)
    return createStringError("the survey of a file was cut short");
  consider(Said.Candidates);
  Jobs[Job] = {std::move(Bytes), std::move(Said.Elements), Said.Surveyed};
  return Error::success();
}

std::vector<unsigned> LayoutRewrite::jobsToRepeat() {
  std::vector<unsigned> Early;
  for (const auto &[Job, Said] : Jobs)
    if (Said.Surveyed != Element && is_contained(Said.Elements, Element))
      Early.push_back(Job);
  return Early;
}

/// The declarations of the one thing that \p Wanted names.
static Expected<std::vector<Candidate>> resolve(const Request &Wanted,
                                                std::vector<Candidate> All,
                                                const Workspace &W,
                                                const Project &Tree) {
  erase_if(All, [&](const Candidate &Next) {
    return !Next.Where || (Next.Node != 0) != Wanted.IsArray;
  });
  std::vector<Candidate> Matches;
  copy_if(All, std::back_inserter(Matches),
          [](const Candidate &Next) { return Next.Matches; });
  const auto Prefer = [&](auto IsBetter) {
    if (any_of(Matches, IsBetter))
      erase_if(Matches, std::not_fn(IsBetter));
  };
  Prefer([](const Candidate &Next) { return !Next.IsParameter; });
  const auto IsSame = [&](const Candidate &Next) {
    return Next.Element == Matches.front().Element &&
           Next.Node == Matches.front().Node;
  };
  if (!Matches.empty() && all_of(Matches, IsSame))
    return Matches;
  if (!Matches.empty() &&
      all_equal(map_range(Matches, std::mem_fn(&Candidate::Where))))
    return createStringError(
        inQuotes(Wanted.Name) +
        " has elements of several types, in the instances of its template, "
        "and kerf converts the arrays of one type");

  NameHints Hints(W, Tree);
  for (const Candidate &Next : Matches.empty() ? All : Matches)
    if (!Matches.empty() ||
        (!Next.IsParameter && W.P.file(Next.Where.File).IsInProject))
      Hints.add(Next.Name, Next.Where,
                StringRef(Next.Name)
                    .take_back(Wanted.Name.size() + 2)
                    .edit_distance_insensitive(Wanted.Name));
  const std::string Kind = Wanted.IsArray ? "array" : "struct";
  return Hints.error(
      Matches.empty() ? "no " + Kind + " is named " + inQuotes(Wanted.Name)
                      : inQuotes(Wanted.Name) + " names more than one " + Kind);
}

static void addLaneMacro(const Candidate &Array, const SourceText &Source,
                         std::set<Span> &Macros) {
  if (Array.Lanes)
    Macros.insert(Array.Lanes);
  for (const Span Use : Source.unseenUsesOf(Array.Overridden))
    if (Source.of(Source.before(Use).Text) == "define")
      Macros.insert(Use);
}

Expected<RewritePlan> LayoutRewrite::plan(const Program &P, const Project &Tree,
                                          TextSource TextOf) {
  SurveyMerger Merger;
  SurveyResult Known;
  Task Work{.Known = Known, .Lanes = Wanted.Lanes, .Row = Wanted.Row};
  Work.Surveyed = jobsBut(Jobs, jobsToRepeat());
  std::vector<Candidate> Candidates;
  for (const auto &[Number, Job] : Jobs) {
    Overview Said;
    SurveyResult More;
    readerOf(Job.Bytes, P.unit(Number))(Said, More);
    Merger.merge(Candidates, Said.Candidates);
    if (Said.Surveyed != Element)
      continue;
    Work.Element = Said.Spelling;
    if (!More.Structs.empty() &&
        none_of(Work.Definitions, [&](const auto &Other) {
          return Other.front().Text == More.Structs.front().Text;
        }))
      Work.Definitions.push_back(std::move(More.Structs));
    More.Structs.clear();
    Merger.mergeLists(Known, More);
  }

  const Workspace W(P, TextOf);
  Expected<std::vector<Candidate>> Named = resolve(Wanted, Candidates, W, Tree);
  if (!Named)
    return Named.takeError();
  const Candidate &First = Named->front();
  Work.Name = Wanted.IsArray ? Wanted.Name : First.Name;
  Work.Where = Work.Definitions.empty() || Wanted.IsArray
                   ? First.Where
                   : Work.Definitions.front().front().Text;
  Work.Wanted = {.IsFlat = First.IsFlat,
                 .ConvertsAtBoundaries = Wanted.ConvertsAtBoundaries};
  if (Wanted.IsArray)
    Work.Wanted.Arrays = {First.Node};
  for (const Candidate &Next : Wanted.IsArray ? *Named : Candidates)
    if (Next.Element == First.Element)
      addLaneMacro(Next, W.Source, Work.LaneMacros);
  RewritePlan Plan = planLayout(Work, W);
  Converts = Plan.BringsRuntime;
  return Plan;
}

std::vector<ParseProblem> LayoutRewrite::audit(unsigned Job,
                                               const ParsedSide &Side,
                                               const Draft &Changed) const {
  if (!Converts)
    return {};
  std::vector<ParseProblem> Problems = findKeptStandIns(Side);
  Overview Said;
  if (const auto Surveyed = Jobs.find(Job); Surveyed != Jobs.end())
    ByteReader(Surveyed->second.Bytes)(Said);
  append_range(Problems, findChangedChoices(Said.Choices, Side, Changed));
  return Problems;
}

std::unique_ptr<Rewrite> createRewrite(Request Wanted) {
  return std::make_unique<LayoutRewrite>(std::move(Wanted));
}

} // namespace kerf::layout
