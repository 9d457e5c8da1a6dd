// Collects the edits and remarks of one plan, and answers what the linked facts
// say about a function.

#ifndef KERF_PASSES_SPECIALIZE_EDITOR_H
#define KERF_PASSES_SPECIALIZE_EDITOR_H

#include "lib/Refactor/Survey/PlanEditor.h"
#include "passes/specialize/Specialize.h"
#include "passes/specialize/SurveyedCode.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace kerf::specialize {

class Editor : public PlanEditor {
public:
  Editor(const Request &Asked, const SurveyResult &Known, const Workspace &W);

  /// Keys that share a declaration's text are one function, as where two
  /// configurations give it different parameters.
  Id canonical(Id Function) const;
  /// One for each text.
  ArrayRef<Signature> declarationsOf(Id Function) const;
  /// Null unless there is exactly one.
  const Signature *definitionOf(Id Function) const;
  ArrayRef<const Mention *> mentionsOf(Id Function) const;

  /// The plan needs no unseen branch within \p Scope to use \p Name. An empty
  /// scope is every file that is compiled with \p Declared.
  void requireNoUnseenUse(StringRef Name, Span Declared, Span Scope = {});
  /// The plan changes the signature of a function.
  void requireAllCallsSeen(Id Function);

  /// An empty span inserts. New text that uses the runtime gets its header.
  void replace(Span Text, const Twine &With);
  /// Stands in new text for \p Text, with all the edits that it will have.
  std::string copyOf(Span Text);
  /// Adds a statement at the top of a body, in the order of the calls.
  void addToTop(Span Body, const Twine &Statement);
  /// Puts \p Open and \p Close around all of \p Body that is not yet added.
  void wrapBody(Span Body, const Twine &Open, const Twine &Close);
  /// Indents the lines that begin within \p Text.
  void indent(Span Text, StringRef By);

  /// \p Wanted, with a number added if any of \p Scopes has that name already.
  std::string fresh(const Twine &Wanted, ArrayRef<Span> Scopes) const;
  /// Where a declaration's template head goes: before any condition around its
  /// first specifiers.
  Span headOf(const Signature &D) const;
  /// The start of the comment that stands directly above \p Text.
  Span aboveComment(Span Text) const;
  /// `kerf::among<4, 8>`, without its argument.
  std::string among(const Subject &Of) const;

  RewritePlan finish(const Twine &Done, const Twine &Unchanged,
                     const std::set<unsigned> &Surveyed) &&;

  const Request &Asked;
  const SurveyResult &Known;

private:
  struct Top {
    std::vector<std::string> Statements;
    /// How many stand outside the wrapper.
    size_t Outside = 0;
    std::string Close;
  };

  void finishTop(Span Body, const Top &Added);
  void includeRuntime();
  std::string withCopies(StringRef New) const;

  std::vector<std::pair<Span, std::string>> Edits;
  std::vector<Span> Copies;
  std::set<FileId> RuntimeUsers;
  llvm::EquivalenceClasses<Id> Same;
  std::map<Id, std::vector<Signature>> Declarations;
  std::map<Id, std::vector<const Mention *>> Mentions;
  std::map<Span, std::string> Replaced;
  std::map<Span, Top> Tops;
};

/// All the bodies of one thing that --kernel names.
struct Chosen {
  std::vector<const Target *> Bodies;
  /// Those that a build without CUDA makes of a kernel's text.
  std::vector<const Target *> HostTwins;

  const Target &first() const { return *Bodies.front(); }
};

} // namespace kerf::specialize

#endif // KERF_PASSES_SPECIALIZE_EDITOR_H
