# This folder also builds by itself, on a machine with a GPU and no LLVM.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(kerfRuntimeTests CXX)
  enable_testing()
endif()
if(NOT TARGET kerf::runtime)
  add_subdirectory(../../runtime runtime)
endif()

set(KERF_TEST_CUDA_ARCH sm_90 CACHE STRING "nvcc's -arch for the GPU tests")

find_package(GTest REQUIRED CONFIG)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(rapidcheck REQUIRED CONFIG)
find_program(KERF_NVCC nvcc REQUIRED HINTS ${KERF_CUDA_PATH}/bin /usr/local/cuda/bin)

# The oldest standard that the runtime supports.
set(CMAKE_CXX_STANDARD 17)
set(warnings -Wall -Wextra -Wshadow -Werror)

function(kerf_runtime_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_compile_options(${name} PRIVATE ${warnings} -O1)
  target_link_libraries(${name} PRIVATE kerf::runtime ${arg_LINKS})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

kerf_runtime_test(RuntimeHostTest HostScanTest.cpp VectorTest.cpp ViewTest.cpp
  LINKS GTest::gtest_main OpenMP::OpenMP_CXX rapidcheck)
kerf_runtime_test(RuntimeSpecializeTest DivisorTest.cpp SpecializeTest.cpp
  LINKS GTest::gtest_main rapidcheck)
kerf_runtime_test(RuntimeHeapTest HeapTest.cpp LINKS GTest::gtest_main)
target_compile_options(RuntimeHeapTest PRIVATE -fsanitize=thread)
target_link_options(RuntimeHeapTest PRIVATE -fsanitize=thread)
set_source_files_properties(DivisorTest.cpp PROPERTIES COMPILE_OPTIONS -O3)
# More threads than cores must not spin.
set_tests_properties(RuntimeHostTest PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

if(KERF_KOKKOS_LIBRARY)
  kerf_runtime_test(RuntimeKokkosTest KokkosTest.cpp
    LINKS GTest::gtest ${KERF_KOKKOS_LIBRARY})
  target_include_directories(RuntimeKokkosTest SYSTEM PRIVATE ${KERF_KOKKOS_INCLUDE_DIR})
elseif(Kokkos_ROOT)
  find_package(Kokkos REQUIRED)
  kerf_runtime_test(RuntimeKokkosTest KokkosTest.cpp LINKS GTest::gtest Kokkos::kokkos)
endif()

# nvcc is called directly. As one of CMake's languages it would get this build's
# options for Clang, and a place in the database that clang-tidy reads.
list(JOIN warnings , host_warnings)
set(nvcc ${KERF_NVCC} -std=c++17 -arch=${KERF_TEST_CUDA_ARCH} -lineinfo
  -Werror=all-warnings -Xcompiler=${host_warnings}
  -I$<JOIN:$<TARGET_PROPERTY:kerf::runtime,INTERFACE_INCLUDE_DIRECTORIES>,>)
foreach(name GpuAosoaTest.cu GpuGlobalHeapTest.cu GpuHeapTest.cu GpuMain.cpp
    GpuScanTest.cu GpuSpecializeTest.cu GpuWorkspaceTest.cu)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${name} DEPFILE ${name}.d
    COMMAND ${nvcc} -MD -MF ${name}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}
      -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.o
    VERBATIM)
  list(APPEND objects ${name}.o)
endforeach()
add_custom_command(OUTPUT RuntimeGpuTest DEPENDS ${objects}
  COMMAND ${nvcc} ${objects} -L$<TARGET_FILE_DIR:GTest::gtest> -lgtest -o RuntimeGpuTest
  VERBATIM)
add_custom_target(RuntimeGpuTests ALL DEPENDS RuntimeGpuTest)
add_test(NAME RuntimeGpuTest COMMAND ${CMAKE_CURRENT_BINARY_DIR}/RuntimeGpuTest)
set_tests_properties(RuntimeGpuTest PROPERTIES SKIP_RETURN_CODE 77)
