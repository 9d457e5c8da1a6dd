// Takes away what only the old scan needed, so that a build which treats
// warnings as errors still passes.

#include "lib/Refactor/Assumptions.h"
#include "passes/checks/handwritten-scan/Site.h"

namespace tok = clang::tok;

namespace kerf::scan {

/// With the comment lines just above it, and one blank line after it.
static Span linesOf(const SourceText &Source, Span Definition) {
  Span Lines = Source.ownLinesOf(Definition);
  while (Lines && Lines.Begin != 0) {
    const StringRef Above = Source.of({Lines.File, 0, Lines.Begin - 1});
    const StringRef Line = Above.substr(Above.rfind('\n') + 1);
    if (!Line.ltrim().starts_with("//"))
      break;
    Lines.Begin -= Line.size() + 1;
  }
  const StringRef Below = Source.of({Definition.File, Lines.End, UINT32_MAX});
  if (Lines && Below.ltrim('\r').starts_with('\n'))
    Lines.End += Below.find('\n') + 1;
  return Lines;
}

void dropUnusedKernel(const Function &Kernel, ArrayRef<Span> Gone,
                      FixBuilder &Out) {
  const Workspace &W = Out.W;
  FixBuilder Doubts(W);
  for (const Function *Twin : W.Uses.twinsOf(Kernel)) {
    requireAllCallsSeen(*Twin, Doubts);
    const auto Launches = W.Flow.callersOf(*Twin);
    if (Launches.empty() || W.Flow.hasUnseenCallers(*Twin) ||
        !W.Uses.addressesOf(*Twin).empty() ||
        any_of(Launches, [&](auto *N) { return !isWithin(Gone, N->Text); }) ||
        any_of(W.P.declarations(*Twin),
               [&](auto &Each) { return Each.NameText != Kernel.NameText; }))
      return;
  }
  // Something else, such as a query of its attributes, may name it too.
  const Span File = W.Source.whole(Kernel.NameText.File);
  if (!Doubts.conditions().isProved() ||
      any_of(W.Source.tokensIn(File), [&](const RawToken &Each) {
        return Each.Text != Kernel.NameText && !isWithin(Gone, Each.Text) &&
               W.Source.of(Each.Text) == W.Source.of(Kernel.NameText);
      }))
    return;
  RawToken First{Kernel.NameText};
  for (RawToken Before = W.Source.before(First.Text);
       Before.Text && !Before.IsInDirective &&
       !is_contained({tok::semi, tok::l_brace, tok::r_brace}, Before.Kind);
       Before = W.Source.before(First.Text))
    First = Before;
  if (const Span Lines =
          linesOf(W.Source, spanning(First.Text, Kernel.body().Text)))
    Out.replace(Lines, "");
}

} // namespace kerf::scan
