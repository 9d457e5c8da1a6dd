#include "lib/Build/Invocation.h"
#include "lib/Build/Files.h"
#include "lib/Build/HostOptions.h"
#include "lib/Build/Launchers.h"
#include "lib/Build/NvccOptions.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace kerf {

Tool toolNamed(StringRef Program) {
  // Neither a version behind the name nor a target before it matters.
  StringRef Name = sys::path::filename(Program).rtrim("0123456789.-");
  Name = Name.substr(Name.rfind('-') + 1);
  return StringSwitch<Tool>(Name)
      .Case("nvcc", Tool::Nvcc)
      .Case("nvcc_wrapper", Tool::NvccWrapper)
      .Cases({"clang", "clang++", "icx", "icpx", "dpcpp", "amdclang",
              "amdclang++", "hipcc"},
             Tool::Clang)
      .Cases({"gcc", "g++", "cc", "c++", "CC", "icc", "icpc"}, Tool::Host)
      .Cases({"nvc", "nvc++", "nvfortran", "pgcc", "pgc++", "pgfortran"},
             Tool::Nvhpc)
      .Cases({"mpicc", "mpicxx", "mpic++", "mpiCC", "mpiicpc", "mpiicpx"},
             Tool::Host)
      .Cases({"gfortran", "mpif", "mpifort", "ftn", "ifx", "flang"}, Tool::Host)
      .Case("ar", Tool::Archiver)
      .Default(Tool::Unknown);
}

/// nvcc cuts the value of a variable at blanks outside double quotes. Those
/// stay in a macro's value.
static std::vector<std::string> splitNvccVariable(StringRef Value) {
  std::vector<std::string> Words(1);
  bool Quoted = false;
  for (const char C : Value) {
    Quoted ^= C == '"';
    if (isSpace(C) && !Quoted)
      Words.emplace_back();
    else if (C != '"' || Words.back().starts_with("-D"))
      Words.back() += C;
  }
  erase(Words, "");
  return Words;
}

/// Under kokkos_launch_compiler, CMake records g++ with nvcc's options.
static bool isOnlyNvccs(StringRef Word) {
  StringRef Name = Word.ltrim('-').split('=').first;
  return Word.starts_with("-") &&
         (Word.starts_with("-arch=sm_") ||
          is_contained({"extended-lambda", "expt-extended-lambda",
                        "expt-relaxed-constexpr", "gencode", "generate-code",
                        "gpu-architecture", "rdc", "relocatable-device-code",
                        "Xcudafe", "Xcompiler", "Xptxas", "ccbin"},
                       Name));
}

/// mpicxx and Cray's CC may stand for nvc++.
static bool isOnlyNvhpcs(StringRef Word) {
  return is_contained({"-cuda", "-Mcuda", "-gpu", "-acc", "-stdpar", "-Minfo"},
                      Word.split('=').first);
}

namespace {

class InvocationParser {
public:
  InvocationParser(const Command &Cmd, const Adjustments &Adjust)
      : Start(skipLaunchers(Cmd.Arguments, Cmd.Directory)),
        Directory(Start.Directory), Adjust(Adjust) {}

  Invocation parse() {
    const ArrayRef<std::string> Words = identifyTool(Start.Words);
    Result.Arguments = {Result.Compiler};
    if (Result.Kind == Tool::Archiver) {
      readArchiver(Words);
      return std::move(Result);
    }
    readWords(nvccVariable("NVCC_PREPEND_FLAGS"));
    readWords(Words);
    readWords(nvccVariable("NVCC_APPEND_FLAGS"));
    if (Result.IsHipcc)
      readWords(splitArguments(Start.variable("HIPCC_COMPILE_FLAGS_APPEND")));
    // nvcc.profile adds the toolkit's folders to these two.
    readHostOptions(nvccVariable("INCLUDES"));
    readHostOptions(nvccVariable("SYSTEM_INCLUDES"));
    Adjusting = false;
    readWords(Adjust.Extra);
    orderFlags();
    readSearchPath("CPATH", "-I");
    const bool IsC =
        !Result.Sources.empty() && Result.Sources.front().Lang == Language::C;
    readSearchPath(IsC ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH", "-isystem");
    settleSources();
    return std::move(Result);
  }

private:
  using Stage = Invocation::Stage;

  [[nodiscard]] bool runsNvcc() const {
    return Result.Kind == Tool::Nvcc || Result.Kind == Tool::NvccWrapper;
  }

  [[nodiscard]] std::vector<std::string> nvccVariable(StringRef Name) const {
    return splitNvccVariable(runsNvcc() ? Start.variable(Name) : "");
  }

  /// An empty element of the path is the current folder.
  void readSearchPath(StringRef Variable, StringRef Option) {
    if (const std::string Path = Start.variable(Variable); !Path.empty())
      for (const StringRef Folder : split(Path, ':'))
        Result.Flags.push_back(Option.str() + absolutePath(Folder, Directory));
  }

  /// Wherever they stand, what nvcc only forwards comes before its own options
  /// but for -std, and what a driver only forwards comes after.
  void orderFlags() {
    std::vector<std::string> &Own = Result.Flags;
    const auto Rest = std::ranges::stable_partition(Own, [&](StringRef Flag) {
      return runsNvcc() && Flag.starts_with("-std=");
    });
    Own.insert(Rest.begin(), ForHostCompiler.begin(), ForHostCompiler.end());
    append_range(Own, ForPreprocessor);
  }

  void settleSources() {
    // A loop's variable may stand for the source, which must not vanish.
    if (Result.Sources.empty() && Result.Last == Stage::Compile &&
        !Unexpanded.empty())
      Result.Sources.push_back(
          {.Path = absolutePath(Unexpanded.back(), Directory)});
    else
      append_range(Result.UnknownOptions, Unexpanded);
    // Unlike g++, nvcc applies -x to the files before it too.
    for (Source &File : Result.Sources) {
      if (Result.Kind == Tool::Nvcc && Forced)
        File.Lang = *Forced;
      if ((Result.Kind == Tool::NvccWrapper || Result.CompilesCuda) &&
          File.Lang == Language::Cxx)
        File.Lang = Language::Cuda;
      if (Result.IsHipcc && !Forced &&
          (File.Lang == Language::Cxx || File.Lang == Language::Cuda))
        File.Lang = Language::Hip;
      if (runsNvcc() && File.Lang == Language::Hip)
        File.Lang = Language::Cuda;
    }
  }

  /// Returns the words that follow the tool's name.
  ArrayRef<std::string> identifyTool(ArrayRef<std::string> Words) {
    // kokkos_launch_compiler WRAPPER CXX COMMAND... hands the command to the
    // wrapper if it is CXX's, and marked as depending on Kokkos.
    if (Words.size() > 3 &&
        sys::path::filename(Words[0]) == "kokkos_launch_compiler") {
      ArrayRef<std::string> Rest =
          identifyTool(skipLaunchers(Words.slice(3), Directory).Words);
      if (Result.Compiler == Words[2] &&
          is_contained(Rest, "-DKOKKOS_DEPENDENCE") &&
          toolNamed(Words[1]) == Tool::NvccWrapper)
        Result.Kind = Tool::NvccWrapper;
      return Rest;
    }
    Result.Compiler = Words.consume_front();
    Result.Kind = toolNamed(Result.Compiler);
    if (sys::path::filename(Result.Compiler) == "hipcc") {
      // For NVIDIA's cards it hands the command to nvcc.
      Result.IsHipcc =
          Start.variable("HIP_PLATFORM") != "nvidia" &&
          none_of(Words, [](StringRef Word) {
            return Word.starts_with("-D__HIP_PLATFORM_NV") || isOnlyNvccs(Word);
          });
      if (!Result.IsHipcc)
        Result.Kind = Tool::NvccWrapper;
      return Words;
    }
    if (Result.Kind == Tool::Host || Result.Kind == Tool::Clang ||
        Result.Kind == Tool::Unknown) {
      Result.HostCompiler = Result.Compiler;
      if (any_of(Words, isOnlyNvccs))
        Result.Kind = Tool::NvccWrapper;
      else if (any_of(Words, isOnlyNvhpcs))
        Result.Kind = Tool::Nvhpc;
    } else if (Result.Kind == Tool::NvccWrapper &&
               is_contained(Words, "--host-only")) {
      Result.Kind = Tool::Host;
    }
    if (Result.Kind == Tool::Nvhpc) {
      Result.MainArchitecture = "native";
      Result.RelocatableDeviceCode = true;
    } else if (Result.Kind == Tool::Nvcc) {
      setHostCompiler(Start.variable("NVCC_CCBIN"));
    } else if (Result.Kind == Tool::NvccWrapper &&
               Result.HostCompiler.empty()) {
      setHostCompiler(Start.variable("NVCC_WRAPPER_DEFAULT_COMPILER"));
    }
    return Words;
  }

  void setHostCompiler(StringRef Name) {
    const bool IsFolder =
        !Name.empty() && sys::fs::is_directory(absolutePath(Name, Directory));
    Result.HostCompiler = (Name + (IsFolder ? "/g++" : "")).str();
  }

  /// ar KEYS ARCHIVE MEMBERS...
  void readArchiver(ArrayRef<std::string> Words) {
    Result.Last = Stage::Archive;
    for (StringRef Word : Words) {
      if (Word.consume_front("@"))
        readArchiver(optionsFile(Word));
      else if (Result.Output.empty() && Word.contains('.'))
        Result.Output = absolutePath(Word, Directory);
      else if (!Result.Output.empty())
        Result.Objects.push_back(absolutePath(Word, Directory));
    }
  }

  void readWords(ArrayRef<std::string> Words) {
    while (!Words.empty())
      Words = Words.drop_front(readOne(Words));
  }

  /// Returns the number of words read, as do its two helpers.
  unsigned readOne(ArrayRef<std::string> Words) {
    StringRef Word = Words.front();
    if (!Word.starts_with("-")) {
      if (Word.consume_front("@"))
        readOptionsFile(Word);
      else if (!Word.empty() && keep(Words.take_front()))
        addInput(Word);
      return 1;
    }
    if (isWrappersOwn(Words)) {
      keep(Words.take_front());
      return 1;
    }
    if (Result.Kind == Tool::Nvhpc) {
      Invocation Trial;
      if (const unsigned Count = readNvhpcOption(Words, Trial)) {
        if (keep(Words.take_front(Count)))
          readNvhpcOption(Words, Result);
        return Count;
      }
    }
    if (runsNvcc())
      if (std::optional<NvccArgument> Argument = matchNvccOption(Words)) {
        if (Argument->Option->Meaning == NvccOption::Role::OptionsFile ||
            keep(Words.take_front(Argument->Words)))
          apply(*Argument);
        return Argument->Words;
      }
    HostArgument Argument = matchHostOption(Words);
    if (!keep(Words.take_front(Argument.Words)))
      return Argument.Words;
    if (Result.Kind == Tool::Clang &&
        Argument.Meaning == HostArgument::Role::Ignore &&
        (Word.starts_with("-f") || Word.starts_with("-m")))
      append_range(Result.DeviceOptions, Words.take_front(Argument.Words));
    const SaveAndRestore To(Flags, Result.Kind == Tool::Nvcc ? &ForHostCompiler
                                                             : Flags);
    apply(Argument, Word);
    return Argument.Words;
  }

  /// The wrapper's own options, and g++'s -Werror, which takes no value.
  static bool isWrappersOwn(ArrayRef<std::string> Words) {
    if (Words.front() == "-Werror")
      return Words.size() == 1 || Words[1].starts_with("-") ||
             StringRef(Words[1]).contains('.');
    return is_contained({"--host-only", "--remove-duplicate-link-files"},
                        Words.front());
  }

  [[nodiscard]] bool isRemoved(ArrayRef<std::string> Option) const {
    return Adjusting && any_of(Adjust.Removed, [&](const GlobPattern &Glob) {
             return Glob.match(Option.front()) ||
                    Glob.match(join(Option, "")) ||
                    Glob.match(join(Option, " "));
           });
  }

  /// Records an option of the command, unless --remove-arg names it.
  bool keep(ArrayRef<std::string> Option) {
    if (isRemoved(Option))
      return false;
    append_range(Result.Arguments, Option);
    return true;
  }

  std::vector<std::string> optionsFile(StringRef Name) {
    // Options files may name each other, even in a circle.
    constexpr unsigned MostFiles = 256;
    std::string Path = absolutePath(Name, Directory);
    std::optional<std::string> Text = expectedToOptional(readText(Path));
    if (Text && ++FilesRead <= MostFiles)
      return splitArguments(*Text);
    Result.MissingOptionsFiles.push_back(std::move(Path));
    return {};
  }

  void readOptionsFile(StringRef Name) { readWords(optionsFile(Name)); }

  void addInput(StringRef Name) {
    std::string Path = absolutePath(Name, Directory);
    std::optional<Language> Lang = languageOf(Name);
    bool IsObject =
        is_contained({".o", ".obj", ".a", ".so"}, sys::path::extension(Name));
    if (!Lang && !IsObject && Name.starts_with("$"))
      return Unexpanded.push_back(Name.str());
    if (Forced && !IsObject)
      Lang = Forced;
    if (Lang)
      Result.Sources.push_back({.Path = std::move(Path), .Lang = *Lang});
    else
      Result.Objects.push_back(std::move(Path));
  }

  void stopAfter(Stage Last) { Result.Last = std::min(Result.Last, Last); }

  void apply(const NvccArgument &Argument) {
    const NvccOption &Option = *Argument.Option;
    if (Option.shapesDeviceCode())
      Result.DeviceOptions.push_back(("--" + Option.Long +
                                      (Argument.Value.empty() ? "" : "=") +
                                      Argument.Value)
                                         .str());
    Result.NamesCode |= is_contained({"gpu-code", "ptx", "cubin"}, Option.Long);
    // The wrapper escapes the commas in what g++ would take as one value.
    bool IsList = Option.Arity == NvccOption::Takes::List &&
                  (Result.Kind == Tool::Nvcc || Option.Host.empty());
    if (!IsList) {
      apply(Option, Argument.Value);
      return;
    }
    for (const std::string &Item : splitNvccList(Argument.Value))
      apply(Option, Item);
  }

  void apply(const NvccOption &Option, StringRef Value) {
    using enum NvccOption::Role;
    switch (Option.Meaning) {
    case Ignore:
      break;
    case AsHost:
      readHostOptions({(Option.Host + Value).str()});
      break;
    case HostArguments: {
      const SaveAndRestore To(Flags, &ForHostCompiler);
      readHostOptions(splitArguments(unquoted(Value)));
      break;
    }
    case HostCompiler:
      setHostCompiler(Value);
      break;
    case OptionsFile:
      readOptionsFile(Value);
      break;
    case Architecture:
      Result.DeviceLinkTimeOptimization |= Value.contains("lto_");
      Result.Architectures.push_back(Value.str());
      if (Option.Short == "arch")
        Result.MainArchitecture = Value;
      else if (const StringRef Virtual = Value.split("arch=").second;
               !Virtual.empty())
        Result.VirtualArchitectures.emplace_back(Virtual.split(',').first);
      break;
    case Relocatable:
      Result.RelocatableDeviceCode = Value == "true";
      break;
    case RelocatableObject:
      Result.RelocatableDeviceCode = true;
      stopAfter(Stage::Compile);
      break;
    case LinkTimeOptimization:
      Result.DeviceLinkTimeOptimization = true;
      break;
    case DefaultStream:
      if (Value == "per-thread")
        Result.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Archive:
      stopAfter(Stage::Archive);
      break;
    }
  }

  static StringRef unquoted(StringRef Value) {
    return Value.starts_with("\"") && Value.count('"') == 2 ? Value.trim('"')
                                                            : Value;
  }

  /// Options that another one holds. Their values may come in a later one, as
  /// in "-Xcompiler -include -Xcompiler config.h".
  void readHostOptions(ArrayRef<std::string> Words) {
    for (const std::string &Word : Words) {
      Unfinished.push_back(Word);
      if (Unfinished.size() == 1 && matchHostOption({Word, "value"}).Words == 2)
        continue;
      std::vector<std::string> Option = std::exchange(Unfinished, {});
      if (Option.front().starts_with("-") && !isRemoved(Option))
        apply(matchHostOption(Option), Option.front());
    }
  }

  void apply(const HostArgument &Argument, StringRef Word) {
    using Role = HostArgument::Role;
    const std::string &Value = Argument.Value;
    switch (Argument.Meaning) {
    case Role::Ignore:
      break;
    case Role::Unknown:
      // Clang's front end has many options that its driver does not know.
      if (Flags != &ForPreprocessor)
        Result.UnknownOptions.push_back(Word.split('=').first.str());
      break;
    case Role::Flag:
      Flags->push_back(Argument.Name.str() + Value);
      break;
    case Role::PathFlag:
      // A forced include that is not here is looked for like any other.
      if (std::string Path = absolutePath(Value, Directory);
          sys::fs::exists(Path))
        Flags->push_back(Argument.Name.str() + Path);
      else if (!Value.empty())
        Flags->push_back(Argument.Name.str() + Value);
      break;
    case Role::Nested: {
      const SaveAndRestore To(Flags, &ForPreprocessor);
      readHostOptions(Word.starts_with("-Wp,") ? splitNvccList(Value)
                                               : std::vector{Value});
      break;
    }
    case Role::OneSide:
      if (const Role Inner = matchHostOption({Value}).Meaning;
          Inner == Role::Flag || Inner == Role::PathFlag)
        append_values(Result.SideFlags, Word.str(), Value);
      break;
    case Role::Precompiled:
      Result.Precompiled.push_back(absolutePath(Value, Directory));
      break;
    case Role::OpenAcc:
      Result.Enabled.OpenAcc = true;
      Result.Flags.emplace_back("-D_OPENACC=201711");
      break;
    case Role::OpenMP:
      Result.Enabled.OpenMP = true;
      // With the macro alone, a parallel loop stays a plain loop in the AST.
      Result.Flags.emplace_back("-D_OPENMP=201511");
      break;
    case Role::Language:
      Forced = StringSwitch<std::optional<Language>>(Value)
                   .Case("none", std::nullopt)
                   .Case("c", Language::C)
                   .Case("c++", Language::Cxx)
                   .Cases({"cu", "cuda"}, Language::Cuda)
                   .Case("hip", Language::Hip)
                   .Default(Language::Foreign);
      if (Value.ends_with("-header"))
        stopAfter(Stage::Preprocess);
      break;
    case Role::Output:
      Result.Output = absolutePath(Value, Directory);
      break;
    case Role::Library:
      Result.Libraries.push_back(Value);
      break;
    case Role::LibraryFolder:
      Result.LibraryFolders.push_back(absolutePath(Value, Directory));
      break;
    case Role::Preprocess:
      stopAfter(Stage::Preprocess);
      break;
    case Role::Compile:
      stopAfter(Stage::Compile);
      break;
    case Role::Archive:
      stopAfter(Stage::Archive);
      break;
    case Role::CudaPath:
      Result.CudaPath = absolutePath(Value, Directory);
      break;
    case Role::HipPath:
      Result.HipPath = absolutePath(Value, Directory);
      break;
    case Role::WideWarps:
      Result.WidensWarps = true;
      break;
    case Role::Architecture:
      Result.Architectures.push_back(Value);
      Result.VirtualArchitectures.push_back(Value);
      break;
    case Role::Relocatable:
      Result.RelocatableDeviceCode = true;
      break;
    case Role::LinkTimeOptimization:
      Result.DeviceLinkTimeOptimization = true;
      break;
    }
  }

  Launched Start;
  StringRef Directory;
  const Adjustments &Adjust;
  Invocation Result;
  std::vector<std::string> ForHostCompiler;
  std::vector<std::string> ForPreprocessor;
  /// The list that takes the flags of the option being read.
  std::vector<std::string> *Flags = &Result.Flags;
  std::vector<std::string> Unexpanded;
  std::optional<Language> Forced;
  std::vector<std::string> Unfinished;
  unsigned FilesRead = 0;
  /// --remove-arg spares what --extra-arg adds, so the two can replace.
  bool Adjusting = true;
};

} // namespace

Invocation parseInvocation(const Command &Cmd, const Adjustments &Adjust) {
  return InvocationParser(Cmd, Adjust).parse();
}

} // namespace kerf
