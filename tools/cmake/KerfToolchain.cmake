# Finds LLVM, and the tools that make building against it quick.

find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22)
find_library(KERF_CLANG_TIDY_LIBRARY clangTidy HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(NOT LLVM_FOUND OR NOT KERF_CLANG_TIDY_LIBRARY)
  message(FATAL_ERROR "kerf is built against LLVM and Clang 22, and their development files were "
    "not found. Install llvm-22-dev and libclang-22-dev, or conda-forge's llvmdev and clangdev, "
    "and name their prefix in CMAKE_PREFIX_PATH.")
endif()
if(KERF_STANDALONE)
  # Clang's own targets may name the shared LLVM. The linker takes only what is used.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  find_library(KERF_ZLIB_ARCHIVE libz.a HINTS ${LLVM_LIBRARY_DIR})
  find_library(KERF_ZSTD_ARCHIVE libzstd.a HINTS ${LLVM_LIBRARY_DIR})
  if(NOT KERF_ZLIB_ARCHIVE OR NOT KERF_ZSTD_ARCHIVE)
    message(FATAL_ERROR "To hold its LLVM, kerf needs libz.a and libzstd.a. Install zlib1g-dev "
      "and libzstd-dev, or conda-forge's zlib and zstd-static.")
  endif()
  list(JOIN archives , archives)
  set(KERF_LLVM_LIBRARIES
    "$<LINK_GROUP:RESCAN,${archives},${KERF_ZLIB_ARCHIVE},${KERF_ZSTD_ARCHIVE}>")
else()
  find_library(KERF_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  set(KERF_LLVM_LIBRARIES ${KERF_CLANG_LIBRARY} LLVM)
endif()
# Before glibc 2.34, these are libraries of their own.
link_libraries(-pthread ${CMAKE_DL_LIBS} rt)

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
