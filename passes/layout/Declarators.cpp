// `const T *p, x;` becomes `kerf::view<const T, L> p; const T x;`.

#include "passes/layout/Editor.h"
#include "clang/Basic/CharInfo.h"

namespace tok = clang::tok;

namespace kerf::layout {
namespace {

/// The declarators that share the name of a type.
class Group {
public:
  Group(Span Base, Editor &Edits)
      : Base(Base), Edits(Edits), Source(Edits.Source), Const(findConst()) {}

  void respell(ArrayRef<Respelling> Moved, const std::set<Declarator> &All);

private:
  Span findConst() const;
  bool movesConst(const Respelling *New) const;
  std::string typeFor(const Respelling *New) const;
  void moveOperator(const Respelling &New);
  void split(const Declarator &Previous, const Respelling *New);

  Span Base;
  Editor &Edits;
  const SourceText &Source;
  Span Const;
};

} // namespace

Span Group::findConst() const {
  if (const Span Next = Source.after(Base).Text;
      Next && Source.of(Next) == "const")
    return Next;
  for (Span Word = Source.before(Base).Text; Word;
       Word = Source.before(Word).Text) {
    if (Source.of(Word) == "const")
      return Word;
    if (!is_contained({"static", "extern", "inline", "typedef", "constexpr"},
                      Source.of(Word)))
      break;
  }
  return {};
}

bool Group::movesConst(const Respelling *New) const {
  return New && New->IsConst && Const &&
         (New->Kind == Respelling::View || New->Kind == Respelling::Reference ||
          New->Kind == Respelling::Deduced);
}

std::string Group::typeFor(const Respelling *New) const {
  const StringRef Written = Source.of(Base);
  if (!New)
    return Written.str();
  const bool Points = Source.of(New->Operator.Text) == "*";
  const auto Instance = [&](StringRef Template, const Twine &Arguments) {
    return ("kerf::" + Template + "<" + Arguments + ", " +
            Edits.layoutOf(New->Node) + ">")
        .str();
  };
  const StringRef Qualifier = New->IsConst ? "const " : "";
  const StringRef Extent =
      Source.of(New->Operator.Text).drop_back().substr(1).trim();
  switch (New->Kind) {
  case Respelling::View:
    return Instance(Edits.Solved.holds(packed(New->Node)) ? "restrict_view"
                                                          : "view",
                    Qualifier + Written);
  case Respelling::Reference:
    return Instance(Edits.Solved.holds(packed(New->Node)) ? "element_argument"
                                                          : "element_reference",
                    Qualifier + Written);
  case Respelling::Array:
    return Instance("array",
                    Written + ", " +
                        (Extent.empty()         ? std::to_string(New->Length)
                         : Extent.contains('>') ? "(" + Extent.str() + ")"
                                                : Extent.str()));
  case Respelling::Vector:
    return Instance("vector", Written);
  case Respelling::Deduced:
    return Points
               ? "auto"
               : Instance("element_reference", Qualifier + Edits.Words.Element);
  case Respelling::DeducedReference:
    return "auto";
  }
  llvm_unreachable("all kinds are covered");
}

void Group::moveOperator(const Respelling &New) {
  FixBuilder &Out = Edits.Out;
  Span Text = New.Operator.Text;
  if (New.Kind == Respelling::DeducedReference) {
    if (!New.IsConst)
      Out.replace(Text, "&&");
    return;
  }
  if (Source.of(Text).starts_with("[")) {
    const StringRef Extent = Source.of(Text).drop_front().drop_back();
    Out.replace(Text,
                New.Kind == Respelling::Vector ? "(" + Extent.str() + ")" : "");
    if (const Span Around = New.Parentheses) {
      Out.replace({Around.File, Around.Begin, Around.Begin + 1}, "");
      Out.replace({Around.File, Around.End - 1, Around.End}, "");
    }
    return;
  }
  // A view is no pointer to the compiler, and takes no `restrict`.
  for (Span Word = Source.after(Text).Text; Word;
       Word = Source.after(Word).Text) {
    const bool FollowsText = Word == Source.after(Text).Text;
    // Any other word before the name is a macro for it.
    const bool IsMacro =
        New.IsRestricted &&
        Source.after(Word.start()).is(tok::raw_identifier) &&
        !is_contained({"const", "volatile"}, Source.of(Word)) &&
        Source.after(Word).is(tok::raw_identifier) &&
        !Source.of(Source.after(Word).Text).starts_with("__attribute");
    if (IsMacro || Source.of(Word).trim('_').equals_insensitive("restrict"))
      FollowsText ? void(Text.End = Word.End) : Out.removeWords(Word);
    else if (Source.of(Word) != "const")
      break;
  }
  const RawToken Next = Source.after(Text);
  const Span Previous = Source.before(Text).Text;
  const bool IsNamed = !is_contained(
      {tok::r_paren, tok::comma, tok::greater, tok::greatergreater, tok::semi},
      Next.Kind);
  const auto IsBlank = [&](Span Gap) {
    return Source.of(Gap).trim(" \t").empty();
  };
  const bool HasGapBefore = Previous.End != Text.Begin;
  if (!IsNamed && IsBlank(between(Previous, Text)) && Previous != Const)
    Text.Begin = Previous.End;
  else if (HasGapBefore && IsBlank(between(Text, Next.Text)))
    Text.End = Next.Text.Begin;
  Out.replace(Text, IsNamed && !HasGapBefore && Next.Text.Begin == Text.End &&
                            Next.is(tok::raw_identifier)
                        ? " "
                        : "");
}

/// Begins a declaration of its own after \p Previous.
void Group::split(const Declarator &Previous, const Respelling *New) {
  const RawToken Comma = Source.after(Previous.Text);
  if (!Previous.CanSplit || !Comma.is(tok::comma) ||
      Source.of(Base).contains('{'))
    return Edits.refuse(Base,
                        "the names in this declaration need different types",
                        "declare each by itself");
  std::string Start;
  for (const RawToken &Word :
       Source.tokensIn(between(Previous.Text.start(), Base)))
    if (Word.Text != Const)
      Start += Source.of(Word.Text).str() +
               (Source.after(Word.Text).Text.Begin == Word.Text.End ? "" : " ");
  Start += (Const && !movesConst(New) ? "const " : "") + typeFor(New) + " ";
  const Span Next = Source.after(Comma.Text).Text;
  const Span Gap = between(Comma.Text, Next);
  if (Source.of(Gap).trim().empty()) {
    Edits.Out.replace(spanning(Comma.Text, Gap),
                      ";" + Source.breakAt(Previous.Text) + Start);
  } else {
    Edits.Out.replace(Comma.Text, ";");
    Edits.Out.replace(Next.start(), Start);
  }
}

void Group::respell(ArrayRef<Respelling> Moved,
                    const std::set<Declarator> &All) {
  const auto In = [&](const Declarator *Previous,
                      const Declarator &Own) -> const Respelling * {
    const Span Text =
        Previous ? Span{Base.File, Previous->Text.End, Own.Text.End} : Own.Text;
    const auto *Found = find_if(Moved, [&](const Respelling &New) {
      return Text.contains(New.Operator.Text);
    });
    return Found == Moved.end() ? nullptr : Found;
  };
  const Respelling *First =
      All.size() > 1 ? In(nullptr, *All.begin()) : &Moved.front();
  Edits.Out.replace(Base, typeFor(First));
  if (movesConst(First)) {
    if (Const.Begin < Base.Begin)
      Edits.Out.removeWords(Const);
    else
      Edits.Out.replace({Base.File, Base.End, Const.End}, "");
  }
  for (const Respelling &New : Moved)
    moveOperator(New);
  const Respelling *Current = First;
  for (const auto &[Previous, Own] :
       zip(All, drop_begin(All, All.empty() ? 0 : 1))) {
    const Respelling *New = In(&Previous, Own);
    if (typeFor(New) != typeFor(Current) || (New && typeFor(New) == "auto"))
      split(Previous, New);
    Current = New;
  }
}

void respellDeclarators(const SurveyResult &Known, Editor &Edits) {
  DenseMap<Id, uint64_t> Lengths;
  for (const Respelling &New : Known.Respellings)
    if (New.Length != 0)
      Lengths[New.Node] = New.Length;
  std::map<Span, std::map<Span, Respelling>> Moves;
  for (Respelling New : Known.Respellings) {
    const std::string Layout = Edits.layoutOf(New.Node);
    if (!Edits.Solved.holds(laned(New.Node)) ||
        !Edits.claim(New.Base, Layout) || !Edits.claim(New.Operator, Layout))
      continue;
    New.Length = New.Length != 0 ? New.Length : Lengths.lookup(New.Node);
    if (Edits.Solved.holds(mixed(New.Node)) && Edits.Words.Row != 0)
      Edits.refuse(New.Base.Near,
                   "this points both into the array and to other numbers",
                   "give the array a function of its own");
    else if (New.Kind == Respelling::View &&
             Edits.Solved.holds(
                 Condition{mixed(New.Node), {New.Node, Trait::Walked}}))
      Edits.note(New.Base.Near,
                 "this pointer reaches both layouts, so it finds its "
                 "elements more slowly");
    Moves[New.Base.Text].try_emplace(New.Operator.Text, New);
  }
  std::map<Span, std::set<Declarator>> Groups;
  for (const Declarator &One : Known.Declarators)
    if (Moves.contains(One.Base))
      Groups[One.Base].insert(One);
  for (const auto &[Base, Moved] : Moves)
    Group(Base, Edits)
        .respell(to_vector<2>(make_second_range(Moved)), Groups[Base]);
}

} // namespace kerf::layout
