// The LLVM passes, for programs that Clang compiles. docs/llvm-passes.md
// describes each.

#ifndef KERF_PASSES_IR_PASSES_H
#define KERF_PASSES_IR_PASSES_H

#include "llvm/IR/PassManager.h"

namespace kerf::ir {

/// Copies a function's body for each listed value of an argument, behind one
/// branch at its entry. The original stays for all other values.
class SpecializePass : public llvm::PassInfoMixin<SpecializePass> {
public:
  /// Each of \p Requests is "FUNCTION:ARGUMENT=V1,V2".
  explicit SpecializePass(std::vector<std::string> Requests)
      : Requests(std::move(Requests)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

private:
  std::vector<std::string> Requests;
};

/// Inlines the small, hot device calls that only `noinline` keeps apart.
class InlineHotPass : public llvm::PassInfoMixin<InlineHotPass> {
public:
  /// \p Tidy runs on each function that has changed.
  InlineHotPass(unsigned MostInstructions, llvm::FunctionPassManager Tidy)
      : MostInstructions(MostInstructions), Tidy(std::move(Tidy)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  unsigned MostInstructions;
  llvm::FunctionPassManager Tidy;
};

/// Reports calls, divisions by launch-wide values and strided accesses.
struct RemarksPass : llvm::PassInfoMixin<RemarksPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace kerf::ir

#endif // KERF_PASSES_IR_PASSES_H
