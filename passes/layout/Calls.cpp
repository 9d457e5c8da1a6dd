// The survey of calls of the user's own functions.

#include "lib/Dialect/Spelling.h"
#include "lib/Refactor/Survey/HiddenCalls.h"
#include "passes/layout/Counts.h"
#include "passes/layout/Survey.h"

using namespace clang;

namespace kerf::layout {

SmallVector<const FieldDecl *> trackedFieldsOf(QualType Type,
                                               const Shapes &Types) {
  SmallVector<const FieldDecl *> Found;
  SmallPtrSet<const RecordDecl *, 4> Seen;
  for (SmallVector<QualType> Pending{Type}; !Pending.empty();) {
    const RecordDecl *Record = Pending.pop_back_val()
                                   .getNonReferenceType()
                                   ->getPointeeOrArrayElementType()
                                   ->getAsRecordDecl();
    if (!Record || isLibraryDecl(*Record) || !Seen.insert(Record).second)
      continue;
    for (const FieldDecl *Field : Record->fields()) {
      if (isTracked(Types.of(Field->getType())))
        Found.push_back(Field);
      else
        Pending.push_back(Field->getType());
    }
  }
  return Found;
}

/// The other functions of the same name and scope.
static SmallVector<const FunctionDecl *> overloadsOf(const FunctionDecl &F) {
  SmallVector<const FunctionDecl *> Found;
  for (const NamedDecl *D :
       F.getDeclContext()->getRedeclContext()->lookup(F.getDeclName()))
    if (const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
        Other && !Other->isImplicit() &&
        Other->getCanonicalDecl() != F.getCanonicalDecl())
      Found.push_back(Other);
  return Found;
}

/// Whether the type of the argument at \p Index picks the function.
static bool isChosenBy(const FunctionDecl &F, unsigned Index,
                       const Shapes &Types) {
  const QualType Own = F.getParamDecl(Index)->getType();
  if (const FunctionTemplateDecl *Template = F.getPrimaryTemplate()) {
    const FunctionDecl &Pattern = *Template->getTemplatedDecl();
    if (Index >= Pattern.getNumParams() ||
        Pattern.getParamDecl(Index)->getType()->isDependentType())
      return true;
  }
  return any_of(overloadsOf(F), [&](const FunctionDecl *Other) {
    if (Index >= Other->getNumParams() ||
        Other->getMinRequiredArguments() > F.getNumParams() ||
        isLibraryDecl(*Other))
      return false;
    const QualType Rival = Other->getParamDecl(Index)->getType();
    return Rival->isDependentType() ||
           (Types.of(Rival) != Shape::None &&
            Rival.getCanonicalType() != Own.getCanonicalType());
  });
}

void Survey::escape(const FunctionDecl &F, Id Holder) {
  R.Out.Calls.push_back({PassedIndirectly, R.nodeOf(F)});
  if (isTracked(F.getReturnType()))
    R.flow(Holder, R.resultOf(F), Flow::Same);
  for (const ParmVarDecl *P : F.parameters()) {
    if (P->getType()->isIntegerType())
      R.Out.Counts.push_back({R.nodeOf(*P), AnyCount, AnyCount});
    if (!isTracked(P->getType()) ||
        (R.isFlat() && Types.of(P->getType()) == Shape::Reference))
      continue;
    if (Types.isConstReference(P->getType())) {
      R.mark(R.nodeOf(*P), Trait::MustCopy);
      R.flow(PassedIndirectly, R.nodeOf(*P), Flow::Refers);
      R.object(Weight::Refusal, P->getSourceRange(),
               "this function is called through a pointer, and would notice "
               "that it gets a copy of the element",
               "take the element by a pointer",
               {{R.nodeOf(*P), Trait::Spoiled}});
    } else {
      R.flow(Holder, R.nodeOf(*P), Flow::Same);
      R.mark(R.nodeOf(*P), Trait::Exact);
      R.object(Weight::Refusal, F.getLocation(),
               "'" + F.getNameAsString() +
                   "' has no definition among the files",
               "add the file that defines it to the build",
               {laned(Holder), !Term{R.nodeOf(F), Trait::Defined}});
    }
  }
}

/// A library passes \p Argument on as it is, to one of \p Parameters.
void Survey::handOver(const Expr &Argument,
                      ArrayRef<const ParmVarDecl *> Parameters) {
  const Operand Given{&Argument, value(&Argument)};
  if (Types.of(Argument) == Shape::Reference)
    return load(Given);
  if (Types.of(Argument) == Shape::Storage && Argument.getType()->isArrayType())
    R.attach(Argument, "", ".data()", {laned(Given.Node)});
  if (Parameters.empty())
    R.refuse(Given.Node, Argument.getSourceRange(),
             "kerf cannot tell which function gets this",
             "call the function from a lambda");
  for (const ParmVarDecl *P : Parameters) {
    R.mark(R.nodeOf(*P), Trait::Exact);
    if (isTracked(P->getType()))
      connect(Given, {R.nodeOf(*P), P->getType()});
    else
      R.refuse(Given.Node, Argument.getSourceRange(),
               "this is passed on as another type",
               "call the function from a lambda");
    assignCount(R, R.nodeOf(*P), P->getType(), Argument);
  }
}

void Survey::needDefinition(const Call &C, const Operand &Argument) {
  const Term Undefined = !Term{R.nodeOf(*C.Callee), Trait::Defined};
  const auto Object = [&](Id Node) {
    R.object(
        Weight::Refusal, Argument.Text->getSourceRange(),
        C.name() +
            " has no definition among the files, and expects the old layout",
        "add the file that defines it to the build, or pass it a copy",
        {laned(Node), Undefined});
  };
  if (changesType(*Argument.Text))
    Object(Argument.Node);
  for (const FieldDecl *Field :
       trackedFieldsOf(Argument.Text->IgnoreParenCasts()->getType(), Types))
    Object(R.nodeOf(*Field));
}

void Survey::pass(const Call &C, unsigned Index, Id Object) {
  const Expr &Argument = *C.Arguments[Index];
  const ParmVarDecl *P = C.parameter(Index);
  if (!P)
    return opaqueArgument(C, Index);
  const QualType Type = P->getType();
  const Shape Form = Types.of(Type);
  const Sink To{layout::isTracked(Form) ? R.nodeOf(*P) : 0, Type,
                Form != Shape::None && isChosenBy(*C.Callee, Index, Types)};
  if (Type->isIntegerType() && !isa<CXXDefaultArgExpr>(Argument))
    assignCount(R, R.nodeOf(*P), Type, Argument);
  if (!C.Callee->hasBody())
    needDefinition(C, {&Argument, To.Node});
  // Only a view or a null pointer converts to a restrict_view.
  if (const Expr &Written = *Argument.IgnoreUnlessSpelledInSource();
      Form == Shape::Pointer &&
      (To.IsExact ||
       !(Written.getType()->isPointerType() ||
         Written.isNullPointerConstant(C.Callee->getASTContext(),
                                       Expr::NPC_ValueDependentIsNotNull))))
    R.mark(To.Node, Trait::Exact);
  if (Form != Shape::Reference || R.isFlat())
    return bind(Argument, To);

  const Operand Element{&Argument, value(&Argument)};
  connect(Element, To);
  if (To.IsExact || !C.Callee->hasBody())
    R.mark(To.Node, To.IsExact ? Trait::Exact : Trait::Packable);
  // A template for any type would take what a subscript yields as it is.
  if (To.IsExact && !Types.isConstReference(Type)) {
    Condition Rivalled = {laned(To.Node), !mixed(To.Node)};
    if (const FunctionTemplateDecl *Template = C.Callee->getPrimaryTemplate();
        Template && overloadsOf(*Template->getTemplatedDecl()).empty())
      Rivalled.push_back({R.otherInstancesOf(*Template), Trait::Shared});
    R.apply("as_reference", Argument, std::move(Rivalled));
  }
  R.access(Element.Node, 0, 0, To.Node);
  R.object(Weight::Refusal, Argument.getSourceRange(),
           C.name() + " would notice that it gets a copy of this element",
           "take the element by a pointer",
           {laned(Element.Node), {To.Node, Trait::Spoiled}});
  if (!R.isElementMethod(*C.Callee))
    return;
  // The member functions of an element lend their arguments by themselves.
  R.object(Weight::Refusal, Argument.getSourceRange(),
           C.name() + " needs this element itself, while its object is a copy",
           "make it a function outside the struct",
           {laned(Object), laned(To.Node), laned(Element.Node)});
  if (!Types.isConstReference(Type))
    R.apply("lend", Argument,
            {laned(Element.Node), !laned(Object), !laned(To.Node)});
}

/// Whether the runtime's forwarding template could take the call as written.
static bool canForward(const Call &C, const MemberExpr *Member) {
  const auto IsUntyped = [](const Expr *Argument) {
    const auto *Made = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
    return isa<InitListExpr>(Argument->IgnoreImplicit()) ||
           (Made && Made->isListInitialization() &&
            !isa<CXXTemporaryObjectExpr>(Made));
  };
  const bool IsUnary = C.Callee->isOverloadedOperator() &&
                       C.Arguments.empty() &&
                       C.Callee->getOverloadedOperator() != OO_Call;
  return !isa<CXXConversionDecl>(C.Callee) && !IsUnary &&
         none_of(C.Arguments, IsUntyped) &&
         !(Member &&
           (Member->hasExplicitTemplateArgs() || Member->hasQualifier()));
}

Id Survey::elementMethod(const Call &C, Id Object) {
  const auto &Method = cast<CXXMethodDecl>(*C.Callee);
  const auto *Member =
      dyn_cast<MemberExpr>(cast<CallExpr>(C.Whole).getCallee()->IgnoreParens());
  const Id Self = R.thisOf(Method);
  const Condition When{laned(Object)};
  const auto Convert = [&](StringRef Conversion) {
    Member ? R.applyToObject(Conversion, *Member, When)
           : R.apply(Conversion, *C.Object, When);
  };
  R.flow(Object, Self, Flow::Refers);
  R.access(Object, 0, 0, Self);
  R.object(Weight::Refusal, C.Whole.getSourceRange(),
           C.name() + " would run on a copy of the element, but keeps its "
                      "address or reaches the array in another way too",
           "make it a function outside the struct that takes a '" + Types.Name +
               " &'",
           {laned(Object), {Self, Trait::Spoiled}});
  if (!Method.hasBody())
    needDefinition(C, {C.Object, Object});
  const QualType Result = Method.getReturnType();
  if (Method.isConst() && !Result->isReferenceType() &&
      !canForward(C, Member)) {
    Convert("load");
  } else {
    R.need(Need::Method, Method.getNameAsString(), C.Whole.getSourceRange(),
           laned(Object));
    if (Method.isConst() &&
        any_of(overloadsOf(Method), [](const FunctionDecl *Other) {
          return !cast<CXXMethodDecl>(Other)->isConst();
        }))
      Convert("read_only");
  }
  if (Types.mayAddressField(Result) && Result->isReferenceType() &&
      Object % 2 != 0)
    followAccessor(R, Here, Object);
  if (Types.of(Result) != Shape::Reference)
    return 0;
  const Id Node = R.nodeAt(C.Whole);
  for (const Id Source : {Object, Lone, R.resultOf(Method)})
    R.flow(Source, Node, Flow::Refers);
  return Node;
}

Id Survey::userCall(const Call &C) {
  const FunctionDecl &F = *C.Callee;
  R.Out.Calls.push_back({R.Function, R.nodeOf(F)});
  const Id Object = value(C.Object);
  const bool IsMethod = C.Object && R.isElementMethod(F);
  const Id Mapped = IsMethod ? elementMethod(C, Object) : 0;
  const auto *Static =
      isa<CallExpr>(C.Whole) && !C.Object
          ? dyn_cast<MemberExpr>(
                cast<CallExpr>(C.Whole).getCallee()->IgnoreParenImpCasts())
          : nullptr;
  if (const Id Owner = Static ? value(Static->getBase()) : 0;
      Owner && converts(Types.of(*Static->getBase())))
    R.applyToObject("load", *Static, {laned(Owner)});
  if (const Expr *Callee =
          isa<CallExpr>(C.Whole)
              ? cast<CallExpr>(C.Whole).getCallee()->IgnoreParenImpCasts()
              : nullptr)
    renameIfShared(F, isa<DeclRefExpr>(Callee)
                          ? cast<DeclRefExpr>(Callee)->getLocation()
                          : Callee->getExprLoc());
  // A lambda that becomes a pointer to a function.
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&F);
      Conversion && Conversion->getParent()->isLambda()) {
    for (const FunctionDecl *Body : callOperatorsOf(C.Object->getType()))
      escape(*Body, R.nodeAt(C.Whole));
    return R.nodeAt(C.Whole);
  }
  {
    // A copy is taken before the other arguments have had their effects.
    const bool MayCopy = !IsMethod && C.Arguments.size() > 1 &&
                         any_of(F.parameters(), [&](const ParmVarDecl *P) {
                           return Types.isConstReference(P->getType());
                         });
    for (const auto [Index, Argument] : enumerate(C.Arguments)) {
      const SaveAndRestore Caller(R.Function,
                                  MayCopy && Argument->HasSideEffects(R.Context)
                                      ? R.nodeOf(F)
                                      : R.Function);
      pass(C, Index, IsMethod ? Object : Lone);
    }
  }
  if (isa<CXXConstructorDecl>(F))
    return isTracked(C.Whole) ? construction(C) : 0;
  if (Types.mayAddressField(F.getReturnType()))
    followAddress(R, Here, R.resultOf(F));
  return Mapped ? Mapped : isTracked(F.getReturnType()) ? R.resultOf(F) : 0;
}

Id Survey::indirectCall(const Call &C) {
  const Expr &Callee = *cast<CallExpr>(C.Whole).getCallee();
  const Id Holder = value(&Callee);
  R.Out.Calls.push_back({R.Function, PassedIndirectly});
  const auto *Prototype = Callee.getType()
                              ->getPointeeOrArrayElementType()
                              ->getAs<FunctionProtoType>();
  for (const auto [Index, Argument] : enumerate(C.Arguments)) {
    if (!Prototype || Index >= Prototype->getNumParams()) {
      opaqueArgument(C, Index);
      continue;
    }
    const QualType Type = Prototype->getParamType(Index);
    const bool IsNumber = R.isFlat() && Types.of(Type) == Shape::Reference;
    if (Types.of(Type) == Shape::Reference)
      R.access(Holder, AllFields, Types.isConstReference(Type) ? 0 : AllFields);
    bind(*Argument, {IsNumber                       ? 0
                     : Types.isConstReference(Type) ? PassedIndirectly
                                                    : Holder,
                     Type});
  }
  return Holder ? Holder : foreignSource(C.Whole);
}

/// A copy of a whole element, bit for bit.
Id Survey::copy(const Call &C) {
  const Id Target = value(C.Object);
  const Operand Source{C.Arguments.front(), value(C.Arguments.front())};
  if (!C.Object) {
    load(Source);
    return 0;
  }
  R.access(Source.Node, AllFields, 0);
  R.access(Target, 0, AllFields);
  return Target;
}

void Survey::noteHiddenCalls(const Stmt &S) {
  const HiddenCalls Hidden = hiddenCallsOf(S);
  if (Hidden.IsIndirect)
    R.Out.Calls.push_back({R.Function, PassedIndirectly});
  for (const FunctionDecl *F : Hidden.Functions) {
    R.Out.Calls.push_back({R.Function, R.nodeOf(*F)});
    // The library may keep the closure, and call it later.
    if (F->getOverloadedOperator() == OO_Call && Hidden.IsIndirect)
      R.Out.Calls.push_back({PassedIndirectly, R.nodeOf(*F)});
  }
}

Id Survey::call(const Call &C) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&C.Whole))
    value(Launch->getConfig());
  if (!C.Callee)
    return indirectCall(C);
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (isTrivialCopy(C) &&
      Types.isElement(R.Context.getCanonicalTagType(Method->getParent())))
    return copy(C);
  if (C.isOfLibrary())
    return libraryCall(C);
  // What the compiler writes changes with the fields.
  if (!Method || Method->isUserProvided() || isa<CXXConversionDecl>(Method) ||
      Method->getParent()->isLambda() ||
      (isa<CXXConstructorDecl>(Method) &&
       cast<CXXConstructorDecl>(Method)->isInheritingConstructor()))
    return userCall(C);
  Id Node = value(C.Object);
  for (const Expr *Argument : C.Arguments) {
    const Id Source = value(Argument);
    if (Types.of(*Argument) == Shape::Reference)
      load({Argument, Source});
    else
      R.flow(Source, Node = Node ? Node : Source, Flow::Same);
  }
  return Node || !isTracked(C.Whole) ? Node : construction(C);
}

} // namespace kerf::layout
