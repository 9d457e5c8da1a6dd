#include "lib/Build/DeviceCommand.h"
#include "lib/Build/Files.h"
#include "clang/Basic/LangStandard.h"

using namespace llvm;

namespace kerf {

static std::string redirected(StringRef Flag, Redirect Instead) {
  const StringRef Name = Flag.take_front(Flag.find('/'));
  const bool HasPath =
      Name != Flag && is_contained({"-I", "-isystem", "-iquote", "-idirafter",
                                    "-include", "-imacros"},
                                   Name);
  return HasPath && Instead ? Name.str() + Instead(Flag.substr(Name.size()))
                            : Flag.str();
}

/// As GCC reads a file of options.
static std::string escaped(StringRef Word) {
  std::string Text;
  for (const char C : Word) {
    if (isSpace(C) || C == '\\' || C == '"' || C == '\'')
      Text += '\\';
    Text += C;
  }
  return Text;
}

/// nvcc hands its arguments to a shell, and cuts lists at commas. So the user's
/// paths and macros reach its preprocessor in files, where they stay text.
static Error addNvccInput(ArrayRef<std::string> Flags, StringRef Source,
                          const Scratch &In, std::vector<std::string> &Words) {
  std::string Unit, HostOptions;
  for (StringRef Flag : Flags) {
    if (Flag.consume_front("-include")) {
      Unit += "#include \"" + Flag.str() + "\"\n";
    } else if (Flag.consume_front("-std=")) {
      const StringRef Year =
          clang::LangStandard::getLangStandardForName(Flag)->getName();
      Words.push_back(("-std=c++" + Year.take_back(2)).str());
    } else if (!Flag.starts_with("-D__CUDACC_")) {
      HostOptions += escaped(Flag) + "\n";
    }
  }
  append_values(Words, "-Xcompiler", "@options", "unit.cu");
  return joinErrors(
      In.write("options", HostOptions),
      In.write("unit.cu", Unit + "#include \"" + Source.str() + "\"\n"));
}

Expected<DeviceCode> compileDeviceCode(const CompileJob &Job,
                                       StringRef Architecture,
                                       const Scratch &In, Redirect Instead) {
  const DeviceCompiler &Compiler = Job.Device;
  if (Job.isHip())
    return createStringError(
        "kerf does not read the compiled code of AMD's cards");
  if (Compiler.Program.empty())
    return createStringError(Twine(Job.IsNvcc ? "nvcc" : "its compiler") +
                             " was not found");
  std::vector<std::string> Flags, Words = {Compiler.Program};
  for (const std::string &Flag : Compiler.Flags)
    Flags.push_back(redirected(Flag, Instead));
  const std::string Source = Instead ? Instead(Job.File) : Job.File;
  append_range(Words, Compiler.Options);
  append_values(Words, "-w", "-MD", "-MF", "unit.d");

  DeviceCode Made{In.path("unit.ptx")};
  if (Job.IsNvcc) {
    append_values(Words, ("-arch=" + Architecture).str(), "-cubin", "-lineinfo",
                  "-Xptxas=-v", "--keep", "-o", "code.cubin");
    Made.Cubin = In.path("code.cubin");
    if (Error Failure = addNvccInput(Flags, Source, In, Words))
      return Failure;
  } else {
    append_range(Words, Flags);
    append_values(Words, ("--offload-arch=" + Architecture).str(), "-S",
                  "--cuda-device-only", "-gline-tables-only", "-o", "unit.ptx",
                  "-xcuda", Source);
  }
  Expected<std::unique_ptr<MemoryBuffer>> Printed = In.run(Words);
  if (!Printed)
    return Printed.takeError();
  Made.Log = (*Printed)->getBuffer();
  Expected<std::string> Rule = readText(In.path("unit.d"));
  if (!Rule)
    return Rule.takeError();
  for (const std::string &Word :
       splitArguments(StringRef(*Rule).split(':').second))
    if (const StringRef Path = StringRef(Word).ltrim(); Path.starts_with("/"))
      Made.Read.emplace_back(Path);
  return Made;
}

} // namespace kerf
