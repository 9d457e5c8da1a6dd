cmake_minimum_required(VERSION 3.25)
project(kerf LANGUAGES NONE)

# A project that fetches kerf gets the runtime alone, which needs no LLVM.
option(KERF_BUILD_TOOLS "Build the program and its plugins" ${PROJECT_IS_TOP_LEVEL})
add_subdirectory(runtime)
# The version stands in runtime/CMakeLists.txt alone.
get_directory_property(PROJECT_VERSION DIRECTORY runtime DEFINITION PROJECT_VERSION)
include(tools/cmake/KerfCheck.cmake)
if(NOT KERF_BUILD_TOOLS)
  return()
endif()

enable_language(C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(KERF_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(KERF_STANDALONE "Link LLVM in, install Clang's headers, and leave the plugins out" OFF)
option(BUILD_TESTING "Build the tests" ON)
set(KERF_BUNDLE_FROM "" CACHE PATH
  "A conda-forge toolchain whose standard headers are installed, for machines with no compiler")
set(KERF_CUDA_PATH "" CACHE PATH
  "A CUDA toolkit for kerf to fall back on where it finds no other")
set(KERF_CUDA_TOOLS_PATH "" CACHE PATH
  "A folder with cuobjdump and nvdisasm, for a toolkit that lacks them")

include(tools/cmake/KerfToolchain.cmake)
include(tools/cmake/KerfLibrary.cmake)

add_subdirectory(lib)
add_subdirectory(passes)
add_subdirectory(tools)
include(tools/cmake/KerfPackage.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
