kerf_library(kerfDriver
  Analyser.cpp
  Cache.cpp
  Check.cpp
  Children.cpp
  Evidence.cpp
  FixLoop.cpp
  LoadKernels.cpp
  Mirror.cpp
  NoLint.cpp
  Parallel.cpp
  ParsedJobs.cpp
  Progress.cpp
  Ptx.cpp
  Rewrite.cpp
  Runtime.cpp
  Select.cpp
  Spill.cpp
  Tune.cpp
  Tuner.cpp
  Verdict.cpp
  Weigh.cpp
  CLANG_PCH
  LINKS kerfBuild kerfModel kerfPtx kerfReport kerfTune ${KERF_CLANG_TIDY_LIBRARY})

# A cached summary is only good for the code that made it.
set(lib ${PROJECT_SOURCE_DIR}/lib)
file(GLOB summarizers CONFIGURE_DEPENDS
  ${lib}/Dialect/* ${lib}/Model/* ${lib}/Parse/* Cache.cpp ParsedJobs.cpp)
list(FILTER summarizers EXCLUDE REGEX "/(Link|Program|Resolve)\\.[a-z]+$")
add_custom_command(OUTPUT SummaryVersion.inc
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=SummaryVersion.inc "-DSOURCES=${summarizers}"
    -P ${PROJECT_SOURCE_DIR}/tools/cmake/HashSources.cmake
  DEPENDS ${summarizers}
  VERBATIM)
target_sources(kerfDriver PRIVATE SummaryVersion.inc)
target_include_directories(kerfDriver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
