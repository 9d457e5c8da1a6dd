// The survey of calls into libraries, whose code cannot be changed: they take
// the runtime's types as they are, have a counterpart there, or are refused.

#include "lib/Dialect/Spelling.h"
#include "passes/layout/Counts.h"
#include "passes/layout/Loops.h"
#include "passes/layout/Survey.h"

using namespace clang;

namespace kerf::layout {

/// The user's functions that calling \p E would run.
static FunctionList bodiesOf(const Expr &E) {
  const Expr *Named = E.IgnoreParenImpCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Named);
      Address && Address->getOpcode() == UO_AddrOf)
    Named = Address->getSubExpr();
  FunctionList Found = callOperatorsOf(E.getType());
  if (const auto *Name = dyn_cast<DeclRefExpr>(Named);
      Name && isa<FunctionDecl>(Name->getDecl()))
    Found = {cast<FunctionDecl>(Name->getDecl())};
  llvm::erase_if(Found,
                 [](const FunctionDecl *F) { return isLibraryDecl(*F); });
  return Found;
}

/// The type of a parameter as the template spells it.
static QualType patternOf(const Call &C, unsigned Index) {
  const FunctionTemplateDecl *Template = C.Callee->getPrimaryTemplate();
  const FunctionDecl &F = Template ? *Template->getTemplatedDecl() : *C.Callee;
  return Index < F.getNumParams()
             ? F.getParamDecl(Index)->getType().getCanonicalType()
             : QualType();
}

void Survey::useRuntime(const Call &C, Id Node) {
  const Contract Known = C.routine();
  const auto &Callee =
      *cast<CallExpr>(C.Whole).getCallee()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(&Callee);
  // Under nvcc the runtime's main header brings CUDA's part with it.
  if (!R.Context.getLangOpts().CUDA || Known.Does == Contract::OnContainers)
    R.need(Need::Header, Known.Header, C.Whole.getSourceRange(), laned(Node));
  StringRef Own = nameOf(C.Callee);
  const bool IsBuiltin = Own.consume_front("__builtin_");
  // Otherwise its arguments find the runtime's function.
  if (!Name || Name->hasQualifier() || Name->hasExplicitTemplateArgs() ||
      !Known.Replacement.empty() || IsBuiltin)
    R.replace(Callee.getSourceRange(),
              "kerf::" + (Known.Replacement.empty() ? Own : Known.Replacement),
              {laned(Node)});
}

void Survey::opaqueArgument(const Call &C, unsigned Index) {
  const Expr &Argument = *C.Arguments[Index];
  const Operand Given = uncast(Argument);
  const Contract::Role Does = C.routine().Does;
  if (!changesType(*Given.Text))
    return;
  const ParmVarDecl *P = C.parameter(Index);
  const bool IsCopied = P && (Types.isConstReference(P->getType()) ||
                              P->getType()->isRValueReferenceType() ||
                              isa<CXXConstructorDecl>(C.Callee));
  if (Types.of(Argument) == Shape::Reference && IsCopied &&
      !C.Whole.getType()->isPointerType())
    return load(Given);
  if (R.isFlat() && Types.of(Argument) == Shape::Pointer &&
      (Does == Contract::OneObject || Does == Contract::Atomic))
    return R.attach(Argument, "&*", "", {laned(Given.Node)});
  if (Types.of(*Given.Text) == Shape::Pointer)
    R.mark(Given.Node, Trait::Walked);
  R.refuse(Given.Node, Given.Text->getSourceRange(),
           C.name() +
               " has no definition among the files, and expects the old layout",
           "pass it a plain copy of the elements");
}

void Survey::containerArgument(const Call &C, unsigned Index, Id Object,
                               QualType Type) {
  const Expr &Argument = *C.Arguments[Index];
  const QualType Taken =
      C.parameter(Index) ? C.parameter(Index)->getType() : Argument.getType();
  const Container Held = containerOf(Type);
  const bool IsCall = C.Callee->getOverloadedOperator() == OO_Call;
  const FunctionList Bodies = bodiesOf(Argument);
  if (Types.of(Type) == Shape::Holder)
    for (const FunctionDecl *Body : Bodies)
      escape(*Body, Object);
  const Operand Given{&Argument, value(&Argument)};
  switch (Types.of(*withoutAdjustments(&Argument))) {
  case Shape::None:
  case Shape::Element:
    if (C.Callee->isOverloadedOperator() &&
        Argument.getType()->isIntegerType() && C.Arguments.size() == 1)
      noteIndex(R, Object, Argument);
    return;
  case Shape::Reference:
    if (R.isFlat())
      return;
    if (IsCall)
      return connect(
          Given,
          {Types.isConstReference(Taken) ? PassedIndirectly : Object, Taken});
    // A container's own members take a `const T &`, to which the stand-in
    // converts.
    return C.Callee->getPrimaryTemplate() || Types.of(Type) != Shape::Storage
               ? load(Given)
               : R.access(Given.Node, AllFields, 0);
  case Shape::Pointer:
    if (Types.of(Type) != Shape::Storage)
      return R.flow(Given.Node, Object,
                    converts(Types.of(Taken)) || C.Callee->getPrimaryTemplate()
                        ? Flow::Into
                        : Flow::Same);
    R.mark(Given.Node, Trait::Walked);
    R.access(Given.Node, AllFields, 0);
    return R.flow(Given.Node, Object,
                  Held.Kind == Container::Vector ? Flow::Copies : Flow::Same);
  case Shape::Storage:
  case Shape::Holder:
    return R.flow(Given.Node, Object, Flow::Same);
  }
}

/// \p C is of a member of \p Type, which is a container or an iterator.
Id Survey::containerCall(const Call &C, Id Object, QualType Type) {
  for (unsigned Index = 0; Index < C.Arguments.size(); ++Index)
    containerArgument(C, Index, Object, Type);
  const OverloadedOperatorKind Operator = C.Callee->getOverloadedOperator();
  const auto *Method = cast<CXXMethodDecl>(C.Callee);
  if (Types.of(Type) == Shape::Pointer && !isa<CXXConstructorDecl>(Method) &&
      Operator != OO_Star && Operator != OO_Arrow && Operator != OO_Equal)
    R.mark(Object, Trait::Walked);
  if (Types.of(Type) != Shape::Pointer && !Method->isConst() &&
      !C.Whole.isGLValue() &&
      (C.Whole.getType()->isVoidType() || !C.Arguments.empty()))
    R.access(Object, AllFields, AllFields);
  const Container Held = containerOf(Type);
  if (Held.Kind == Container::View && Held.Rank == 2 &&
      Types.of(C.Whole) == Shape::Pointer)
    R.refuse(Object, C.Whole.getSourceRange(),
             "this pointer depends on the order of the View's numbers",
             "index the View itself");
  if (Held.Kind == Container::DeviceIterator && nameOf(C.Callee) == "get" &&
      C.Object)
    keepOnly(C.Whole, *C.Object, Object);
  return Object;
}

/// The second extent among the arguments that make or resize a View.
static void noteExtent(Recorder &R, const Call &C, Id Node) {
  unsigned Seen = 0;
  for (const Expr *Argument : C.Arguments)
    if (Argument->getType()->isIntegerType() &&
        !isa<CXXDefaultArgExpr>(Argument) && ++Seen == 2)
      R.Out.Rows.push_back(
          {Node, static_cast<uint64_t>(R.constantOf(*Argument).value_or(0)),
           true, R.spanOf(Argument->getSourceRange())});
}

Id Survey::construction(const Call &C) {
  const QualType Type = C.Whole.getType();
  const Id Node = hashOf(R.nodeAt(C.Whole), "object");
  if (const auto *Temporary = dyn_cast<CXXTemporaryObjectExpr>(&C.Whole))
    spell(Temporary->getTypeSourceInfo()->getTypeLoc(), Type, Node);
  if (Types.ownsStorage(Type) && !Type->isArrayType())
    R.mark(Node, Trait::Storage);
  if (const Container Held = containerOf(Type);
      Held.Kind == Container::View && Held.Rank == 2)
    noteExtent(R, C, Node);
  if (const ParmVarDecl *Freed = containerOf(Type).Freed;
      Freed && isTracked(Freed->getType()))
    R.flow(Node, R.nodeOf(*Freed), Flow::Same);
  return Node;
}

Id Survey::transparent(const Call &C) {
  SmallVector<Operand, 2> Parts;
  bool Changes = false;
  for (const auto [Index, Argument] : enumerate(C.Arguments)) {
    for (const FunctionDecl *Body : bodiesOf(*Argument))
      escape(*Body, R.nodeAt(*Argument));
    if (const Id Node = value(Argument))
      Parts.push_back({Argument, Node});
    const QualType Pattern = patternOf(C, Index);
    Changes |= isTracked(*Argument) && !Pattern.isNull() &&
               Pattern->isLValueReferenceType() &&
               !Pattern->getPointeeType().isConstQualified();
  }
  if (Parts.empty())
    return foreignSource(C.Whole);
  if (Types.of(*Parts.front().Text) == Shape::Reference &&
      (C.Arguments.size() > 1 || Types.of(C.Whole) != Shape::Reference)) {
    for (const Operand &Part : Parts) {
      if (Changes && C.Whole.getType()->isVoidType()) {
        R.access(Part.Node, AllFields, AllFields);
        if (!R.isFlat() && Types.of(*Part.Text) == Shape::Reference) {
          R.replace(cast<CallExpr>(C.Whole).getCallee()->getSourceRange(),
                    "kerf::swap", {laned(Part.Node)});
          // A template may come before the struct.
          R.need(Need::Header, "kerf/aosoa.hpp", C.Whole.getSourceRange(),
                 laned(Part.Node));
        }
      } else if (changesType(*Part.Text) &&
                 (Changes ||
                  (C.Whole.isGLValue() &&
                   isa_and_present<ValueDecl>(consumedBy<Decl>())))) {
        R.refuse(Part.Node, C.Whole.getSourceRange(),
                 C.name() + " keeps a reference to the element",
                 "store its result by value");
      } else {
        load(Part);
      }
    }
    return foreignSource(C.Whole);
  }
  if (Parts.size() == 1)
    return Parts.front().Node;
  if (!Changes)
    return join(C.Whole, Parts);
  for (const Operand &Part : Parts)
    R.flow(Part.Node, Parts.front().Node, Flow::Same);
  return Parts.front().Node;
}

void Survey::callBack(const Call &C, const FunctionDecl &F,
                      ArrayRef<Id> Ranges) {
  R.Out.Calls.push_back({R.Function, R.nodeOf(F)});
  const FunctionDecl *Pattern = F.getPrimaryTemplate()
                                    ? F.getPrimaryTemplate()->getTemplatedDecl()
                                    : nullptr;
  for (const auto [Index, P] : enumerate(F.parameters())) {
    const Shape Form = Types.of(P->getType());
    const ParmVarDecl *Generic =
        Pattern && Index < Pattern->getNumParams() &&
                Pattern->getParamDecl(Index)->getType()->isDependentType()
            ? Pattern->getParamDecl(Index)
            : nullptr;
    for (const Id Range : Ranges) {
      if (Form == Shape::Element && Generic)
        nameElement(Generic->getTypeSourceInfo()->getTypeLoc(), Range);
      if (layout::isTracked(Form))
        R.flow(Range, R.nodeOf(*P),
               Form == Shape::Reference ? Flow::Refers : Flow::Same);
    }
    if (Form != Shape::Reference)
      continue;
    // It would deduce the stand-in. An algorithm that compares holds copies
    // too.
    if (Generic)
      R.mark(R.nodeOf(*P), Trait::Keeps);
    if (F.getNumParams() > 1 && Shapes::reachesConst(P->getType()))
      R.flow(Lone, R.nodeOf(*P), Flow::Refers);
  }
  if (!F.hasBody())
    for (const Id Range : Ranges)
      needDefinition({C.Whole, &F, nullptr, {}}, {C.Arguments.front(), Range});
}

Id Survey::algorithm(const Call &C) {
  SmallVector<std::pair<QualType, SmallVector<Operand, 2>>, 2> Groups;
  FunctionList Callbacks;
  for (const auto [Index, Argument] : enumerate(C.Arguments)) {
    const FunctionList Bodies = bodiesOf(*Argument);
    append_range(Callbacks, Bodies);
    if (!Bodies.empty() && !Argument->getType()->isRecordType())
      continue;
    const Operand Given{Argument, value(Argument)};
    if (Types.of(*Argument) == Shape::Reference)
      load(Given);
    else if (Given.Node &&
             (Groups.empty() || Groups.back().first != patternOf(C, Index)))
      Groups.push_back({patternOf(C, Index), {Given}});
    else if (Given.Node)
      Groups.back().second.push_back(Given);
  }
  const FunctionTemplateDecl *Template = C.Callee->getPrimaryTemplate();
  const QualType Returned =
      Template
          ? Template->getTemplatedDecl()->getReturnType().getCanonicalType()
          : QualType();
  SmallVector<Id, 2> Ranges;
  Id Result = 0;
  for (const auto &[Type, Ends] : Groups) {
    const Id Range = Ends.size() == 1 ? Ends.front().Node : join(C.Whole, Ends);
    R.mark(Range, Trait::Walked);
    R.access(Range, AllFields,
             Shapes::reachesConst(Ends.front().Text->getType()) ? 0
                                                                : AllFields);
    if (!C.routine().Replacement.empty())
      useRuntime(C, Range);
    if (!Ranges.empty() && Callbacks.empty())
      R.flow(Ranges.front(), Range, Flow::Copies);
    Result = !Result || Type == Returned ? Range : Result;
    Ranges.push_back(Range);
  }
  for (const FunctionDecl *F : Callbacks)
    callBack(C, *F, Ranges);
  // With no function given, it may use the element's own operators.
  if (const auto *Record = dyn_cast_if_present<CXXRecordDecl>(Types.Record);
      Record && Callbacks.empty())
    for (const CXXMethodDecl *Method : Record->methods())
      if (Method->isReferenced() &&
          is_contained({OO_Less, OO_Greater, OO_EqualEqual},
                       Method->getOverloadedOperator()))
        for (const Id Range : Ranges)
          R.need(Need::Method, Method->getNameAsString(),
                 C.Whole.getSourceRange(), laned(Range));
  return Result ? Result : foreignSource(C.Whole);
}

/// \p Arguments go to the last parameters of \p Bodies.
void Survey::invoke(const Expr &Callable, const FunctionList &Bodies,
                    ArrayRef<const Expr *> Arguments) {
  if (Bodies.empty() || Callable.getType()->isRecordType())
    value(&Callable);
  for (const FunctionDecl *Body : Bodies)
    R.Out.Calls.push_back({R.Function, R.nodeOf(*Body)});
  for (const auto [Index, Argument] : enumerate(Arguments)) {
    SmallVector<const ParmVarDecl *, 1> Parameters;
    for (const FunctionDecl *Body : Bodies)
      if (Body->getNumParams() + Index >= Arguments.size())
        Parameters.push_back(Body->getParamDecl(Body->getNumParams() + Index -
                                                Arguments.size()));
    handOver(*Argument, Parameters);
  }
}

Id Survey::constructs(const Call &C, Id Object) {
  const QualType Result = C.Whole.getType();
  if (!C.Object && containerOf(Result).Kind == Container::UniqueArray &&
      Types.of(Result) == Shape::Storage) {
    const Id Node = R.nodeAt(C.Whole);
    R.mark(Node, Trait::Storage);
    R.replace(cast<CallExpr>(C.Whole).getCallee()->getSourceRange(),
              "kerf::make_unique_array<" + Types.Name + ", " +
                  Twine(LayoutMark) + ">",
              {laned(Node)});
    value(C.Arguments.front());
    return Node;
  }
  const SmallVector<QualType> Made =
      typeArgumentsOf(C.Object ? C.Object->getType()
                                     ->getPointeeOrArrayElementType()
                                     ->getCanonicalTypeInternal()
                               : Result);
  const CXXRecordDecl *Class =
      Made.empty() ? nullptr : Made.front()->getAsCXXRecordDecl();
  const bool IsUsers =
      Class && Class->hasDefinition() && !isLibraryDecl(*Class);
  for (const auto [Index, Argument] : enumerate(C.Arguments)) {
    SmallVector<const ParmVarDecl *, 1> Parameters;
    if (IsUsers)
      for (const CXXConstructorDecl *Constructor : Class->ctors())
        if (Constructor->isUserProvided() && Constructor->isReferenced() &&
            Index < Constructor->getNumParams() &&
            (Types.of(Constructor->getParamDecl(Index)->getType()) !=
             Shape::None) == (Types.of(*Argument) != Shape::None))
          Parameters.push_back(Constructor->getParamDecl(Index));
    handOver(*Argument, Parameters);
  }
  return Object ? Object : foreignSource(C.Whole);
}

Id Survey::onContainers(const Call &C) {
  const Id Node = R.nodeAt(C.Whole);
  for (const Expr *Argument : C.Arguments) {
    const Operand Given{Argument, value(Argument)};
    if (Types.of(*Argument) == Shape::Reference) {
      load(Given);
    } else if (Given.Node) {
      R.flow(Given.Node, Node, Flow::Same);
      R.access(Node, AllFields, AllFields);
      useRuntime(C, Node);
      if (containerOf(Argument->getType()).Rank == 2 &&
          C.Whole.getType()->isVoidType())
        noteExtent(R, C, Node);
    }
  }
  return Node;
}

Id Survey::libraryCall(const Call &C) {
  const Contract::Role Does = C.routine().Does;
  if (Does == Contract::Synchronises)
    R.Out.Calls.push_back({R.Function, Synchronisation});
  const Id Object = value(C.Object);
  if (Does == Contract::Constructs &&
      (!Object || Types.of(*withoutAdjustments(C.Object)) == Shape::Storage))
    return constructs(C, Object);
  if (Object) {
    const QualType Type = withoutAdjustments(C.Object)->getType();
    return containerCall(C, Object,
                         Type->isPointerType() ? Type->getPointeeType() : Type);
  }
  if (isa<CXXConstructorDecl>(C.Callee) && isTracked(C.Whole))
    return containerCall(C, construction(C), C.Whole.getType());
  if (const std::optional<Meaning> Meant = meaningOf(C.Whole))
    if (const auto *Launch = std::get_if<Dispatch>(&*Meant);
        Launch && Launch->Callee && !Launch->ArgumentsByAddress) {
      invoke(*Launch->Callee,
             Launch->Bodies.empty() ? bodiesOf(*Launch->Callee)
                                    : Launch->Bodies,
             Launch->Arguments);
      for (const auto [Index, Argument] : enumerate(C.Arguments))
        if (is_contained(Launch->Others, Argument))
          opaqueArgument(C, Index);
      if (Function)
        launchByBlocks(R, *Function, C.Whole, *Launch);
      return 0;
    }
  switch (Does) {
  case Contract::Transparent:
    return transparent(C);
  case Contract::Algorithm:
    return algorithm(C);
  case Contract::OnContainers:
    return onContainers(C);
  case Contract::Unwraps: {
    const Id Node = value(C.Arguments.front());
    keepOnly(C.Whole, *C.Arguments.front(), Node);
    return Node;
  }
  case Contract::Invokes:
    for (const auto [Index, Argument] : enumerate(C.Arguments))
      if (const FunctionList Bodies = bodiesOf(*Argument); !Bodies.empty()) {
        invoke(*Argument, Bodies, C.Arguments.drop_front(Index + 1));
        return foreignSource(C.Whole);
      }
    break;
  default:
    if (C.routine().Pointers != 0)
      return memoryCall(C);
  }
  for (const auto [Index, Argument] : enumerate(C.Arguments)) {
    // It may be called with whatever the library holds.
    if (Argument->getType()->isRecordType())
      for (const FunctionDecl *Body : bodiesOf(*Argument))
        escape(*Body, Lone);
    opaqueArgument(C, Index);
  }
  return foreignSource(C.Whole);
}

} // namespace kerf::layout
