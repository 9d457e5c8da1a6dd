#include "lib/Model/Collector.h"
#include "lib/Build/Files.h"
#include "lib/Dialect/Dialect.h"
#include "lib/Dialect/Forwarding.h"
#include "lib/Dialect/Namespaces.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Model/Describe.h"
#include "lib/Model/Hash.h"
#include "lib/Model/Lowering.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf {

static uint8_t targetOf(const CompileJob &Job, Side Which) {
  if (!Job.hasTwoSides())
    return Cpu;
  return Which == Side::Device ? CudaDevice : CudaHost;
}

Collector::Collector(const CompileJob &Job, StringRef Root,
                     const ParsedSide &Parsed, Summary &Out)
    : Context(Parsed.Context), Places(Parsed.Context, Root, Out.Files),
      Names(Places,
            hashOf(withoutRoot(Job.File + " " + Job.Directory + " " +
                                   join(Job.Command, " "),
                               Root)),
            Parsed.Damaged),
      Out(Out), Targets(targetOf(Job, Parsed.Which)) {}

void Collector::collect() {
  visit(*Context.getTranslationUnitDecl());
  while (!Pending.empty() || !PendingInLibrary.empty()) {
    for (const Decl *D : std::exchange(Pending, {}))
      lower(*D);
    for (const FunctionDecl *F : std::exchange(PendingInLibrary, {})) {
      searchLibraryCode(*F->getBody());
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
        for (const CXXCtorInitializer *Initializer : Constructor->inits())
          searchLibraryCode(*Initializer->getInit());
    }
  }
  nameKernels();
}

void Collector::addLabel(const Expr &Functor, const Expr *Label) {
  const StringRef Text = literalOf(Label);
  // A wrapper's own launch has the label that its caller gives.
  if (const CXXRecordDecl *Class =
          withoutVersions(Functor.getType())->getAsCXXRecordDecl();
      Class && !Text.empty())
    if (StringRef &Known = Labels.try_emplace(Class, Text).first->second;
        Known != Text)
      Known = {};
}

void Collector::nameKernels() {
  for (const auto &[Index, Kernel] : Unnamed) {
    const FunctionDecl *Work = workOf(*Kernel);
    const auto *Written = dyn_cast<CXXMethodDecl>(Work ? Work : Kernel);
    if (!Written)
      continue;
    Function &Named = Out.Functions[Index];
    Named.Work = Work ? Names.of(*Work) : 0;
    Named.Label = Labels.lookup(Written->getParent());
    if (!Named.Label.empty())
      Named.Title = "kernel '" + Named.Label + "'";
    else if (Work)
      Named.Title =
          (isLambdaCallOperator(Work) ? "the kernel in '" : "kernel '") +
          displayNameOf(*Work) + "'";
  }
}

static bool isInDialect(const Decl &D) {
  return isLibraryNamespace(outermostNamespace(D));
}

/// A variable that a library declares may be the project's, and the initialiser
/// of one may call the project's code.
void Collector::visitLibrary(const Decl &D) {
  if (const auto *V = dyn_cast<VarDecl>(&D); V && !V->isTemplated()) {
    if (!V->hasDefinition() || !isLibraryDecl(*V->getDefinition()))
      addNamedByLibrary(*V);
    else if (V->hasInit() && !V->isConstexpr())
      searchLibraryCode(*V->getInit());
  }
  const auto *Namespace = dyn_cast<NamespaceDecl>(&D);
  if (isa<LinkageSpecDecl>(D) ||
      (Namespace && !isLibraryNamespace(Namespace->getName())))
    for (const Decl *Member : cast<DeclContext>(D).decls())
      visitLibrary(*Member);
}

void Collector::addNamedByLibrary(const NamedDecl &D) {
  if (NamedByLibrary.insert(D.getCanonicalDecl()).second)
    Out.Callbacks.push_back({Names.linkName(D)});
}

void Collector::visit(const Decl &D) {
  if (!isa<TranslationUnitDecl>(D) && (D.isImplicit() || isLibraryDecl(D)))
    return visitLibrary(D);
  auto VisitInstances = [&](const auto *Template) {
    if (Template->isCanonicalDecl())
      for (const Decl *Instance : Template->specializations())
        visit(*Instance);
  };
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    if (!F->isTemplated() && (!F->isTemplateInstantiation() || F->hasBody()))
      use(*F);
  } else if (const auto *V = dyn_cast<VarDecl>(&D)) {
    if (!V->isTemplated() && !V->isConstexpr())
      use(*V);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    VisitInstances(Template);
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&D)) {
    VisitInstances(Template);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (isa_and_present<FunctionDecl>(Friend->getFriendDecl()))
      visit(*Friend->getFriendDecl());
  } else if (const auto *Scope = dyn_cast<DeclContext>(&D)) {
    if (!Scope->isDependentContext())
      for (const Decl *Member : Scope->decls())
        visit(*Member);
  }
}

Id Collector::use(const FunctionDecl &F) {
  if (Seen.insert(F.getCanonicalDecl()).second) {
    append_range(Out.Declarations, describeDeclarations(F, Names, Places));
    if (const FunctionDecl *Definition = nullptr; F.hasBody(Definition))
      Pending.push_back(Definition);
    // A library may call what it declares, and the loader what is so marked.
    if (any_of(F.redecls(),
               [&](const FunctionDecl *Each) {
                 return Places.Sources.isInSystemHeader(
                     Places.Sources.getExpansionLoc(Each->getLocation()));
               }) ||
        F.hasAttr<ConstructorAttr>() || F.hasAttr<DestructorAttr>())
      addNamedByLibrary(F);
  }
  return Names.of(F);
}

Id Collector::use(const VarDecl &V) {
  const Id Symbol = Names.of(V);
  if (V.hasLocalStorage() || !Seen.insert(V.getCanonicalDecl()).second)
    return Symbol;
  if (isLibraryDecl(V))
    return Symbol;
  const VarDecl *Definition = definitionOf(V);
  use(V.getType());
  Variable &Described = Out.Statics.emplace_back(
      describeVariable(Definition ? *Definition : V, Names, Places));
  if (Names.isDamaged(V))
    Described.Flags |= Variable::Unstable;
  if (Definition && !V.isStaticLocal())
    Pending.push_back(Definition);
  return Symbol;
}

static bool isPlainStruct(const CXXRecordDecl &Class) {
  auto IsPublicNumber = [](const FieldDecl *Field) {
    return Field->getAccess() == AS_public &&
           Field->getType()->isArithmeticType();
  };
  return Class.isTriviallyCopyable() &&
         (Class.isAggregate() ||
          (Class.getNumBases() == 0 && all_of(Class.fields(), IsPublicNumber)));
}

TypeId Collector::use(QualType Type) {
  const RecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class || !Seen.insert(Class).second || Class->isUnion() ||
      Class->isInvalidDecl())
    return Names.of(Type);
  // Of a library's classes, only the plain structs can be followed.
  const auto *Cxx = dyn_cast<CXXRecordDecl>(Class);
  if (Cxx && isLibraryDecl(*Cxx) && !Cxx->isEmpty() && !isPlainStruct(*Cxx))
    return Names.of(Type);
  Out.Records.push_back(describeRecord(*Class, Names, Places));
  for (const FieldDecl *Field : Class->fields())
    use(Field->getType());
  if (!Cxx)
    return Names.of(Type);
  for (const CXXBaseSpecifier &Base : Cxx->bases())
    use(Base.getType());
  // A local class is reached by no other way, and its methods may be virtual.
  if (Cxx->isLocalClass() && !Cxx->isLambda())
    visit(*Cxx);
  return Names.of(Type);
}

void Collector::addMeasured(QualType Type) {
  const RecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Class || !Class->getDefinition() || !Measured.insert(Class).second)
    return;
  Out.MeasuredRecords.push_back(Names.of(Type));
  for (const FieldDecl *Field : Class->getDefinition()->fields())
    addMeasured(Field->getType());
  if (const auto *Cxx = dyn_cast<CXXRecordDecl>(Class->getDefinition()))
    for (const CXXBaseSpecifier &Base : Cxx->bases())
      addMeasured(Base.getType());
}

void Collector::addPinned(QualType Pointer) {
  const QualType Pointee = Pointer->getPointeeType();
  const RecordDecl *Class =
      Pointee.isNull() ? nullptr : Pointee->getAsRecordDecl();
  if (Class && Pinned.insert(Class).second)
    Out.PinnedRecords.push_back(Names.of(Pointee));
}

void Collector::addCallback(const FunctionDecl &F, bool AsKernel) {
  use(F);
  Out.Callbacks.push_back({Names.linkName(F), AsKernel});
}

void Collector::useLibrary(const FunctionDecl &F) {
  // Of a dialect's code, only a template can name what the user declares.
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const bool IsInstance =
      F.isTemplateInstantiation() ||
      (Method && Method->getParent()->getTemplateInstantiationPattern()) ||
      isLambdaCallOperator(&F);
  // Another of the project's files may define it.
  if (!isInDialect(F) && !F.hasBody() && !F.getBuiltinID())
    addNamedByLibrary(F);
  if ((IsInstance || !isInDialect(F)) && F.hasBody(Definition) &&
      Definition->getBody() &&
      Seen.insert(Definition->getCanonicalDecl()).second)
    PendingInLibrary.push_back(Definition);
}

void Collector::searchLibraryCode(const Stmt &S) {
  const Decl *Named = nullptr;
  if (const auto *Use = dyn_cast<DeclRefExpr>(&S))
    Named = Use->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&S))
    Named = Member->getMemberDecl();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&S))
    Named = Construct->getConstructor();

  if (const auto *F = dyn_cast_if_present<FunctionDecl>(Named)) {
    if (isLibraryDecl(*F))
      useLibrary(*F);
    else
      addCallback(*F, /*AsKernel=*/false);
  }
  if (const auto *V = dyn_cast_if_present<VarDecl>(Named);
      V && V->hasGlobalStorage() && !V->getType().isConstant(Context) &&
      !isLibraryDecl(*V))
    addNamedByLibrary(*V);
  // Another library's wrapper may launch the user's functor.
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    if (const std::optional<Meaning> Meant = meaningOf(*Call))
      if (const auto *Launch = std::get_if<Dispatch>(&*Meant))
        for (const FunctionDecl *Body : Launch->Bodies)
          if (Launch->How == Dispatch::Mode::Launch && !isLibraryDecl(*Body))
            addCallback(*Body, /*AsKernel=*/true);
  for (const Stmt *Child : S.children())
    if (Child)
      searchLibraryCode(*Child);
}

void Collector::lower(const Decl &D) {
  Function Lowered = isa<VarDecl>(D)
                         ? lowerInitializer(cast<VarDecl>(D), *this)
                         : lowerFunction(cast<FunctionDecl>(D), *this);
  Lowered.Targets = Targets;
  if (Names.isDamaged(D))
    Lowered.Flags |= Function::Damaged;
  if (Lowered.has(Function::Kernel) || Lowered.has(Function::Lambda))
    Unnamed.emplace_back(Out.Functions.size(), cast<FunctionDecl>(&D));
  Out.Functions.push_back(std::move(Lowered));
}

} // namespace kerf
