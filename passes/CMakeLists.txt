kerf_library(kerfLaunch launch/*.cpp LINKS kerfRefactor)
kerf_library(kerfChecks checks/*.cpp checks/*/*.cpp LINKS kerfLaunch)
kerf_library(kerfLayout layout/*.cpp CLANG_PCH LINKS kerfSurvey)
kerf_library(kerfSpecialize specialize/*.cpp CLANG_PCH LINKS kerfMeasure kerfSurvey)
kerf_library(kerfOptimize optimize/*.cpp CLANG_PCH LINKS kerfDriver)
kerf_library(kerfCompare compare/*.cpp CLANG_PCH LINKS kerfChecks kerfDriver)
kerf_embed(kerfCompare compare/SideBySide.html)
kerf_library(kerfIr ir/*.cpp)

# The checks' pages become part of the program, which then needs no other file.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(cases "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  string(REGEX REPLACE "^kerf-" "" name ${name})
  file(READ ${page} text)
  string(APPEND cases "{\"kerf-${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "@cases@" @ONLY)

# Cached findings are only good for the code that made them.
kerf_hash_sources(kerfChecks ChecksVersion.inc ../lib/* checks/* launch/*)
kerf_hash_sources(kerfCompare CompareVersion.inc ../lib/* checks/* compare/Outline*)
