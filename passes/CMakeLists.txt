kerf_library(kerfRewrites
  rewrites/Assumptions.cpp
  rewrites/Bake.cpp
  rewrites/BakeOrigins.cpp
  rewrites/Declarations.cpp
  rewrites/DropAttribute.cpp
  rewrites/FixBuilder.cpp
  rewrites/MakeConstant.cpp
  rewrites/NarrowBound.cpp
  rewrites/Promote.cpp
  rewrites/SharedConstant.cpp
  rewrites/SourceText.cpp
  rewrites/Statements.cpp
  LINKS kerfAnalysis)

kerf_library(kerfChecks
  checks/Checks.cpp
  checks/NoinlineDeviceCall.cpp
  checks/Reporter.cpp
  checks/RuntimeConstant.cpp
  checks/WideLoopBound.cpp
  LINKS kerfRewrites)
