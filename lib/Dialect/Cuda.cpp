// CUDA's built-in variables, intrinsics and runtime calls. `<<<>>>` and the
// attributes are part of Clang's AST, and need no translation.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace kerf {

/// Clang reads `threadIdx.x` by a call of `__fetch_builtin_x`.
static std::optional<Meaning> builtinVariable(const LibraryCall &Call) {
  const auto *Getter = dyn_cast<CXXMethodDecl>(&Call.Callee);
  if (!Getter || !Call.Name.starts_with("__fetch_builtin_"))
    return std::nullopt;
  const StringRef Class = nameOf(Getter->getParent());
  const Op Kind = Class.contains("threadIdx")  ? Op::ThreadIndex
                  : Class.contains("blockIdx") ? Op::BlockIndex
                                               : Op::LaunchSize;
  const bool CountsBlocks = Class.contains("grid") || Kind == Op::BlockIndex;
  return Primitive::geometry(Kind, CountsBlocks ? Among::Blocks : Among::Block,
                             Call.Name.back() - 'x');
}

static std::optional<Meaning> cudaUse(const VarDecl &V) {
  if (nameOf(&V) == "warpSize")
    return Primitive::of(Op::WarpSize);
  return std::nullopt;
}

static std::optional<Meaning> cooperativeGroup(const LibraryCall &Call) {
  // Most members of a group are static.
  StringRef Group;
  if (const auto *Member = dyn_cast<CXXMethodDecl>(&Call.Callee))
    Group = nameOf(Member->getParent());
  else if (!Call.Arguments.empty())
    Group = classNameOf(Call.Arguments.front()->getType());
  if (Call.Name == "shfl_up")
    return shuffleUp(Call, 0);
  if (!isOneOf(Group, {"thread_block", "grid_group"}))
    return std::nullopt;
  const Among Scope = Group == "grid_group" ? Among::Grid : Among::FlatBlock;
  if (Call.Name == "sync")
    return Primitive::of(Op::Barrier);
  if (Call.Name == "thread_rank")
    return Primitive::geometry(Op::ThreadIndex, Scope);
  if (isOneOf(Call.Name, {"size", "num_threads"}))
    return Primitive::geometry(Op::LaunchSize, Scope);
  return std::nullopt;
}

static unsigned countUses(const Stmt &In, const VarDecl &V) {
  const auto *Use = dyn_cast<DeclRefExpr>(&In);
  unsigned Count = Use && Use->getDecl() == &V ? 1 : 0;
  for (const Stmt *Child : In.children())
    Count += Child ? countUses(*Child, V) : 0;
  return Count;
}

/// The initial value of the local variable that \p E names, if that has no
/// other use; else null.
static const Expr *soleValueOf(const Expr *E) {
  const auto *Use = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
  const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  if (!V || !V->isLocalVarDecl() || !V->hasLocalStorage() || !V->hasInit())
    return nullptr;
  const Stmt *Scope = cast<Decl>(V->getDeclContext())->getBody();
  return Scope && countUses(*Scope, *V) == 1 ? V->getInit()->IgnoreImplicit()
                                             : nullptr;
}

/// The kernel under its casts, also where a variable holds it as a `void *`.
static const Expr *kernelIn(const Expr *E) {
  const Expr *Bare = E->IgnoreParenCasts();
  const Expr *Earlier =
      Bare->getType()->isVoidPointerType() ? soleValueOf(E) : nullptr;
  const auto *Use = dyn_cast_if_present<DeclRefExpr>(
      Earlier ? Earlier->IgnoreParenCasts() : nullptr);
  const auto *V = Use ? dyn_cast<ParmVarDecl>(Use->getDecl()) : nullptr;
  const Stmt *Scope = V ? cast<Decl>(V->getDeclContext())->getBody() : nullptr;
  const bool IsUnchanged = (Use && isa<FunctionDecl>(Use->getDecl())) ||
                           (Scope && countUses(*Scope, *V) == 1);
  return IsUnchanged ? Use : Bare;
}

static std::optional<Meaning> launchWithTable(const ExprList &Arguments) {
  constexpr unsigned TablePosition = 3;
  // As in `void *Arguments[] = {&A, &B}`.
  const auto *Table = dyn_cast_if_present<InitListExpr>(
      Arguments.size() > TablePosition ? soleValueOf(Arguments[TablePosition])
                                       : nullptr);
  if (Arguments.empty())
    return std::nullopt;
  Dispatch Launch{.Callee = kernelIn(Arguments[0]), .ArgumentsByAddress = true};
  if (Table)
    Launch.Arguments.assign(Table->inits().begin(), Table->inits().end());
  for (unsigned I = 1; I < Arguments.size(); ++I)
    if (I != TablePosition || !Table)
      Launch.Others.push_back(Arguments[I]);
  return Launch;
}

static std::optional<Meaning> symbolCall(const LibraryCall &Call,
                                         StringRef Name) {
  const ExprList &Arguments = Call.Arguments;
  const Expr *Symbol = Arguments[Name == "cudaMemcpyToSymbol" ? 0 : 1];
  const bool FromStart =
      Arguments.size() == 3 ||
      (Arguments.size() > 3 && constantOf(*Arguments[3], Call) == 0);
  // The symbol is passed as const, although it is written or handed out.
  Primitive Result = Primitive::of(Effect::Operands, Arguments);
  Result.Ref = Keeps;
  if (FromStart)
    Result =
        Primitive::of(Op::Copy, {Arguments[0], Arguments[1], Arguments[2]})
            .with(Call.Terms.Stream ? Ordering::Queued : Ordering::DefaultQueue)
            .inBytes();
  if (Symbol->isGLValue())
    Result.ByAddress = Symbol;
  return Result;
}

SymbolCopy symbolCopyOf(const FunctionDecl &F) {
  const StringRef Name = isLibraryDecl(F) ? plainNameOf(F) : "";
  if (Name == "cudaMemcpyToSymbol")
    return SymbolCopy::To;
  if (Name == "cudaMemcpyToSymbolAsync")
    return SymbolCopy::ToAsync;
  return isOneOf(Name, {"cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync",
                        "cudaGetSymbolSize"})
             ? SymbolCopy::From
             : SymbolCopy::None;
}

KernelQuery kernelQueryOf(const FunctionDecl &F) {
  const StringRef Name = isLibraryDecl(F) ? plainNameOf(F) : "";
  if (Name.starts_with("cudaOccupancy") || Name == "cudaFuncGetAttributes")
    return KernelQuery::Asks;
  return isOneOf(Name, {"cudaFuncSetAttribute", "cudaFuncSetCacheConfig",
                        "cudaFuncSetSharedMemConfig"})
             ? KernelQuery::Sets
             : KernelQuery::None;
}

bool resetsDevice(const FunctionDecl &F) {
  return isLibraryDecl(F) && plainNameOf(F) == "cudaDeviceReset";
}

static std::optional<Meaning> runtimeCall(const LibraryCall &Call) {
  StringRef Name = plainNameOf(Call.Callee);
  Name.consume_back("Async");
  const ExprList &Arguments = Call.Arguments;

  if (isOneOf(Name, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}))
    return launchWithTable(Arguments);
  if (Name == "cudaLaunchKernelEx" && Arguments.size() >= 2)
    return Dispatch{.Callee = Arguments[1],
                    .Arguments = ExprList(ArrayRef(Arguments).drop_front(2)),
                    .Others = {Arguments[0]}};
  if (kernelQueryOf(Call.Callee) == KernelQuery::Asks) {
    // These write their results, and only look at the kernel.
    Primitive Query = Primitive::of(Effect::Operands);
    Query.Arguments = filter_to_vector<4>(Arguments, [](const Expr *E) {
      const QualType Type = E->IgnoreParenCasts()->getType();
      return !Type->isFunctionType() && !Type->isFunctionPointerType();
    });
    for (const Expr *Each : Arguments)
      if (const auto *Named = dyn_cast_if_present<FunctionDecl>(
              Each->IgnoreParenCasts()->getReferencedDeclOfCallee());
          Named && isKernel(*Named))
        Query.Subject = Each;
    Query.Ref = static_cast<uint64_t>(Purpose::DeviceState) << PurposeShift;
    return Query;
  }
  if (Arguments.size() >= 2 &&
      isOneOf(Name, {"cudaMemcpyToSymbol", "cudaMemcpyFromSymbol",
                     "cudaGetSymbolAddress"}))
    return symbolCall(Call, Name);
  return std::nullopt;
}

/// `dim3(X, Y)`, `make_int2(X, Y)` and the like.
static bool makesVector(const LibraryCall &Call) {
  const StringRef Class = classNameOf(Call.Whole.getType());
  StringRef Name = Call.Name;
  return (isa<CXXConstructorDecl>(Call.Callee)
              ? Class == "dim3"
              : Name.consume_front("make_") && Name == Class &&
                    Call.Whole.getType()->isAggregateType()) &&
         all_of(Call.Arguments,
                [](const Expr *E) { return E->getType()->isArithmeticType(); });
}

/// The local device_vector of which \p E calls \p Method. Any other might be
/// copied with the object around it, which no node shows.
static const Expr *vectorUnder(const Expr &E, StringRef Method) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(makerOf(&E));
  const auto *Use = Call && nameOf(Call->getMethodDecl()) == Method
                        ? dyn_cast<DeclRefExpr>(withoutAdjustments(
                              Call->getImplicitObjectArgument()))
                        : nullptr;
  const auto *V = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  return V && V->hasLocalStorage() &&
                 !Use->refersToEnclosingVariableOrCapture() &&
                 !V->getType()->isReferenceType() &&
                 classNameOf(V->getType()) == "device_vector" &&
                 isLibraryDecl(*V->getType()->getAsCXXRecordDecl())
             ? Use
             : nullptr;
}

static std::optional<Meaning> thrustCall(const LibraryCall &Call) {
  const ExprList &Arguments = Call.Arguments;
  if (const Expr *Vector = vectorUnder(Call.Whole, "size"))
    return PartOf{Vector, SecondPart};
  const Expr *Wrapped = Call.Name == "raw_pointer_cast" && Arguments.size() == 1
                            ? Arguments[0]
                        : Call.Name == "get" ? Call.Object
                                             : nullptr;
  if (const Expr *Vector = Wrapped ? vectorUnder(*Wrapped, "data") : nullptr)
    return PartOf{Vector, FirstPart};
  const ASTContext &Context = Call.Callee.getASTContext();
  const SmallVector<QualType> Types = typeArgumentsOf(Call.Whole.getType());
  if (isa<CXXConstructorDecl>(Call.Callee) &&
      classNameOf(Call.Whole.getType()) == "device_vector" &&
      Arguments.size() == 1 && Arguments[0]->getType()->isIntegerType() &&
      !Arguments[0]->HasSideEffects(Context) && Types.size() == 2 &&
      Types[0].isTrivialType(Context) &&
      classNameOf(Types[1]) == "device_allocator")
    return ZeroedContainer{
        Arguments[0], static_cast<uint64_t>(
                          Context.getTypeSizeInChars(Types[0]).getQuantity())};
  return std::nullopt;
}

static std::optional<Meaning> cudaCall(const LibraryCall &Call) {
  if (outermostNamespace(Call.Callee) == "cooperative_groups")
    return cooperativeGroup(Call);
  if (outermostNamespace(Call.Callee) == "thrust")
    return thrustCall(Call);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Call.Whole);
      makesVector(Call))
    return Gathered{Made ? ExprList(Made->arguments()) : Call.Arguments};
  if (isOneOf(Call.Name, {"__shfl_up_sync", "__shfl_up"}))
    return shuffleUp(Call, Call.Name.ends_with("sync"));
  if (isa<CXXMethodDecl>(Call.Callee))
    return builtinVariable(Call);
  if (!outermostNamespace(Call.Callee).empty())
    return std::nullopt;
  if (Call.Name == "__ldg" && Call.Arguments.size() == 1) {
    Primitive Cached = Primitive::of(Op::Element, Call.Arguments);
    Cached.ReadOnly = true;
    return Cached;
  }
  return runtimeCall(Call);
}

Dialect cudaDialect() {
  static constexpr StringRef Namespaces[] = {"", "cooperative_groups", "cub",
                                             "thrust", "nvcuda"};
  return {.Namespaces = Namespaces, .Call = cudaCall, .Use = cudaUse};
}

} // namespace kerf
