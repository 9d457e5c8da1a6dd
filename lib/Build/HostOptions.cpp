#include "lib/Build/HostOptions.h"
#include "clang/Basic/LangStandard.h"
#include "clang/Options/Options.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;
using namespace clang::options;

namespace kerf {

using enum HostArgument::Role;

static bool changesMeaning(const opt::Option &Option) {
  static constexpr std::array Kept = {OPT_D,
                                      OPT_U,
                                      OPT_nostdinc,
                                      OPT_nostdincxx,
                                      OPT_stdlib_EQ,
                                      OPT_gcc_toolchain,
                                      OPT_gcc_install_dir_EQ,
                                      OPT_O_Group,
                                      OPT_ansi,
                                      OPT_pthread,
                                      OPT_fexceptions,
                                      OPT_fno_exceptions,
                                      OPT_frtti,
                                      OPT_fno_rtti,
                                      OPT_fsigned_char,
                                      OPT_funsigned_char,
                                      OPT_fshort_enums,
                                      OPT_fpack_struct,
                                      OPT_fpack_struct_EQ,
                                      OPT_undef,
                                      OPT_fshort_wchar,
                                      OPT_fchar8__t,
                                      OPT_fno_char8__t,
                                      OPT_fms_extensions,
                                      OPT_ffast_math,
                                      OPT_fno_fast_math,
                                      OPT_ffreestanding,
                                      OPT_fcoroutines,
                                      OPT_fno_operator_names,
                                      OPT_fno_access_control,
                                      OPT_ftemplate_depth_EQ,
                                      OPT_fconstexpr_depth_EQ,
                                      OPT_fconstexpr_steps_EQ,
                                      OPT_fbracket_depth_EQ};
  return any_of(Kept, [&](ID Id) { return Option.matches(Id); });
}

/// Vector extensions decide which intrinsics and macros exist. One for another
/// processor than this machine's would stop Clang's driver.
static bool isUsableProcessorOption(const opt::Arg &Arg) {
  Triple Host(sys::getProcessTriple());
  if (!Arg.getOption().matches(OPT_march_EQ))
    return Host.isX86() && Arg.getOption().matches(OPT_m_x86_Features_Group);
  StringRef Name = Arg.getValue();
  if (Name == "native")
    return true;
  if (Host.isX86())
    return X86::parseArchX86(Name, /*Only64Bit=*/true) != X86::CK_None;
  return Host.isAArch64() && Name.starts_with("armv");
}

static HostArgument::Role roleOf(const opt::Arg &Arg) {
  switch (Arg.getOption().getID()) {
  case OPT_UNKNOWN:
    return Unknown;
  case OPT_I:
  case OPT_isystem:
  case OPT_iquote:
  case OPT_idirafter:
  case OPT_include:
  case OPT_imacros:
  case OPT_isysroot:
  case OPT__sysroot_EQ:
    return PathFlag;
  case OPT_Wp_COMMA:
  case OPT_Xpreprocessor:
  case OPT_Xclang:
    return Nested;
  case OPT_Xarch_device:
  case OPT_Xarch_host:
    return OneSide;
  case OPT_include_pch:
    return Precompiled;
  case OPT_fopenacc:
    return OpenAcc;
  case OPT_fopenmp:
  case OPT_fopenmp_EQ:
    return OpenMP;
  case OPT_x:
    return Language;
  case OPT_o:
    return Output;
  case OPT_l:
    return Library;
  case OPT_L:
    return LibraryFolder;
  case OPT_E:
  case OPT_M:
  case OPT_MM:
    return Preprocess;
  case OPT_c:
  case OPT_S:
  case OPT_fsyntax_only:
    return Compile;
  case OPT_r:
    return Archive;
  case OPT_cuda_path_EQ:
    return CudaPath;
  case OPT_rocm_path_EQ:
  case OPT_hip_path_EQ:
    return HipPath;
  case OPT_mwavefrontsize64:
    return WideWarps;
  case OPT_offload_arch_EQ:
    return Architecture;
  case OPT_fgpu_rdc:
    return Relocatable;
  case OPT_foffload_lto_EQ:
    return LinkTimeOptimization;
  case OPT_std_EQ:
    return clang::LangStandard::getLangStandardForName(Arg.getValue())
               ? Flag
               : Unknown;
  default:
    return changesMeaning(Arg.getOption()) || isUsableProcessorOption(Arg)
               ? Flag
               : Ignore;
  }
}

HostArgument matchHostOption(ArrayRef<std::string> Words) {
  // As Intel's, NVIDIA's and Cray's compilers spell it.
  if (is_contained({"-qopenmp", "-fiopenmp", "-mp", "-homp"},
                   StringRef(Words.front()).split('=').first))
    return {.Meaning = OpenMP};
  // hipcc's older name for --offload-arch.
  if (StringRef Value = Words.front(); Value.consume_front("--amdgpu-target="))
    return {.Meaning = Architecture, .Value = Value.str()};
  // No option of interest has more than one separate value.
  SmallVector<const char *> Raw;
  for (const std::string &Word : Words.take_front(2))
    Raw.push_back(Word.c_str());
  opt::InputArgList List(Raw.begin(), Raw.end());
  unsigned Taken = 0;
  std::unique_ptr<opt::Arg> Arg = clang::getDriverOptTable().ParseOneArg(
      List, Taken, opt::Visibility(ClangOption));
  if (!Arg)
    return {.Meaning = Unknown};

  HostArgument Result{.Meaning = roleOf(*Arg),
                      .Name = Arg->getOption().getPrefixedName(),
                      .Value = join(Arg->getValues(), ","),
                      .Words = Taken};
  // GCC has hundreds of these that Clang lacks, all about the code it emits.
  StringRef Word = Words.front();
  if (Result.Meaning == Unknown && Word.size() > 2 &&
      StringRef("fmgW").contains(Word[1]))
    Result.Meaning = Ignore;
  return Result;
}

} // namespace kerf
