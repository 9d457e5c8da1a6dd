#include "passes/ir/Passes.h"
#include "passes/ir/Requests.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace kerf::ir {

constexpr const char *PassName = "kerf-specialize";
constexpr uint64_t MostVersions = 64;

/// Whether threads that run \p F may wait for each other. Clang marks every
/// device function as convergent, so the mark counts only where there is no
/// body to look into.
static bool synchronises(const Function &Start) {
  SetVector<const Function *> Reached;
  Reached.insert(&Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Instruction &I : instructions(*Reached[Next])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !Call->isConvergent())
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
        return true;
      Reached.insert(Callee);
    }
  return false;
}

static bool isUnique(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call &&
         (Call->cannotDuplicate() || isa<ConvergenceControlInst>(Call) ||
          Call->getIntrinsicID() == Intrinsic::localescape);
}

/// Empty if there is none.
static std::string obstacleIn(const Function &F, uint64_t Versions) {
  if (Versions > MostVersions)
    return formatv("it would have {0} versions, and the limit is {1}", Versions,
                   MostVersions);
  if (F.isPresplitCoroutine() || F.hasFnAttribute(Attribute::Naked) ||
      any_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) ||
      any_of(instructions(F), isUnique))
    return "its body cannot be copied";
  // All threads of a kernel have the same arguments, and so take one version.
  if (!F.hasKernelCallingConv() && synchronises(F))
    return "threads with different values would wait at different barriers; "
           "specialise the kernel that calls it";
  return "";
}

/// Leaves the fixed stack slots alone in the entry block, for all versions to
/// share.
static void splitOffBody(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : Entry)
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slots.push_back(Slot);
  Entry.splitBasicBlock(Entry.begin(), "general");
  for (AllocaInst *Slot : Slots)
    Slot->moveBefore(Entry.getTerminator()->getIterator());
}

static void addVersions(Argument &Arg, ArrayRef<ConstantInt *> Values) {
  Function &F = *Arg.getParent();
  splitOffBody(F);
  const SmallVector<BasicBlock *> Body(make_pointer_range(drop_begin(F)));
  Instruction *Jump = F.getEntryBlock().getTerminator();
  IRBuilder<> Builder(Jump);
  // The body may never have read an argument that the caller left undefined.
  SwitchInst *Choice = Builder.CreateSwitch(
      Arg.hasAttribute(Attribute::NoUndef) ? &Arg : Builder.CreateFreeze(&Arg),
      Body.front(), Values.size());
  Jump->eraseFromParent();

  for (ConstantInt *Value : Values) {
    const std::string Suffix =
        "." + toString(Value->getValue(), 10, Value->getBitWidth() > 1);
    ValueToValueMapTy Copies;
    Copies[&Arg] = Value;
    SmallVector<BasicBlock *> Version;
    for (BasicBlock *Block : Body) {
      Version.push_back(CloneBasicBlock(Block, Copies, Suffix, &F));
      Copies[Block] = Version.back();
    }
    remapInstructionsInBlocks(Version, Copies);
    Choice->addCase(Value, Version.front());
  }
}

PreservedAnalyses SpecializePass::run(Module &M, ModuleAnalysisManager &) {
  const ir::Requests Wanted = takeRequests(M, Requests);
  bool Changed = Wanted.RemovedAnnotations;
  for (const auto &[F, Arguments] : Wanted.Functions) {
    if (F->hasOptNone())
      continue;
    uint64_t Versions = 1;
    for (const auto &Values : make_second_range(Arguments))
      Versions = SaturatingMultiply<uint64_t>(Versions, Values.size() + 1);
    const std::string Name = "'" + demangle(F->getName()) + "'";
    if (const std::string Why = obstacleIn(*F, Versions); !Why.empty()) {
      M.getContext().diagnose(DiagnosticInfoOptimizationFailure(
          *F, F->getSubprogram(), Name + " is not specialised: " + Why));
      continue;
    }
    for (const auto &[Arg, Values] : Arguments)
      addVersions(*Arg, Values.getArrayRef());
    Changed = true;
    OptimizationRemarkEmitter(F).emit(
        OptimizationRemark(PassName, "Specialized", F)
        << Name << " has " << ore::NV("Versions", Versions) << " versions");
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace kerf::ir
