#include "passes/specialize/Editor.h"
#include "lib/Refactor/Assumptions.h"
#include "lib/Refactor/Survey/Surveys.h"

using namespace llvm;

namespace tok = clang::tok;

namespace kerf::specialize {

Editor::Editor(const Request &Asked, const SurveyResult &Known,
               const Workspace &W)
    : PlanEditor(W), Asked(Asked), Known(Known) {
  std::map<Span, Id> KeyAt;
  for (const Signature &D : Known.Signatures)
    Same.unionSets(KeyAt.try_emplace(D.NameText, D.Function).first->second,
                   D.Function);
  for (const Signature &D : Known.Signatures) {
    std::vector<Signature> &All = Declarations[canonical(D.Function)];
    const auto Twin = std::ranges::find(All, D.NameText, &Signature::NameText);
    if (Twin == All.end()) {
      All.push_back(D);
      continue;
    }
    const bool Disagree =
        Twin->has(Signature::First) != D.has(Signature::First);
    const uint16_t Linked = (Twin->Flags | D.Flags) & Signature::Linked;
    const std::string Obstacle = std::max(Twin->Obstacle, D.Obstacle);
    if (D.has(Signature::Kernel) && !Twin->has(Signature::Kernel))
      *Twin = D;
    Twin->Flags |= Linked;
    Twin->Obstacle = Disagree && !Twin->has(Signature::Kernel)
                         ? "files read its declarations in different orders"
                         : Obstacle;
  }
  for (const Mention &Use : Known.Mentions)
    Mentions[canonical(Use.Function)].push_back(&Use);
}

Id Editor::canonical(Id Function) const {
  return Same.contains(Function) ? Same.getLeaderValue(Function) : Function;
}

ArrayRef<Signature> Editor::declarationsOf(Id Function) const {
  return entriesOf(Declarations, canonical(Function));
}

const Signature *Editor::definitionOf(Id Function) const {
  return find_singleton<const Signature>(
      declarationsOf(Function),
      [](const Signature &D, bool) { return D.Body ? &D : nullptr; });
}

ArrayRef<const Mention *> Editor::mentionsOf(Id Function) const {
  return entriesOf(Mentions, canonical(Function));
}

void Editor::requireNoUnseenUse(StringRef Name, Span Declared, Span Scope) {
  for (const Span Use : Source.unseenUsesOf(Name))
    if (!isInClause(Use, Known.Clauses) &&
        (Scope ? Scope.contains(Use)
               : areReadTogether(W.P, Use.File, Declared.File)))
      assume(Use, "this use of '" + Name +
                      "', which no compile command reads, needs no change");
}

void Editor::requireAllCallsSeen(Id Function) {
  for (const Signature &D : declarationsOf(Function)) {
    requireNoUnseenUse(D.Name, D.NameText);
    if (D.Body && D.has(Signature::Linked))
      remark(Weight::IfOpen, D.NameText,
             "no code beyond the analysed files calls " + inQuotes(D.Name));
    for (const kerf::Function &F : W.P.functions())
      if (F.NameText == D.NameText && W.P.isNamedInDamagedCode(F))
        assume(D.NameText,
               "the code that kerf could not read, and that names '" + D.Name +
                   "', needs no change");
  }
}

void Editor::replace(Span Text, const Twine &With) {
  const std::string New = With.str();
  if (!isInProject(Text))
    return refuse(Text, "this needs a change, but lies outside the project",
                  "name a folder that holds it with --root");
  if (Text.Begin != Text.End &&
      Replaced.try_emplace(Text, New).first->second != New)
    return refuse(Text,
                  "the instances or configurations of this text need "
                  "different changes",
                  "give each its own copy");
  if (StringRef(New).contains("kerf::") || StringRef(New).contains("KERF_")) {
    RuntimeUsers.insert(Text.File);
  }
  if (!is_contained(Edits, std::pair(Text, New)))
    Edits.emplace_back(Text, New);
}

// No source holds a null, so one can mark the number of a copy.
std::string Editor::copyOf(Span Text) {
  if (!is_contained(Copies, Text))
    Copies.push_back(Text);
  return '\0' + std::to_string(find(Copies, Text) - Copies.begin()) + '\0';
}

std::string Editor::withCopies(StringRef New) const {
  std::string Result;
  SmallVector<StringRef> Parts;
  New.split(Parts, '\0');
  for (const auto [Index, Part] : enumerate(Parts)) {
    size_t Number = 0;
    if (Index % 2 == 0 || !to_integer(Part, Number)) {
      Result += Part;
      continue;
    }
    const Span Whole = Copies[Number];
    std::multimap<Span, StringRef> Within;
    for (const auto &[Text, With] : Edits)
      if (Whole.contains(Text) && Text != Whole && Text != Whole.start() &&
          Text != Whole.end())
        Within.emplace(Text, With);
    Span Rest = Whole;
    for (const auto &[Text, With] : Within)
      if (Rest.contains(Text)) {
        Result +=
            Source.of(spanning(Rest, Text.start())).str() + withCopies(With);
        Rest.Begin = Text.End;
      }
    Result += Source.of(Rest);
  }
  return Result;
}

void Editor::addToTop(Span Body, const Twine &Statement) {
  if (!is_contained(Tops[Body].Statements, Statement.str()))
    Tops[Body].Statements.push_back(Statement.str());
}

void Editor::wrapBody(Span Body, const Twine &Open, const Twine &Close) {
  addToTop(Body, Open);
  Tops[Body].Outside = Tops[Body].Statements.size();
  Tops[Body].Close = Close.str();
}

void Editor::indent(Span Text, StringRef By) {
  for (const Span Line : Source.indentableLinesIn(Text))
    if (!Out.removes({Line.File, Line.Begin, Line.Begin + 1}))
      replace(Line, By);
}

void Editor::finishTop(Span Body, const Top &Added) {
  const Span Open{Body.File, Body.Begin, Body.Begin + 1};
  const Span Close{Body.File, Body.End - 1, Body.End};
  const ArrayRef<RawToken> Inside = Source.tokensIn(between(Open, Close));
  const RawToken *First =
      find_if(Inside, [](const RawToken &T) { return !T.IsInDirective; });
  if (!Source.startsLine(Close) || First == Inside.end() ||
      !Source.of(between(Open, Inside.front().Text)).contains('\n')) {
    replace(Open.end(), " " + join(Added.Statements, " "));
    if (!Added.Close.empty())
      replace(Close.start(), Added.Close + " ");
    return;
  }
  const std::string Level = Source.levelIn(Body.File);
  const std::string Margin = Source.indentOf(First->Text).str();
  std::string Text;
  for (const auto [Index, Statement] : enumerate(Added.Statements))
    Text += "\n" + Margin +
            (Index >= Added.Outside && !Added.Close.empty() ? Level : "") +
            Statement;
  replace(Source.endOfLine(Open), Text);
  if (Added.Close.empty())
    return;
  const auto LastLine =
      static_cast<uint32_t>(Close.Begin - Source.indentOf(Close).size());
  indent({Body.File, Body.Begin, LastLine}, Level);
  replace({Body.File, LastLine, LastLine}, Margin + Added.Close + "\n");
}

std::string Editor::fresh(const Twine &Wanted, ArrayRef<Span> Scopes) const {
  std::string Name = Wanted.str();
  for (unsigned Suffix = 2;
       any_of(Scopes, [&](Span Scope) { return !!Source.find(Scope, Name); });
       ++Suffix)
    Name = (Wanted + Twine(Suffix)).str();
  return Name;
}

Span Editor::headOf(const Signature &D) const {
  Span Head = D.Text.start();
  unsigned Depth = 0;
  bool HoldsCode = false;
  for (const RawToken &T :
       reverse(Source.tokensIn({Head.File, 0, D.NameText.Begin}))) {
    const bool IsOwn = T.Text.Begin >= D.Text.Begin;
    if (T.startsDirective()) {
      const StringRef Word = Source.of(Source.after(T.Text).Text);
      if (Word == "endif") {
        ++Depth;
      } else if (Depth == 0 && !IsOwn) {
        break;
      } else if (Depth != 0 && Word.starts_with("if")) {
        --Depth;
        if (Depth == 0 && std::exchange(HoldsCode, false) && !IsOwn)
          Head = T.Text.start();
      }
    } else if (!T.IsInDirective) {
      if (!IsOwn && (Depth == 0 || T.is(tok::semi) || T.is(tok::l_brace) ||
                     T.is(tok::r_brace)))
        break;
      HoldsCode |= Depth != 0;
    }
  }
  return Head;
}

Span Editor::aboveComment(Span Text) const {
  const Span Earlier = Source.before(Text).Text;
  const uint32_t Floor = Earlier ? Source.endOfLine(Earlier).End : 0;
  StringRef Gap = Source.of({Text.File, Floor, Text.Begin});
  Span Start = Text.start();
  for (Gap = Gap.rsplit('\n').first; Gap.contains('\n');) {
    const auto [Above, Line] = Gap.rsplit('\n');
    if (Line.trim().empty())
      break;
    Start.Begin = Start.End =
        Floor + Above.size() + 1 + Line.size() - Line.ltrim().size();
    Gap = Above;
  }
  // A blank line may stand within a block comment.
  const StringRef Before = Source.of({Text.File, Floor, Start.Begin});
  return Before.count("/*") == Before.count("*/") ? Start : Text.start();
}

std::string Editor::among(const Subject &Of) const {
  return (Asked.Switch.empty()
              ? "kerf::among<"
              : "kerf::among_if<KERF_IS_ON(" + Asked.Switch + "), ") +
         join(Of.Values, ", ") + ">";
}

/// Whether a macro of \p File may be a name within the standard headers.
static bool definesCommonWord(FileId File, const SourceText &Source) {
  const ArrayRef<RawToken> All = Source.tokensIn(Source.whole(File));
  return any_of(All, [&](const RawToken &T) {
    if (!T.IsInDirective || Source.of(T.Text) != "define")
      return false;
    const StringRef Name = Source.of(Source.after(T.Text).Text);
    return !Name.starts_with('_') && none_of(Name, isUpper);
  });
}

/// The header needs the standard library's, which must precede such macros.
void Editor::includeRuntime() {
  const std::string Header = "<kerf/specialize.hpp>";
  std::set<FileId> Early;
  for (const FileId File : RuntimeUsers)
    for (const unsigned Job : W.P.file(File).Jobs) {
      const auto &Read = W.P.unit(Job).IncludedAt;
      if (none_of(make_first_range(Read), [&](FileId Other) {
            return W.P.file(Other).IsInProject &&
                   definesCommonWord(Other, Source);
          }))
        continue;
      for (const auto &[Other, Directive] : Read)
        if (!Directive && W.P.file(Other).IsInProject)
          Early.insert(Other);
    }
  for (const FileId File : Early) {
    const Span All = Source.whole(File);
    if (!StringRef(Source.flattened(All)).contains(Header))
      Out.replace(Source.after(All.start()).Text.start(),
                  "#include " + Header + "\n");
  }
  for (const FileId File : RuntimeUsers)
    if (!Early.contains(File))
      Out.include(File, Header);
  Plan.BringsRuntime = !RuntimeUsers.empty();
}

RewritePlan Editor::finish(const Twine &Done, const Twine &Unchanged,
                           const std::set<unsigned> &Surveyed) && {
  for (const auto &[Body, Added] : Tops)
    finishTop(Body, Added);
  includeRuntime();
  for (const auto &[Text, With] : Edits)
    Out.replace(Text, withCopies(With));
  // A run that changes nothing assumes nothing.
  if (Edits.empty())
    std::erase_if(Against,
                  [](const auto &Each) { return !Each.second.isUnknown(); });
  conclude(Done, Surveyed);
  Plan.Switch = Asked.Switch;
  if (Plan.Change.Edits.empty())
    Plan.Change.Description = Unchanged.str();
  return std::move(Plan);
}

} // namespace kerf::specialize
