// One run of Clang over one side of a job. The AST lives as long as the run.

#ifndef KERF_LIB_PARSE_FRONTEND_H
#define KERF_LIB_PARSE_FRONTEND_H

#include "lib/Parse/Cures.h"
#include "lib/Parse/ErrorRecovery.h"
#include "lib/Parse/Parse.h"
#include "lib/Parse/StandardHeaders.h"
#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace clang {
class CompilerInstance;
class FrontendAction;
} // namespace clang

namespace kerf {

class LaunchBrackets;
class SourceWatcher;

/// One of the ways in which the build's compiler reads a file.
struct Compilation {
  Side Which = Side::Host;
  /// Null unless the file has two sides.
  const DevicePass *Pass = nullptr;
};

/// How to go about a file, as learned from earlier attempts at it.
struct Approach {
  /// Tell the user's files too that the compiler is Clang.
  bool AsClang = false;
  Prescription Needed;
};

class Frontend {
public:
  static Expected<std::unique_ptr<Frontend>>
  create(const CompileJob &Job,
         const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &FileSystem,
         Compilation As, Approach How);
  ~Frontend();

  /// A frontend does one of these three, once.
  void parse();
  /// Preprocesses only as far as it takes to tell whether the code that the
  /// user wrote comes out as \p Tokens.
  bool yieldsUserTokens(ArrayRef<size_t> Tokens, StandardHeaders &Standard);
  /// Preprocesses all but the standard headers.
  size_t hashOfText(StandardHeaders &Standard, unsigned WarpLanes);

  /// The results of parse().
  [[nodiscard]] ParsedSide parsedSide() const;
  [[nodiscard]] const Recovery &damage() const { return Damaged; }
  [[nodiscard]] const Prescription &prescription() const { return Prescribed; }
  [[nodiscard]] bool askedForCompiler() const;
  std::vector<size_t> takeUserTokens() { return std::move(UserTokens); }

private:
  Frontend(const CompileJob &Job, Side Which, Approach How);

  clang::Preprocessor &startPreprocessing(StandardHeaders &Standard);

  const CompileJob &Job;
  Side Which;
  Approach How;
  ErrorLog Log;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
  /// Owned by the preprocessor; null until that exists.
  SourceWatcher *Watcher = nullptr;
  LaunchBrackets *Brackets = nullptr;
  std::vector<size_t> UserTokens;
  Recovery Damaged;
  Prescription Prescribed;
};

/// Leaves out the bodies of library functions that cannot call the user's code.
std::unique_ptr<clang::ASTConsumer> createLibrarySkipper();

} // namespace kerf

#endif // KERF_LIB_PARSE_FRONTEND_H
