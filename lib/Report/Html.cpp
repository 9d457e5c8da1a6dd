#include "lib/Edit/Diff.h"
#include "lib/Report/Printable.h"
#include "lib/Report/RenderPage.h"
#include "lib/Report/Report.h"
#include "lib/Report/SourceView.h"

using namespace llvm;

namespace kerf {

namespace {

using json::Array;
using json::Object;

constexpr StringLiteral Page =
#include "Page.inc"
    ;

/// Generated code has very long lines.
constexpr size_t MostColumns = 200;
constexpr size_t MostDiffLines = 200;

/// The values that the page's template shows. It escapes every one.
class PageData {
public:
  PageData(const Report &Result, const Project &Tree)
      : Result(Result), Tree(Tree), Sources(Result.Files, Tree) {}

  Object page() {
    Array Findings;
    for (const Level Severity : {Level::Warning, Level::Advice})
      for (const Finding &Found : Result.Findings)
        if (Found.Severity == Severity)
          Findings.push_back(finding(Found));
    Array Checks;
    for (const Rule &Each : Result.Rules)
      if (const size_t Count =
              std::ranges::count(Result.Findings, Each.Name, &Finding::Check))
        Checks.push_back(Object{{"name", Each.Name}, {"count", utostr(Count)}});
    Array Unparsed;
    for (const auto &[File, Cause] : Result.Unparsed)
      Unparsed.push_back(Object{{"file", printable(Tree.fromRoot(File))},
                                {"cause", printable(Cause.Message)}});
    for (const DeviceSite &Site : Result.Unread)
      Unparsed.push_back(Object{{"file", printable(Tree.fromRoot(Site.File)) +
                                             ":" + utostr(Site.Line)},
                                {"cause", printable(describeUnread(Site))}});
    const auto Share = [](Tally Count) {
      return utostr(Count.Read) + " of " + utostr(Count.Total);
    };
    const size_t Warnings =
        std::ranges::count(Result.Findings, Level::Warning, &Finding::Severity);
    return Object{{"project", printable(sys::path::filename(Tree.Root))},
                  {"version", KERF_VERSION},
                  {"warnings", utostr(Warnings)},
                  {"remarks", utostr(Result.Findings.size() - Warnings)},
                  {"analysed", utostr(Result.Analysed)},
                  {"kernelsRead", Share(Result.Kernels)},
                  {"launchesRead", Share(Result.Launches)},
                  {"checks", std::move(Checks)},
                  {"unparsed", std::move(Unparsed)},
                  {"findings", std::move(Findings)}};
  }

private:
  Object step(const FileRange &Where, StringRef Message, bool WithSource) {
    Object Made{{"text", printable(Message)}, {"source", false}};
    if (!WithSource)
      return Made;
    const TextPlace At = Sources.placeOf(Where.File, Where.Begin);
    const StringRef Marked = At.After.take_front(Where.End - Where.Begin);
    Made["source"] = Object{
        {"file", printable(Tree.fromRoot(Where.File))},
        {"line", utostr(At.Line)},
        {"before", printable(At.Before.ltrim().take_back(MostColumns))},
        {"marked", printable(Marked.take_front(MostColumns))},
        {"after", printable(At.After.substr(Marked.size(), MostColumns))}};
    return Made;
  }

  Array diff(const Fix &Remedy) {
    Array Lines;
    auto Add = [&](StringRef Kind, StringRef Label, StringRef Text) {
      if (Lines.size() == MostDiffLines)
        Lines.push_back(Object{{"kind", "file"},
                               {"label", ""},
                               {"code", "--diff shows the whole change"}});
      else if (Lines.size() < MostDiffLines)
        Lines.push_back(
            Object{{"kind", Kind},
                   {"label", Label.str()},
                   {"code", printable(Text.drop_front(byteOrderMarkSize(Text))
                                          .rtrim()
                                          .take_front(MostColumns))}});
    };
    for (const auto &[Path, Replaced] : replacementsOf(Remedy, Result.Files)) {
      Add("file", "", Tree.fromRoot(Path));
      for (LineChange &Change :
           changedLines(Result.Files.textOf(Path), Replaced)) {
        for (const std::string &Line : Change.Removed)
          Add("removed", utostr(++Change.OldIndex) + " -", Line);
        for (const std::string &Line : Change.Added)
          Add("added", utostr(++Change.NewIndex) + " +", Line);
      }
    }
    return Lines;
  }

  /// The figures that the fix changes, beside the two that always matter.
  static Array bars(const KernelEvidence &In) {
    Array Bars;
    for (const auto &[Name, Before] : In.Before) {
      const bool HasAfter = In.After && In.After->contains(Name);
      const uint64_t After = HasAfter ? In.After->at(Name) : Before;
      if (After == Before && Name != "instructions" && Name != "registers")
        continue;
      auto Bar = [&](uint64_t Value) {
        return Object{
            {"value", utostr(Value)},
            {"width",
             utostr(100 * Value / std::max<uint64_t>({Before, After, 1}))}};
      };
      Bars.push_back(
          Object{{"figure", Name},
                 {"now", Bar(Before)},
                 {"fixed", HasAfter ? json::Value(Bar(After)) : false}});
    }
    return Bars;
  }

  Object finding(const Finding &Found) {
    constexpr size_t MostKernels = 4;
    Array Notes;
    for (const auto &[Where, Message] : Found.Notes)
      Notes.push_back(
          step(Where, Message, !Where.File.empty() && Where != Found.Where));
    for (const std::string &Message : Found.EvidenceNotes)
      Notes.push_back(step(Found.Where, Message, false));
    Array Kernels;
    for (const KernelEvidence &In :
         ArrayRef(Found.Measured).take_front(MostKernels))
      Kernels.push_back(Object{{"kernel", printable(In.Name)},
                               {"architecture", In.Architecture},
                               {"bars", bars(In)}});

    Object Made = step(Found.Where, Found.Message, true);
    Made["check"] = Found.Check;
    Made["level"] = Found.Severity == Level::Warning ? "warning" : "remark";
    Made["notes"] = std::move(Notes);
    Made["kernels"] = std::move(Kernels);
    Made["safety"] = !Found.Remedy            ? "none"
                     : Found.Remedy->isSafe() ? "safe"
                                              : "unsafe";
    Made["fix"] = false;
    if (Found.Remedy)
      Made["fix"] = Object{{"description", printable(describe(*Found.Remedy))},
                           {"lines", diff(*Found.Remedy)}};
    return Made;
  }

  const Report &Result;
  const Project &Tree;
  SourceView Sources;
};

} // namespace

void printHtml(raw_ostream &OS, const Report &Result, const Project &Tree) {
  renderPage(OS, Page, PageData(Result, Tree).page());
}

} // namespace kerf
