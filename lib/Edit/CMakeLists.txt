kerf_library(kerfEdit
  Diff.cpp
  Draft.cpp
  Format.cpp
  Project.cpp
  Replace.cpp
  Write.cpp)
