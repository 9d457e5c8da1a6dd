kerf_library(kerfAnalysis
  CostlyConstants.cpp EvaluateCall.cpp Evaluator.cpp Folder.cpp Heat.cpp
  HotCalls.cpp InitialValues.cpp Kernels.cpp Linear.cpp LiveRange.cpp
  Mentions.cpp Number.cpp Provenance.cpp Scope.cpp Store.cpp Structure.cpp
  TraceExpression.cpp TraceStatement.cpp Tracer.cpp ValueFlow.cpp
  WideSweeps.cpp Work.cpp
  LINKS kerfProgram)
