#include "lib/Dialect/Forwarding.h"
#include "lib/Dialect/ImplicitCode.h"
#include "lib/Dialect/Namespaces.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Model/Lowering.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace kerf {

/// Whether no code of the user's runs when an object of \p Type is copied.
static bool copiesPlainly(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || isLibraryDecl(*Class) ||
      Class->isTriviallyCopyable())
    return true;
  auto IsOwnCopy = [](const CXXMethodDecl *M) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(M);
    return !M->isDefaulted() && !M->isDeleted() &&
           (M->isCopyAssignmentOperator() || M->isMoveAssignmentOperator() ||
            (Constructor && Constructor->isCopyOrMoveConstructor()));
  };
  auto IsPlain = [](const auto &Part) { return copiesPlainly(Part.getType()); };
  return none_of(Class->methods(), IsOwnCopy) &&
         all_of(Class->bases(), IsPlain) &&
         all_of(llvm::make_pointee_range(Class->fields()), IsPlain);
}

bool Lowering::isMemberwise(const FunctionDecl *F) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(F);
  if (!Method || Method->getNumParams() == 0)
    return false;
  const QualType Class =
      Method->getASTContext().getCanonicalTagType(Method->getParent());
  // With further arguments, a handle is made for a part of the buffer.
  if (isBufferHandle(Class))
    return Method->getMinRequiredArguments() <= 1 &&
           isBufferHandle(
               Method->getParamDecl(0)->getType().getNonReferenceType());
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
  const bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                                  : Method->isCopyAssignmentOperator() ||
                                        Method->isMoveAssignmentOperator();
  return Copies && Method->isDefaulted() && copiesPlainly(Class);
}

void Lowering::argument(const Expr &E) {
  const size_t Start = Out.Nodes.size();
  {
    // The node of a default argument has the text of the declaration.
    std::optional<Open> Omitted;
    if (isDefaulted(E))
      Omitted.emplace(*this, Op::Convert, SourceRange(),
                      E.isGLValue() ? QualType(Context.VoidPtrTy)
                                    : E.getType());
    bound(E);
  }
  const QualType Pointee =
      E.isGLValue() ? E.getType() : E.getType()->getPointeeType();
  if (!Pointee.isNull() && Pointee.isConstant(Context))
    Out.Nodes[Start].Flags |= Node::ReadOnly;
}

void Lowering::libraryCall(const CallExpr &E) {
  const FunctionDecl &Callee = *E.getDirectCallee();
  Unit.useLibrary(Callee);
  const size_t Start = Out.Nodes.size();
  const Open Unseen = open(Op::Opaque, E.getSourceRange(),
                           E.isGLValue() ? Context.VoidPtrTy : E.getType());
  const Primitive Code = opaqueCallOf(E);
  Unseen->Detail = Code.Detail;
  Unseen->Ref = Code.Ref;
  if (Callee.hasAttr<ReturnsTwiceAttr>())
    Out.Flags |= Function::Catches | Function::Unstructured;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E))
    if (const Expr *Object = Member->getImplicitObjectArgument())
      argument(*Object);
  const Contract::Role Does = contractOf(Callee).Does;
  const bool SeesBytes =
      Does == Contract::UsesBytes || Does == Contract::UsesItems ||
      (Does == Contract::Unknown && !isa<CXXMethodDecl>(Callee) &&
       !Callee.isOverloadedOperator());
  for (const Expr *Argument : E.arguments()) {
    if (SeesBytes)
      Unit.addPinned(Argument->IgnoreParenCasts()->getType());
    if (!isDefaulted(*Argument) && Argument != Code.Stream)
      argument(*Argument);
  }
  if (Code.Stream)
    stream(*Code.Stream);
  // A library that kerf has no contract for may cast `const` away.
  if (Unseen->is(Effect::Any) &&
      !isLibraryNamespace(outermostNamespace(Callee)))
    distrustConst(Start);
}

void Lowering::distrustConst(size_t Call) {
  for (size_t Next = Call + 1; Next != Out.Nodes.size();
       Next += Out.Nodes[Next].Size)
    Out.Nodes[Next].Flags &= ~Node::ReadOnly;
}

void Lowering::stream(const Expr &Queue) {
  const Open Named = open(Op::Stream, Queue.getSourceRange());
  argument(Queue);
}

/// The function that \p E names, or that every compiler folds it to.
static const FunctionDecl *constantTarget(const Expr &E,
                                          const ASTContext &Context) {
  Expr::EvalResult Result;
  const Expr &Bare = *E.IgnoreParenCasts();
  if (E.isValueDependent() || E.containsErrors() ||
      !(Bare.getType()->isFunctionType()
            ? Bare.EvaluateAsLValue(Result, Context)
            : Bare.EvaluateAsRValue(Result, Context)) ||
      Result.HasSideEffects || !Result.Val.isLValue())
    return nullptr;
  return dyn_cast_if_present<FunctionDecl>(
      Result.Val.getLValueBase().dyn_cast<const ValueDecl *>());
}

void Lowering::callee(const Expr &E, const Open &Call) {
  if (const FunctionDecl *F = constantTarget(E, Context)) {
    Call->Ref = isLibraryDecl(*F) ? Unit.Names.linkName(*F) : Unit.use(*F);
    // The pointer's initialiser shows that the function's address is taken.
    if (const auto *Pointer =
            dyn_cast_if_present<VarDecl>(E.getReferencedDeclOfCallee()))
      Unit.use(*Pointer);
    return;
  }
  Call.setDetail(CallKind::Indirect);
  E.getType()->isFunctionType() ? address(E) : value(E);
}

/// Whether the call's target is looked up in the object at run time.
static bool isDispatched(const CallExpr &E, const CXXMethodDecl &Method) {
  if (!Method.isVirtual())
    return false;
  const auto *Member = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
  if (Member && Member->hasQualifier())
    return false;
  const Expr *Object = Member ? Member->getBase() : E.getArg(0);
  return Method.getDevirtualizedMethod(Object, false) != &Method;
}

void Lowering::call(const CallExpr &E) {
  const FunctionDecl *F = E.getDirectCallee();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(F);
  const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&E);
  if (isa<CXXOperatorCallExpr>(E) && isMemberwise(F)) {
    // As a place, its result is not followed.
    const Open Assign = open(Op::Assign, E);
    place(*E.getArg(0));
    return value(*E.getArg(1));
  }
  if (F && isLibraryDecl(*F))
    return libraryCall(E);
  // The linker may put any other function in its place.
  if (F && F->isWeak() && !isa<CUDAKernelCallExpr>(E)) {
    Unit.addCallback(*F, /*AsKernel=*/false);
    return libraryCall(E);
  }
  if (isa_and_present<CXXConversionDecl>(F) &&
      Method->getParent()->isLambda()) {
    if (!Method->getParent()->isGenericLambda())
      Unit.addCallback(*Method->getParent()->getLambdaCallOperator(), false);
    return unknown(E.getType());
  }
  if (!F && (MemberCall || isa<CXXPseudoDestructorExpr>(E.getCallee())))
    return opaque(E);

  if (const std::optional<ForwardedLaunch> Forwarded = forwardedLaunchOf(E))
    Unit.addLabel(*Forwarded->Work, Forwarded->Label);
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E);
  std::optional<Open> Sequence;
  if (Launch && Launch->getConfig()) {
    Sequence.emplace(*this, Op::Block, E.getSourceRange(), QualType());
    configuration(*Launch->getConfig());
  }
  const Open Call = open(Launch ? Op::Launch : Op::Call, E.getSourceRange(),
                         E.isGLValue() ? Context.VoidPtrTy : E.getType());
  if (!F) {
    callee(*E.getCallee(), Call);
  } else if (Call->Ref = Unit.use(*F); Method && isDispatched(E, *Method)) {
    Call.setDetail(CallKind::Virtual);
    Call->Ref = Unit.Names.linkName(*F);
  }
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  if (MemberCall)
    argument(*MemberCall->getImplicitObjectArgument());
  else if (Method && Method->isStatic() && isa<CXXOperatorCallExpr>(E))
    Arguments.consume_front();
  for (const Expr *Argument : Arguments)
    argument(*Argument);
}

/// What value-initialisation leaves at zero, once the constructor has run.
void Lowering::zeroUninitialized(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || Class->isUnion() || isLibraryDecl(*Class) ||
      Class->hasTrivialDefaultConstructor() ||
      Class->hasUserProvidedDefaultConstructor()) {
    open(Op::Zero, {}, Type);
    return;
  }
  const Open Aggregate = open(Op::Aggregate, {}, Type);

  auto Add = [&](Id Field, QualType FieldType) {
    const Open Member = open(Op::Member, {}, FieldType);
    Member->Ref = Field;
    zeroUninitialized(FieldType);
  };
  for (const CXXBaseSpecifier &Base : Class->bases())
    Add(Unit.Names.baseOf(Type, Base.getType()), Base.getType());
  for (const FieldDecl *Field : Class->fields())
    if (!Field->hasInClassInitializer())
      Add(Unit.Names.of(*Field), Field->getType());
}

void Lowering::construct(const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  if (isMemberwise(&Constructor) && !E.getType()->isArrayType() &&
      all_of(drop_begin(E.arguments()),
             [](const Expr *Further) { return isDefaulted(*Further); }))
    return value(*E.getArg(0));
  if (Constructor.isTrivial()) {
    open(E.requiresZeroInitialization() ? Op::Zero : Op::Aggregate, E);
    return;
  }
  const bool IsLibrary =
      isLibraryDecl(Constructor) || Constructor.isInheritingConstructor();
  std::optional<Open> Layers;
  if (E.requiresZeroInitialization() && !IsLibrary) {
    Layers.emplace(*this, Op::Aggregate, E.getSourceRange(), E.getType());
    zeroUninitialized(E.getType());
  }
  const Open Construct = open(IsLibrary ? Op::Opaque : Op::Construct, E);
  if (Constructor.isInheritingConstructor())
    Unit.addCallback(*Constructor.getInheritedConstructor().getConstructor(),
                     /*AsKernel=*/false);
  else if (IsLibrary) {
    Unit.useLibrary(Constructor);
    const Primitive Code = opaqueCallOf(E);
    Construct->Detail = Code.Detail;
    Construct->Ref = Code.Ref;
  } else
    Construct->Ref = Unit.use(Constructor);
  for (const Expr *Argument : E.arguments())
    if (!IsLibrary || !isDefaulted(*Argument))
      argument(*Argument);
}

void Lowering::isFirstThread() {
  const Open Test = open(Op::Binary, {}, Context.BoolTy);
  Test.setDetail(Operator::Equal);
  open(Op::ThreadIndex, {}, Context.IntTy).setDetail(Among::FlatBlock);
  number(0, Context.IntTy);
}

void Lowering::unseen(const ExprList &Arguments) {
  const Open Unseen = open(Op::Opaque);
  usesOperands(Unseen);
  for (const Expr *Argument : Arguments)
    argument(*Argument);
}

void Lowering::label(const Expr &Text, LabelForm Form) {
  const bool IsLiteral = Form != LabelForm::Property &&
                         isa<StringLiteral>(Text.IgnoreUnlessSpelledInSource());
  open(Op::Label, Text.getSourceRange())
      .setDetail(IsLiteral ? LabelForm::Literal : Form);
}

void Lowering::queue(const NamedQueue &Named) {
  const Open Queue = open(Op::Queue, Named.Text, Named.Type);
  Queue.setDetail(Named.Form);
  Queue->Repr = Scalar::None;
  Queue->Ref = Named.Variable ? Unit.Names.of(*Named.Variable) : 0;
}

void Lowering::shape(const Shape &Parts, SourceRange Text, QualType Type) {
  std::optional<Open> Sequence;
  if (!Parts.Others.empty()) {
    Sequence.emplace(*this, Op::Block, Text, Type);
    unseen(Parts.Others);
  }
  const Open Aggregate = open(Op::Aggregate, Text, Type);
  Aggregate->Repr = Scalar::Record;
  for (const auto [Part, Size] :
       {std::pair(FirstPart, Parts.First), std::pair(SecondPart, Parts.Second),
        std::pair(ThirdPart, Parts.Third)}) {
    if (Part == ThirdPart && !Size)
      break;
    const Open Member =
        open(Op::Member, {}, Size ? Size->getType() : Context.LongTy);
    Member->Ref = Part;
    if (Size)
      value(*Size);
    else
      unknown(Context.LongTy);
  }
}

void Lowering::container(const ZeroedContainer &Made, const Expr &E) {
  const Open Aggregate = open(Op::Aggregate, E);
  {
    const Open Member = open(Op::Member, {}, Context.VoidPtrTy);
    Member->Ref = FirstPart;
    const Open Elements =
        open(Op::Allocate, E.getSourceRange(), Context.VoidPtrTy);
    Elements.setDetail(Memory::Device);
    Elements->Ref = Made.ElementBytes;
    Elements->Flags |= Node::Initializes;
    value(*Made.Count);
  }
  const Open Member = open(Op::Member, {}, Made.Count->getType());
  Member->Ref = SecondPart;
  value(*Made.Count);
}

/// The grid, the block, the bytes of shared memory and the stream.
void Lowering::configuration(const CallExpr &Config) {
  constexpr unsigned StreamPosition = 3;
  if (Config.getNumArgs() <= StreamPosition)
    return value(Config);
  const Open Configure = open(Op::Configure, Config.getSourceRange());
  const Expr &Stream = *Config.getArg(StreamPosition);
  Configure->Ref =
      !isDefaulted(Stream) &&
      !Stream.isNullPointerConstant(const_cast<ASTContext &>(Context),
                                    Expr::NPC_NeverValueDependent);
  shape({Config.getArg(0), Config.getArg(1)}, {}, {});
  for (const Expr *Argument : drop_begin(Config.arguments(), 2))
    if (!isDefaulted(*Argument))
      value(*Argument);
}

/// Whether evaluating \p S changes a variable, or calls the user's code.
static bool runsOwnCode(const Stmt &S) {
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  const auto *Call = dyn_cast<CallExpr>(&S);
  return (Binary && Binary->isAssignmentOp()) ||
         (Unary && Unary->isIncrementDecrementOp()) ||
         (Call && (!Call->getDirectCallee() ||
                   !isLibraryDecl(*Call->getDirectCallee()))) ||
         any_of(S.children(),
                [](const Stmt *Child) { return Child && runsOwnCode(*Child); });
}

/// The arguments of \p E that must run, although \p Word has no use for them.
static ExprList leftOutOf(const Primitive &Word, const Expr &E) {
  ExprList Arguments;
  if (const auto *Call = dyn_cast<CallExpr>(&E);
      Call && !isa<CXXOperatorCallExpr>(Call))
    Arguments.assign(Call->arg_begin(), Call->arg_end());
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
    Arguments.assign(Construct->arg_begin(), Construct->arg_end());
  llvm::erase_if(Arguments, [&](const Expr *Each) {
    auto Overlaps = [&](const Expr *Used) {
      return Used && (Used == Each || is_contained(Each->children(), Used));
    };
    return any_of(Word.Operands, Overlaps) ||
           any_of(Word.Arguments, Overlaps) || Each == Word.StoredThrough ||
           Each == Word.Stream || !runsOwnCode(*Each);
  });
  return Arguments;
}

void Lowering::meaning(const Meaning &Meant, const Expr &E) {
  if (const auto *Same = std::get_if<SameAs>(&Meant)) {
    if (Same->Others.empty())
      return value(*Same->Operand);
    const Open Sequence = open(Op::Block, E);
    unseen(Same->Others);
    return value(*Same->Operand);
  }
  if (const auto *Parts = std::get_if<Shape>(&Meant))
    return shape(*Parts, E.getSourceRange(), E.getType());
  if (const auto *Run = std::get_if<Dispatch>(&Meant))
    return dispatch(*Run, E);
  if (std::holds_alternative<IsFirstThread>(Meant))
    return isFirstThread();
  if (const auto *Parts = std::get_if<Gathered>(&Meant))
    return aggregate(E, Parts->Values);
  if (const auto *Made = std::get_if<ZeroedContainer>(&Meant))
    return container(*Made, E);
  if (const auto *Read = std::get_if<PartOf>(&Meant)) {
    const Open Load = open(Op::Load, E);
    const Open Field = open(Op::Field, {}, E.getType());
    Field->Ref = Read->Part;
    return place(*Read->Container);
  }
  const auto *Word = std::get_if<Primitive>(&Meant);
  if (!Word)
    return libraryCall(cast<CallExpr>(E));
  std::optional<Open> WithRest;
  if (const ExprList Rest = Word->Kind == Op::Allocate || Word->Kind == Op::Copy
                                ? leftOutOf(*Word, E)
                                : ExprList();
      !Rest.empty()) {
    WithRest.emplace(*this, Op::Block, E.getSourceRange(), E.getType());
    unseen(Rest);
  }
  if (Word->StoredThrough) {
    // The call itself yields a status.
    const Open Sequence = open(Op::Block, E);
    {
      const Open Assign =
          open(Op::Assign, E.getSourceRange(), Context.VoidPtrTy);
      pointee(*Word->StoredThrough, Context.VoidPtrTy);
      primitive(*Word, E);
    }
    return unknown(E.getType());
  }
  std::optional<Open> Load;
  if (Word->Kind == Op::Element)
    Load.emplace(*this, Op::Load, E.getSourceRange(), E.getType());
  primitive(*Word, E);
}

/// The type of what \p E points to, before any cast to `void *`.
static QualType elementTypeOf(const Expr &E, bool ByAddress) {
  const QualType Type = E.IgnoreParenCasts()->getType();
  if (ByAddress || Type->isArrayType())
    return QualType(Type->getBaseElementTypeUnsafe(), 0);
  return Type->getPointeeType();
}

void Lowering::primitive(const Primitive &Word, const Expr &E) {
  const Open Result = open(Word.Kind, E);
  Result->Detail = Word.Detail;
  Result->Ref = Word.Ref;
  if (Word.Kind == Op::Allocate)
    Result->Repr = Scalar::Pointer;
  if (Word.Kind == Op::Constant && Result->Repr == Scalar::Record)
    Result->Repr = Scalar::UInt32;
  if (const auto *Call = dyn_cast<CallExpr>(&E);
      Call && Result->is(Effect::None))
    Result->Ref |= Unit.Names.linkName(*Call->getDirectCallee()) << 8;
  if (Word.InBytes)
    Result->Flags |= Node::InBytes;
  if (Word.ZeroedUnder)
    Result->Flags |= Node::Initializes;
  if (Word.OnHost)
    Result->Flags |= Node::OnHost;
  if (Word.ReadOnly)
    Result->Flags |= Node::ReadOnly;
  if (Word.Kind == Op::Copy || Word.Kind == Op::Fill) {
    const QualType Element =
        elementTypeOf(*Word.Operands[0], Word.Operands[0] == Word.ByAddress);
    const bool IsSized = !Element.isNull() && !Element->isIncompleteType() &&
                         !Element->isFunctionType() &&
                         Element->isConstantSizeType();
    Result->Type = IsSized ? Unit.use(Element) : 0;
    Result->Ref =
        IsSized ? Context.getTypeSizeInChars(Element).getQuantity() : 0;
  }
  const SaveAndRestore Scope(InByteCount, Word.InBytes);
  for (const Expr *Operand : Word.Operands)
    if (Operand == Word.ByAddress || Operand->getType()->isFunctionType())
      address(*Operand);
    else
      value(*Operand);
  for (const Expr *Argument : Word.Arguments)
    // An extent is a number, however the library takes it.
    if (Word.Kind == Op::Allocate && Argument->getType()->isIntegerType())
      value(*Argument);
    else
      argument(*Argument);
  if (Word.Subject) {
    const Open Named = open(Op::Opaque);
    Named.setDetail(Effect::Unrelated);
    bound(*Word.Subject);
  }
  if (Word.ZeroedUnder)
    label(*Word.ZeroedUnder, Word.Form);
  if (Word.Stream)
    stream(*Word.Stream);
  if (Word.Queue)
    queue(*Word.Queue);
}

void Lowering::passed(const Dispatch &Run, const Expr &Argument,
                      QualType Parameter) {
  if (Run.ArgumentsByAddress) {
    const Open Load = open(Op::Load, Argument.getSourceRange(), Parameter);
    return pointee(Argument, Parameter);
  }
  if (!Parameter->isReferenceType() && !Argument.getType()->isArrayType())
    return value(Argument);
  if (!Parameter->isReferenceType() ||
      Unit.use(Parameter.getNonReferenceType()) == Unit.use(Argument.getType()))
    return address(Argument);
  const Open Address =
      open(Op::AddressOf, Argument.getSourceRange(), Context.VoidPtrTy);
  const Open Converted =
      open(Op::Temporary, {}, Parameter.getNonReferenceType());
  value(Argument);
}

/// One invocation of \p Body, or of the callee itself if that is null.
void Lowering::run(const Dispatch &Run, const FunctionDecl *Body, const Expr &E,
                   Id Counter) {
  const Open Call =
      open(Run.How == Dispatch::Mode::Launch ? Op::Launch : Op::Call,
           E.getSourceRange());
  if (Run.OnHost)
    Call->Flags |= Node::OnHost;
  if (Body) {
    Call->Ref = Unit.use(*Body);
    if (!Body->isStatic())
      address(*Run.Callee);
  } else {
    callee(*Run.Callee, Call);
  }
  const QualType Signature = Body ? Body->getType() : Run.Callee->getType();
  const auto *Prototype =
      (Signature->isPointerType() ? Signature->getPointeeType() : Signature)
          ->getAs<FunctionProtoType>();
  ArrayRef<QualType> Parameters;
  if (Prototype)
    Parameters = Prototype->getParamTypes();
  if (Parameters.size() < Run.Arguments.size()) {
    for (const Expr *Argument : Run.Arguments)
      opaque(*Argument);
    return;
  }
  ArrayRef<uint8_t> Axes = Run.Axes;
  // The bounds are evaluated a second time here.
  ArrayRef<IndexRange> Dimensions = Run.Dimensions;
  if (any_of(Dimensions, [](const IndexRange &Each) {
        return runsOwnCode(*Each.Begin) || runsOwnCode(*Each.End);
      }))
    Dimensions = {};
  for (const auto [Index, Supplied] :
       enumerate(Parameters.drop_back(Run.Arguments.size()))) {
    const QualType Type = Supplied.getNonReferenceType();
    const bool TellsPass = Run.IsScan && Type->isBooleanType();
    if (!Body || !Type->isIntegerType() ||
        (Type->isBooleanType() && !TellsPass) ||
        (Supplied->isReferenceType() && !Type.isConstQualified())) {
      unknown(Supplied);
      continue;
    }
    std::optional<Open> Address, Temporary;
    if (Supplied->isReferenceType()) {
      Address.emplace(*this, Op::AddressOf, SourceRange(), Supplied);
      Temporary.emplace(*this, Op::Temporary, SourceRange(), Type);
    }
    if (TellsPass) {
      open(Op::LastPass, {}, Type);
    } else if (Counter) {
      loadVariable(std::exchange(Counter, 0), Context.LongTy);
    } else {
      const Open Position = open(Op::ThreadIndex, {}, Type);
      Position.setDetail(Among::Other);
      Position->Ref =
          Index << 2 | (Axes.empty() ? UnknownAxis : Axes.consume_front());
      if (Dimensions.empty())
        continue;
      Position.setDetail(Among::Dimension);
      const IndexRange &Bounds = Dimensions.consume_front();
      value(*Bounds.Begin);
      value(*Bounds.End);
    }
  }
  for (const auto [Argument, Parameter] :
       zip(Run.Arguments, Parameters.take_back(Run.Arguments.size())))
    passed(Run, *Argument, Parameter);
}

void Lowering::dispatch(const Dispatch &Run, const Expr &E) {
  const bool IsFunctor = Run.Callee->getType()->isRecordType();
  if (IsFunctor && (Run.Bodies.empty() || isLibraryDecl(*Run.Bodies[0])))
    return libraryCall(cast<CallExpr>(E));
  const Open Sequence = open(Op::Block, E.getSourceRange());
  auto RunAll = [&](Id Counter) {
    if (!IsFunctor)
      run(Run, nullptr, E, Counter);
    for (const FunctionDecl *Body : Run.Bodies)
      run(Run, Body, E, Counter);
    for (const Dispatch &Next : Run.Further)
      for (const FunctionDecl *Body : Next.Bodies)
        run(Next, Body, E, Counter);
  };
  Unit.addLabel(*Run.Callee, Run.Label);
  Sequence.setDetail(Run.Kind);
  if (!Run.Others.empty() || Run.Kind == BlockKind::Wrapped) {
    const Open Unseen = open(Op::Opaque);
    if (Run.Kind != BlockKind::Wrapped &&
        none_of(Run.Others, [](const Expr *Other) {
          return carriesCode(Other->getType());
        }))
      usesOperands(Unseen);
    for (const Expr *Other : Run.Others)
      if (Other == Run.Callee)
        address(*Other); // Not read-only: its const members write buffers.
      else
        argument(*Other);
  }
  if (Run.Label)
    label(*Run.Label, LabelForm::String);
  if (Run.Queue)
    queue(*Run.Queue);
  Id Holder = 0;
  if (Run.Shaped && Run.Range) {
    Holder = hiddenVariable(Run.Shaped->getType());
    const Open Declare = open(Op::Declare, {}, Run.Shaped->getType());
    Declare->Ref = Holder;
    value(*Run.Shaped);
  } else if (Run.Shaped) {
    const Open Configure = open(Op::Configure, Run.Shaped->getSourceRange());
    value(*Run.Shaped);
  }
  if (Run.How == Dispatch::Mode::SingleThread) {
    const Open If = open(Op::If);
    isFirstThread();
    {
      const Open Then = open(Op::Block);
      RunAll(0);
    }
    open(Op::Block);
  } else if (Run.Range) {
    rangeLoop(*Run.Range, Holder, Context.LongTy, E.getSourceRange(), RunAll);
  } else {
    RunAll(0);
  }
}

} // namespace kerf
