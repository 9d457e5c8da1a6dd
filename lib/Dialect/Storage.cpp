#include "lib/Dialect/Storage.h"
#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf {

bool isRuntimeDecl(const Decl &D) { return outermostNamespace(D) == "kerf"; }

static Container viewOf(ArrayRef<QualType> Arguments) {
  Container View{Container::View, Arguments.front(), 0, "kerf::kokkos_view",
                 KokkosHeader};
  for (; View.Element->isPointerType() || View.Element->isArrayType();
       ++View.Rank)
    View.Element = View.Element->isPointerType()
                       ? View.Element->getPointeeType()
                       : View.Element->getAsArrayTypeUnsafe()->getElementType();
  for (const QualType Property : Arguments.drop_front()) {
    constexpr uint64_t AtomicTrait = 4;
    const auto *Traits = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
        Property->getAsCXXRecordDecl());
    View.IsSpecial |=
        nameOf(Traits) == "MemoryTraits" &&
        (Traits->getTemplateArgs()[0].getAsIntegral().getZExtValue() &
         AtomicTrait) != 0;
  }
  return View.Rank != 0 ? View : Container();
}

static Container thrustContainerOf(StringRef Name,
                                   ArrayRef<QualType> Arguments) {
  const QualType First = Arguments.front();
  const StringRef Allocator = classNameOf(Arguments.back());
  const bool IsSpecial = !isOneOf(Allocator, {"allocator", "device_allocator"});
  if (isOneOf(Name, {"host_vector", "device_vector", "vector_base"}))
    return Allocator == "allocator"
               ? Container{Container::Vector, First, 0, "kerf::vector"}
               : Container{Container::Vector,     First,      0,
                           "kerf::device_vector", CudaHeader, IsSpecial};
  if (Name == "device_ptr")
    return {Container::DeviceIterator, First, 0, "kerf::view"};
  if (Name == "device_reference")
    return {Container::DeviceReference, First};
  if (Name == "normal_iterator")
    return First->isPointerType()
               ? Container{Container::Iterator, First->getPointeeType()}
               : Container{Container::DeviceIterator,
                           containerOf(First).Element};
  return {};
}

/// Null unless it is a class of the user's with one call operator, which takes
/// a pointer to a struct.
static const ParmVarDecl *parameterOfDeleter(QualType Deleter) {
  const CXXRecordDecl *Class =
      Deleter->isReferenceType() ? nullptr : definedClassOf(Deleter);
  if (!Class || isLibraryDecl(*Class) || Class->isLambda() ||
      Class->isEffectivelyFinal())
    return nullptr;
  const auto *Call =
      Class
          ->lookup(Class->getASTContext().DeclarationNames.getCXXOperatorName(
              OO_Call))
          .find_first<NamedDecl>();
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Call);
  const bool IsSole =
      Method && count_if(Class->methods(), [](const CXXMethodDecl *Each) {
                  return Each->getOverloadedOperator() == OO_Call;
                }) == 1;
  return IsSole && Method->getNumParams() == 1 &&
                 Method->getParamDecl(0)->getType()->getPointeeCXXRecordDecl()
             ? Method->getParamDecl(0)
             : nullptr;
}

Container containerOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const SmallVector<QualType> Arguments = typeArgumentsOf(Type);
  if (!Class || Arguments.empty() || !isLibraryDecl(*Class))
    return {};
  const StringRef Library = outermostNamespace(*Class);
  const StringRef Name = nameOf(Class);
  const QualType First = Arguments.front();
  if (Library == "Kokkos" && Name == "View")
    return viewOf(Arguments);
  if (Library == "thrust")
    return thrustContainerOf(Name, Arguments);
  if (Library != "std" && Library != "__gnu_cxx")
    return {};
  if (Name == "vector")
    return {
        Container::Vector, First, 0,
        "kerf::vector",    "",    classNameOf(Arguments.back()) != "allocator"};
  if (Name == "array")
    return {Container::Array, First, 0, "kerf::array"};
  if (Name == "span")
    return {Container::Span,
            First,
            0,
            "kerf::span",
            "",
            !cast<ClassTemplateSpecializationDecl>(Class)
                 ->getTemplateArgs()[1]
                 .getAsIntegral()
                 .isAllOnes()};
  if (const ParmVarDecl *Freed =
          Name == "unique_ptr" ? parameterOfDeleter(Arguments.back()) : nullptr)
    return {.Kind = Container::UniqueStorage,
            .Element = First->isArrayType()
                           ? First->getAsArrayTypeUnsafe()->getElementType()
                           : First,
            .Replacement = "kerf::unique_storage",
            .Freed = Freed};
  if (Name == "unique_ptr" && First->isIncompleteArrayType())
    return {Container::UniqueArray,
            First->getAsArrayTypeUnsafe()->getElementType(),
            0,
            "kerf::unique_array",
            "",
            classNameOf(Arguments.back()) != "default_delete"};
  if (isOneOf(Name, {"__normal_iterator", "__wrap_iter"}) &&
      First->isPointerType())
    return {Container::Iterator, First->getPointeeType()};
  return {};
}

bool isUsersDecl(const Decl &D) {
  return !isLibraryDecl(D) && !isRuntimeDecl(D);
}

} // namespace kerf
