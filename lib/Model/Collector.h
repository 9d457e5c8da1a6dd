// Gathers one side of a job into a summary: every function of the user's that
// has a body, and all that those refer to.

#ifndef KERF_LIB_MODEL_COLLECTOR_H
#define KERF_LIB_MODEL_COLLECTOR_H

#include "lib/Model/SourceMap.h"
#include "lib/Model/Symbols.h"
#include "lib/Parse/Parse.h"

namespace kerf {

class Collector {
public:
  Collector(const CompileJob &Job, StringRef Root, const ParsedSide &Parsed,
            Summary &Out);

  void collect();

  // Each of these names something, and sees to it that the summary has it.
  Id use(const clang::FunctionDecl &F);
  Id use(const clang::VarDecl &V);
  TypeId use(clang::QualType Type);

  /// Records what of the user's a library function may call.
  void useLibrary(const clang::FunctionDecl &F);
  void addCallback(const clang::FunctionDecl &F, bool AsKernel);
  /// \p Label names a launch of \p Functor, and may be null.
  void addLabel(const clang::Expr &Functor, const clang::Expr *Label);
  void addMeasured(clang::QualType Type);
  /// The order of the bytes that \p Pointer leads to matters.
  void addPinned(clang::QualType Pointer);

  const clang::ASTContext &Context;
  SourceMap Places;
  Symbols Names;
  /// What each constexpr function yields, by the bits of its arguments.
  std::map<std::pair<const clang::FunctionDecl *, SmallVector<uint64_t>>,
           std::optional<uint64_t>>
      Results;

private:
  void visit(const clang::Decl &D);
  void visitLibrary(const clang::Decl &D);
  void addNamedByLibrary(const clang::NamedDecl &D);
  void lower(const clang::Decl &D);
  void nameKernels();
  void searchLibraryCode(const clang::Stmt &S);

  Summary &Out;
  /// Empty for a class that is launched under several, or under none.
  DenseMap<const clang::Decl *, StringRef> Labels;
  /// The functions that may be kernels, by their place in the summary.
  std::vector<std::pair<size_t, const clang::FunctionDecl *>> Unnamed;
  uint8_t Targets;
  DenseSet<const clang::Decl *> Seen;
  DenseSet<const clang::Decl *> NamedByLibrary;
  DenseSet<const clang::Decl *> Measured;
  DenseSet<const clang::Decl *> Pinned;
  std::vector<const clang::Decl *> Pending;
  std::vector<const clang::FunctionDecl *> PendingInLibrary;
};

/// Adds the files that a side read, the branches that it skipped, its macro
/// uses and the names in its damaged code. The first \p KnownFiles files of
/// \p Out were read by an earlier side.
void summarizePreprocessing(const ParsedSide &Parsed, size_t KnownFiles,
                            SourceMap &Places, Summary &Out);

} // namespace kerf

#endif // KERF_LIB_MODEL_COLLECTOR_H
