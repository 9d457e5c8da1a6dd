# The runtime is headers alone, and this folder is a project of its own.
cmake_minimum_required(VERSION 3.16)
project(kerfRuntime VERSION 0.1.0 LANGUAGES NONE)

add_library(kerfRuntime INTERFACE)
add_library(kerf::runtime ALIAS kerfRuntime)
set_target_properties(kerfRuntime PROPERTIES EXPORT_NAME runtime)
target_compile_features(kerfRuntime INTERFACE cxx_std_17)
target_include_directories(kerfRuntime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:include>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(kerfConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/kerf DESTINATION include)
install(TARGETS kerfRuntime EXPORT kerfRuntime)
install(EXPORT kerfRuntime NAMESPACE kerf:: FILE kerfRuntime.cmake
  DESTINATION share/cmake/kerf)
install(FILES kerfConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/kerfConfigVersion.cmake
  DESTINATION share/cmake/kerf)
