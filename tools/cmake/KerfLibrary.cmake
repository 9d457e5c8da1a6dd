# How the parts of kerf are declared.

add_library(kerfOptions INTERFACE)
target_include_directories(kerfOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(kerfOptions SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(kerfOptions INTERFACE -Wall -Wextra
  # The plugins are made of the same libraries and precompiled headers.
  -fPIC
  -Wno-missing-field-initializers -Wno-unused-parameter
  $<$<BOOL:${KERF_WARNINGS_AS_ERRORS}>:-Werror>
  # Clang blames us for what std::stable_sort calls in libstdc++ 12.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
  # A time stamp in a precompiled header would defeat ccache.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_link_libraries(kerfOptions INTERFACE ${KERF_LLVM_LIBRARIES})

# A target that only owns a precompiled header, for others to reuse.
function(kerf_precompiled_header name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL
    ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE kerfOptions)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>" OUTPUT_VARIABLE headers)
  target_precompile_headers(${name} PRIVATE ${headers})
endfunction()

set(kerf_support_headers
  algorithm functional map memory optional set string variant vector
  llvm/ADT/APSInt.h llvm/ADT/DenseMap.h llvm/ADT/DenseSet.h
  llvm/ADT/MapVector.h llvm/ADT/STLExtras.h llvm/ADT/SetVector.h
  llvm/ADT/StringExtras.h llvm/ADT/StringMap.h llvm/ADT/StringSet.h
  llvm/Support/Error.h llvm/Support/FileSystem.h llvm/Support/FormatVariadic.h
  llvm/Support/MemoryBuffer.h llvm/Support/Path.h llvm/Support/raw_ostream.h)
kerf_precompiled_header(kerfSupportHeaders ${kerf_support_headers})
kerf_precompiled_header(kerfClangHeaders ${kerf_support_headers}
  clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/DeclCXX.h
  clang/AST/DeclTemplate.h clang/AST/DynamicRecursiveASTVisitor.h
  clang/AST/ExprCXX.h clang/AST/StmtCXX.h clang/Basic/SourceManager.h
  clang/Lex/Lexer.h clang/Lex/Preprocessor.h)

# kerf_library(NAME [pattern...] [CLANG_PCH] [LINKS library...])
#
# The sources are those that the patterns match, or else all in the folder.
# CLANG_PCH precompiles Clang's AST headers as well as LLVM's basic ones.
function(kerf_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg CLANG_PCH "" LINKS)
  if(NOT arg_UNPARSED_ARGUMENTS)
    set(arg_UNPARSED_ARGUMENTS *.cpp)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC kerfOptions ${arg_LINKS})
  if(arg_CLANG_PCH)
    target_precompile_headers(${name} REUSE_FROM kerfClangHeaders)
  else()
    target_precompile_headers(${name} REUSE_FROM kerfSupportHeaders)
  endif()
endfunction()

# kerf_static_program(NAME FOLDER source...)
#
# A program for machines that have no LLVM, and perhaps another C library. It
# takes the few parts that it needs from archives, and no shared library.
function(kerf_static_program name folder)
  kerf_library(${name}-main ${ARGN})
  file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
  foreach(part IN ITEMS ${name}-main kerfDriver kerfMeasure kerfReport kerfBuild)
    target_link_libraries(${name} PRIVATE $<TARGET_FILE:${part}>)
    add_dependencies(${name} ${part})
  endforeach()
  foreach(part IN ITEMS clangBasic LLVMSupport LLVMDemangle)
    target_link_libraries(${name} PRIVATE ${LLVM_LIBRARY_DIR}/lib${part}.a)
  endforeach()
  target_link_options(${name} PRIVATE -static -s LINKER:--gc-sections)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_dependencies(kerf ${name})
  install(TARGETS ${name} DESTINATION ${folder})
endfunction()

# kerf_embed(TARGET FILE)
#
# Makes NAME.EXT a string literal in NAME.inc, so that kerf needs no data files.
function(kerf_embed target file)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"kerf(@text@)kerf\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# kerf_hash_sources(TARGET FILE pattern...)
#
# Makes FILE a string literal that changes with any file that a pattern matches.
function(kerf_hash_sources target file)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_custom_command(OUTPUT ${file}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${file} "-DSOURCES=${sources}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/HashSources.cmake
    DEPENDS ${sources}
    VERBATIM)
  target_sources(${target} PRIVATE ${file})
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# kerf_unit_test(NAME source... [LINKS library...])
#
# A GoogleTest program that CTest runs.
function(kerf_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE
    kerfOptions GTest::gmock GTest::gtest_main ${arg_LINKS})
  target_precompile_headers(${name} REUSE_FROM kerfTestHeaders)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()
