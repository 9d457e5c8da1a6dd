#include "lib/Model/Hash.h"
#include "lib/Model/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace kerf {

/// Whether one of the casts around \p E may throw.
static bool hasCheckedCast(const Expr &E) {
  const auto *Cast = dyn_cast<CastExpr>(E.IgnoreParens());
  return Cast &&
         (isa<CXXDynamicCastExpr>(Cast) || hasCheckedCast(*Cast->getSubExpr()));
}

void Lowering::statement(const Stmt *S) {
  if (!S) {
    open(Op::Block);
    return;
  }
  if (const auto *E = dyn_cast<Expr>(S)) {
    // A discarded place is not read.
    const size_t Start = Out.Nodes.size();
    const Expr &Bare = *E->IgnoreParenCasts();
    if (isa<DeclRefExpr, CallExpr>(Bare) && Bare.isGLValue() &&
        !isa<CXXOperatorCallExpr>(Bare) && !hasCheckedCast(*E))
      address(Bare);
    else
      value(*E);
    setText(Out.Nodes[Start], E->getSourceRange());
    return;
  }
  const SourceRange Text = S->getSourceRange();
  switch (S->getStmtClass()) {
  case Stmt::IfStmtClass:
    return branch(cast<IfStmt>(*S));
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
    return loop(*S, LoopKind::Plain);
  case Stmt::DoStmtClass:
    return loop(*S, LoopKind::TestsLast);
  case Stmt::CXXForRangeStmtClass:
    return rangeFor(cast<CXXForRangeStmt>(*S));
  case Stmt::SwitchStmtClass:
    return cases(cast<SwitchStmt>(*S));
  case Stmt::AttributedStmtClass:
    return attributed(cast<AttributedStmt>(*S));
  case Stmt::GCCAsmStmtClass:
    return assembly(cast<AsmStmt>(*S));
  case Stmt::BreakStmtClass:
    open(Op::Break, Text);
    return;
  case Stmt::ContinueStmtClass:
    open(Op::Continue, Text);
    return;
  case Stmt::ReturnStmtClass: {
    const Open Return = open(Op::Return, Text);
    if (const Expr *Result = cast<ReturnStmt>(S)->getRetValue())
      bound(*Result);
    return;
  }
  case Stmt::DeclStmtClass: {
    const auto *Declarations = cast<DeclStmt>(S);
    if (const auto *V = dyn_cast<VarDecl>(*Declarations->decl_begin());
        V && Declarations->isSingleDecl())
      return declaration(*V);
    const Open Group = open(Op::Block);
    for (const Decl *D : Declarations->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declaration(*V);
    return;
  }
  case Stmt::CXXTryStmtClass: {
    // Each part may be skipped or cut short.
    const Open Try = open(Op::Block, Text);
    Out.Flags |= Function::Catches;
    for (const Stmt *Part : S->children()) {
      const Open Perhaps = open(Op::If);
      unknown(Context.BoolTy);
      if (isa<CXXCatchStmt>(Part)) {
        statement(Part);
      } else {
        const Open Guarded = open(Op::Block);
        Guarded.setDetail(BlockKind::Guarded);
        statement(Part);
      }
      open(Op::Block);
    }
    return;
  }
  default:
    break;
  }
  if (isa<GotoStmt, IndirectGotoStmt, SwitchCase, CoroutineBodyStmt>(S))
    Out.Flags |= Function::Unstructured;
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
    return parallelRegion(*Directive);
  const Open Block = open(Op::Block, Text);
  for (const Stmt *Child : S->children())
    statement(Child);
}

void Lowering::declaration(const VarDecl &V) {
  const bool HasSizes = V.getType()->isVariablyModifiedType();
  if (!HasSizes && !endsInCode(V))
    return bareDeclaration(V);
  const Open Group = open(Op::Block);
  for (const Type *Part = V.getType().getTypePtr();
       Part->isVariablyModifiedType() && !Part->getAs<TypedefType>() &&
       (Part->isArrayType() || Part->isPointerType());
       Part = Part->isArrayType()
                  ? Part->getAsArrayTypeUnsafe()->getElementType().getTypePtr()
                  : Part->getPointeeType().getTypePtr())
    if (const auto *Array = dyn_cast_if_present<VariableArrayType>(
            Part->getAsArrayTypeUnsafe());
        Array && Array->getSizeExpr())
      value(*Array->getSizeExpr());
  bareDeclaration(V);
  if (endsInCode(V))
    endOf(V);
}

void Lowering::bareDeclaration(const VarDecl &V) {
  addVariable(V);
  if (V.hasExternalStorage() && !V.hasInit()) {
    open(Op::Block);
    return;
  }
  const Open Declare = open(Op::Declare, V.getSourceRange(), V.getType());
  Declare->Ref = Unit.Names.of(V);
  const Expr *Init = V.getAnyInitializer();
  const auto *Construct = dyn_cast_if_present<CXXConstructExpr>(Init);
  const bool IsTrivial = Construct && Construct->getNumArgs() == 0 &&
                         Construct->getConstructor()->isTrivial() &&
                         !Construct->requiresZeroInitialization();
  const SaveAndRestore Within(Initialized, &V);
  if (Init && !IsTrivial)
    bound(*Init);
  else if (V.hasGlobalStorage() && memoryOf(V) < Memory::Shared)
    open(Op::Zero, {}, V.getType());
}

void Lowering::memberInitializer(const CXXCtorInitializer &Initializer) {
  const auto &Class = *cast<CXXMethodDecl>(Source)->getParent();
  const QualType Whole = Context.getCanonicalTagType(&Class);
  const Expr &Init = *Initializer.getInit();
  const FieldDecl *Field = Initializer.getMember();
  if (Initializer.isIndirectMemberInitializer() || Class.isUnion()) {
    const Open Unseen = open(Op::Opaque);
    usesOperands(Unseen);
    thisPointer({}, Context.VoidPtrTy);
    bound(Init);
    return;
  }
  const QualType Type = Field ? Field->getType() : Init.getType();
  const Open Assign = open(
      Op::Assign,
      Initializer.isWritten() ? Initializer.getSourceRange() : SourceRange(),
      Type);
  Assign->Flags |= Node::Initializes;
  auto Object = [&] {
    const Open Element = open(Op::Element, {}, Whole);
    thisPointer({}, Context.VoidPtrTy);
  };
  if (Initializer.isDelegatingInitializer()) {
    Object();
  } else {
    const Open Member = open(Op::Field, {}, Type);
    Member->Ref =
        Field ? Unit.Names.of(*Field) : Unit.Names.baseOf(Whole, Type);
    Object();
  }
  bound(Init);
}

void Lowering::condition(const Expr *E, const DeclStmt *Variable) {
  if (!E)
    return number(1, Context.BoolTy);
  if (!Variable)
    return value(*E);
  const Open Sequence = open(Op::Block, {}, E->getType());
  statement(Variable);
  value(*E);
}

void Lowering::branch(const IfStmt &S) {
  std::optional<Open> Scope;
  if (S.getInit()) {
    Scope.emplace(*this, Op::Block, S.getSourceRange(), QualType());
    statement(S.getInit());
  }
  const Open If = open(Op::If, S.getSourceRange());
  {
    std::optional<Open> Expect;
    const Stmt::Likelihood Likely =
        Stmt::getLikelihood(S.getThen(), S.getElse());
    if (Likely != Stmt::LH_None) {
      Expect.emplace(*this, Op::Expect, SourceRange(), Context.BoolTy);
      (*Expect)->Ref = Likely == Stmt::LH_Likely;
    }
    condition(S.getCond(), S.getConditionVariableDeclStmt());
  }
  statement(S.getThen());
  statement(S.getElse());
}

void Lowering::loop(const Stmt &S, LoopKind Kind) {
  const Open Loop = open(Op::Loop, S.getSourceRange());
  Loop.setDetail(Kind);
  if (const auto *For = dyn_cast<ForStmt>(&S)) {
    statement(For->getInit());
    condition(For->getCond(), For->getConditionVariableDeclStmt());
    statement(For->getInc());
    statement(For->getBody());
    return;
  }
  const auto *While = dyn_cast<WhileStmt>(&S);
  statement(nullptr);
  if (While)
    condition(While->getCond(), While->getConditionVariableDeclStmt());
  else
    value(*cast<DoStmt>(S).getCond());
  statement(nullptr);
  statement(While ? While->getBody() : cast<DoStmt>(S).getBody());
}

Id Lowering::hiddenVariable(QualType Type) {
  const Id Symbol = hashOf(Out.Symbol, "hidden", Out.Nodes.size());
  Out.Variables.push_back({.Symbol = Symbol,
                           .Owner = Out.Symbol,
                           .Type = Unit.use(Type),
                           .Repr = reprOf(Type, Context)});
  return Symbol;
}

void Lowering::rangeLoop(const IndexRange &Range, Id Holder, QualType Counter,
                         SourceRange Text, function_ref<void(Id)> Body) {
  const Id Symbol = hiddenVariable(Counter);
  auto Bound = [&](ShapePart Part, const Expr *Written) {
    if (Written)
      return value(*Written);
    if (!Holder)
      return Part == FirstPart ? number(0, Counter) : unknown(Counter);
    const Open Load = open(Op::Load, {}, Counter);
    const Open Field = open(Op::Field, {}, Counter);
    Field->Ref = Part;
    variable(Holder, {});
  };
  auto Geometry = [&](Op Kind) {
    if (Range.SharedBy == Among::Other)
      return number(Kind == Op::LaunchSize, Counter);
    const Open Made =
        open(Kind == Op::ThreadIndex && Range.SharedBy == Among::Blocks
                 ? Op::BlockIndex
                 : Kind,
             {}, Counter);
    Made.setDetail(Range.SharedBy);
    const bool IsOwn = Range.SharedBy == Among::BlockRange ||
                       Range.SharedBy == Among::GridRange;
    Made->Ref = (IsOwn ? Symbol << 2 : 0) | Range.Axis;
  };
  const Open Loop = open(Op::Loop, Text);
  Loop.setDetail(LoopKind::Range);
  {
    const Open Declare = open(Op::Declare, {}, Counter);
    Declare->Ref = Symbol;
    const Open Start = open(Op::Binary, {}, Counter);
    Start.setDetail(Operator::Add);
    Bound(FirstPart, Range.Begin);
    Geometry(Op::ThreadIndex);
  }
  {
    const Open Condition = open(Op::Binary, {}, Context.BoolTy);
    Condition.setDetail(Operator::Less);
    loadVariable(Symbol, Counter);
    Bound(SecondPart, Range.End);
  }
  {
    const Open Step = open(Op::Update, {}, Counter);
    Step.setDetail(Operator::Add);
    variable(Symbol, Counter);
    Geometry(Op::LaunchSize);
  }
  const Open Block = open(Op::Block);
  Body(Symbol);
}

void Lowering::rangeFor(const CXXForRangeStmt &S) {
  const VarDecl &Element = *S.getLoopVariable();
  const Expr *Range = S.getRangeInit();
  const std::optional<Meaning> Meant =
      Range ? meaningOf(*Range->IgnoreImplicit()) : std::nullopt;
  const auto *Indices = Meant ? std::get_if<IndexRange>(&*Meant) : nullptr;
  const QualType Counter = Element.getType().getUnqualifiedType();
  if (Indices && Counter->isIntegerType() && !S.getInit())
    return rangeLoop(*Indices, 0, Counter, S.getSourceRange(), [&](Id Symbol) {
      addVariable(Element);
      {
        const Open Declare = open(Op::Declare, Element.getLocation(), Counter);
        Declare->Ref = Unit.Names.of(Element);
        loadVariable(Symbol, Counter);
      }
      statement(S.getBody());
    });

  const Open Loop = open(Op::Loop, S.getSourceRange());
  {
    const Open Init = open(Op::Block);
    statement(S.getInit());
    statement(S.getRangeStmt());
    statement(S.getBeginStmt());
    statement(S.getEndStmt());
  }
  condition(S.getCond(), nullptr);
  statement(S.getInc());
  const Open Body = open(Op::Block);
  declaration(Element);
  statement(S.getBody());
}

void Lowering::cases(const SwitchStmt &S) {
  const Open Scope = open(Op::Block, S.getSourceRange());
  statement(S.getInit());
  const Open Switch = open(Op::Switch, S.getSourceRange());
  condition(S.getCond(), S.getConditionVariableDeclStmt());
  const Stmt *Body = S.getBody();
  SmallVector<const Stmt *> Parts{Body};
  if (const auto *Compound = dyn_cast_if_present<CompoundStmt>(Body))
    Parts.assign(Compound->body_begin(), Compound->body_end());
  std::optional<Open> Case;
  for (const Stmt *Part : Parts) {
    if (!Case || isa_and_present<SwitchCase>(Part))
      Case.emplace(*this, Op::Block, SourceRange(), QualType());
    while (const auto *Label = dyn_cast_if_present<SwitchCase>(Part))
      Part = Label->getSubStmt();
    statement(Part);
  }
}

void Lowering::attributed(const AttributedStmt &S) {
  const size_t Start = Out.Nodes.size();
  statement(S.getSubStmt());
  const bool Unrolls = any_of(S.getAttrs(), [](const Attr *Attribute) {
    const auto *Hint = dyn_cast<LoopHintAttr>(Attribute);
    return Hint && Hint->getOption() == LoopHintAttr::Unroll &&
           Hint->getState() != LoopHintAttr::Disable;
  });
  Node &Lowered = Out.Nodes[Start];
  if (Unrolls && Lowered.is(Op::Loop) &&
      Lowered.detail<LoopKind>() == LoopKind::Plain)
    Lowered.Detail = static_cast<uint8_t>(LoopKind::Unrolled);
}

void Lowering::assembly(const AsmStmt &S) {
  const Open Unseen = open(Op::Opaque, S.getSourceRange());
  if (!S.isVolatile() && S.getNumOutputs() != 0 && S.getNumClobbers() == 0) {
    Unseen.setDetail(Effect::Operands);
    Unseen->Ref = Keeps;
  }
  if (const auto *Gnu = dyn_cast<GCCAsmStmt>(&S); Gnu && Gnu->isAsmGoto())
    Out.Flags |= Function::Unstructured;
  for (const Stmt *Operand : const_cast<AsmStmt &>(S).children())
    bound(*cast<Expr>(Operand));
}

} // namespace kerf
