#include "lib/Dialect/OtherModels.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;
using llvm::is_contained;

namespace kerf {

StringRef modelOfPragma(ArrayRef<std::string> Words, OtherModels Enabled) {
  const auto Word = [&](size_t Index) {
    return Index < Words.size() ? StringRef(Words[Index]) : "";
  };
  if (Enabled.OpenMP && Word(0) == "omp" && Word(1) == "target" &&
      !is_contained({"data", "enter", "exit", "update"}, Word(2)))
    return "OpenMP target";
  if (Enabled.OpenAcc && Word(0) == "acc" &&
      is_contained({"parallel", "kernels", "serial"}, Word(1)))
    return "OpenACC";
  return {};
}

static bool isInNamespace(const Decl &D, StringRef Name) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        Space && Space->getName() == Name)
      return true;
  return false;
}

static bool isParallelPolicy(const Expr &Argument) {
  const CXXRecordDecl *Class = Argument.getType()->getAsCXXRecordDecl();
  return Class && Class->getName().starts_with("parallel_") &&
         isInNamespace(*Class, "execution");
}

StringRef modelOfCall(const CallExpr &Call, OtherModels Enabled) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier())
    return {};
  const StringRef Name = Callee->getName();
  if (is_contained({"parallel_for", "parallel_for_work_group", "single_task",
                    "nd_launch"},
                   Name) &&
      isInNamespace(*Callee, "sycl"))
    return "SYCL";
  if (is_contained(
          {"clEnqueueNDRangeKernel", "clEnqueueTask", "enqueueNDRangeKernel"},
          Name))
    return "OpenCL";
  if (Name == "nvrtcCompileProgram")
    return "NVRTC";
  if (Enabled.StandardParallelism && Call.getNumArgs() > 1 &&
      isParallelPolicy(*Call.getArg(0)) && isInNamespace(*Callee, "std"))
    return "standard parallelism";
  return {};
}

bool mayNameLaunch(StringRef Name) {
  return is_contained(
      {"parallel_for", "parallel_reduce", "parallel_scan", "exec",
       "createTaskKernel", "cudaLaunchKernel", "hipLaunchKernel",
       "hipLaunchKernelGGL", "cudaLaunchKernelEx",
       "cudaLaunchCooperativeKernel", "single_task", "forall", "kernel_param",
       "kernel_resource", "kernel_param_resource", "ParallelFor",
       "ParallelForRNG", "HostDeviceParallelFor"},
      Name);
}

} // namespace kerf
