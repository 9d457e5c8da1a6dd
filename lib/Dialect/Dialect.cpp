#include "lib/Dialect/Dialect.h"
#include "lib/Dialect/ByContract.h"
#include "lib/Dialect/Namespaces.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Wrappers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include <array>

using namespace clang;

namespace kerf {

static std::array<Dialect, 7> dialects() {
  return {standardDialect(), hipDialect(),  cudaDialect(), kokkosDialect(),
          alpakaDialect(),   rajaDialect(), amrexDialect()};
}

/// Asks each dialect that shares the namespace of \p D, until one answers.
template <typename Question>
static auto askDialectsOf(const Decl &D, Question Ask) {
  const StringRef Namespace = outermostNamespace(D);
  decltype(Ask(Dialect())) Answer{};
  for (const Dialect &Candidate : dialects())
    if (!Answer && is_contained(Candidate.Namespaces, Namespace))
      Answer = Ask(Candidate);
  return Answer;
}

bool isLibraryNamespace(StringRef Outermost) {
  return !Outermost.empty() && any_of(dialects(), [&](const Dialect &D) {
    return is_contained(D.Namespaces, Outermost);
  });
}

bool runsFunctors(StringRef Outermost) {
  return any_of(dialects(), [&](const Dialect &D) {
    return D.RunsFunctors && is_contained(D.Namespaces, Outermost);
  });
}

/// Whether \p D stands in the headers of a library that the project has a copy
/// of, and includes as its own.
static bool isInCopyOfLibrary(const Decl &D, SourceLocation Where) {
  static constexpr std::pair<StringRef, StringRef> MainHeaders[] = {
      {"alpaka", "alpaka.hpp"},     {"RAJA", "RAJA.hpp"},
      {"camp", "camp.hpp"},         {"cub", "cub.cuh"},
      {"cuda", "std/version"},      {"desul", "atomics.hpp"},
      {"thrust", "device_vector.h"}};
  const StringRef Namespace = outermostNamespace(D);
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  if (Namespace.empty() || Sources.isInMainFile(Where))
    return false;
  namespace path = sys::path;
  StringRef Path = Sources.getFilename(Where);
  if (isOneOf(Namespace, {"Kokkos", "amrex"}))
    return path::filename(Path).starts_with_insensitive(Namespace);
  const auto *Library = find_if(
      MainHeaders, [&](const auto &Each) { return Each.first == Namespace; });
  while (Library != std::end(MainHeaders) &&
         !(Path = path::parent_path(Path)).empty())
    if (path::filename(Path) == Namespace &&
        Sources.getFileManager().getOptionalFileRef(
            (Path + "/" + Library->second).str()))
      return true;
  return false;
}

static bool isInLibraryHeader(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  const SourceLocation Where = Sources.getExpansionLoc(D.getLocation());
  return Where.isInvalid() || Sources.isInSystemHeader(Where) ||
         isInCopyOfLibrary(D, Where);
}

bool isLibraryDecl(const Decl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F || isa<CXXMethodDecl>(F))
    return isInLibraryHeader(D);
  if (const FunctionDecl *Definition = F->getDefinition())
    return isInLibraryHeader(*Definition);
  // A builtin is declared where it is first used, or by the user's prototype.
  return F->getBuiltinID() != 0 ||
         any_of(F->redecls(), [](const FunctionDecl *Each) {
           return Each->isImplicit() || isInLibraryHeader(*Each);
         });
}

bool isBufferHandle(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && askDialectsOf(*Class, [&](const Dialect &D) {
           return D.IsHandle && D.IsHandle(*Class) && isLibraryDecl(*Class);
         });
}

template <typename Attribute> static bool isMarked(const Decl &D) {
  const auto *Found = D.getAttr<Attribute>();
  return Found && !Found->isImplicit();
}

bool isKernel(const FunctionDecl &F) {
  if (F.hasAttr<CUDAGlobalAttr>())
    return true;
  // Host code can do nothing with a device lambda but have it launched.
  if (!isLambdaCallOperator(&F) || !isMarked<CUDADeviceAttr>(F) ||
      isMarked<CUDAHostAttr>(F))
    return false;
  const auto *Outer =
      dyn_cast_if_present<FunctionDecl>(F.getParentFunctionOrMethod());
  return Outer && !Outer->hasAttr<CUDADeviceAttr>() &&
         !Outer->hasAttr<CUDAGlobalAttr>();
}

NamedQueue NamedQueue::at(QueueForm Form, const Expr &E) {
  const auto *Use = dyn_cast<DeclRefExpr>(makerOf(&E));
  return {Form, E.getType(), E.getSourceRange(),
          Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr};
}

bool isForDevice(const FunctionDecl &F) {
  // Clang lets either side call a lambda; nvcc goes by where it stands.
  const auto *Outer =
      dyn_cast_if_present<FunctionDecl>(F.getParentFunctionOrMethod());
  if (isLambdaCallOperator(&F) && Outer && !isMarked<CUDADeviceAttr>(F))
    return isForDevice(*Outer);
  return F.hasAttr<CUDAGlobalAttr>() || F.hasAttr<CUDADeviceAttr>();
}

bool isForHost(const FunctionDecl &F) {
  return F.hasAttr<CUDAHostAttr>() || !isForDevice(F);
}

Memory memoryOf(const VarDecl &V) {
  if (V.hasAttr<CUDASharedAttr>())
    return V.hasExternalStorage() && V.getType()->isIncompleteArrayType()
               ? Memory::DynamicShared
               : Memory::Shared;
  if (isMarked<CUDADeviceAttr>(V) || isMarked<CUDAConstantAttr>(V) ||
      V.hasAttr<HIPManagedAttr>())
    return Memory::Device;
  return Memory::Ordinary;
}

bool isInConstantMemory(const VarDecl &V) {
  return isMarked<CUDAConstantAttr>(V);
}

static std::optional<LibraryCall> asLibraryCall(const Expr &E) {
  const FunctionDecl *Callee = nullptr;
  const Expr *Object = nullptr;
  ArrayRef<const Expr *> Arguments;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E)) {
    Callee = Construct->getConstructor();
    Arguments = {Construct->getArgs(), Construct->getNumArgs()};
  } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    Callee = Call->getDirectCallee();
    Arguments = {Call->getArgs(), Call->getNumArgs()};
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      Object = Member->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(Call) &&
             isa_and_present<CXXMethodDecl>(Callee))
      Object = Arguments.consume_front();
  }
  if (!Callee || !isLibraryDecl(*Callee))
    return std::nullopt;
  while (!Arguments.empty() && isa<CXXDefaultArgExpr>(Arguments.back()))
    Arguments.consume_back();
  return LibraryCall{E,
                     *Callee,
                     nameOf(Callee),
                     Object ? withoutAdjustments(Object) : nullptr,
                     ExprList(Arguments),
                     contractOf(*Callee)};
}

Primitive opaqueCallOf(const Expr &Call) {
  const std::optional<LibraryCall> Known = asLibraryCall(Call);
  return Known ? opaqueCodeOf(*Known) : Primitive::of(Effect::Any);
}

std::optional<Meaning> meaningOf(const Expr &E) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E)) {
    const auto *V = dyn_cast<VarDecl>(Use->getDecl());
    if (!V || !V->hasGlobalStorage() || !isLibraryDecl(*V))
      return std::nullopt;
    return askDialectsOf(
        *V, [&](const Dialect &D) { return D.Use ? D.Use(*V) : std::nullopt; });
  }
  if (std::optional<Meaning> Launch = wrappedLaunch(E))
    return Launch;
  const std::optional<LibraryCall> Call = asLibraryCall(E);
  if (!Call)
    return std::nullopt;
  if (std::optional<Meaning> Word = wordOf(*Call))
    return Word;
  if (std::optional<Meaning> Own = askDialectsOf(
          Call->Callee, [&](const Dialect &D) { return D.Call(*Call); }))
    return Own;
  return readerOf(*Call);
}

} // namespace kerf
