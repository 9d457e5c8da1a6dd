#include "lib/Refactor/FixBuilder.h"
#include "lib/Build/Build.h"
#include "lib/Build/Files.h"
#include "lib/Model/Hash.h"
#include "lib/Refactor/OtherTargets.h"
#include "clang/Format/Format.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

namespace tok = clang::tok;

namespace kerf {

void FixBuilder::replace(Span Text, const Twine &With) {
  if (std::pair Change{Text, With.str()}; !is_contained(Edits, Change))
    Edits.push_back(std::move(Change));
}

void FixBuilder::add(ArrayRef<Edit> More) {
  const ArrayRef<SourceFile> Files = W.P.files();
  for (const auto &[Range, Text] : More) {
    const auto File = static_cast<FileId>(
        std::ranges::find(Files, Range.File, &SourceFile::Path) -
        Files.begin() + 1);
    Edits.emplace_back(Span{File, Range.Begin, Range.End}, Text);
  }
}

void FixBuilder::replaceByDefault(Span Text, const Twine &With) {
  Defaults.try_emplace(Text, With.str());
}

Span FixBuilder::withBlanksAfter(Span Text) const {
  const StringRef Rest = W.Source.of({Text.File, Text.End, UINT32_MAX});
  Text.End += Rest.size() - Rest.ltrim(" \t").size();
  return Text;
}

void FixBuilder::removeWords(Span Text) {
  const Span Lines = W.Source.ownLinesOf(Text);
  const bool KeepsComment = W.Source.of(Lines).contains("//");
  Span Removed = Lines && !KeepsComment ? Lines : withBlanksAfter(Text);
  // No blank is left at the end of a line, or before a semicolon.
  const StringRef Next = W.Source.of({Text.File, Removed.End, Removed.End + 1});
  if (Removed != Lines && Next.find_first_of("\r\n;") == 0)
    Removed.Begin = W.Source.of({Text.File, 0, Text.Begin}).rtrim(" \t").size();
  replace(Removed, "");
}

void FixBuilder::removeItem(Span Item) { Items.insert(Item); }

void FixBuilder::removeStatement(Span Statement) {
  Statements[Statement].IsRemoved = true;
}

void FixBuilder::insertBefore(Span Statement, const Twine &Another) {
  std::vector<std::string> &Before = Statements[Statement].Before;
  if (!is_contained(Before, Another.str()))
    Before.push_back(Another.str());
}

void FixBuilder::include(FileId File, StringRef Header) {
  Includes.emplace(File, Header);
}

void FixBuilder::includeRuntime(FileId File, StringRef Name) {
  include(File, ("<kerf/" + Name + ">").str());
  Result.NeedsRuntime = true;
  if (Name == "scan.hpp" || Name == "alpaka.hpp" || Name == "global_heap.hpp")
    Conditions &= Verdict::provedIf(
        !isReadAsHip(W, File),
        "the runtime's " + Name.str() +
            " is for CUDA, and this file is also built as HIP");
}

void FixBuilder::createFile(std::string Path, std::string Text) {
  Result.Edits.push_back({{std::move(Path)}, std::move(Text)});
}

void FixBuilder::addSubject(Span Text) {
  if (Text)
    addSubject(hashOf(withoutRoot(W.P.file(Text.File).Path, W.P.build().Root),
                      Text.Begin));
}

bool FixBuilder::removes(Span Text) const {
  auto Covers = [&](Span Gone) { return Gone.contains(Text); };
  return any_of(make_first_range(Edits), Covers) || any_of(Items, Covers) ||
         any_of(Statements, [&](const auto &Entry) {
           return Entry.second.IsRemoved && Covers(Entry.first);
         });
}

bool FixBuilder::hasSameEdits(const FixBuilder &Other) const {
  return std::tie(Edits, Defaults, Items, Statements, Includes) ==
         std::tie(Other.Edits, Other.Defaults, Other.Items, Other.Statements,
                  Other.Includes);
}

/// Removes a run of neighbouring items.
void FixBuilder::finishItem(Span Run) {
  const SourceText &Source = W.Source;
  const RawToken Previous = Source.before(Run), Next = Source.after(Run);
  if (Next.is(tok::comma)) {
    const Span WithComma = spanning(Run, Next.Text);
    const Span Gap = between(Next.Text, Source.after(Next.Text).Text);
    if (const Span Lines = Source.ownLinesOf(WithComma))
      replace(Lines, "");
    else if (!Source.of(Gap).contains('\n') || !Previous.is(tok::comma))
      replace(Source.of(Gap).trim().empty() ? spanning(Run, Gap)
                                            : withBlanksAfter(WithComma),
              "");
    else
      replace(spanning(Previous.Text.end(), Next.Text), "");
    return;
  }
  if (!Previous.is(tok::comma) && !Previous.is(tok::colon))
    return replace(Run, "");
  if (!Source.of(between(Previous.Text, Run)).trim().empty()) {
    replace(Previous.Text, "");
    return removeWords(Run);
  }
  const Span Kept = Source.before(Previous.Text).Text;
  const bool IsBare = Source.of(between(Kept, Previous.Text)).trim().empty();
  replace(spanning(IsBare ? Kept.end() : Previous.Text, Run), "");
}

void FixBuilder::finishItems() {
  Span Run;
  for (const Span Item : std::exchange(Items, {})) {
    const RawToken Next = W.Source.after(Run);
    if (Run.contains(Item))
      continue;
    if (Next.is(tok::comma) &&
        W.Source.after(Next.Text).Text.start() == Item.start()) {
      Run.End = Item.End;
    } else if (const Span Ended = std::exchange(Run, Item)) {
      finishItem(Ended);
    }
  }
  if (Run)
    finishItem(Run);
}

void FixBuilder::finishStatement(Span Statement, const StatementEdit &Change) {
  const std::string Break = W.Source.breakAt(Statement);
  if (!Change.IsRemoved)
    return replace(Statement.start(), join(Change.Before, Break) + Break);
  if (!Change.Before.empty())
    return replace(Statement, join(Change.Before, Break));
  if (const Span Lines = W.Source.ownLinesOf(Statement))
    return replace(Lines, "");
  removeWords(Statement);
}

void FixBuilder::finishIncludes() {
  using namespace clang::tooling;
  const IncludeStyle Style = clang::format::getLLVMStyle().IncludeStyle;
  FileId Previous = 0;
  for (const auto &[File, Header] : Includes) {
    const std::string &Path = W.P.file(File).Path;
    const HeaderIncludes Existing(Path, W.Source.of(W.Source.whole(File)),
                                  Style);
    const std::optional<Replacement> Added =
        Existing.insert(StringRef(Header).trim("<>\""), Header.front() == '<',
                        IncludeDirective::Include);
    // The library may choose a place under a condition, or before a mark.
    const Span Top = W.Source.topOf(File);
    if (!Added)
      continue;
    const Span Chosen{File, Added->getOffset(), Added->getOffset()};
    const bool IsPlain = Chosen.Begin != 0 && Chosen <= Top &&
                         !W.Source.find(spanning(Chosen, Top), "endif");
    const uint32_t At = (IsPlain ? Chosen : Top).Begin;
    const StringRef Before = W.Source.of({File, 0, At}).drop_back(At != 0);
    const StringRef LineAbove = Before.substr(Before.rfind('\n') + 1).ltrim();
    const bool StandsApart =
        std::exchange(Previous, File) != File && LineAbove.starts_with("#") &&
        !LineAbove.drop_front().ltrim().starts_with("include");
    Result.Edits.push_back(
        {{Path, At, At},
         (StandsApart ? "\n#include " : "#include ") + Header + "\n"});
  }
}

Fix FixBuilder::finish(const Twine &Description, Proof Grounds) && {
  finishIncludes();
  const size_t NumIncludes = Result.Edits.size();
  for (const auto &[Text, With] : Defaults)
    if (!removes(Text))
      replace(Text, With);
  finishItems();
  for (const auto &[Statement, Change] : Statements)
    finishStatement(Statement, Change);

  // Of edits that begin together, insertions come first and then the longest.
  std::ranges::stable_sort(Edits, {}, [](const auto &Change) {
    const Span Text = Change.first;
    return std::tuple(Text.start(), Text.End != Text.Begin, ~Text.End);
  });
  Span Reached;
  for (auto &[Text, With] : Edits) {
    if (Text.File == Reached.File && Text.Begin < Reached.End) {
      if (Text.End <= Reached.End)
        continue;
      // Two removals have both taken the blanks between them.
      if (With.empty())
        Text.Begin = Reached.End;
    }
    if (Text.File != Reached.File)
      Conditions &= isOnlyBuiltAsSeen(W, Text.File);
    Reached = Text;
    const FileRange Range = W.Source.rangeOf(Text);
    // The top of a file may lie within the first thing in it, which goes.
    for (Edit &Include : MutableArrayRef(Result.Edits).take_front(NumIncludes))
      if (Include.Range.File == Range.File &&
          Range.Begin < Include.Range.Begin && Include.Range.Begin < Range.End)
        Include.Range.Begin = Include.Range.End = Range.Begin;
    Result.Edits.push_back({Range, std::move(With)});
  }
  Result.Description = Description.str();
  Result.Grounds = std::move(Grounds);
  Result.Grounds.require(Conditions);
  return std::move(Result);
}

} // namespace kerf
