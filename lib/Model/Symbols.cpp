#include "lib/Model/Symbols.h"
#include "lib/Dialect/Dialect.h"
#include "lib/Model/Hash.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf {

Symbols::Symbols(SourceMap &Places, uint64_t JobHash,
                 ArrayRef<const Decl *> WithErrors)
    : Places(Places), JobHash(JobHash) {
  for (const Decl *D : WithErrors) {
    const auto *Template = dyn_cast<TemplateDecl>(D);
    const Decl *Inner = Template ? Template->getTemplatedDecl() : nullptr;
    Damaged.insert((Inner ? Inner : D)->getCanonicalDecl());
  }
}

bool Symbols::isDamaged(const Decl &D) const {
  if (D.isInvalidDecl() || Damaged.contains(D.getCanonicalDecl()))
    return true;
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F || Damaged.empty())
    return false;
  if (const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      Pattern && Damaged.contains(Pattern->getCanonicalDecl()))
    return true;
  const DeclContext *Outer = F->getParentFunctionOrMethod();
  return Outer && isDamaged(*cast<Decl>(Outer));
}

uint64_t Symbols::hashOfContext(const DeclContext &Context) {
  if (Context.isTranslationUnit())
    return 0;
  if (const auto *Named = dyn_cast<NamedDecl>(&Context))
    return linkName(*Named);
  return hashOfContext(*Context.getParent());
}

uint64_t Symbols::hashOfType(QualType Type) {
  Type = Type.getCanonicalType();
  const uint64_t Kind = hashOf(Type->getTypeClass(), Type.getCVRQualifiers());
  if (const TagDecl *Tag = Type->getAsTagDecl())
    return hashOf(Kind, linkName(*Tag));
  if (const auto *Builtin = dyn_cast<BuiltinType>(Type))
    return hashOf(Kind, Builtin->getKind());
  if (const QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
    return hashOf(Kind, hashOfType(Pointee));
  if (const auto *Array = dyn_cast<ConstantArrayType>(Type))
    return hashOf(Kind, Array->getLimitedSize(),
                  hashOfType(Array->getElementType()));
  if (const auto *Prototype = dyn_cast<FunctionProtoType>(Type)) {
    uint64_t Hash = hashOfType(Prototype->getReturnType());
    for (const QualType Parameter : Prototype->param_types())
      Hash = hashOf(Hash, hashOfType(Parameter));
    return Hash;
  }
  return hashOf(Type.getAsString());
}

uint64_t Symbols::hashOfArgument(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return hashOfType(Argument.getAsType());
  case TemplateArgument::Integral:
    return Argument.getAsIntegral().extOrTrunc(64).getZExtValue();
  case TemplateArgument::Pack:
    return hashOfArguments(Argument.getPackAsArray());
  case TemplateArgument::Declaration:
    return linkName(*Argument.getAsDecl());
  default:
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Argument.print(PrintingPolicy(Places.Language), Out, /*IncludeType=*/true);
    return hashOf(Text);
  }
}

uint64_t Symbols::hashOfArguments(ArrayRef<TemplateArgument> Arguments) {
  uint64_t Hash = Arguments.size();
  for (const TemplateArgument &Argument : Arguments)
    Hash = hashOf(Hash, hashOfArgument(Argument));
  return Hash;
}

uint64_t Symbols::hashOfSignature(const FunctionDecl &F) {
  uint64_t Hash = 0;
  if (const auto *Prototype = F.getType()->getAs<FunctionProtoType>()) {
    Hash = hashOf(Prototype->getMethodQuals().getCVRQualifiers(),
                  Prototype->getRefQualifier());
    for (const QualType Parameter : Prototype->param_types())
      Hash = hashOf(Hash, hashOfType(Parameter.getUnqualifiedType()));
  }
  if (const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs())
    Hash = hashOf(Hash, hashOfArguments(Arguments->asArray()));
  return Hash;
}

Id Symbols::computeLinkName(const NamedDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  const auto *V = dyn_cast<VarDecl>(&D);
  const Id Name = D.getIdentifier()
                      ? hashOf(D.getName())
                      : hashOf(D.getDeclName().getNameKind(),
                               D.getDeclName().getCXXOverloadedOperator());
  if ((F && F->isExternC()) || (V && V->isExternC()))
    return Name;

  Id Hash = hashOf(hashOfContext(*D.getDeclContext()), Name);
  if (F)
    Hash = hashOf(Hash, hashOfSignature(*F));
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&D))
    Hash = hashOf(Hash, hashOfType(Conversion->getConversionType()));
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    Hash = hashOf(Hash, hashOfArguments(Class->getTemplateArgs().asArray()));
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(&D))
    Hash = hashOf(Hash, hashOfArguments(Instance->getTemplateArgs().asArray()));
  if (D.getDeclContext()->isFunctionOrMethod() ||
      (isa<TagDecl>(D) && !D.getIdentifier()))
    Hash = hashOf(Hash, Places.hashOfPlace(D.getLocation()));
  const bool IsLocal = V && V->isLocalVarDecl();
  if ((F || V) && !IsLocal && !D.isExternallyVisible())
    Hash = hashOf(Hash, JobHash);
  return Hash;
}

Id Symbols::linkName(const NamedDecl &D) {
  const auto *First = cast<NamedDecl>(D.getCanonicalDecl());
  if (const Id Known = LinkNames.lookup(First))
    return Known;
  const Id Name = computeLinkName(*First);
  return LinkNames[First] = Name;
}

Id Symbols::of(const FunctionDecl &F) {
  const FunctionDecl *Definition = F.getDefinition();
  if (!Definition)
    return linkName(F);
  if (const Id Known = Definitions.lookup(Definition))
    return Known;
  // An error in one configuration does not spoil the function in another.
  const Id Symbol =
      hashOf(linkName(F), Places.hashOfPlace(Definition->getLocation()),
             isDamaged(*Definition));
  return Definitions[Definition] = Symbol;
}

const VarDecl *definitionOf(const VarDecl &V) {
  // A static const member has its value in the class, and needs no definition.
  const VarDecl *Initialized = nullptr;
  if (V.getAnyInitializer(Initialized))
    return Initialized;
  return V.getDefinition() ? V.getDefinition() : V.getActingDefinition();
}

Id Symbols::of(const VarDecl &V) {
  if (const Id Known = Definitions.lookup(&V))
    return Known;
  const auto *Owner =
      dyn_cast_if_present<FunctionDecl>(V.getParentFunctionOrMethod());
  const VarDecl *Definition = definitionOf(V);
  Id Symbol = 0;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&V); Parameter && Owner)
    Symbol = hashOf(of(*Owner), Parameter->getFunctionScopeIndex(),
                    llvm::find(Owner->parameters(), Parameter) -
                        Owner->param_begin());
  else if (Owner && !V.hasExternalStorage())
    Symbol =
        hashOf(of(*Owner), V.getName(), Places.hashOfPlace(V.getLocation()));
  else if (Definition)
    Symbol = hashOf(linkName(V), Places.hashOfPlace(Definition->getLocation()));
  else
    Symbol = linkName(V);
  return Definitions[&V] = Symbol;
}

Id Symbols::of(const FieldDecl &F) {
  const QualType Class = F.getASTContext().getCanonicalTagType(F.getParent());
  return hashOf(of(Class), F.getName(),
                F.getIdentifier() ? 0 : F.getFieldIndex());
}

Id Symbols::thisOf(const FunctionDecl &Method) {
  return hashOf(of(Method), "this");
}

Id Symbols::baseOf(QualType Derived, QualType Base) {
  return hashOf(of(Derived), of(Base));
}

TypeId Symbols::of(QualType Type) {
  const clang::Type *Bare = Type.getCanonicalType()->getBaseElementTypeUnsafe();
  if (const TypeId Known = Types.lookup(Bare))
    return Known;
  const QualType Element(Bare, 0);
  uint64_t Hash = hashOf("pointer");
  if (!Bare->isPointerOrReferenceType() && !isBufferHandle(Element))
    Hash = hashOfType(Element);
  // Two programs may each have a class of their own by one name.
  if (const RecordDecl *Class = Bare->getAsRecordDecl();
      Class && Class->getDefinition() && !isLibraryDecl(*Class) &&
      !isa<ClassTemplateSpecializationDecl>(Class))
    Hash =
        hashOf(Hash, Places.hashOfPlace(Class->getDefinition()->getLocation()));
  return Types[Bare] = static_cast<TypeId>(Hash >> 16) | 1;
}

Scalar reprOf(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isDependentType())
    return Scalar::None;
  Type = QualType(Type->getBaseElementTypeUnsafe(), 0);
  if (Type->isPointerOrReferenceType() || Type->isNullPtrType() ||
      isBufferHandle(Type))
    return Scalar::Pointer;
  if (Type->isRecordType())
    return Scalar::Record;
  if (Type->isBooleanType())
    return Scalar::Bool;
  if (Type->isSpecificBuiltinType(BuiltinType::Float))
    return Scalar::Float;
  if (Type->isSpecificBuiltinType(BuiltinType::Double))
    return Scalar::Double;
  if (!Type->isIntegralOrEnumerationType())
    return Scalar::None;
  const bool Signed = Type->isSignedIntegerOrEnumerationType();
  switch (Context.getTypeSize(Type)) {
  case 8:
    return Signed ? Scalar::Int8 : Scalar::UInt8;
  case 16:
    return Signed ? Scalar::Int16 : Scalar::UInt16;
  case 32:
    return Signed ? Scalar::Int32 : Scalar::UInt32;
  case 64:
    return Signed ? Scalar::Int64 : Scalar::UInt64;
  default:
    return Scalar::None;
  }
}

} // namespace kerf
