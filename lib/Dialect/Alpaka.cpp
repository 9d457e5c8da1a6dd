// alpaka. Up to 0.5 its functions stood in nested namespaces, and some had
// other names; both spellings are known, so only the outermost one is compared.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf {

/// The call's first explicit template argument, if that is a type.
static QualType firstTemplateArgument(const LibraryCall &Call) {
  const TemplateArgumentList *Arguments =
      Call.Callee.getTemplateSpecializationArgs();
  if (!Arguments || Arguments->get(0).getKind() != TemplateArgument::Type)
    return {};
  return Arguments->get(0).getAsType();
}

/// How many of the accelerator and the arguments have their parameter's type.
static unsigned likeness(const FunctionDecl &Body, QualType Accelerator,
                         ArrayRef<const Expr *> Arguments) {
  auto Matches = [&](unsigned Index, QualType Type) -> unsigned {
    return !Type.isNull() &&
           ASTContext::hasSameUnqualifiedType(
               Body.getParamDecl(Index)->getType().getNonReferenceType(), Type);
  };
  unsigned Count = Matches(0, Accelerator);
  for (const auto [Index, Argument] : llvm::enumerate(Arguments))
    Count += Matches(Index + 1, Argument->getType());
  return Count;
}

/// \p Position is that of the kernel object among the call's arguments.
static std::optional<Meaning> launch(const LibraryCall &Call,
                                     unsigned Position) {
  const ArrayRef<const Expr *> All = Call.Arguments;
  if (All.size() <= Position)
    return std::nullopt;
  Dispatch Launch{.Callee = All[Position],
                  .Arguments = ExprList(All.drop_front(Position + 1)),
                  .Others = ExprList(All.take_front(Position))};
  // The library's own call resolves the overload; the likeliest ones stand in.
  unsigned Best = 0;
  for (const FunctionDecl *Body : callOperatorsOf(Launch.Callee->getType())) {
    if (Body->getNumParams() != Launch.Arguments.size() + 1)
      continue;
    const unsigned Score =
        likeness(*Body, firstTemplateArgument(Call), Launch.Arguments);
    if (Score > Best)
      Launch.Bodies.clear();
    if (Score >= Best)
      Launch.Bodies.push_back(Body);
    Best = std::max(Best, Score);
  }
  if (Launch.Bodies.empty())
    return std::nullopt;
  return Launch;
}

/// `getIdx<Origin, Unit>` and `getWorkDiv<Origin, Unit>`.
static Primitive position(const LibraryCall &Call) {
  const ArrayRef<TemplateArgument> Arguments =
      Call.Callee.getTemplateSpecializationArgs()->asArray();
  const StringRef Origin = classNameOf(Arguments[0].getAsType());
  const StringRef Unit = classNameOf(Arguments[1].getAsType());
  const Op Kind = Call.Name == "getWorkDiv" ? Op::LaunchSize
                  : Unit == "Blocks"        ? Op::BlockIndex
                                            : Op::ThreadIndex;
  return Primitive::of(Kind, {}, Origin.size() << 8 | Unit.size());
}

static bool hasTwoTypeArguments(const FunctionDecl &F) {
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  return Arguments && Arguments->size() >= 2 &&
         Arguments->get(0).getKind() == TemplateArgument::Type &&
         Arguments->get(1).getKind() == TemplateArgument::Type;
}

/// A component of a vector of indices depends on that vector alone.
static std::optional<Meaning> component(const LibraryCall &Call) {
  if (classNameOf(Call.Object->getType()) != "Vec" ||
      !Call.Whole.getType()->isIntegerType())
    return std::nullopt;
  Primitive Result = Primitive::of(Effect::None, {Call.Object});
  Result.Operands.append(Call.Arguments);
  return Result;
}

static bool isOwnTask(const Expr &Task) {
  const CXXRecordDecl *Class = Task.getType()->getAsCXXRecordDecl();
  return Class && outermostNamespace(*Class) == "alpaka" &&
         (Class->isLambda() || nameOf(Class).starts_with("TaskKernel"));
}

static std::optional<Meaning> alpakaCall(const LibraryCall &Call) {
  if (Call.Object)
    return component(Call);
  const StringRef Name = Call.Name;
  if (Name == "exec")
    return launch(Call, 2);
  if (Name == "createTaskKernel")
    return launch(Call, 1);
  // The launch stands where its task is made, and a query runs no kernel.
  if (Name == "enqueue" && Call.Arguments.size() == 2 &&
      isOwnTask(*Call.Arguments[1]))
    return Primitive::of(Effect::Unrelated, Call.Arguments);
  if (Name.starts_with("getValidWorkDiv") ||
      Name.starts_with("isValidWorkDiv") || Name == "getFunctionAttributes")
    return Primitive::of(Effect::Unrelated, Call.Arguments);
  if (isOneOf(Name, {"getIdx", "getWorkDiv"}) &&
      hasTwoTypeArguments(Call.Callee))
    return position(Call);
  if (Name == "syncBlockThreads")
    return Primitive::of(Op::Barrier);
  if (isOneOf(Name, {"declareSharedVar", "allocVar"}))
    return Primitive::allocate(Memory::Shared);
  if (isOneOf(Name, {"getDynSharedMem", "getMem"}))
    return Primitive::allocate(Memory::DynamicShared);
  if (Name.starts_with("atomic"))
    return atomicOn(Call, 1);
  if (isOneOf(Name, {"oncePerBlock", "oncePerGrid"}))
    return IsFirstThread();
  if (Name.starts_with("uniformElements") ||
      Name.starts_with("independentGroupElements"))
    return rangeFrom(Call.Arguments);
  if (isOneOf(Name, {"min", "max"}) && Call.Arguments.size() == 3 &&
      Call.Whole.getType()->isIntegerType())
    return Primitive::of(Name == "min" ? Operator::Min : Operator::Max,
                         {Call.Arguments[1], Call.Arguments[2]});
  return std::nullopt;
}

Dialect alpakaDialect() {
  static constexpr StringRef Namespaces[] = {"alpaka"};
  return {.Namespaces = Namespaces, .Call = alpakaCall, .RunsFunctors = true};
}

} // namespace kerf
