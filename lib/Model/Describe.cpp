#include "lib/Model/Describe.h"
#include "lib/Dialect/Dialect.h"
#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace kerf {

template <typename Flags, typename Flag>
static void setIf(Flags &All, Flag One, bool Condition) {
  if (Condition)
    All |= One;
}

static std::string qualifierOf(const Decl &D) {
  std::string Qualifier;
  for (const DeclContext *In = D.getDeclContext(); In; In = In->getParent()) {
    if (In->isFunctionOrMethod())
      break;
    if (const auto *Named = dyn_cast<NamedDecl>(In);
        Named && Named->getIdentifier())
      Qualifier.insert(0, (Named->getName() + "::").str());
  }
  return Qualifier;
}

uint64_t bytesOf(QualType Type, const ASTContext &Context) {
  if (Type->isDependentType() || Type->isIncompleteType() ||
      Type->isUndeducedType() || Type->isFunctionType() ||
      Type->isPlaceholderType() || !Type->isConstantSizeType())
    return 0;
  const RecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Class && Class->isInvalidDecl()
             ? 0
             : Context.getTypeSizeInChars(Type).getQuantity();
}

/// Whether a comma joins \p D to another declarator, before or after it.
static bool sharesDeclaration(const DeclaratorDecl &D, SourceMap &Places) {
  if (isa<ParmVarDecl>(D))
    return false;
  const SourceLocation End =
      Places.Sources.getExpansionRange(D.getEndLoc()).getEnd();
  const std::optional<Token> Next =
      Lexer::findNextToken(End, Places.Sources, Places.Language);
  const std::optional<Token> Previous = Lexer::findPreviousToken(
      D.getLocation(), Places.Sources, Places.Language, false);
  return !Next || Next->isNot(tok::semi) ||
         (Previous && Previous->is(tok::comma));
}

static void describeText(const DeclaratorDecl &D, Variable &Out,
                         SourceMap &Places) {
  Out.NameText = Places.covering(D.getLocation());
  Out.Text = Places.covering(D.getSourceRange());
  const TypeSourceInfo *Written = D.getTypeSourceInfo();
  if (!Out.NameText || !Written || !isNumber(Out.Repr) ||
      !D.getLocation().isFileID())
    return;
  TypeLoc Type = Written->getTypeLoc();
  Out.DeclaratorEnd =
      std::max(Out.NameText.End, Places.covering(Type.getEndLoc()).End);
  while (Type.getAs<ArrayTypeLoc>() || Type.getAs<QualifiedTypeLoc>() ||
         Type.getAs<ReferenceTypeLoc>())
    Type = Type.getNextTypeLoc();
  Out.TypeText = Places.exact(Type.getSourceRange());
  setIf(Out.Flags, Variable::StandsAlone,
        Out.Text && Out.TypeText && !sharesDeclaration(D, Places));
}

static Variable describeDeclarator(const DeclaratorDecl &D, Symbols &Names,
                                   SourceMap &Places) {
  const ASTContext &Context = D.getASTContext();
  const QualType Type = D.getType();
  const QualType Number =
      Context.getBaseElementType(Type.getNonReferenceType());
  Variable Out;
  Out.Name = D.getIdentifier() ? D.getName() : "";
  Out.Type = Names.of(Type);
  Out.Repr = reprOf(Number, Context);
  if (isNumber(Out.Repr))
    Out.TypeName = Number.getCanonicalType().getUnqualifiedType().getAsString(
        Context.getPrintingPolicy());
  describeText(D, Out, Places);
  Out.Repr = reprOf(Type, Context);
  Out.Bytes = bytesOf(Type, Context);
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    Out.Length = Context.getConstantArrayElementCount(Array);
  else if (Type->isArrayType())
    Out.Length = Variable::UnknownLength;
  setIf(Out.Flags, Variable::Const, Type.isConstant(Context));
  setIf(Out.Flags, Variable::Reference, Type->isReferenceType());
  setIf(Out.Flags, Variable::Handle, isBufferHandle(Number));
  setIf(Out.Flags, Variable::Restrict, Type.isRestrictQualified());
  setIf(Out.Flags, Variable::Unstable, Number.isVolatileQualified());
  setIf(Out.Flags, Variable::Enumeration, Number->isEnumeralType());
  setIf(Out.Flags, Variable::Deduced, Type->getContainedDeducedType());
  return Out;
}

static bool comesFromPack(const ParmVarDecl &Parameter) {
  const auto *F = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  const FunctionDecl *Pattern =
      F ? F->getTemplateInstantiationPattern() : nullptr;
  return Pattern && any_of(Pattern->parameters(), [&](const auto *P) {
           return P->isParameterPack() &&
                  P->getLocation() == Parameter.getLocation();
         });
}

bool usesRunTimeBuiltin(const Stmt &S, unsigned Depth) {
  constexpr unsigned DeepestChain = 16;
  if (const auto *Use = dyn_cast<DeclRefExpr>(&S)) {
    const auto *V = dyn_cast<VarDecl>(Use->getDecl());
    return meaningOf(*Use) || (V && V->hasLocalStorage() && !V->isConstexpr() &&
                               V->hasInit() && Depth < DeepestChain &&
                               usesRunTimeBuiltin(*V->getInit(), Depth + 1));
  }
  return any_of(S.children(), [&](const Stmt *Child) {
    return Child && usesRunTimeBuiltin(*Child, Depth);
  });
}

/// A function may ask whether it runs at compile time.
static bool isSameAtRunTime(const VarDecl &V) {
  const ASTContext &Context = V.getASTContext();
  Expr::EvalResult Early, Late;
  return V.hasGlobalStorage() || V.getType()->isIntegerType() ||
         (V.getInit()->EvaluateAsRValue(Early, Context, true) &&
          V.getInit()->EvaluateAsRValue(Late, Context, false) &&
          Early.Val.getAsString(Context, V.getType()) ==
              Late.Val.getAsString(Context, V.getType()));
}

static bool couldBeConstexpr(const VarDecl &V, const Variable &Described) {
  const ASTContext &Context = V.getASTContext();
  const Expr *Init = V.getInit();
  return Described.has(Variable::Const) && !V.isConstexpr() &&
         isNumber(Described.Repr) && Described.Kind != Storage::Parameter &&
         Described.Space == Memory::Ordinary &&
         !Described.has(Variable::Unstable) &&
         V.getStorageClass() != SC_Extern &&
         Context.getLangOpts().CPlusPlus11 && Init &&
         !Init->isValueDependent() && !Init->containsErrors() &&
         V.evaluateValue() && Init->isCXX11ConstantExpr(Context) &&
         !usesRunTimeBuiltin(*Init) && isSameAtRunTime(V);
}

Variable describeVariable(const VarDecl &V, Symbols &Names, SourceMap &Places) {
  Variable Out = describeDeclarator(V, Names, Places);
  const auto *Parameter = dyn_cast<ParmVarDecl>(&V);
  Out.Symbol = Names.of(V);
  Out.Kind = Parameter             ? Storage::Parameter
             : V.hasLocalStorage() ? Storage::Local
                                   : Storage::Static;
  Out.Space = memoryOf(V);
  if (const auto *Owner =
          dyn_cast_if_present<FunctionDecl>(V.getParentFunctionOrMethod()))
    Out.Owner = Names.of(*Owner);
  if (Out.Kind == Storage::Static) {
    Out.LinkName = Names.linkName(V);
    Out.Qualifier = qualifierOf(V);
    setIf(Out.Flags, Variable::External, V.isExternallyVisible() && !Out.Owner);
    setIf(Out.Flags, Variable::Undefined, Out.Symbol == Out.LinkName);
    setIf(Out.Flags, Variable::Redeclared,
          V.getPreviousDecl() || V.getMostRecentDecl() != &V);
  }
  setIf(Out.Flags, Variable::Constexpr, V.isConstexpr());
  setIf(Out.Flags, Variable::CouldBeConstexpr, couldBeConstexpr(V, Out));
  setIf(Out.Flags, Variable::InConstantMemory, isInConstantMemory(V));
  setIf(Out.Flags, Variable::Pack, Parameter && comesFromPack(*Parameter));
  setIf(Out.Flags, Variable::Nested,
        V.isStaticDataMember() || V.isInitCapture());
  return Out;
}

static Variable describeBase(QualType Derived, const CXXBaseSpecifier &Base,
                             Symbols &Names) {
  const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
  Variable Out{.Symbol = Names.baseOf(Derived, Base.getType()),
               .Type = Names.of(Base.getType()),
               .Repr = isBufferHandle(Base.getType()) ? Scalar::Pointer
                                                      : Scalar::Record,
               .Flags = Variable::Base};
  setIf(Out.Flags, Variable::ExposesOwner,
        !Class || Class->isPolymorphic() ||
            isa<ClassTemplateSpecializationDecl>(Class));
  // One virtual base is reached by several paths, each a field of its own.
  setIf(Out.Flags, Variable::Unstable, Base.isVirtual());
  return Out;
}

Record describeRecord(const RecordDecl &Class, Symbols &Names,
                      SourceMap &Places) {
  const ASTContext &Context = Class.getASTContext();
  const QualType Type = Context.getCanonicalTagType(&Class);
  const auto *Cxx = dyn_cast<CXXRecordDecl>(&Class);
  Record Out{.Type = Names.of(Type), .Bytes = bytesOf(Type, Context)};
  const ASTRecordLayout *Layout =
      Out.Bytes ? &Context.getASTRecordLayout(&Class) : nullptr;
  Out.Alignment = Layout ? Layout->getAlignment().getQuantity() : 0;
  const NamedDecl *Named = Class.getTypedefNameForAnonDecl();
  if (const StringRef Name = nameOf(Named ? Named : &Class); !Name.empty())
    Out.Name = qualifierOf(Class) + Name.str();
  Out.NameText = Places.covering((Named ? Named : &Class)->getLocation());
  Out.IsPlain = Cxx && Cxx->isTriviallyCopyable() && Cxx->getNumBases() == 0 &&
                !Cxx->getTemplateInstantiationPattern() &&
                !isLibraryDecl(Class) && !Out.Name.empty() &&
                none_of(Class.fields(), std::mem_fn(&FieldDecl::isBitField));
  if (Cxx && Cxx->isLambda())
    return Out; // Its body names what it captures.
  if (Cxx)
    for (const CXXBaseSpecifier &Base : Cxx->bases())
      Out.Fields.push_back(describeBase(Type, Base, Names));
  for (const FieldDecl *Field : Class.fields()) {
    Variable &Described =
        Out.Fields.emplace_back(describeDeclarator(*Field, Names, Places));
    Described.Symbol = Names.of(*Field);
    Described.Qualifier = qualifierOf(*Field);
    if (Layout)
      Described.Offset = Layout->getFieldOffset(Field->getFieldIndex()) /
                         Context.getCharWidth();
    setIf(Described.Flags, Variable::Unstable,
          Field->isMutable() || Field->isBitField());
    setIf(Described.Flags, Variable::BitField, Field->isBitField());
    setIf(Described.Flags, Variable::Nested,
          !Cxx || !Cxx->getIdentifier() || Cxx->isLocalClass());
    setIf(Described.Flags, Variable::Public,
          Field->getAccess() == AS_public &&
              !isa<ClassTemplateSpecializationDecl>(Class));
  }
  const CXXDestructorDecl *Destructor = Cxx ? Cxx->getDestructor() : nullptr;
  for (Variable &Field : Out.Fields) {
    Field.Kind = Storage::Field;
    Field.Owner = Out.Type;
    setIf(Field.Flags, Variable::InLibrary, isLibraryDecl(Class));
    setIf(Field.Flags, Variable::SeenByDestructor,
          Destructor && Destructor->isUserProvided());
  }
  return Out;
}

static bool hasShorterOverload(const FunctionDecl &F) {
  const DeclContext *Scope = F.getDeclContext()->getRedeclContext();
  return any_of(Scope->lookup(F.getDeclName()), [&](const NamedDecl *D) {
    const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
    if (!Other || declaresSameEntity(Other, &F) || Other->isImplicit() ||
        Other->getLocation() == F.getLocation())
      return false;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Other);
    if (Constructor && Constructor->isCopyOrMoveConstructor())
      return false;
    return Other->getMinRequiredArguments() < F.getNumParams();
  });
}

static bool canBeTemplate(const FunctionDecl &Written) {
  if (isa<CXXMethodDecl>(Written) || Written.isExternC() ||
      Written.getFriendObjectKind() || Written.isLocalExternDecl() ||
      Written.isFunctionTemplateSpecialization())
    return false;
  const FunctionTemplateDecl *Template = Written.getDescribedFunctionTemplate();
  return !Template ||
         all_of(Template->specializations(), [](const FunctionDecl *F) {
           return F->getTemplateSpecializationKind() ==
                      TSK_ImplicitInstantiation ||
                  F->getTemplateSpecializationKind() == TSK_Undeclared;
         });
}

std::vector<Declaration>
describeDeclarations(const FunctionDecl &F, Symbols &Names, SourceMap &Places) {
  const FunctionDecl *Pattern =
      F.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const FunctionDecl &Source = Pattern ? *Pattern : F;
  const bool IsOverloaded = hasShorterOverload(Source);
  std::vector<Declaration> All;
  for (const FunctionDecl *Written : Source.redecls()) {
    if (Written->isImplicit())
      continue;
    Declaration &Out = All.emplace_back();
    Out.Declares = Names.of(F);
    Out.Name = F.getNameAsString();
    Out.NameText = Places.covering(Written->getLocation());
    Out.Head =
        Places.covering({Written->getInnerLocStart(), Written->getLocation()});
    setIf(Out.Flags, Declaration::HasShorterOverload, IsOverloaded);
    setIf(Out.Flags, Declaration::CanBeTemplate,
          Written->getLocation().isFileID() && canBeTemplate(*Written));
    if (const auto *Template = Written->getDescribedFunctionTemplate())
      Out.FirstTemplateParameter = Places.covering(
          Template->getTemplateParameters()->getParam(0)->getBeginLoc());
    for (const ParmVarDecl *Parameter : Written->parameters())
      Out.Parameters.push_back(Places.exact(Parameter->getSourceRange()));
    for (const auto *Attribute : Written->specific_attrs<NoInlineAttr>())
      if (!Attribute->isInherited() && !Attribute->isImplicit())
        Out.NoInline.push_back(describeAttribute(*Attribute, Places));
  }
  return All;
}

std::string displayNameOf(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Method)
    return F.getNameAsString();
  if (isLambdaCallOperator(Method)) {
    const auto *Outer =
        dyn_cast_if_present<FunctionDecl>(F.getParentFunctionOrMethod());
    return Outer ? displayNameOf(*Outer) : "lambda";
  }
  std::string Class = Method->getParent()->getNameAsString();
  if (F.getOverloadedOperator() == OO_Call || isa<CXXConstructorDecl>(F))
    return Class;
  return Class + "::" + F.getNameAsString();
}

static bool isCalledImplicitly(const CXXMethodDecl &Method) {
  return isa<CXXDestructorDecl>(Method) ||
         any_of(Method.overridden_methods(), [](const auto *Overridden) {
           return isLibraryDecl(*Overridden) || isCalledImplicitly(*Overridden);
         });
}

static void collectOverridden(const CXXMethodDecl &Method, Symbols &Names,
                              std::vector<Id> &Out) {
  for (const CXXMethodDecl *Overridden : Method.overridden_methods()) {
    Out.push_back(Names.linkName(*Overridden));
    collectOverridden(*Overridden, Names, Out);
  }
}

Function describeFunction(const FunctionDecl &F, Symbols &Names,
                          SourceMap &Places) {
  Function Out{.Symbol = Names.of(F),
               .LinkName = Names.linkName(F),
               .Name = displayNameOf(F),
               .NameText = Places.covering(F.getLocation())};
  const auto *Class = dyn_cast<CXXRecordDecl>(F.getDeclContext());
  Out.Qualifier = qualifierOf(Class ? static_cast<const Decl &>(*Class) : F);
  const FunctionDecl &Latest = *F.getMostRecentDecl();
  setIf(Out.Flags, Function::Kernel, isKernel(F));
  setIf(Out.Flags, Function::ForDevice, isForDevice(Latest));
  setIf(Out.Flags, Function::OnlyForDevice, !isForHost(Latest));
  setIf(Out.Flags, Function::Deallocator,
        Class && F.getDeclName().isAnyOperatorDelete());
  setIf(Out.Flags, Function::NoInline, Latest.hasAttr<NoInlineAttr>());
  setIf(Out.Flags, Function::Cold,
        Latest.hasAttr<ColdAttr>() || Latest.isNoReturn());
  setIf(Out.Flags, Function::External, F.isExternallyVisible());
  setIf(Out.Flags, Function::Main, F.isMain());
  setIf(Out.Flags, Function::Constructor, isa<CXXConstructorDecl>(F));
  setIf(Out.Flags, Function::Lambda, isLambdaCallOperator(&F));
  setIf(Out.Flags, Function::Instantiated, F.isTemplateInstantiation());
  setIf(Out.Flags, Function::Inline,
        F.isInlined() || F.isTemplateInstantiation());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F)) {
    setIf(Out.Flags, Function::Method,
          Method->isImplicitObjectMemberFunction());
    setIf(Out.Flags, Function::Virtual, Method->isVirtual());
    setIf(Out.Flags, Function::CalledImplicitly, isCalledImplicitly(*Method));
    collectOverridden(*Method, Names, Out.Overrides);
    if (Out.has(Function::Lambda))
      Out.Closure = Names.linkName(*Method->getParent());
  }
  return Out;
}

} // namespace kerf
