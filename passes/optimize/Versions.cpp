#include "passes/optimize/Versions.h"

namespace kerf::optimize {

static std::string comparisonFor(const SeenValue &Value) {
  const KernelInput &Input = Value.Of;
  if (Input.IsEnumeration)
    return formatv("static_cast<{0}>({1}) == {2}",
                   bitWidth(Input.Repr) < 32 || Input.Repr == Scalar::Int32
                       ? "int"
                       : "long long",
                   Input.Name, Value.Literal);
  if (Input.Repr == Scalar::Bool)
    return (Value.Literal == "true" ? "" : "!") + Input.Name;
  return Input.Name + " == " + Value.Literal;
}

static std::vector<std::pair<Case, double>>
project(ArrayRef<SeenLaunches> Seen, const std::set<std::string> &Names) {
  MapVector<std::string, std::pair<Case, double>, StringMap<unsigned>> Kinds;
  for (const SeenLaunches &Each : Seen) {
    Case Own;
    for (const auto &[Name, Value] : Each.Values)
      if (Names.contains(Name))
        Own.push_back(Value);
    std::ranges::sort(Own, {}, [](const SeenValue &Value) {
      return std::tie(Value.Of.From, Value.Of.Index, Value.Of.Offset);
    });
    if (!Own.empty())
      Kinds.try_emplace(describe(Own), Own, 0).first->second.second +=
          Each.Share;
  }
  std::vector<std::pair<Case, double>> All;
  append_range(All, make_second_range(Kinds));
  std::ranges::stable_sort(All, std::greater(),
                           &std::pair<Case, double>::second);
  return All;
}

std::vector<Case>
chooseCases(ArrayRef<SeenLaunches> Seen,
            function_ref<bool(const KernelInput &)> IsWanted) {
  constexpr size_t MostCases = 8;
  constexpr double LeastShare = 0.03, LeastCovered = 0.85;
  std::map<std::string, std::set<StringRef>> ValuesOf;
  for (const SeenLaunches &Each : Seen)
    for (const auto &[Name, Value] : Each.Values)
      if (IsWanted(Value.Of))
        ValuesOf[Name].insert(Value.Literal);
  while (!ValuesOf.empty()) {
    const auto Names = make_first_range(ValuesOf);
    std::vector<Case> Cases;
    double Covered = 0;
    for (auto &[Own, Share] : project(Seen, {Names.begin(), Names.end()}))
      if (Share >= LeastShare && Cases.size() != MostCases) {
        Cases.push_back(std::move(Own));
        Covered += Share;
      }
    if (Covered >= LeastCovered) {
      // A case with fewer conditions would take the launches of one with more.
      std::ranges::stable_sort(Cases, std::greater(), &Case::size);
      return Cases;
    }
    ValuesOf.erase(std::ranges::max_element(
        ValuesOf, {}, [](const auto &Each) { return Each.second.size(); }));
  }
  return {};
}

std::string describe(ArrayRef<Case> Cases) {
  return join(map_range(Cases,
                        [](const Case &Each) {
                          return join(map_range(Each,
                                                [](const SeenValue &Value) {
                                                  return Value.Of.Name + " = " +
                                                         Value.Literal;
                                                }),
                                      ", ");
                        }),
              "; ");
}

/// \p Start and the comparisons, in lines of a usual length.
static std::string conditionOf(std::string Start,
                               ArrayRef<std::string> Comparisons) {
  constexpr size_t Width = 100;
  std::string Margin = Start;
  std::ranges::replace_if(Margin, [](char C) { return C != '\t'; }, ' ');
  for (const auto [Index, Each] : enumerate(Comparisons)) {
    const size_t Column = Start.size() - (Start.rfind('\n') + 1);
    if (Index != 0)
      Start += Column + Each.size() + 7 > Width ? " &&\n" + Margin : " && ";
    Start += Each;
  }
  return Start + ")";
}

std::vector<Edit> writeVersions(const KernelSite &Site, ArrayRef<Case> Cases) {
  if (!Site.Body)
    return {};
  // Each instance of a template must have the input, as one of the same kind.
  const auto IsInput = [&](const SeenValue &Value) {
    return all_of(Site.Instances, [&](const KernelInstance &Instance) {
      return any_of(Instance.Inputs, [&](const KernelInput &Own) {
        return Own.Name == Value.Of.Name &&
               Own.IsEnumeration == Value.Of.IsEnumeration;
      });
    });
  };
  std::vector<std::vector<std::string>> Conditions;
  for (const Case &Each : Cases) {
    std::vector<std::string> Own;
    append_range(
        Own, map_range(llvm::make_filter_range(Each, IsInput), comparisonFor));
    if (!Own.empty() && !is_contained(Conditions, Own))
      Conditions.push_back(std::move(Own));
  }
  if (Conditions.empty())
    return {};
  const BodyAsLambda &Body = *Site.Body;
  const std::string Margin = Body.Margin + Body.Level,
                    Call = Body.Level + Body.Name + "();";
  std::vector<std::string> Lines = {
      "// Each call is compiled on its own, with the values of its condition "
      "as constants."};
  for (const auto [Index, Each] : enumerate(Conditions))
    llvm::append_values(
        Lines,
        conditionOf(Margin + (Index == 0 ? "if (" : "else if ("), Each)
            .substr(Margin.size()),
        Call);
  llvm::append_values(Lines, "else", Call);
  return Body.closedBy(Lines);
}

} // namespace kerf::optimize
