#include "lib/Report/Tokens.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf {

LexedFile::LexedFile(StringRef Text) {
  SourceManagerForFile File("<kerf>", Text);
  const SourceManager &Sources = File.get();
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  Lexer Reader(Sources.getMainFileID(),
               Sources.getBufferOrFake(Sources.getMainFileID()), Sources,
               Language);
  Reader.SetCommentRetentionState(true);
  Token Next;
  for (Reader.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Reader.LexFromRawLexer(Next))
    (Next.is(tok::comment) ? Comments : Code)
        .push_back({Sources.getFileOffset(Next.getLocation()),
                    Lexer::getSpelling(Next, Sources, Language)});
}

} // namespace kerf
