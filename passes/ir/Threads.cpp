#include "passes/ir/Threads.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace kerf::ir {

constexpr unsigned MostDepth = 64;

/// A kernel's arguments and constant memory are fixed before it starts.
static bool readsLaunchData(const LoadInst &Load) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand());
  if (const auto *Arg = dyn_cast<Argument>(Object))
    return Arg->hasByValAttr() && Arg->onlyReadsMemory();
  return Object->getType()->getPointerAddressSpace() ==
         NVPTXAS::ADDRESS_SPACE_CONST;
}

// UniformityAnalysis gives up at every call and load on NVPTX, even at
// blockDim.x. So those are judged here, and it is asked about control flow.
Threads::Scope Threads::findScope(Instruction &I, unsigned Depth) {
  if (isa<PHINode>(I))
    return Uniformity.isUniform(&I) ? Scope::Row : Scope::Thread;
  Scope Narrowest = Scope::Launch;
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    if (Load->isVolatile() ||
        isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand())))
      return Scope::Thread;
    Narrowest = readsLaunchData(*Load) ? Scope::Launch : Scope::Row;
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    switch (Call->getIntrinsicID()) {
    case Intrinsic::nvvm_read_ptx_sreg_ntid_x:
    case Intrinsic::nvvm_read_ptx_sreg_ntid_y:
    case Intrinsic::nvvm_read_ptx_sreg_ntid_z:
    case Intrinsic::nvvm_read_ptx_sreg_nctaid_x:
    case Intrinsic::nvvm_read_ptx_sreg_nctaid_y:
    case Intrinsic::nvvm_read_ptx_sreg_nctaid_z:
      return Scope::Launch;
    case Intrinsic::nvvm_read_ptx_sreg_ctaid_x:
    case Intrinsic::nvvm_read_ptx_sreg_ctaid_y:
    case Intrinsic::nvvm_read_ptx_sreg_ctaid_z:
    case Intrinsic::nvvm_read_ptx_sreg_tid_y:
    case Intrinsic::nvvm_read_ptx_sreg_tid_z:
      return Scope::Row;
    default:
      if (!isa<MinMaxIntrinsic>(Call) &&
          Call->getIntrinsicID() != Intrinsic::abs)
        return Scope::Thread;
    }
  } else if (isa<AllocaInst>(I) || I.mayReadOrWriteMemory()) {
    return Scope::Thread;
  }
  for (Value *Operand : I.operands())
    Narrowest = std::max(Narrowest, scopeOf(*Operand, Depth + 1));
  return Narrowest;
}

Threads::Scope Threads::scopeOf(Value &V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return Uniformity.isUniform(&V) ? Scope::Launch : Scope::Thread;
  if (const auto Known = Scopes.find(I); Known != Scopes.end())
    return Known->second;
  const Scope Found = Depth < MostDepth ? findScope(*I, Depth) : Scope::Thread;
  return Scopes[I] = Found;
}

/// The derivative by threadIdx.x, as a 64-bit value. An index is taken not to
/// wrap between neighbours.
const SCEV *Threads::findSlope(const SCEV *Value) {
  Type *Wide = Type::getInt64Ty(Value->getType()->getContext());
  const SCEV *Zero = Evolution.getZero(Wide);
  if (const auto *Leaf = dyn_cast<SCEVUnknown>(Value)) {
    if (const auto *Call = dyn_cast<IntrinsicInst>(Leaf->getValue());
        Call && Call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_x)
      return Evolution.getOne(Wide);
    if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Leaf->getValue()))
      return strideOf(*Cast->getPointerOperand());
    return scopeOf(*Leaf->getValue()) == Scope::Thread ? nullptr : Zero;
  }
  SmallVector<const SCEV *> Terms;
  SmallVector<const SCEV *> Steady;
  for (const SCEV *Operand : Value->operands()) {
    const SCEV *Slope = slopeOf(Operand);
    if (!Slope)
      return nullptr;
    if (!Slope->isZero())
      Terms.push_back(Slope);
    else if (isa<SCEVMulExpr>(Value))
      Steady.push_back(Evolution.getTruncateOrSignExtend(Operand, Wide));
  }
  if (Terms.empty())
    return Zero;
  if (isa<SCEVAddExpr>(Value))
    return Evolution.getAddExpr(Terms);
  if (Terms.size() > 1)
    return nullptr;
  if (isa<SCEVMulExpr>(Value)) {
    Steady.push_back(Terms.front());
    return Evolution.getMulExpr(Steady);
  }
  if (const auto *Loop = dyn_cast<SCEVAddRecExpr>(Value))
    return slopeOf(Loop->getStart())->isZero() ? nullptr : Terms.front();
  // A narrow type is how a remainder by a power of two is written.
  constexpr unsigned NarrowestIndex = 32;
  return isa<SCEVCastExpr>(Value) &&
                 Evolution.getTypeSizeInBits(Value->getType()) >= NarrowestIndex
             ? Terms.front()
             : nullptr;
}

const SCEV *Threads::slopeOf(const SCEV *Value) {
  if (const auto Known = Slopes.find(Value); Known != Slopes.end())
    return Known->second;
  const SCEV *Found = findSlope(Value);
  return Slopes[Value] = Found;
}

const SCEV *Threads::strideOf(Value &Address) {
  return slopeOf(Evolution.getSCEV(&Address));
}

} // namespace kerf::ir
