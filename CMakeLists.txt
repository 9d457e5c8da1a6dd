cmake_minimum_required(VERSION 3.25)
project(kerf VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(tools/cmake/KerfLibrary.cmake)

add_subdirectory(lib)
add_subdirectory(passes)
add_subdirectory(tools)
