find_package(GTest REQUIRED CONFIG)
find_program(KERF_LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
# Debian's package for CMake names an include folder that does not exist.
find_path(KERF_KOKKOS_INCLUDE_DIR Kokkos_Core.hpp PATH_SUFFIXES trilinos kokkos REQUIRED)
find_library(KERF_KOKKOS_LIBRARY NAMES trilinos_kokkoscore kokkoscore REQUIRED)

kerf_precompiled_header(kerfTestHeaders ${kerf_support_headers}
  gmock/gmock.h gtest/gtest.h)
target_link_libraries(kerfTestHeaders PRIVATE GTest::gmock GTest::gtest_main)

# Each folder declares its own unit tests; lit finds the other tests by itself.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${KERF_LIT} --verbose --show-unsupported
  ${CMAKE_CURRENT_BINARY_DIR})
