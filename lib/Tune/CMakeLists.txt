kerf_library(kerfTune
  Output.cpp
  Print.cpp
  Ranking.cpp
  Record.cpp
  Shell.cpp
  Sweep.cpp
  LINKS kerfBuild kerfReport)
