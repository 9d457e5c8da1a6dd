// The bytes and tokens of the analysed files, for making edits.
//
// No fault is ever recognised here. Tokens only tell where the punctuation
// around a node lies, and which names occur in text that no parse saw.

#ifndef KERF_LIB_REFACTOR_SOURCETEXT_H
#define KERF_LIB_REFACTOR_SOURCETEXT_H

#include "lib/Edit/Fix.h"
#include "lib/Model/Program.h"
#include "clang/Basic/TokenKinds.h"

namespace kerf {

/// Empty past either end of a file. Keywords are raw identifiers.
struct RawToken {
  Span Text;
  clang::tok::TokenKind Kind = clang::tok::eof;
  bool IsInDirective = false;
  bool StartsLine = false;

  bool is(clang::tok::TokenKind K) const { return Kind == K; }
  bool startsDirective() const { return StartsLine && is(clang::tok::hash); }
};

/// From the start of \p First to the end of \p Last.
inline Span spanning(Span First, Span Last) {
  return {First.File, First.Begin, Last.End};
}
inline bool isWithin(ArrayRef<Span> Ranges, Span Text) {
  return any_of(Ranges, [&](Span Range) { return Range.contains(Text); });
}
inline Span between(Span Before, Span After) {
  return {Before.File, Before.End, After.Begin};
}

class SourceText {
public:
  using Reader = function_ref<StringRef(StringRef)>;

  SourceText(const Program &P, Reader TextOf) : P(P), TextOf(TextOf) {}

  Span whole(FileId File) const;
  /// Of any file, which may be no part of the program; empty if there is none.
  StringRef textOf(StringRef Path) const { return TextOf(Path); }
  StringRef of(Span Text) const;
  /// The same without comments, and on one line.
  std::string flattened(Span Text) const;
  FileRange rangeOf(Span Text) const;
  /// For a message: "file.cu:12".
  std::string placeOf(Span Text) const;

  /// Comments are no tokens.
  ArrayRef<RawToken> tokensIn(Span Text) const;
  RawToken before(Span Text) const;
  RawToken after(Span Text) const;
  /// The first token in \p Text that is spelled \p Word, if there is one.
  Span find(Span Text, StringRef Word) const;
  bool hasDirective(Span Text) const;
  /// Whether the conditional branch in which \p Text begins ends within it.
  bool leavesBranch(Span Text) const;
  /// Whether one pair of parentheses holds all of it.
  bool isParenthesized(Span Text) const;

  /// The blanks that begin the line on which \p Text begins.
  StringRef indentOf(Span Text) const;
  /// One level of indentation, as the file has it.
  std::string levelIn(FileId File) const;
  /// The starts of the lines within \p Text at which blanks can be added.
  std::vector<Span> indentableLinesIn(Span Text) const;
  /// The end of the line of \p Text, if only a comment follows there.
  Span endOfLine(Span Text) const;
  bool startsLine(Span Text) const;
  /// The lines of \p Text if they hold nothing else but a comment at their end.
  Span ownLinesOf(Span Text) const;
  /// What parts two statements at \p Text: a new line, or a space.
  std::string breakAt(Span Text) const;

  /// Where a declaration that needs no other can go: below the directives that
  /// begin the file, and under no condition but an include guard.
  Span topOf(FileId File) const;

  /// Whether \p Earlier is read before \p Later, also in other configurations:
  /// no condition that \p Later is free of governs the includes that bring it.
  bool alwaysPrecedes(Span Earlier, Span Later) const;

  /// Whether \p Name is that of the macro which a #define defines.
  bool isMacroDefinition(Span Name) const;
  /// Where \p Name occurs in the project's branches that no parse took, or in a
  /// pragma of OpenMP or OpenACC, which only some builds read.
  ArrayRef<Span> unseenUsesOf(StringRef Name) const;

private:
  ArrayRef<RawToken> tokensOf(FileId File) const;
  StringRef wordAt(ArrayRef<RawToken> Tokens, size_t Index) const;
  std::vector<Span> parallelPragmasOf(FileId File) const;
  bool hasIncludeGuard(FileId File) const;
  uint32_t lineStart(Span Text) const;

  const Program &P;
  Reader TextOf;
  mutable std::map<FileId, std::vector<RawToken>> Tokens;
  mutable std::optional<StringMap<std::vector<Span>>> UnseenNames;
};

} // namespace kerf

#endif // KERF_LIB_REFACTOR_SOURCETEXT_H
