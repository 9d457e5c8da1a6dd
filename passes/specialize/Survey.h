// The child's half: reads one side of one file, and records facts.

#ifndef KERF_PASSES_SPECIALIZE_SURVEY_H
#define KERF_PASSES_SPECIALIZE_SURVEY_H

#include "lib/Dialect/Dialect.h"
#include "lib/Model/Collector.h"
#include "passes/specialize/Code.h"
#include "passes/specialize/Specialize.h"
#include "passes/specialize/SurveyedCode.h"

namespace kerf::specialize {

/// Functions, globals and fields, by hashes that all files agree on.
struct Interest {
  /// Those whose every declaration and use must be recorded.
  std::set<Id> Wanted;
  /// Those that this file has.
  std::set<Id> Present;

  bool wants(Id Key) {
    Present.insert(Key);
    return Wanted.contains(Key);
  }
};

/// A field, or else an element of an array.
struct Step {
  const clang::FieldDecl *Field = nullptr;
  uint64_t Index = 0;
};

/// Something that a knob could name.
struct Value {
  Origin From = Origin::Parameter;
  /// Null for `this`.
  const clang::ValueDecl *Root = nullptr;
  std::string RootName;
  SmallVector<Step, 2> Path;
  std::string PathText;
  clang::QualType Type;
};

class Survey {
public:
  Survey(const Request &Asked, const ParsedSide &Side, Collector &Names,
         Interest &Keys, SurveyResult &Out);

  /// The same for all instances and declarations of a function.
  Id keyOf(const clang::FunctionDecl &F);
  /// The same for all instances of a declaration.
  Id placeOf(const clang::Decl &D) {
    return Places.hashOfPlace(D.getLocation());
  }
  /// In the file, or else in the body of a macro.
  Span spelled(clang::SourceRange Tokens);
  /// Widened over attributes, and over macros that expand to nothing.
  Span wholeOf(const clang::DeclaratorDecl &D);
  Span typeTextOf(const clang::DeclaratorDecl &D);
  std::string spell(clang::QualType Type) const;
  void want(const clang::NamedDecl &D);
  /// Visits all of the user's code, with the function that it stands in.
  void forAllCode(function_ref<void(const clang::FunctionDecl *, Trail)> Visit);

  const Request &Asked;
  const ParsedSide &Side;
  clang::ASTContext &Context;
  Collector &Names;
  SourceMap &Places;
  Interest &Keys;
  SurveyResult &Out;
  /// Templates as they are written, and their instances.
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::VarDecl *> Variables;
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// What the knobs name in each body of a target.
  DenseMap<const clang::FunctionDecl *, std::vector<Value>> Resolved;
};

/// The name with those of its namespaces and classes.
std::string fullNameOf(const clang::NamedDecl &D);
/// Whether \p Wanted is the end of the qualified name of \p D.
bool isNamed(const clang::NamedDecl &D, StringRef Wanted);
Id interestIn(const clang::NamedDecl &D);
/// The same in all files that share the variable.
Id identityOf(const clang::VarDecl &V, Survey &S);
const clang::FunctionDecl &patternOf(const clang::FunctionDecl &F);

/// A launch of a functor or a lambda, by whatever library.
struct FunctorLaunch {
  Dispatch Call;
  /// The user's class, without the wrappers of an earlier run.
  const clang::CXXRecordDecl *Class = nullptr;
  /// Empty unless it is a literal.
  StringRef Label;
  /// Why it cannot choose a version; may be empty.
  StringRef Obstacle;
};

std::optional<FunctorLaunch> asFunctorLaunch(const clang::Stmt &S);

// Steps of a survey, each in a file of its name.
void findTargets(Survey &S);
void recordFunctions(Survey &S);
void recordLaunches(Survey &S);
void recordGlobals(Survey &S);

} // namespace kerf::specialize

#endif // KERF_PASSES_SPECIALIZE_SURVEY_H
