// HIP's built-in variables, in the forms that its versions give them. Its
// runtime and its intrinsics are CUDA's under other names.

#include "lib/Dialect/Spelling.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace kerf {

StringRef cudaNameOf(StringRef Name, const ASTContext &Context) {
  StringRef Rest = Name;
  if (!Rest.consume_front("hip") || Rest.empty() ||
      !llvm::isUpper(Rest.front()))
    return Name;
  // A default stream for each thread adds this.
  Rest.consume_back("_spt");
  Rest = llvm::StringSwitch<StringRef>(Rest)
             .Case("HostMalloc", "HostAlloc")
             .Case("HostFree", "FreeHost")
             .Cases({"MemcpyHtoD", "MemcpyDtoH", "MemcpyDtoD"}, "Memcpy")
             .Default(Rest);
  return Context.Idents.get(("cuda" + Rest).str()).getName();
}

static Primitive coordinate(StringRef Of, uint64_t Axis) {
  const bool IsBlockIndex = Of.contains_insensitive("blockIdx");
  return Primitive::geometry(
      Of.contains_insensitive("threadIdx") ? Op::ThreadIndex
      : IsBlockIndex                       ? Op::BlockIndex
                                           : Op::LaunchSize,
      IsBlockIndex || Of.contains_insensitive("gridDim") ? Among::Blocks
                                                         : Among::Block,
      Axis);
}

/// Up to ROCm 5.2, `threadIdx.x` is an object that converts to its number.
static std::optional<Primitive> coordinateOfType(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const auto *Outer =
      Class ? dyn_cast<CXXRecordDecl>(Class->getParent()) : nullptr;
  if (nameOf(Outer) != "__HIP_Coordinates")
    return std::nullopt;
  return coordinate(
      classNameOf(
          typeArgumentsOf(Outer->getASTContext().getCanonicalTagType(Outer))
              .front()),
      nameOf(Class).back() - 'X');
}

static Primitive warpSizeIn(const ASTContext &Context) {
  const TargetInfo *Device = Context.getLangOpts().CUDAIsDevice
                                 ? &Context.getTargetInfo()
                                 : Context.getAuxTargetInfo();
  const bool IsNarrow =
      Device && Device->getTargetOpts().FeatureMap.lookup("wavefrontsize32");
  return Primitive::of(Op::WarpSize, {}, IsNarrow ? 32 : 64);
}

static std::optional<Meaning> hipUse(const VarDecl &V) {
  if (V.getASTContext().getLangOpts().HIP && nameOf(&V) == "warpSize" &&
      V.getType()->isIntegerType())
    return warpSizeIn(V.getASTContext());
  return std::nullopt;
}

static std::optional<Meaning> hipCall(const LibraryCall &Call) {
  const ASTContext &Context = Call.Callee.getASTContext();
  if (!Context.getLangOpts().HIP)
    return std::nullopt;
  if (const auto *Getter = dyn_cast<CXXMethodDecl>(&Call.Callee);
      Getter && Call.Name.starts_with("__get_") &&
      nameOf(Getter->getParent()).starts_with("__hip_builtin_"))
    return coordinate(nameOf(Getter->getParent()), Call.Name.back() - 'x');
  if (isa<CXXConversionDecl>(Call.Callee) &&
      Call.Whole.getType()->isIntegerType()) {
    // From ROCm 7 on, the warp's size is such an object.
    if (const auto *Use = dyn_cast<DeclRefExpr>(Call.Object);
        Use && nameOf(Use->getDecl()) == "warpSize")
      return warpSizeIn(Context);
    return coordinateOfType(Call.Object->getType());
  }
  if (Call.Callee.getOverloadedOperator() == OO_Star &&
      Call.Arguments.size() == 2)
    if (const auto Factor = coordinateOfType(Call.Arguments[0]->getType()))
      return Primitive::geometry(Op::LaunchSize, Among::Grid, Factor->Ref);
  const StringRef Of = llvm::StringSwitch<StringRef>(Call.Name)
                           .Case("__ockl_get_local_id", "threadIdx")
                           .Case("__ockl_get_group_id", "blockIdx")
                           .Case("__ockl_get_local_size", "blockDim")
                           .Case("__ockl_get_num_groups", "gridDim")
                           .Default("");
  if (const std::optional<int64_t> Axis =
          Of.empty() ? std::nullopt : constantOf(*Call.Arguments[0], Call);
      Axis && *Axis < UnknownAxis)
    return coordinate(Of, *Axis);
  return std::nullopt;
}

Dialect hipDialect() {
  static constexpr StringRef Namespaces[] = {"", "hipcub"};
  return {.Namespaces = Namespaces, .Call = hipCall, .Use = hipUse};
}

} // namespace kerf
