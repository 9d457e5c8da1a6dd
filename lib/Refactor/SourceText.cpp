#include "lib/Refactor/SourceText.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;
namespace tok = clang::tok;

namespace kerf {

constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

Span SourceText::whole(FileId File) const {
  return {File, 0, static_cast<uint32_t>(TextOf(P.file(File).Path).size())};
}

StringRef SourceText::of(Span Text) const {
  return Text ? TextOf(P.file(Text.File).Path).slice(Text.Begin, Text.End) : "";
}

std::string SourceText::flattened(Span Text) const {
  std::string Line;
  uint32_t Reached = Text.Begin;
  for (const RawToken &Next : tokensIn(Text)) {
    if (Next.Text.Begin != Reached && !Line.empty())
      Line += ' ';
    Line += of(Next.Text);
    Reached = Next.Text.End;
  }
  return Line;
}

FileRange SourceText::rangeOf(Span Text) const {
  return {P.file(Text.File).Path, Text.Begin, Text.End};
}

ArrayRef<RawToken> SourceText::tokensOf(FileId File) const {
  const auto [Entry, IsNew] = Tokens.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.CUDA = Language.LineComment = Language.RawStringLiterals = true;
  // The lexer needs a null at the end.
  const std::string Text = of(whole(File)).str();
  clang::Lexer Raw(clang::SourceLocation(), Language, Text.c_str(),
                   Text.c_str(), Text.c_str() + Text.size());
  bool IsInDirective = false;
  for (clang::Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    const uint32_t End = Raw.getCurrentBufferOffset();
    Entry->second.push_back({{File, End - Next.getLength(), End},
                             Next.getKind(),
                             IsInDirective,
                             Next.isAtStartOfLine()});
  }
  return Entry->second;
}

ArrayRef<RawToken> SourceText::tokensIn(Span Text) const {
  if (!Text)
    return {};
  const ArrayRef<RawToken> All = tokensOf(Text.File);
  auto FirstFrom = [&](uint32_t Offset) {
    return partition_point(
        All, [&](const RawToken &T) { return T.Text.Begin < Offset; });
  };
  return {FirstFrom(Text.Begin), FirstFrom(std::max(Text.Begin, Text.End))};
}

RawToken SourceText::before(Span Text) const {
  const ArrayRef<RawToken> Earlier = tokensIn({Text.File, 0, Text.Begin});
  return Earlier.empty() ? RawToken() : Earlier.back();
}

RawToken SourceText::after(Span Text) const {
  const ArrayRef<RawToken> Later = tokensIn({Text.File, Text.End, UINT32_MAX});
  return Later.empty() ? RawToken() : Later.front();
}

Span SourceText::find(Span Text, StringRef Word) const {
  const StringRef Bytes = of(Text);
  for (const RawToken &T : tokensIn(Text))
    if (Bytes.slice(T.Text.Begin - Text.Begin, T.Text.End - Text.Begin) == Word)
      return T.Text;
  return {};
}

std::string SourceText::placeOf(Span Text) const {
  if (!Text)
    return "code that no source spells";
  return (sys::path::filename(P.file(Text.File).Path) + ":" +
          Twine(of({Text.File, 0, Text.Begin}).count('\n') + 1))
      .str();
}

bool SourceText::isParenthesized(Span Text) const {
  const ArrayRef<RawToken> All = tokensIn(Text);
  int Depth = 0;
  return All.size() > 1 && all_of(All.drop_back(), [&](auto &Each) {
           Depth += Each.is(tok::l_paren) - Each.is(tok::r_paren);
           return Depth > 0;
         });
}

bool SourceText::hasDirective(Span Text) const {
  return any_of(tokensIn(Text), std::mem_fn(&RawToken::startsDirective));
}

uint32_t SourceText::lineStart(Span Text) const {
  const StringRef Before = of({Text.File, 0, Text.Begin});
  if (const size_t Break = Before.rfind('\n'); Break != StringRef::npos)
    return Break + 1;
  return Before.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
}

StringRef SourceText::indentOf(Span Text) const {
  const StringRef Line = of({Text.File, lineStart(Text), Text.Begin});
  return Line.drop_back(Line.ltrim(" \t").size());
}

bool SourceText::startsLine(Span Text) const {
  return lineStart(Text) + indentOf(Text).size() == Text.Begin;
}

Span SourceText::ownLinesOf(Span Text) const {
  const StringRef Rest = of({Text.File, Text.End, UINT32_MAX});
  const size_t Break = Rest.find('\n');
  const StringRef Tail = Rest.take_front(Break).trim();
  if (!startsLine(Text) || Break == StringRef::npos || Tail.ends_with("\\") ||
      !(Tail.empty() || Tail.starts_with("//")))
    return {};
  return {Text.File, lineStart(Text),
          static_cast<uint32_t>(Text.End + Break + 1)};
}

std::string SourceText::breakAt(Span Text) const {
  return startsLine(Text) ? ("\n" + indentOf(Text)).str() : " ";
}

StringRef SourceText::wordAt(ArrayRef<RawToken> Tokens, size_t Index) const {
  return Index < Tokens.size() ? of(Tokens[Index].Text) : "";
}

bool SourceText::hasIncludeGuard(FileId File) const {
  const ArrayRef<RawToken> All = tokensOf(File);
  auto Word = [&](size_t Index) { return wordAt(All, Index); };
  const size_t Define = find_if(All.drop_front(!All.empty()),
                                std::mem_fn(&RawToken::StartsLine)) -
                        All.begin();
  return Word(1).starts_with("if") && Word(Define + 1) == "define" &&
         find(spanning(All[0].Text, All[Define - 1].Text), Word(Define + 2)) &&
         Word(All.size() - 1) == "endif";
}

bool SourceText::leavesBranch(Span Text) const {
  const ArrayRef<RawToken> Tokens = tokensIn(Text);
  int Depth = 0;
  for (size_t I = 0; I != Tokens.size(); ++I) {
    const StringRef Directive =
        Tokens[I].startsDirective() ? wordAt(Tokens, I + 1) : "";
    if (Depth == 0 && (Directive.starts_with("el") || Directive == "endif"))
      return true;
    Depth += Directive.starts_with("if") - (Directive == "endif");
  }
  return false;
}

bool SourceText::alwaysPrecedes(Span Earlier, Span Later) const {
  auto IsUnconditional = [&](unsigned Job) {
    const auto &IncludedAt = P.unit(Job).IncludedAt;
    SmallDenseMap<FileId, Span> AroundLater;
    for (Span At = Later; At; At = IncludedAt.lookup(At.File))
      AroundLater[At.File] = At;
    for (Span At = Earlier; !AroundLater.contains(At.File);) {
      At = IncludedAt.lookup(At.File);
      if (!At)
        break;
      const Span End = hasIncludeGuard(At.File) ? tokensOf(At.File).back().Text
                                                : whole(At.File).end();
      if (leavesBranch(between(At, AroundLater.lookup_or(At.File, End))))
        return false;
    }
    return true;
  };
  return P.precedes(Earlier, Later) &&
         all_of(P.file(Later.File).Jobs, IsUnconditional);
}

Span SourceText::topOf(FileId File) const {
  const ArrayRef<RawToken> All = tokensOf(File);
  auto Word = [&](size_t Index) { return wordAt(All, Index); };
  uint32_t Top = All.empty() ? whole(File).End : lineStart(All.front().Text);
  int Depth = hasIncludeGuard(File) ? -1 : 0;
  for (size_t I = 0; I != All.size() && All[I].IsInDirective; ++I) {
    if (All[I].startsDirective())
      Depth += Word(I + 1).starts_with("if") - (Word(I + 1) == "endif");
    if (Depth != 0 || (I + 1 != All.size() && !All[I + 1].StartsLine))
      continue;
    // A comment that begins on the directive's line may go on below it.
    const Span Last = All[I].Text;
    const StringRef Tail = of({File, Last.End, UINT32_MAX}).split('\n').first;
    if (Tail.count("/*") == Tail.count("*/"))
      Top = std::min<uint32_t>(Last.End + Tail.size() + 1, whole(File).End);
  }
  return {File, Top, Top};
}

bool SourceText::isMacroDefinition(Span Name) const {
  const RawToken Previous = before(Name);
  return Previous.IsInDirective && of(Previous.Text) == "define";
}

/// The clauses of the pragmas of OpenMP and OpenACC.
std::vector<Span> SourceText::parallelPragmasOf(FileId File) const {
  std::vector<Span> Found;
  if (!of(whole(File)).contains("pragma"))
    return Found;
  const ArrayRef<RawToken> All = tokensOf(File);
  for (size_t I = 0; I != All.size(); ++I) {
    if (!All[I].startsDirective() || wordAt(All, I + 1) != "pragma" ||
        !is_contained({"omp", "acc"}, wordAt(All, I + 2)))
      continue;
    const ArrayRef<RawToken> Clauses =
        All.drop_front(I + 1)
            .take_until([](const RawToken &T) { return T.StartsLine; })
            .drop_until([](const RawToken &T) { return T.is(tok::l_paren); });
    if (!Clauses.empty())
      Found.push_back(spanning(Clauses.front().Text, Clauses.back().Text));
  }
  return Found;
}

ArrayRef<Span> SourceText::unseenUsesOf(StringRef Name) const {
  if (!UnseenNames) {
    UnseenNames.emplace();
    for (const auto [Index, File] : enumerate(P.files())) {
      if (!File.IsInProject)
        continue;
      std::vector<Span> Unseen = parallelPragmasOf(Index + 1);
      append_range(Unseen, File.Unseen);
      for (const Span Text : Unseen)
        for (const RawToken &T : tokensIn(Text))
          if (T.is(tok::raw_identifier))
            (*UnseenNames)[of(T.Text)].push_back(T.Text);
    }
  }
  const auto Found = UnseenNames->find(Name);
  return Found == UnseenNames->end() ? ArrayRef<Span>()
                                     : ArrayRef(Found->second);
}

std::string SourceText::levelIn(FileId File) const {
  const ArrayRef<RawToken> All = tokensIn(whole(File));
  std::map<StringRef, unsigned> Votes = {{"  ", 0}};
  for (const auto [Brace, Next] : zip(All, drop_begin(All, !All.empty())))
    if (Brace.is(tok::l_brace) && Next.StartsLine && !Next.IsInDirective)
      if (StringRef Added = indentOf(Next.Text);
          Added.consume_front(indentOf(Brace.Text)) && !Added.empty())
        ++Votes[Added];
  return llvm::max_element(Votes, llvm::less_second())->first.str();
}

Span SourceText::endOfLine(Span Text) const {
  const StringRef Tail =
      of({Text.File, Text.End, UINT32_MAX}).split('\n').first.rtrim('\r');
  const StringRef Comment = Tail.ltrim();
  if (Comment.empty() || Comment.starts_with("//") ||
      (Comment.starts_with("/*") && Comment.find("*/") + 2 == Comment.size()))
    Text.End += Tail.size();
  return Text.end();
}

std::vector<Span> SourceText::indentableLinesIn(Span Text) const {
  std::vector<Span> Lines;
  const StringRef Bytes = of(Text);
  for (size_t Break = Bytes.find('\n'); Break != StringRef::npos;
       Break = Bytes.find('\n', Break + 1)) {
    const auto Start = static_cast<uint32_t>(Text.Begin + Break + 1);
    const Span Line{Text.File, Start, Start};
    const StringRef Rest = Bytes.drop_front(Break + 1).ltrim(" \t\r");
    // A string may go on over several lines.
    if (!Rest.empty() && !Rest.starts_with('\n') && !Rest.starts_with('#') &&
        before(Line).Text.End <= Start &&
        !Bytes.take_front(Break).rtrim('\r').ends_with('\\'))
      Lines.push_back(Line);
  }
  return Lines;
}

} // namespace kerf
