find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

find_library(KERF_CLANG_LIBRARY clang-cpp REQUIRED
  HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)

# What every part of kerf is compiled with.
add_library(kerfOptions INTERFACE)
target_include_directories(kerfOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(kerfOptions SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(kerfOptions INTERFACE -Wall -Wextra
  -Wno-missing-field-initializers -Wno-unused-parameter)
target_link_libraries(kerfOptions INTERFACE ${KERF_CLANG_LIBRARY} LLVM)

# kerf_library(NAME source... [LINKS library...])
function(kerf_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC kerfOptions ${arg_LINKS})
endfunction()
