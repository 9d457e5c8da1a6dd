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
  for (const auto [Index, Argument] : enumerate(Arguments))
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
                  .Others = ExprList(All.take_front(Position - 1))};
  Launch.Shaped = All[Position - 1];
  if (Call.Name == "createTaskKernel")
    Launch.Kind = BlockKind::Task;
  else
    Launch.Queue = NamedQueue::at(QueueForm::Alpaka, *All[0]);
  if (const QualType Accelerator = firstTemplateArgument(Call);
      !Accelerator.isNull())
    Launch.OnHost = classNameOf(Accelerator).contains("Cpu");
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
  if (Unit == "Blocks")
    return Primitive::geometry(Kind, Among::Blocks);
  if (Unit == "Threads" && Origin != "Thread")
    return Primitive::geometry(Kind,
                               Origin == "Grid" ? Among::Grid : Among::Block);
  if (Unit == "Elems" && Kind == Op::LaunchSize)
    return Primitive::geometry(Kind, Among::Other,
                               Origin == "Thread"  ? InThread
                               : Origin == "Block" ? InBlock
                                                   : InGrid);
  return Primitive::geometry(Kind, Among::Other,
                             Origin.front() << 8 | Unit.front() << 2);
}

static bool hasTwoTypeArguments(const FunctionDecl &F) {
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  return Arguments && Arguments->size() >= 2 &&
         Arguments->get(0).getKind() == TemplateArgument::Type &&
         Arguments->get(1).getKind() == TemplateArgument::Type;
}

/// The number of components of a Vec; 0 for any other type.
static uint64_t rankOf(QualType Vector) {
  const SmallVector<QualType> Arguments = typeArgumentsOf(Vector);
  const auto *Rank = classNameOf(Vector) == "Vec" && !Arguments.empty()
                         ? dyn_cast_if_present<ClassTemplateSpecializationDecl>(
                               Arguments[0]->getAsCXXRecordDecl())
                         : nullptr;
  const TemplateArgument Last =
      Rank ? Rank->getTemplateArgs().asArray().back() : TemplateArgument();
  return Last.getKind() == TemplateArgument::Integral
             ? Last.getAsIntegral().getZExtValue()
             : 0;
}

static bool isBuffer(const CXXRecordDecl &Class) {
  return nameOf(&Class).starts_with("Buf");
}

/// A vector of one size stands for that number.
static bool isOneNumber(const Expr &E) {
  return E.getType()->isIntegerType() || rankOf(E.getType()) == 1;
}

static std::optional<Meaning> construction(const LibraryCall &Call) {
  const ExprList &Arguments = Call.Arguments;
  const StringRef Class = classNameOf(Call.Whole.getType());
  if (Arguments.size() == 1 &&
      (classNameOf(Arguments[0]->getType()) == Class
           ? Class == "WorkDivMembers" || isBufferHandle(Call.Whole.getType())
           : isOneNumber(Call.Whole) && isOneNumber(*Arguments[0])))
    return SameAs{Arguments[0]};
  if (Class == "WorkDivMembers" && Arguments.size() == 3)
    return Shape{Arguments[0], Arguments[1], {}, Arguments[2]};
  return std::nullopt;
}

static std::optional<Meaning> bufferMember(const LibraryCall &Call) {
  if (Call.Name == "data")
    return SameAs{Call.Object};
  if (Call.Callee.getOverloadedOperator() != OO_Subscript ||
      !Call.Arguments[0]->getType()->isIntegerType())
    return std::nullopt;
  return Primitive::of(Op::Element, {Call.Object, Call.Arguments[0]},
                       Call.Callee.getASTContext()
                           .getTypeSizeInChars(Call.Whole.getType())
                           .getQuantity());
}

/// Calls that take whole buffers. A part of one is a view, which stays opaque.
static std::optional<Meaning> memoryCall(const LibraryCall &Call) {
  const ExprList &Arguments = Call.Arguments;
  auto IsBuffer = [&](unsigned Index) {
    return isBufferHandle(Arguments[Index]->getType());
  };
  if (Call.Name == "getPtrNative" && Arguments.size() == 1 && IsBuffer(0))
    return SameAs{Arguments[0]};
  if (isOneOf(Call.Name, {"allocBuf", "allocAsyncBuf"}) &&
      Arguments.size() == 2 && isOneNumber(*Arguments[1]) &&
      isBufferHandle(Call.Whole.getType())) {
    Primitive Made = Primitive::allocate(Memory::Device, {Arguments[1]});
    Made.Ref = Call.Callee.getASTContext()
                   .getTypeSizeInChars(firstTemplateArgument(Call))
                   .getQuantity();
    return Made;
  }
  const bool Fills = isOneOf(Call.Name, {"memset", "fill"});
  if (Arguments.size() != 3 || !IsBuffer(1) ||
      !(Fills || (Call.Name == "memcpy" && IsBuffer(2))))
    return std::nullopt;
  Primitive Made =
      Primitive::of(Fills ? Op::Fill : Op::Copy, {Arguments[1], Arguments[2]});
  Made.Stream = Arguments[0];
  Made.InBytes = !Fills;
  return std::move(Made).with(Ordering::Queued);
}

/// A component of a vector of indices depends on that vector alone.
static std::optional<Meaning> component(const LibraryCall &Call) {
  if (classNameOf(Call.Object->getType()) != "Vec" ||
      !Call.Whole.getType()->isIntegerType())
    return std::nullopt;
  const uint64_t Rank = rankOf(Call.Object->getType());
  if (Rank != 0 && Call.Callee.getOverloadedOperator() == OO_Subscript)
    return Primitive::of(Op::Axis, {Call.Object, Call.Arguments[0]}, Rank);
  if (Rank == 1 && Call.Arguments.empty())
    return Primitive::of(Op::Axis, {Call.Object}, Rank);
  Primitive Result = Primitive::of(Effect::None, {Call.Object});
  Result.Operands.append(Call.Arguments);
  return Result;
}

static bool makesTask(const Expr &Task) {
  const auto *Maker = dyn_cast<CallExpr>(makerOf(&Task));
  const FunctionDecl *Callee = Maker ? Maker->getDirectCallee() : nullptr;
  return nameOf(Callee) == "createTaskKernel" && isLibraryDecl(*Callee);
}

static std::optional<Meaning> alpakaCall(const LibraryCall &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return construction(Call);
  if (Call.Object)
    return isBufferHandle(Call.Object->getType()) ? bufferMember(Call)
                                                  : component(Call);
  const StringRef Name = Call.Name;
  if (Name == "exec")
    return launch(Call, 2);
  if (Name == "createTaskKernel")
    return launch(Call, 1);
  // A task that is made in place stands for its launch, and a query runs none.
  if (Name == "enqueue" && Call.Arguments.size() == 2 &&
      makesTask(*Call.Arguments[1])) {
    Primitive Runs = Primitive::of(Effect::Unrelated, Call.Arguments);
    Runs.Queue = NamedQueue::at(QueueForm::Alpaka, *Call.Arguments[0]);
    return Runs;
  }
  if (Name.starts_with("getValidWorkDiv") ||
      Name.starts_with("isValidWorkDiv") || Name == "getFunctionAttributes")
    return Primitive::of(Effect::Unrelated, Call.Arguments);
  if (isOneOf(Name, {"getIdx", "getWorkDiv"}) &&
      hasTwoTypeArguments(Call.Callee))
    return position(Call);
  if (isOneOf(Name, {"declareSharedVar", "allocVar"}))
    return Primitive::allocate(Memory::Shared);
  if (isOneOf(Name, {"getDynSharedMem", "getMem"}))
    return Primitive::allocate(Memory::DynamicShared);
  if (Call.Terms.Does == Contract::Atomic)
    return atomicOn(Call, 1);
  if (isOneOf(Name, {"oncePerBlock", "oncePerGrid"}))
    return IsFirstThread();
  if (Name.starts_with("uniformElements") ||
      Name.starts_with("independentGroupElements")) {
    IndexRange Range = rangeFrom(Call.Arguments);
    Range.SharedBy =
        Name.starts_with("uniform") ? Among::GridRange : Among::BlockRange;
    Range.Axis =
        Name.ends_with("Elements") || Name.ends_with("X") ? 0 : UnknownAxis;
    return Range;
  }
  if (Name == "shfl_up")
    return shuffleUp(Call, 1);
  if (Name == "all" && Call.Arguments.size() == 1 && isOneNumber(Call.Whole))
    return SameAs{Call.Arguments[0]};
  if (Name == "ones" && isOneNumber(Call.Whole))
    return Primitive::of(Op::Constant, {}, 1).with(Spelling::Expression);
  if (isOneOf(Name, {"min", "max"}) && Call.Arguments.size() == 3 &&
      Call.Whole.getType()->isIntegerType())
    return Primitive::of(Name == "min" ? Operator::Min : Operator::Max,
                         {Call.Arguments[1], Call.Arguments[2]});
  if (const Math Kind = mathNamed(Name);
      Kind != Math::None && Call.Arguments.size() > 1 &&
      Call.Whole.getType()->isRealFloatingType())
    return Primitive::of(Kind, ExprList(ArrayRef(Call.Arguments).drop_front()));
  return memoryCall(Call);
}

Dialect alpakaDialect() {
  static constexpr StringRef Namespaces[] = {"alpaka"};
  return {.Namespaces = Namespaces,
          .Call = alpakaCall,
          .IsHandle = isBuffer,
          .RunsFunctors = true};
}

} // namespace kerf
