#include "lib/Build/FileKinds.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace kerf {

std::optional<Language> languageOf(StringRef Path) {
  return StringSwitch<std::optional<Language>>(sys::path::extension(Path))
      .Case(".c", Language::C)
      .Cases({".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"},
             Language::Cxx)
      .Case(".cu", Language::Cuda)
      .Case(".hip", Language::Hip)
      .CasesLower(
          {".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08", ".cuf"},
          Language::Foreign)
      .CasesLower({".s", ".asm", ".m", ".mm", ".ptx", ".cl"}, Language::Foreign)
      .Default(std::nullopt);
}

bool isHeader(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl",
                       ".icc", ".ipp", ".tpp", ".tcc"},
                      sys::path::extension(Path));
}

bool describesBuild(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  Name.consume_back(".in");
  return is_contained({"CMakeLists.txt", "CMakePresets.json", "meson.build",
                       "meson_options.txt", "meson.options", "configure",
                       "configure.ac", "SConstruct", "SConscript", "BUILD",
                       ".bazelrc", ".kerf.yaml"},
                      Name) ||
         is_contained({".cmake", ".mk", ".mak", ".make", ".ninja", ".bazel",
                       ".bzl", ".rsp"},
                      sys::path::extension(Name)) ||
         Name.contains_insensitive("makefile") ||
         Name.starts_with_insensitive("make.");
}

} // namespace kerf
