#include "passes/ir/Passes.h"
#include "passes/ir/Threads.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace kerf::ir {

constexpr const char *PassName = "kerf-remarks";

static void remarkOnCall(const CallBase &Call, OptimizationRemarkEmitter &Out) {
  const Function *Callee = Call.getCalledFunction();
  // A failed assertion is off the hot path.
  if (Call.isInlineAsm() || (Callee && Callee->isIntrinsic()) ||
      isa<UnreachableInst>(Call.getParent()->getTerminator()))
    return;
  OptimizationRemarkAnalysis Remark(PassName, "Call", &Call);
  if (!Callee)
    return Out.emit(Remark << "a call through a pointer remains");
  Out.emit(Remark << "a call of '"
                  << ore::NV("Callee", demangle(Callee->getName()))
                  << "' remains"
                  << (Callee->isDeclaration() ? ": it is defined elsewhere"
                      : Call.isNoInline()     ? ": it is marked noinline"
                                              : ""));
}

static void remarkOnDivision(Instruction &Division, Threads &Variation,
                             OptimizationRemarkEmitter &Out) {
  Value &Divisor = *Division.getOperand(1);
  if (isa<Constant>(Divisor) || !Variation.isLaunchWide(Divisor) ||
      Variation.isLaunchWide(Division))
    return;
  Out.emit(OptimizationRemarkAnalysis(PassName, "Division", &Division)
           << "a " << ore::NV("Bits", Division.getType()->getScalarSizeInBits())
           << "-bit division by a value that is the same for the whole launch");
}

static bool isInGlobalMemory(const Value &Address) {
  const Value *Object = getUnderlyingObject(&Address);
  if (const auto *Arg = dyn_cast<Argument>(Object); Arg && Arg->hasByValAttr())
    return false;
  return !isa<AllocaInst>(Object) &&
         Object->getType()->getPointerAddressSpace() <=
             NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

static uint64_t sizeOf(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

/// Whether the back end can join \p Access and those beside it into a single
/// one of \p Width bytes.
static bool isPartOfVector(Instruction &Access, uint64_t Width,
                           ScalarEvolution &Evolution) {
  constexpr uint64_t WidestAccess = 16;
  constexpr unsigned MostLookedAt = 64;
  if (Width > WidestAccess)
    return false;
  const SCEV *Own = Evolution.getSCEV(getLoadStorePointerOperand(&Access));
  Instruction *Other = &Access;
  for (unsigned Back = 0; Back < MostLookedAt && Other->getPrevNode(); ++Back)
    Other = Other->getPrevNode();
  std::map<int64_t, Instruction *> Parts;
  for (unsigned Seen = 0; Other && Seen <= 2 * MostLookedAt;
       ++Seen, Other = Other->getNextNode()) {
    Value *Address = getLoadStorePointerOperand(Other);
    if (Other->getOpcode() != Access.getOpcode() ||
        Address->getType() != Own->getType())
      continue;
    if (const auto Offset = Evolution.computeConstantDifference(
            Evolution.getSCEV(Address), Own);
        Offset && Offset->abs().ult(Width))
      Parts[Offset->getSExtValue()] = Other;
  }
  uint64_t Covered = 0;
  for (Instruction *Part : make_second_range(Parts))
    Covered += sizeOf(*Part);
  return Covered >= Width &&
         getLoadStoreAlignment(Parts.begin()->second) >= Width;
}

static void remarkOnAccess(Instruction &Access, Threads &Variation,
                           ScalarEvolution &Evolution,
                           OptimizationRemarkEmitter &Out) {
  Value &Address = *getLoadStorePointerOperand(&Access);
  if (!isInGlobalMemory(Address))
    return;
  // A stride that is not a constant may well be one element.
  const auto *Stride =
      dyn_cast_if_present<SCEVConstant>(Variation.strideOf(Address));
  if (!Stride)
    return;
  const uint64_t Bytes = Stride->getAPInt().abs().getZExtValue();
  const uint64_t Size = sizeOf(Access);
  if (Bytes <= Size || isPartOfVector(Access, Bytes, Evolution))
    return;
  Out.emit(OptimizationRemarkAnalysis(PassName, "StridedAccess", &Access)
           << "neighbouring threads "
           << (isa<LoadInst>(Access) ? "load " : "store ")
           << ore::NV("Size", Size) << " bytes each, "
           << ore::NV("Stride", Bytes) << " bytes apart");
}

PreservedAnalyses RemarksPass::run(Function &F, FunctionAnalysisManager &AM) {
  if (!F.getParent()->getTargetTriple().isNVPTX() ||
      !OptimizationRemarkEmitter::allowExtraAnalysis(F, PassName))
    return PreservedAnalyses::all();
  auto &Out = AM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  auto &Evolution = AM.getResult<ScalarEvolutionAnalysis>(F);
  Threads Variation(AM.getResult<UniformityInfoAnalysis>(F), Evolution);
  for (Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I))
      remarkOnCall(*Call, Out);
    else if (I.isIntDivRem())
      remarkOnDivision(I, Variation, Out);
    else if (isa<LoadInst, StoreInst>(I))
      remarkOnAccess(I, Variation, Evolution, Out);
  }
  return PreservedAnalyses::all();
}

} // namespace kerf::ir
