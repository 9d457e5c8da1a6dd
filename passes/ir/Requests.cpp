#include "passes/ir/Requests.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace kerf::ir {

constexpr StringLiteral Annotation = "kerf.specialize";

static void reportError(const Function &F, const Twine &Message) {
  F.getContext().emitError("kerf-specialize: in '" + demangle(F.getName()) +
                           "', " + Message);
}

/// The IR does not say whether an integer is signed, so either range will do.
static void add(Requests &To, Argument &Arg, const APSInt &Value) {
  Function &F = *Arg.getParent();
  if (!Arg.getType()->isIntegerTy())
    return reportError(F, "argument " + Twine(Arg.getArgNo()) +
                              " is not an integer");
  const unsigned Width = Arg.getType()->getIntegerBitWidth();
  if ((Value.isNegative() ? Value.getSignificantBits()
                          : Value.getActiveBits()) > Width)
    return reportError(F, toString(Value, 10) + " does not fit argument " +
                              Twine(Arg.getArgNo()) + ", of " + Twine(Width) +
                              " bits");
  To.Functions[&F][&Arg].insert(
      ConstantInt::get(F.getContext(), Value.extOrTrunc(Width)));
}

/// The argument that the front end stored in the annotated \p Slot.
static Argument *argumentIn(Function &F, const Value &Slot) {
  for (Instruction &I : F.getEntryBlock()) {
    auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store || Store->getPointerOperand()->stripPointerCasts() != &Slot)
      continue;
    Value *Stored = Store->getValueOperand();
    // A bool is widened to a byte.
    if (auto *Widened = dyn_cast<ZExtInst>(Stored))
      Stored = Widened->getOperand(0);
    return dyn_cast<Argument>(Stored);
  }
  return nullptr;
}

static void readAnnotation(Requests &To, IntrinsicInst &Mark) {
  Function &F = *Mark.getFunction();
  Argument *Arg = argumentIn(F, *Mark.getArgOperand(0)->stripPointerCasts());
  const auto *List =
      dyn_cast<GlobalVariable>(Mark.getArgOperand(4)->stripPointerCasts());
  if (!Arg || !List || !List->hasInitializer())
    return reportError(F, "the annotation needs an integer parameter, and a "
                          "list of values");
  for (unsigned Index = 0;
       Constant *Next = List->getInitializer()->getAggregateElement(Index);
       ++Index) {
    const auto *Value = dyn_cast<ConstantInt>(Next);
    if (!Value)
      return reportError(F, "the annotation lists a value that is no integer");
    // At the parameter's own width, the bits are the value.
    const bool IsUnsigned =
        Value->getBitWidth() == 1 || Value->getType() == Arg->getType();
    add(To, *Arg, APSInt(Value->getValue(), IsUnsigned));
  }
}

static bool hasName(const Function &F, StringRef Wanted) {
  ItaniumPartialDemangler Demangler;
  const std::string Symbol = F.getName().str();
  if (Symbol == Wanted || Demangler.partialDemangle(Symbol.c_str()))
    return Symbol == Wanted;
  const auto Owned = [](char *Text) {
    const std::unique_ptr<char, decltype(&std::free)> Owner(Text, std::free);
    return std::string(Text ? Text : "");
  };
  const std::string Qualified =
      "::" + Owned(Demangler.getFunctionDeclContextName(nullptr, nullptr)) +
      "::" + Owned(Demangler.getFunctionBaseName(nullptr, nullptr));
  return StringRef(Qualified).ends_with(("::" + Wanted).str());
}

static Argument *findArgument(Function &F, StringRef Wanted) {
  if (unsigned Position = 0; to_integer(Wanted, Position, 10))
    return Position < F.arg_size() ? F.getArg(Position) : nullptr;
  for (Argument &Arg : F.args())
    if (Arg.getName() == Wanted)
      return &Arg;
  for (Instruction &I : F.getEntryBlock())
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (!Record.isDbgValue() && Record.getVariable()->isParameter() &&
          Record.getVariable()->getName() == Wanted)
        return argumentIn(F, *Record.getAddress()->stripPointerCasts());
  return nullptr;
}

/// One set of options serves all files of a build, so most lack the function.
static void readOption(Requests &To, Module &M, StringRef Option) {
  const auto [Subject, List] = Option.split('=');
  const auto [Name, Parameter] = Subject.rsplit(':');
  std::vector<APSInt> Values;
  bool IsValid = !Name.empty() && !Parameter.empty();
  for (StringRef Text : split(List, ',')) {
    const bool IsNegative = Text.consume_front("-");
    APInt Size;
    IsValid &= !Text.getAsInteger(0, Size);
    Size = Size.zext(Size.getBitWidth() + 1);
    Values.emplace_back(IsNegative ? -Size : Size, /*isUnsigned=*/false);
  }
  if (!IsValid)
    return M.getContext().emitError("kerf-specialize: '" + Option +
                                    "' is not FUNCTION:ARGUMENT=V1,V2,...");
  for (Function &F : M) {
    if (F.isDeclaration() || !hasName(F, Name))
      continue;
    Argument *Arg = findArgument(F, Parameter);
    if (!Arg)
      return reportError(F, "there is no argument '" + Parameter +
                                "'; give its position from 0, or keep the "
                                "names with -g or -fno-discard-value-names");
    for (const APSInt &Value : Values)
      add(To, *Arg, Value);
  }
}

Requests takeRequests(Module &M, ArrayRef<std::string> Options) {
  Requests Found;
  for (const StringRef Option : Options)
    readOption(Found, M, Option);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Mark = dyn_cast<IntrinsicInst>(&I);
      if (StringRef Text;
          !Mark || Mark->getIntrinsicID() != Intrinsic::var_annotation ||
          !getConstantStringInfo(Mark->getArgOperand(1), Text) ||
          Text != Annotation)
        continue;
      readAnnotation(Found, *Mark);
      // It would keep the parameter in memory.
      Mark->eraseFromParent();
      Found.RemovedAnnotations = true;
    }
  return Found;
}

} // namespace kerf::ir
