#include "lib/Build/Translate.h"
#include "lib/Build/Files.h"
#include "lib/Build/Hip.h"
#include "lib/Build/Libraries.h"
#include "lib/Build/Precompiled.h"

namespace kerf {

Expected<Translator> Translator::create(const BuildOptions &Options,
                                        raw_ostream &Notes) {
  Expected<std::string> Resources = findResourceFolder();
  if (!Resources)
    return Resources.takeError();
  Translator Result(Options, std::move(*Resources), Notes);
  if (isAmdProcessor(Options.Architecture))
    Result.ChosenForHip = Options.Architecture;
  else if (!Options.Architecture.empty())
    if (Error Failure =
            parseArchitecture(Options.Architecture).moveInto(Result.Chosen))
      return Failure;
  return Result;
}

Translator::Translator(const BuildOptions &Options, std::string ResourceFolder,
                       raw_ostream &Notes)
    : Tools(Options.CudaPath), ResourceFolder(std::move(ResourceFolder)),
      Notes(Notes) {}

void Translator::noteOnce(const Twine &Note) {
  if (Noted.insert(Note.str()).second)
    Notes << "kerf: note: " << Note << '\n';
}

/// The GPU libraries are system headers even where a build names them with -I,
/// as it does when they are built along with it: they are not the user's to
/// fix.
bool Translator::isLibraryFolder(StringRef Folder) {
  auto [Entry, IsNew] = LibraryFolders.try_emplace(Folder);
  // Clang has /usr/include already, and #include_next needs it to stay last.
  if (IsNew && Folder != "/usr/include")
    Entry->second = holdsLibrary(Folder);
  return Entry->second;
}

Architecture Translator::chooseArchitecture(const Invocation &Call,
                                            const CudaToolkit &Toolkit) {
  Architecture Wanted =
      Chosen.value_or(newestArchitecture(Call.Architectures)
                          .value_or(defaultArchitecture(Toolkit.Major)));
  Architecture Nearest = nearestSupported(Wanted, Toolkit.Major);
  if (Nearest > Wanted)
    noteOnce(Wanted.name() + " is not supported with CUDA " +
             Twine(Toolkit.Major) + "." + Twine(Toolkit.Minor) +
             "; reading the code as for " + Nearest.name());
  return Nearest;
}

/// The macros by which code learns about nvcc, but for __NVCC__ itself, which
/// makes libraries use what only nvcc has.
static void addNvccMacros(const CudaToolkit &Toolkit,
                          std::vector<std::string> &Arguments) {
  for (StringRef Prefix : {"-D__CUDACC_VER_", "-D__CUDA_API_VER_"}) {
    Arguments.push_back((Prefix + "MAJOR__=" + Twine(Toolkit.Major)).str());
    Arguments.push_back((Prefix + "MINOR__=" + Twine(Toolkit.Minor)).str());
  }
  Arguments.emplace_back("-D__CUDACC_VER_BUILD__=0");
}

void Translator::addCuda(const Invocation &Call, const CudaToolkit &Toolkit,
                         std::vector<std::string> &Arguments) {
  // The headers are named here, since the driver takes no toolkit without
  // binaries, and does not know of CUDA 13's folder for CUB and Thrust.
  Arguments.insert(Arguments.end(),
                   {"--cuda-path=" + Toolkit.Root, "--no-cuda-version-check",
                    "--cuda-feature=+ptx88", "-nocudalib", "-nocudainc",
                    "-isystem" + ResourceFolder + "/include/cuda_wrappers"});
  for (const std::string &Folder : {Toolkit.Include, Toolkit.Include + "/cccl"})
    if (Folder != "/usr/include" && sys::fs::is_directory(Folder))
      Arguments.push_back("-isystem" + Folder);
  // Without a version, <<<>>> calls a function that CUDA 10 dropped.
  Arguments.insert(Arguments.end(),
                   {"-Xclang", "-target-sdk-version=12.9", "-Xclang",
                    "-fcuda-allow-variadic-functions"});
  // The device target has no __thread, which host code in libraries uses.
  Arguments.emplace_back("-D__thread=thread_local");
  Arguments.emplace_back("-D_CG_CLUSTER_INTRINSICS_AVAILABLE");
  if (Call.RelocatableDeviceCode)
    Arguments.insert(Arguments.end(), {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (Call.Kind != Tool::Clang)
    addNvccMacros(Toolkit, Arguments);
}

void Translator::addHip(const Invocation &Call, CompileJob &Job) {
  const std::string Headers = findHipHeaders(Call, Job.Directory);
  if (Headers.empty() && Job.Obstacle.empty())
    Job.Obstacle = "found no HIP headers; install them, or set ROCM_PATH to "
                   "the folder that holds include/hip";
  llvm::append_values(Job.ClangArguments, "-nogpulib", "-nogpuinc",
                      "-isystem" + ResourceFolder + "/include/cuda_wrappers");
  if (!Headers.empty() && Headers != "/usr/include")
    Job.ClangArguments.push_back("-isystem" + Headers);
  if (Call.RelocatableDeviceCode)
    Job.ClangArguments.emplace_back("-fgpu-rdc");
  Job.Passes = hipPassesOf(Call, ChosenForHip);
  Job.StandardFolders = {realPath(Headers + "/hip"), realPath(ResourceFolder)};
  Job.Device = {.Options = Call.DeviceOptions,
                .Architectures = {Job.Passes.front().Name}};
}

static void addHostHeaders(const HostCompiler &Host, const Invocation &Call,
                           Language Lang, std::vector<std::string> &Arguments) {
  bool ChoosesItsOwn = any_of(Call.Flags, [](StringRef Flag) {
    return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot") ||
           Flag.starts_with("-nostdinc") || Flag == "-stdlib=libc++";
  });
  if (ChoosesItsOwn)
    return;
  if (!Host.StandIn.empty())
    return append_range(Arguments, bundledHeaderFlags());
  if (!Host.GccInstallation.empty())
    Arguments.push_back("--gcc-install-dir=" + Host.GccInstallation);
  // Clang's <stdatomic.h> would defer to that of another compiler, and fail.
  for (StringRef Folder : Host.IncludeFolders)
    if (Lang != Language::C || (!Folder.contains("/c++/") &&
                                !sys::fs::exists(Folder + "/stdatomic.h")))
      Arguments.push_back(("-idirafter" + Folder).str());
}

/// nvcc and g++ pass over a standard that is for the other language.
static bool suits(StringRef Flag, Language Lang) {
  return !Flag.starts_with("-std=") ||
         Flag.contains("++") == (Lang != Language::C);
}

/// False too if the compiler that was asked only stands in for the one named.
static bool leavesStandardToHost(const Invocation &Call, Language Lang,
                                 StringRef Directory) {
  return Lang != Language::C &&
         (Call.Kind == Tool::Nvcc || Call.Kind == Tool::Host) &&
         (Call.HostCompiler.empty() ||
          !findHostCompiler(Call, Directory).empty()) &&
         none_of(Call.Flags, [&](StringRef Flag) {
           return Flag.starts_with("-std=") && suits(Flag, Lang);
         });
}

DeviceCompiler Translator::deviceCompiler(const Invocation &Call,
                                          const CudaToolkit &Toolkit,
                                          StringRef Directory) {
  DeviceCompiler Result{.Options = Call.DeviceOptions};
  copy_if(Call.Flags, std::back_inserter(Result.Flags),
          [](StringRef Flag) { return suits(Flag, Language::Cuda); });
  std::set<Architecture> Targets = {chooseArchitecture(Call, Toolkit)};
  if (!Chosen)
    for (const Architecture Wanted : architecturesIn(Call.Architectures))
      Targets.insert(nearestSupported(Wanted, Toolkit.Major));
  for (const Architecture Target : Targets)
    Result.Architectures.push_back(Target.name());

  const bool IsClang = Call.Kind == Tool::Clang;
  Result.Program = findProgram(
      IsClang ? Call.Compiler : Toolkit.Root + "/bin/nvcc", Directory);
  if (IsClang)
    Result.Options.push_back("--cuda-path=" + Toolkit.Root);
  else if (const std::string &StandIn = Tools.host(Call, Directory).StandIn;
           !StandIn.empty())
    llvm::append_values(Result.Options, "-ccbin=" + StandIn,
                        "-allow-unsupported-compiler");
  else if (const std::string Host = findHostCompiler(Call, Directory);
           !Host.empty())
    Result.Options.push_back("-ccbin=" + Host);
  if (Call.RelocatableDeviceCode)
    Result.Options.emplace_back(IsClang ? "-fgpu-rdc" : "-rdc=true");
  return Result;
}

/// Sets the obstacle of \p Job if a precompiled header cannot be read.
static std::vector<std::string> forcedIncludes(const Invocation &Call,
                                               CompileJob &Job) {
  std::vector<std::string> Named;
  for (StringRef Flag : Call.Flags)
    if (Flag.consume_front("-include"))
      Named.push_back(Flag.str());
  for (const std::string &Path : Call.Precompiled) {
    Expected<std::string> Header = sourceOfPrecompiled(Path);
    if (!Header)
      Job.Obstacle = toString(Header.takeError());
    else if (!is_contained(Named, *Header))
      Named.insert(Named.begin(), *Header);
  }
  std::vector<std::string> Headers;
  for (const std::string &Header : Named)
    append_range(Headers, headersBehind(Header));
  return Headers;
}

Error Translator::translate(const Invocation &Call, Language Lang,
                            CompileJob &Job) {
  for (const std::string &Option : Call.UnknownOptions) {
    noteOnce("ignoring the unknown option '" + Option + "'");
    Job.Assumptions.push_back("the unknown option '" + Option +
                              "' does not change what the source means "
                              "(--remove-arg says so)");
  }

  std::vector<std::string> &Arguments = Job.ClangArguments;
  Arguments = {Lang == Language::C ? "clang" : "clang++", "-fsyntax-only",
               "-resource-dir=" + ResourceFolder};
  // Before the user's own forced includes, which may use CUDA.
  if (Lang == Language::Cuda)
    Arguments.emplace_back("-include__clang_cuda_runtime_wrapper.h");
  else if (Lang == Language::Hip)
    Arguments.emplace_back("-include__clang_hip_runtime_wrapper.h");
  for (const std::string &Header : forcedIncludes(Call, Job))
    Arguments.push_back("-include" + Header);
  for (StringRef Flag : Call.Flags) {
    if (StringRef Folder = Flag;
        Folder.consume_front("-I") && isLibraryFolder(Folder))
      Arguments.push_back(("-isystem" + Folder).str());
    else if (suits(Flag, Lang) && !Flag.starts_with("-include"))
      Arguments.push_back(Flag.str());
  }
  append_range(Arguments, Call.SideFlags);
  for (StringRef Library : LibraryPrefixes)
    Arguments.push_back(("--system-header-prefix=" + Library).str());

  if (Lang == Language::Hip) {
    addHip(Call, Job);
  } else if (Lang == Language::Cuda || Call.Kind == Tool::Nvcc) {
    Expected<CudaToolkit> Toolkit = Tools.cuda(Call, Job.Directory);
    if (!Toolkit)
      return Toolkit.takeError();
    if (Lang == Language::Cuda) {
      addCuda(Call, *Toolkit, Arguments);
      Job.Passes = devicePassesOf(Call, *Toolkit, Chosen);
      Job.StandardFolders = {realPath(Toolkit->Include),
                             realPath(ResourceFolder)};
      Job.Device = deviceCompiler(Call, *Toolkit, Job.Directory);
    } else {
      Arguments.insert(Arguments.end(),
                       {"-idirafter" + Toolkit->Include,
                        "-idirafter" + Toolkit->Include + "/cccl"});
    }
  }
  const HostCompiler &Host = Tools.host(Call, Job.Directory);
  if (!Host.StandIn.empty())
    noteOnce("found no C++ compiler; reading with the standard headers that "
             "come with kerf");
  addHostHeaders(Host, Call, Lang, Arguments);
  if (Host.DefaultsToCxx14 && leavesStandardToHost(Call, Lang, Job.Directory))
    Arguments.emplace_back("-std=gnu++14");
  append_range(Job.StandardFolders, Host.IncludeFolders);

  // Clang makes errors of some warnings, such as narrowing in braces.
  Arguments.insert(Arguments.end(), {"-Wno-everything", "-ferror-limit=0"});
  Arguments.emplace_back(Lang == Language::Cuda  ? "-xcuda"
                         : Lang == Language::Hip ? "-xhip"
                         : Lang == Language::C   ? "-xc"
                                                 : "-xc++");
  Arguments.push_back(Job.File);

  Job.IsNvcc = Call.Kind == Tool::Nvcc ||
               (Lang == Language::Cuda && Call.Kind != Tool::Clang);
  Job.IsNvhpc = Call.Kind == Tool::Nvhpc;
  Job.GccVersion =
      Call.Kind == Tool::Clang || Job.isHip() ? "" : Host.GccVersion;
  return Error::success();
}

} // namespace kerf
