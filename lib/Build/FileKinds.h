// What a file is, by its name.

#ifndef KERF_LIB_BUILD_FILEKINDS_H
#define KERF_LIB_BUILD_FILEKINDS_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// `Foreign` is source that kerf does not read, such as Fortran.
enum class Language : std::uint8_t { C, Cxx, Cuda, Hip, Foreign };

/// By the file's extension; none for what is not a source file.
std::optional<Language> languageOf(StringRef Path);

bool isHeader(StringRef Path);

/// Whether it is a source file or a header.
inline bool isCode(StringRef Path) {
  return languageOf(Path) || isHeader(Path);
}

/// Whether it is an input of CMake, make or another build tool.
bool describesBuild(StringRef Path);

} // namespace kerf

#endif // KERF_LIB_BUILD_FILEKINDS_H
