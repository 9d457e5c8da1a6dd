#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"
#include <bit>

using namespace clang;

namespace kerf {

StringRef nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : StringRef();
}

StringRef classNameOf(QualType Type) {
  return nameOf(Type.getNonReferenceType()->getAsCXXRecordDecl());
}

StringRef outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Name = Namespace->getName();
  return Name;
}

const Expr *withoutAdjustments(const Expr *E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E->IgnoreParens());
  if (Cast &&
      is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                   Cast->getCastKind()))
    return withoutAdjustments(Cast->getSubExpr());
  return E->IgnoreParens();
}

const Expr *makerOf(const Expr *E) {
  const Expr *Inner = E->IgnoreImplicit()->IgnoreParens();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Inner))
    Inner = Cast->getSubExpr();
  else if (const auto *Copy = dyn_cast<CXXConstructExpr>(Inner);
           Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    Inner = Copy->getArg(0);
  return Inner == E ? E : makerOf(Inner);
}

SmallVector<QualType> typeArgumentsOf(QualType Type) {
  SmallVector<QualType> Types;
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Class)
    return Types;
  for (const TemplateArgument &Listed : Class->getTemplateArgs().asArray())
    for (const TemplateArgument &Argument :
         Listed.getKind() == TemplateArgument::Pack ? Listed.getPackAsArray()
                                                    : ArrayRef(Listed))
      if (Argument.getKind() == TemplateArgument::Type)
        Types.push_back(Argument.getAsType());
  return Types;
}

QualType memberTypeOf(QualType Class, StringRef Name) {
  const CXXRecordDecl *Record = Class->getAsCXXRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return {};
  for (const NamedDecl *Found :
       Record->lookup(&Record->getASTContext().Idents.get(Name)))
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found))
      return Alias->getUnderlyingType();
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (const QualType Found = memberTypeOf(Base.getType(), Name);
        !Found.isNull())
      return Found;
  return {};
}

std::optional<int64_t> constantOf(const Expr &E, const LibraryCall &In) {
  const std::optional<llvm::APSInt> Value =
      E.isValueDependent()
          ? std::nullopt
          : E.getIntegerConstantExpr(In.Callee.getASTContext());
  return Value ? Value->tryExtValue() : std::nullopt;
}

ExprList argumentsBut(const LibraryCall &Call, ArrayRef<const Expr *> Taken) {
  return filter_to_vector<4>(
      Call.Arguments, [&](const Expr *E) { return !is_contained(Taken, E); });
}

std::optional<Meaning> shuffleUp(const LibraryCall &Call, unsigned Position) {
  if (Call.Arguments.size() < Position + 2 ||
      !Call.Whole.getType()->isArithmeticType())
    return std::nullopt;
  Primitive Shuffle = Primitive::of(
      Op::ShuffleUp, {Call.Arguments[Position], Call.Arguments[Position + 1]});
  Shuffle.Arguments = argumentsBut(Call, Shuffle.Operands);
  return Shuffle;
}

FunctionList callOperatorsOf(QualType Functor) {
  FunctionList Operators;
  const CXXRecordDecl *Class = Functor->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class)
    return Operators;
  const DeclarationName Name =
      Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  auto AddIfUsed = [&](const FunctionDecl *F) {
    if (F && F->isUsed())
      Operators.push_back(F);
  };
  for (const NamedDecl *Found : Class->lookup(Name)) {
    Found = Found->getUnderlyingDecl();
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Found))
      for_each(Template->specializations(), AddIfUsed);
    else if (const auto *F = dyn_cast<FunctionDecl>(Found);
             F && (F->isUsed() || !F->isTemplateInstantiation()))
      Operators.push_back(F);
  }
  if (Operators.empty())
    for (const CXXBaseSpecifier &Base : Class->bases())
      Operators.append(callOperatorsOf(Base.getType()));
  return Operators;
}

bool isUsersFunctor(QualType Type) {
  const FunctionList Bodies = callOperatorsOf(Type.getNonReferenceType());
  return !Bodies.empty() && !isLibraryDecl(*Bodies.front());
}

std::optional<Dispatch> launchOfFunctors(ArrayRef<const Expr *> Arguments) {
  Dispatch Run;
  for (const Expr *Each : Arguments) {
    if (!isUsersFunctor(Each->getType())) {
      Run.Others.push_back(Each);
      continue;
    }
    Dispatch &Next = Run.Callee ? Run.Further.emplace_back() : Run;
    Next.Callee = Each;
    Next.Bodies = callOperatorsOf(Each->getType());
  }
  if (!Run.Further.empty() || Run.Bodies.size() > 1)
    Run.Kind = BlockKind::Wrapped;
  return Run.Callee ? std::optional(std::move(Run)) : std::nullopt;
}

bool isLabel(QualType Type) {
  return classNameOf(Type) == "basic_string" ||
         ((Type->isPointerType() || Type->isArrayType()) &&
          Type->getPointeeOrArrayElementType()->isCharType());
}

StringRef literalOf(const Expr *Label) {
  const auto *Literal = dyn_cast_if_present<StringLiteral>(
      Label ? Label->IgnoreUnlessSpelledInSource() : nullptr);
  return Literal && Literal->isOrdinary() ? Literal->getString() : "";
}

Primitive elementOf(const LibraryCall &Call, Indexing Order) {
  const uint64_t Bytes = Call.Callee.getASTContext()
                             .getTypeSizeInChars(Call.Whole.getType())
                             .getQuantity();
  const ElementShape Shape{
      static_cast<uint16_t>(llvm::isUInt<16>(Bytes) ? Bytes : 0)};
  Primitive Access =
      Primitive::of(Op::Element, {Call.Object}, std::bit_cast<uint64_t>(Shape))
          .with(Order);
  Access.Operands.append(Call.Arguments);
  return Access;
}

IndexRange rangeFrom(ArrayRef<const Expr *> Arguments) {
  const ExprList Bounds = filter_to_vector<4>(Arguments, [](auto *E) {
    return E->getType()->isIntegralOrUnscopedEnumerationType();
  });
  if (Bounds.size() == 1)
    return {nullptr, Bounds[0]};
  if (Bounds.size() == 2)
    return {Bounds[0], Bounds[1]};
  return {};
}

Math mathNamed(StringRef Name) {
  constexpr std::pair<Math, StringRef> Table[] = {
      {Math::Abs, "abs fabs"},
      {Math::Exact,
       "min max fmin fmax floor ceil trunc round rint nearbyint copysign"},
      {Math::Sqrt, "sqrt"},
      {Math::Pow, "pow"},
      {Math::Exp, "exp exp10"},
      {Math::Log, "log log2 log10"},
      {Math::Circular, "sin cos tan"},
      {Math::Other,
       "rsqrt cbrt exp2 expm1 log1p asin acos atan atan2 sinh cosh tanh asinh "
       "acosh atanh erf erfc hypot fmod lgamma tgamma"}};
  for (const auto &[Kind, Names] : Table)
    for (const StringRef Each : split(Names, ' '))
      if (StringRef Rest = Name;
          Rest.consume_front(Each) && (Rest.empty() || Rest == "f"))
        return Kind;
  return Math::None;
}

/// What the atomic does to the element, where its scope is the usual one.
static Operator operatorOf(const LibraryCall &Call) {
  std::string Name = Call.Name.lower();
  // alpaka's atomicOp takes the operation as its first template argument.
  if (const TemplateArgumentList *Arguments =
          Call.Callee.getTemplateSpecializationArgs();
      Name == "atomicop" && Arguments &&
      Arguments->get(0).getKind() == TemplateArgument::Type)
    Name = classNameOf(Arguments->get(0).getAsType()).lower();
  StringRef Rest = Name;
  Rest.consume_front("atomic");
  Rest.consume_front("_");
  Rest.consume_front("fetch_");
  Rest.consume_back("_fetch");
  Rest.consume_back("noret");
  return llvm::StringSwitch<Operator>(Rest)
      .Case("add", Operator::Add)
      .Case("sub", Operator::Subtract)
      .Case("min", Operator::Min)
      .Case("max", Operator::Max)
      .Case("and", Operator::BitAnd)
      .Case("or", Operator::BitOr)
      .Case("xor", Operator::BitXor)
      .Default(Operator::None);
}

std::optional<Meaning> atomicOn(const LibraryCall &Call, unsigned Address) {
  if (Address >= Call.Arguments.size() ||
      !Call.Arguments[Address]->getType()->isPointerType())
    return std::nullopt;
  Primitive Atomic = Primitive::of(Op::Atomic, {Call.Arguments[Address]})
                         .with(operatorOf(Call));
  Atomic.Arguments.assign(ArrayRef(Call.Arguments).drop_front(Address + 1));
  return Atomic;
}

const CXXRecordDecl *definedClassOf(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

} // namespace kerf
