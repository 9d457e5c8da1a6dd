#include "lib/Build/Toolchain.h"
#include "lib/Build/Files.h"
#include "clang/Basic/Version.h"
#include "clang/Options/OptionUtils.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace kerf {

/// The folder above a program's "bin".
static std::string prefixOf(StringRef Program) {
  return sys::path::parent_path(sys::path::parent_path(Program)).str();
}

std::string installedPath(StringRef Part) {
  return prefixOf(sys::fs::getMainExecutable("kerf", nullptr)) + "/" +
         Part.str();
}

static void appendTo(const char *Variable, const std::string &Folder) {
  const std::string Old = sys::Process::GetEnv(Variable).value_or("");
  setenv(Variable, (Old.empty() ? Folder : Old + ":" + Folder).c_str(),
         /*overwrite=*/1);
}

/// Empty if NVIDIA's wheels do not lie beside kerf's.
static std::string findWheelToolkit() {
  for (const char *Libraries : {"lib", "lib64"}) {
    std::error_code Failure;
    for (sys::fs::directory_iterator Each(installedPath(Libraries), Failure),
         End;
         !Failure && Each != End; Each.increment(Failure))
      for (const char *Packages : {"/site-packages", "/dist-packages"})
        if (std::string Root = Each->path() + Packages + "/nvidia/cu13";
            sys::path::filename(Each->path()).starts_with("python") &&
            sys::fs::can_execute(Root + "/bin/nvcc"))
          return Root;
  }
  return {};
}

void offerWheelToolkit() {
  const std::string Root = findWheelToolkit();
  if (Root.empty())
    return;
  // nvcc looks for its libraries in a lib64, which the wheels lack.
  if (findProgram("nvcc", {}).empty())
    appendTo("LIBRARY_PATH", Root + "/lib");
  appendTo("PATH", Root + "/bin");
}

static std::optional<CudaToolkit> readToolkit(StringRef Root) {
  std::string Processor = Triple(sys::getProcessTriple()).getArchName().str();
  for (const std::string &Folder :
       {std::string("include"), "targets/" + Processor + "-linux/include",
        std::string("targets/sbsa-linux/include")}) {
    std::string Include = absolutePath(Folder, Root);
    auto Header = expectedToOptional(readText(Include + "/cuda_runtime_api.h"));
    if (!Header)
      continue;
    // 12040 is 12.4.
    unsigned Version = 0;
    StringRef Number =
        StringRef(*Header).split("#define CUDART_VERSION").second;
    if (!Number.ltrim().take_while(isDigit).getAsInteger(10, Version))
      return CudaToolkit{.Root = Root.str(),
                         .Include = std::move(Include),
                         .Major = Version / 1000,
                         .Minor = Version % 1000 / 10};
  }
  return std::nullopt;
}

const std::optional<CudaToolkit> &Toolchain::toolkitAt(StringRef Root) {
  auto [Entry, IsNew] = Toolkits.try_emplace(Root);
  if (IsNew && !Root.empty())
    Entry->second = readToolkit(absolutePath(Root));
  return Entry->second;
}

Expected<CudaToolkit> Toolchain::cuda(const Invocation &Call,
                                      StringRef Directory) {
  if (!CudaPath.empty()) {
    if (const std::optional<CudaToolkit> &Given = toolkitAt(CudaPath))
      return *Given;
    return createStringError("--cuda-path: " + CudaPath +
                             " is not a CUDA toolkit; name the folder that "
                             "holds include/cuda_runtime_api.h");
  }

  std::vector<std::string> Roots = {Call.CudaPath};
  auto AddRootsOf = [&](StringRef Nvcc) {
    if (std::string Path = findProgram(Nvcc, Directory); !Path.empty())
      Roots.insert(Roots.end(), {prefixOf(realPath(Path)), prefixOf(Path)});
  };
  if (Call.Kind == Tool::Nvcc && StringRef(Call.Compiler).contains('/'))
    AddRootsOf(Call.Compiler);
  // The HPC SDK has "cuda" beside "compilers/bin".
  if (Call.Kind == Tool::Nvhpc)
    if (std::string Path = findProgram(Call.Compiler, Directory); !Path.empty())
      Roots.push_back(absolutePath("../cuda", prefixOf(Path)));
  for (StringRef Variable :
       {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    Roots.push_back(sys::Process::GetEnv(Variable).value_or(""));
  AddRootsOf("nvcc");
  Roots.insert(Roots.end(),
               {"/usr/local/cuda", "/opt/cuda", "/usr", KERF_CUDA_PATH});

  for (const std::string &Root : Roots)
    if (const std::optional<CudaToolkit> &Found = toolkitAt(Root))
      return *Found;
  return createStringError("found no CUDA toolkit, whose headers CUDA files "
                           "need; install one, or name it with --cuda-path");
}

Expected<CudaTools> findCudaTools(StringRef CudaPath) {
  std::vector<std::string> Folders;
  Expected<CudaToolkit> Found = Toolchain(CudaPath.str()).cuda({}, {});
  if (!Found && !CudaPath.empty())
    return Found.takeError();
  const auto Toolkit = expectedToOptional(std::move(Found));
  if (Toolkit)
    Folders.push_back(Toolkit->Root + "/bin/");
  append_values(Folders, "", KERF_CUDA_TOOLS_PATH "/");

  auto Find = [&](StringRef Name) {
    if (const auto Given = sys::Process::GetEnv("KERF_" + Name.upper()))
      return Given->empty() ? "" : findProgram(*Given, {});
    std::string Path;
    for (const std::string &Folder : Folders)
      if (Path.empty())
        Path = findProgram(Folder + Name.str(), {});
    return Path;
  };
  return CudaTools{Find("ptxas"), Find("cuobjdump"), Find("nvdisasm"),
                   nearestSupported({}, Toolkit ? Toolkit->Major : 0)};
}

/// What \p Compiler prints about itself when it preprocesses nothing.
static std::string askCompiler(StringRef Compiler) {
  SmallString<128> Report;
  if (sys::fs::createTemporaryFile("kerf-compiler", "txt", Report))
    return {};
  FileRemover Remover(Report);
  constexpr unsigned Seconds = 30;
  // The folders of these variables are not the compiler's own.
  constexpr StringLiteral Env = "/usr/bin/env";
  // An empty name is the null device.
  sys::ExecuteAndWait(Env,
                      {Env, "-uCPATH", "-uCPLUS_INCLUDE_PATH", Compiler, "-E",
                       "-v", "-dM", "-x", "c++", "-"},
                      std::nullopt, {"", Report.str(), Report.str()}, Seconds);
  return expectedToOptional(readText(Report)).value_or("");
}

/// Goes by the shape of the lines, since their words may be translated.
static HostCompiler readCompilerReport(StringRef Report) {
  HostCompiler Host;
  for (StringRef Line : split(Report, '\n')) {
    Host.DefaultsToCxx14 |= Line == "#define __cplusplus 201402L";
    if (Line.starts_with("gcc"))
      Host.GccVersion = Line.drop_until(isDigit).split(' ').first;
    if (!Line.starts_with(" /") || !sys::fs::is_directory(Line.trim()))
      continue;
    std::string Folder = realPath(Line.trim());
    StringRef Parent = sys::path::parent_path(Folder);
    if (sys::fs::exists(Parent + "/crtbegin.o"))
      Host.GccInstallation = Parent;
    Host.IncludeFolders.push_back(std::move(Folder));
  }
  return Host;
}

std::string findHostCompiler(const Invocation &Call, StringRef Directory) {
  // A build's files are data: only what is named like a compiler is ever run.
  const Tool Named = toolNamed(Call.HostCompiler);
  return Named == Tool::Host || Named == Tool::Clang
             ? findProgram(Call.HostCompiler, Directory)
             : "";
}

constexpr StringLiteral BundledRoot = "lib/kerf/host";

std::vector<std::string> bundledHeaderFlags() {
  const std::string Root = installedPath(BundledRoot);
  std::vector<std::string> Flags = {"--sysroot=" + Root};
  for (const char *Part : {"", "/x86_64-conda-linux-gnu", "/backward"})
    Flags.push_back("-stdlib++-isystem" + Root + "/usr/c++" + Part);
  // For the machine's other libraries.
  append_values(Flags, "-idirafter/usr/local/include",
                "-idirafter/usr/include");
  return Flags;
}

const HostCompiler &Toolchain::host(const Invocation &Call,
                                    StringRef Directory) {
  std::string Path = findHostCompiler(Call, Directory);
  if (Path.empty())
    Path = findProgram("g++", Directory);
  auto [Entry, IsNew] = Hosts.try_emplace(Path);
  HostCompiler &Host = Entry->second;
  if (IsNew && !Path.empty())
    Host = readCompilerReport(askCompiler(Path));
  if (const std::string Root = installedPath(BundledRoot);
      Host.IncludeFolders.empty() && sys::fs::is_directory(Root))
    Host = {.IncludeFolders = {Root},
            .StandIn = installedPath("libexec/kerf/clang++")};
  return Host;
}

Expected<std::string> findResourceFolder() {
  if (std::string Own = installedPath("lib/kerf/clang");
      sys::fs::exists(Own + "/include/stddef.h"))
    return Own;
  std::string Clang = "clang-" CLANG_VERSION_MAJOR_STRING;
  for (const std::string &Program :
       {std::string(KERF_LLVM_BINARY_PATH "/clang"),
        realPath(findProgram(Clang, {}))}) {
    std::string Folder = clang::GetResourcesPath(Program);
    if (sys::fs::exists(Folder + "/include/stddef.h"))
      return absolutePath(Folder);
  }
  return createStringError("cannot find Clang's own headers; install " + Clang);
}

} // namespace kerf
