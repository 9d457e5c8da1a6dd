#include "lib/Build/FindCuda.h"
#include "lib/Build/Files.h"

using namespace llvm;

namespace kerf {

static std::string textOf(const Twine &Name, StringRef Folder) {
  return expectedToOptional(readText(absolutePath(Name, Folder))).value_or("");
}

StringMap<std::string> readCMakeCache(StringRef Folder) {
  StringMap<std::string> Entries;
  const std::string Text = textOf("CMakeCache.txt", Folder);
  for (const StringRef Line : split(Text, '\n'))
    Entries[Line.split(':').first] = Line.split('=').second.rtrim();
  return Entries;
}

/// The items of the lists that \p Arguments has before its closing parenthesis.
/// As in CMake, quotes in the middle of an argument stay a part of it.
static std::vector<std::string> itemsOf(StringRef Arguments) {
  std::vector<std::string> Items(1);
  bool InQuotes = false, KeepsQuotes = false;
  for (unsigned Depth = 0; !Arguments.empty();) {
    if (Arguments.consume_front("[==[")) {
      const auto [Inside, Rest] = Arguments.split("]==]");
      append_range(Items,
                   map_range(split(Inside, ';'), std::mem_fn(&StringRef::str)));
      Arguments = Rest;
      continue;
    }
    const bool IsEscaped =
        Arguments.size() > 1 && Arguments.consume_front("\\");
    const char Next = Arguments.front();
    Arguments = Arguments.drop_front();
    if (!IsEscaped && Next == '"') {
      KeepsQuotes = InQuotes ? KeepsQuotes : !Items.back().empty();
      InQuotes = !InQuotes;
      Items.back() += KeepsQuotes ? "\"" : "";
    } else if (!IsEscaped && (Next == ';' || (!InQuotes && isSpace(Next)))) {
      Items.emplace_back();
    } else if (!IsEscaped && !InQuotes && Next == ')' && Depth-- == 0) {
      break;
    } else {
      Depth += !IsEscaped && !InQuotes && Next == '(';
      Items.back() += Next;
    }
  }
  erase(Items, "");
  return Items;
}

static std::optional<Command>
commandOf(StringRef Script, StringRef Configuration, StringRef Directory) {
  StringMap<std::vector<std::string>> Variables;
  for (StringRef Line : split(Script, '\n'))
    if (Line.consume_front("set("))
      Variables.try_emplace(Line.split(' ').first,
                            itemsOf(Line.split(' ').second));
  if (Variables["source_file"].size() != 1 ||
      Variables["CUDA_NVCC_EXECUTABLE"].empty())
    return std::nullopt;

  Command Result{.Directory = Directory.str(),
                 .File =
                     absolutePath(Variables["source_file"].front(), Directory)};
  auto Add = [&](const Twine &Name, StringRef Prefix = "") {
    for (const std::string &Item : Variables[Name.str()])
      Result.Arguments.push_back((Prefix + Item).str());
  };
  for (const char *Name : {"CUDA_NVCC_EXECUTABLE", "source_file",
                           "cuda_language_flag", "format_flag", "nvcc_flags"})
    Add(Name);
  Add("generated_file_internal", "-o=");
  Add("CUDA_HOST_COMPILER", "-ccbin=");
  Add("CUDA_NVCC_COMPILE_DEFINITIONS", "-D");
  for (const std::string &Suffix :
       {std::string(), "_" + Configuration.upper()}) {
    Add("CMAKE_HOST_FLAGS" + Suffix, "-Xcompiler=");
    Add("CUDA_NVCC_FLAGS" + Suffix);
  }
  Result.Arguments.emplace_back("-DNVCC");
  Add("CUDA_NVCC_INCLUDE_DIRS", "-I");
  return Result;
}

std::vector<Command> readFindCudaCommands(StringRef Folder) {
  const StringMap<std::string> Cache = readCMakeCache(Folder);
  std::vector<Command> Commands;
  if (!Cache.contains("CUDA_NVCC_FLAGS"))
    return Commands;

  const std::string Type = Cache.lookup("CMAKE_BUILD_TYPE");
  const std::string Manifest = textOf("build.ninja", Folder);
  const std::string Targets =
      textOf("CMakeFiles/TargetDirectories.txt", Folder);
  for (StringRef Target : split(Targets, '\n')) {
    Target = Target.rtrim();
    // Scripts stay behind when a source is dropped or the build type changes.
    const std::string Rules =
        Manifest.empty() ? textOf("build.make", Target) : "";
    for (const std::string &Path : Rules.empty() && Manifest.empty()
                                       ? std::vector<std::string>()
                                       : filesBelow(Target)) {
      const StringRef Name = sys::path::filename(Path);
      if (Target.empty() || !Name.contains("_generated_") ||
          !Name.ends_with(Type + ".cmake") ||
          !StringRef(Manifest.empty() ? Rules : Manifest).contains(Name))
        continue;
      if (std::optional<Command> Found =
              commandOf(textOf(Path, Folder), Type.empty() ? "Debug" : Type,
                        sys::path::parent_path(Path)))
        Commands.push_back(std::move(*Found));
    }
  }
  return Commands;
}

} // namespace kerf
