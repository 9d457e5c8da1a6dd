kerf_library(kerfReport
  Json.cpp
  Printable.cpp
  SourceView.cpp
  Text.cpp
  CLANG_PCH
  LINKS kerfEdit)
