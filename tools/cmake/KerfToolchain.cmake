# Finds LLVM, and the tools that make building against it quick.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(KERF_CLANG_LIBRARY clang-cpp REQUIRED
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_library(KERF_CLANG_TIDY_LIBRARY clangTidy REQUIRED
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

find_program(KERF_CCACHE ccache)
if(KERF_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these allowances ccache skips whatever uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${KERF_CCACHE})
endif()

if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/ld.lld AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_link_options(--ld-path=${LLVM_TOOLS_BINARY_DIR}/ld.lld)
endif()
