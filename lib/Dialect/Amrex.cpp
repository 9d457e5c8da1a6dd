// AMReX. An Array4 is a handle on memory that the library owns, so kerf follows
// its accesses but not where it comes from.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace kerf {

static bool isArray(const CXXRecordDecl &Class) {
  return nameOf(&Class) == "Array4";
}

static bool isInteger(const Expr *E) { return E->getType()->isIntegerType(); }

static std::optional<Meaning> launch(const LibraryCall &Call) {
  std::optional<Dispatch> Run = launchOfFunctors(Call.Arguments);
  if (!Run)
    return std::nullopt;
  // A loop over all boxes of a level counts them first.
  SmallVector<uint8_t, 4> Axes = fromFastest();
  if (any_of(Run->Others, [](const Expr *Other) {
        return !memberTypeOf(Other->getType(), "fab_type").isNull();
      }))
    Axes.insert(Axes.begin(), 2);
  Run->Axes = Axes;
  for (Dispatch &Next : Run->Further)
    Next.Axes = Axes;
  if (Run->Kind == BlockKind::Plain && Run->Others.size() == 1 &&
      isInteger(Run->Others.front()) && Call.Name != "launch")
    Run->Range = {nullptr, Run->Others.pop_back_val()};
  return *Run;
}

static std::optional<Meaning> element(const LibraryCall &Call) {
  if (Call.Callee.getOverloadedOperator() != OO_Call ||
      !Call.Whole.isGLValue() || !all_of(Call.Arguments, isInteger))
    return std::nullopt;
  return elementOf(Call, Indexing::FirstFastest);
}

static std::optional<Meaning> amrexCall(const LibraryCall &Call) {
  if (Call.Object && isBufferHandle(Call.Object->getType()))
    return element(Call);
  if (Call.Object)
    return Call.Name == "eval" &&
                   classNameOf(Call.Object->getType()) == "ReduceOps"
               ? launch(Call)
               : std::nullopt;
  if (nameOf(dyn_cast<NamespaceDecl>(Call.Callee.getDeclContext())) ==
          "Atomic" &&
      Call.Name != "If")
    return atomicOn(Call, 0);
  if (isOneOf(Call.Name,
              {"ParallelFor", "ParallelForRNG", "For", "HostDeviceParallelFor",
               "HostDeviceFor", "ParReduce", "launch", "single_task"}))
    return launch(Call);
  return std::nullopt;
}

Dialect amrexDialect() {
  static constexpr StringRef Namespaces[] = {"amrex"};
  return {.Namespaces = Namespaces,
          .Call = amrexCall,
          .IsHandle = isArray,
          .RunsFunctors = true};
}

} // namespace kerf
