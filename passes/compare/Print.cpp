#include "lib/Measure/Json.h"
#include "lib/Report/Printable.h"
#include "lib/Report/RenderPage.h"
#include "lib/Report/SourceView.h"
#include "passes/compare/Comparison.h"

namespace kerf::compare {

using llvm::json::Array;
using llvm::json::Object;

namespace {

/// A figure or an opcode, with its count on each side.
struct Row {
  std::string Name;
  std::array<std::string, 2> Values;
};

} // namespace

static std::string placeOf(const FileRange &Where, SourceView &Sources,
                           const Project &Tree) {
  return formatv("{0}:{1}", Tree.fromCurrentFolder(Where.File),
                 Sources.placeOf(Where.File, Where.Begin).Line);
}

/// The times, the main figures, and the opcodes whose counts differ most.
static std::vector<Row> rowsOf(const ComparedPair &Each) {
  constexpr size_t MostOpcodes = 8;
  std::vector<Row> Rows;
  const auto TimeOf = [](const Routine *Of) {
    return Of->Seconds ? formatv("{0:F3} ms", *Of->Seconds * 1e3).str() : "-";
  };
  if (Each.Both[0]->Seconds || Each.Both[1]->Seconds)
    Rows.push_back({"time", {TimeOf(Each.Both[0]), TimeOf(Each.Both[1])}});
  const auto CountIn = [](const Figures &All, const std::string &Name) {
    return All.contains(Name) ? static_cast<int64_t>(All.at(Name)) : 0;
  };
  const auto Add = [&](const std::array<Figures, 2> &Both,
                       const std::string &Name) {
    Row &Made = Rows.emplace_back(Row{Name});
    for (const auto [Value, All] : zip(Made.Values, Both))
      Value = All.empty() ? "-" : std::to_string(CountIn(All, Name));
  };
  for (const std::string Name :
       {"instructions", "registers", "spills", "shared"})
    if (CountIn(Each.Compiled[0], Name) + CountIn(Each.Compiled[1], Name) != 0)
      Add(Each.Compiled, Name);
  std::set<std::pair<int64_t, std::string>> ByGap;
  for (const Figures &Mix : Each.Mix)
    for (const std::string &Opcode : make_first_range(Mix))
      if (const int64_t Gap = std::abs(CountIn(Each.Mix[0], Opcode) -
                                       CountIn(Each.Mix[1], Opcode)))
        ByGap.emplace(-Gap, Opcode);
  for (const auto [Index, Opcode] : enumerate(make_second_range(ByGap)))
    if (Index < MostOpcodes)
      Add(Each.Mix, Opcode);
  return Rows;
}

void printPairs(raw_ostream &OS, const Comparison &Of, const Project &Tree) {
  SourceView Sources(Of.Result.Files, Tree);
  const auto Describe = [&](const Outline &Code) {
    return printable(Code.Title + " at " + placeOf(Code.Where, Sources, Tree));
  };
  for (const ComparedPair &Each : Of.Pairs) {
    OS << "pair: " << Describe(*Each.Code[0]) << " and "
       << Describe(*Each.Code[1]) << '\n';
    for (const auto &[Name, Values] : rowsOf(Each))
      OS << formatv("  {0,-14}{1,14}{2,14}\n", Name, Values[0], Values[1]);
  }
  for (const auto [Side, All] : zip(std::array{"left", "right"}, Of.Unpaired))
    for (const Routine *Each : All)
      OS << "only " << Side << ": " << Describe(Each->first()) << '\n';
}

void printJson(raw_ostream &OS, const Comparison &Of, const Project &Tree) {
  SourceView Sources(Of.Result.Files, Tree);
  const auto Describe = [&](const Routine &Each) {
    const Outline &Code = Each.first();
    return Object{
        {"name", asUtf8(Code.Names.front())},
        {"file", asUtf8(Tree.fromRoot(Code.Where.File))},
        {"line", Sources.placeOf(Code.Where.File, Code.Where.Begin).Line},
        {"seconds", Each.Seconds}};
  };
  Array Pairs;
  for (const ComparedPair &Each : Of.Pairs) {
    Object Made{
        {"findings",
         Array(map_range(Each.Findings, std::mem_fn(&Finding::Fingerprint)))}};
    for (const auto [Key, Twin, Known, Mix] :
         zip(std::array{"left", "right"}, Each.Both, Each.Compiled, Each.Mix)) {
      Object Side = Describe(*Twin);
      Side["figures"] = toJson(Known);
      Side["instructions"] = toJson(Mix);
      Made[Key] = std::move(Side);
    }
    Pairs.push_back(std::move(Made));
  }
  Object Unpaired;
  for (const auto [Key, All] : zip(std::array{"left", "right"}, Of.Unpaired)) {
    Array Listed;
    for (const Routine *Each : All)
      Listed.push_back(Describe(*Each));
    Unpaired[Key] = std::move(Listed);
  }
  kerf::printJson(
      OS, Of.Result, Tree,
      Object{{"pairs", std::move(Pairs)}, {"unpaired", std::move(Unpaired)}});
}

/// The body of \p Code, and that of each callee which a finding points into.
static Array listingsOf(const Outline &Code, ArrayRef<Finding> Findings,
                        const Comparison &Of, SourceView &Sources,
                        const Project &Tree) {
  constexpr size_t MostLines = 400, MostColumns = 200;
  std::set<FileRange> Blamed, Noted;
  for (const Finding &Found : Findings) {
    Blamed.insert(Found.Where);
    Noted.insert(Found.Notes.front().Where);
  }
  const auto Marks = [](const std::set<FileRange> &Places,
                        const FileRange &Text) {
    const auto Next = Places.lower_bound({Text.File, Text.Begin});
    return Next != Places.end() && Next->File == Text.File &&
           Next->Begin < Text.End;
  };
  std::vector<FileRange> Shown = {Code.Body};
  if (Code.Where.File == Code.Body.File)
    Shown.front().Begin = std::min(Code.Where.Begin, Code.Body.Begin);
  for (const FileRange &Callee :
       llvm::concat<const FileRange>(Code.Code, Code.Launched.Places))
    if ((Marks(Blamed, Callee) || Marks(Noted, Callee)) &&
        none_of(Shown, [&](const FileRange &Outer) {
          return Outer.File == Callee.File && Outer.Begin <= Callee.Begin &&
                 Callee.End <= Outer.End;
        }))
      Shown.push_back(Callee);
  Array Listings;
  for (const FileRange &Range : Shown) {
    const StringRef Text = Of.Result.Files.textOf(Range.File);
    Array Lines;
    for (unsigned Begin =
             Range.Begin -
             Sources.placeOf(Range.File, Range.Begin).Before.size();
         Begin < Range.End && Lines.size() != MostLines;) {
      const TextPlace At = Sources.placeOf(Range.File, Begin);
      const FileRange Line{
          Range.File, Begin,
          static_cast<unsigned>(
              std::min(Text.find('\n', Begin), Text.size() - 1) + 1)};
      Lines.push_back(
          Object{{"number", std::to_string(At.Line)},
                 {"code", printable(At.After.take_front(MostColumns))},
                 {"kind", Marks(Blamed, Line)  ? "removed"
                          : Marks(Noted, Line) ? "added"
                                               : ""}});
      Begin = Line.End;
    }
    Listings.push_back(Object{{"file", printable(Tree.fromRoot(Range.File))},
                              {"lines", std::move(Lines)}});
  }
  return Listings;
}

void printHtml(raw_ostream &OS, const Comparison &Of, const Project &Tree) {
  constexpr llvm::StringLiteral Page =
#include "SideBySide.inc"
      ;
  SourceView Sources(Of.Result.Files, Tree);
  Array Pairs, Unpaired;
  for (const ComparedPair &Each : Of.Pairs) {
    Array Findings, Sides, Rows;
    for (const Finding &Found : Each.Findings)
      Findings.push_back(Object{
          {"level", Found.Severity == Level::Warning ? "warning" : "remark"},
          {"place", printable(placeOf(Found.Where, Sources, Tree))},
          {"text", printable(Found.Message)},
          {"note", printable(Found.Notes.front().Message)}});
    for (const Outline *Code : Each.Code)
      Sides.push_back(Object{
          {"title", printable(Code->Title)},
          {"listings", listingsOf(*Code, Each.Findings, Of, Sources, Tree)}});
    for (const auto &[Name, Values] : rowsOf(Each))
      Rows.push_back(
          Object{{"name", Name}, {"left", Values[0]}, {"right", Values[1]}});
    Pairs.push_back(
        Object{{"level", std::ranges::count(Each.Findings, Level::Warning,
                                            &Finding::Severity)
                             ? "warning"
                             : "remark"},
               {"isOpen", !Each.Findings.empty()},
               {"left", printable(Each.Code[0]->Title)},
               {"right", printable(Each.Code[1]->Title)},
               {"findings", std::move(Findings)},
               {"rows", std::move(Rows)},
               {"sides", std::move(Sides)}});
  }
  for (const auto [Side, All] : zip(std::array{"left", "right"}, Of.Unpaired))
    for (const Routine *Each : All)
      Unpaired.push_back(Object{
          {"side", Side},
          {"title", printable(Each->first().Title)},
          {"place", printable(placeOf(Each->first().Where, Sources, Tree))}});
  renderPage(OS, Page,
             Object{{"leftPath",
                     printable(Tree.fromRoot(Of.Ports[0]->Of.Named.front()))},
                    {"rightPath",
                     printable(Tree.fromRoot(Of.Ports[1]->Of.Named.front()))},
                    {"pairs", std::move(Pairs)},
                    {"unpaired", std::move(Unpaired)}});
}

} // namespace kerf::compare
