// Collects the edits of one fix, in any order, and tidies the commas, lines and
// includes around them. An edit inside text that is replaced goes with it.

#ifndef KERF_LIB_REFACTOR_FIXBUILDER_H
#define KERF_LIB_REFACTOR_FIXBUILDER_H

#include "lib/Refactor/Workspace.h"

namespace kerf {

class FixBuilder {
public:
  explicit FixBuilder(const Workspace &W) : W(W) {}

  /// An empty span inserts. The same edit may be asked for many times.
  void replace(Span Text, const Twine &With);
  /// Each is of a file of this program.
  void add(ArrayRef<Edit> More);
  /// Gives way to any other edit of the same text.
  void replaceByDefault(Span Text, const Twine &With);
  /// Removes \p Text and the blanks after it.
  void removeWords(Span Text);
  /// Removes an item of a list, and one comma or the colon before the list.
  void removeItem(Span Item);
  /// \p Statement includes its semicolon.
  void removeStatement(Span Statement);
  void insertBefore(Span Statement, const Twine &Another);
  /// \p Header is in quotes or angle brackets.
  void include(FileId File, StringRef Header);
  /// \p Name is that of a header of the runtime, such as "scan.hpp".
  void includeRuntime(FileId File, StringRef Name);
  void createFile(std::string Path, std::string Text);

  /// Whether \p Text will be gone.
  bool removes(Span Text) const;
  bool hasSameEdits(const FixBuilder &Other) const;

  /// Adds a condition that comes with the edits. \p What completes "this
  /// assumes that".
  void assume(const Twine &What) { Conditions &= Verdict::assumes(What); }
  void require(const Verdict &Also) { Conditions &= Also; }
  const Verdict &conditions() const { return Conditions; }
  /// See Fix::Subjects.
  void addSubject(uint64_t Subject) {
    (OnlyRelies ? Result.Premises : Result.Subjects).push_back(Subject);
  }
  void addSubject(Span Text);
  /// See Fix::Names. With no \p DeclaredIn, any job can use it.
  void addGlobalName(StringRef Name, FileId DeclaredIn = 0) {
    Result.Names.insert(
        {Name.str(), DeclaredIn ? W.P.file(DeclaredIn).Path : ""});
  }

  /// The fix holds if \p Grounds and the conditions do.
  Fix finish(const Twine &Description, Proof Grounds) &&;

  const Workspace &W;
  /// While it is set, subjects are added as premises.
  bool OnlyRelies = false;

private:
  struct StatementEdit {
    std::vector<std::string> Before;
    bool IsRemoved = false;

    bool operator==(const StatementEdit &) const = default;
  };

  void finishItems();
  void finishItem(Span Run);
  void finishStatement(Span Statement, const StatementEdit &Change);
  void finishIncludes();
  Span withBlanksAfter(Span Text) const;

  std::vector<std::pair<Span, std::string>> Edits;
  std::map<Span, std::string> Defaults;
  std::set<Span> Items;
  std::map<Span, StatementEdit> Statements;
  std::set<std::pair<FileId, std::string>> Includes;
  Verdict Conditions = Verdict::proved();
  Fix Result;
};

} // namespace kerf

#endif // KERF_LIB_REFACTOR_FIXBUILDER_H
