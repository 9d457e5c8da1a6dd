#include "lib/Measure/Lines.h"
#include "lib/Measure/Trials/Summary.h"
#include "lib/Report/Printable.h"
#include "lib/Report/RenderPage.h"

namespace kerf::trials {

using json::Array;
using json::Object;

constexpr llvm::StringLiteral Page =
#include "Summary.inc"
    ;

static Object barsOf(const KernelRow &Row, double Longest) {
  const auto Bar = [&](const Estimate &Time) {
    return Object{
        {"value", formatSeconds(Time.Median)},
        {"width",
         formatv("{0:F1}", Longest > 0 ? 100 * Time.Median / Longest : 0)},
        {"ratio", Row.Ratio ? formatRatio(*Row.Ratio) : ""}};
  };
  return Object{{"name", printable(Row.Name)},
                {"before", Bar(Row.Before)},
                {"after", Row.After ? json::Value(Bar(*Row.After)) : false}};
}

static double longestOf(ArrayRef<KernelRow> Rows) {
  double Longest = 0;
  for (const KernelRow &Row : Rows)
    Longest = std::max(
        {Longest, Row.Before.Median, Row.After.value_or(Estimate()).Median});
  return Longest;
}

static void addCandidates(ArrayRef<CandidateRow> Rows, bool AreKept,
                          Array &Into) {
  for (const CandidateRow &Row : Rows) {
    Array Changes;
    for (const ChangeRow &Each : Row.Changes)
      Changes.push_back(Object{{"description", printable(Each.Description)},
                               {"place", printable(Each.Place)}});
    Into.push_back(Object{{"state", AreKept ? "kept" : "lost"},
                          {"heading", AreKept ? "Kept" : "Not kept"},
                          {"detail", printable(Row.Detail)},
                          {"changes", std::move(Changes)}});
  }
}

static json::Value diffOf(StringRef Patch) {
  Array All;
  for (const StringRef Line : linesOf(Patch)) {
    const bool IsHead = Line.starts_with("+++ ") || Line.starts_with("--- ");
    const StringRef Kind = IsHead                  ? "file"
                           : Line.starts_with('+') ? "added"
                           : Line.starts_with('-') ? "removed"
                           : Line.starts_with(' ') ? ""
                                                   : "file";
    All.push_back(Object{{"kind", Kind}, {"code", printable(Line)}});
  }
  return All.empty() ? json::Value(false) : Object{{"lines", std::move(All)}};
}

void printHtml(raw_ostream &OS, const Summary &Of, StringRef Project) {
  Array Times, Candidates, Lists;
  for (const KernelRow &Row : Of.Kernels)
    Times.push_back(barsOf(Row, longestOf(Of.Kernels)));
  for (const std::optional<KernelRow> &Row : {Of.AllKernels, Of.Wall})
    if (Row)
      Times.push_back(barsOf(*Row, longestOf(*Row)));
  addCandidates(Of.Kept, true, Candidates);
  addCandidates(Of.Lost, false, Candidates);
  for (const auto &[Heading, Items] :
       {std::pair("The patch assumes that", &Of.Assumptions),
        {"Compared", &Of.Compared},
        {"Left out, since it varies in the original too", &Of.LeftOut}})
    if (!Items->empty())
      Lists.push_back(Object{{"heading", Heading},
                             {"items", Array(map_range(*Items, printable))}});
  renderPage(OS, Page,
             Object{{"project", printable(Project)},
                    {"machine", printable(Of.Device.empty()
                                              ? Of.Host
                                              : Of.Device + " in " + Of.Host)},
                    {"builds", std::to_string(Of.Builds)},
                    {"pairs", std::to_string(Of.Pairs)},
                    {"headline", Of.Kept.empty() ? "Nothing was faster"
                                                 : "Before and after"},
                    {"times", std::move(Times)},
                    {"candidates", std::move(Candidates)},
                    {"patch", diffOf(Of.Patch)},
                    {"lists", std::move(Lists)}});
}

} // namespace kerf::trials
