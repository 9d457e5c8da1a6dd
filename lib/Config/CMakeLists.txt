kerf_library(kerfConfig ConfigFile.cpp Configuration.cpp Names.cpp
  LINKS kerfBuild ${KERF_CLANG_TIDY_LIBRARY})
