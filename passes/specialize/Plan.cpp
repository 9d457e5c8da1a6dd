#include "passes/specialize/Plan.h"
#include "passes/specialize/Dispatch.h"

using namespace llvm;

namespace kerf::specialize {

static Error unknownKernel(const Editor &Edits, const Project &Tree) {
  constexpr unsigned MostTypos = 2;
  const StringRef Wanted = Edits.Asked.Kernel;
  NameHints Hints(Edits.W, Tree);
  const bool HasKernels =
      any_of(Edits.Known.Candidates, std::mem_fn(&Candidate::IsKernel));
  for (const Candidate &Each : Edits.Known.Candidates) {
    const StringRef Name = Each.Name;
    if (Name == Wanted || Name.ends_with(("::" + Wanted).str()))
      return createStringError("'" + Wanted +
                               "' is a template that no analysed "
                               "file instantiates");
    const unsigned Typos =
        Name.substr(Wanted.contains(':') ? 0 : Name.rfind(':') + 1)
            .edit_distance_insensitive(Wanted);
    if (Edits.isInProject(Each.Where) &&
        (Each.IsKernel || !HasKernels || Typos <= MostTypos))
      Hints.add(Each.Name, Each.Where, Typos);
  }
  return Hints.error("no kernel, function, functor or launch is named " +
                     inQuotes(Wanted));
}

/// Overloads that have the values are all meant.
static Expected<std::vector<Chosen>> choose(const Editor &Edits,
                                            const Project &Tree) {
  const ArrayRef<Target> Targets = Edits.Known.Targets;
  if (Targets.empty())
    return unknownKernel(Edits, Tree);
  const auto IsHostTwin = [&](const Target &Body) {
    return Body.Is == Form::Function &&
           any_of(Targets, [&](const Target &Other) {
             return Other.Is == Form::Kernel && Other.Where == Body.Where;
           });
  };
  // A launch is often labelled with the name of the function around it.
  const bool NamesKernel = any_of(
      Targets, [](const Target &Body) { return Body.Is != Form::Function; });
  const auto IsMeant = [&](const Target &Body) {
    return !NamesKernel || Body.Is != Form::Function;
  };
  MapVector<Id, Chosen> ByOwner;
  std::map<std::string, Span> Names;
  for (const Target &Body : Targets) {
    if (!IsMeant(Body) || Body.LacksValue)
      continue;
    if (!Body.Error.empty())
      return createStringError(Body.Error);
    ByOwner[Edits.canonical(Body.Owner)].Bodies.push_back(&Body);
    Names[Body.Name] = Body.Where;
  }
  if (ByOwner.empty())
    return createStringError(find_if(Targets, IsMeant)->Error);
  if (Names.size() > 1 && Names.contains(Edits.Asked.Kernel)) {
    ByOwner.remove_if([&](const auto &Entry) {
      return Entry.second.first().Name != Edits.Asked.Kernel;
    });
  } else if (Names.size() > 1) {
    NameHints Hints(Edits.W, Tree);
    for (const auto &[Name, Where] : Names)
      Hints.add(Name, Where);
    return Hints.error(inQuotes(Edits.Asked.Kernel) +
                       " names more than one kernel");
  }
  for (const Target &Body : make_filter_range(Targets, IsHostTwin))
    if (auto *Own = ByOwner.find(Edits.canonical(Body.Owner));
        Own != ByOwner.end())
      Own->second.HostTwins.push_back(&Body);
  std::vector<Chosen> All;
  append_range(All, make_second_range(ByOwner));
  return All;
}

static void addVersions(const Chosen &What, Editor &Edits) {
  const std::vector<Axis> Axes = axesOf(What, Edits);
  if (Axes.empty() || updateDispatch(What, Edits))
    return;
  const Target &First = What.first();
  const auto Holds = [&](const Objection &Each) {
    return !Each.When || is_contained(Edits.Known.ExposedFields, Each.When);
  };
  for (const Target *Body : What.Bodies)
    for (const Objection &Each : make_filter_range(Body->Objections, Holds))
      Edits.remark(Each.Kind, Each.Where, Each.Message, Each.Advice);
  for (const kerf::Function &F : Edits.W.P.functions())
    if (F.has(Function::Damaged) && First.Text.contains(F.NameText))
      Edits.assume(F.NameText, "what kerf could not read of '" + F.Name +
                                   "' needs no change");
  switch (First.Is) {
  case Form::Kernel:
    dispatchKernel(What, Axes, Edits);
    break;
  case Form::Function:
    dispatchFunction(What, Axes, Edits);
    break;
  case Form::Functor:
    dispatchFunctor(What, Axes, Edits);
    break;
  case Form::Lambda:
    dispatchLambda(What, Axes, Edits);
    break;
  }
  spreadConstants(What, Axes, Edits);
  for (const Target *Body : What.Bodies)
    for (const Axis &Each : Axes)
      if (const Id Variable = Body->Subjects[Each.Knob].Variable)
        trackConstant(Variable, Edits);
}

/// A graph keeps the version that was captured, and the old parameters' types.
static void refuseGraphEdits(const Chosen &What, Editor &Edits) {
  const Target &Body = What.first();
  if (Body.Is == Form::Function ||
      all_of(zip(Edits.Asked.Knobs, Body.Subjects), [](const auto &Pair) {
        const auto &[Asked, Named] = Pair;
        return Asked.For == Knob::Table ||
               (Asked.For == Knob::Versions && Named.From == Origin::Global);
      }))
    return;
  for (const Span Edit : Edits.Known.GraphEdits)
    Edits.refuse(
        Edit,
        "this may give a captured launch of '" + Body.Name +
            "' other arguments than it was chosen for",
        "capture the launch again, and pass that graph to cudaGraphExecUpdate");
}

static std::string summarise(const Request &Asked) {
  std::map<Knob::Use, std::vector<std::string>> Names;
  for (const Knob &Each : Asked.Knobs)
    Names[Each.For].push_back(Each.For == Knob::Versions
                                  ? Each.Name + "=" + join(Each.Values, ",")
                                  : Each.Name);
  std::vector<std::string> Parts;
  for (const auto &[For, Listed] : Names)
    Parts.push_back((For == Knob::Versions ? "versions for "
                     : For == Knob::Table  ? "hard-coded values for "
                                           : "quick division by ") +
                    join(Listed, ", "));
  return join(Parts, ", and ") +
         (Asked.Switch.empty() ? "" : " (with -D" + Asked.Switch + ")");
}

Expected<RewritePlan> planSpecialization(const Request &Asked,
                                         const SurveyResult &Known,
                                         const std::set<unsigned> &Surveyed,
                                         const Workspace &W,
                                         const Project &Tree) {
  Editor Edits(Asked, Known, W);
  Expected<std::vector<Chosen>> All = choose(Edits, Tree);
  if (!All)
    return All.takeError();
  for (const Chosen &What : *All) {
    refuseGraphEdits(What, Edits);
    addVersions(What, Edits);
    for (const Target *Body :
         concat<const Target *const>(What.Bodies, What.HostTwins))
      for (const auto [Each, Named] : zip(Asked.Knobs, Body->Subjects))
        if (Each.For == Knob::Table && Body->Error.empty())
          hardCodeTable(Named, Edits);
  }
  makeDivisors(*All, Edits);
  const std::string Name = "'" + All->front().first().Name + "' ";
  return std::move(Edits).finish("gave " + Name + summarise(Asked),
                                 Name + "has " + summarise(Asked) + " already",
                                 Surveyed);
}

} // namespace kerf::specialize
