// Reads the body of a loop or of a launch: whether it can take its elements as
// parameters, from which arrays, and how much of each element it uses.
//
//   p[i].x += q[i].v;          // takes p's and q's elements
//   if (on) p[i].v = r[i].v;   // not r's, which need not exist

#ifndef KERF_PASSES_LAYOUT_LOOPBODY_H
#define KERF_PASSES_LAYOUT_LOOPBODY_H

#include "passes/layout/Call.h"
#include "passes/layout/Recorder.h"
#include "llvm/ADT/MapVector.h"

namespace kerf::layout {

/// A variable, or a field of `this`.
const clang::ValueDecl *namedBy(const clang::Expr &E);
bool anyIn(const clang::Stmt *S, function_ref<bool(const clang::Stmt &)> Test);
/// The array and the index, if \p S is a subscript that yields an element.
std::optional<std::pair<const clang::Expr *, const clang::Expr *>>
asSubscript(const Recorder &R, const clang::Stmt &S);
/// The vector, if \p S asks for the size of one.
const clang::Expr *measuredBy(const clang::Stmt &S);
/// A library's function that takes numbers, and nothing else.
bool isMathematical(const Call &Made);
/// Whether \p S is a subscript of a library's buffer, of any type.
bool isBufferElement(const clang::Stmt &S);
bool hasDirectiveIn(const Recorder &R, const clang::Stmt &S);
/// The user's definition that \p Made is sure to run, if this file has it.
const clang::FunctionDecl *definitionOf(const Call &Made);

class LoopBody {
public:
  struct Array {
    const clang::Expr *Text;
    /// Each trip uses its element, which so exists.
    bool IsAlwaysUsed = false;
    SmallVector<const clang::Expr *> Elements;
  };
  using Taken = SmallVector<std::pair<const clang::ValueDecl *, const Array *>>;

  /// In \p IsLambda's case, a `return` ends one trip.
  LoopBody(Recorder &R, const clang::Stmt &Body, const clang::VarDecl &Counter,
           bool IsLambda)
      : R(R), Body(Body), Counter(Counter), IsLambda(IsLambda) {}

  /// False if it would mean something else in a lambda, or would gain nothing.
  bool read() { return visit(Body, Body, {}); }
  /// As anyIn, with the user's functions that it calls. It holds too for so
  /// much code that the indexing is nothing beside it.
  bool anyRun(function_ref<bool(const clang::Stmt &)> Test) const;

  /// The arrays to take, of those that \p IsFixed.
  Taken take(function_ref<bool(const clang::ValueDecl &)> IsFixed) const;
  /// Of the parameter for that array's element.
  std::string nameFor(const clang::ValueDecl &D) const;
  /// The declarator of the counter as a parameter. It is empty if only the
  /// subscripts that go use it.
  std::string counterDeclarator(const Taken &From) const;
  /// All of \p From are of a kind that the runtime's loops index rightly.
  Condition conditionFor(const Taken &From) const;
  /// Puts the parameters in place of the subscripts, and returns the arguments,
  /// each after a comma.
  std::string replaceSubscripts(const Taken &From, const Condition &When) const;

  /// Those that end a trip.
  SmallVector<const clang::Stmt *> Continues;

private:
  struct Position {
    bool MayBeSkipped = false;
    bool TakesBreak = false;
    bool TakesContinue = false;
  };

  bool visit(const clang::Stmt &S, const clang::Stmt &Parent, Position At);
  bool gainsByPrefetch(const Array &Own) const;

  Recorder &R;
  const clang::Stmt &Body;
  const clang::VarDecl &Counter;
  const bool IsLambda;
  MapVector<const clang::ValueDecl *, Array> Arrays;
};

} // namespace kerf::layout

#endif // KERF_PASSES_LAYOUT_LOOPBODY_H
