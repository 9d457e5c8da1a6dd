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
kerf_embed(kerfParse Prelude.cuh)
