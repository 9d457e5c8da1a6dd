kerf_library(kerfReport CLANG_PCH LINKS kerfEdit)
kerf_embed(kerfReport Page.html)
kerf_embed(kerfReport Style.css)
set_source_files_properties(Html.cpp Sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")
