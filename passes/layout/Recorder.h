// Names the nodes of one side of a job, and writes down facts about them.

#ifndef KERF_PASSES_LAYOUT_RECORDER_H
#define KERF_PASSES_LAYOUT_RECORDER_H

#include "lib/Model/Collector.h"
#include "passes/layout/Shapes.h"
#include "passes/layout/SurveyedFlows.h"

namespace kerf::layout {

/// The same in every job that declares it.
Id nodeOf(const clang::NamedDecl &D, Collector &Names);

/// Whether no operator needs parentheses around \p E.
bool isPostfix(const clang::Expr &E);

class Recorder {
public:
  Recorder(clang::QualType Element, Collector &Names, SurveyResult &Out)
      : Context(Names.Context), Types(Element, Context), Names(Names),
        Out(Out) {}

  bool isFlat() const { return !Types.Record; }

  Id nodeOf(const clang::NamedDecl &D) { return layout::nodeOf(D, Names); }
  Id resultOf(const clang::FunctionDecl &F) {
    return hashOf(nodeOf(F), "result");
  }
  Id thisOf(const clang::FunctionDecl &F) { return hashOf(nodeOf(F), "this"); }
  /// It is Trait::Shared if some instance takes nothing that could change.
  Id otherInstancesOf(const clang::FunctionTemplateDecl &Template) {
    return hashOf(nodeAt(Template.getCanonicalDecl()->getLocation()), "others");
  }
  /// The instances of a template share it, as they share the text.
  Id nodeAt(const clang::Stmt &S);
  Id nodeAt(clang::SourceLocation Place) {
    return Names.Places.hashOfPlace(Place);
  }

  /// A node of 0 is a null pointer, and flows nowhere.
  void flow(Id From, Id To, Flow::Form Kind = Flow::Into);
  void mark(Id Node, Trait Has);
  void access(Id Node, FieldSet Reads, FieldSet Writes, Id Through = 0);

  Span spanOf(clang::SourceRange Tokens) {
    return Names.Places.covering(Tokens);
  }
  Site siteOf(clang::SourceRange Tokens);
  /// From the start of one token to the start of another.
  Site upTo(clang::SourceLocation First, clang::SourceLocation Next);
  /// From the end of one token to the end of another.
  Site after(clang::SourceLocation Previous, clang::SourceLocation Last);
  /// Empty unless a file spells it.
  StringRef textOf(const clang::Expr &E) const;

  void replace(Site Where, const Twine &With, Condition When);
  void replace(clang::SourceRange Tokens, const Twine &With, Condition When) {
    replace(siteOf(Tokens), With, std::move(When));
  }
  void wrap(const clang::Expr &E, const Twine &Before, const Twine &After,
            Condition When);
  /// Writes an operator around \p E, with the parentheses that it needs.
  void attach(const clang::Expr &E, const Twine &Before, const Twine &After,
              Condition When);
  /// Passes \p E through the runtime's function \p Name.
  void apply(StringRef Name, const clang::Expr &E, Condition When) {
    wrap(E, "kerf::" + Name + "(", ")", std::move(When));
  }

  /// The same for the object of \p Member; with no name, only spells `->` out.
  void applyToObject(StringRef Name, const clang::MemberExpr &Member,
                     const Condition &When);

  void object(Weight Kind, clang::SourceRange Where, const Twine &Message,
              const Twine &Advice, Condition When);
  /// What reaches \p Node can be neither an element nor a copy of one.
  void refuse(Id Node, clang::SourceRange Where, const Twine &Message,
              const Twine &Advice);
  void need(Need::Form Kind, StringRef Name, clang::SourceRange Where,
            Term When);

  std::optional<int64_t> constantOf(const clang::Expr &E) const;
  /// 0 if it is not known.
  uint64_t sizeOf(clang::QualType Type) const;
  /// Whether \p F is a member function that is called on an element.
  bool isElementMethod(const clang::FunctionDecl &F) const;

  const clang::ASTContext &Context;
  const Shapes Types;
  Collector &Names;
  SurveyResult &Out;
  /// Whose body is being read.
  Id Function = 0;

private:
  Site joined(clang::SourceLocation First, clang::SourceLocation Last,
              bool AtEnds);

  DenseSet<std::pair<Id, unsigned>> Marked;
};

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_RECORDER_H
