#include "passes/checks/Checks.h"
#include "passes/checks/Reporter.h"

namespace kerf {

llvm::ArrayRef<CheckInfo> allChecks() {
  static constexpr CheckInfo All[] = {
      {"kerf-runtime-constant",
       "a value that is always the same, yet reaches a kernel at run time",
       checkRuntimeConstant},
      {"kerf-wide-loop-bound",
       "a loop or fill over a capacity, where only a count is used",
       checkWideLoopBound},
      {"kerf-noinline-device-call",
       "a call in hot device code that cannot be inlined",
       checkNoinlineDeviceCall},
      {"kerf-dead-initialization",
       "a clear that is overwritten before any read", checkDeadInitialization},
      {"kerf-build-flags", "optimisation flags that never reach nvcc",
       checkBuildFlags},
      {"kerf-strided-access",
       "neighbouring GPU threads that touch far-apart memory",
       checkStridedAccess},
      {"kerf-device-allocation", "the built-in heap used from device code",
       checkDeviceAllocation},
      {"kerf-oversized-launch",
       "a launch sized for a capacity or a GPU, with most threads idle",
       checkOversizedLaunch},
      {"kerf-specializable-value",
       "a launch-wide value that varies, and blocks folding",
       checkSpecializableValue},
      {"kerf-missing-constexpr", "const that could be constexpr",
       checkMissingConstexpr},
      {"kerf-handwritten-scan", "a prefix sum written out by hand",
       checkHandwrittenScan},
  };
  return All;
}

std::vector<Finding>
runChecks(const Program &P, const CheckRequest &Asked,
          llvm::function_ref<llvm::StringRef(llvm::StringRef)> TextOf) {
  const Workspace W(P, TextOf, Asked);
  std::vector<Finding> All;
  for (const CheckInfo &Check : allChecks())
    if (Asked.Enabled.contains(Check.Name)) {
      Reporter Out(Check.Name, W.Source);
      Check.Run(W, Out);
      llvm::append_range(All, std::move(Out).findings());
    }
  return All;
}

} // namespace kerf
