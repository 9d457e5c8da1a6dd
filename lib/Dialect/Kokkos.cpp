// Kokkos 3, 4 and 5. Only public names are relied on, since the classes behind
// them differ between versions and back ends.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace kerf {

static bool isView(const CXXRecordDecl &Class) {
  return nameOf(&Class) == "View";
}

/// The number of indices that a View takes.
static unsigned rankOf(QualType View) {
  const SmallVector<QualType> Arguments = typeArgumentsOf(View);
  unsigned Rank = 0;
  if (Arguments.empty())
    return Rank;
  for (const Type *Data = Arguments[0].getTypePtr();
       Data->isPointerType() || Data->isArrayType();
       Data = Data->getPointeeOrArrayElementType())
    ++Rank;
  return Rank;
}

static bool isLabel(QualType Type) {
  return classNameOf(Type) == "basic_string" ||
         ((Type->isPointerType() || Type->isArrayType()) &&
          Type->getPointeeOrArrayElementType()->isCharType());
}

static bool allocates(QualType FirstArgument) {
  if (isLabel(FirstArgument) ||
      classNameOf(FirstArgument) == "ViewAllocateWithoutInitializing")
    return true;
  // The properties of view_wrap hold a pointer; those of view_alloc do not.
  return classNameOf(FirstArgument) == "ViewCtorProp" &&
         llvm::none_of(typeArgumentsOf(FirstArgument),
                       [](QualType T) { return T->isPointerType(); });
}

static std::optional<Meaning> viewConstruction(const LibraryCall &Call) {
  if (Call.Arguments.empty())
    return Primitive::of(Op::Zero);
  const Expr *First = Call.Arguments[0];
  const QualType Type = First->getType();
  const bool IsFlat = rankOf(Call.Whole.getType()) <= 1;
  if (isBufferHandle(Type) && Call.Arguments.size() == 1)
    return SameAs{First};
  if (Type->isPointerType() && !isLabel(Type))
    return IsFlat ? std::optional<Meaning>(SameAs{First}) : std::nullopt;

  ExprList Extent;
  if (Call.Arguments.size() > 1 &&
      Call.Arguments[1]->getType()->isIntegerType())
    Extent.push_back(Call.Arguments[1]);
  if (classNameOf(Type) == "ScratchMemorySpace")
    return Primitive::allocate(Memory::Shared, Extent);
  if (!allocates(Type))
    return std::nullopt;
  Primitive Made = Primitive::allocate(Memory::Device, Extent);
  if (!Extent.empty())
    Made.Arguments.assign(Call.Arguments.begin() + 2, Call.Arguments.end());
  return Made;
}

static std::optional<Meaning> viewMember(const LibraryCall &Call) {
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  if (Operator == OO_Call || Operator == OO_Subscript ||
      Call.Name == "access") {
    // An atomic View hands out a proxy, which is not the element.
    if (!Call.Whole.isGLValue() && !Call.Whole.getType()->isScalarType())
      return std::nullopt;
    Primitive Access = Primitive::of(Op::Element, {Call.Object});
    Access.Operands.append(Call.Arguments);
    return Access;
  }
  const bool IsFlat = rankOf(Call.Object->getType()) == 1;
  if (Call.Name == "data" && IsFlat)
    return SameAs{Call.Object};
  if (!isOneOf(Call.Name, {"extent", "extent_int", "size", "span", "stride"}))
    return std::nullopt;
  const auto *Axis = Call.Arguments.empty()
                         ? nullptr
                         : dyn_cast<IntegerLiteral>(makerOf(Call.Arguments[0]));
  const bool IsOutermost = Axis ? Axis->getValue().isZero() : IsFlat;
  if (IsOutermost && Call.Name != "stride")
    return Primitive::of(Op::Extent, {Call.Object});
  Primitive Query = Primitive::of(Effect::None, {Call.Object});
  Query.Operands.append(Call.Arguments);
  return Query;
}

static std::optional<Meaning> teamMember(const LibraryCall &Call) {
  if (Call.Name == "team_rank")
    return Primitive::of(Op::ThreadIndex);
  if (Call.Name == "league_rank")
    return Primitive::of(Op::BlockIndex);
  if (isOneOf(Call.Name, {"team_size", "league_size"}))
    return Primitive::of(Op::LaunchSize, {}, Call.Name == "league_size");
  // These ask about a functor, and do not run it.
  if (isOneOf(Call.Name, {"team_size_max", "team_size_recommended"}))
    return Primitive::of(Effect::Unrelated, Call.Arguments);
  if (Call.Name == "team_barrier")
    return Primitive::of(Op::Barrier);
  if (Call.Name == "get_shmem" && !Call.Arguments.empty())
    return Primitive::allocate(Memory::Shared, {Call.Arguments[0]}).inBytes();
  return std::nullopt;
}

/// The call operators that a policy runs: those that take its work tag, or
/// those that take no tag.
static FunctionList bodiesFor(QualType Functor, QualType Policy) {
  FunctionList Tagged, Untagged;
  for (const FunctionDecl *Body : callOperatorsOf(Functor)) {
    const CXXRecordDecl *Tag = nullptr;
    if (Body->getNumParams() > 1)
      Tag = Body->getParamDecl(0)
                ->getType()
                .getNonReferenceType()
                ->getAsCXXRecordDecl();
    if (!Tag || isLibraryDecl(*Tag))
      Untagged.push_back(Body);
    else if (llvm::any_of(typeArgumentsOf(Policy), [&](QualType T) {
               return declaresSameEntity(T->getAsCXXRecordDecl(), Tag);
             }))
      Tagged.push_back(Body);
  }
  if (!Tagged.empty())
    return Tagged;
  return Untagged.empty() ? callOperatorsOf(Functor) : Untagged;
}

/// Whether the library calls more of the functor than its call operator.
static bool hasReductionHooks(QualType Functor) {
  const CXXRecordDecl *Class = Functor->getAsCXXRecordDecl();
  return Class && llvm::any_of(Class->methods(), [](const CXXMethodDecl *M) {
           return isOneOf(nameOf(M), {"init", "join", "final"});
         });
}

/// The bounds of a policy that is made in place.
static std::optional<IndexRange> boundsOf(const Expr *Policy) {
  const Expr *Maker = makerOf(Policy);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Maker))
    if (classNameOf(Maker->getType()) == "RangePolicy")
      return rangeFrom({Construct->getArgs(), Construct->getNumArgs()});
  if (const auto *Call = dyn_cast<CallExpr>(Maker))
    if (isOneOf(nameOf(Call->getDirectCallee()),
                {"TeamThreadRange", "TeamVectorRange", "ThreadVectorRange"}))
      return rangeFrom({Call->getArgs(), Call->getNumArgs()});
  if (Policy->getType()->isIntegerType())
    return IndexRange{nullptr, Policy};
  return std::nullopt;
}

static std::optional<Meaning> parallelPattern(const LibraryCall &Call) {
  ArrayRef<const Expr *> Arguments = Call.Arguments;
  Dispatch Result;
  if (!Arguments.empty() && isLabel(Arguments[0]->getType()))
    Result.Others.push_back(Arguments.consume_front());
  if (Arguments.size() < 2)
    return std::nullopt;
  const Expr *Policy = Arguments[0];
  Result.Callee = Arguments[1];
  Result.Bodies = bodiesFor(Result.Callee->getType(), Policy->getType());
  Result.Others.append(Arguments.begin() + 2, Arguments.end());
  if (hasReductionHooks(Result.Callee->getType()))
    Result.Others.push_back(Result.Callee);

  const StringRef Class = classNameOf(Policy->getType());
  if (Call.Name == "single")
    Result.How = Dispatch::Mode::SingleThread;
  else if (!Class.empty() && !Class.ends_with("Policy"))
    Result.How = Dispatch::Mode::Nested;
  // Each thread of a team runs a PerThread region.
  if (Class == "VectorSingleStruct")
    Result.How = Dispatch::Mode::Nested;
  else if (Call.Name != "single")
    Result.Range = boundsOf(Policy);
  if (!Result.Range) {
    Result.Others.push_back(Policy);
    if (Result.How == Dispatch::Mode::Nested && Call.Name != "single")
      Result.Range.emplace();
  }
  return Result;
}

static std::optional<Meaning> deepCopy(ArrayRef<const Expr *> Arguments) {
  if (Arguments.size() == 3)
    Arguments.consume_front(); // The execution space.
  if (Arguments.size() != 2 || !isBufferHandle(Arguments[0]->getType()))
    return std::nullopt;
  return Primitive::of(isBufferHandle(Arguments[1]->getType()) ? Op::Copy
                                                               : Op::Fill,
                       ExprList(Arguments));
}

static std::optional<Meaning> kokkosCall(const LibraryCall &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return isBufferHandle(Call.Whole.getType()) ? viewConstruction(Call)
                                                : std::nullopt;
  if (Call.Object)
    return isBufferHandle(Call.Object->getType()) ? viewMember(Call)
                                                  : teamMember(Call);
  if (isOneOf(Call.Name,
              {"parallel_for", "parallel_reduce", "parallel_scan", "single"}))
    return parallelPattern(Call);
  if (Call.Name == "deep_copy")
    return deepCopy(Call.Arguments);
  if (Call.Name.starts_with("atomic_"))
    return atomicOn(Call, 0);
  return std::nullopt;
}

Dialect kokkosDialect() {
  static constexpr StringRef Namespaces[] = {"Kokkos", "desul"};
  return {.Namespaces = Namespaces,
          .Call = kokkosCall,
          .IsHandle = isView,
          .RunsFunctors = true};
}

} // namespace kerf
