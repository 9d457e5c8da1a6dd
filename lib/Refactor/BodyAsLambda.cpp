#include "lib/Refactor/BodyAsLambda.h"

namespace kerf {

namespace tok = clang::tok;

LambdaMaker::LambdaMaker(const Workspace &W) : W(W) {
  StringMap<std::vector<StringRef>> MacrosUsing;
  for (const auto [Index, File] : enumerate(W.P.files())) {
    StringRef Macro;
    for (const RawToken &T : W.Source.tokensIn(W.Source.whole(Index + 1))) {
      const StringRef Word = W.Source.of(T.Text);
      if (!T.IsInDirective || T.startsDirective())
        Macro = {};
      else if (!Macro.empty())
        MacrosUsing[Word].push_back(Macro);
      else if (W.Source.isMacroDefinition(T.Text))
        Macro = Word;
      RedefinesMark |= Macro == "__global__";
    }
  }
  for (auto Pending = to_vector(OwnNames.keys()); !Pending.empty();)
    for (const StringRef Macro : MacrosUsing.lookup(Pending.pop_back_val()))
      if (OwnNames.insert(Macro).second)
        Pending.push_back(Macro);
}

bool LambdaMaker::isOnlyCuda(const Function &Kernel) const {
  return !RedefinesMark &&
         all_of(W.P.declarations(Kernel), [&](const Declaration &D) {
           return D.Head && W.Source.find(D.Head, "__global__") &&
                  !W.Source.hasDirective(D.Head);
         });
}

/// Whether each conditional that begins in \p Text also ends there.
static bool closesItsBranches(const SourceText &Source, Span Text) {
  int Depth = 0;
  for (const RawToken &T : Source.tokensIn(Text))
    if (T.startsDirective()) {
      const StringRef Word = Source.of(Source.after(T.Text).Text);
      Depth += Word.starts_with("if") - (Word == "endif");
      // An included file is a part of the body that kerf does not look at here.
      if (Word == "include")
        return false;
    }
  return Depth == 0 && !Source.leavesBranch(Text);
}

std::optional<BodyAsLambda> LambdaMaker::wrap(const Function &Kernel,
                                              StringRef Parameters) const {
  const SourceText &Source = W.Source;
  const Span Body = Kernel.body().Text;
  if (!Body || Body.File != Kernel.NameText.File ||
      Kernel.has(Function::Damaged) || !W.P.file(Body.File).IsInProject)
    return std::nullopt;
  const ArrayRef<RawToken> Tokens = Source.tokensIn(Body);
  // Another configuration may lack a parameter that stands under a condition.
  if (Tokens.size() < 3 || !Tokens.front().is(tok::l_brace) ||
      !Tokens.back().is(tok::r_brace) ||
      Source.of(Kernel.NameText) != Kernel.Name ||
      Source.hasDirective(between(Kernel.NameText, Body)) ||
      !closesItsBranches(Source, Body) ||
      any_of(Tokens, [&](const RawToken &T) {
        return OwnNames.contains(Source.of(T.Text));
      }))
    return std::nullopt;

  const Span Open = Tokens.front().Text, Close = Tokens.back().Text;
  BodyAsLambda Made{.Name = "kernel_body",
                    .StartsLine = Source.startsLine(Close),
                    .Level = Source.levelIn(Body.File)};
  for (unsigned Suffix = 2; Source.find(Source.whole(Body.File), Made.Name);
       ++Suffix)
    Made.Name = "kernel_body" + std::to_string(Suffix);
  Made.Margin = Source.indentOf(Made.StartsLine ? Close : Kernel.NameText);
  const auto End = static_cast<uint32_t>(
      Close.Begin - (Made.StartsLine ? Made.Margin.size() : 0));
  Made.End = Source.rangeOf({Body.File, End, End});
  const Span Top = Source.endOfLine(Open);
  Made.Edits.push_back(
      {Source.rangeOf(Top), "\n" + Made.Margin + Made.Level + "const auto " +
                                Made.Name + " = [&](" + Parameters.str() +
                                ") __attribute__((always_inline)) {"});
  for (const Span Line : Source.indentableLinesIn({Body.File, Top.End, End}))
    Made.Edits.push_back({Source.rangeOf(Line), Made.Level});
  return Made;
}

} // namespace kerf
