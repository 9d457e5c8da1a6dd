// Which headers are a library's, and so not the user's to read or fix.

#ifndef KERF_LIB_BUILD_LIBRARIES_H
#define KERF_LIB_BUILD_LIBRARIES_H

#include "lib/Basic/LLVM.h"

namespace kerf {

/// Libraries that go by the start of the name in their #include lines.
constexpr StringRef LibraryPrefixes[] = {
    "cub/",   "hipcub/", "rocprim/", "thrust/", "Eigen/",
    "boost/", "RAJA/",   "camp/",    "AMReX_",  "AMReX.H"};

/// Whether \p Folder is where a GPU library keeps its headers.
bool holdsLibrary(StringRef Folder);

/// For a real path, when there is no command to tell.
bool isLibraryHeader(StringRef Path);

} // namespace kerf

#endif // KERF_LIB_BUILD_LIBRARIES_H
