kerf_library(kerfDriver
  Analyser.cpp
  Check.cpp
  Children.cpp
  FixLoop.cpp
  NoLint.cpp
  Progress.cpp
  Select.cpp
  Spill.cpp
  Verdict.cpp
  CLANG_PCH
  LINKS kerfBuild kerfModel kerfReport ${KERF_CLANG_TIDY_LIBRARY})
