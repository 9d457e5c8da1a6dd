// Globals: the writes to one in constant memory that versions go by, and tables
// that a build hard-codes.

#include "passes/specialize/Plan.h"

using namespace llvm;
namespace tok = clang::tok;

namespace kerf::specialize {

static auto declarationsOf(Id Variable, const Editor &Edits) {
  return make_filter_range(Edits.Known.Globals, [=](const Global &Each) {
    return Each.Variable == Variable;
  });
}

static auto writesTo(Id Variable, const Editor &Edits) {
  return make_filter_range(Edits.Known.Writes, [=](const GlobalWrite &Each) {
    return Each.Variable == Variable;
  });
}

static void requireAllWritesSeen(const Global &Declared, Editor &Edits) {
  const StringRef Name = Edits.Source.of(Declared.Where);
  Edits.requireNoUnseenUse(Name, Declared.Where);
  if (Declared.IsLinked)
    Edits.remark(Weight::IfOpen, Declared.Where,
                 "no code beyond the analysed files uses " + inQuotes(Name));
}

void trackConstant(Id Variable, Editor &Edits) {
  constexpr StringLiteral Warning = "// Write this with kerf::write_symbol: "
                                    "versions of a kernel go by its value.";
  const SourceText &Source = Edits.Source;
  for (const Global &Declared : declarationsOf(Variable, Edits)) {
    requireAllWritesSeen(Declared, Edits);
    for (const Span Reset : Edits.Known.Resets)
      Edits.assume(
          Reset,
          "'" + Source.of(Declared.Where) +
              "' is written again between this reset and the next launch");
    if (Declared.Text && Source.startsLine(Declared.Text) &&
        !Source.of({Declared.Text.File, 0, Declared.Text.Begin})
             .rtrim()
             .ends_with(Warning))
      Edits.replace(Declared.Text.start(),
                    Warning + Source.breakAt(Declared.Text));
  }
  for (const GlobalWrite &Write : writesTo(Variable, Edits))
    if (Write.Text && Write.How == GlobalWrite::Symbol)
      Edits.replace(Write.Text, "kerf::write_symbol");
    else if (Write.Text && Write.How == GlobalWrite::SymbolAsync)
      Edits.replace(Write.Text, "kerf::write_symbol_async");
    else
      Edits.refuse(Write.Where,
                   "the host would not learn of a write that goes this way",
                   "hand the variable to cudaMemcpyToSymbol directly");
}

/// The braces of the hard-coded twin that an earlier run put above \p Declared.
static Span twinOf(const Global &Declared, const SourceText &Source) {
  const RawToken Else = Source.before(Declared.Text);
  if (!Else.IsInDirective || Source.of(Else.Text) != "else")
    return {};
  const Span Last =
      Source.before(Source.before(Source.before(Else.Text).Text).Text).Text;
  Span Branch = Last;
  while (Source.before(Branch).Text && !Source.before(Branch).IsInDirective)
    Branch.Begin = Source.before(Branch).Text.Begin;
  const Span Open = Source.find(Branch, "{");
  return Open && Source.find(Branch, "constexpr") &&
                 Source.find(Branch, Source.of(Declared.Where))
             ? spanning(Open, Last)
             : Span();
}

static void declareTable(const Global &Declared, const std::string &Values,
                         Editor &Edits) {
  const SourceText &Source = Edits.Source;
  const Span Declarator =
      Declared.Initializer
          ? spanning(Declared.Text, Source.before(Declared.Initializer).Text)
          : Declared.Text;
  const std::string Fixed =
      (Source.of(spanning(Declared.Text, Declared.Type.start())) +
       "constexpr " +
       Source.of(spanning(Declared.Type, Declarator)).rtrim("= ") + " = " +
       Values)
          .str();
  if (Edits.Asked.Switch.empty())
    return Edits.replace(Declared.Text, Fixed);
  const Span Lines = Source.ownLinesOf(
      spanning(Declared.Text, Source.after(Declared.Text).Text));
  if (!Lines)
    return Edits.refuse(Declared.Where, "the table shares its line",
                        "declare it on lines of its own");
  Edits.replace(Lines.start(), "#if KERF_IS_ON(" + Edits.Asked.Switch + ")\n" +
                                   Source.indentOf(Declared.Text) + Fixed +
                                   ";\n#else\n");
  // Not at the start of the next line, where another table's switch may begin.
  Edits.replace(Edits.Source.endOfLine(Source.after(Declared.Text).Text),
                "\n#endif");
}

static void checkWrite(const GlobalWrite &Write, Editor &Edits) {
  const SourceText &Source = Edits.Source;
  if (!Write.Text || Write.How == GlobalWrite::Unknown ||
      (Write.How == GlobalWrite::Assignment && !Write.Operator))
    return Edits.refuse(
        Write.Where, "this may write the table in a way that cannot be checked",
        "write it by assignment, memcpy or cudaMemcpyToSymbol, "
        "and read it through const");
  if (Write.How != GlobalWrite::Assignment)
    return Edits.replace(Write.Text, Write.How == GlobalWrite::Bytes
                                         ? "kerf::set_bytes"
                                     : Write.How == GlobalWrite::Symbol
                                         ? "kerf::set_symbol"
                                         : "kerf::set_symbol_async");
  const Span Gap = between(Source.before(Write.Operator).Text, Write.Operator);
  Edits.replace(Write.Text.start(), "kerf::set_value(");
  Edits.replace(spanning(Gap, Write.Operator), ",");
  // `a[0] = a[1] = x` ends twice in one place.
  const auto EndsHere = [&](const GlobalWrite &Other) {
    return Other.How == GlobalWrite::Assignment &&
           Other.Text.end() == Write.Text.end();
  };
  Edits.replace(Write.Text.end(),
                std::string(count_if(Edits.Known.Writes, EndsHere), ')'));
}

void hardCodeTable(const Subject &Table, Editor &Edits) {
  const SourceText &Source = Edits.Source;
  const std::string Values = "{" + join(Table.Values, ", ") + "}";
  for (const Global &Declared : declarationsOf(Table.Variable, Edits)) {
    const Span Earlier =
        Declared.IsConstexpr ? Declared.Initializer : twinOf(Declared, Source);
    if (Earlier) {
      if (join(split(Source.flattened(Earlier), ' '), "") !=
          join(split(Values, ' '), ""))
        Edits.replace(Earlier, Values);
      return;
    }
    const StringRef Why = Declared.IsConst    ? "is constant already"
                          : Declared.IsExtern ? "is shared with other files"
                          : !Declared.Text || !Declared.Type ||
                                  !Source.after(Declared.Text).is(tok::semi)
                              ? "has no plain declaration of its own"
                              : "";
    if (!Why.empty())
      return Edits.refuse(Declared.Where, "'" + Table.Stem + "' " + Why,
                          "declare it once, by itself, as a variable");
    requireAllWritesSeen(Declared, Edits);
    declareTable(Declared, Values, Edits);
  }
  for (const GlobalWrite &Write : writesTo(Table.Variable, Edits))
    checkWrite(Write, Edits);
}

} // namespace kerf::specialize
