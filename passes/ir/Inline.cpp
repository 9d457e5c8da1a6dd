#include "passes/ir/Passes.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace kerf::ir {

constexpr const char *PassName = "kerf-inline";
/// A call is hot if it runs once in this many runs of its function, or more.
constexpr double RarestHot = 16;
/// A caller takes at most this many calls of the largest size.
constexpr unsigned MostGrowth = 64;

/// Empty if nothing but its attribute keeps \p Call apart.
static std::string obstacleTo(CallBase &Call, unsigned MostInstructions,
                              bool IsRecursive, FunctionAnalysisManager &AM) {
  Function &Caller = *Call.getCaller();
  Function &Callee = *Call.getCalledFunction();
  if (Callee.isInterposable() || Callee.hasOptNone() ||
      !AttributeFuncs::areInlineCompatible(Caller, Callee) ||
      !AM.getResult<TargetIRAnalysis>(Caller).areInlineCompatible(&Caller,
                                                                  &Callee))
    return "it is compiled or linked in another way";
  if (IsRecursive)
    return "it is recursive";
  if (const InlineResult Viable = isInlineViable(Callee); !Viable.isSuccess())
    return Viable.getFailureReason();
  if (Callee.getInstructionCount() > MostInstructions)
    return formatv("it has {0} instructions, and the limit is {1}",
                   Callee.getInstructionCount(), MostInstructions);
  const auto &Frequencies = AM.getResult<BlockFrequencyAnalysis>(Caller);
  if (Call.hasFnAttr(Attribute::Cold) ||
      RarestHot * Frequencies.getBlockFreq(Call.getParent()).getFrequency() <
          Frequencies.getEntryFreq().getFrequency())
    return "the call is rare";
  return "";
}

static bool inlineInto(Function &F, unsigned MostInstructions,
                       const DenseSet<Function *> &Recursive,
                       FunctionAnalysisManager &AM) {
  // All are chosen first, since inlining outdates the frequencies.
  SmallVector<CallBase *> Chosen;
  uint64_t Growth = 0;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration() || !Call->isNoInline() ||
        Callee->hasKernelCallingConv())
      continue;
    const std::string Why = Growth >= uint64_t{MostGrowth} * MostInstructions
                                ? "its caller has grown enough"
                                : obstacleTo(*Call, MostInstructions,
                                             Recursive.contains(Callee), AM);
    if (Why.empty()) {
      Chosen.push_back(Call);
      Growth += Callee->getInstructionCount();
      continue;
    }
    AM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemarkMissed(PassName, "NotInlined", Call)
             << "'" << ore::NV("Callee", demangle(Callee->getName()))
             << "' stays a call: " << Why;
    });
  }
  for (CallBase *Call : Chosen) {
    Function &Callee = *Call->getCalledFunction();
    OptimizationRemark Done(PassName, "Inlined", Call->getDebugLoc(),
                            &F.getEntryBlock());
    InlineFunctionInfo Info;
    if (InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      F.getContext().diagnose(
          Done << "'" << ore::NV("Callee", demangle(Callee.getName()))
               << "' is inlined in spite of noinline");
  }
  return !Chosen.empty();
}

PreservedAnalyses InlineHotPass::run(Module &M, ModuleAnalysisManager &AM) {
  if (!M.getTargetTriple().isGPU())
    return PreservedAnalyses::all();
  // Callees come first, so that their size is final when it is judged.
  std::vector<Function *> Order;
  DenseSet<Function *> Recursive;
  CallGraph Calls(M);
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (const CallGraphNode *Node : *Cycle) {
      Function *F = Node->getFunction();
      if (F && !F->isDeclaration() && !F->hasOptNone())
        Order.push_back(F);
      if (F && Cycle.hasCycle())
        Recursive.insert(F);
    }

  FunctionAnalysisManager &Functions =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function *F : Order)
    if (inlineInto(*F, MostInstructions, Recursive, Functions)) {
      Functions.invalidate(*F, PreservedAnalyses::none());
      Tidy.run(*F, Functions);
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace kerf::ir
