#include "lib/Build/Libraries.h"

namespace kerf {

static bool holdsOnly(StringRef Folder, StringRef Name) {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Folder, Failure), End;
       Entry != End && !Failure; Entry.increment(Failure))
    if (sys::path::filename(Entry->path()) != Name)
      return false;
  return true;
}

bool holdsLibrary(StringRef Folder) {
  auto Has = [&](StringRef Name) {
    return sys::fs::exists(Folder + "/" + Name);
  };
  return any_of(ArrayRef<StringRef>{"cuda_runtime_api.h",
                                    "hip/amd_detail/host_defines.h",
                                    "impl/Kokkos_Error.hpp",
                                    "Kokkos_DualView.hpp", "Kokkos_Random.hpp",
                                    "Kokkos_SIMD.hpp"},
                Has) ||
         (Has("mpi.h") && (Has("mpi_portable_platform.h") || Has("mpio.h"))) ||
         (Has("alpaka/core/Common.hpp") && holdsOnly(Folder, "alpaka"));
}

bool isLibraryHeader(StringRef Path) {
  if (Path.starts_with("/usr/include/") || Path.starts_with("/usr/lib/") ||
      any_of(LibraryPrefixes, [&](StringRef Prefix) {
        return Path.contains(("/" + Prefix).str());
      }))
    return true;
  while (!(Path = sys::path::parent_path(Path)).empty())
    if (holdsLibrary(Path))
      return true;
  return false;
}

} // namespace kerf
