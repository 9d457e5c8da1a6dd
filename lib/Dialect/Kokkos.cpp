// Kokkos 3, 4 and 5. Only public names are relied on, since the classes behind
// them differ between versions and back ends.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"
#include <bit>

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

static ElementShape shapeOf(QualType View, const ASTContext &Context) {
  const SmallVector<QualType> Arguments = typeArgumentsOf(View);
  ElementShape Shape;
  if (Arguments.empty())
    return Shape;
  auto Narrowed = [](uint64_t N) -> uint16_t {
    return llvm::isUInt<16>(N) ? N : 0;
  };
  SmallVector<uint16_t> Fixed;
  const Type *Data = Arguments[0].getTypePtr();
  for (; Data->isPointerType() || Data->isArrayType();
       Data = Data->getPointeeType().isNull()
                  ? Data->getAsArrayTypeUnsafe()->getElementType().getTypePtr()
                  : Data->getPointeeType().getTypePtr())
    if (const auto *Array = dyn_cast_if_present<ConstantArrayType>(
            Data->getAsArrayTypeUnsafe()))
      Fixed.push_back(Narrowed(Array->getLimitedSize()));
  for (auto [Extent, Known] : zip(Shape.Extents, reverse(Fixed)))
    Extent = Known;
  if (!Data->isIncompleteType() && !Data->containsErrors())
    Shape.Bytes = Narrowed(Context.getTypeSizeInChars(Data).getQuantity());
  return Shape;
}

static Indexing indexingOf(QualType View) {
  SmallVector<QualType> Properties = typeArgumentsOf(View);
  for (const StringRef Name : {"array_layout", "memory_space"})
    if (const QualType Found = memberTypeOf(View, Name); !Found.isNull())
      Properties.push_back(Found);
  auto Has = [&](StringRef Class) {
    return any_of(Properties,
                  [&](QualType T) { return classNameOf(T) == Class; });
  };
  if (Has("ScratchMemorySpace") || Has("LayoutStride"))
    return Indexing::Unknown;
  if (Has("LayoutLeft") || rankOf(View) <= 1)
    return Indexing::FirstFastest;
  return Has("LayoutRight") ? Indexing::LastFastest : Indexing::Unknown;
}

static bool allocates(QualType FirstArgument) {
  if (isLabel(FirstArgument) ||
      classNameOf(FirstArgument) == "ViewAllocateWithoutInitializing")
    return true;
  // The properties of view_wrap hold a pointer; those of view_alloc do not.
  return classNameOf(FirstArgument) == "ViewCtorProp" &&
         none_of(typeArgumentsOf(FirstArgument),
                 [](QualType T) { return T->isPointerType(); });
}

/// Notes where the View is set to zero, and could be told not to be.
static void findZeroing(const LibraryCall &Call, Primitive &Made) {
  const QualType Element = memberTypeOf(Call.Whole.getType(), "value_type");
  if (Element.isNull() || !Element.isTrivialType(Call.Callee.getASTContext()))
    return;
  const Expr *First = Call.Arguments[0];
  const auto *List = dyn_cast<CallExpr>(makerOf(First));
  if (isLabel(First->getType())) {
    Made.ZeroedUnder = First;
    Made.Form = First->getType()->isPointerType() ? LabelForm::Pointer
                                                  : LabelForm::String;
  } else if (List && List->getNumArgs() != 0 &&
             nameOf(List->getDirectCallee()) == "view_alloc" &&
             none_of(List->arguments(), [](const Expr *Property) {
               return classNameOf(Property->getType())
                   .starts_with("WithoutInitializing");
             })) {
    Made.ZeroedUnder = List->getArg(0);
    Made.Form = LabelForm::Property;
  }
}

static std::optional<Meaning> viewConstruction(const LibraryCall &Call) {
  if (Call.Arguments.empty())
    return Primitive::of(Op::Zero);
  const Expr *First = Call.Arguments[0];
  const QualType Type = First->getType();
  const bool IsFlat = rankOf(Call.Whole.getType()) <= 1;
  if (isBufferHandle(Type) && Call.Arguments.size() == 1)
    return SameAs{First};
  // A label is taken by reference, even where it is a `char *`.
  if (Call.Callee.getParamDecl(0)->getType()->isPointerType() ||
      (Type->isPointerType() && !isLabel(Type)))
    return IsFlat ? std::optional<Meaning>(Primitive::of(Op::Wrap, {First}))
                  : std::nullopt;

  ExprList Extent;
  if (Call.Arguments.size() > 1 &&
      Call.Arguments[1]->getType()->isIntegerType())
    Extent.push_back(Call.Arguments[1]);
  if (classNameOf(Type) == "ScratchMemorySpace")
    return Primitive::allocate(Memory::Shared, Extent);
  if (!allocates(Type))
    return std::nullopt;
  Primitive Made = Primitive::allocate(Memory::Device, Extent);
  if (!Extent.empty()) {
    Made.Arguments.assign(Call.Arguments.begin() + 2, Call.Arguments.end());
    findZeroing(Call, Made);
  }
  return Made;
}

static std::optional<Meaning> viewMember(const LibraryCall &Call) {
  const OverloadedOperatorKind Operator = Call.Callee.getOverloadedOperator();
  const QualType View = Call.Object->getType();
  const ElementShape Shape = shapeOf(View, Call.Callee.getASTContext());
  if (Operator == OO_Call || Operator == OO_Subscript ||
      Call.Name == "access") {
    // An atomic View hands out a proxy, which is not the element.
    if (!Call.Whole.isGLValue() && !Call.Whole.getType()->isScalarType())
      return std::nullopt;
    Primitive Access = Primitive::of(Op::Element, {Call.Object},
                                     std::bit_cast<uint64_t>(Shape))
                           .with(indexingOf(View));
    Access.Operands.append(Call.Arguments);
    return Access;
  }
  const unsigned Rank = rankOf(View);
  const bool IsFlat = Rank == 1;
  if (Call.Name == "data" && IsFlat)
    return SameAs{Call.Object};
  if (!isOneOf(Call.Name, {"extent", "extent_int", "size", "span", "stride"}))
    return std::nullopt;
  const std::optional<int64_t> Axis = !Call.Arguments.empty()
                                          ? constantOf(*Call.Arguments[0], Call)
                                      : IsFlat ? std::optional<int64_t>(0)
                                               : std::nullopt;
  if (Axis && *Axis >= 0 && *Axis < Rank && Call.Name != "stride") {
    const size_t FromEnd = Rank - 1 - *Axis;
    if (*Axis != 0 && FromEnd < std::size(Shape.Extents) &&
        Shape.Extents[FromEnd])
      return Primitive::of(Op::Constant, {}, Shape.Extents[FromEnd])
          .with(Spelling::Expression);
    return Primitive::of(Op::Extent, {Call.Object}, *Axis);
  }
  Primitive Query = Primitive::of(Effect::None, {Call.Object});
  Query.Operands.append(Call.Arguments);
  return Query;
}

static std::optional<Meaning> teamMember(const LibraryCall &Call) {
  if (Call.Name == "team_rank")
    return Primitive::geometry(Op::ThreadIndex, Among::FlatBlock);
  if (Call.Name == "league_rank")
    return Primitive::geometry(Op::BlockIndex, Among::Blocks);
  if (isOneOf(Call.Name, {"team_size", "league_size"}))
    return Primitive::geometry(Op::LaunchSize, Call.Name == "league_size"
                                                   ? Among::Blocks
                                                   : Among::FlatBlock);
  if (isOneOf(Call.Name, {"set_scratch_size", "set_chunk_size"}))
    return SameAs{Call.Object, Call.Arguments};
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
    else if (any_of(typeArgumentsOf(Policy), [&](QualType T) {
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
  return Class && any_of(Class->methods(), [](const CXXMethodDecl *M) {
           return isOneOf(nameOf(M), {"init", "join", "final"});
         });
}

/// The bounds of a policy that is made in place.
static std::optional<IndexRange> boundsOf(const Expr *Policy) {
  const Expr *Maker = makerOf(Policy);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Maker))
    if (classNameOf(Maker->getType()) == "RangePolicy")
      return rangeFrom({Construct->getArgs(), Construct->getNumArgs()});
  const auto *Call = dyn_cast<CallExpr>(Maker);
  if (const StringRef Name = nameOf(Call ? Call->getDirectCallee() : nullptr);
      isOneOf(Name,
              {"TeamThreadRange", "TeamVectorRange", "ThreadVectorRange"})) {
    IndexRange Range = rangeFrom({Call->getArgs(), Call->getNumArgs()});
    Range.SharedBy = Among::BlockRange;
    Range.Axis = Name == "TeamThreadRange";
    return Range;
  }
  if (Policy->getType()->isIntegerType())
    return IndexRange{nullptr, Policy};
  return std::nullopt;
}

/// Those of an MDRangePolicy that is made in place, from two lists.
static SmallVector<IndexRange, 0> dimensionsOf(const Expr *Policy) {
  const auto *Made = dyn_cast<CXXConstructExpr>(makerOf(Policy));
  if (!Made || classNameOf(Made->getType()) != "MDRangePolicy")
    return {};
  SmallVector<ArrayRef<Expr *>, 2> Lists;
  for (const Expr *Argument :
       ArrayRef(Made->getArgs(), Made->getNumArgs()).take_front(2))
    if (const auto *List = dyn_cast<InitListExpr>(Argument->IgnoreImplicit())) {
      // A Kokkos::Array holds the list as its one field.
      if (List->getNumInits() == 1 && isa<InitListExpr>(List->getInit(0)))
        List = cast<InitListExpr>(List->getInit(0));
      Lists.push_back(List->inits());
    }
  if (Lists.size() != 2 || Lists[0].size() != Lists[1].size())
    return {};
  SmallVector<IndexRange, 0> All;
  for (const auto [Begin, End] : zip(Lists[0], Lists[1]))
    All.push_back({Begin, End, Among::Dimension});
  return All;
}

static QualType defaultSpaceOf(const FunctionDecl &Pattern) {
  for (const NamedDecl *Found : Pattern.getDeclContext()->lookup(
           &Pattern.getASTContext().Idents.get("DefaultExecutionSpace")))
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found))
      return Alias->getUnderlyingType();
  return {};
}

/// The one that the launch names; null if it takes the default.
static QualType spaceOf(QualType Policy, QualType Functor) {
  return memberTypeOf(Policy->isIntegerType() ? Functor : Policy,
                      "execution_space");
}

static std::optional<NamedQueue> queueOf(const Expr &Policy, QualType Space,
                                         QualType Default) {
  if (Policy.getType()->isIntegerType())
    return Space.isNull()
               ? std::optional(NamedQueue{QueueForm::KokkosDefault, Default})
               : std::nullopt;
  NamedQueue Its = NamedQueue::at(QueueForm::KokkosPolicy, Policy);
  Its.Type = Space;
  const bool IsLocal =
      Its.Variable && Its.Variable->isLocalVarDecl() && Its.Variable->hasInit();
  const Expr *Maker = makerOf(IsLocal ? Its.Variable->getInit() : &Policy);
  // A setter yields its policy.
  while (const auto *Setter = dyn_cast<CXXMemberCallExpr>(Maker)) {
    if (!nameOf(Setter->getDirectCallee()).starts_with("set_"))
      break;
    Maker = makerOf(Setter->getImplicitObjectArgument());
  }
  const auto *Made = dyn_cast<CXXConstructExpr>(Maker);
  if (!Made || Made->getNumArgs() < 2 || Space.isNull())
    return Its;
  const Expr &First = *Made->getArg(0);
  if (!First.getType()->isIntegerType())
    return NamedQueue::at(QueueForm::KokkosSpace, First);
  if (typeArgumentsOf(Made->getType()).empty())
    return NamedQueue{QueueForm::KokkosDefault, Space};
  const auto *Written = dyn_cast<CXXTemporaryObjectExpr>(Made);
  const TypeLoc Type = Written ? Written->getTypeSourceInfo()->getTypeLoc()
                       : IsLocal
                           ? Its.Variable->getTypeSourceInfo()->getTypeLoc()
                           : TypeLoc();
  if (!Type)
    return Its;
  return NamedQueue{QueueForm::KokkosPolicyType, Space, Type.getSourceRange()};
}

/// Whether the first index of an MDRangePolicy is the one that runs fastest.
static bool iteratesFromLeft(QualType Policy) {
  constexpr int64_t Right = 2;
  for (const QualType Property : typeArgumentsOf(Policy))
    if (const auto *Rank = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
            Property->getAsCXXRecordDecl());
        nameOf(Rank) == "Rank")
      return none_of(Rank->getTemplateArgs().asArray().drop_front(),
                     [](const TemplateArgument &Order) {
                       return Order.getKind() != TemplateArgument::Integral ||
                              Order.getAsIntegral() == Right;
                     });
  return false;
}

static std::optional<Meaning> policyConstruction(const LibraryCall &Call) {
  const StringRef Class = classNameOf(Call.Whole.getType());
  if (!isOneOf(Class, {"RangePolicy", "TeamPolicy"}) || Call.Arguments.empty())
    return std::nullopt;
  if (Call.Arguments.size() == 1 &&
      classNameOf(Call.Arguments[0]->getType()) == Class)
    return SameAs{Call.Arguments[0]};
  auto IsInteger = [](const Expr *E) { return E->getType()->isIntegerType(); };
  const ArrayRef<const Expr *> Sizes = ArrayRef(Call.Arguments)
                                           .drop_until(IsInteger)
                                           .take_while(IsInteger)
                                           .take_front(2);
  if (Sizes.empty() || (Sizes.size() == 1 && Class == "RangePolicy"))
    return std::nullopt;
  return Shape{Sizes[0], Sizes.size() > 1 ? Sizes[1] : nullptr,
               argumentsBut(Call, Sizes)};
}

static std::optional<Meaning> parallelPattern(const LibraryCall &Call) {
  ArrayRef<const Expr *> Arguments = Call.Arguments;
  Dispatch Result;
  if (!Arguments.empty() && isLabel(Arguments[0]->getType()))
    Result.Others.push_back(Result.Label = Arguments.consume_front());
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
  Result.Dimensions = dimensionsOf(Policy);
  Result.IsScan = Call.Name == "parallel_scan";
  if (iteratesFromLeft(Policy->getType()))
    Result.Axes = fromFastest();
  const QualType Named = spaceOf(Policy->getType(), Result.Callee->getType()),
                 Default = defaultSpaceOf(Call.Callee),
                 Space = Named.isNull() ? Default : Named;
  if (Result.How == Dispatch::Mode::Launch && !Space.isNull()) {
    Result.OnHost =
        isOneOf(classNameOf(Space), {"Serial", "OpenMP", "Threads", "HPX"});
    if (Call.Name == "parallel_for")
      Result.Queue = queueOf(*Policy, Named, Default);
  }
  if (Result.Range)
    return Result;
  if (isOneOf(Class, {"RangePolicy", "TeamPolicy"}))
    Result.Shaped = Policy;
  else
    Result.Others.push_back(Policy);
  if (Class == "RangePolicy")
    Result.Range.emplace();
  else if (Result.How == Dispatch::Mode::Nested && Call.Name != "single")
    Result.Range = {.SharedBy = Among::BlockRange, .Axis = UnknownAxis};
  return Result;
}

static std::optional<Meaning> deepCopy(ArrayRef<const Expr *> Arguments) {
  const Expr *Space =
      Arguments.size() == 3 ? Arguments.consume_front() : nullptr;
  if (Arguments.size() != 2 || !isBufferHandle(Arguments[0]->getType()))
    return std::nullopt;
  Primitive Made = Primitive::of(
      isBufferHandle(Arguments[1]->getType()) ? Op::Copy : Op::Fill,
      ExprList(Arguments));
  Made.Stream = Space;
  return std::move(Made).with(Space ? Ordering::Queued : Ordering::Fence);
}

static std::optional<Meaning> kokkosCall(const LibraryCall &Call) {
  if (isa<CXXConstructorDecl>(Call.Callee))
    return isBufferHandle(Call.Whole.getType()) ? viewConstruction(Call)
                                                : policyConstruction(Call);
  if (Call.Object)
    return isBufferHandle(Call.Object->getType()) ? viewMember(Call)
                                                  : teamMember(Call);
  if (isOneOf(Call.Name,
              {"parallel_for", "parallel_reduce", "parallel_scan", "single"}))
    return parallelPattern(Call);
  if (Call.Name == "require" && Call.Arguments.size() == 2)
    return SameAs{Call.Arguments[0]};
  if (Call.Name == "shfl_up")
    return shuffleUp(Call, 0);
  if (Call.Name == "deep_copy")
    return deepCopy(Call.Arguments);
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
