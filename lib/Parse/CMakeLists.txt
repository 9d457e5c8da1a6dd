kerf_library(kerfParse CLANG_PCH
  Cures.cpp
  Damage.cpp
  ErrorLog.cpp
  FileSystem.cpp
  Frontend.cpp
  LibrarySkipper.cpp
  Parse.cpp
  Probes.cpp
  SourceWatcher.cpp
  LINKS kerfBuild)

# The prelude goes into the program as a string, so that kerf needs no data files.
file(READ Prelude.cuh prelude)
file(CONFIGURE OUTPUT Prelude.inc CONTENT "R\"cuda(@prelude@)cuda\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Prelude.cuh)
target_include_directories(kerfParse PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
