kerf_library(kerfAnalysis
  CostlyConstants.cpp EvaluateCall.cpp Evaluator.cpp Folder.cpp Heat.cpp
  HotCalls.cpp InitialValues.cpp Kernels.cpp Mentions.cpp Number.cpp
  Provenance.cpp Store.cpp Structure.cpp ValueFlow.cpp Work.cpp
  LINKS kerfProgram)
